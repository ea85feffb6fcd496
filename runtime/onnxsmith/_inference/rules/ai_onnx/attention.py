"""Shape rules of ai.onnx: attention."""

from __future__ import annotations

from onnxsmith._inference.dims import at_least, differ, simpler
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    divide_evenly,
    expect,
    expect_broadcast,
    positive,
    replaced,
    shape_of_rank,
)
from onnxsmith._inference.rules._heads import attention_scores
from onnxsmith._inference.values import Shape, TensorType, tensor

_STRICT_ATTENTION = 25


def attention(node: Node) -> list[TensorType]:
    """The attended values, the keys and the values with their past, and the scores."""
    query = _heads(node, "Q", "q_num_heads")
    key, value = _heads(node, "K", "kv_num_heads"), _heads(node, "V", "kv_num_heads")
    batch, heads, queries, keys = attention_scores(node, query, key, value)
    node.require(node.has("past_key") == node.has("past_value"), "past_key and past_value must be given together")
    node.require(not (node.has("past_key") and node.has("nonpad_kv_seqlen")), "nonpad_kv_seqlen takes no past")
    if node.version >= _STRICT_ATTENTION:
        node.require(node.output_count != 2, "present_key and present_value must be asked for together")
        if len(node.tensor("Q").dims or ()) == 4 and (node.has("q_num_heads") or node.has("kv_num_heads")):
            node.fail("inputs of rank 4 take neither q_num_heads nor kv_num_heads")
    if node.has("past_key"):
        past = node.shape("past_key", 4)[2]
        expect(node, "past_key", batch, key[1], past, key[3])
        expect(node, "past_value", batch, key[1], past, value[3])
        keys += past
    if mask := node.tensor("attn_mask").dims:
        # A mask that is too short for the keys is padded.
        expect_broadcast(node, "attn_mask", (batch, heads, queries, keys if at_least(mask[-1], keys) else mask[-1]))
    expect(node, "nonpad_kv_seqlen", batch)
    layouts = {3: (batch, queries, heads * value[3]), 4: (batch, heads, queries, value[3])}
    caches = [tensor((batch, key[1], keys, width)) for width in (key[3], value[3])]
    return [tensor(layouts.get(len(node.tensor("Q").dims or ()))), *caches, tensor((batch, heads, queries, keys))]


def linear_attention(node: Node) -> list[TensorType]:
    """The attended values, the last state, and the state after each token."""
    if not node.has("past_state") and (dtype := node.tensor("query").dtype):
        for output in range(1, node.output_count):
            node.set_dtype(dtype, output)
    batch, tokens, query_width = node.shape("query", 3)
    query_heads, key_heads = positive(node, "q_num_heads"), positive(node, "kv_num_heads")
    value_heads = positive(node, "v_num_heads") if node.attribute("v_num_heads") else key_heads
    heads = max(query_heads, value_heads)
    node.require(key_heads in (query_heads, value_heads), "kv_num_heads must equal q_num_heads or v_num_heads")
    divide_evenly(node, heads, key_heads, "the number of query or value heads")
    key_size = divide_evenly(node, query_width, query_heads, "the width of query")
    value_size = divide_evenly(node, node.shape("value", 3)[2], value_heads, "the width of value")
    expect(node, "past_state", batch, value_heads, key_size, value_size)
    if past := node.tensor("past_state").dims:
        batch, key_size, value_size = map(simpler, (batch, key_size, value_size), (past[0], *past[2:]))
    node.require(node.version < 29 or 0 not in (key_size, value_size), "the sizes of the heads must be positive")
    state = (value_heads, key_size, value_size)
    expect(node, "key", batch, tokens, key_heads * key_size)
    for name in ("value", "decay", "beta"):
        expect(node, name, batch, tokens, None)
    for name, widths in ("decay", (value_heads, value_heads * key_size)), ("beta", (value_heads, 1)):
        if (given := node.tensor(name).dims) and all(differ(given[2], width) for width in widths):
            node.fail(f"the width of {name} is {given[2]}, but must be {widths[0]} or {widths[1]}")
    rule = node.attribute("update_rule")
    for name, step in (("decay", "gated"), ("beta", "delta")):
        node.require(node.has(name) == (step in rule), f"{name} must be given exactly if update_rule is a {step} one")
    return [tensor((batch, tokens, heads * value_size)), tensor((batch, *state)), tensor((batch, tokens, *state))]


def rotary_embedding(node: Node) -> TensorType:
    """Heads rotated by the angles of their positions."""
    batch, _, tokens, size = _heads(node, "X", "num_heads")
    pairs = divide_evenly(node, node.attribute("rotary_embedding_dim") or size, 2, "the rotated width")
    expect_broadcast(node, "position_ids", (batch, tokens))
    for name in ("cos_cache", "sin_cache"):
        expect(node, name, *((None,) if node.has("position_ids") else (None, tokens)), pairs)
    return tensor(node.shape("X"))


def _heads(node: Node, key: str, attribute: str) -> Shape:
    """An input as batch, heads, tokens and head size, whether or not its heads are merged."""
    if node.tensor(key).dims is None:
        return node.fresh_shape(4)
    shape = shape_of_rank(node, key, 3, 4)
    if len(shape) == 4:
        return shape
    heads = positive(node, attribute)
    return shape[0], heads, shape[1], divide_evenly(node, shape[2], heads, f"the width of {key}")


def tensor_scatter(node: Node) -> TensorType:
    """A cache, with a stretch of one axis overwritten for each item of the batch."""
    shape = shape_of_rank(node, "past_cache", 2)
    axis = node.axis(node.attribute("axis"), len(shape))
    node.require(axis != 0, "axis may not be the batch axis")
    length = node.shape("update", len(shape))[axis]
    expect(node, "update", *replaced(shape, axis, length))
    node.require(not at_least(length, shape[axis] + 1), f"an update of {length} exceeds a cache of {shape[axis]}")
    expect(node, "write_indices", shape[0])
    return tensor(shape)
