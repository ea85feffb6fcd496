"""Compile the `.proto` files with protoc, and read the messages from its descriptors."""

import keyword
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)
from google.protobuf.message import Message as ProtobufMessage

from onnxsmith_codegen.errors import SourceLine, SpecError, unknown
from onnxsmith_codegen.model import Enum, EnumValue, Field, Message, ProtoFile

_PYTHON_TYPES = {
    FieldDescriptorProto.TYPE_FLOAT: "float",
    FieldDescriptorProto.TYPE_DOUBLE: "float",
    FieldDescriptorProto.TYPE_BOOL: "bool",
    FieldDescriptorProto.TYPE_STRING: "str",
    FieldDescriptorProto.TYPE_BYTES: "bytes",
}

_PACKAGE = "onnx"
# What a message inherits, and what the module and its stubs refer to.
_TAKEN = {
    *(name for name in dir(ProtobufMessage) if not name.startswith("_")),
    *_PYTHON_TYPES.values(),
    *("int", "self", "property", "Any", "ClassVar", "Iterable", "Literal", "Mapping", "Message", "POOL"),
}

SourcePath = tuple[int, ...]
"""Field numbers and indices that lead from a file's descriptor to one declaration."""


def compile_protos(folder: Path) -> FileDescriptorSet:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.proto"))
    if not names:
        raise SpecError(folder, "there is no .proto file here.")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "descriptors")
        command = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--include_source_info", f"-o{output}", *names]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        if result.returncode:
            raise _protoc_error(folder, result.stderr)
        return FileDescriptorSet.FromString(output.read_bytes())


def _protoc_error(folder: Path, report: str) -> SpecError:
    first = re.search(r"^(.+?):(\d+):\d+: (?!warning)(.*)", report, re.MULTILINE)
    if first is None:
        return SpecError(folder, report.strip())
    place = SourceLine(folder / first[1], int(first[2]))
    if undefined := re.match(r'"(.+)" is not defined', first[3]):
        sources = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in folder.rglob("*.proto"))
        scalars = [name.removeprefix("TYPE_").lower() for name, _ in FieldDescriptorProto.Type.items()]
        return unknown(place, "type", undefined[1], scalars + re.findall(r"(?:message|enum) (\w+) \{", sources))
    return SpecError(place, first[3])


def find_message(descriptors: FileDescriptorSet, name: str, folder: Path) -> DescriptorProto:
    for file in descriptors.file:
        for message in file.message_type:
            if message.name == name:
                return message
    raise SpecError(folder, f"the message {name} is missing.")


def find_enum(message: DescriptorProto, name: str, folder: Path) -> EnumDescriptorProto:
    for enum in message.enum_type:
        if enum.name == name:
            return enum
    raise SpecError(folder, f"the enum {message.name}.{name} is missing.")


def find_constant(descriptors: FileDescriptorSet, name: str, folder: Path) -> int:
    """A value of a top-level enum."""
    for value in (value for file in descriptors.file for enum in file.enum_type for value in enum.value):
        if value.name == name:
            return value.number
    raise SpecError(folder, f"the constant {name} is missing.")


def read_protos(descriptors: FileDescriptorSet, folder: Path) -> tuple[ProtoFile, ...]:
    names = {file.name for file in descriptors.file}
    return tuple(_FileReader(file, folder).read(names) for file in descriptors.file)


