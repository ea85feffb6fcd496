"""Write values as formatted Python source. Text from a schema enters generated code only through here."""

from __future__ import annotations

import keyword
import math
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

LINE_LENGTH = 120
INDENT = 4


@dataclass(frozen=True)
class Code:
    """Source that the generator itself composed, to be written as it is."""

    text: str


@dataclass(frozen=True)
class Group:
    """Values between brackets: on one line if they fit, else one a line."""

    opening: str
    items: tuple[tuple[str, object], ...]
    """Each value with the text that leads it, such as `name=`."""
    closing: str


def call(function: str, /, *arguments: object, **keywords: object) -> Group:
    items = [("", argument) for argument in arguments] + [(f"{key}=", value) for key, value in keywords.items()]
    return Group(f"{function}(", tuple(items), ")")


def subscript(name: str, values: Iterable[object]) -> Group:
    return Group(f"{name}[", tuple(("", value) for value in values), "]")


def literal(value: object, lead: str = "", indent: int = 0, tail: str = "") -> str:
    """The source of `value` between `lead` and `tail`, for a line that is already indented by `indent`."""
    line = lead + _flat(value) + tail
    group = _as_group(value)
    if group is None or not group.items or indent + len(line) <= LINE_LENGTH:
        return line
    inner = indent + INDENT
    rows = "".join(f"{' ' * inner}{literal(item, key, inner, ',')}\n" for key, item in group.items)
    return f"{lead}{group.opening}\n{rows}{' ' * indent}{group.closing}{tail}"


def wider_than_a_line(source: str) -> bool:
    return any(len(line) > LINE_LENGTH for line in source.split("\n"))


def import_statement(module: str, names: Iterable[str]) -> str:
    """`from module import names`, at the top level."""
    lead, names = f"from {module} import ", list(names)
    line = lead + ", ".join(names)
    rows = "".join(f"{' ' * INDENT}{name},\n" for name in names)
    return line if len(line) <= LINE_LENGTH else f"{lead}(\n{rows})"


def _as_group(value: object) -> Group | None:
    if isinstance(value, Mapping):
        return Group("{", tuple((f"{_flat(key)}: ", item) for key, item in value.items()), "}")
    if isinstance(value, tuple | list):
        opening, closing = "()" if isinstance(value, tuple) else "[]"
        return Group(opening, tuple(("", item) for item in value), closing)
    return value if isinstance(value, Group) else None


def _flat(value: object) -> str:
    if group := _as_group(value):
        comma = "," if isinstance(value, tuple) and len(value) == 1 else ""
        return group.opening + ", ".join(key + _flat(item) for key, item in group.items) + comma + group.closing
    if isinstance(value, Code):
        return value.text
    if isinstance(value, str):
        quote = "'" if value.count('"') > value.count("'") else '"'
        return quote + _escaped(value).replace(quote, f"\\{quote}") + quote
    if isinstance(value, float):
        return repr(value).replace("e+", "e") if math.isfinite(value) else f'float("{value}")'
    return repr(value)


def _escaped(text: str) -> str:
    return "".join(char if char.isprintable() and char != "\\" else ascii(char)[1:-1] for char in text)


def docstring(text: str, indent: int = 0) -> str:
    """A docstring, wrapped line by line, for a line that is already indented by `indent`."""
    lines: list[str] = []
    for line in text.strip().split("\n"):
        safe = re.sub(r'"(?=""|$)', r'\\"', _escaped(line.rstrip()))
        hanging = " " * (len(safe) - len(safe.lstrip())) * 2
        width = LINE_LENGTH - indent - len('""" """')
        wrapped = textwrap.wrap(safe, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False)
        lines += wrapped or [""]
    opening = '""" ' if lines[0].startswith('"') else '"""'
    if len(lines) == 1:
        return f'{opening}{lines[0]}"""'
    return opening + textwrap.indent("\n".join([*lines, '"""']), " " * indent).lstrip()


def bytes_lines(data: bytes, indent: int) -> list[str]:
    """Literals that concatenate to `data`, each short enough for a line."""
    lines = [""]
    for byte in data:
        piece = chr(byte) if 32 <= byte < 127 and byte not in b"\"'\\" else f"\\x{byte:02x}"
        if len(lines[-1]) + len(piece) > LINE_LENGTH - indent - len('b""'):
            lines.append("")
        lines[-1] += piece
    return [f'b"{line}"' for line in lines]


def identifiers(names: Iterable[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """A distinct Python name for each of `names`. Those that are valid and free keep their spelling."""
    taken = {*reserved, *keyword.kwlist}
    spelled = {name: _spelling(name) for name in names}
    result = {}
    for name in sorted(spelled, key=lambda name: spelled[name] != name):
        identifier = spelled[name]
        while identifier in taken:
            identifier += "_"
        taken.add(identifier)
        result[name] = identifier
    return {name: result[name] for name in spelled}


def _spelling(name: str) -> str:
    # Python compares names in this normal form, and gives leading underscores a meaning of their own.
    normal = unicodedata.normalize("NFKC", name).rstrip(".")
    word = "".join(char if f"_{char}".isidentifier() else "_" for char in normal).lstrip("_")
    return word if word.isidentifier() else f"n{word}"
