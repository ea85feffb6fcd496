"""A file that is read by position, and the ranges of it that hold tensors.

Reads never go through a memory map: a mapped file that someone shortens kills the process.
"""

from __future__ import annotations

import io
import mmap
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from threading import Lock
from typing import NamedTuple
from weakref import finalize

from onnxsmith._files.errors import FileChangedError

BLOCK = 1 << 20
"""How much is moved at a time where the whole is not needed at once."""

_POSITIONAL_READS = hasattr(os, "preadv")
# A named pipe in a data file's place must not block, and a resolved path has no link left to follow.
_CAUTIOUS = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)


class Identity(NamedTuple):
    """What tells a file from its replacement, and from itself after a write."""

    device: int
    inode: int
    size: int
    modified: int


_checksums: dict[tuple[Identity, int], str] = {}


def identity_of(status: os.stat_result) -> Identity:
    """The identity of the file with this status."""
    return Identity(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)


def status_time(status: os.stat_result) -> int:
    """Changes whenever the file is written, renamed or linked. Windows has no such time."""
    return 0 if os.name == "nt" else status.st_ctime_ns


def identity_at(path: str) -> Identity | None:
    """The identity of the file that `path` leads to, if there is one."""
    try:
        return identity_of(os.stat(path))
    except OSError:
        return None


def _open_cautiously(path: str) -> io.FileIO:
    # An interrupt in an opener leaks the descriptor, which on Windows would pin the file.
    return io.FileIO(path, opener=(lambda name, flags: os.open(name, flags | _CAUTIOUS)) if _CAUTIOUS else None)


class Source:
    """One version of one file. Safe to read from several threads and from forked processes."""

    def __init__(self, path: str, file: io.FileIO | None = None) -> None:
        self.path = path
        self._lock = Lock()
        file = file or _open_cautiously(path)
        self._file: io.FileIO | None = file
        status = os.fstat(file.fileno())
        self.is_regular = stat.S_ISREG(status.st_mode)
        self.size = status.st_size
        self.identity = identity_of(status)
        self.status_changed = status_time(status)

    @property
    def is_open(self) -> bool:
        """Whether it holds a descriptor, and so outlives the file's replacement."""
        return self._file is not None

    def whole(self) -> Span:
        """All of the file."""
        return Span(self, 0, self.size)

    def close(self) -> None:
        """Give up the descriptor. A later read opens the path again, and fails if the file is another."""
        file, self._file = self._file, None
        if file:
            file.close()

    @contextmanager
    def opened(self) -> Iterator[io.FileIO]:
        """The file, for as long as the block lasts."""
        if self._file:
            yield self._file
            return
        with _open_cautiously(self.path) as file:
            if identity_of(os.fstat(file.fileno())) != self.identity:
                raise self.changed()
            yield file

    def is_readable(self) -> bool:
        """Whether this version of the file can still be reached."""
        return self.is_open or identity_at(self.path) == self.identity

    def changed(self) -> FileChangedError:
        """The error for a file that is no longer the one that was opened."""
        return FileChangedError(f"{self.path} changed while it was in use. Open it again once its writer has finished.")

    def check_unchanged(self) -> None:
        """Fail if the file was written to since it was opened. Being replaced does it no harm."""
        if self._file and self.is_regular and identity_of(os.fstat(self._file.fileno())) != self.identity:
            raise self.changed()

    def read(self, offset: int, length: int) -> bytes:
        """Exactly `length` bytes."""
        if self._file and _POSITIONAL_READS and length < 1 << 30:
            data = os.pread(self._file.fileno(), length, offset)
            if len(data) == length:
                return data
        # BytesIO hands over its buffer without a copy.
        buffer = io.BytesIO(bytes(length))
        with buffer.getbuffer() as view:
            self.read_into(view, offset)
        return buffer.getvalue()

    def read_all(self) -> bytes:
        """The whole file, which may be a pipe."""
        if self.size and self.is_regular:
            return self.read(0, self.size)
        with self.opened() as file:
            return file.readall()

    def read_into(self, view: memoryview, offset: int) -> None:
        """Fill `view`."""
        done = 0
        with self.opened() as file:
            while done < len(view):
                with view[done : done + (1 << 30)] as rest:
                    if _POSITIONAL_READS:
                        count = os.preadv(file.fileno(), [rest], offset + done)
                    else:
                        with self._lock:
                            file.seek(offset + done)
                            count = file.readinto(rest)
                if not count:
                    raise self.changed()
                done += count


class Span:
    """A range of a file."""

    __slots__ = ("length", "offset", "source")

    def __init__(self, source: Source, offset: int, length: int) -> None:
        self.source = source
        self.offset = offset
        self.length = length

    def __len__(self) -> int:
        return self.length

    def read(self) -> bytes:
        """The whole range."""
        data = self.source.read(self.offset, self.length)
        self.source.check_unchanged()
        return data

    def blocks(self, first: int = 0) -> Iterator[bytes]:
        """The range, a block at a time. The `first` may be given a size of its own."""
        for start, stop in pairwise((0, *range(first or BLOCK, self.length, BLOCK), self.length)):
            yield self.source.read(self.offset + start, stop - start)
        self.source.check_unchanged()

    def sha1(self) -> str:
        """The range's SHA-1 in hexadecimal. That of a whole file is worked out once for each version of it."""
        source = self.source
        key = source.identity, source.status_changed
        if self.length < source.size or not (known := _checksums.get(key)):
            import hashlib

            digest = hashlib.sha1(usedforsecurity=False)
            for block in self.blocks():
                digest.update(block)
            known = digest.hexdigest()
            if self.length == source.size:
                _checksums[key] = known
        return known


class Spool(Source):
    """A temporary file that payloads are added to, so that they take no memory. It goes with its last span."""

    def __init__(self) -> None:
        from tempfile import TemporaryFile

        file = TemporaryFile(buffering=0)  # noqa: SIM115
        super().__init__("a temporary file", io.FileIO(file.fileno(), "r+", closefd=False))
        finalize(self, file.close)
        self.writer = os.getpid()
        """The one process that may add to it: a forked one shares the file and its position."""

    def check_unchanged(self) -> None:
        """It only ever grows."""

    def add(self, blocks: Iterable[bytes | memoryview]) -> Span:
        """Keep `blocks`, one after another."""
        with self._lock, self.opened() as file, open(file.fileno(), "ab", closefd=False) as writer:
            start = writer.tell()
            writer.writelines(blocks)
            self.size = writer.tell()
            return Span(self, start, self.size - start)


class Scratch:
    """A buffer that is used again and again, because touching fresh memory costs more than reading into it."""

    def __init__(self) -> None:
        self._memory: mmap.mmap | bytearray = bytearray()

    def fill(self, prefix: bytes, span: Span) -> memoryview:
        """`prefix` and then the bytes of `span`, valid until the next call."""
        size = len(prefix) + span.length
        if size > len(self._memory):
            # Anonymous memory: untouched pages are free, and no file can pull it away.
            self._memory = mmap.mmap(-1, size + 16 * BLOCK, access=mmap.ACCESS_COPY)
            with suppress(AttributeError, OSError):
                self._memory.madvise(mmap.MADV_HUGEPAGE)
        view = memoryview(self._memory)[:size]
        view[: len(prefix)] = prefix
        span.source.read_into(view[len(prefix) :], span.offset)
        return view

    def holds(self, text: bytes, size: int) -> bool:
        """Whether `text` is among the first `size` bytes."""
        return self._memory.find(text, 0, size) >= 0
