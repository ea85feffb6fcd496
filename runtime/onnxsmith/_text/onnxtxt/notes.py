"""Notes: `#@` comments that hold what the syntax cannot say, as changes to the parsed element."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from onnxsmith._core.errors import LimitError, ParseError
from onnxsmith._text import textproto
from onnxsmith._text.onnxtxt.scanner import NOTE_MARK, QUOTED, Scanner
from onnxsmith._text.source import excerpt, too_deep_at
from onnxsmith_generated.messages import TensorProto

DEFAULTS = "defaults:"
RAW, TYPED, UNSET, WIRE = "raw", "typed", "unset", "wire"

_CHANGE = re.compile(rf'\s*((?:\.\w+(?:\[[0-9]{{1,9}}\])?)*)\s*((?:[^;"]+|{QUOTED}|".*)*);?')
_STEP = re.compile(r"\.(\w+)(?:\[([0-9]+)\])?")


class Change(NamedTuple):
    """What to do (`action`) to the message at `path` below an element."""

    path: str
    action: str
    offset: int = 0

    @property
    def reach(self) -> int:
        """At least as many levels as the change can set below its element."""
        if self.action.startswith(WIRE):
            return self.path.count(".") + len(self.action)
        return self.path.count(".") + self.action.count("{") + self.action.count("<")

    def __str__(self) -> str:
        return f"{self.path} {self.action}".lstrip()


def read_defaults(scanner: Scanner) -> set[str]:
    """Read the note that may open a text, which says how plain text is to be stored."""
    words = scanner.token.removeprefix(NOTE_MARK).split() if scanner.kind == "note" else []
    if words[:1] != [DEFAULTS]:
        return set()
    for word in words[1:]:
        if word not in (RAW, UNSET):
            scanner.fail(f"expected {RAW!r} or {UNSET!r} as a default, found {excerpt(word)}")
    scanner.take()
    return set(words[1:])


def read(scanner: Scanner) -> list[Change]:
    """Read the notes at the cursor, if there are any."""
    changes: list[Change] = []
    while scanner.kind == "note":
        changes += (
            Change(match[1], match[2].rstrip(), match.start(1))
            for match in _CHANGE.finditer(scanner.text, scanner.start + len(NOTE_MARK), scanner.end)
            if match[1] or match[2]
        )
        scanner.take()
    return changes


def apply(changes: list[Change], element: Any, scanner: Scanner) -> None:
    """Make the changes to `element`."""
    for change in changes:
        try:
            _act(_follow(element, change.path), change.action)
        except LimitError:
            raise too_deep_at(scanner.text, change.offset) from None
        except (ValueError, DecodeError, ParseError) as error:
            problem = error.problem if isinstance(error, ParseError) else error
            scanner.fail(f"in a {NOTE_MARK!r} note: {problem}", change.offset)


def _follow(message: Any, path: str) -> Any:
    for step in _STEP.finditer(path):
        name, index = step.groups()
        field = message.DESCRIPTOR.fields_by_name.get(name)
        value = getattr(message, name) if field and field.message_type else None
        if value is not None and hasattr(value, "add"):
            value = value[int(index)] if index and int(index) < len(value) else None
        elif index or (value is not None and not message.HasField(name)):
            value = None
        if value is None:
            raise ValueError(f"the {message.DESCRIPTOR.name} has no part {excerpt(step[0])}")
        message = value
    return message


def _act(message: Any, action: str) -> None:
    verb, _, rest = action.partition(" ")
    if verb == UNSET:
        for name in rest.split():
            if name not in message.DESCRIPTOR.fields_by_name:
                raise ValueError(f"{message.DESCRIPTOR.name} has no field {excerpt(name)}")
            message.ClearField(name)
    elif verb == WIRE:
        message.MergeFromString(bytes.fromhex(rest))
    elif action in (RAW, TYPED) and isinstance(message, TensorProto):
        from onnxsmith._tensors.codec import move_values  # imports numpy

        move_values(message, to_raw=action == RAW)
    else:
        textproto.merge(action, message)
