"""Pooling, one axis after the other."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints, along, listed, on_axis
from onnxsmith._evaluation.kernels._windows import AxisWindow, padded, patches, per_axis, windows
from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.expression_helpers import lowest

_FEW_TAPS = 16
"""Up to here, combining whole slices is quicker than numpy's reduction along a short axis."""


def _pooled(x: Array, slides: Sequence[AxisWindow], combine: np.ufunc, filling: Any, call: Call) -> Array:
    call.reserve([*x.shape[:2], *(slide.positions * slide.taps for slide in slides)], 1)
    x = padded(x, slides, filling, call)
    for axis, slide in enumerate(slides, 2):
        if slide.taps <= _FEW_TAPS or not slide.positions:
            firsts = range(0, slide.span, slide.dilation) if slide.positions else [0]
            length = slide.positions * slide.stride
            x = reduce(combine, [x[along(axis, slice(first, first + length, slide.stride))] for first in firsts])
        else:
            view = np.lib.stride_tricks.sliding_window_view(x[along(axis, slice(slide.reach))], slide.span, axis)
            x = combine.reduce(view[along(axis, slice(None, None, slide.stride))][..., :: slide.dilation], -1)
    return x


@widened
def average_pool(
    x: Array,
    *,
    auto_pad: str,
    ceil_mode: int,
    count_include_pad: int,
    dilations: Ints | None,
    kernel_shape: Ints,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    slides = windows(x.shape[2:], kernel_shape, pads, strides, dilations, auto_pad, ceil_mode)
    totals = _pooled(x, slides, np.add, 0, call)
    counts = np.ones((), x.dtype)
    for axis, slide in enumerate(slides, 2):
        first, end = (-slide.before, x.shape[axis] + slide.after) if count_include_pad else (0, x.shape[axis])
        indices = slide.indices()
        counts = counts * on_axis(((first <= indices) & (indices < end)).sum(1, x.dtype), axis, x.ndim)
    return totals / np.maximum(counts, 1)


@widened
def lp_pool(
    x: Array,
    *,
    auto_pad: str,
    ceil_mode: int,
    dilations: Ints | None,
    kernel_shape: Ints,
    p: int,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    slides = windows(x.shape[2:], kernel_shape, pads, strides, dilations, auto_pad, ceil_mode)
    return _pooled(np.abs(x) ** p, slides, np.add, 0, call) ** (1 / p)


@widened
def max_pool(
    x: Array,
    *,
    auto_pad: str,
    ceil_mode: int,
    dilations: Ints | None,
    kernel_shape: Ints,
    pads: Ints | None,
    storage_order: int,
    strides: Ints | None,
    call: Call,
) -> Array | tuple[Array, Array]:
    slides = windows(x.shape[2:], kernel_shape, pads, strides, dilations, auto_pad, ceil_mode)
    peaks = _pooled(x, slides, np.maximum, lowest(x.dtype), call)
    if call.output_count == 1:
        return peaks
    call.reserve(shape := [*x.shape[:2], prod(kernel_shape), *peaks.shape[2:]], 8)
    places = np.arange(x.size).reshape(x.shape[:2] + x.shape[:1:-1] if storage_order else x.shape)
    if storage_order:
        places = places.transpose(0, 1, *range(x.ndim - 1, 1, -1))
    values = patches(padded(x, slides, 0, call), slides).reshape(shape)
    places = patches(padded(places, slides, -1, call), slides).reshape(shape)
    is_peak = ((values == peaks[:, :, None]) | (values != values)) & (places >= 0)
    return peaks, np.take_along_axis(places, is_peak.argmax(2, keepdims=True), 2).squeeze(2)


def max_unpool(
    x: Array,
    indices: Array,
    output_shape: Array | None,
    *,
    kernel_shape: Ints,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    count = len(kernel_shape)
    pads, strides = per_axis("pads", pads, 2 * count, 0), per_axis("strides", strides, count, 1)
    shape = list(x.shape[:2])
    for axis, (size, taps, stride) in enumerate(zip(x.shape[2:], kernel_shape, strides, strict=True)):
        shape.append((size - 1) * stride + taps - pads[axis] - pads[count + axis])
    call.reserve(shape := shape if output_shape is None else listed(output_shape), x.itemsize)
    result = np.zeros(shape, x.dtype)
    if indices.shape != x.shape or (indices < 0).any():
        raise ValueError("I must have an index that is not negative for each element of X")
    result.reshape(-1)[indices] = x
    return result


def _spatial_axes(x: Array) -> tuple[int, ...]:
    return tuple(range(2, x.ndim))


@widened
def global_average_pool(x: Array) -> Array:
    return np.add.reduce(x, _spatial_axes(x), keepdims=True) / prod(x.shape[2:])


@widened
def global_max_pool(x: Array) -> Array:
    return np.asarray(x.max(_spatial_axes(x), keepdims=True))


@widened
def global_lp_pool(x: Array, *, p: int) -> Array:
    return np.asarray((np.abs(x, dtype=np.float64) ** p).sum(_spatial_axes(x), keepdims=True) ** (1 / p))
