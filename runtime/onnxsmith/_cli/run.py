"""`onnxsmith run`."""

import os
import runpy
import sys
from importlib.util import find_spec

from onnxsmith._alias import install_as_onnx
from onnxsmith._cli.terminal import FAILED, FINE, complain


def run_program(words: list[str]) -> int:
    """Do what `python WORDS` does, under the alias."""
    is_module = words[0] == "-m"
    program, *arguments = words[is_module:] or [""]
    sys.argv = [program, *arguments]
    sys.path.insert(0, os.getcwd() if is_module else os.path.dirname(os.path.realpath(program)))
    install_as_onnx()
    if not (_has_module(program) if is_module else os.path.exists(program)):
        complain(f"there is no {'module' if is_module else 'script'} {program!r}. See `onnxsmith run --help`.")
        return FAILED
    if is_module:
        runpy.run_module(program, run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(program, run_name="__main__")
    return FINE


def _has_module(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except (ModuleNotFoundError, ValueError):
        return False
