"""Dense arrays to and from the values and indices of a sparse tensor."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from onnxsmith._core.errors import LimitError
from onnxsmith._core.limits import MAX_MESSAGE_BYTES
from onnxsmith._tensors import codec, layout
from onnxsmith._tensors.dtypes import Array, element_type_of


def flat_positions(indices: Array, value_shape: Sequence[int], dims: Sequence[int]) -> Array:
    """Return where the values stand in the flattened tensor. `indices` has those positions, or rows of coordinates."""
    if len(value_shape) != 1 or indices.shape not in ((*value_shape,), (*value_shape, len(dims))):
        raise ValueError(f"indices of shape {list(indices.shape)} do not fit values of shape {list(value_shape)}")
    if indices.dtype.kind not in "iu":
        raise ValueError(f"its indices are {indices.dtype}, not integers")
    check_bounds(indices, dims)
    positions = indices.astype(np.int64)
    if indices.ndim == 1:
        return positions
    strides = np.cumprod([1, *dims[:0:-1]], dtype=np.int64)[::-1][: len(dims)]
    return np.asarray(positions @ strides)


def check_bounds(indices: Array, dims: Sequence[int]) -> None:
    """Raise ValueError unless the flat positions, or the rows of coordinates, lie within the dims."""
    last = layout.capped_count(dims) - 1 if indices.ndim == 1 else np.array(dims, np.int64) - 1
    outside = (indices < 0) | (indices > last)
    if outside.any():
        raise ValueError(f"index {indices[outside.nonzero()[0][0]].tolist()} is outside the dims {list(dims)}")


def first_descent(indices: Array) -> int | None:
    """Return the first of these indices, which are within bounds, that does not come after the one before it."""
    steps = np.diff(indices if indices.ndim == 2 else indices[:, None], axis=0)
    deciding = np.take_along_axis(steps, (steps != 0).argmax(axis=1)[:, None], axis=1)
    descents = np.flatnonzero(deciding <= 0)
    return int(descents[0]) + 1 if descents.size else None


def densify(values: Array, indices: Array, dims: Sequence[int]) -> Array:
    """Return zeros (or empty strings) with `values` at `indices`."""
    count = layout.element_count(dims)
    positions = flat_positions(indices, values.shape, dims)
    # The dims alone decide the size, so a few bytes could otherwise ask for terabytes.
    if count * values.itemsize > MAX_MESSAGE_BYTES:
        raise LimitError(f"a dense array of shape {list(dims)} would be over {MAX_MESSAGE_BYTES} bytes")
    dense = np.full(count, "", object) if values.dtype == object else np.zeros(count, values.dtype)
    dense[positions] = values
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
