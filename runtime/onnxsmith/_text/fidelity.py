"""What a text format cannot hold. Writers only notice that there is something; a slow walk then names it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._core.walk import all_messages
from onnxsmith._files.stamps import forget_origins
from onnxsmith_generated.messages import AttributeProto

_FLOATS = (FieldDescriptor.TYPE_FLOAT, FieldDescriptor.TYPE_DOUBLE)


class Unwritable(Exception):
    """A writer met something that its format cannot hold."""


def is_repeated(field: Any) -> bool:
    """Tell whether a field is a list: in proto2, every other can be absent."""
    return not field.has_presence


def _values(message: Message, types: tuple[int, ...]) -> Iterator[tuple[str, Any]]:
    for field, value in message.ListFields():
        if field.type in types:
            for item in value if is_repeated(field) else [value]:
                yield field.name, item


def _lost_nan(message: Message, holds_nan: Callable[[float], bool]) -> str | None:
    return next((name for name, value in _values(message, _FLOATS) if math.isnan(value) and not holds_nan(value)), None)


def refuse_broken_strings(root: Message, form: str) -> None:
    """Raise ValueError for a name or other text that is not UTF-8, which protobuf hands out as bytes."""
    for path, message in all_messages(root, root.DESCRIPTOR.name):
        for name, value in _values(message, (FieldDescriptor.TYPE_STRING,)):
            if isinstance(value, bytes):
                raise ValueError(
                    f"{form} cannot hold {path}.{name}: {value[:40]!r} is not UTF-8. Change it, or save as protobuf."
                ) from None


def is_foreign(message: Message) -> bool:
    """Tell whether a message is not one of ONNX's. Those are left to protobuf's own readers and writers."""
    return bool(message.DESCRIPTOR.file.package != AttributeProto.DESCRIPTOR.file.package)


def refuse_unknown_fields(foreign: Message, form: str) -> None:
    """Raise ValueError where protobuf's own writers would drop something."""
    known = type(foreign)()
    known.CopyFrom(foreign)
    known.DiscardUnknownFields()
    if known.ByteSize() != foreign.ByteSize():
        raise ValueError(f"{form} cannot hold the unknown fields of this {foreign.DESCRIPTOR.name}. Save as protobuf.")


def write_faithfully(
    root: Message, form: str, write: Callable[[Message], str], holds_nan: Callable[[float], bool]
) -> bytes:
    """Return `write(root)`, or raise ValueError naming what the format `form` would lose.

    A tensor with a NaN that the format cannot spell is written with its values in `raw_data`.
    """
    try:
        return write(root).encode()
    except (Unwritable, TypeError):
        refuse_broken_strings(root, form)
    copy = type(root)()
    copy.CopyFrom(root)
    forget_origins(copy)
    for path, message in all_messages(copy, root.DESCRIPTOR.name):
        if unknown := UnknownFieldSet(message):
            numbers = sorted({unknown[index].field_number for index in range(len(unknown))})
            raise ValueError(
                f"{form} cannot hold the unknown fields {numbers} of {path}, which may be from a newer IR version. "
                "Save as protobuf or onnxtxt, or call DiscardUnknownFields() first."
            )
        if name := _lost_nan(message, holds_nan):
            _move_to_raw(message)
            if _lost_nan(message, holds_nan):
                raise ValueError(f"{form} cannot hold the bits of a NaN in {path}.{name}. Save as protobuf or onnxtxt.")
    return write(copy).encode()


def _move_to_raw(message: Any) -> None:
    from onnxsmith._tensors.codec import move_values  # imports numpy

    if message.DESCRIPTOR.name == "TensorProto" and not message.HasField("raw_data"):
        move_values(message, to_raw=True)
