"""Which data files the models in a folder use, so that a save never replaces another model's weights."""

from __future__ import annotations

import os
from contextlib import closing, suppress
from functools import cached_property

from onnxsmith._files.commit import is_temporary
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.formats import is_binary, serializer_for
from onnxsmith._files.left_out import MARK
from onnxsmith._files.references import LOCATION_KEY, DataFolder, ExternalDataInfo
from onnxsmith._files.serializers import ProtoSerializer
from onnxsmith._files.skeleton import read_skeleton
from onnxsmith._files.source import BLOCK, Source
from onnxsmith_generated.messages import ModelProto

_MODEL_START = ModelProto(ir_version=1).SerializeToString()[:1]


def file_key(path: str) -> str:
    """Equal for two paths that are one file on some file system."""
    return os.path.realpath(path).casefold()


def _may_refer(source: Source, serializer: ProtoSerializer) -> bool:
    if not source.is_regular or not source.size:
        return False
    if is_binary(serializer):
        extension = os.path.splitext(source.path)[1].lower()
        return extension in serializer.file_extensions or source.read(0, 1) == _MODEL_START
    overlapping = BLOCK + len(LOCATION_KEY)
    starts = range(0, source.size, BLOCK)
    return any(LOCATION_KEY in source.read(start, min(overlapping, source.size - start)) for start in starts)


def _data_files(path: str, serializer: ProtoSerializer) -> dict[str, str]:
    """The real paths of the data files of the model at `path`, by `file_key`; none if it is no model."""
    try:
        with closing(Source(os.path.realpath(path))) as source:
            tensors = read_skeleton(source, serializer, MARK)[1] if _may_refer(source, serializer) else []
    except MemoryError:
        raise
    except Exception:
        # Any file may lie here, and a format that a user registered may fail in any way.
        return {}
    locations = set()
    for tensor in tensors:
        with suppress(ExternalDataError):
            locations.add(ExternalDataInfo(tensor).location)
    folder = DataFolder.of_model(path)
    files = {}
    for location in locations:
        with suppress(ExternalDataError):
            real = folder.resolve(location)
            files[real.casefold()] = real
    return files


class Neighbours:
    """The model that a save replaces, and the others beside it. Each is read only if it is asked about."""

    def __init__(self, target: str, serializer: ProtoSerializer, folder: DataFolder) -> None:
        self._target = target
        self._serializer = serializer
        self._folder = folder
        self._users: dict[str, dict[str, str]] = {}

    @cached_property
    def own(self) -> dict[str, str]:
        """The data files of the model that is being replaced, by `file_key`."""
        return _data_files(self._target, self._serializer)

    def user_of(self, path: str) -> str | None:
        """The path of another model that uses the data file at `path`, and lies beside it or beside the target."""
        key = file_key(path)
        for folder in self._folder.base, self._folder.home, os.path.dirname(path):
            if folder not in self._users:
                self._users[folder] = self._scan(folder)
            if key in self._users[folder]:
                return self._users[folder][key]
        return None

    def _scan(self, folder: str) -> dict[str, str]:
        target = os.path.realpath(self._target)
        users = {}
        with os.scandir(folder) as entries:
            for entry in entries:
                real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
                if real != target and os.path.isfile(real) and not is_temporary(entry.name):
                    users.update(dict.fromkeys(_data_files(entry.path, serializer_for(entry.name, None)), entry.path))
        return users
