"""Emit second descriptors, through which protobuf reads the bytes of many messages as a few flat lists."""

from __future__ import annotations

from collections.abc import Iterable

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorProto

from onnxsmith_codegen.emit.rendering import Files, render
from onnxsmith_codegen.model import Field, Spec

_PACKAGE = "columns"
_BODY = ("node", "value_info")
_VALUES = ("initializer", "input", "output")
_NAMES = ("input", "output", "name")
_NOTES = ("doc_string", "metadata_props", "device_configurations")
_STRING, _BYTES = FieldDescriptorProto.TYPE_STRING, FieldDescriptorProto.TYPE_BYTES


def emit_columns(spec: Spec) -> Files:
    fields = {message.name: {member.name: member for member in message.fields} for message in spec.messages}
    graph, node, info, tensor = (fields[f"{name}Proto"] for name in ("Graph", "Node", "ValueInfo", "Tensor"))
    file = FileDescriptorProto(name=f"{_PACKAGE}.proto", package=_PACKAGE)
    file.message_type.add(name="ModelParts").field.add(
        name="graph",
        number=fields["ModelProto"]["graph"].number,
        label=FieldDescriptorProto.LABEL_OPTIONAL,
        type=FieldDescriptorProto.TYPE_MESSAGE,
        type_name=f".{_PACKAGE}.GraphParts",
    )
    _declare(file.message_type.add(name="GraphParts"), (graph[name] for name in _BODY + _VALUES))
    _declare(file.message_type.add(name="FunctionParts"), (fields["FunctionProto"][name] for name in _BODY))
    _declare(file.message_type.add(name="Names"), (node[name] for name in _NAMES))
    _declare(file.message_type.add(name="NamesAndNotes"), (node[name] for name in _NAMES + _NOTES))
    _declare(file.message_type.add(name="EncodedNames"), (node[name] for name in _NAMES), text=_BYTES)
    _declare(file.message_type.add(name="NamesAndTypes"), (info[name] for name in ("name", "type")))
    entries = (tensor[name] for name in ("name", "external_data"))
    _declare(file.message_type.add(name="NamesAndEntries"), entries, text=_BYTES)
    return {"columns.py": render("columns.py", package=_PACKAGE, descriptor=file.SerializeToString(deterministic=True))}


def _declare(
    message: DescriptorProto, members: Iterable[Field], text: FieldDescriptorProto.Type.ValueType = _STRING
) -> None:
    """Each field becomes a list, and a message in it stays serialized."""
    for member in members:
        kind = _BYTES if member.is_message else text
        message.field.add(name=member.name, number=member.number, label=FieldDescriptorProto.LABEL_REPEATED, type=kind)
