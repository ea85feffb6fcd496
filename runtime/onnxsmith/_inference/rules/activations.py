"""Elementwise operators whose further inputs do not widen the result."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect_broadcast, expect_single
from onnxsmith._inference.values import TensorType, tensor


def with_scalars(node: Node) -> list[TensorType]:
    """The first input's shape for each output. The other inputs hold one element each."""
    expect_single(node, *range(1, len(node.inputs)))
    return [tensor(node.shape(0))] * node.output_count


def with_broadcast(node: Node, key: str) -> TensorType:
    """The first input's shape, to which the input `key` must stretch."""
    shape = node.shape(0)
    expect_broadcast(node, key, shape)
    return tensor(shape)


def gate(node: Node) -> TensorType:
    """The one shape of a gate and of what it gates."""
    rank = len(node.shape("B" if node.tensor("A").dims is None else "A"))
    return tensor(node.unify_shapes(node.shape("A", rank), node.shape("B", rank), "the shapes of A and B"))
