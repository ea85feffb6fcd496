"""The folder that a model is saved in: which names are free there, and whether they still are at the commit."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import count

from onnxsmith._files.errors import ExternalDataError, FileChangedError, NameTakenError
from onnxsmith._files.folder import WINDOWS_DEVICE, DataFolder, clean_location, is_within
from onnxsmith._files.locking import locked
from onnxsmith._files.neighbours import DATA_SUFFIX, Neighbours, data_files, file_key, locations_in
from onnxsmith._files.replacing import copy_aside, is_temporary
from onnxsmith._files.serializers import ProtoSerializer, registry
from onnxsmith._files.source import Identity, Source, identity_at

_UNSAFE = re.compile(r"[^A-Za-z0-9._-]|^[.-]|\.$")
_LONGEST_STEM = 120
_QUICK_TO_WRITE = 1 << 22
_RANDOM_NAME = re.compile(r"[0-9a-f]{32}\.data")


def random_name() -> str:
    """A name for a data file whose model has none yet."""
    return f"{os.urandom(16).hex()}{DATA_SUFFIX}"


class FileNames:
    """Makes file names from tensors' names: safe on every system, and distinct even where case is ignored."""

    def __init__(self) -> None:
        self._given: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def next_for(self, tensor_name: str | bytes) -> str:
        """A name that has not been given before."""
        text = tensor_name if isinstance(tensor_name, str) else ""
        name = stem = _UNSAFE.sub("_", text[:_LONGEST_STEM]) or "tensor"
        if WINDOWS_DEVICE.match(stem):
            name = stem = f"_{stem}"
        while name.lower() in self._given:
            self._repeats[stem.lower()] += 1
            name = f"{stem}-{self._repeats[stem.lower()]}"
        self._given.add(name.lower())
        return name


