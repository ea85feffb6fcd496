"""Text as the readers take it, and places in it for their errors."""

import re

from onnxsmith._core.depth import too_deep
from onnxsmith._core.errors import LimitError, ParseError

SURROGATE = re.compile("[\ud800-\udfff]")

_EXCERPT = 40
_PROBLEM = 200
_BRACKET_OR_TEXT = re.compile(r"""[][{}<>]|#.*|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?""")


def decode(serialized: bytes | str) -> str:
    """Return UTF-8 `serialized` as text, without a byte order mark."""
    if isinstance(serialized, str):
        return serialized.removeprefix("\ufeff")
    try:
        return str(serialized, "utf-8-sig")
    except UnicodeDecodeError as error:
        before = str(error.object[: error.start], "utf-8")
        raise ParseError.at(
            *place(before, len(before)),
            "the text is not UTF-8. If it was saved as UTF-16 or in another encoding, save it again as UTF-8.",
        ) from None


def place(text: str, offset: int) -> tuple[int, int]:
    """Return the line and column of `offset`, both counted from 1."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def too_deep_at(text: str, offset: int) -> LimitError:
    """Return the error for text that nests past the limit."""
    return LimitError(str(ParseError.at(*place(text, offset), str(too_deep()))))


def excerpt(text: str) -> str:
    """Quote the start of `text` for an error message."""
    return repr(text[:_EXCERPT]) + ("..." if len(text) > _EXCERPT else "")


def shorten(problem: str) -> str:
    """Cut down a library's error message, which may quote megabytes of input."""
    return problem if len(problem) <= _PROBLEM else problem[:_PROBLEM] + "..."


def first_too_deep(text: str, openings: str, closings: str, most: int) -> int | None:
    """Return the offset of the first bracket inside `most` others, in JSON or textproto."""
    depth = 0
    for token in _BRACKET_OR_TEXT.finditer(text):
        mark = token[0][0]
        depth += (mark in openings) - (mark in closings)
        if depth > most:
            return token.start()
    return None
