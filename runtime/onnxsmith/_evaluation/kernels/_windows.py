"""A window that slides over the spatial axes of a tensor of shape [N, C, ...]."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints
from onnxsmith._tensors.dtypes import Array


class AxisWindow(NamedTuple):
    """A window along one axis."""

    taps: int
    stride: int
    dilation: int
    before: int
    after: int
    positions: int

    @property
    def span(self) -> int:
        """From the first tap to the last."""
        return (self.taps - 1) * self.dilation + 1

    @property
    def reach(self) -> int:
        """The length that all positions cover, padding included."""
        return max((self.positions - 1) * self.stride + self.span, 0)

    def indices(self) -> Array:
        """The index of each position's taps in the axis without padding, as [positions, taps]."""
        return (np.arange(self.positions) * self.stride - self.before)[:, None] + np.arange(self.taps) * self.dilation


def per_axis(name: str, values: Ints | None, count: int, least: int) -> Ints:
    """Return an attribute of `count` numbers, which are `least` by default and never lower."""
    if values and (len(values) != count or min(values) < least):
        raise ValueError(f"{name} is {list(values)}, but must be {count} numbers of at least {least}")
    return values or (least,) * count


def windows(
    sizes: Ints,
    kernel_shape: Ints,
    pads: Ints | None,
    strides: Ints | None,
    dilations: Ints | None,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
) -> list[AxisWindow]:
    """Return the window on each axis of an image of these sizes."""
    count = len(sizes)
    if len(kernel_shape) != count or min(kernel_shape, default=0) < 1:
        raise ValueError(f"the kernel {list(kernel_shape)} does not suit an image of the sizes {list(sizes)}")
    pads = per_axis("pads", pads if auto_pad == "NOTSET" else None, 2 * count, 0)
    strides, dilations = per_axis("strides", strides, count, 1), per_axis("dilations", dilations, count, 1)
    found = []
    for size, taps, stride, dilation, before, after in zip(
        sizes, kernel_shape, strides, dilations, pads[:count], pads[count:], strict=True
    ):
        span = (taps - 1) * dilation + 1
        room = size + before + after - span
        if auto_pad.startswith("SAME"):
            positions = -(-size // stride)
            before, after = halves(max((positions - 1) * stride + span - size, 0), auto_pad)
        elif ceil_mode:
            # The last window may hang over the end, but not start in the padding there.
            positions = -(-min(room + stride, size + before) // stride)
        else:
            # Runtimes round towards zero, so a window that is a little too large still gives a value.
            positions = (room // stride if room >= 0 else -(-room // stride)) + 1
        if positions < 0:
            raise ValueError(f"a window of {span} does not fit an axis of {size}")
        found.append(AxisWindow(taps, stride, dilation, before, after, positions))
    return found


def halves(total: int, auto_pad: str) -> tuple[int, int]:
    """Return the padding before and after. The odd cell comes last only with SAME_UPPER."""
    before = total // 2 if auto_pad == "SAME_UPPER" else total - total // 2
    return before, total - before


def _spatial(index: Sequence[int | slice]) -> tuple[int | slice, ...]:
    return slice(None), slice(None), *index


def padded(x: Array, slides: Sequence[AxisWindow], filling: Any, call: Call) -> Array:
    """Return `x` with as much padding as the windows reach into."""
    sizes = [max(slide.reach, slide.before + size) for slide, size in zip(slides, x.shape[2:], strict=True)]
    if (shape := (*x.shape[:2], *sizes)) == x.shape:
        return x
    call.reserve(shape, x.itemsize)
    result = np.full(shape, filling, x.dtype)
    inner = [slice(slide.before, slide.before + size) for slide, size in zip(slides, x.shape[2:], strict=True)]
    result[_spatial(inner)] = x
    return result


def patches(image: Array, slides: Sequence[AxisWindow]) -> Array:
    """Return a view of a padded image as [N, C, *taps, *positions]."""
    steps = list(zip(slides, image.strides[2:], strict=True))
    shape = [*image.shape[:2], *(slide.taps for slide in slides), *(slide.positions for slide in slides)]
    # A stride that is never taken may be too large for numpy.
    taps = [step * slide.dilation * (slide.taps > 1) for slide, step in steps]
    moves = [step * slide.stride * (slide.positions > 1) for slide, step in steps]
    return np.lib.stride_tricks.as_strided(image, shape, [*image.strides[:2], *taps, *moves], writeable=False)


def overlap_added(blocks: Array, slides: Sequence[AxisWindow], sizes: Ints, call: Call) -> Array:
    """The reverse of `patches`: add blocks of shape [N, C, *taps, *positions] into an image of these sizes."""
    fronts = [max(-slide.before, 0) for slide in slides]
    starts = [max(slide.before, 0) for slide in slides]
    lengths = [
        max(front + s.reach, start + n) for s, front, start, n in zip(slides, fronts, starts, sizes, strict=True)
    ]
    call.reserve(shape := [*blocks.shape[:2], *lengths], blocks.itemsize)
    call.reserve_sequence(prod(slide.taps for slide in slides))
    image = np.zeros(shape, blocks.dtype)
    for tap in product(*(range(slide.taps) for slide in slides)):
        firsts = [front + index * slide.dilation for slide, front, index in zip(slides, fronts, tap, strict=True)]
        target = [slice(at, at + s.positions * s.stride, s.stride) for s, at in zip(slides, firsts, strict=True)]
        image[_spatial(target)] += blocks[_spatial(tap)]
    return image[_spatial([slice(start, start + size) for start, size in zip(starts, sizes, strict=True)])]
