"""Operators that read or rearrange axes."""

from __future__ import annotations

from math import prod

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints, axis_of, listed
from onnxsmith._tensors.dtypes import Array


def shape(data: Array, *, start: int, end: int | None) -> Array:
    return np.array(data.shape[start:end], np.int64)


def size(data: Array) -> Array:
    return np.array(data.size, np.int64)


def reshape(data: Array, shape: Array | Ints, *, allowzero: int) -> Array:
    sizes = listed(shape)
    if sizes and min(sizes) < -1:
        raise ValueError(f"the shape {sizes} has a size below -1")
    if 0 in sizes and not allowzero:
        sizes = [size or data.shape[axis] for axis, size in enumerate(sizes)]
    return data.reshape(sizes)


def flatten(x: Array, *, axis: int) -> Array:
    split = axis if axis == x.ndim else axis_of(axis, x.ndim)
    return x.reshape(prod(x.shape[:split]), prod(x.shape[split:]))


def squeeze(data: Array, axes: Array | Ints | None) -> Array:
    chosen = {axis_of(axis, data.ndim) for axis in (() if axes is None else listed(axes))}
    return data.squeeze(tuple(chosen) or None)


def unsqueeze(data: Array, axes: Array | Ints) -> Array:
    sizes, added = list(data.shape), listed(axes)
    rank = data.ndim + len(added)
    if len(added) == 1:
        sizes.insert(axis_of(added[0], rank), 1)
        return data.reshape(sizes)
    return np.expand_dims(data, added)


def transpose(data: Array, *, perm: Ints | None) -> Array:
    return data.transpose(perm)


def expand(x: Array, shape: Array, *, call: Call) -> Array:
    sizes = tuple(listed(shape))
    if sizes == x.shape:
        return x
    call.reserve(sizes := np.broadcast_shapes(x.shape, sizes), x.itemsize)
    return np.broadcast_to(x, sizes)


def tile(x: Array, repeats: Array, *, call: Call) -> Array:
    counts = listed(repeats)
    if len(counts) != x.ndim or min(counts, default=0) < 0:
        raise ValueError(f"repeats is {counts}, but must be {x.ndim} numbers that are not negative")
    call.reserve([*x.shape, *counts], x.itemsize)
    return np.tile(x, counts)


def depth_to_space(x: Array, *, blocksize: int, mode: str) -> Array:
    batch, channels, height, width = x.shape
    depth = channels // blocksize**2
    if mode == "DCR":
        blocks = x.reshape(batch, blocksize, blocksize, depth, height, width).transpose(0, 3, 4, 1, 5, 2)
    else:
        blocks = x.reshape(batch, depth, blocksize, blocksize, height, width).transpose(0, 1, 4, 2, 5, 3)
    return blocks.reshape(batch, depth, height * blocksize, width * blocksize)


def space_to_depth(x: Array, *, blocksize: int, mode: str) -> Array:
    batch, channels, height, width = x.shape
    rows, columns = height // blocksize, width // blocksize
    blocks = x.reshape(batch, channels, rows, blocksize, columns, blocksize)
    order = (0, 3, 5, 1, 2, 4) if mode == "DCR" else (0, 1, 3, 5, 2, 4)
    return blocks.transpose(order).reshape(batch, channels * blocksize**2, rows, columns)
