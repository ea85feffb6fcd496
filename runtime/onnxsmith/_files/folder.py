"""The files that a model's locations may lead to."""

from __future__ import annotations

import os
import posixpath
import re
from functools import lru_cache

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.references import ExternalDataInfo, span_in, tensor_error
from onnxsmith._files.source import Source, Span
from onnxsmith_generated.messages import TensorProto

# Files beyond this many are opened for each read, as a model may have one for each of thousands of tensors.
MOST_OPEN_FILES = 64

WINDOWS_DEVICE = re.compile(r"(?i)(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|\Z)")

_LONGEST_PATH = 4096
# Windows drops the dots and spaces at the end of a name, so ".. " is the parent and "..." the folder itself.
_DOTS_AND_SPACES = re.compile(r"(?:^|/)(?!\.\.?(?:/|\Z))[. ]+(?:/|\Z)")


@lru_cache(256)  # most tensors of a model share one
def clean_location(location: str) -> str:
    """`location` as a normal path with forward slashes, if it stays in its folder on every system."""
    if len(location) > _LONGEST_PATH:
        raise ExternalDataError(f"the location {location[:40]!r}... is longer than a path can be.")
    slashed = location.replace("\\", "/")
    if _DOTS_AND_SPACES.search(slashed):
        raise ExternalDataError(f"on Windows the location {location!r} is a folder, or leads outside the model's.")
    path = posixpath.normpath(slashed)
    if path == "." or "\0" in path or slashed.endswith(("/", "/.")):
        raise ExternalDataError(f"the location {location!r} does not name a file.")
    if path[0] == "/" or path[1:2] == ":":
        raise ExternalDataError(f"the location {location!r} is absolute. It must be a path relative to the model.")
    if path.split("/", 1)[0] == "..":
        raise ExternalDataError(f"the location {location!r} leads outside the model's folder.")
    if slashed.endswith("/..") or (os.name == "nt" and WINDOWS_DEVICE.search(path)):
        raise ExternalDataError(f"the location {location!r} does not name a file.")
    return path


def is_within(path: str, folder: str) -> bool:
    """Whether the resolved `path` is `folder` or lies below it."""
    return os.path.join(os.path.normcase(path), "").startswith(os.path.join(os.path.normcase(folder), ""))


def hub_blob_folders(folder: str) -> list[str]:
    """If the resolved `folder` is in a snapshot of the Hugging Face cache, the folders that its files link into."""
    repository, found, _ = os.path.join(folder, "").rpartition(f"{os.sep}snapshots{os.sep}")
    if not found or "--" not in os.path.basename(repository):
        return []
    shared = os.path.join(os.path.dirname(repository), "blobs")
    is_marked = os.path.isfile(os.path.join(shared, ".huggingface-shared-blobs"))
    return [os.path.join(repository, "blobs"), *([shared] if is_marked else [])]


class DataFolder:
    """The data files that one model may read: in its folder, the one that it links into, or the hub's blobs."""

    def __init__(self, base_dir: str | os.PathLike[str], resolved_dir: str | None = None) -> None:
        self.base = os.path.realpath(base_dir)
        self.home = resolved_dir or self.base
        self._sources: dict[str, Source] = {}

    @classmethod
    def of_model(cls, path: str | os.PathLike[str]) -> DataFolder:
        """The folder of the model file at `path`."""
        return cls(os.path.dirname(path), os.path.dirname(os.path.realpath(path)) if os.path.islink(path) else None)

    def __enter__(self) -> DataFolder:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the files that were opened."""
        for source in self._sources.values():
            source.close()

    def entry(self, location: str) -> str:
        """The path that `location` means: beside the model, or failing that beside the file that it links to."""
        relative = clean_location(location).split("/")
        path = os.path.join(self.base, *relative)
        return path if self.home == self.base or os.path.lexists(path) else os.path.join(self.home, *relative)

    def resolve(self, location: str) -> str:
        """The real path of `location`, if the model may read it."""
        path = self.entry(location)
        # The folder is resolved already, so a plain name in it needs one look and not a walk from the root.
        if os.path.dirname(path) == self.base and os.name != "nt" and not os.path.islink(path):
            return path
        path = os.path.realpath(path)
        is_near = is_within(path, self.base) or is_within(path, self.home)
        if not is_near and not any(is_within(path, folder) for folder in hub_blob_folders(self.base)):
            raise ExternalDataError(f"the location {location!r} is a symbolic link to outside the model's folder.")
        return path

    def source(self, location: str) -> Source:
        """The file at `location`."""
        if location not in self._sources:
            path = self.resolve(location)
            try:
                source = Source(path)
            except FileNotFoundError as error:
                raise ExternalDataError(f"the data file {path!r} is missing. It must travel with the model.") from error
            except OSError as error:
                raise ExternalDataError(f"the data file {path!r} cannot be read: {error.strerror}.") from error
            if not source.is_regular or len(self._sources) >= MOST_OPEN_FILES:
                source.close()
            if not source.is_regular:
                raise ExternalDataError(f"the data file {path!r} is not a regular file.")
            self._sources[location] = source
        return self._sources[location]

    def span(self, tensor: TensorProto, info: ExternalDataInfo, *, verify: bool) -> Span:
        """Where the data of an external tensor is. Nothing is read, unless there is a checksum to `verify`."""
        try:
            source = self.source(info.location)
        except ExternalDataError as error:
            raise tensor_error(tensor, error) from error.__cause__
        return span_in(source.whole(), tensor, info, verify=verify)
