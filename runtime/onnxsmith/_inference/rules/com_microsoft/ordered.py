"""Shape rules of com.microsoft: ordered."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.values import TensorType, tensor


def dequantize_with_order(node: Node) -> TensorType:
    """The first input's shape in the element type `to`."""
    node.set_dtype(node.attribute("to"))
    return tensor(node.shape(0))
