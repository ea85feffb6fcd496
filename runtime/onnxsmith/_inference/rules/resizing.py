"""Scaling, padding and cropping."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from onnxsmith._inference.dims import Dim
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect, expect_single, to_single
from onnxsmith._inference.values import Element, Shape, TensorType, tensor

_LARGEST_DENOMINATOR = 1024
_LARGEST_SCALE = 2.0**63


def resize(node: Node) -> TensorType:
    """An input scaled by factors or to sizes, on all axes or on some."""
    given = [name for name in ("scales", "sizes") if node.has(name) and node.values(name) != ()]
    for name in given:
        expect(node, name, None)
    # Of two that are given, one whose length is unknown must be empty.
    known = [name for name in given if node.values(name) is not None]
    node.require(bool(given) and len(known) < 2, "exactly one of scales and sizes must be given and not empty")
    key = (known or given)[0]
    shape = _shape(node, key, 1)
    axes = node.axes(node.attribute("axes") or range(len(shape)), len(shape))
    values = _elements(node, key, len(axes))
    old = [shape[axis] for axis in axes]
    if key == "sizes":
        new = _fitted(node, old, [node.size(value) for value in values])
    else:
        new = [_scaled(node, size, scale) for size, scale in zip(old, _uncropped(node, values), strict=True)]
    return _updated(shape, axes, new)


def upsample_image(node: Node) -> TensorType:
    """Images scaled by a factor each for height and width."""
    batch, channels, height, width = node.shape("X", 4)
    height = _scaled(node, height, node.attribute("height_scale"))
    return tensor((batch, channels, height, _scaled(node, width, node.attribute("width_scale"))))


def pad(node: Node, key: str = "pads") -> TensorType:
    """An input grown, or cropped, at both ends of its axes by the amounts in `key`."""
    expect_single(node, "constant_value")
    shape = _shape(node, key, 2)
    listed = node.ints("axes") if node.has("axes") else range(len(shape))
    if listed is None:
        return tensor(node.fresh_shape(len(shape)))
    axes = node.axes(listed, len(shape))
    amounts = _elements(node, key, 2 * len(axes))
    padded = [
        node.size(shape[axis] + before + after if isinstance(before, Dim) and isinstance(after, Dim) else None)
        for axis, before, after in zip(axes, amounts, amounts[len(axes) :], strict=False)
    ]
    return _updated(shape, axes, padded)


def crop_or_pad(node: Node) -> TensorType:
    """An input brought to given sizes, on all axes or on some."""
    shape = _shape(node, "shape", 1)
    axes = node.axes(node.attribute("axes") or range(len(shape)), len(shape))
    return _updated(shape, axes, [node.size(size) for size in _elements(node, "shape", len(axes))])


def _shape(node: Node, key: str, per_axis: int) -> Shape:
    """The first input's shape. Where `key` covers every axis, its length tells an unknown rank."""
    if node.tensor(0).dims is None and not node.has("axes") and (values := node.values(key)) is not None:
        return node.fresh_shape(len(values) // per_axis)
    return node.shape(0)


def _elements(node: Node, key: str, count: int) -> Sequence[Element]:
    values = node.values(key)
    # com.microsoft's Pad takes a constant row as well as a vector.
    if values is None or not node.signature.record.domain:
        expect(node, key, None)
    if values is None:
        return [None] * count
    node.require(len(values) == count, f"{key} has {len(values)} elements, but must have {count}")
    return values


def _updated(shape: Shape, axes: Sequence[int], sizes: Sequence[Dim]) -> TensorType:
    changed = dict(zip(axes, sizes, strict=True))
    return tensor(changed.get(axis, size) for axis, size in enumerate(shape))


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
