"""Reading an image between its pixels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._tensors.dtypes import Array

Taps = list[tuple[Array, Array]]
"""The pixels around some coordinates along one axis: each one's index and weight."""

RADIUS = {"linear": 1, "cubic": 2}
"""How far from a coordinate a pixel still has weight."""


def weight_at(distance: Array, mode: str, cubic_coefficient: float = -0.75) -> Array:
    """Return the weight of a pixel at this distance from the coordinate."""
    d, a = np.abs(distance), cubic_coefficient
    if mode == "linear":
        return np.asarray(np.maximum(1 - d, 0))
    return np.where(d <= 1, ((a + 2) * d - (a + 3)) * d * d + 1, np.where(d < 2, a * (((d - 5) * d + 8) * d - 4), 0))


def taps_around(coordinates: Array, mode: str) -> Taps:
    """Return the pixels that count for each coordinate. Their indices are still floats, and may lie outside."""
    if mode == "nearest":
        return [(np.rint(coordinates), np.ones_like(coordinates))]
    pixels = [np.floor(coordinates) + offset for offset in range(1 - RADIUS[mode], RADIUS[mode] + 1)]
    return [(pixel, weight_at(coordinates - pixel, mode)) for pixel in pixels]


def weighted_corners(image: Array, taps: Sequence[Taps], call: Call) -> Iterator[Array]:
    """Yield, as [N, C, points], the terms whose sum is the image at some points. Outside it is zero.

    `taps` has those of each spatial axis, in the shape [N, points].
    """
    batch, channels, *sizes = image.shape
    call.reserve([prod(map(len, taps)), batch, channels, taps[0][0][0].shape[-1]], 8)
    call.reserve_sequence(prod(map(len, taps)))
    flat = image.reshape(batch, channels, prod(sizes))
    for corner in product(*taps):
        index: Any = 0
        weight: Any = 1
        is_inside: Any = True
        for size, (pixel, share) in zip(sizes, corner, strict=True):
            is_inside = is_inside & (pixel >= 0) & (pixel < size)
            index, weight = index * size + np.where(is_inside, pixel, 0).astype(np.intp), weight * share
        yield np.where(is_inside[:, None], np.take_along_axis(flat, index[:, None], 2) * weight[:, None], 0)
