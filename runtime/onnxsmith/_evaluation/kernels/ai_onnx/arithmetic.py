"""Arithmetic that one numpy expression does not do."""

from __future__ import annotations

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.precision import widen, widened
from onnxsmith._tensors.dtypes import Array


@widened
def pow_(x: Array, y: Array, *, call: Call) -> Array:
    call.reserve_broadcast(x, y)
    if x.dtype.kind == "f":
        # A 64-bit exponent would make numpy compute in doubles, and a small power is quicker by multiplying.
        power = y.item() if y.size == 1 and y.ndim <= x.ndim else None
        return x * x if power == 2 else x * x * x if power == 3 else np.power(x, y if power is None else float(power))
    if y.dtype.kind not in "iu":
        return np.asarray(np.power(x, widen(y).astype(np.float64)))
    # numpy refuses negative powers of integers. Truncated, all are zero but those of 1 and -1.
    whole = np.power(x.astype(np.uint64), np.abs(y).astype(np.uint64)).astype(x.dtype)
    return np.where((y < 0) & (np.abs(x) != 1), 0, whole)
