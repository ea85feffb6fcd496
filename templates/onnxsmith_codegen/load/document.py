"""YAML as a tree whose every entry knows its file and line.

Scalars stay text until the reader says what it expects, so `N`, `no` and `1.10` mean what was typed.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from onnxsmith_codegen.errors import SourceLine, SpecError, require_known, unknown
from onnxsmith_codegen.limits import MAX_ALIASED_ENTRIES, MAX_DEPTH

PLACEHOLDER = "TODO"

_MERGE_KEY = "<<"
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


@dataclass(frozen=True)
class Entry:
    """A scalar, list, mapping or null."""

    value: str | list[Entry] | dict[str, Entry] | None
    place: SourceLine = field(compare=False)

    def error(self, problem: str) -> SpecError:
        return SpecError(self.place, problem)

    def _expected(self, what: str) -> SpecError:
        found = {list: "a list", dict: "a mapping", type(None): "nothing"}.get(type(self.value), repr(self.value))
        return self.error(f"expected {what}, found {found}.")

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self._expected("text")
        return self.value

    def finished(self) -> str:
        """Text that someone has really written."""
        if self.text().strip() in ("", PLACEHOLDER):
            raise self.error("this entry is incomplete: its text is still to be written.")
        return self.text().strip()

    def choice(self, what: str, known: Collection[str]) -> str:
        return require_known(self.place, what, self.text(), known)

    def flag(self) -> bool:
        if str(self.value).lower() not in ("true", "false"):
            raise self._expected("true or false")
        return self.text().lower() == "true"

    def integer(self, minimum: int = -(2**63), maximum: int = 2**63 - 1) -> int:
        try:
            number = int(text := str(self.value), 0 if text.startswith(("0x", "0o")) else 10)
        except ValueError:
            raise self._expected("an integer") from None
        if not minimum <= number <= maximum:
            raise self._expected(f"at least {minimum}" if number < minimum else f"at most {maximum}")
        return number

    def real(self) -> float:
        """A number that an attribute can hold."""
        try:
            number = float(str(self.value).lower().replace(".inf", "inf").replace(".nan", "nan"))
            struct.pack("<f", number)
        except ValueError:
            raise self._expected("a number") from None
        except OverflowError:
            raise self._expected("a number that fits 32 bits") from None
        return number

    def items(self) -> list[Entry]:
        if not isinstance(self.value, list):
            raise self._expected("a list")
        return self.value

    def mapping(self) -> dict[str, Entry]:
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self._expected("a mapping")
        return self.value

    def record(self, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Entry]:
        """A mapping with fixed keys."""
        if isinstance(self.value, str | list):
            raise self._expected(f"a mapping with the keys {', '.join(required or optional)}")
        found = self.mapping()
        for key, entry in found.items():
            if key in required or key in optional:
                continue
            if entry.value is None and (" " in key or self._follows_text(key)):
                raise entry.error(f"unknown key {key!r}. Text with a comma needs quotes inside braces.")
            raise unknown(entry.place, "key", key, [*required, *optional])
        for key in required:
            if key not in found:
                raise self.error(f"the key {key!r} is missing.")
        return found

    def _follows_text(self, key: str) -> bool:
        """Whether `key` comes straight after a scalar on the same line, as the rest of its text would."""
        pairs = pairwise(self.mapping().items())
        return any(name == key and a.place == b.place and isinstance(a.value, str) for (_, a), (name, b) in pairs)


SCALAR_READERS: dict[str, Callable[[Entry], int | float | str]] = {
    "int": Entry.integer,
    "float": Entry.real,
    "string": Entry.text,
}
"""By the type of an attribute."""


def flag_in(record: Mapping[str, Entry], key: str) -> bool:
    """A flag that is false when absent."""
    return key in record and record[key].flag()


def items_in(record: Mapping[str, Entry], key: str) -> list[Entry]:
    """A list that is empty when absent."""
    return record[key].items() if key in record else []


def mapping_in(record: Mapping[str, Entry], key: str) -> dict[str, Entry]:
    """A mapping that is empty when absent."""
    return record[key].mapping() if key in record else {}


def plain(entry: Entry) -> Any:
    """An entry's value without the places."""
    if isinstance(entry.value, dict):
        return {key: plain(child) for key, child in entry.value.items()}
    return [plain(item) for item in entry.value] if isinstance(entry.value, list) else entry.value


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SpecError(path, "the file is not UTF-8. Save it with that encoding.") from None
    except OSError as error:
        raise SpecError(path, f"{error.strerror}.") from None


