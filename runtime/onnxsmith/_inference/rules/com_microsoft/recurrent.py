"""Shape rules of com.microsoft: recurrent."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import positive, shape_of_rank
from onnxsmith._inference.values import TensorType, tensor


def gated_delta_net(node: Node) -> list[TensorType]:
    """What the queries read, each request's last state, and the record of its leading tokens."""
    batch, heads, value_size, key_size = node.shape("initial_state", 4)
    if node.has("key"):
        *tokens, key_heads, given_size = shape_of_rank(node, "query", 3, 4)
        *_, given_heads, given_value_size = node.shape("value", len(tokens) + 2)
        heads = node.unify(given_heads, heads, "the heads of value and initial_state")
        key_size = node.unify(given_size, key_size, "the head sizes of query and initial_state")
        value_size = node.unify(given_value_size, value_size, "the head sizes of value and initial_state")
        key_width = key_heads * key_size
    else:
        *tokens, width = shape_of_rank(node, "query", 2, 3)
        key_width = (width - heads * value_size) // 2
    if node.has("cu_seqlens"):
        batch = node.unify(batch, node.shape("cu_seqlens", 1)[0] - 1, "the requests of initial_state and cu_seqlens")
    elif len(tokens) == 2:
        batch = node.unify(tokens[0], batch, "the batch sizes of query and initial_state")
    decay = node.tensor("decay").dims
    if decay is None:
        decay_width = node.fresh() if node.has("decay") else heads
    else:
        decay_width = heads * key_size if len(decay) == len(tokens) + 2 else heads
    record = node.attribute("state_update_capacity", 0) * (decay_width + key_width + heads * value_size)
    state = (batch, heads, value_size, key_size)
    return [tensor((*tokens, heads, value_size)), tensor(state), tensor((batch, node.size(record)))]


def causal_conv_nd_with_state(node: Node) -> list[TensorType]:
    """A depthwise convolution over time, the samples that the next call needs, and the record of leading tokens."""
    batch, *axes = shape_of_rank(node, "input", 3)
    channels, *_, taps = node.fresh_shape(3) if node.tensor("weight").dims is None else shape_of_rank(node, "weight", 3)
    history = node.size(node.attribute("state_length") or (taps - 1) * positive(node, "dilation", 1))
    if node.attribute("input_channels"):
        axes[-1] = positive(node, "input_channels")
    is_last = node.attribute("channels_last")
    features = axes[1:] if is_last else axes[:-1]
    if node.attribute("state_channels_last", -1) >= 0:
        is_last = node.attribute("state_channels_last")
    state = (batch, history, *features) if is_last else (batch, *features, history)
    if node.attribute("state_window"):
        state = (positive(node, "state_window"), *state)
    record = (batch, node.size(node.attribute("state_update_capacity", 0)), channels)
    return [tensor((batch, *axes)), tensor(state), tensor(record)]
