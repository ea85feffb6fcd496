"""Storing the values that a caller gives for a tensor whose type and dims are already set."""

from __future__ import annotations

import numpy as np
import numpy.typing as npt

from onnxsmith._tensors import casting, codec, fields, layout
from onnxsmith_generated.dtypes import ElementType
from onnxsmith_generated.messages import TensorProto


def fill_field(tensor: TensorProto, element: ElementType, values: npt.ArrayLike) -> None:
    """Store `values` in the typed field."""
    array = casting.cast_checked(values, element)
    dims = tensor.dims[:]
    if array.size != (count := layout.element_count(dims)):
        raise ValueError(f"the dims {dims} call for {count} values, but {array.size} were given")
    codec.encode_field(array, element, tensor)


def fill_raw(tensor: TensorProto, element: ElementType, values: object) -> None:
    """Store `values`, an array or its bytes, as raw data."""
    if element.kind == "string":
        raise TypeError("strings cannot be stored as raw data")
    dims = tensor.dims[:]
    if isinstance(values, bytes | bytearray):
        layout.check_byte_count(element, dims, len(values))
        tensor.raw_data = bytes(values)
    elif isinstance(values, np.ndarray | np.generic | memoryview):
        array = casting.cast_for_raw(np.asarray(values), element)
        data = codec.encode_raw(array)
        count = layout.check_byte_count(element, dims, data.size)
        if element.bits < 8 and array.size != count:
            raise ValueError(f"the dims {dims} call for {count} values, but {array.size} were given")
        fields.set_raw_data(tensor, data)
    else:
        raise TypeError(f"raw data must be bytes or a numpy array, not {type(values).__name__}")
