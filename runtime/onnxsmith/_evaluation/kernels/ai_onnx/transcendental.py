"""The functions that numpy lacks."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array

_SATURATION = 4.5
"""From here on, erf is 1 in float32."""
_BLOCK = 1 << 15
"""Elements at a time, so that the passes over them stay in the cache."""


@cache
def _coefficients() -> Array:
    """Those of the polynomial p, highest first, for which tanh(x * p(x * x)) is erf(x) to within float32's rounding."""
    x = np.linspace(1e-3, _SATURATION, 400)
    target = np.array([math.erf(each) for each in x])
    # Each point counts by how far an error there moves the result, relative to it.
    fit: Array = np.polyfit(x * x, np.arctanh(target) / x, 6, w=x * (1 - target**2) / target + 1e-6)
    return fit.astype(np.float32)


@widened
def erf(x: Array) -> Array:
    if x.dtype != np.float32:
        return np.array([*map(math.erf, x.ravel().tolist())]).reshape(x.shape)
    first, *others = _coefficients()
    result = np.minimum(np.maximum(x.ravel(), -_SATURATION), _SATURATION)
    for start in range(0, result.size, _BLOCK):
        block = result[start : start + _BLOCK]
        square = block * block
        total = square * first
        for coefficient in others[:-1]:
            total += coefficient
            total *= square
        total += others[-1]
        total *= block
        np.tanh(total, out=block)
    return result.reshape(x.shape)
