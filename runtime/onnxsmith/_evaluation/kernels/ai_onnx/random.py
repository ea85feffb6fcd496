"""Random draws. They follow the distribution, and no runtime's sequence of numbers."""

from __future__ import annotations

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints, dtype_of, scalar
from onnxsmith._evaluation.precision import widen, widened
from onnxsmith._tensors.dtypes import Array, element_type_of


def random_normal(*, dtype: int, mean: float, scale: float, seed: float | None, shape: Ints, call: Call) -> Array:
    call.reserve(shape, 8)
    return call.generator(seed).normal(mean, scale, shape).astype(dtype_of(dtype))


def random_uniform(*, dtype: int, high: float, low: float, seed: float | None, shape: Ints, call: Call) -> Array:
    call.reserve(shape, 8)
    return call.generator(seed).uniform(low, high, shape).astype(dtype_of(dtype))


def random_normal_like(
    x: Array, *, dtype: int | None, mean: float, scale: float, seed: float | None, call: Call
) -> Array:
    code = dtype or element_type_of(x.dtype).code
    return random_normal(dtype=code, mean=mean, scale=scale, seed=seed, shape=x.shape, call=call)


def random_uniform_like(
    x: Array, *, dtype: int | None, high: float, low: float, seed: float | None, call: Call
) -> Array:
    code = dtype or element_type_of(x.dtype).code
    return random_uniform(dtype=code, high=high, low=low, seed=seed, shape=x.shape, call=call)


@widened
def multinomial(x: Array, *, dtype: int, sample_size: int, seed: float | None, call: Call) -> Array:
    batch, classes = x.shape
    call.reserve([batch, max(sample_size, classes)], 8)
    totals = np.exp(x - x.max(1, keepdims=True)).cumsum(1, np.float64)
    draws = call.generator(seed).uniform(size=(batch, sample_size)) * totals[:, -1:]
    for row, limits in zip(draws, totals[:, :-1], strict=True):
        row[:] = limits.searchsorted(row, "right")
    return np.asarray(draws, dtype_of(dtype))


def dropout(
    data: Array, ratio: Array | float | None, training_mode: Array | None, *, seed: int | None, call: Call
) -> Array | tuple[Array, Array]:
    share = 0.5 if ratio is None else scalar(widen(ratio))
    if training_mode is None or not training_mode.item() or share == 0:
        return data if call.output_count == 1 else (data, np.ones(data.shape, bool))
    if not 0 <= share < 1:
        raise ValueError(f"ratio is {share}, but must be at least 0 and below 1")
    kept = np.asarray(call.generator(seed).uniform(size=data.shape) >= share)
    return widen(data) * kept / (1 - share), kept
