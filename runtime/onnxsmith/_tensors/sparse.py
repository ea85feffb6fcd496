"""Dense arrays to and from the values and indices of a sparse tensor."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from onnxsmith._errors import LimitError
from onnxsmith._limits import MAX_MESSAGE_BYTES
from onnxsmith._tensors import codec, layout
from onnxsmith._tensors.dtypes import Array, element_type_of


def densify(values: Array, indices: Array, dims: Sequence[int]) -> Array:
    """Return zeros (or empty strings) with `values` at `indices`: flat positions, or rows of coordinates."""
    count = layout.element_count(dims)
    # The dims alone decide the size, so a few bytes could otherwise ask for terabytes.
    if count * values.itemsize > MAX_MESSAGE_BYTES:
        raise LimitError(f"a dense array of shape {list(dims)} would be over {MAX_MESSAGE_BYTES} bytes")
    if values.ndim != 1 or indices.shape not in ((values.size,), (values.size, len(dims))):
        raise ValueError(f"indices of shape {list(indices.shape)} do not fit values of shape {list(values.shape)}")
    if indices.dtype.kind not in "iu":
        raise ValueError(f"its indices are {indices.dtype}, not integers")
    outside = (indices < 0) | (indices >= (count if indices.ndim == 1 else np.array(dims, np.int64)))
    if outside.any():
        raise ValueError(f"index {indices[outside.nonzero()[0][0]].tolist()} is outside the dims {list(dims)}")
    dense = np.full(count, "", object) if values.dtype == object else np.zeros(count, values.dtype)
    if indices.ndim == 2:
        strides = [layout.element_count(dims[axis + 1 :]) for axis in range(len(dims))]
        indices = indices.astype(np.int64) @ np.array(strides, np.int64)
    dense[indices] = values
    return dense.reshape(dims)


def sparsify(array: Array) -> tuple[Array, Array]:
    """Return the values that `densify` would not fill in by itself, and their flat positions."""
    flat = array.ravel()
    if element_type_of(array.dtype).kind == "string":
        kept: npt.ArrayLike = np.array([text not in ("", b"") for text in flat.tolist()], bool)
    else:
        # Going by the bytes keeps a negative zero.
        kept = codec.little_endian(flat).view(np.uint8).reshape(flat.size, flat.itemsize).any(axis=1)
    positions = np.flatnonzero(kept).astype(np.int64)
    return flat[positions], positions
