"""Remembers where a model that was loaded without its weights came from.

Its references are relative, so in another folder they could name another model's weights. The message itself cannot
carry the answer without changing its bytes, and cannot be referred to weakly, so the answer is kept here.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from threading import Lock
from weakref import finalize

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.left_out import Store
from onnxsmith._files.references import MOST_OPEN_FILES, DataFolder, ExternalDataInfo, tensor_error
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
        self.references: dict[Reference, set[str]] = {}
        """The names of the tensors that had each reference."""
        self.files: dict[str, Identity | None] = {}
        self.retained: dict[str, Store] = {}
        """The data files that a save of the model has replaced."""
        for tensor in tensors:
            # A bad reference is reported when it is used.
            with suppress(ExternalDataError):
                info = ExternalDataInfo(tensor)
                self.references.setdefault(reference_of(info), set()).add(tensor.name)
                if info.location not in self.files:
                    self.files[info.location] = identity_at(folder.entry(info.location))

    def folder(self) -> DataFolder:
        """A way to read the data files."""
        return DataFolder(self.base, self.home)

    def retain(self, location: str) -> None:
        """Keep the file at `location` readable after it is replaced."""
        source = self.folder().source(location)
        self.retained[location] = store = Store(source.whole())
        finalize(store, source.close)
        if len(self.retained) > MOST_OPEN_FILES:
            source.close()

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
        for older in _origins[1:]:
            if older.model is model:
                older.references = {
                    key: names for key, names in older.references.items() if key not in origin.references
                }


def inherit(result: ModelProto, source: ModelProto, new_names: Mapping[str, str] | None = None) -> None:
    """Record that `result` has copies of the tensors of `source`, some under new names. The two may be one."""
    renamed = new_names or {}
    with _lock:
        for origin in [origin for origin in _origins if origin.model is source]:
            heir = origin if result is source else copy(origin)
            heir.model = result
            heir.references = {
                key: {renamed.get(name, name) for name in names} for key, names in origin.references.items()
            }
            if heir is not origin:
                _origins.insert(0, heir)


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
                origin.model, origin.retained = None, {}


def origins_of(model: object, tensor: TensorProto, info: ExternalDataInfo) -> tuple[Origin | None, list[Origin]]:
    """Where `model` got an external tensor from, if that is known, and all origins that had its reference."""
    reference = reference_of(info)
    candidates = [origin for origin in list(_origins) if reference in origin.references]
    own = [origin for origin in candidates if origin.model is model]
    if len(own) > 1:
        own = [origin for origin in own if tensor.name in origin.references[reference]] or own
        if len({origin.files[info.location] for origin in own}) > 1:
            problem = f"{info.location!r} could be in more than one folder. Load the models with their weights."
            raise tensor_error(tensor, problem)
    return own[0] if own else None, candidates


def folder_at(base_dir: str | os.PathLike[str]) -> DataFolder:
    """The data files in `base_dir`, and beside the real file of a model that was loaded from there by a link."""
    folder = DataFolder(base_dir)
    return next((origin.folder() for origin in list(_origins) if origin.base == folder.base), folder)
