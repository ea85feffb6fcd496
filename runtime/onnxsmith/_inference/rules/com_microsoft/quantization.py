"""Shape rules of com.microsoft: quantization."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.values import TensorType, tensor


def broadcast_of(node: Node, *keys: str) -> TensorType:
    """The inputs `keys` broadcast against each other. The others are scales and zero points."""
    return tensor(node.broadcast(*map(node.shape, keys)))
