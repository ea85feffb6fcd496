"""Bulk writes to a tensor's data fields.

protobuf takes the entries of a repeated field one Python object at a time, but parses them at
the speed of a copy. So long arrays are handed over in the wire format.
"""

from __future__ import annotations

import numpy as np

from onnxsmith._core.limits import MAX_MESSAGE_BYTES
from onnxsmith._core.wire import header
from onnxsmith._tensors import packing
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.messages import TensorProto

_FEW_INTEGERS = 512
# Keeps each piece well under the 2 GiB that protobuf parses in one call.
_ENTRIES_PER_PIECE = 1 << 26
# From here numpy allocates in huge pages, which fill faster than a bytes object does.
_LARGE_BYTES = 1 << 22
_PARSER_LIMIT = MAX_MESSAGE_BYTES - 16


def set_raw_data(tensor: TensorProto, data: Array) -> None:
    """Store a flat uint8 array as `raw_data`."""
    if _LARGE_BYTES <= data.size < _PARSER_LIMIT:
        _merge(tensor, "raw_data", data)
    else:
        tensor.raw_data = data.tobytes()


def set_packed_data(tensor: TensorProto, codes: Array, bits: int) -> None:
    """Pack elements narrower than a byte into `raw_data`. Large ones go straight behind their header."""
    size = (codes.size * bits + 7) // 8
    if _LARGE_BYTES <= size < _PARSER_LIMIT:
        head = header(TensorProto.RAW_DATA_FIELD_NUMBER, size)
        wire = packing.pack(codes, bits, len(head))
        wire[: len(head)] = list(head)
        tensor.MergeFromString(wire.data)  # type: ignore[arg-type]
    else:
        tensor.raw_data = packing.pack(codes, bits).tobytes()


def extend_field(tensor: TensorProto, field: str, entries: Array) -> None:
    """Append a flat array to a typed field. Floats must be little-endian and of its width."""
    is_float = entries.dtype.kind == "f"
    if not is_float and entries.size < _FEW_INTEGERS:
        getattr(tensor, field).extend(entries.tolist())
        return
    for start in range(0, entries.size, _ENTRIES_PER_PIECE):
        piece = entries[start : start + _ENTRIES_PER_PIECE]
        _merge(tensor, field, piece.view(np.uint8) if is_float else _varints(piece))


def _varints(integers: Array) -> Array:
    """Encode integers as varints of one length. Parsers accept the padding that this adds."""
    if integers.min() < 0:
        integers = integers.astype(np.int64).view(np.uint64)
    length = max(1, -(-int(integers.max()).bit_length() // 7))
    encoded = np.empty((integers.size, length), np.uint8)
    for position in range(length):
        encoded[:, position] = integers >> 7 * position
    encoded |= 0x80
    encoded[:, -1] &= 0x7F
    return encoded.reshape(-1)


def _merge(tensor: TensorProto, field: str, payload: Array) -> None:
    head = header(TensorProto.DESCRIPTOR.fields_by_name[field].number, payload.size)
    if payload.size < _LARGE_BYTES:
        tensor.MergeFromString(b"".join((head, payload.data)))
    else:
        wire = np.concatenate([np.frombuffer(head, np.uint8), payload])
        tensor.MergeFromString(wire.data)  # type: ignore[arg-type]
