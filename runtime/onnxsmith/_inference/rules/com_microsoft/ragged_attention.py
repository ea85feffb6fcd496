"""Shape rules of com.microsoft: ragged attention."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect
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


def remove_padding(node: Node) -> list[TensorType]:
    """The real tokens, where each stood, where each sequence starts, and the longest length."""
    batch, length, width = node.shape("input", 3)
    expect(node, "sequence_token_count", batch)
    return [tensor((node.fresh(), width)), tensor((batch, length)), tensor((batch + 1,)), tensor((1,))]


def restore_padding(node: Node) -> TensorType:
    """The reverse of `remove_padding`."""
    return tensor((*node.shape("token_offset", 2), node.shape("input", 2)[1]))
