"""The cache of an attention layer. Attention itself runs through its body."""

from __future__ import annotations

import numpy as np

from onnxsmith._evaluation.kernels._arguments import axis_of
from onnxsmith._tensors.dtypes import Array


def tensor_scatter(past_cache: Array, update: Array, write_indices: Array | None, *, axis: int, mode: str) -> Array:
    axis = axis_of(axis, past_cache.ndim)
    if axis == 0:
        raise ValueError("the axis cannot be that of the batch")
    present = past_cache.copy()
    cache, rows = np.moveaxis(present, axis, 1), np.moveaxis(update, axis, 1)
    if len(rows) != len(cache) or rows.shape[1] > cache.shape[1] or rows.shape[2:] != cache.shape[2:]:
        raise ValueError(f"an update of the shape {list(update.shape)} does not fit a cache of {list(present.shape)}")
    starts = np.zeros(len(cache), np.int64) if write_indices is None else write_indices.reshape(len(cache))
    places = starts[:, None] + np.arange(rows.shape[1])
    if mode == "circular":
        places %= cache.shape[1]
    elif (starts < 0).any():
        raise ValueError("a write index is negative")
    cache[np.arange(len(cache))[:, None], places] = rows
    return present
