"""Puts a model and its data files in place, all or nothing. `docs/large-models.md` lists the steps.

Two files cannot be renamed at once. So the model is first replaced by a bridge, the new graph over the new data under
temporary names. No model then needs the old data files, which can be replaced in turn.
"""

from __future__ import annotations

import errno
import os
import posixpath
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from onnxsmith._files.encoding import Piece
from onnxsmith._files.external import Meter
from onnxsmith._files.left_out import evacuate
from onnxsmith._files.writing import write_pieces

_PREFIX, _SUFFIX = ".onnxsmith-", ".tmp"
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_ACL = "system.posix_acl_access"


def is_temporary(path: str) -> bool:
    """Whether `path` is one of the files that a save works with."""
    return os.path.basename(path).startswith(_PREFIX) and path.endswith(_SUFFIX)


def _copy_access(original: str, path: str) -> None:
    status = os.stat(original)
    # Only root may give a file away, and not every file system has these notions.
    for owner, group in (-1, status.st_gid), (status.st_uid, -1):
        with suppress(AttributeError, OSError):
            os.chown(path, owner, group)
    with suppress(OSError):
        os.chmod(path, stat.S_IMODE(status.st_mode))
    with suppress(AttributeError, OSError):
        os.setxattr(path, _ACL, os.getxattr(original, _ACL))


@contextmanager
def _folder_descriptor(folder: str) -> Iterator[int | None]:
    try:
        descriptor = os.open(folder or os.curdir, os.O_RDONLY)
    except OSError:
        # Windows cannot open a folder.
        yield None
        return
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _flush_folders(paths: Sequence[str]) -> None:
    """Make the renames so far outlast a power cut before the next ones are made."""
    for folder in {os.path.dirname(path) for path in paths}:
        with _folder_descriptor(folder) as descriptor, suppress(OSError):
            if descriptor is not None:
                os.fsync(descriptor)


@contextmanager
def _one_at_a_time(folder: str) -> Iterator[None]:
    """Keep the steps of two saves in one folder from interleaving, where the system has such locks."""
    with _folder_descriptor(folder) as descriptor:
        with suppress(ImportError, OSError):
            import fcntl

            if descriptor is not None:
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


class Transaction:
    """The temporary files of one save, and the way back from each step."""

    def __init__(self, target: str, meter: Meter) -> None:
        self._target = target
        self._replacing = os.path.exists(target)
        self._meter = meter
        self._temporary: list[str] = []
        self._new_folders: list[str] = []
        self._undo: list[Callable[[], object]] = []

    def __enter__(self) -> Transaction:
        return self

    def __exit__(self, *_: object) -> None:
        if self._undo:
            # The way back failed. The bridge may still be the model, and it needs the temporary files.
            return
        for path in self._temporary:
            with suppress(OSError):
                os.unlink(path)
        for folder in reversed(self._new_folders):
            with suppress(OSError):
                os.rmdir(folder)

    def replace_model(self, pieces: Sequence[Piece]) -> None:
        """Write the model file alone."""
        staged = self._stage(self._target, pieces, self._meter)
        if self._replacing:
            evacuate([os.path.realpath(self._target)])
        os.replace(staged, self._target)
        self._temporary.clear()

    def replace_all(
        self,
        files: Mapping[str, tuple[str, Sequence[Piece]]],
        model: Sequence[Piece] | None,
        encode_bridge: Callable[[dict[str, str]], Sequence[Piece]],
    ) -> None:
        """Write data `files` (for each location, a path and its content), and `model` unless it goes to a stream."""
        # Folders are made for a location, but the model's own must exist.
        os.stat(os.path.dirname(self._target) or os.curdir)
        staged = {}
        for location, (path, pieces) in files.items():
            self._make_folder(os.path.dirname(path))
            staged[location] = path, self._stage(path, pieces, self._meter)
        final = None if model is None else self._stage(self._target, model, self._meter)
        paths = [self._target, *(path for path, _ in staged.values())]
        with _one_at_a_time(os.path.dirname(self._target)):
            evacuate({os.path.realpath(self._target), *paths})
            try:
                bridged = final is not None and os.path.exists(self._target)
                if bridged:
                    staged = self._bridge(staged, encode_bridge, paths)
                for path, ready in staged.values():
                    self._swap(ready, path)
                if bridged:
                    _flush_folders(paths)
                if final is not None:
                    os.replace(final, self._target)
            except BaseException:
                # An interrupt can arrive just after the last step.
                if final is None or os.path.exists(final):
                    self._roll_back()
                self._undo.clear()
                raise
            self._undo.clear()
            if bridged:
                _flush_folders(paths)

    def _bridge(
        self,
        staged: dict[str, tuple[str, str]],
        encode: Callable[[dict[str, str]], Sequence[Piece]],
        paths: Sequence[str],
    ) -> dict[str, tuple[str, str]]:
        """Make the target a whole new model that uses the staged files, and give those files second names."""
        renamed = {
            location: posixpath.join(posixpath.dirname(location), os.path.basename(ready))
            for location, (_, ready) in staged.items()
        }
        bridge = self._stage(self._target, encode(renamed), Meter(None))
        backup = self._duplicate(self._target)
        _flush_folders(paths)
        self._undo.append(partial(os.replace, backup, self._target))
        os.replace(bridge, self._target)
        _flush_folders([self._target])
        return {location: (path, self._duplicate(ready)) for location, (path, ready) in staged.items()}

    def _swap(self, ready: str, path: str) -> None:
        if os.path.lexists(path):
            aside = self._temporary_beside(path)
            self._undo.append(partial(os.replace, aside, path))
            os.replace(path, aside)
        else:
            self._undo.append(partial(os.unlink, path))
        os.replace(ready, path)

    def _roll_back(self) -> None:
        while self._undo:
            # The step that failed has nothing to undo.
            with suppress(FileNotFoundError):
                self._undo[-1]()
            self._undo.pop()

    def _temporary_beside(self, path: str) -> str:
        temporary = os.path.join(os.path.dirname(path), f"{_PREFIX}{os.urandom(8).hex()}{_SUFFIX}")
        self._temporary.append(temporary)
        return temporary

    def _make_folder(self, folder: str) -> None:
        if not os.path.isdir(folder):
            self._make_folder(os.path.dirname(folder))
            self._new_folders.append(folder)
            os.mkdir(folder)

    def _stage(self, path: str, pieces: Sequence[Piece], meter: Meter) -> str:
        """Write what is to become `path` beside it. A new data file is as private as the model that it joins."""
        exists = self._replacing if path == self._target else os.path.exists(path)
        if exists and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        original = path if exists else self._target if self._replacing else None
        temporary = self._temporary_beside(path)
        try:
            with open(os.open(temporary, _CREATE, 0o600 if original else 0o666), "wb", 1 << 16) as file:
                write_pieces(file, pieces, meter, temporary)
                if original:
                    file.flush()
                    _copy_access(original, temporary)
                    os.fsync(file.fileno())
        except OSError as error:
            if error.errno and error.filename in (None, temporary):
                error.filename = path
            raise
        return temporary

    def _duplicate(self, path: str) -> str:
        """A second name for a file; a copy on a file system without hard links."""
        duplicate = self._temporary_beside(path)
        try:
            os.link(path, duplicate)
        except OSError:
            import shutil

            os.close(os.open(duplicate, _CREATE, 0o600))
            shutil.copy2(path, duplicate)
            with open(duplicate, "rb+") as file:
                os.fsync(file.fileno())
        return duplicate