class Destination:
    """The data files that one save keeps or claims. `target` is the entry that the model file will be."""

    def __init__(self, target: str, serializer: ProtoSerializer, *, can_retry: bool) -> None:
        self.target = target
        self.folder = DataFolder.of_model(target)
        """What the references of a model at `target` mean until the save."""
        self.paths: dict[str, str] = {}
        """For each location that is to be written, its file."""
        self._serializer = serializer
        self._can_retry = can_retry
        self._key_of = cache(file_key)
        self._kept: dict[str, tuple[str, Identity | None]] = {}
        self._claimed: dict[str, str] = {}
        self._default: str | None = None
        self._names = FileNames()
        self._neighbours: dict[str, Neighbours] = {}

    @cached_property
    def _own(self) -> dict[str, str]:
        """The data files of the model that is being replaced, by `file_key`."""
        try:
            return data_files(self.folder, locations_in(self.target, self._serializer))
        except OSError:
            return {}

    def is_inside(self, path: str) -> bool:
        """Whether the resolved `path` is in the model's folder, where every reader can follow a reference to it."""
        return is_within(path, self.folder.base)

    def is_target(self, location: str) -> bool:
        """Whether `location` is the model file itself."""
        return self._key_of(self.folder.entry(location)) == self._key_of(self.target)

    def is_own(self, location: str) -> bool:
        """Whether the model that is being replaced uses `location`."""
        return self._key_of(self.folder.entry(location)) in self._own

    def is_awaited(self, location: str) -> bool:
        """Whether a model in the folder already refers to `location`, where no file can be read."""
        return self.is_own(location) or self.user_of(self.folder.entry(location)) is not None

    def user_of(self, path: str) -> str | None:
        """The name of another model that uses the data file at `path`, and lies beside it or beside the target."""
        key = self._key_of(path)
        return next(filter(None, (models.user_of(key) for models in self._models_near(path))), None)

    def _objection(self, path: str) -> str | None:
        key = self._key_of(path)
        return next(filter(None, (models.objection(key) for models in self._models_near(path))), None)

    def _models_near(self, path: str) -> Iterator[Neighbours]:
        base = self.folder.base
        for folder in dict.fromkeys((base, os.path.dirname(path))):
            if folder not in self._neighbours:
                self._neighbours[folder] = Neighbours(folder, os.path.basename(self.target) if folder == base else None)
            yield self._neighbours[folder]

    def keep(self, location: str, seen: Source | None) -> None:
        """Protect a file that the new model refers to, as this save has `seen` it."""
        path = self.folder.entry(location)
        self._kept[self._key_of(path)] = path, seen.identity if seen else None

    def claim(self, location: str, *, callers_choice: bool) -> str:
        """Take `location`, or fail. A file that no model uses is replaced only if the caller named it."""
        if location in self.paths or (location := clean_location(location)) in self.paths:
            return location
        if self.is_target(location):
            raise ExternalDataError(f"the location {location!r} is the model file itself. Choose another.")
        path = self._path(location)
        key = self._key_of(path)
        if key in self._kept or key in self._claimed:
            raise FileExistsError(f"{path} is also needed under another location. Choose a new one.")
        if os.path.exists(path):
            if os.path.isdir(path):
                raise FileExistsError(f"{path} is a folder, not a file. Choose another location.")
            # The commit asks the neighbours anyway. In a crowded folder, asking twice costs more than a small file.
            can_wait = self._can_retry and key in self._own and os.path.getsize(path) < _QUICK_TO_WRITE
            if not can_wait and (objection := self._objection(path)):
                raise FileExistsError(f"{path} {objection}. Choose another location.")
            is_model = registry.get_format_from_file_extension(os.path.splitext(path)[1])
            expendable = (callers_choice and not is_model) or location == self._default_name(0)
            if not expendable and key not in self._own:
                raise FileExistsError(f"{path} is not this model's data file. Remove it, or choose another location.")
        self._claimed[key] = self.paths[location] = path
        return location

    def claim_if_free(self, location: str) -> str | None:
        """Take `location` if that does no harm."""
        try:
            return self.claim(location, callers_choice=False)
        except (FileExistsError, ExternalDataError):
            return None

    def claim_default(self, unless: str | None = None) -> str:
        """The data file that is named after the model, with a number if that name is taken or is `unless`."""
        names = (name for name in map(self._default_name, count()) if name != unless)
        while self._default is None:
            self._default = self.claim_if_free(next(names))
        return self._default

    def claim_for_tensor(self, tensor_name: str) -> str:
        """A file for one tensor alone."""
        while True:
            name = self._names.next_for(tensor_name)
            if name not in self.paths and self.claim_if_free(name):
                return name

    @contextmanager
    def committing(self) -> Iterator[None]:
        """Around the renames: holds the lock, checks that the plan still stands, and tidies up after success."""
        with locked(self.folder.base):
            self._neighbours.clear()
            for path, identity in self._kept.values():
                if identity and identity_at(path) != identity:
                    raise FileChangedError(f"{path} was replaced while a model that refers to it was being saved.")
            for path in self.paths.values():
                if os.path.exists(path) and (objection := self._objection(path)):
                    raise NameTakenError(f"{path} now {objection}. Save again.")
            # Files that we named at random, and that no model will use, would otherwise pile up.
            unused = [
                path
                for key, path in (self._own.items() if self.paths else ())
                if (is_temporary(path) or _RANDOM_NAME.fullmatch(os.path.basename(path))) and self.is_inside(path)
                if not (key in self._kept or key in self._claimed or self._objection(path))
            ]
            yield
            with suppress(OSError):
                copy_aside(unused)
                for path in unused:
                    os.unlink(path)

    def _default_name(self, attempt: int) -> str:
        # A location is UTF-8, and must not read as a drive, a folder or a device on another system.
        name = re.sub(r"[\\:\ud800-\udfff]", "_", os.path.basename(self.target))
        name = f"_{name}" if WINDOWS_DEVICE.match(name) else name
        return f"{name}.{attempt}{DATA_SUFFIX}" if attempt else name + DATA_SUFFIX

    def _path(self, location: str) -> str:
        """The directory entry to replace. A link there is replaced too, never written through."""
        self.folder.resolve(location)
        *folders, name = location.split("/")
        if WINDOWS_DEVICE.search(location):
            raise ExternalDataError(f"on Windows the location {location!r} is a device. Choose another.")
        parent = os.path.realpath(os.path.join(self.folder.base, *folders)) if folders else self.folder.base
        if not self.is_inside(parent):
            raise ExternalDataError(f"the location {location!r} leads outside the model's folder.")
        return os.path.join(parent, name)
