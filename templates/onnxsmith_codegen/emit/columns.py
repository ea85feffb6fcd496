"""Emit second descriptors, through which protobuf reads the bytes of many nodes as a few flat lists."""

from __future__ import annotations

from collections.abc import Iterable

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorProto

from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.model import Field, Spec

_PACKAGE = "columns"
_NAMES = ("input", "output", "name")
_OPERATION = ("op_type", "domain", "overload", "attribute")
_STRING, _BYTES = FieldDescriptorProto.TYPE_STRING, FieldDescriptorProto.TYPE_BYTES
_REPEATED = FieldDescriptorProto.LABEL_REPEATED


def emit_columns(spec: Spec) -> Files:
    messages = {message.name: message for message in spec.messages}
    node = messages["NodeProto"]
    # Lists have the number of a graph's nodes, so that its bytes are such a list too.
    [number] = (member.number for member in messages["GraphProto"].fields if member.type == node.name)
    # A field that is neither text nor a message stays unknown to these descriptors, as one of a later IR would.
    delimited = [member for member in node.fields if member.is_message or member.type in ("str", "bytes")]
    file = FileDescriptorProto(name=f"{_PACKAGE}.proto", package=_PACKAGE)
    file.message_type.add(name="Records").field.add(name="item", number=number, label=_REPEATED, type=_BYTES)
    _declare(file.message_type.add(name="Names"), (each for each in delimited if each.name in _NAMES), _STRING)
    _declare(file.message_type.add(name="KnownFields"), delimited, _BYTES)
    _declare_list(file, "Operations", number, (each for each in delimited if each.name in _OPERATION))
    _declare_list(file, "Nameless", number, (each for each in delimited if each.name not in _NAMES))
    return {"columns.py": render("columns.py", package=_PACKAGE, descriptor=file.SerializeToString(deterministic=True))}


def _declare(message: DescriptorProto, members: Iterable[Field], kind: FieldDescriptorProto.Type.ValueType) -> None:
    for member in members:
        message.field.add(name=member.name, number=member.number, label=_REPEATED, type=kind)


def _declare_list(file: FileDescriptorProto, name: str, number: int, members: Iterable[Field]) -> None:
    outer = file.message_type.add(name=name)
    _declare(outer.nested_type.add(name="Item"), members, _BYTES)
    item = f".{_PACKAGE}.{name}.Item"
    outer.field.add(name="item", number=number, label=_REPEATED, type=FieldDescriptorProto.TYPE_MESSAGE, type_name=item)
