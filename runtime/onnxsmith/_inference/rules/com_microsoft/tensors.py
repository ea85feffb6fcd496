"""Shape rules of com.microsoft: tensors."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect_single
from onnxsmith._inference.values import TensorType, tensor


def expand_dims(node: Node) -> TensorType:
    """The first input with one more axis of size 1, at `axis`."""
    expect_single(node, "axis")
    shape, given = node.shape(0), node.ints("axis")
    if not given:
        return tensor(node.fresh_shape(len(shape) + 1))
    axis = node.axis(given[0], len(shape) + 1)
    return tensor((*shape[:axis], 1, *shape[axis:]))
