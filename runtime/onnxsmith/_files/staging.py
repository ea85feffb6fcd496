"""The temporary files of one save."""

from __future__ import annotations

import errno
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import BinaryIO, TypeVar

from onnxsmith._files.encoding import Piece
from onnxsmith._files.progress import Meter
from onnxsmith._files.replacing import PREFIX, SUFFIX, copy_access, copy_aside, copy_content, flush_to_disk, rename_over
from onnxsmith._files.writing import write_pieces

S = TypeVar("S", bound="Staging")


def _create(path: str, mode: int) -> BinaryIO:
    return open(path, "xb", 1 << 16, opener=partial(os.open, mode=mode))


class Staging:
    """Writes files under temporary names, and in the end removes those that are still there."""

    def __init__(self) -> None:
        self.temporary: list[str] = []

    def __enter__(self: S) -> S:
        return self

    def __exit__(self, *_: object) -> None:
        for path in self.temporary:
            with suppress(OSError):
                os.unlink(path)

    def name_beside(self, path: str | None) -> str:
        """A new temporary name beside `path`, or else in the system's folder for such files."""
        if path is None:
            from tempfile import gettempdir

            path = os.path.join(gettempdir(), "")
        self.temporary.append(os.path.join(os.path.dirname(path), f"{PREFIX}{os.urandom(8).hex()}{SUFFIX}"))
        return self.temporary[-1]

    def create(self, path: str, *, private: bool, beside: bool = True) -> BinaryIO:
        """An empty file that is to become `path`."""
        if beside:
            try:
                return _create(self.name_beside(path), 0o600 if private else 0o666)
            except OSError as error:
                # A file that is mounted into a container may be all that can be written there.
                if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS) or not os.path.isfile(path):
                    error.filename = path
                    raise
        return _create(self.name_beside(None), 0o600)

    def stage(self, path: str, pieces: Sequence[Piece], meter: Meter, like: str | None, *, beside: bool = True) -> str:
        """Write what is to become `path`. With a file to be `like`, it gets that one's access, and is flushed."""
        if like == path and not os.access(path, os.W_OK) and not (beside and os.path.islink(path)):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        file = self.create(path, private=like is not None, beside=beside)
        name: str = file.name
        try:
            with file:
                write_pieces(file, pieces, meter, name)
                if like:
                    file.flush()
                    if os.path.dirname(name) == os.path.dirname(path):
                        copy_access(like, name)
                    flush_to_disk(file.fileno())
        except OSError as error:
            if error.errno and error.filename in (None, name):
                error.filename = path
            raise
        return name

    def replace(self, ready: str, path: str, *, by_renaming: bool = True) -> None:
        """Make `path` hold what `ready` does. If it has to be copied in and that fails, `ready` is kept."""
        copy_aside([path])
        renamed = by_renaming and rename_over(ready, path)
        self.temporary.remove(ready)
        if renamed:
            return
        try:
            copy_content(ready, path)
        except OSError as error:
            problem = f"{error.strerror}. This file cannot be renamed over, and its whole content is kept in {ready}"
            raise OSError(error.errno, problem, path) from error
        self.temporary.append(ready)
