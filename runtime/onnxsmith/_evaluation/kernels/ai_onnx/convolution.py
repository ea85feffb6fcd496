"""Convolutions, as matrix products."""

from __future__ import annotations

from functools import reduce
from math import prod

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints, listed, on_axis
from onnxsmith._evaluation.kernels._products import convolved, matrix_product
from onnxsmith._evaluation.kernels._sampling import taps_around, weighted_corners
from onnxsmith._evaluation.kernels._windows import AxisWindow, halves, overlap_added, per_axis, windows
from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array


def _biased(y: Array, bias: Array | None) -> Array:
    if bias is not None:
        if bias.size != y.shape[1]:
            raise ValueError(f"B has {bias.size} elements for {y.shape[1]} channels")
        y += on_axis(bias, 1, y.ndim)
    return y


@widened
def conv(
    x: Array,
    w: Array,
    bias: Array | None,
    *,
    auto_pad: str,
    dilations: Ints | None,
    group: int,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    slides = windows(x.shape[2:], w.shape[2:], pads, strides, dilations, auto_pad)
    return _biased(convolved(x, w, slides, group, call), bias)


@widened
def conv_transpose(
    x: Array,
    w: Array,
    bias: Array | None,
    *,
    auto_pad: str,
    dilations: Ints | None,
    group: int,
    output_padding: Ints | None,
    output_shape: Ints | None,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    (batch, channels, *sizes), (_, per_group, *kernel) = x.shape, w.shape
    count = len(sizes)
    pads = per_axis("pads", pads if auto_pad == "NOTSET" else None, 2 * count, 0)
    strides, dilations = per_axis("strides", strides, count, 1), per_axis("dilations", dilations, count, 1)
    slides, grown = [], []
    for axis, extra in enumerate(per_axis("output_padding", output_padding, count, 0)):
        slide = AxisWindow(kernel[axis], strides[axis], dilations[axis], pads[axis], pads[count + axis], sizes[axis])
        full = slide.reach + extra
        if output_shape or auto_pad.startswith("SAME"):
            # Some exporters put the batch and the channels in front.
            wanted = output_shape[axis - count] if output_shape else min(full, sizes[axis] * slide.stride)
            before, _ = halves(max(full - wanted, 0), auto_pad)
            slide = slide._replace(before=before, after=full - wanted - before)
        slides.append(slide)
        grown.append(full - slide.before - slide.after)
    if min(grown) < 0:
        raise ValueError(f"the output would have the sizes {grown}")
    weights = w.reshape(group, channels // group, per_group * prod(kernel)).swapaxes(1, 2)
    blocks = matrix_product(weights, x.reshape(batch, group, channels // group, prod(sizes)), call)
    return _biased(overlap_added(blocks.reshape(batch, group * per_group, *kernel, *sizes), slides, grown, call), bias)


@widened
def deform_conv(
    x: Array,
    w: Array,
    offset: Array,
    bias: Array | None,
    mask: Array | None,
    *,
    dilations: Ints | None,
    group: int,
    offset_group: int,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    (batch, channels, *sizes), (filters, _, *kernel) = x.shape, w.shape
    slides, count = windows(sizes, kernel, pads, strides, dilations), len(sizes)
    positions, parts = [slide.positions for slide in slides], batch * offset_group
    call.reserve([parts, *kernel, *positions], 8)
    shifts = np.moveaxis(offset.reshape(parts, *kernel, count, *positions), 1 + count, 0)
    taps = []
    for axis, (slide, shift) in enumerate(zip(slides, shifts, strict=True)):
        regular = np.expand_dims(slide.indices().T, [each for each in range(2 * count) if each % count != axis])
        taps.append(taps_around((shift + regular.astype(x.dtype)).reshape(parts, prod(shift.shape[1:])), "linear"))
    columns = reduce(np.add, weighted_corners(x.reshape(parts, channels // offset_group, *sizes), taps, call))
    if mask is not None:
        columns *= mask.reshape(parts, 1, columns.shape[-1])
    depth = prod(w.shape[1:])
    y = matrix_product(
        w.reshape(group, filters // group, depth), columns.reshape(batch, group, depth, prod(positions)), call
    )
    return _biased(y.reshape(batch, filters, *positions), bias)


@widened
def col2im(
    x: Array,
    image_shape: Array,
    block_shape: Array,
    *,
    dilations: Ints | None,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    sizes, block = listed(image_shape), listed(block_shape)
    slides = windows(sizes, block, pads, strides, dilations)
    blocks = x.reshape(len(x), x.shape[1] // prod(block), *block, *(slide.positions for slide in slides))
    return overlap_added(blocks, slides, sizes, call)
