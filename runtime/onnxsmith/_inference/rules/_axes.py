"""Changing some axes of a tensor, and keeping the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from onnxsmith._inference.contents import pick, small_shape
from onnxsmith._inference.dims import (
    Dim,
)
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    expect,
)
from onnxsmith._inference.values import Element, Shape, TensorType, tensor


def selection(data: TensorType, dims: Shape, positions: Mapping[int, Sequence[int]]) -> TensorType:
    """A tensor of shape `dims` that takes `positions` on some axes of `data`, and all of the others."""
    sizes = None if data.contents is None else small_shape(data.dims)
    if sizes is None or small_shape(dims) is None:
        return data.with_shape(dims)
    return TensorType(
        data.dtype, dims, pick(data, [positions.get(axis, range(size)) for axis, size in enumerate(sizes)])
    )


def input_shape(node: Node, key: str, per_axis: int) -> Shape:
    """The first input's shape. Where `key` covers every axis, its length tells an unknown rank."""
    if node.tensor(0).dims is None and not node.has("axes") and (values := node.values(key)) is not None:
        return node.fresh_shape(len(values) // per_axis)
    return node.shape(0)


def elements_for_axes(node: Node, key: str, count: int) -> Sequence[Element]:
    values = node.values(key)
    # com.microsoft's Pad takes a constant row as well as a vector.
    if values is None or not node.signature.record.domain:
        expect(node, key, None)
    if values is None:
        return [None] * count
    node.require(len(values) == count, f"{key} has {len(values)} elements, but must have {count}")
    return values


def with_axes(shape: Shape, axes: Sequence[int], sizes: Sequence[Dim]) -> TensorType:
    changed = dict(zip(axes, sizes, strict=True))
    return tensor(changed.get(axis, size) for axis, size in enumerate(shape))
