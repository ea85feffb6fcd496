"""What a save writes its model to: a path, a pipe, a device or a file object."""

from __future__ import annotations

import errno
import io
import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from onnxsmith._files.commit import Transaction
from onnxsmith._files.encoding import Piece
from onnxsmith._files.external import Meter
from onnxsmith._files.formats import File, is_path, path_of
from onnxsmith._files.writing import write_pieces


class Output:
    """One target of a save."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._is_empty = False
        self.name = path_of(file)
        self.path: str | None = None
        """The path that data files go beside, if it is or will be a regular file."""
        self.replaceable: str | None = None
        """The file to replace, links followed. None for a stream, a pipe or a device."""
        if self.name is None:
            return
        real = self.name
        try:
            status = os.lstat(self.name)
            if stat.S_ISLNK(status.st_mode):
                real = os.path.realpath(self.name)
                status = os.stat(self.name)
            mode, self._is_empty = status.st_mode, not status.st_size
        except FileNotFoundError:
            mode = stat.S_IFREG if is_path(file) else 0
        if stat.S_ISDIR(mode) or not os.path.basename(self.name):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), self.name)
        if stat.S_ISREG(mode):
            self.path = self.name
            if is_path(file):
                self.replaceable = real

    def write(self, pieces: Sequence[Piece], meter: Meter) -> None:
        """Write the one file."""
        # An empty file has nothing to lose, and whoever made it, as `tempfile` does, may hold it open to read it.
        if self.replaceable and not self._is_empty:
            with Transaction(self.replaceable, meter) as transaction:
                transaction.replace_model(pieces)
        elif self.name is not None and is_path(self._file):
            _write_in_place(self.name, pieces, meter)
        else:
            _write_to_stream(self._file, pieces, meter)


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
