"""Stand-ins for the payloads that `open_model` leaves on disk.

A stand-in is an external reference whose location is a token, not a path. It travels with its tensor through any
edit or copy, leads to the right bytes while the model is open, and makes every other reader fail loudly.
"""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import count
from weakref import WeakValueDictionary, finalize

from onnxsmith._files.errors import FileChangedError
from onnxsmith._files.references import EXTERNAL, ExternalDataInfo, span_in, tensor_error
from onnxsmith._files.source import Source, Span
from onnxsmith_generated.messages import TensorProto

CAN_REPLACE_OPEN_FILES = os.name != "nt"

_PREFIX = "<left out by open_model "

MARK = f"{_PREFIX}{os.urandom(8).hex()}"
"""How every token of this process starts. A file cannot guess it."""

FIELD_KEY = "field"
"""The entry that gives the number of the field that an inline payload came from."""

EXPLICIT_KEY = "explicit"
"""The entry that says that the tensor spelled out its default `data_location`."""

_serial_numbers = count()
_STORES: WeakValueDictionary[str, Store] = WeakValueDictionary()


class Store:
    """A file, or a part of a temporary one, that holds left-out payloads."""

    def __init__(self, file: Span | str, location: str | None = None) -> None:
        self.file = file
        """The bytes, or why they could not be opened."""
        self.identity = None if isinstance(file, str) else file.source.identity
        self.location = location
        """The data file that its tensors belong in; None for those that belong in the model file."""
        self.ranges: set[tuple[int | None, int | None]] = set()
        """The offsets and lengths in that data file that were in use when the model was opened."""
        self.token = f"{MARK}-{next(_serial_numbers)}>"
        _STORES[self.token] = self

    def close(self) -> None:
        """End the life of its stand-ins."""
        _STORES.pop(self.token, None)

    def span(self, tensor: TensorProto, info: ExternalDataInfo, *, verify: bool) -> Span:
        """Where the payload of `tensor` is."""
        if isinstance(self.file, str):
            raise tensor_error(tensor, self.file)
        return span_in(self.file, tensor, info, verify=verify)


class Spool:
    """A temporary file that payloads are added to, so that they take no memory. It goes with its last span."""

    NAME = "a temporary file"

    def __init__(self) -> None:
        from tempfile import TemporaryFile

        file = TemporaryFile(buffering=0)  # noqa: SIM115
        self._source = Source(self.NAME, io.FileIO(file.fileno(), "r+", closefd=False))
        finalize(self._source, file.close)

    def add(self, blocks: Iterable[bytes | memoryview]) -> Span:
        """Keep `blocks`, one after another."""
        start = self._source.size
        with self._source.appending() as file:
            file.writelines(blocks)
        return Span(self._source, start, self._source.size - start)


def has_token(tensor: TensorProto) -> bool:
    """Whether `tensor` has the location of a stand-in."""
    entries = tensor.external_data[:]
    return any(entry.key == "location" and entry.value[: len(_PREFIX)] == _PREFIX for entry in entries)


def is_left_out(tensor: TensorProto) -> bool:
    """Whether `tensor` is a stand-in made by `open_model`."""
    return tensor.data_location == EXTERNAL and has_token(tensor)


def store_of(tensor: TensorProto, info: ExternalDataInfo) -> Store | None:
    """The store behind a stand-in; None for an ordinary external tensor."""
    if not info.location.startswith(_PREFIX):
        return None
    store = _STORES.get(info.location)
    if store is None:
        raise tensor_error(
            tensor,
            "its data was left on disk by `open_model`, and that model is no longer open. "
            "Use or save the tensor inside the `with` block.",
        )
    return store


def evacuate(paths: Collection[str]) -> None:
    """Copy aside the files at `paths`, about to be replaced, that an open model could not go on reading."""
    spool = None
    for store in [reference() for reference in _STORES.valuerefs()]:
        if store is None or isinstance(store.file, str):
            continue
        source = store.file.source
        if source.path in paths and not (source.is_open and CAN_REPLACE_OPEN_FILES):
            spool = spool or Spool()
            # A file that has already changed is past saving, and says so when it is read.
            with suppress(FileChangedError):
                store.file = spool.add(store.file.blocks())
            source.close()
