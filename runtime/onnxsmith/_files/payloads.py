"""The tensors whose data a save handles apart from the message around it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from onnxsmith._core.tensor_search import Trail, in_attribute
from onnxsmith._core.wire import framed, header
from onnxsmith._files.encoding import Deferred, Piece, encode_tensor
from onnxsmith._files.references import EXTERNAL, ExternalDataInfo, implied_length
from onnxsmith._files.stamps import serialize_unstamped
from onnxsmith._files.stand_ins import EXPLICIT_KEY, FIELD_KEY, Store
from onnxsmith._tensors.layout import element_count, field_count
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import StringStringEntryProto, TensorProto

RAW_DATA = TensorProto.RAW_DATA_FIELD_NUMBER
TYPED_FIELDS = {
    element.field: TensorProto.DESCRIPTOR.fields_by_name[element.field].number for element in ELEMENT_TYPES.values()
}

_ENTRIES = TensorProto.EXTERNAL_DATA_FIELD_NUMBER
_DATA_LOCATION = TensorProto.DATA_LOCATION_FIELD_NUMBER
IS_EXTERNAL = TensorProto(data_location=EXTERNAL).SerializeToString()
IS_INLINE = TensorProto(data_location=TensorProto.DEFAULT).SerializeToString()


class SaveOptions(NamedTuple):
    """The external-data arguments of a save. `external` is None to leave each tensor where it is."""

    external: bool | None = None
    one_file: bool = True
    location: str | None = None
    size_threshold: int = 1024
    convert_attribute: bool = False
    share: bool = False
    """Whether an open model that is saved beside its data files, under another name, goes on using them."""
    supplied: Mapping[int, Deferred] | None = None
    """The data of marked tensors that is kept outside their messages, by the `id` of the message."""
    for_all_readers: bool = True
    """Whether tensors stay inline that onnx or onnxruntime could not read from a data file."""

    def for_large_model(self) -> SaveOptions:
        """The options for a model that does not fit in one file with these."""
        threshold = min(self.size_threshold, SaveOptions().size_threshold)
        return self._replace(external=True, size_threshold=threshold, convert_attribute=True)

    def moves_out(self, length: int, trail: Trail, was_external: bool) -> bool:
        """Whether a payload goes to a data file when `external` is set."""
        return length >= self.size_threshold and (self.convert_attribute or was_external or not in_attribute(trail))


def alignment(length: int) -> int:
    """What the offset of a payload is a multiple of: a page, or for a large one the unit that Windows maps in."""
    return 1 << 16 if length >= 1 << 20 else 1 << 12 if length >= 1024 else 64


def has_own_data(tensor: TensorProto) -> bool:
    """Whether the message holds data, which then counts for more than a reference that it also has."""
    # Some writers empty `raw_data` instead of clearing it.
    if tensor.HasField("raw_data") and (implied_length(tensor) == 0 or tensor.raw_data):
        return True
    return any(getattr(tensor, name) for name in TYPED_FIELDS)


def typed_as_raw(tensor: TensorProto) -> Deferred | None:
    """The data of a typed field as raw bytes, if it has such a form and fits the tensor's dims."""
    length = implied_length(tensor)
    if not length:
        return None
    element = ELEMENT_TYPES[tensor.data_type]
    if len(getattr(tensor, element.field)) != field_count(element, element_count(tensor.dims)):
        return None

    def convert() -> bytes:
        from onnxsmith._tensors.codec import decode, encode_raw

        return encode_raw(decode(tensor)).tobytes()

    return Deferred(length, convert)


class Payload:
    """One tensor's data: where it is, and where it is to go."""

    __slots__ = ("data", "info", "location", "offset", "stamp", "store", "tensor", "trail", "typed")

    def __init__(self, tensor: TensorProto, trail: Trail, data: Piece | None = None, *, typed: bool = False) -> None:
        self.tensor = tensor
        self.trail = trail
        self.data = data
        """Its raw bytes. None where they have no such form, or stay in their data file."""
        self.typed = typed
        """Whether the message holds the data in a typed field."""
        self.info: ExternalDataInfo | None = None
        """The reference that the tensor has now."""
        self.store: Store | None = None
        self.stamp: bytes | None = None
        self.location: str | None = None
        """Its data file; None for inline."""
        self.offset: int | None = None
        """Set if that file is written by this save."""

    def moves_out(self, options: SaveOptions) -> bool:
        """Whether it goes to a data file when `options.external` is set."""
        return self.data is not None and options.moves_out(len(self.data), self.trail, self.location is not None)

    def encode(self, renamed: dict[str, str]) -> list[Piece]:
        """The tensor as it is saved, with some data files under other names."""
        changes: dict[int, Sequence[Piece]] = {}
        if self.location is None:
            if self.info:
                changes = self._inline_changes()
            elif self.data is not None and not self.typed:
                changes[RAW_DATA] = header(RAW_DATA, len(self.data)), self.data
        elif self.offset is not None and self.data is not None:
            location = renamed.get(self.location, self.location)
            changes = {RAW_DATA: (), **_reference(location=location, offset=self.offset, length=len(self.data))}
            if self.typed:
                changes[TYPED_FIELDS[ELEMENT_TYPES[self.tensor.data_type].field]] = ()
        elif self.store and self.info:
            info = self.info
            changes = _reference(
                location=self.store.location, offset=info.offset, length=info.length, checksum=info.checksum
            )
        else:
            return [serialize_unstamped(self.tensor)]
        return encode_tensor(self.tensor, changes)

    def _inline_changes(self) -> dict[int, Sequence[Piece]]:
        was_inline = self.store and self.store.location is None
        entries = {entry.key: entry.value for entry in self.tensor.external_data} if was_inline else {}
        changes: dict[int, Sequence[Piece]] = {
            _ENTRIES: (),
            _DATA_LOCATION: (IS_INLINE,) if EXPLICIT_KEY in entries else (),
        }
        if self.data is not None and not self.typed:
            number = RAW_DATA if self.tensor.HasField("raw_data") else int(entries.get(FIELD_KEY, RAW_DATA))
            changes[number] = header(number, len(self.data)), self.data
        return changes


def _reference(**entries: object) -> dict[int, Sequence[Piece]]:
    records = b"".join([entry_record(key, str(value)) for key, value in entries.items() if value is not None])
    return {_ENTRIES: (records,), _DATA_LOCATION: (IS_EXTERNAL,)}


@lru_cache(maxsize=64)
def entry_record(key: str, value: str) -> bytes:
    """One entry of a tensor's `external_data`, serialized."""
    return framed(_ENTRIES, StringStringEntryProto(key=key, value=value).SerializeToString())
