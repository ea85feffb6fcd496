"""The products that operators on floats and their quantized forms share."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._windows import AxisWindow, padded, patches
from onnxsmith._tensors.dtypes import Array

_COLUMN_BYTES = 1 << 22
"""How much of an image's patches is copied out at a time."""


def matrix_product(a: Array, b: Array, call: Call) -> Array:
    """Return `a @ b`."""
    if call.bounds.max_bytes is not None:
        batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
        call.reserve([*batch, *a.shape[-2:-1], *b.shape[1:][-1:]], a.itemsize)
    if b.ndim == 2 and a.ndim > 2 and a.size:
        # One large product is quicker than a stack of small ones.
        return np.asarray(np.dot(a.reshape(-1, a.shape[-1]), b).reshape(a.shape[:-1] + b.shape[1:]))
    return a @ b


def convolved(x: Array, w: Array, slides: Sequence[AxisWindow], group: int, call: Call) -> Array:
    """Return the convolution of an image with filters, as a product with its patches."""
    (batch, channels), (filters, per_group) = x.shape[:2], w.shape[:2]
    if group < 1 or channels != per_group * group or filters % group:
        raise ValueError(f"filters of the shape {list(w.shape)} in {group} groups do not suit {channels} channels")
    rows, *others = (slide.positions for slide in slides)
    depth, row_size = prod(w.shape[1:]), prod(others)
    call.reserve([batch, max(filters, group * depth), rows, *others], x.itemsize)
    view = patches(padded(x, slides, 0, call), slides)
    weights = w.reshape(group, filters // group, depth)
    result = np.empty((batch, group, filters // group, rows * row_size), x.dtype)
    is_pointwise = depth == per_group
    step = max(rows if is_pointwise else _COLUMN_BYTES // max(batch * group * depth * row_size * x.itemsize, 1), 1)
    for first in range(0, rows, step):
        last = min(first + step, rows)
        part = view[(slice(None),) * x.ndim + (slice(first, last),)]
        columns = part.reshape(batch, group, depth, (last - first) * row_size)
        np.matmul(weights, columns, out=result[..., first * row_size : last * row_size])
    return result.reshape(batch, filters, rows, *others)
