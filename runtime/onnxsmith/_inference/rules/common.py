"""Shape rules that serve operators of many subjects."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.values import TensorType, tensor


def along_axes(node: Node, key: str = "axis") -> TensorType:
    """The first input's shape, which must have the axes in the input or attribute `key`."""
    shape = node.shape(0)
    node.axes(node.ints(key) or (), len(shape))
    return tensor(shape)
