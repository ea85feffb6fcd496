"""Shape rules of com.microsoft: ragged attention."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._heads import grouped_heads
from onnxsmith._inference.values import TensorType, tensor


def paged_attention(node: Node) -> list[TensorType]:
    """Grouped attention over tokens without padding; then the caches, which are written in place."""
    heads, _, size = grouped_heads(node, 2)
    attended = tensor((node.shape("query", 2)[0], heads * (node.attribute("v_head_size") or size)))
    return [attended, tensor(node.tensor("key_cache").dims), tensor(node.tensor("value_cache").dims)]


def packed_multi_head_attention(node: Node) -> TensorType:
    """Attention over tokens without padding."""
    if node.has("value"):
        return tensor(node.shape("value", 2))
    tokens, heads, _, size = node.shape("query", 4)
    return tensor((tokens, heads * size))
