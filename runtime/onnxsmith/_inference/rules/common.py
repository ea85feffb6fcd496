"""Shape rules that serve operators of many subjects."""

from __future__ import annotations

from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.rules._checks import (
    expect_broadcast,
    expect_single,
)
from onnxsmith._inference.values import TensorType, tensor


def with_scalar_inputs(node: Node) -> list[TensorType]:
    """The first input's shape for each output. The other inputs hold one element each."""
    expect_single(node, *range(1, len(node.inputs)))
    return [tensor(node.shape(0))] * node.output_count


def with_broadcast_input(node: Node, key: str) -> TensorType:
    """The first input's shape, to which the input `key` must stretch."""
    shape = node.shape(0)
    expect_broadcast(node, key, shape)
    return tensor(shape)


def same_as(node: Node, source: Key) -> list[TensorType]:
    """Every output has the shape of the input `source`."""
    data = node.tensor(source)
    return [data.with_shape(data.dims)] * node.output_count


def broadcast(node: Node) -> TensorType:
    """All inputs broadcast against each other."""
    return tensor(node.broadcast(*(data.shape for data in node.tensors())))


def along_axes(node: Node, key: str = "axis") -> TensorType:
    """The first input's shape, which must have the axes in the input or attribute `key`."""
    shape = node.shape(0)
    node.axes(node.ints(key) or (), len(shape))
    return tensor(shape)
