"""Change a YAML file by rewriting only the lines that differ, so that comments and layout survive."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load.document import Entry, plain, read_document, read_text

Tree = dict[str, Any]
"""Nested mappings and lists, with text or `None` at the leaves."""

ORDERED = ("inputs", "outputs")
"""The mappings in which order has a meaning."""

_WIDTH = 120
_PLAIN = re.compile(r"[\w.+-][\w.+()-]*(?: [\w.+()-]+)*", re.ASCII)
_QUOTED_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|(?<!\w)'[^']*'|(?<!\S)(#.*)""")


def same(old: object, new: object, key: str = "") -> bool:
    """Whether two values mean the same."""
    if isinstance(old, dict) and isinstance(new, dict):
        same_keys = list(old) == list(new) if key in ORDERED else old.keys() == new.keys()
        return same_keys and all(same(old[name], new[name], name) for name in old)
    return old == new


def read_tree(path: Path) -> Tree:
    return {key: plain(entry) for key, entry in read_document(path).mapping().items()}


def write_tree(path: Path, tree: Tree) -> None:
    """Make the file hold `tree`. It is replaced whole, and only once the new text is known to read back right."""
    path = path.resolve()
    exists = path.exists()
    entries = read_document(path).mapping() if exists else {}
    lines = read_text(path).removesuffix("\n").split("\n") if exists else []
    text = "\n".join(_Editor(lines).mapping(entries, tree, 0, len(lines))) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_text(text, encoding="utf-8", newline="\r\n" if exists and b"\r\n" in path.read_bytes() else "\n")
        if not _holds(draft, tree):
            raise SpecError(path, "this file cannot be edited safely. Write it one key a line, without aliases.")
        if exists:
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _holds(path: Path, tree: Tree) -> bool:
    try:
        return same(read_tree(path), tree)
    except SpecError:
        return False


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


class _Editor:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def mapping(self, old: Mapping[str, Entry], new: Tree, start: int, stop: int) -> Iterator[str]:
        """Lines `start` to `stop`, which hold the block mapping `old`, changed to hold `new`."""
        firsts = [entry.place.line - 1 for entry in old.values()]
        indent = _indent(self._lines[firsts[0]]) if firsts else 0
        # New keys go after the key that they follow in `new`.
        following: dict[str | None, list[str]] = {None: []}
        anchor = None
        for key, value in new.items():
            if key in old:
                anchor = key
            else:
                rendered = _render(key, value, indent)
                gap = [""] if indent == 0 and len(rendered) > 1 and (old or stop or following[None]) else []
                following.setdefault(anchor, []).extend(gap + rendered)
        if old:
            yield from following.pop(None)
        for (key, entry), first, limit in zip(old.items(), firsts, [*firsts[1:], stop], strict=False):
            end = next((at + 1 for at in range(limit - 1, first, -1) if _is_content(self._lines[at])), first + 1)
            yield from self._lines[start:first]
            if key in new:
                yield from self._entry(key, entry, new[key], first, end)
            yield from following.get(key, ())
            start = end
        yield from self._lines[start:stop]
        yield from following.get(None, ())

    def _entry(self, key: str, old: Entry, new: object, first: int, end: int) -> Iterator[str]:
        lines = self._lines[first:end]
        if same(plain(old), new, key):
            yield from lines
        elif isinstance(new, dict) and self._can_edit_inside(key, old, new, first):
            yield lines[0]
            yield from self.mapping(old.mapping(), new, first + 1, end)
        else:
            head, *rest = _render(key, new, _indent(lines[0]))
            comments = (comment for line in lines for comment in _QUOTED_OR_COMMENT.findall(line) if comment)
            yield "  ".join([head, *comments])
            yield from rest

    def _can_edit_inside(self, key: str, old: Entry, new: Tree, first: int) -> bool:
        if not (isinstance(old.value, dict) and old.value and new):
            return False
        child = next(iter(old.value.values())).place.line - 1
        opening = _QUOTED_OR_COMMENT.sub("", "\n".join(self._lines[first:child])) + self._lines[child].lstrip()[:1]
        keeps_order = [name for name in old.value if name in new] == [name for name in new if name in old.value]
        return child > first and "{" not in opening and (keeps_order or key not in ORDERED)


def _render(key: str, value: object, indent: int) -> list[str]:
    head = f"{' ' * indent}{_key(key)}:"
    line = f"{head} {_flow(value)}"
    if not isinstance(value, dict) or not value:
        return [line]
    nested = {name for name, item in value.items() if isinstance(item, dict)}
    is_short = not nested or value.keys() == {"types"} or nested == {"opsets"}
    if is_short and len(line) <= _WIDTH and "since" not in value:
        return [line]
    return [head, *(line for name, item in value.items() for line in _render(name, item, indent + 2))]


def _key(key: str) -> str:
    """Other YAML readers would take a release such as 1.10 for a number."""
    return json.dumps(key) if re.fullmatch(r"\d+\.[\d.]+", key) else _flow(key)


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() != "null" and value.split()[0] != "-":
        return value
    return json.dumps(value, ensure_ascii=False)
