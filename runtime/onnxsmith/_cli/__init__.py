"""The command line. Each command is a module with `run(arguments) -> exit code`, imported when it is called."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from onnxsmith._cli.arguments import make_parser
from onnxsmith._cli.terminal import FAILED, UsageError, complain
from onnxsmith._core.errors import InferenceError, ParseError, SchemaError, ValidationError

_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["run"] and words[1:] not in ([], ["-h"], ["--help"]):
        # Outside the guard below: the program's own errors keep their tracebacks.
        from onnxsmith._cli.run import run_program

        return run_program(words[1:])
    try:
        arguments = make_parser().parse_args(words)
        if arguments.ops:
            from onnxsmith._cli.own_operators import import_operators

            import_operators(arguments.ops)
        code: int = import_module(f"onnxsmith._cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        _drop_output()
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (UsageError, ValueError, InferenceError, ParseError, SchemaError, ValidationError) as error:
        complain(str(error))
    except Exception as error:
        complain(f"{type(error).__name__}: {error}")
    else:
        return code
    return FAILED


def _drop_output() -> None:
    """Python flushes once more as it exits, and would report a closed pipe or a full disk again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
