"""Cutting tensors apart, joining and padding them."""

from __future__ import annotations

from itertools import accumulate
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints, along, axis_of, listed, on_axis, zero_of
from onnxsmith._tensors.dtypes import Array

_TO_THE_END = (2**31 - 1, 2**63 - 1)
"""onnxruntime reads these ends so in either direction, and exporters rely on it."""


def concat(*inputs: Array, axis: int, call: Call) -> Array:
    if call.bounds.max_bytes is not None:
        call.reserve([sum(each.size for each in inputs)], inputs[0].itemsize)
    return np.concatenate(inputs, axis)


def split(x: Array, split: Array | Ints | None, *, axis: int, num_outputs: int | None, call: Call) -> tuple[Array, ...]:
    axis, count = axis_of(axis, x.ndim), call.output_count
    length = x.shape[axis]
    if num_outputs not in (None, count):
        raise ValueError(f"num_outputs is {num_outputs}, but the node has {count} outputs")
    if split is not None and len(split):
        sizes = listed(split)
    elif num_outputs is None:
        sizes = [length // count] * count
    else:
        most = -(-length // count)
        sizes = [min(most, max(length - index * most, 0)) for index in range(count)]
    if len(sizes) != count:
        raise ValueError(f"split has {len(sizes)} sizes, but the node has {count} outputs")
    return tuple(parts_of(x, sizes, axis))


def parts_of(x: Array, sizes: Ints, axis: int) -> list[Array]:
    """Return the consecutive parts that have these sizes along an axis."""
    if sum(sizes) != x.shape[axis] or min(sizes, default=0) < 0:
        raise ValueError(f"an axis of {x.shape[axis]} cannot be split into the sizes {list(sizes)}")
    return [x[along(axis, slice(end - size, end))] for size, end in zip(sizes, accumulate(sizes), strict=True)]


def slice_(
    data: Array, starts: Array | Ints, ends: Array | Ints, axes: Array | Ints | None, steps: Array | None
) -> Array:
    firsts = listed(starts)
    chosen = range(len(firsts)) if axes is None else listed(axes)
    strides = [1] * len(firsts) if steps is None else listed(steps)
    index = [slice(None)] * data.ndim
    for axis, start, end, step in zip(chosen, firsts, listed(ends), strides, strict=True):
        # Going backward from before the first element, Python takes nothing and ONNX takes that element.
        index[axis] = slice(max(start, -data.shape[axis]), None if end in _TO_THE_END else end, step)
    return data[tuple(index)]


def pad(
    data: Array,
    pads: Array | Ints,
    constant_value: Array | None,
    axes: Array | None,
    *,
    mode: Any,
    value: float | None,
    call: Call,
) -> Array:
    amounts, chosen = listed(pads), range(data.ndim) if axes is None else listed(axes)
    if len(amounts) != 2 * len(chosen):
        raise ValueError(f"pads has {len(amounts)} numbers for {len(chosen)} axes")
    widths = [(0, 0)] * data.ndim
    for axis, before, after in zip(chosen, amounts, amounts[len(chosen) :], strict=False):
        widths[axis] = before, after
    sizes = [size + before + after for size, (before, after) in zip(data.shape, widths, strict=True)]
    if min(sizes, default=0) < 0:
        raise ValueError(f"the pads {amounts} remove more than the shape {list(data.shape)} has")
    call.reserve(sizes, data.itemsize)
    kept = data[
        tuple(
            slice(max(-before, 0), max(size + min(after, 0), 0))
            for size, (before, after) in zip(data.shape, widths, strict=True)
        )
    ]
    added = [(max(before, 0), max(after, 0)) for before, after in widths]
    if mode != "constant":
        call.reserve([size + sum(pair) for size, pair in zip(kept.shape, added, strict=True)], data.itemsize)
        return np.pad(kept, added, mode) if data.ndim else data
    given = value if constant_value is None or not constant_value.size else constant_value.flat[0]
    result = np.full(sizes, zero_of(data.dtype) if given is None else given, data.dtype)
    result[tuple(slice(before, before + size) for size, (before, _) in zip(np.shape(kept), added, strict=True))] = kept
    return result


def compress(x: Array, condition: Array, *, axis: int | None) -> Array:
    return np.compress(condition, x, axis)


def reverse_sequence(x: Array, sequence_lens: Array, *, batch_axis: int, time_axis: int) -> Array:
    if sequence_lens.shape != (x.shape[batch_axis],) or (sequence_lens < 0).any():
        raise ValueError("sequence_lens must have a length for each entry of the batch")
    times, lengths = (
        on_axis(np.arange(x.shape[time_axis]), time_axis, x.ndim),
        on_axis(sequence_lens, batch_axis, x.ndim),
    )
    return np.take_along_axis(x, np.where(times < lengths, lengths - 1 - times, times), time_axis)
