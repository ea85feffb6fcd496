"""Activations that one numpy expression does not do, or not precisely."""

from __future__ import annotations

from collections.abc import Callable
from math import pi, sqrt

import numpy as np

from onnxsmith._evaluation.kernels._arguments import axis_of, on_axis
from onnxsmith._evaluation.kernels.ai_onnx.shapes import flatten
from onnxsmith._evaluation.kernels.ai_onnx.transcendental import erf
from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array


@widened
def gelu(x: Array, *, approximate: str) -> Array:
    curve = np.tanh(sqrt(2 / pi) * (x + 0.044715 * x * x * x)) if approximate == "tanh" else erf(x * sqrt(0.5))
    curve += 1
    curve *= x
    return curve * 0.5


def _below_the_peak(x: Array, axis: int) -> Array:
    shifted: Array = x - np.maximum.reduce(x, axis_of(axis, x.ndim), keepdims=True, initial=-np.inf)
    return shifted


@widened
def softmax(x: Array, *, axis: int) -> Array:
    shares = _below_the_peak(x, axis)
    np.exp(shares, out=shares)
    shares /= np.add.reduce(shares, axis, keepdims=True)
    return shares


@widened
def log_softmax(x: Array, *, axis: int) -> Array:
    shifted = _below_the_peak(x, axis)
    # The peak's own 1 stays out of the sum, or it would swallow the small terms.
    is_peak = shifted == 0
    shares = np.exp(shifted)
    shares -= is_peak
    others = shares.sum(axis, keepdims=True)
    shifted -= np.log1p(others + (is_peak.sum(axis, x.dtype, keepdims=True) - 1))
    return shifted


@widened
def hardmax(x: Array, *, axis: int) -> Array:
    axis = axis_of(axis, x.ndim)
    return x.argmax(axis, keepdims=True) == on_axis(np.arange(x.shape[axis]), axis, x.ndim) if x.size else x


def _over_trailing_axes(kernel: Callable[..., Array], x: Array, axis: int) -> Array:
    """Before version 13, all axes from `axis` on count as one."""
    return kernel(flatten(x, axis=axis), axis=1).reshape(x.shape)


def softmax_1(x: Array, *, axis: int) -> Array:
    return _over_trailing_axes(softmax, x, axis)


def log_softmax_1(x: Array, *, axis: int) -> Array:
    return _over_trailing_axes(log_softmax, x, axis)


def hardmax_1(x: Array, *, axis: int) -> Array:
    return _over_trailing_axes(hardmax, x, axis)
