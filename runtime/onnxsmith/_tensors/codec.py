"""Arrays to and from raw bytes and typed fields: one path for every element type."""

from __future__ import annotations

import io
import mmap
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from onnxsmith._tensors import fields, layout, packing
from onnxsmith._tensors.dtypes import Array, element_type_of, numpy_dtype
from onnxsmith_generated.dtypes import ElementType
from onnxsmith_generated.messages import TensorProto

Buffer = bytes | bytearray | memoryview | mmap.mmap

_BIG_ENDIAN_HOST = sys.byteorder == "big"


class _NotTextError(layout.ElementTypeError, NotImplementedError):
    """An array of objects holds something other than text. Programs written for onnx catch the second base."""


def little_endian(array: Array) -> Array:
    """Return the array flat, contiguous and little-endian, copying only if it is not."""
    order = array.dtype.byteorder
    if order == ">" or (_BIG_ENDIAN_HOST and order == "="):
        array = array.byteswap().view(array.dtype.newbyteorder())
    return array.ravel()


def tobytes_little_endian(array: Array) -> bytes:
    """Return an array's bytes in little-endian order, without packing types narrower than a byte."""
    return little_endian(array).tobytes()


def encode_raw(array: Array) -> Array:
    """Return the bytes that ONNX stores for a numeric array: flat uint8, a view if possible."""
    element = element_type_of(array.dtype)
    layout.byte_count(element, 0)  # refuses strings
    data = little_endian(array).view(np.uint8)
    return packing.pack(data, element.bits) if element.bits < 8 else data


def decode_raw(data: Buffer | Array, data_type: int, dims: Sequence[int]) -> Array:
    """Return the array that these bytes store.

    It is a view of `data`, and writable if `data` is. Types narrower than a byte are unpacked
    into a new array.
    """
    element = layout.element_type(data_type)
    stored: Array = np.frombuffer(data, np.uint8)
    count = layout.check_byte_count(element, dims, stored.size)
    if element.bits < 8:
        stored = packing.unpack(stored, element.bits, count)
    array = stored.view(numpy_dtype(data_type)).reshape(dims)
    return array.byteswap() if _BIG_ENDIAN_HOST else array


def decode_owned(stream: io.BytesIO, data_type: int, dims: Sequence[int]) -> Array:
    """Return a writable array over the contents of `stream`.

    A BytesIO adopts a bytes object that nothing else refers to, and copies one that is shared.
    So `decode_owned(io.BytesIO(read()), ...)` is writable without a second copy.
    """
    return decode_raw(stream.getbuffer(), data_type, dims)


def decode(tensor: TensorProto) -> Array:
    """Return a new, writable array of the values held in the message itself."""
    try:
        if tensor.HasField("segment"):
            raise ValueError("it is one segment of a larger tensor, and cannot be read alone")
        element = layout.element_type(tensor.data_type)
        if element.kind != "string" and tensor.HasField("raw_data"):
            return decode_owned(io.BytesIO(tensor.raw_data), element.code, tensor.dims[:])
        return decode_field(getattr(tensor, element.field), element, tensor.dims[:])
    except ValueError as error:
        raise layout.naming(tensor.name, error) from None


def encode(array: Array, tensor: TensorProto) -> None:
    """Fill an empty tensor with the type, dims and values of an array, as raw bytes if numeric."""
    element = element_type_of(array.dtype)
    tensor.data_type = element.code
    tensor.dims.extend(array.shape)
    if element.kind == "string":
        encode_field(array, element, tensor)
    elif element.bits < 8:
        fields.set_packed_data(tensor, array.ravel().view(np.uint8), element.bits)
    else:
        fields.set_raw_data(tensor, little_endian(array).view(np.uint8))


def encode_field(array: Array, element: ElementType, tensor: TensorProto) -> None:
    """Append an array, already of the element type, to the tensor's typed field."""
    if element.kind == "string":
        tensor.string_data.extend([_utf8(text) for text in array.ravel().tolist()])
    else:
        fields.extend_field(tensor, element.field, field_entries(array, element))


def field_entries(array: Array, element: ElementType) -> Array:
    """Return the numbers that the typed field holds for an array of a numeric element type."""
    entries = encode_raw(array) if layout.is_packed_in_field(element) else little_endian(array)
    entry_dtype = _entry_dtype(element)
    return entries.view(entry_dtype.newbyteorder("<") if _BIG_ENDIAN_HOST else entry_dtype)


def _utf8(text: object) -> bytes:
    if isinstance(text, str):
        return text.encode()
    if isinstance(text, bytes):
        return bytes(text)
    raise _NotTextError(f"an element of a STRING tensor must be str or bytes, not {type(text).__name__}")


def _entry_dtype(element: ElementType) -> np.dtype[Any]:
    """Return the dtype whose values are the entries of the typed field."""
    storage = numpy_dtype(element.storage)
    if storage.kind == "f":
        return storage
    if element.kind == "int" and element.bits >= 8:
        return numpy_dtype(element.code)
    return np.dtype(f"u{-(-element.bits // 8)}")


def decode_field(field: Sequence[Any] | Array, element: ElementType, dims: Sequence[int]) -> Array:
    """Return a new array of the values that these entries of the typed field stand for."""
    count = layout.check_field_count(element, dims, len(field))
    if element.kind == "string":
        return np.array([text.decode() for text in field], object).reshape(dims)
    entries: Array = np.array(field, numpy_dtype(element.storage))
    dtype = numpy_dtype(element.code)
    if element.kind == "bool":
        entries = entries != 0
    elif dtype.itemsize < entries.itemsize:
        packed = layout.is_packed_in_field(element)
        _check_width(entries, 8 if packed else element.bits, element)
        entries = entries.astype(_entry_dtype(element))
        if packed:
            entries = packing.unpack(entries, element.bits, count)
        elif element.bits < 8:
            entries &= (1 << element.bits) - 1
    return entries.view(dtype).reshape(dims)


def _check_width(entries: Array, bits: int, element: ElementType) -> None:
    """Refuse an entry that would lose bits. Exporters write patterns both signed and unsigned."""
    if entries.size:
        for extreme in int(entries.min()), int(entries.max()):
            if not -(1 << bits - 1) <= extreme < 1 << bits:
                raise ValueError(f"{element.field} holds {extreme}, too wide for {element.name}")


def move_values(tensor: TensorProto, *, to_raw: bool) -> None:
    """Move the values between `raw_data` and the typed field."""
    element = layout.element_type(tensor.data_type)
    array = decode(tensor)
    tensor.ClearField("raw_data")
    tensor.ClearField(element.field)  # type: ignore[arg-type]
    if to_raw:
        fields.set_raw_data(tensor, encode_raw(array))
    else:
        encode_field(array, element, tensor)
