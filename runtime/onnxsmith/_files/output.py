"""What a save writes its model to: a path, a pipe, a device or a file object."""

from __future__ import annotations

import errno
import io
import os
import re
import stat
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

from onnxsmith._files.encoding import Piece
from onnxsmith._files.formats import File, is_path, path_of
from onnxsmith._files.progress import Meter
from onnxsmith._files.source import Source
from onnxsmith._files.staging import Staging
from onnxsmith._files.walker import has_graph
from onnxsmith._files.writing import write_pieces

_DESCRIPTOR = re.compile(r"/dev/(fd/\d+|stdout|stderr)|/proc/[^/]+/fd/\d+")


def _behind_link(path: str) -> str:
    """The entry that a save through a link replaces. In the Hugging Face cache, revisions share the file."""
    from onnxsmith._files.folder import hub_blob_folders

    return path if hub_blob_folders(os.path.realpath(os.path.dirname(path))) else os.path.realpath(path)


class Output:
    """One target of a save."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._has_content = self._is_empty = False
        self.name = path_of(file)
        self._given_path = self.name if is_path(file) else None
        """None for a file object, even if that has a name."""
        self.path: str | None = None
        """The path that data files go beside, if it is or will be a regular file."""
        self.replaceable: str | None = None
        """The entry to replace. None for a stream, a pipe, a device or a descriptor's name."""
        if self.name is None:
            return
        is_link = False
        try:
            status = os.lstat(self.name)
            if is_link := stat.S_ISLNK(status.st_mode):
                status = os.stat(self.name)
            mode, self._has_content = status.st_mode, stat.S_ISREG(status.st_mode) and status.st_size > 0
            self._is_empty = not status.st_size
        except FileNotFoundError:
            mode = stat.S_IFREG if self._given_path else 0
        if stat.S_ISDIR(mode) or not os.path.basename(self.name):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), self.name)
        if stat.S_ISREG(mode) and not _DESCRIPTOR.fullmatch(self.name):
            self.path = self.name
            if self._given_path:
                self.replaceable = _behind_link(self.name) if is_link else self.name

    def target_with_data(self) -> str:
        """The entry for a model with data files. Those lie beside one path only, so a link to elsewhere gives way."""
        assert self.path is not None
        real = self.replaceable or self.path
        return (
            real
            if real == self.path or os.path.dirname(real) == os.path.realpath(os.path.dirname(self.path))
            else self.path
        )

    def refuse_weights(self) -> None:
        """Fail if the file that would be replaced holds the weights of a model beside it."""
        if not (self.replaceable and self._has_content):
            return
        real = os.path.realpath(self.replaceable) if os.path.islink(self.replaceable) else self.replaceable
        with suppress(OSError), closing(Source(real)) as source:
            if has_graph(source):
                return
        from onnxsmith._files.neighbours import Neighbours, file_key

        folder, name = os.path.split(self.replaceable)
        if user := Neighbours(os.path.realpath(folder), name).user_of(file_key(real)):
            raise FileExistsError(f"{self.name} holds the weights of {user}. Choose another name.")

    def write(self, pieces: Sequence[Piece], meter: Meter) -> None:
        """Write the one file."""
        with Staging() as staging:
            self.finish(staging, self.stage(staging, pieces, meter), pieces, meter)

    def stage(self, staging: Staging, pieces: Sequence[Piece], meter: Meter) -> str | None:
        """Write the file under a temporary name, unless it can only be written directly."""
        if (path := self._given_path) is None:
            return None
        if self.replaceable is None:
            return staging.stage(path, pieces, meter, path, beside=False) if self._has_content else None
        # An empty file has nothing to lose, and whoever made it, as `tempfile` does, may hold it open to read it.
        if self._is_empty and not os.path.islink(self.replaceable):
            return None
        return staging.stage(self.replaceable, pieces, meter, self.replaceable if self._has_content else None)

    def finish(self, staging: Staging, staged: str | None, pieces: Sequence[Piece], meter: Meter) -> None:
        """Put in place what `stage` gave."""
        if (path := self._given_path) is None:
            _write_to_stream(self._file, pieces, meter)
        elif staged is None:
            _write_in_place(path, pieces, meter)
        else:
            staging.replace(staged, self.replaceable or path, by_renaming=self.replaceable is not None)


def _write_in_place(path: str, pieces: Sequence[Piece], meter: Meter) -> None:
    try:
        with open(path, "wb") as file:
            write_pieces(file, pieces, meter)
    except BaseException:
        with suppress(OSError):
            os.truncate(path, 0)
        raise


def _write_to_stream(stream: Any, pieces: Sequence[Piece], meter: Meter) -> None:
    if not isinstance(stream, io.RawIOBase):
        write_pieces(stream, pieces, meter)
        return
    # An unbuffered file may take only a part of what it is given.
    buffered = io.BufferedWriter(stream)
    try:
        write_pieces(buffered, pieces, meter)
    finally:
        buffered.detach()
