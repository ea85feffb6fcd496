"""The tokens of onnxtxt, read one at a time."""

import re
from collections.abc import Iterator
from typing import NoReturn

from onnxsmith._core.errors import ParseError
from onnxsmith._text.floats import read_float32
from onnxsmith._text.source import excerpt, place

WORD = r"[A-Za-z_][A-Za-z0-9_]*"
QUOTED = r'"[^"\\]*(?:\\.[^"\\]*)*"'
NOTE_MARK = "#@ "

_TOKEN = re.compile(
    rf"""\s*(?:\#(?!@\ )[^\n]*\s*)*(?:
        (?P<mark>[][(){{}}<>,:]|=>?)
      | (?P<word>{WORD})
      | (?P<string>{QUOTED})
      | (?P<integer>[-+]?[0-9]+(?![0-9.eE]))
      | (?P<decimal>[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[-+](?i:infinity|inf|nan))
      | (?P<note>\#[^\n]*)
      | (?P<other>.)
      | (?P<end>\Z)
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_INT64 = range(-(2**63), 2**63)
_LONGEST_INTEGER = 100
FLOAT_WORDS = frozenset({"inf", "infinity", "nan"})


class Scanner:
    """A cursor: `token`, of some `kind`, lies at `start`; the one before it ended at `previous`."""

    token: str
    kind: str
    start: int
    end: int
    previous: int

    def __init__(self, text: str) -> None:
        self.text = text
        self.seek(0)

    def seek(self, offset: int) -> None:
        """Move to the first token from `offset` on."""
        match = _TOKEN.match(self.text, offset)
        assert match is not None
        assert match.lastgroup is not None
        self.kind = kind = match.lastgroup
        self.token = match[kind]
        self.previous = offset
        self.start, self.end = match.span(kind)

    def skip_to(self, offset: int) -> bool:
        """Move past what was read by other means, and tell whether there was anything."""
        if offset == self.start:
            return False
        self.seek(offset)
        return True

    def take(self) -> str:
        """Return the token and move past it."""
        token = self.token
        self.seek(self.end)
        return token

    def peek(self) -> str:
        """Return the token after this one."""
        previous = self.previous
        self.take()
        token = self.token
        self.seek(previous)
        return token

    def accept(self, mark: str) -> bool:
        """Move past the token if it is `mark`, and tell whether it was."""
        if self.token != mark:
            return False
        self.seek(self.end)
        return True

    def expect(self, mark: str) -> None:
        if not self.accept(mark):
            self.expected(repr(mark))

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Stop at each item of a bracketed list with commas, for the caller to read it."""
        self.expect(opening)
        while not self.accept(closing):
            yield
            self.end_item(closing)

    def end_item(self, closing: str) -> None:
        if not self.accept(",") and self.token != closing:
            self.expected(f"',' or {closing!r}")

    @property
    def at_name(self) -> bool:
        return self.kind in ("word", "string")

    @property
    def at_number(self) -> bool:
        return self.kind in ("integer", "decimal") or self.token.lower() in FLOAT_WORDS

    def name(self, what: str = "a name") -> str:
        return self.take() if self.kind == "word" else self.string(what)

    def dotted_name(self, what: str) -> list[str]:
        parts = [self.name(what)]
        while self.accept("."):
            parts.append(self.name(what))
        return parts

    def string(self, what: str = "a string in double quotes") -> str:
        if self.kind != "string":
            self.expected(what)
        content = self.take()[1:-1]
        return _ESCAPE.sub(r"\1", content) if "\\" in content else content

    def integer(self, what: str = "an integer") -> int:
        if self.kind != "integer":
            self.expected(what)
        if len(self.token) > _LONGEST_INTEGER or int(self.token) not in _INT64:
            self.expected("an integer that fits in int64")
        return int(self.take())

    def float32(self) -> float:
        if not self.at_number:
            self.expected("a number")
        try:
            value = read_float32(self.token)
        except OverflowError:
            self.expected("a number that fits in float32")
        self.take()
        return value

    def expected(self, what: str) -> NoReturn:
        if self.kind == "end":
            found = "the end of the text"
        elif self.token == '"':
            found = "a string that is never closed"
        elif self.kind == "note":
            found = f"a {NOTE_MARK!r} note where none can stand"
        else:
            found = excerpt(self.token)
            if "a name" in what and (self.at_number or self.token == "/" or not self.token.isascii()):
                found += ". A name that is not a plain word needs double quotes"
        self.fail(f"expected {what}, found {found}")

    def fail(self, problem: str, offset: int | None = None) -> NoReturn:
        raise ParseError.at(*place(self.text, self.start if offset is None else offset), problem) from None
