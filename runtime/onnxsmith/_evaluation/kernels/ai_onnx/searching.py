"""Extremes, orders and running totals."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import along, axis_of, scalar
from onnxsmith._evaluation.precision import widen, widened
from onnxsmith._tensors.dtypes import Array


def _place_of(find: Callable[..., Array], data: Array, axis: int, keepdims: int, select_last_index: int) -> Array:
    if not select_last_index:
        return find(widen(data), axis, keepdims=bool(keepdims))
    return np.asarray(data.shape[axis] - 1 - find(np.flip(widen(data), axis), axis, keepdims=bool(keepdims)))


def arg_max(data: Array, *, axis: int, keepdims: int, select_last_index: int) -> Array:
    return _place_of(np.argmax, data, axis, keepdims, select_last_index)


def arg_min(data: Array, *, axis: int, keepdims: int, select_last_index: int) -> Array:
    return _place_of(np.argmin, data, axis, keepdims, select_last_index)


@widened
def top_k(x: Array, k: Array | int, *, axis: int, largest: int) -> tuple[Array, Array]:
    count, axis = scalar(k), axis_of(axis, x.ndim)
    if not 0 <= count <= x.shape[axis]:
        raise ValueError(f"k is {count}, but the axis has {x.shape[axis]} elements")
    rows = np.moveaxis(x, axis, -1)
    if 0 < count < rows.shape[-1] // 8 and not (x != x).any():
        places = _contenders(rows, count, largest)
        indices = np.take_along_axis(places, _order(np.take_along_axis(rows, places, -1), largest), -1)
    else:
        indices = _order(rows, largest)[..., :count].copy()
    indices = np.moveaxis(indices, -1, axis)
    return np.take_along_axis(x, indices, axis), indices


def _order(rows: Array, descending: int) -> Array:
    """Equal elements keep their order. Downward, that takes sorting the reverse and reading it backward."""
    if descending:
        backward: Array = rows.shape[-1] - 1 - np.argsort(rows[..., ::-1], kind="stable")
        return backward[..., ::-1]
    return np.argsort(rows, kind="stable")


def _contenders(rows: Array, count: int, largest: int) -> Array:
    """Where the `count` extremes of each row are, found without sorting. Of equal elements, the first ones count."""
    rank = -count if largest else count - 1
    last = np.partition(rows, rank)[..., rank, None]
    chosen, is_tied = rows > last if largest else rows < last, rows == last
    chosen |= is_tied & (is_tied.cumsum(-1) <= count - np.count_nonzero(chosen, -1, keepdims=True))
    places: Array = np.flatnonzero(chosen) % rows.shape[-1]
    return places.reshape(*rows.shape[:-1], count)


@widened
def unique(x: Array, *, axis: int | None, sorted: int) -> tuple[Array, Array, Array, Array]:
    items, axis = (x.ravel(), 0) if axis is None else (x, axis_of(axis, x.ndim))
    # Ranks stand for the elements, because numpy cannot compare slices of strings.
    ranks = np.unique(items, return_inverse=True)[1].reshape(items.shape)
    _, firsts, inverse, counts = np.unique(ranks, True, True, True, axis if items.ndim > 1 else None)
    if not sorted:
        order = np.argsort(firsts)
        firsts, inverse, counts = firsts[order], np.argsort(order)[inverse], counts[order]
    return items.take(firsts, axis), firsts, inverse.ravel(), counts


def non_zero(x: Array, *, call: Call) -> Array:
    is_set = x != "" if x.dtype.kind == "O" else widen(x) != 0
    call.reserve([x.ndim, int(np.count_nonzero(is_set))], 8)
    return np.argwhere(is_set).T


def _accumulated(combine: np.ufunc, x: Array, axis: Array, exclusive: int, reverse: int) -> Array:
    position = axis_of(axis.item(), x.ndim)
    order = along(position, slice(None, None, -1 if reverse else 1))
    totals = combine.accumulate(widen(x)[order], position)
    if exclusive:
        totals = np.roll(totals, 1, position)
        totals[along(position, slice(1))] = combine.identity
    return np.asarray(totals[order])


def cum_sum(x: Array, axis: Array, *, exclusive: int, reverse: int) -> Array:
    return _accumulated(np.add, x, axis, exclusive, reverse)


def cum_prod(x: Array, axis: Array, *, exclusive: int, reverse: int) -> Array:
    return _accumulated(np.multiply, x, axis, exclusive, reverse)
