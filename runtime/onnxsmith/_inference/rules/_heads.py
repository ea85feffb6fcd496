"""Checks that the attention operators of several domains share."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    divide_evenly,
    positive,
)
from onnxsmith._inference.values import Shape


def attention_scores(node: Node, query: Shape, key: Shape, value: Shape) -> Shape:
    """The shape of the scores, after checking that the three fit each other."""
    shared = node.unify_shapes(key[:3], value[:3], "the batch, heads and tokens of K and V")
    node.unify(query[3], key[3], "the head sizes of Q and K")
    divide_evenly(node, query[1], shared[1], "the number of query heads")
    return node.unify(query[0], shared[0], "the batch sizes of Q and K"), query[1], query[2], shared[2]


def grouped_heads(node: Node, rank: int) -> tuple[int, int, Dim]:
    """The query heads, the key heads and the head size. Without `key`, the query also holds keys and values."""
    heads, shared_heads = positive(node, "num_heads"), positive(node, "kv_num_heads")
    divide_evenly(node, heads, shared_heads, "num_heads")
    stored = heads if node.has("key") else heads + 2 * shared_heads
    return heads, shared_heads, divide_evenly(node, node.shape("query", rank)[-1], stored, "the width of query")