class _FileReader:
    def __init__(self, file: FileDescriptorProto, folder: Path) -> None:
        self._file = file
        self._path = folder / file.name
        self._locations = {tuple(location.path): location for location in file.source_code_info.location}

    def read(self, siblings: Collection[str]) -> ProtoFile:
        file = self._file
        if file.package != _PACKAGE:
            raise SpecError(self._place((file.PACKAGE_FIELD_NUMBER,)), f"expected `package {_PACKAGE};`.")
        for index, imported in enumerate(file.dependency):
            if imported not in siblings:
                place = self._place((file.DEPENDENCY_FIELD_NUMBER, index))
                raise SpecError(
                    place, f"{imported} is not part of the schema, and only files that are can be imported."
                )
        bare = FileDescriptorProto()
        bare.CopyFrom(file)
        bare.ClearField("source_code_info")
        _drop_json_names(bare.message_type)
        return ProtoFile(
            name=file.name,
            descriptor=bare.SerializeToString(deterministic=True),
            enums=tuple(self._enums(file.enum_type, "", (file.ENUM_TYPE_FIELD_NUMBER,))),
            messages=tuple(self._messages(file.message_type, "", (file.MESSAGE_TYPE_FIELD_NUMBER,))),
        )

    def _doc(self, source: SourcePath) -> str:
        location = self._locations.get(source)
        return " ".join((location.leading_comments or location.trailing_comments).split()) if location else ""

    def _place(self, source: SourcePath) -> SourceLine:
        location = self._locations.get(source)
        return SourceLine(self._path, location.span[0] + 1 if location else 1)

    def _name(self, name: str, source: SourcePath) -> str:
        if keyword.iskeyword(name):
            raise SpecError(self._place(source), f"{name!r} is a Python keyword. Choose another name.")
        if name in _TAKEN:
            raise SpecError(self._place(source), f"the generated classes need the name {name!r}. Choose another.")
        return name

    def _enums(self, enums: Iterable[EnumDescriptorProto], prefix: str, parent: SourcePath) -> Iterator[Enum]:
        for index, enum in enumerate(enums):
            source = (*parent, index)
            values = []
            for position, value in enumerate(enum.value):
                at = (*source, enum.VALUE_FIELD_NUMBER, position)
                values.append(EnumValue(self._name(value.name, at), value.number, self._doc(at)))
            yield Enum(self._name(enum.name, source), prefix + enum.name, self._doc(source), tuple(values))

    def _messages(self, messages: Iterable[DescriptorProto], prefix: str, parent: SourcePath) -> Iterator[Message]:
        for index, message in enumerate(messages):
            source, path = (*parent, index), prefix + message.name
            yield Message(
                name=self._name(message.name, source),
                path=path,
                doc=self._doc(source),
                fields=tuple(self._fields(message, (*source, message.FIELD_FIELD_NUMBER))),
                enums=tuple(self._enums(message.enum_type, f"{path}.", (*source, message.ENUM_TYPE_FIELD_NUMBER))),
                messages=tuple(
                    self._messages(message.nested_type, f"{path}.", (*source, message.NESTED_TYPE_FIELD_NUMBER))
                ),
            )

    def _fields(self, message: DescriptorProto, parent: SourcePath) -> Iterator[Field]:
        maps = {nested.name for nested in message.nested_type if nested.options.map_entry}
        for index, field in enumerate(message.field):
            source = (*parent, index)
            is_map = field.type_name.rpartition(".")[2] in maps
            if is_map or field.type == field.TYPE_GROUP:
                problem = "ONNX's formats have no maps or groups. Use a message, repeated as `metadata_props` is."
                raise SpecError(self._place(source), problem)
            yield Field(
                name=self._name(field.name, source),
                number=field.number,
                doc=self._doc(source),
                type=field.type_name.removeprefix(f".{self._file.package}.") or _PYTHON_TYPES.get(field.type, "int"),
                is_message=field.type == field.TYPE_MESSAGE,
                is_enum=field.type == field.TYPE_ENUM,
                repeated=field.label == field.LABEL_REPEATED,
                oneof=message.oneof_decl[field.oneof_index].name if field.HasField("oneof_index") else None,
            )


def _drop_json_names(messages: Iterable[DescriptorProto]) -> None:
    """protoc spells out each field's JSON name, which protobuf derives anyway."""
    for message in messages:
        for field in message.field:
            field.ClearField("json_name")
        _drop_json_names(message.nested_type)
