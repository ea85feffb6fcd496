"""The exceptions that onnxsmith raises besides Python's and protobuf's own."""

from collections.abc import Iterable


class SchemaError(Exception):
    """An operator schema is missing, or cannot be registered."""


class ValidationError(Exception):
    """A model, or a part of one, breaks a rule of the specification."""

    code: str | None = None
    """A stable name for the rule, where the checker raised this."""


class InferenceError(Exception):
    """Types or shapes contradict each other."""


class ContradictionError(ValidationError, InferenceError):
    """A fault that onnx may find in its checker or in its inference. Programs written for it catch either base."""


class ParseError(Exception):
    """Text does not follow ONNX's textual syntax."""

    line = column = 0
    """Where the mistake is, counted from 1."""
    problem = ""
    """The message without the place."""

    @classmethod
    def at(cls, line: int, column: int, problem: str) -> "ParseError":
        """The error for a mistake at a place."""
        error = cls(f"line {line}, column {column}: {problem}")
        error.line, error.column, error.problem = line, column, problem
        return error


class LimitError(ValueError):
    """An input is larger or nested deeper than a stated limit."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, with its leading space, if one of `known` is close to `name`."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower(), spellings, n=1)
    return f" Did you mean {spellings[close[0]]!r}?" if close else ""


def printable(text: str | bytes) -> str:
    """`text` with control characters spelled out. protobuf gives bytes for a name that is not UTF-8."""
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
