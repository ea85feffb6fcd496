"""Chooses the names of the data files that a save writes."""

from __future__ import annotations

import os
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from onnxsmith._files.commit import is_temporary
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.neighbours import Neighbours, file_key
from onnxsmith._files.references import DataFolder, clean_location, is_within
from onnxsmith._files.serializers import ProtoSerializer, registry
from onnxsmith._files.source import Identity, identity_at

_UNSAFE = re.compile(r"[^A-Za-z0-9._-]|^[.-]|\.$")
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_LONGEST_STEM = 120
_RANDOM_NAME = re.compile(r"[0-9a-f]{32}\.data")

_saved: deque[Identity | None] = deque(maxlen=1024)
"""The latest data files that `save` wrote. Each had its own model, even if that has been deleted since."""


def random_name() -> str:
    """A name for a data file whose model has none yet."""
    return f"{os.urandom(16).hex()}.data"


class FileNames:
    """Makes file names from tensors' names: safe on every system, and distinct even where case is ignored."""

    def __init__(self) -> None:
        self._given: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def next_for(self, tensor_name: str | bytes) -> str:
        """A name that has not been given before."""
        text = tensor_name if isinstance(tensor_name, str) else ""
        name = stem = _UNSAFE.sub("_", text[:_LONGEST_STEM]) or "tensor"
        if _WINDOWS_DEVICE.match(stem):
            name = stem = f"_{stem}"
        while name.lower() in self._given:
            self._repeats[stem.lower()] += 1
            name = f"{stem}-{self._repeats[stem.lower()]}"
        self._given.add(name.lower())
        return name


class Destination:
    """The folder that a model is saved in, and the data files that this save has claimed there."""

    def __init__(self, target: str, serializer: ProtoSerializer) -> None:
        self.folder = DataFolder.of_model(target)
        self.neighbours = Neighbours(target, serializer, self.folder)
        self.paths: dict[str, str] = {}
        """For each location that is to be written, its file."""
        self.kept: set[str] = set()
        """The `file_key` of each file that the new model refers to as it is."""
        self.target = target
        self._key = file_key(target)
        self._claimed: set[str] = set()
        self._default: str | None = None
        self._names = FileNames()
        self._awaiting: dict[str, int] = {}

    def is_target(self, location: str) -> bool:
        """Whether `location` is the model file itself."""
        return file_key(self.folder.entry(location)) == self._key

    def is_own(self, location: str) -> bool:
        """Whether the model that is being replaced uses `location`."""
        return file_key(self.folder.entry(location)) in self.neighbours.own

    def was_prepared(self, location: str, since: int) -> bool:
        """Whether `location` was written after the time `since`, and no model for it has been written yet.

        That is how a program leaves a data file that it writes itself, before it saves the model.
        """
        if location not in self._awaiting:
            self._awaiting[location] = 0
            path = self.folder.entry(location)
            if (file := identity_at(path)) and file not in _saved.copy() and self.folder.allows(location):
                users = self.is_own(location) and self.target, self.neighbours.user_of(path)
                if all(os.stat(user).st_mtime_ns < file.modified for user in users if user):
                    self._awaiting[location] = file.modified
        return self._awaiting[location] > since

    def keep(self, location: str) -> None:
        """Protect a file that the new model refers to as it is."""
        self.kept.add(file_key(self.folder.entry(location)))

    def claim(self, location: str, *, callers_choice: bool) -> str:
        """Take `location`, or fail. A file that no model uses is replaced only if the caller named it."""
        location = clean_location(location)
        if location in self.paths:
            return location
        if self.is_target(location):
            raise ExternalDataError(f"the location {location!r} is the model file itself. Choose another.")
        path = self._path(location)
        key = file_key(path)
        if key in self.kept or key in self._claimed:
            raise FileExistsError(f"{path} is also needed under another location. Choose a new one.")
        if os.path.exists(path):
            if os.path.isdir(path):
                raise FileExistsError(f"{path} is a folder, not a file. Choose another location.")
            if user := self.neighbours.user_of(path):
                raise FileExistsError(f"{path} holds the weights of {os.path.basename(user)}. Choose another location.")
            is_model = registry.get_format_from_file_extension(os.path.splitext(path)[1])
            expendable = (callers_choice and not is_model) or location == self._default_name(0)
            if not expendable and key not in self.neighbours.own:
                raise FileExistsError(f"{path} is not this model's data file. Remove it, or choose another location.")
        self._claimed.add(key)
        self.paths[location] = path
        return location

    def claim_if_free(self, location: str, *, callers_choice: bool = False) -> str | None:
        """Take `location` if that does no harm."""
        try:
            return self.claim(location, callers_choice=callers_choice)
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
    def replacing(self) -> Iterator[None]:
        """Around the writing of the claimed files and the model: tidies up once that has succeeded."""
        # Files that we named at random, and that no model will use, would otherwise pile up.
        leftovers = [
            path
            for key, path in self.neighbours.own.items()
            if (is_temporary(path) or _RANDOM_NAME.fullmatch(os.path.basename(path)))
            and not (key in self.kept or key in self._claimed or self.neighbours.user_of(path))
        ]
        yield
        _saved.extend(map(identity_at, self.paths.values()))
        with suppress(OSError):
            for path in leftovers:
                os.unlink(path)
        with suppress(OSError):
            self._link_beside_target()

    def _link_beside_target(self) -> None:
        """Let readers that know only the link to the model find the data files that went beside the real file."""
        for location, path in self.paths.items():
            link = os.path.join(self.folder.base, location)
            if "/" not in location and not os.path.lexists(link):
                os.symlink(os.path.relpath(path, self.folder.base), link)

    def _default_name(self, attempt: int) -> str:
        # A location is UTF-8, and must not read as a drive or a folder on another system.
        name = re.sub(r"[\\:\ud800-\udfff]", "_", os.path.basename(self.target))
        return f"{name}.{attempt}.data" if attempt else f"{name}.data"

    def _path(self, location: str) -> str:
        """The directory entry to replace. A link there is replaced too, never written through."""
        folder = self.folder
        folder.resolve(location)
        beside_link, beside_file = (os.path.join(root, *location.split("/")) for root in (folder.base, folder.home))
        path = beside_link if os.path.lexists(beside_link) and not os.path.lexists(beside_file) else beside_file
        if os.path.lexists(beside_link) and file_key(beside_link) != file_key(path):
            raise FileExistsError(f"{beside_link} and {beside_file} would both be this model's data. Remove one.")
        parent = os.path.realpath(os.path.dirname(path))
        if not is_within(parent, folder.base) and not is_within(parent, folder.home):
            raise ExternalDataError(f"the location {location!r} leads outside the model's folder.")
        return os.path.join(parent, os.path.basename(path))
