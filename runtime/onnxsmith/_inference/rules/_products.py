"""Matrix products, as several domains have them."""

from __future__ import annotations

from onnxsmith._inference.dims import differ
from onnxsmith._inference.node import Node
from onnxsmith._inference.values import Shape


def transposed(node: Node, name: str, shape: Shape) -> Shape:
    return (*shape[:-2], *shape[-2:][::-1]) if node.attribute(f"trans{name}") else shape


def matrix_product(node: Node, left: Shape, right: Shape) -> Shape:
    inner, columns = (right[0], ()) if len(right) == 1 else (right[-2], right[-1:])
    if differ(left[-1], inner):
        node.fail(f"the inner dimensions of {list(left)} and {list(right)} differ: {left[-1]} and {inner}")
    return (*node.broadcast(left[:-2], right[:-2]), *left[-2:-1], *columns)
