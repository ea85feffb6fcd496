"""Remembers where a model that was loaded without its weights came from.

Its references are relative, so in another folder they could name another model's weights. The message itself cannot
carry the answer without changing its bytes, so the answer is kept here, under the model's `id`.
"""

from __future__ import annotations

import os
import time
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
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


@dataclass(eq=False)
class Origin:
    """The folder of one loaded model, and its files as they were then."""

    base: str
    home: str
    model_file: tuple[str, Identity | None] | None
    time: int = field(default_factory=time.time_ns)
    references: dict[Reference, set[str]] = field(default_factory=dict)
    """The names of the tensors that had each reference."""
    files: dict[str, Identity | None] = field(default_factory=dict)
    retained: dict[str, Store] = field(default_factory=dict)
    """The data files that a save of the model has replaced."""

    def folder(self) -> DataFolder:
        """A way to read the data files."""
        return DataFolder(self.base, self.home)

    def accepts(self, location: str, now: Identity) -> bool:
        """Whether the references still hold for the data file as it is `now`.

        They do if it was edited under an unchanged model file, as a new load would give the same references.
        """
        if self.files.get(location) in (None, now):
            return True
        return self.model_file is not None and identity_at(self.model_file[0]) == self.model_file[1]

    def retain(self, location: str) -> None:
        """Keep the file at `location` readable after it is replaced."""
        source = self.folder().source(location)
        self.retained[location] = store = Store(source.whole())
        finalize(store, source.close)
        if len(self.retained) > MOST_OPEN_FILES:
            source.close()


# A finalizer may run at any moment, so these take no lock: each is changed in single steps.
_of_model: dict[int, list[Origin]] = {}
_recent: deque[Origin] = deque(maxlen=64)
"""Outlives the models, for the sake of messages that a tool builds anew from their tensors."""


@cache
def _watch_models() -> None:
    """Make origins follow a model's content and end with it. Protobuf has no weak references to messages."""
    kind: Any = ModelProto
    copy_from, deep_copy, parse = kind.CopyFrom, kind.__deepcopy__, kind.ParseFromString
    forget = _of_model.pop

    def copying(self: ModelProto, other_msg: ModelProto) -> None:
        copy_from(self, other_msg)
        if other_msg is not self:
            forget(id(self), None)
            inherit(self, other_msg)

    def deep_copying(self: ModelProto, memo: object = None) -> Any:
        inherit(result := deep_copy(self, memo), self)
        return result

    def parsing(self: ModelProto, serialized: bytes) -> Any:
        forget(id(self), None)
        return parse(self, serialized)

    kind.CopyFrom, kind.__deepcopy__, kind.ParseFromString = copying, deep_copying, parsing
    kind.__del__ = lambda self: forget(id(self), None)


def remember(model: ModelProto, folder: DataFolder, tensors: Iterable[TensorProto], path: str | None = None) -> None:
    """Record that the external `tensors` of `model` are relative to `folder`, as in the model file at `path`."""
    origin = Origin(folder.base, folder.home, (os.path.abspath(path), identity_at(path)) if path else None)
    for tensor in tensors:
        # A bad reference is reported when it is used.
        with suppress(ExternalDataError):
            info = ExternalDataInfo(tensor)
            origin.references.setdefault(reference_of(info), set()).add(tensor.name)
            if info.location not in origin.files:
                origin.files[info.location] = identity_at(folder.entry(info.location))
    if not origin.references:
        return
    _recent.append(replace(origin, retained={}))
    if type(model) is ModelProto:
        _watch_models()
        older = [_without(old, origin.references) for old in _of_model.get(id(model), ())]
        _of_model[id(model)] = [origin, *(old for old in older if old.references)]


def _without(origin: Origin, taken: Mapping[Reference, set[str]]) -> Origin:
    left = {key: names - taken.get(key, set()) for key, names in origin.references.items()}
    return replace(origin, references={key: names for key, names in left.items() if names})


def inherit(result: ModelProto, source: ModelProto, new_names: Mapping[str, str] | None = None) -> None:
    """Record that `result` has copies of the tensors of `source`, some under new names. The two may be one."""
    heirs = _of_model.get(id(source))
    if not heirs or type(result) is not ModelProto:
        return
    if new_names:
        heirs = [_renamed(origin, new_names) for origin in heirs]
    if result is not source:
        heirs = heirs + [origin for origin in _of_model.get(id(result), ()) if origin not in heirs]
    _of_model[id(result)] = heirs


def _renamed(origin: Origin, new_names: Mapping[str, str]) -> Origin:
    references = {key: {new_names.get(name, name) for name in names} for key, names in origin.references.items()}
    return replace(origin, references=references)


def known() -> list[Origin]:
    """The origins of all live models, and the latest of the others."""
    return [*reversed(_recent.copy()), *(origin for origins in _of_model.copy().values() for origin in origins)]


def note_growth(before: Identity | None, after: Identity | None) -> None:
    """Record that we appended to a data file, which leaves the references into it good."""
    for origin in known() if before else ():
        origin.files.update({location: after for location, was in list(origin.files.items()) if was == before})


def origin_of(model: ModelProto, tensor: TensorProto, info: ExternalDataInfo) -> Origin | None:
    """Where `model` got an external tensor from, if that is known."""
    reference = reference_of(info)
    own = [origin for origin in _of_model.get(id(model), ()) if reference in origin.references]
    if len(own) > 1:
        own = [origin for origin in own if tensor.name in origin.references[reference]] or own
        if len({origin.files[info.location] for origin in own}) > 1:
            problem = f"{info.location!r} could be in more than one folder. Load the models with their weights."
            raise tensor_error(tensor, problem)
    return own[0] if own else None


def folder_at(base_dir: str | os.PathLike[str]) -> DataFolder:
    """The data files in `base_dir`, and beside the real file of a model that was loaded from there by a link."""
    folder = DataFolder(base_dir)
    return next((origin.folder() for origin in known() if origin.base == folder.base), folder)
