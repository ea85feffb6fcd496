"""Which file an argument means, and in which format."""

from __future__ import annotations

import os
from typing import IO, Any

from onnxsmith._files.binary import ProtobufSerializer
from onnxsmith._files.serializers import ProtoSerializer, registry

File = IO[bytes] | str | os.PathLike[Any]

BINARY = ProtobufSerializer.supported_format


def is_path(file: object) -> bool:
    """Whether `file` is to be opened by us. Some path classes have `read` and `write` methods too."""
    return isinstance(file, str | bytes | os.PathLike)


def path_of(file: Any) -> str | None:
    """The path that `file` is, or that it was opened from."""
    if is_path(file):
        return os.fsdecode(file)
    name: Any = getattr(file, "name", None)
    # The standard streams have names such as "<stdin>".
    return os.fsdecode(name) if is_path(name) and not os.fsdecode(name).startswith("<") else None


def serializer_for(path: str | None, format: str | None) -> ProtoSerializer:
    """The serializer of `format`, or else of the path's extension, or else the binary one."""
    if format is None and path is not None:
        format = registry.get_format_from_file_extension(os.path.splitext(path)[1])
    return registry.get(format or BINARY)


def is_binary(serializer: ProtoSerializer) -> bool:
    """Whether `serializer` is our own for the binary format, whose work can be done piece by piece."""
    return type(serializer) is ProtobufSerializer
