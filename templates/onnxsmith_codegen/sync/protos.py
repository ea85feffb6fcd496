"""Find what upstream's `.proto` files declare and ours do not."""

from collections.abc import Iterable, Iterator

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorProto


def missing_declarations(ours: Iterable[FileDescriptorProto], theirs: Iterable[FileDescriptorProto]) -> list[str]:
    """Each in `.proto` syntax, after the name of the scope that it belongs in."""
    known = {line for file in ours for line in _declarations(file, "onnx")}
    return [line for file in theirs for line in _declarations(file, "onnx") if line not in known]


def _declarations(scope: FileDescriptorProto | DescriptorProto, path: str) -> Iterator[str]:
    for enum in scope.enum_type:
        yield from (f"{path}.{enum.name}: {value.name} = {value.number};" for value in enum.value)
    for message in scope.message_type if isinstance(scope, FileDescriptorProto) else scope.nested_type:
        inner = f"{path}.{message.name}"
        yield f"{path}: message {message.name}"
        yield from (f"{inner}: {_field(field, message)}" for field in message.field)
        yield from _declarations(message, inner)


def _field(field: FieldDescriptorProto, message: DescriptorProto) -> str:
    kind = field.type_name.removeprefix(".onnx.") or field.Type.Name(field.type).removeprefix("TYPE_").lower()
    text = f"{kind} {field.name} = {field.number}{' [packed = true]' if field.options.packed else ''};"
    if field.HasField("oneof_index"):
        return f"oneof {message.oneof_decl[field.oneof_index].name} {{ {text} }}"
    return f"{field.Label.Name(field.label).removeprefix('LABEL_').lower()} {text}"