def read_document(path: Path) -> Entry:
    try:
        return _TreeBuilder(path, YAML(typ="safe", pure=True).parse(read_text(path))).document()
    except MarkedYAMLError as error:
        raise SpecError(SourceLine(path, error.problem_mark.line + 1), _syntax_problem(error)) from None
    except YAMLError as error:
        raise SpecError(path, f"not valid YAML: {str(error).splitlines()[0]}.") from None


def _syntax_problem(error: MarkedYAMLError) -> str:
    problem = f"not valid YAML: {error.problem}."
    if "flow" in (error.context or ""):
        opened = error.context_mark.line + 1
        return f"{problem} Close the bracket on line {opened}, and quote text inside it that has brackets or colons."
    return problem + " Text with a colon needs quotes." * ("mapping values" in problem)


class _TreeBuilder:
    def __init__(self, path: Path, stream: Iterator[events.Event]) -> None:
        self._path = path
        self._stream = stream
        self._anchors: dict[str, tuple[Entry, int]] = {}
        self._written = 0
        self._aliased = 0

    def document(self) -> Entry:
        roots = [self._entry(event, 0) for event in self._stream if isinstance(event, events.NodeEvent)]
        roots = [root for root in roots if root.value is not None]
        if len(roots) > 1:
            raise roots[1].error("a second YAML document starts here. Remove the '---' above it.")
        return roots[0] if roots else Entry(None, SourceLine(self._path, 1))

    def _entry(self, event: events.NodeEvent, depth: int) -> Entry:
        place = SourceLine(self._path, event.start_mark.line + 1)
        _require_depth(depth, place)
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, place, depth)
        before = self._written + self._aliased
        self._written += 1
        if isinstance(event, events.ScalarEvent):
            entry = Entry(None if not event.style and event.value in _NULLS else str(event.value), place)
        elif isinstance(event, events.SequenceStartEvent):
            entry = Entry(list(self._children(depth)), place)
        else:
            entry = Entry(self._pairs(depth), place)
        if event.anchor:
            self._anchors[event.anchor] = entry, self._written + self._aliased - before
        return entry

    def _alias(self, anchor: str, place: SourceLine, depth: int) -> Entry:
        entry, size = self._anchors[require_known(place, "anchor", anchor, self._anchors)]
        self._aliased += size
        if self._aliased > MAX_ALIASED_ENTRIES:
            raise SpecError(place, f"aliases expand past the limit of {MAX_ALIASED_ENTRIES:,} entries.")
        _require_depth(depth + _height(entry), place)
        return entry

    def _children(self, depth: int) -> Iterator[Entry]:
        while isinstance(event := next(self._stream), events.NodeEvent):
            yield self._entry(event, depth + 1)

    def _pairs(self, depth: int) -> dict[str, Entry]:
        pairs: dict[str, Entry] = {}
        children = self._children(depth)
        for key in children:
            if not key.text().strip():
                raise key.error("a key cannot be empty.")
            if key.text() in pairs:
                raise key.error(f"duplicate key {key.text()!r}; the first is on line {pairs[key.text()].place.line}.")
            # A nested block starts below its key, and the key's line is the one that people look for.
            pairs[key.text()] = replace(next(children), place=key.place)
        return _with_merge_key_resolved(pairs) if _MERGE_KEY in pairs else pairs


def _height(entry: Entry) -> int:
    children = entry.value.values() if isinstance(entry.value, dict) else entry.value
    return 0 if isinstance(children, str) or not children else 1 + max(map(_height, children))


def _require_depth(depth: int, place: SourceLine) -> None:
    if depth > MAX_DEPTH:
        raise SpecError(place, f"nested deeper than the limit of {MAX_DEPTH}.")


def _with_merge_key_resolved(pairs: dict[str, Entry]) -> dict[str, Entry]:
    """The entries of the mappings that `<<` names take its place. Own keys win, then earlier mappings."""
    resolved: dict[str, Entry] = {}
    for key, entry in pairs.items():
        if key != _MERGE_KEY:
            resolved[key] = entry
            continue
        for source in entry.value if isinstance(entry.value, list) else [entry]:
            for name, inherited in source.mapping().items():
                resolved.setdefault(name, inherited)
    return resolved
