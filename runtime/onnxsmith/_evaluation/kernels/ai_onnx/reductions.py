"""The reduction that its plain formula would overflow in."""

from __future__ import annotations

import numpy as np

from onnxsmith._evaluation.kernels._arguments import Ints
from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.expression_helpers import reduced_axes


@widened
def reduce_log_sum_exp(data: Array, axes: Array | Ints | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    values, axis = data if data.dtype.kind == "f" else data.astype(np.float64), reduced_axes(axes, noop_with_empty_axes)
    peak = np.max(values, axis, keepdims=True, initial=-np.inf)
    peak = np.where(np.isfinite(peak), peak, 0)
    result: Array = np.log(np.sum(np.exp(values - peak), axis, keepdims=True)) + peak
    return result if keepdims else result.squeeze(axis)
