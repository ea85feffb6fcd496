"""onnxruntime's attention operators, and what prepares their inputs."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim, maximum
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import divide_evenly, expect, positive, shape_of_rank
from onnxsmith._inference.values import Shape, TensorType, tensor


def attend_projected(node: Node, rank: int) -> list[TensorType]:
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


def attend_multi_head(node: Node) -> list[TensorType]:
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


def attend_grouped(node: Node) -> list[TensorType]:
    """Attention in which query heads share keys; then the caches and the scores."""
    batch, queries, _ = node.shape("query", 3)
    heads, shared_heads, size = _grouped_heads(node, 3)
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


def attend_paged(node: Node) -> list[TensorType]:
    """Grouped attention over tokens without padding; then the caches, which are written in place."""
    heads, _, size = _grouped_heads(node, 2)
    attended = tensor((node.shape("query", 2)[0], heads * (node.attribute("v_head_size") or size)))
    return [attended, tensor(node.tensor("key_cache").dims), tensor(node.tensor("value_cache").dims)]


def attend_unpadded(node: Node) -> TensorType:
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


def position_bias(node: Node) -> TensorType:
    """A bias for each head, query and key."""
    lengths = [node.size(node.scalar(name)) for name in ("query_length", "key_length")]
    return tensor((1, node.shape("bias_table", 2)[1], *lengths))


def gated_position_bias(node: Node) -> TensorType:
    """A bias for each sequence, head, query and key."""
    batch, length = node.shape("token_offset", 2) if node.has("token_offset") else node.shape("query_layer", 3)[:2]
    return tensor((batch, positive(node, "num_heads"), length, length))


def _projected(node: Node, name: str) -> Shape:
    """Keys or values. With 4 axes their heads come before their tokens, else after."""
    return node.fresh_shape(4) if node.tensor(name).dims is None else shape_of_rank(node, name, 3, 5)


def _cached(node: Node, past: str, rank: int, added: Dim, *, shared: bool) -> Dim:
    """The length of a cache after the node. One that shares its buffer with the past keeps its length."""
    if not node.has(past):
        return added
    length = node.shape(past, rank)[-2]
    return length if shared else length + added


def _grouped_heads(node: Node, rank: int) -> tuple[int, int, Dim]:
    """The query heads, the key heads and the head size. Without `key`, the query also holds keys and values."""
    heads, shared_heads = positive(node, "num_heads"), positive(node, "kv_num_heads")
    divide_evenly(node, heads, shared_heads, "num_heads")
    stored = heads if node.has("key") else heads + 2 * shared_heads
    return heads, shared_heads, divide_evenly(node, node.shape("query", rank)[-1], stored, "the width of query")
