"""Preparing features."""

from __future__ import annotations

from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Floats, Ints
from onnxsmith._evaluation.kernels._scores import feature_rows
from onnxsmith._tensors.dtypes import Array


def array_feature_extractor(x: Array, indices: Array, *, call: Call) -> Array:
    call.reserve([*x.shape[:-1], indices.size], x.itemsize)
    return np.atleast_2d(x).take(indices.ravel(), -1)


def feature_vectorizer(*inputs: Array, inputdimensions: Ints, call: Call) -> Array:
    parts = [np.atleast_2d(x) for x in inputs]
    call.reserve(shape := [len(parts[0]), sum(inputdimensions)], 4)
    result, start = np.zeros(shape, np.float32), 0
    for part, width in zip(parts, inputdimensions, strict=True):
        kept = part.reshape(len(part), np.prod(part.shape[1:]))[:, :width]
        result[:, start : start + kept.shape[1]] = kept
        start += width
    return result


def _by_feature(values: Floats, x: Array, dtype: Any = None) -> Array:
    """One value for all features, or one for each."""
    return np.broadcast_to(np.array(values, dtype), x.shape)


def imputer(
    x: Array,
    *,
    imputed_value_floats: Floats | None,
    imputed_value_int64s: Ints | None,
    replaced_value_float: float,
    replaced_value_int64: int,
) -> Array:
    if x.dtype.kind == "f":
        values, is_missing = (
            imputed_value_floats,
            np.isnan(x) if np.isnan(replaced_value_float) else x == replaced_value_float,
        )
    else:
        values, is_missing = imputed_value_int64s, x == replaced_value_int64
    if not values:
        raise ValueError(f"it has no imputed values for an input of {x.dtype}")
    return np.where(is_missing, _by_feature(values, x), x)


def normalizer(x: Array, *, norm: str) -> Array:
    rows = feature_rows(x).astype(np.float64)
    divisor = rows.max(1, keepdims=True) if norm == "MAX" else np.linalg.norm(rows, int(norm[1]), 1, keepdims=True)
    return (rows / np.where(divisor == 0, 1, divisor)).reshape(x.shape)


def scaler(x: Array, *, offset: Floats | None, scale: Floats | None) -> Array:
    # Trees that follow compare with thresholds, so the rounding must be that of the input's own type.
    dtype: Any = np.float64 if x.dtype == np.float64 else np.float32
    shift, factor = (_by_feature(values, x, dtype) for values in (offset or [0], scale or [1]))
    return np.asarray((x.astype(dtype, copy=False) - shift) * factor)
