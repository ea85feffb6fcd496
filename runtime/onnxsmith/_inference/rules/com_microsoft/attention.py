"""Shape rules of com.microsoft: attention."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim, maximum
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import divide_evenly, expect, positive, shape_of_rank
from onnxsmith._inference.rules._heads import grouped_heads
from onnxsmith._inference.values import Shape, TensorType, tensor


def projected_attention(node: Node, rank: int) -> list[TensorType]:
    """Self-attention that projects its input of `rank` axes itself; then keys and values, stacked, with their past."""
    *tokens, width = node.shape("input", rank)
    depth, projected = node.shape(1, 2)
    node.unify(width, depth, "the inner dimensions of the input and the weights")
    expect(node, "bias", projected)
    if widths := node.attribute("qkv_hidden_sizes"):
        node.require(len(widths) == 3, f"qkv_hidden_sizes {list(widths)} must have 3 sizes")
        node.unify(sum(widths), projected, "the sum of qkv_hidden_sizes and the width of the weights")
    hidden = widths[2] if widths else divide_evenly(node, projected, 3, "the width of the weights")
    heads = positive(node, "num_heads")
    size = divide_evenly(node, hidden, heads, "the width of the values")
    expect(node, "past", 2, tokens[0], heads, None, size)
    length = _cached(node, "past", 5, tokens[-1], shared=node.attribute("past_present_share_buffer"))
    return [tensor((*tokens, hidden)), tensor((2, tokens[0], heads, length, size))]


def multi_head_attention(node: Node) -> list[TensorType]:
    """The attended values, the keys and the values with their past, and the scores."""
    heads = positive(node, "num_heads")
    batch, queries, *query = shape_of_rank(node, "query", 3, 5)
    packed = 1 if node.has("key") else 3
    size = query[-1] if len(query) > 1 else divide_evenly(node, query[0], packed * heads, "the width of query")
    keys, value_size = queries, size
    if node.has("key"):
        key = _projected(node, "key")
        keys = key[2 if len(key) == 4 else 1]
    if node.has("value"):
        value = _projected(node, "value")
        value_size = value[3] if len(value) == 4 else divide_evenly(node, value[-1], heads, "the width of value")
    expect(node, "past_key", batch, heads, None, size)
    expect(node, "past_value", batch, heads, None, value_size)
    shared = node.has("past_sequence_length")
    length = _cached(node, "past_key", 4, keys, shared=shared)
    caches = [tensor((batch, heads, length, width)) for width in (size, value_size)]
    scores = tensor((batch, heads, queries, node.fresh() if shared else length))
    return [tensor((batch, queries, heads * value_size)), *caches, scores]


def group_query_attention(node: Node) -> list[TensorType]:
    """Attention in which query heads share keys; then the caches and the scores."""
    batch, queries, _ = node.shape("query", 3)
    heads, shared_heads, size = grouped_heads(node, 3)
    expect(node, "key", batch, None, shared_heads * size)
    total = node.size(node.scalar("total_sequence_length"))
    caches = []
    for name in ("past_key", "past_value"):
        if node.has(name):
            expect(node, name, batch, shared_heads, None, None)
            _, _, past, width = node.shape(name, 4)
            # A cache with room for all tokens is written in place.
            in_place = node.attribute("sliding_window_cache") or node.has("block_row_indices")
            caches.append(tensor((batch, shared_heads, past if in_place else maximum(past, total), width)))
        elif node.attribute("k_quant_type", "NONE") == "NONE":
            caches.append(tensor((batch, shared_heads, total, size), node.tensor("query").dtype))
        else:
            caches.append(tensor(None))
    return [tensor((batch, queries, heads * size)), *caches, tensor((batch, heads, queries, total))]


def _projected(node: Node, name: str) -> Shape:
    """Keys or values. With 4 axes their heads come before their tokens, else after."""
    return node.fresh_shape(4) if node.tensor(name).dims is None else shape_of_rank(node, name, 3, 5)


def _cached(node: Node, past: str, rank: int, added: Dim, *, shared: bool) -> Dim:
    """The length of a cache after the node. One that shares its buffer with the past keeps its length."""
    if not node.has(past):
        return added
    length = node.shape(past, rank)[-2]
    return length if shared else length + added
