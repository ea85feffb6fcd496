"""Remembers where a model that was loaded without its weights came from.

Its references are relative, so in another folder they could name another model's weights. The message itself cannot
carry the answer without changing its bytes, and cannot be referred to weakly, so the answer is kept here.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from threading import Lock

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.references import DataFolder, ExternalDataInfo
from onnxsmith._files.source import Identity, identity_at
from onnxsmith_generated.messages import ModelProto, TensorProto

Reference = tuple[str, int | None, int | None]


def reference_of(info: ExternalDataInfo) -> Reference:
    """What an external tensor has in common with its copies."""
    return info.location, info.offset, info.length


class Origin:
    """The folder of one loaded model, and its data files as they were then."""

    def __init__(self, model: object, folder: DataFolder, tensors: Iterable[TensorProto]) -> None:
        self.model = model
        self.base, self.home = folder.base, folder.home
        self.references: set[Reference] = set()
        self.files: dict[str, Identity | None] = {}
        for tensor in tensors:
            # A bad reference is reported when it is used.
            with suppress(ExternalDataError):
                info = ExternalDataInfo(tensor)
                self.references.add(reference_of(info))
                if info.location not in self.files:
                    self.files[info.location] = identity_at(folder.entry(info.location))

    def folder(self) -> DataFolder:
        """A way to read the data files."""
        return DataFolder(self.base, self.home)

    def holders(self) -> int:
        """A count that rises with the references to the model."""
        return sys.getrefcount(self.model)


_UNHELD = Origin(object(), DataFolder(os.sep), ()).holders()
_origins: list[Origin] = []
"""Newest first."""
_lock = Lock()


def remember(model: ModelProto, folder: DataFolder, tensors: Iterable[TensorProto]) -> None:
    """Record that the external `tensors` of `model` are relative to `folder`."""
    origin = Origin(model, folder, tensors)
    with _lock:
        _origins[:] = [origin, *_held()]


def _held() -> list[Origin]:
    return [origin for origin in _origins if origin.model is not None and origin.holders() > _UNHELD]


def forget_dropped() -> None:
    """Forget the models that the program no longer holds."""
    if _origins:
        with _lock:
            _origins[:] = _held()


def note_growth(before: Identity | None, after: Identity | None) -> None:
    """Record that we appended to a data file, which leaves the references into it good."""
    for origin in list(_origins):
        origin.files = {location: after if before and was == before else was for location, was in origin.files.items()}


def let_go(model: object = None) -> None:
    """Stop holding `model`, and those that the program has dropped, so that their memory can be freed.

    What is known about their references stays until the next load, for the sake of copies.
    """
    with _lock:
        held = set(_held())
        for origin in _origins:
            if origin.model is model or origin not in held:
                origin.model = None


def origins_of(model: object, reference: Reference) -> tuple[Origin | None, list[Origin]]:
    """The origin of `model` itself if it had `reference`, and all origins that had it."""
    candidates = [origin for origin in list(_origins) if reference in origin.references]
    return next((origin for origin in candidates if origin.model is model), None), candidates


def folder_at(base_dir: str | os.PathLike[str]) -> DataFolder:
    """The data files in `base_dir`, and beside the real file of a model that was loaded from there by a link."""
    folder = DataFolder(base_dir)
    return next((origin.folder() for origin in list(_origins) if origin.base == folder.base), folder)
