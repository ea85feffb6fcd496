"""Shape rules of com.microsoft: activations."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    divide_evenly,
    expect,
    shape_of_rank,
)
from onnxsmith._inference.values import TensorType, tensor


def bias_gelu(node: Node, *keys: str) -> TensorType:
    """The first input's shape. Each input in `keys` has one value for each position of its last axis."""
    shape = node.shape(0)
    for key in filter(node.has, keys):
        expect(node, key, shape_of_rank(node, 0, 1)[-1])
    return tensor(shape)


def bias_split_gelu(node: Node) -> TensorType:
    """One half of the last axis gated by the other, unless the input `up` is that other."""
    *outer, width = shape = shape_of_rank(node, 0, 1)
    expect(node, "bias", width)
    expect(node, "up", *shape)
    return tensor(shape if node.has("up") else (*outer, divide_evenly(node, width, 2, "the last dimension")))
