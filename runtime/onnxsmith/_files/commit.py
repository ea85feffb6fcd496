"""Puts a model and its data files in place, all or nothing. `docs/large-models.md` lists the steps.

Two files cannot be renamed at once. So the model is first replaced by a bridge, the new graph over the new data under
temporary names. No model then needs the old data files, which can be replaced in turn.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from onnxsmith._files import replacing
from onnxsmith._files.encoding import Piece
from onnxsmith._files.progress import Meter
from onnxsmith._files.replacing import copy_access, copy_aside, copy_content, flush_folders, must_overwrite, rename_over
from onnxsmith._files.staging import Staging


class Transaction(Staging):
    """The new files of a model, and the way back from each step."""

    def __init__(self, target: str) -> None:
        super().__init__()
        self._target = target
        self._data: dict[str, tuple[str, str]] = {}
        """For each location, its path and the staged file."""
        self._new_folders: list[str] = []
        self._undo: list[Callable[[], object]] = []

    def __exit__(self, *_: object) -> None:
        # If the way back failed, the bridge may still be the model, and it needs the temporary files.
        if not self._undo:
            super().__exit__()
            for folder in reversed(self._new_folders):
                with suppress(OSError):
                    os.rmdir(folder)

    def stage_for(self, path: str, pieces: Sequence[Piece], meter: Meter) -> str:
        """Write what is to become `path`. A new data file is as private as the model that it joins."""
        return self.stage(path, pieces, meter, next(filter(os.path.exists, (path, self._target)), None))

    def stage_data(self, location: str, path: str, pieces: Sequence[Piece], meter: Meter) -> None:
        """Write what is to become the data file at `location`."""
        # Folders are made for a location, but the model's own must exist.
        os.stat(os.path.dirname(self._target) or os.curdir)
        self._make_folder(os.path.dirname(path))
        self._data[location] = path, self.stage_for(path, pieces, meter)

    def commit(self, model: str | None, encode_bridge: Callable[[dict[str, str]], Sequence[Piece]]) -> None:
        """Put the data files in place, and then the staged `model` unless it goes to a stream."""
        paths = [self._target, *(path for path, _ in self._data.values())]
        bridged = model is not None and os.path.exists(self._target)
        copy_aside(paths)
        try:
            if bridged:
                self._bridge(encode_bridge, paths)
            for path, ready in self._data.values():
                self._swap(self._duplicate(ready) if bridged else ready, path)
            if bridged:
                flush_folders(paths)
            if model is not None:
                self._put(model, self._target)
        except BaseException:
            # An interrupt can arrive just after the last step.
            if model is None or os.path.exists(model):
                self._roll_back()
            self._undo.clear()
            raise
        self._undo.clear()
        if bridged:
            flush_folders(paths)

    def _bridge(self, encode: Callable[[dict[str, str]], Sequence[Piece]], paths: Sequence[str]) -> None:
        """Make the target a whole new model that uses the staged data files."""
        renamed = {}
        for location, (path, ready) in self._data.items():
            if os.path.dirname(ready) != os.path.dirname(path):
                raise PermissionError(f"{os.path.dirname(path)} must be writable to replace a data file in it.")
            renamed[location] = posixpath.join(posixpath.dirname(location), os.path.basename(ready))
        bridge = self.stage_for(self._target, encode(renamed), Meter(None))
        flush_folders(paths)
        self._swap(bridge, self._target)
        flush_folders([self._target])

    def _swap(self, ready: str, path: str) -> None:
        """Replace `path` in a way that can be undone. A data file may be away for a moment, and the model never."""
        if not os.path.lexists(path):
            self._undo.append(partial(os.unlink, path))
            os.replace(ready, path)
            return
        is_model = path == self._target
        old = self._backup(path) if is_model else self.name_beside(path)
        self._undo.append(partial(self._put, old, path))
        try:
            if not is_model:
                os.replace(path, old)
            os.replace(ready, path)
        except OSError as error:
            if not must_overwrite(error, path):
                raise
            # The file stays, so only a copy keeps its old content.
            self._undo.pop()
            self._undo.append(partial(self._put, self._copy(path), path))
            copy_content(ready, path)

    def _put(self, ready: str, path: str) -> None:
        if not rename_over(ready, path):
            copy_content(ready, path)

    def _roll_back(self) -> None:
        while self._undo:
            # The step that failed has nothing to undo.
            with suppress(FileNotFoundError):
                self._undo[-1]()
            self._undo.pop()

    def _make_folder(self, folder: str) -> None:
        if not os.path.isdir(folder):
            self._make_folder(os.path.dirname(folder))
            self._new_folders.append(folder)
            os.mkdir(folder)

    def _backup(self, path: str) -> str:
        if os.path.islink(path):
            os.symlink(os.readlink(path), backup := self.name_beside(path))
            return backup
        # Where an open file cannot be replaced, its second name could not be removed either.
        return self._duplicate(path) if replacing.CAN_REPLACE_OPEN_FILES else self._copy(path)

    def _duplicate(self, path: str) -> str:
        """A second name for a file; a copy on a file system without hard links."""
        duplicate = self.name_beside(path)
        try:
            os.link(path, duplicate)
        except OSError:
            return self._copy(path)
        return duplicate

    def _copy(self, path: str) -> str:
        with self.create(path, private=True) as file:
            copy: str = file.name
        copy_content(path, copy)
        copy_access(path, copy)
        return copy
