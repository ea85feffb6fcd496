"""Normalisations that have no function body, or that models use too often to run through it."""

from __future__ import annotations

from math import prod

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import axis_of, dtype_of
from onnxsmith._evaluation.precision import widen, widened
from onnxsmith._tensors.dtypes import Array


def _moments(x: Array, axes: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """The mean, a new array of the deviations from it, and the variance."""
    count = prod([x.shape[axis] for axis in axes])
    mean = np.add.reduce(x, axes, keepdims=True) / count
    deviations = x - mean
    return mean, deviations, np.add.reduce(deviations * deviations, axes, keepdims=True) / count


def _by_channel(values: Array, x: Array) -> Array:
    """Values for each channel, or before version 9 for each feature, shaped to broadcast with `x`."""
    wide: Array = widen(values)
    return wide.reshape(values.shape + (1,) * (x.ndim - 1 - values.ndim))


def _scaled(deviations: Array, variance: Array, scale: Array, bias: Array, epsilon: float) -> Array:
    deviations *= _by_channel(scale, deviations) / np.sqrt(variance + epsilon)
    deviations += _by_channel(bias, deviations)
    return deviations


@widened
def batch_normalization(
    x: Array,
    scale: Array,
    bias: Array,
    mean: Array,
    var: Array,
    *,
    epsilon: float,
    momentum: float,
    training_mode: int,
    call: Call,
) -> Array | tuple[Array, ...]:
    call.reserve_broadcast(x, *(_by_channel(values, x) for values in (scale, mean, var)))
    if not training_mode:
        return _scaled(x - _by_channel(mean, x), _by_channel(var, x), scale, bias, epsilon)
    centre, deviations, variance = _moments(x, (0, *range(1 + mean.ndim, x.ndim)))
    current = centre.reshape(mean.shape), variance.reshape(var.shape)
    running = [widen(old) * momentum + new * (1 - momentum) for old, new in zip((mean, var), current, strict=True)]
    return _scaled(deviations, variance, scale, bias, epsilon), *running, *current


def batch_normalization_7(
    x: Array, scale: Array, bias: Array, mean: Array, var: Array, *, epsilon: float, momentum: float, call: Call
) -> Array | tuple[Array, ...]:
    """A node that asks for the statistics is in training."""
    training = call.output_count > 1
    return batch_normalization(
        x, scale, bias, mean, var, epsilon=epsilon, momentum=momentum, training_mode=training, call=call
    )


@widened
def instance_normalization(x: Array, scale: Array, bias: Array, *, epsilon: float) -> Array:
    _, deviations, variance = _moments(x, tuple(range(2, x.ndim)))
    return _scaled(deviations, variance, scale.reshape(x.shape[1]), bias, epsilon)


@widened
def layer_normalization(
    x: Array, scale: Array, bias: Array | None, *, axis: int, epsilon: float, stash_type: int, call: Call
) -> Array | tuple[Array, ...]:
    mean, y, variance = _moments(x, tuple(range(axis_of(axis, x.ndim), x.ndim)))
    spread = np.sqrt(variance + epsilon)
    y /= spread
    y *= scale
    if bias is not None:
        y += bias
    return (
        y
        if call.output_count == 1
        else (y, mean.astype(dtype_of(stash_type)), (1 / spread).astype(dtype_of(stash_type)))
    )


@widened
def lp_normalization(x: Array, *, axis: int, p: int) -> Array:
    norm = (np.abs(x, dtype=np.float64) ** p).sum(axis, keepdims=True) ** (1 / p)
    return np.where(norm == 0, 0, x / norm)


@widened
def lrn(x: Array, *, alpha: float, beta: float, bias: float, size: int, call: Call) -> Array:
    if size < 1:
        raise ValueError(f"size is {size}, but must be positive")
    call.reserve([x.size, min(size, x.shape[1])], 1)
    channels, squares, total = x.shape[1], x * x, np.zeros_like(x)
    for shift in range(-min((size - 1) // 2, channels), min(size // 2, channels) + 1):
        first, end = max(-shift, 0), channels - max(shift, 0)
        total[:, first:end] += squares[:, first + shift : end + shift]
    return x / (bias + alpha / size * total) ** beta
