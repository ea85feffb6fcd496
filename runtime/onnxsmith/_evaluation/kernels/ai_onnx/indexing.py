"""Reading and writing elements by index."""

from __future__ import annotations

from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import along, axis_of, on_axis
from onnxsmith._evaluation.precision import widen
from onnxsmith._tensors.dtypes import Array

_REDUCTIONS: dict[str, np.ufunc] = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}


def gather(data: Array, indices: Array, *, axis: int, call: Call) -> Array:
    if not data.ndim:
        raise ValueError("a scalar has no axis to gather along")
    if call.bounds.max_bytes is not None:
        call.reserve([*indices.shape, *np.delete(data.shape, axis)], data.itemsize)
    # `take` is quicker, but first copies all of an array that is not contiguous.
    taken = data.take(indices, axis) if data.flags.c_contiguous else data[along(axis_of(axis, data.ndim), indices)]
    return np.asarray(taken, data.dtype)


def _element_index(data: Array, indices: Array, axis: int) -> tuple[Array, ...]:
    """Each element's own position, but for `axis`."""
    if indices.ndim != data.ndim:
        raise ValueError(f"the indices have rank {indices.ndim}, but the data has {data.ndim}")
    index: list[Array] = list(np.indices(indices.shape, sparse=True))
    index[axis] = indices
    return tuple(index)


def gather_elements(data: Array, indices: Array, *, axis: int) -> Array:
    return data[_element_index(data, indices, axis)]


def gather_nd(data: Array, indices: Array, *, batch_dims: int, call: Call) -> Array:
    *leading, depth = indices.shape
    call.reserve(shape := [*leading, *data.shape[batch_dims + depth :]], data.itemsize)
    batches = np.indices(leading, sparse=True)[:batch_dims]
    return np.broadcast_to(np.asarray(data[(*batches, *np.moveaxis(indices, -1, 0))], data.dtype), shape)


def scatter_elements(data: Array, indices: Array, updates: Array, *, axis: int, reduction: str = "none") -> Array:
    if updates.shape != indices.shape:
        raise ValueError(f"the updates have the shape {list(updates.shape)}, but the indices {list(indices.shape)}")
    return _scattered(data, _element_index(data, indices, axis), updates, reduction)


def scatter_nd(data: Array, indices: Array, updates: Array, *, reduction: str) -> Array:
    if updates.shape != (shape := indices.shape[:-1] + data.shape[indices.shape[-1] :]):
        raise ValueError(f"the updates have the shape {list(updates.shape)}, but must have {list(shape)}")
    # A leading axis gives each update an index, also where the indices have no coordinates.
    index = (np.zeros(indices.shape[:-1], np.intp), *np.moveaxis(indices, -1, 0))
    return _scattered(data[None], index, updates, reduction).reshape(data.shape)


def _scattered(data: Array, index: Any, updates: Array, reduction: str) -> Array:
    if reduction == "none":
        result = data.copy()
        result[index] = updates
        return result
    if reduction != "mean":
        result = widen(data).copy()
        _REDUCTIONS[reduction].at(result, index, widen(updates))
        return np.asarray(result)
    # These hold sums that the element type would not.
    wide = object if data.dtype.kind in "iu" else np.longdouble
    totals, counts = widen(data).astype(wide), np.ones(data.shape, np.int64)
    np.add.at(counts, index, 1)
    np.add.at(totals, index, widen(updates).astype(wide))
    mean: Array = totals // counts.astype(wide) if wide is object else (totals / counts).astype(np.float64)
    return mean


def one_hot(indices: Array, depth: Array, values: Array, *, axis: int, call: Call) -> Array:
    classes = indices.astype(np.int64)
    return one_hot_9(np.where(classes < 0, classes + int(depth.item()), classes), depth, values, axis=axis, call=call)


def one_hot_9(indices: Array, depth: Array, values: Array, *, axis: int, call: Call) -> Array:
    """A negative index is out of range."""
    count, axis = int(depth.item()), axis_of(axis, indices.ndim + 1)
    call.reserve([*indices.shape, count], max(values.itemsize, 8))
    hits = np.expand_dims(indices.astype(np.int64), axis) == on_axis(np.arange(count), axis, indices.ndim + 1)
    return np.asarray(values.reshape(2)[hits.view(np.uint8)])
