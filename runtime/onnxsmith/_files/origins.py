"""The data files that this process has stamped tensors with, or has saved.

Two fine-tunes have the same references, so a reference alone does not say whose weights it means. Its stamp does, by a
digest of the data file. The tables here lead from a digest back to the file.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.folder import DataFolder
from onnxsmith._files.references import ExternalDataInfo
from onnxsmith._files.source import Identity, Source, Span
from onnxsmith._files.stamps import add_stamp, stamps_of
from onnxsmith_generated.messages import TensorProto

DIGEST_SIZE = 12
_SAMPLES, _SAMPLE_SIZE = 5, 1024
_AWAITED = b"none"
"""How the digest of a file starts that was missing at the load."""
_SALT = os.urandom(8)


class Version(NamedTuple):
    """One version of a data file. The sample tells apart files that a tool gave one inode and one time."""

    identity: Identity
    sample: int

    @classmethod
    def of(cls, source: Source) -> Version:
        """The version that `source` reads."""
        length = min(_SAMPLE_SIZE, source.size)
        starts = {(source.size - length) * step // (_SAMPLES - 1) for step in range(_SAMPLES)}
        return cls(source.identity, crc32(b"".join([source.read(start, length) for start in sorted(starts)])))

    @classmethod
    def at(cls, path: str) -> Version | None:
        """The version at a resolved path, if a file can be read there."""
        with suppress(OSError), closing(Source(path)) as source:
            return cls.of(source) if source.is_regular else None
        return None

    def digest(self) -> bytes:
        """A name for it that says nothing about the machine."""
        return blake2b(repr((*self.identity, self.sample)).encode(), digest_size=DIGEST_SIZE).digest()


class Origin:
    """Where a stamped file was last seen. `version` moves on when we append to it, which harms no reference."""

    __slots__ = ("path", "version")

    def __init__(self, path: str, version: Version) -> None:
        self.path = path
        self.version = version


# Each is changed in single steps, so they need no lock.
_origins: dict[bytes, Origin] = {}
_awaited: dict[bytes, tuple[tuple[str, str], str]] = {}
_saved: dict[str, Version | None] = {}
_rescued: dict[str, dict[bytes, Span]] = {}
"""For the path of a data file that a save replaced: where the tensors that it took from there are now, by stamp."""


def _reference(info: ExternalDataInfo) -> bytes:
    return f"{info.offset} {info.length} {info.location}".encode()


def _register(source: Source) -> bytes:
    version = Version.of(source)
    digest = version.digest()
    _origins.setdefault(digest, Origin(source.path, version)).path = source.path
    return digest


def _digest_for(folder: DataFolder, location: str) -> bytes | None:
    try:
        return _register(folder.source(location))
    except ExternalDataError as error:
        if not isinstance(error.__cause__, OSError):
            return None
    place = (folder.base, folder.home), location
    digest = _AWAITED + blake2b(repr(place).encode(), digest_size=DIGEST_SIZE - len(_AWAITED), salt=_SALT).digest()
    _awaited[digest] = place
    return digest


def stamp(tensors: Iterable[TensorProto], folder: DataFolder) -> None:
    """Stamp external tensors with their files in `folder`. A bad reference is reported when it is used."""
    digests: dict[str, bytes | None] = {}
    for tensor in tensors:
        try:
            info = ExternalDataInfo(tensor)
        except ExternalDataError:
            continue
        if info.location not in digests:
            digests[info.location] = _digest_for(folder, info.location)
        if digest := digests[info.location]:
            add_stamp(tensor, digest + _reference(info))


def stamp_of(tensor: TensorProto, info: ExternalDataInfo) -> bytes | None:
    """The stamp that holds for a tensor. None if it has none, or has been pointed elsewhere since."""
    stamps = stamps_of(tensor)
    if not stamps or stamps[-1][DIGEST_SIZE:] != _reference(info):
        return None
    if not stamps[-1].startswith(_AWAITED):
        return stamps[-1]
    # A file that was missing at the load is the one that has arrived there since.
    if place := _awaited.get(stamps[-1][:DIGEST_SIZE]):
        with suppress(ExternalDataError), DataFolder(*place[0]) as folder:
            return _register(folder.source(place[1])) + _reference(info)
    return None


def origin_of(digest: bytes) -> Origin | None:
    """The file behind a digest, if this process made the stamp."""
    return _origins.get(digest)


def is_stamped_file(version: Version, digest: bytes) -> bool:
    """Whether `version` is the file that was given `digest`, under whichever name. A copy is another file."""
    origin = _origins.get(digest)
    return version == origin.version if origin else version.digest() == digest


def belongs_to_a_model(path: str, version: Version) -> bool:
    """Whether this process saved the data file, or loaded a model that has it."""
    return _saved.get(path) == version or version.digest() in _origins


def note_saved(path: str) -> None:
    """Record a data file that a save has written."""
    _saved[path] = Version.at(path)


def note_rescued(path: str, spans: dict[bytes, Span]) -> None:
    """Record where the tensors with these stamps are, now that a save of them has replaced their file."""
    _rescued[path] = spans


def rescued(origin: Origin, stamp: bytes) -> Span | None:
    """Where a save put a tensor's data when it replaced `origin`."""
    return _rescued.get(origin.path, {}).get(stamp)


def note_appended(path: str, before: Version | None) -> None:
    """Record that we have changed only what lies past the end of the version `before`."""
    if before and (origin := _origins.get(before.digest())) and (after := Version.at(path)):
        origin.version = after
        _origins[after.digest()] = origin
