"""Tells the kinds of message apart, which protobuf's parser does not."""

from typing import Any

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

# What people keep in files, each with the field that a real one has.
TELLING_FIELDS = {
    "ModelProto": "graph",
    "TensorProto": "data_type",
    "GraphProto": "output",
    "NodeProto": "op_type",
    "FunctionProto": "opset_import",
    "SequenceProto": "elem_type",
    "SparseTensorProto": "values",
}


def has_telling_field(message: Message) -> bool:
    name = TELLING_FIELDS[message.DESCRIPTOR.name]
    value = getattr(message, name)
    return message.HasField(name) if isinstance(value, Message) else bool(value)


def looks_right(message: Message) -> bool:
    """Whether a parsed message is surely of its kind. Protobuf parses most messages as any other."""
    if not has_telling_field(message):
        return False
    unknown: Any = UnknownFieldSet(message)
    return not len(unknown) or not any(field.field_number in message.DESCRIPTOR.fields_by_number for field in unknown)
