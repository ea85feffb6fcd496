"""The reductions that their plain formulas would overflow in."""

from __future__ import annotations

import numpy as np

from onnxsmith._evaluation.kernels._arguments import Ints
from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.expression_helpers import reduced_axes


@widened
def reduce_mean(data: Array, axes: Array | Ints | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    axis = reduced_axes(axes, noop_with_empty_axes)
    mean: Array = np.asarray(np.mean(data, axis, np.float64, keepdims=True))
    if data.dtype == np.float64 and not np.isfinite(mean).all():
        # No array is so long that its sum overflows after this division.
        mean = np.where(np.isfinite(mean), mean, np.mean(data / 2.0**64, axis, keepdims=True) * 2.0**64)
    return mean if keepdims else mean.squeeze(axis)


@widened
def reduce_l2(data: Array, axes: Array | Ints | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    axis = reduced_axes(axes, noop_with_empty_axes)
    if data.dtype == np.float64:
        # No wider type holds the squares. Scaling by a power of two rounds nothing.
        _, exponent = np.frexp(np.max(np.abs(data), axis, keepdims=True, initial=0))
        length = np.ldexp(np.sqrt(np.sum(np.square(np.ldexp(data, -exponent)), axis, keepdims=True)), exponent)
    else:
        length = np.sqrt(np.sum(np.square(data, dtype=np.float64), axis, keepdims=True))
    return np.asarray(length if keepdims else length.squeeze(axis))


@widened
def reduce_log_sum_exp(data: Array, axes: Array | Ints | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    values, axis = data if data.dtype.kind == "f" else data.astype(np.float64), reduced_axes(axes, noop_with_empty_axes)
    peak = np.max(values, axis, keepdims=True, initial=-np.inf)
    peak = np.where(np.isfinite(peak), peak, 0)
    result: Array = np.log(np.sum(np.exp(values - peak), axis, keepdims=True)) + peak
    return result if keepdims else result.squeeze(axis)
