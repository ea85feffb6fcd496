"""The walk over nested messages that the JSON and textproto writers share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._core.depth import require_depth
from onnxsmith._text import fidelity
from onnxsmith_generated.structure import TYPE_HOLDERS, VALUE_FIELDS

# Attributes of other types could nest so deep that serializing them would crash protobuf.
_FLAT_ATTRIBUTES = frozenset(VALUE_FIELDS) - TYPE_HOLDERS

Formatter = Callable[[Sequence[Any], str], str]
"""From a field's values and a separator, to text."""


class FieldLayout(NamedTuple):
    """The text before a field's first value, between two of them, and after the last."""

    before: str
    between: str
    after: str
    formatter: Formatter | None
    """None for a field of messages."""
    inner_level: int


def write_bool(value: bool) -> str:
    return "true" if value else "false"


def _flat_attribute_bytes(attribute: Any) -> bytes | None:
    return attribute.SerializeToString() if attribute.type in _FLAT_ATTRIBUTES else None


def _tensor_type_bytes(proto: Any) -> bytes | None:
    return proto.SerializeToString() if proto.HasField("tensor_type") else None


# Graphs repeat these messages, and equal bytes make equal text.
_KEYS = {"AttributeProto": _flat_attribute_bytes, "TypeProto": _tensor_type_bytes}


class TreeWriter(ABC):
    """Collects text in `parts`."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._written: dict[tuple[object, ...], list[str]] = {}

    @staticmethod
    @abstractmethod
    def layout(field: Any, level: int) -> FieldLayout:
        """Return how to write a field at a level of indentation."""

    def message(self, message: Message, depth: int, level: int) -> None:
        require_depth(depth)
        if UnknownFieldSet(message):
            raise fidelity.Unwritable
        self.fields(message.ListFields(), depth, level)

    def fields(self, fields: Sequence[tuple[FieldDescriptor, Any]], depth: int, level: int) -> None:
        parts, plan = self.parts, self._plan
        for field, value in fields:
            before, between, after, formatter, inner, repeated, key_of = plan(field, level)
            items = value[:] if repeated else (value,)
            if formatter:
                parts += (before, formatter(items, between), after)
                continue
            for item in items:
                parts.append(before)
                if key_of and (wire := key_of(item)):
                    self._once((field, depth, level, wire), item, depth + 1, inner)
                else:
                    self.message(item, depth + 1, inner)
                before = between
            parts.append(after)

    @classmethod
    @cache
    def _plan(cls, field: Any, level: int) -> tuple[Any, ...]:
        key_of = field.message_type and _KEYS.get(field.message_type.name)
        return (*cls.layout(field, level), fidelity.is_repeated(field), key_of)

    def _once(self, key: tuple[object, ...], message: Message, depth: int, level: int) -> None:
        if key in self._written:
            self.parts += self._written[key]
        else:
            start = len(self.parts)
            self.message(message, depth, level)
            self._written[key] = self.parts[start:]
