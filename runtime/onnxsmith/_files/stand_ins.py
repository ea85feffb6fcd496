"""Stand-ins for the payloads that `open_model` leaves on disk.

A stand-in is an external reference whose location is a token, not a path. It travels with its tensor through any
edit or copy, leads to the right bytes while the model is open, and makes every other reader fail loudly.
"""

from __future__ import annotations

import os
from weakref import WeakValueDictionary

from onnxsmith._files.references import EXTERNAL, ExternalDataInfo, span_in, tensor_error
from onnxsmith._files.source import Span
from onnxsmith_generated.messages import TensorProto

_PREFIX = "<left on disk by open_model "

MARK = f"{_PREFIX}{os.urandom(8).hex()}"
"""How every token of this process starts. A file cannot guess it."""

FIELD_KEY = "field"
"""The entry that gives the number of the field that an inline payload came from."""

EXPLICIT_KEY = "explicit"
"""The entry that says that the tensor spelled out its default `data_location`."""

_STORES: WeakValueDictionary[str, Store] = WeakValueDictionary()


class Store:
    """A file, or a part of a temporary one, that holds the payloads of stand-ins."""

    def __init__(self, file: Span | str, location: str | None = None) -> None:
        self.file = file
        """The bytes, or why they could not be opened."""
        self.identity = None if isinstance(file, str) else file.source.identity
        self.location = location
        """The data file that its tensors belong in; None for those that belong in the model file."""
        self.ranges: set[tuple[int | None, int | None]] = set()
        """The offsets and lengths in that data file that were in use when the model was opened."""
        # Random, since a forked process would count on from the same number as its parent.
        self.token = f"{MARK}{os.urandom(8).hex()}>"
        _STORES[self.token] = self

    def close(self) -> None:
        """End the life of its stand-ins."""
        _STORES.pop(self.token, None)

    def span(self, tensor: TensorProto, info: ExternalDataInfo, *, verify: bool) -> Span:
        """Where the payload of `tensor` is."""
        if isinstance(self.file, str):
            raise tensor_error(tensor, self.file)
        return span_in(self.file, tensor, info, verify=verify)


def has_token(tensor: TensorProto) -> bool:
    """Whether `tensor` has the location of a stand-in."""
    entries = tensor.external_data[:]
    return any(entry.key == "location" and entry.value[: len(_PREFIX)] == _PREFIX for entry in entries)


def is_stand_in(tensor: TensorProto) -> bool:
    """Whether `open_model` left the data of `tensor` on disk."""
    return tensor.data_location == EXTERNAL and has_token(tensor)


def store_of(tensor: TensorProto, info: ExternalDataInfo) -> Store | None:
    """The store behind a stand-in; None for an ordinary external tensor."""
    if not info.location.startswith(_PREFIX):
        return None
    store = _STORES.get(info.location)
    if store is None:
        raise tensor_error(
            tensor,
            "its data was left on disk by `open_model`, and that model is no longer open, or is open in another "
            "process. Use or save the tensor inside the `with` block.",
        )
    return store


def open_stores() -> list[Store]:
    """The stores of all open models."""
    return [store for reference in _STORES.valuerefs() if (store := reference())]
