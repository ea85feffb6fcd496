"""Compile the `.proto` files with protoc, and read the messages from its descriptors."""

import keyword
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)

from onnxsmith_codegen.errors import Place, SpecError, unknown
from onnxsmith_codegen.model import Enum, EnumValue, Field, Message, ProtoFile

_PYTHON_TYPES = {
    FieldDescriptorProto.TYPE_FLOAT: "float",
    FieldDescriptorProto.TYPE_DOUBLE: "float",
    FieldDescriptorProto.TYPE_BOOL: "bool",
    FieldDescriptorProto.TYPE_STRING: "str",
    FieldDescriptorProto.TYPE_BYTES: "bytes",
}

SourcePath = tuple[int, ...]
"""Field numbers and indices that lead from a file's descriptor to one declaration."""


def compile_protos(folder: Path) -> FileDescriptorSet:
    names = sorted(path.name for path in folder.glob("*.proto"))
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
    place = Place(folder / first[1], int(first[2]))
    if undefined := re.match(r'"(.+)" is not defined', first[3]):
        sources = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in folder.glob("*.proto"))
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


def read_protos(descriptors: FileDescriptorSet, folder: Path) -> tuple[ProtoFile, ...]:
    return tuple(_FileReader(file, folder).read() for file in descriptors.file)


class _FileReader:
    def __init__(self, file: FileDescriptorProto, folder: Path) -> None:
        self._file = file
        self._path = folder / file.name
        self._locations = {tuple(location.path): location for location in file.source_code_info.location}

    def read(self) -> ProtoFile:
        file = self._file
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

    def _place(self, source: SourcePath) -> Place:
        location = self._locations.get(source)
        return Place(self._path, location.span[0] + 1 if location else 1)

    def _name(self, name: str, source: SourcePath) -> str:
        if keyword.iskeyword(name):
            raise SpecError(self._place(source), f"{name!r} is a Python keyword. Choose another name.")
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
        for index, field in enumerate(message.field):
            source = (*parent, index)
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
