"""What a tensor's `external_data` says, and the bytes that it leads to."""

from __future__ import annotations

import os
import posixpath
import re
from functools import lru_cache

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.source import Source, Span
from onnxsmith._files.stamps import remove_stamps
from onnxsmith._tensors.layout import byte_count, element_count, element_type
from onnxsmith_generated.messages import TensorProto

EXTERNAL = TensorProto.EXTERNAL

LOCATION_KEY = b"location"
"""Bytes without this in them refer to no data file, which spares a walk over their nodes."""

# Files beyond this many are opened for each read, as a model may have one for each of thousands of tensors.
MOST_OPEN_FILES = 64

WINDOWS_DEVICE = re.compile(r"(?i)(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|\Z)")

_LONGEST_PATH = 4096
# Windows drops the dots and spaces at the end of a name, so ".. " is the parent and "..." the folder itself.
_DOTS_AND_SPACES = re.compile(r"(?:^|/)(?!\.\.?(?:/|\Z))[. ]+(?:/|\Z)")


def tensor_error(tensor: TensorProto, problem: object) -> ExternalDataError:
    """An error that names the tensor."""
    return ExternalDataError(f"tensor {tensor.name!r}: {problem}")


class ExternalDataInfo:
    """The entries of a tensor's `external_data`. Keys that the specification does not define are ignored."""

    # `vars` gives the same as for onnx's class.
    __slots__ = ("__dict__", "entries")

    def __init__(self, tensor: TensorProto) -> None:
        self.entries = entries = {entry.key: entry.value for entry in tensor.external_data[:]}
        self.location: str = entries.get("location", "")
        self.offset = self._number(tensor, entries, "offset")
        self.length = self._number(tensor, entries, "length")
        self.checksum = entries.get("checksum")
        self.basepath: str = entries.get("basepath", "")
        # Protobuf gives bytes for a string that is not UTF-8.
        if not isinstance(self.location, str):
            raise tensor_error(tensor, f"the location {self.location!r} is not UTF-8 text.")

    def _number(self, tensor: TensorProto, entries: dict[str, str], key: str) -> int | None:
        if key not in entries:
            return None
        try:
            if (number := int(entries[key])) >= 0:
                return number
        except ValueError:
            pass
        problem = f"the {key} in {self.location!r} must be a whole, non-negative number, not {entries[key]!r}."
        raise tensor_error(tensor, problem)


def set_reference(tensor: TensorProto, **entries: object) -> None:
    """Make `tensor` external, with the entries that are not None."""
    remove_stamps(tensor)
    del tensor.external_data[:]
    for key, value in entries.items():
        if value is not None:
            tensor.external_data.add(key=key, value=str(value))
    tensor.data_location = EXTERNAL


def clear_reference(tensor: TensorProto) -> None:
    """Make `tensor` inline."""
    remove_stamps(tensor)
    del tensor.external_data[:]
    tensor.data_location = TensorProto.DEFAULT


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


def implied_length(tensor: TensorProto) -> int | None:
    """The bytes that the type and dims of `tensor` call for, if they make sense."""
    try:
        return byte_count(element_type(tensor.data_type), element_count(tensor.dims))
    except ValueError:
        return None


def span_in(file: Span, tensor: TensorProto, info: ExternalDataInfo, *, verify: bool) -> Span:
    """The range of a data file that `info` names. Nothing is read, unless there is a checksum to `verify`."""
    offset = info.offset or 0
    length = info.length
    if length is None:
        length = implied_length(tensor)
    if length is None:
        length = max(file.length - offset, 0)
    if offset + length > file.length:
        raise tensor_error(
            tensor,
            f"offset {offset:,} plus length {length:,} exceeds the {file.length:,} bytes of {file.source.path!r}. "
            "The data file is truncated, or belongs to another model.",
        )
    span = Span(file.source, file.offset + offset, length)
    # The specification's checksum is the whole file's; some writers give the tensor's own.
    if verify and info.checksum and not any(part.sha1() == info.checksum.strip().lower() for part in (file, span)):
        raise tensor_error(
            tensor, f"the checksum {info.checksum!r} does not match {file.source.path!r}. Fetch the data file again."
        )
    return span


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
        path = os.path.realpath(self.entry(location))
        if not any(is_within(path, folder) for folder in (self.base, self.home, *hub_blob_folders(self.base))):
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
