"""Shape rules of com.microsoft: positions."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import positive
from onnxsmith._inference.values import TensorType, tensor


def relative_position_bias(node: Node) -> TensorType:
    """A bias for each head, query and key."""
    lengths = [node.size(node.scalar(name)) for name in ("query_length", "key_length")]
    return tensor((1, node.shape("bias_table", 2)[1], *lengths))


def gated_relative_position_bias(node: Node) -> TensorType:
    """A bias for each sequence, head, query and key."""
    batch, length = node.shape("token_offset", 2) if node.has("token_offset") else node.shape("query_layer", 3)[:2]
    return tensor((batch, positive(node, "num_heads"), length, length))
