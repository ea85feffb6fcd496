"""The registry of formats. Text formats plug into it by name, as users' own do by object."""

from __future__ import annotations

from collections.abc import Collection
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from google.protobuf.message import Message


_Proto = TypeVar("_Proto", bound="Message")

# Each is imported when its format is first used.
_BUILT_IN = {
    "protobuf": ("onnxsmith._files.binary", "ProtobufSerializer"),
    "textproto": ("onnxsmith._text.textproto", "TextprotoSerializer"),
    "json": ("onnxsmith._text.json_format", "JsonSerializer"),
    "onnxtxt": ("onnxsmith._text.onnxtxt", "OnnxtxtSerializer"),
}

EXTENSIONS = {
    "protobuf": frozenset({".onnx", ".pb"}),
    "textproto": frozenset({".txtpb", ".textproto", ".prototxt", ".pbtxt"}),
    "json": frozenset({".json", ".onnxjson"}),
    "onnxtxt": frozenset({".onnxtxt", ".onnxtext"}),
}
"""The file extensions of the built-in formats."""


class ProtoSerializer(Protocol):
    """Turns messages into one format and back."""

    @property
    def supported_format(self) -> str:
        """The name to pass as `format=`."""

    @property
    def file_extensions(self) -> Collection[str]:
        """The extensions that select the format, each with its dot."""

    def serialize_proto(self, proto: Message) -> Any:
        """The serialized form of `proto`, as bytes."""

    def deserialize_proto(self, serialized: Any, proto: _Proto) -> _Proto:
        """Fill `proto` from `serialized`, and return it."""


class _Registry:
    def __init__(self) -> None:
        self._serializers: dict[str, ProtoSerializer] = {}
        self._formats = {extension: name for name, extensions in EXTENSIONS.items() for extension in extensions}

    def register(self, serializer: ProtoSerializer) -> None:
        """Add a format, or replace the one with the same name."""
        self._serializers[serializer.supported_format] = serializer
        for extension in serializer.file_extensions:
            self._formats[extension.lower()] = serializer.supported_format

    def get(self, fmt: str) -> ProtoSerializer:
        """The serializer of a format; `ValueError` if there is none."""
        if fmt not in self._serializers:
            if fmt not in _BUILT_IN:
                known = ", ".join({**_BUILT_IN, **self._serializers})
                raise ValueError(f"Unsupported format {fmt!r}. Choose one of: {known}.")
            module, name = _BUILT_IN[fmt]
            self._serializers.setdefault(fmt, getattr(import_module(module), name)())
        return self._serializers[fmt]

    def get_format_from_file_extension(self, file_extension: str) -> str | None:
        """The format that an extension such as `.onnx` selects, in any letter case."""
        return self._formats.get(file_extension.lower())


registry = _Registry()
