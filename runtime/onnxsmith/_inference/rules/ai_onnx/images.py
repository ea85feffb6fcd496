"""Shape rules of ai.onnx: images."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from onnxsmith._inference.contents import to_single
from onnxsmith._inference.dims import Dim
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._axes import elements_for_axes, input_shape, with_axes
from onnxsmith._inference.rules._checks import expect, shape_of_rank
from onnxsmith._inference.rules._windows import per_axis
from onnxsmith._inference.values import Element, TensorType, tensor

_LARGEST_DENOMINATOR = 1024


_LARGEST_SCALE = 2.0**63


def grid_sample(node: Node) -> TensorType:
    """An image's channels at each point of a grid."""
    rank = len(shape_of_rank(node, 1 if node.tensor(0).dims is None else 0, 3))
    batch, channels, *_ = node.shape(0, rank)
    grids, *sizes, coordinates = node.shape(1, rank)
    node.unify(coordinates, rank - 2, "the coordinates of a grid point and the spatial axes")
    return node.tensor(0).with_shape((node.unify(batch, grids, "the batch sizes of X and the grid"), channels, *sizes))


def affine_grid(node: Node) -> TensorType:
    """The coordinates of each point of a flat or solid image."""
    expect(node, "size", None)
    batch, axes, _ = node.shape("theta", 3)
    size = node.fresh_shape(axes + 2) if node.values("size") is None and isinstance(axes, int) else node.sizes("size")
    node.require(len(size) in (4, 5), f"size has {len(size)} elements, but must have 4 or 5")
    expect(node, "theta", None, len(size) - 2, len(size) - 1)
    return tensor((node.unify(batch, size[0], "the batch sizes of theta and size"), *size[2:], len(size) - 2))


def max_roi_pool(node: Node) -> TensorType:
    """A grid of maxima for each region, whose row starts with its image's index."""
    expect(node, "rois", None, 5)
    return tensor((node.shape("rois", 2)[0], node.shape("X", 4)[1], *per_axis(node, "pooled_shape", 2, 1)))


def resize(node: Node) -> TensorType:
    """An input scaled by factors or to sizes, on all axes or on some."""
    given = [name for name in ("scales", "sizes") if node.has(name) and node.values(name) != ()]
    for name in given:
        expect(node, name, None)
    # Of two that are given, one whose length is unknown must be empty.
    known = [name for name in given if node.values(name) is not None]
    node.require(bool(given) and len(known) < 2, "exactly one of scales and sizes must be given and not empty")
    key = (known or given)[0]
    shape = input_shape(node, key, 1)
    axes = node.axes(node.attribute("axes") or range(len(shape)), len(shape))
    values = elements_for_axes(node, key, len(axes))
    old = [shape[axis] for axis in axes]
    if key == "sizes":
        new = _fitted(node, old, [node.size(value) for value in values])
    else:
        new = [_scaled(node, size, scale) for size, scale in zip(old, _uncropped(node, values), strict=True)]
    return with_axes(shape, axes, new)


def upsample(node: Node) -> TensorType:
    """Images scaled by a factor each for height and width."""
    batch, channels, height, width = node.shape("X", 4)
    height = _scaled(node, height, node.attribute("height_scale"))
    return tensor((batch, channels, height, _scaled(node, width, node.attribute("width_scale"))))


def _uncropped(node: Node, scales: Sequence[Element]) -> Sequence[Element]:
    """Forgets the scale of each cropped axis: the specification scales the crop, runtimes the whole."""
    if node.attribute("coordinate_transformation_mode") != "tf_crop_and_resize":
        return scales
    roi = node.floats("roi") or ()
    return [scale if roi[axis :: len(scales)] == (0, 1) else None for axis, scale in enumerate(scales)]


def _scaled(node: Node, size: Dim, scale: Element) -> Dim:
    if not isinstance(scale, int | float):
        return node.fresh()
    node.require(0 < scale < _LARGEST_SCALE, f"a scale must be positive and finite, but is {scale}")
    if scale == 1:
        return size
    if isinstance(size, int):
        # 10 times 0.7 is 7 in float32, as runtimes have it, but just under 7 by the specification.
        scaled = math.floor(size * scale)
        return scaled if scaled == math.floor(to_single(to_single(size) * scale)) else node.fresh()
    ratio = Fraction(scale).limit_denominator(_LARGEST_DENOMINATOR)
    grown = size * ratio.numerator
    # A scale such as 1/3 is inexact. Rounded down it may lose an element; rounded up, it cannot gain one
    # on any axis that float32 counts exactly, unless the numerator magnifies the error.
    rounded_up = scale > ratio and to_single(float(ratio)) == scale
    if ratio == scale or (rounded_up and (ratio.numerator == 1 or grown % ratio.denominator == 0)):
        return grown // ratio.denominator
    return node.fresh()


def _fitted(node: Node, old: Sequence[Dim], wanted: Sequence[Dim]) -> Sequence[Dim]:
    """The sizes that `keep_aspect_ratio_policy` makes of `wanted`."""
    policy = node.attribute("keep_aspect_ratio_policy", "stretch")
    if policy == "stretch" or len(old) < 2:
        return wanted
    pairs = [(a, b) for a, b in zip(old, wanted, strict=True) if isinstance(a, int) and isinstance(b, int) and a]
    if len(pairs) < len(old):
        return node.fresh_shape(len(old))
    scale = (min if policy == "not_larger" else max)(to_single(target / size) for size, target in pairs)
    return [math.floor(to_single(scale * size) + 0.5) for size, _ in pairs]
