"""Which data files the models in a folder use, so that a save never replaces another model's weights."""

from __future__ import annotations

import os
import re
from contextlib import closing, suppress
from functools import lru_cache

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.folder import DataFolder, clean_location
from onnxsmith._files.formats import is_binary, serializer_for
from onnxsmith._files.references import LOCATION_KEY, ExternalDataInfo
from onnxsmith._files.replacing import is_temporary
from onnxsmith._files.serializers import ProtoSerializer, registry
from onnxsmith._files.source import BLOCK, Source
from onnxsmith._files.walker import has_graph
from onnxsmith_generated.messages import ModelProto

_MODEL_START = ModelProto(ir_version=1).SerializeToString()[:1]
_FIRST_WORD = re.compile(rb"(?:#[^\n]*\n|[^\w#])*(\w+)")
_FIELD_NAMES = {field.name.replace("_", "").encode() for field in ModelProto.DESCRIPTOR.fields}
_HEAD = 1 << 16

DATA_SUFFIX = ".data"


def file_key(path: str) -> str:
    """Equal for two paths that are one file on some file system."""
    return os.path.realpath(path).casefold()


def _may_refer(source: Source, name: str, serializer: ProtoSerializer) -> bool:
    """Whether a file could be a model with data files. For most others, their first bytes settle it."""
    if not source.is_regular or not source.size:
        return False
    if is_binary(serializer):
        is_named = os.path.splitext(name)[1].lower() in serializer.file_extensions
        return (is_named or source.read(0, 1) == _MODEL_START) and has_graph(source)
    if serializer.supported_format in ("json", "textproto"):
        word = _FIRST_WORD.match(source.read(0, min(_HEAD, source.size)))
        if not word or word[1].replace(b"_", b"").lower() not in _FIELD_NAMES:
            return False
    overlapping = BLOCK + len(LOCATION_KEY)
    starts = range(0, source.size, BLOCK)
    return any(LOCATION_KEY in source.read(start, min(overlapping, source.size - start)) for start in starts)


def locations_in(path: str, serializer: ProtoSerializer) -> frozenset[str]:
    """The locations that the model at `path` refers to; none if it is no model. Raises OSError if it is unreadable."""
    from onnxsmith._files.skeleton import read_skeleton
    from onnxsmith._files.stand_ins import MARK

    with closing(Source(os.path.realpath(path))) as source:
        try:
            tensors = read_skeleton(source, serializer, MARK)[1] if _may_refer(source, path, serializer) else []
        except (MemoryError, OSError):
            raise
        except Exception:
            # Any file may lie here, and a format that a user registered may fail in any way.
            return frozenset()
    locations = set()
    for tensor in tensors:
        with suppress(ExternalDataError):
            locations.add(clean_location(ExternalDataInfo(tensor).location))
    return frozenset(locations)


@lru_cache(maxsize=1 << 14)
def _known_locations(folder: str, name: str, *version: int) -> frozenset[str]:
    """Read once for each `version` of a file, since every save in a folder asks about all of them."""
    return locations_in(os.path.join(folder, name), serializer_for(name, None))


def data_files(folder: DataFolder, locations: frozenset[str]) -> dict[str, str]:
    """The real paths that the `locations` of a model lead to, by `file_key`."""
    files = {}
    for location in locations:
        with suppress(ExternalDataError):
            real = folder.resolve(location)
            files[real.casefold()] = real
    return files


class Neighbours:
    """The models in one real folder as they are now, but for the one called `leaving`."""

    def __init__(self, folder: str, leaving: str | None) -> None:
        self._users: dict[str, str] = {}
        self._unreadable: str | None = None
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except FileNotFoundError:
            return
        links = {entry.name for entry in entries if entry.is_symlink()}
        prefix = os.path.join(folder, "")
        for entry in entries:
            name = entry.name
            if name.endswith(DATA_SUFFIX) or name == leaving or (name[0] == "." and is_temporary(name)):
                continue
            # A link to the model that is being replaced will lead to the new one.
            if name in links and leaving and os.path.realpath(entry.path) == prefix + leaving:
                continue
            for location in (locations := self._locations(folder, entry)):
                if name in links or location in links or "/" in location:
                    self._users.update(dict.fromkeys(data_files(DataFolder.of_model(entry.path), locations), name))
                    break
                self._users[(prefix + location).casefold()] = name

    def _locations(self, folder: str, entry: os.DirEntry[str]) -> frozenset[str]:
        try:
            if entry.is_file():
                status = entry.stat()
                version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
                return _known_locations(folder, entry.name, *version)
        except FileNotFoundError:
            pass
        except OSError:
            extension = os.path.splitext(entry.name)[1].lower()
            if extension != ".json" and registry.get_format_from_file_extension(extension):
                self._unreadable = entry.name
        return frozenset()

    def user_of(self, key: str) -> str | None:
        """The name of a model that uses the file with this `file_key`."""
        return self._users.get(key)

    def objection(self, key: str) -> str | None:
        """Why the file with this `file_key` must not be replaced."""
        if key in self._users:
            return f"holds the weights of {self._users[key]}"
        return self._unreadable and f"may hold the weights of {self._unreadable}, which cannot be read"
