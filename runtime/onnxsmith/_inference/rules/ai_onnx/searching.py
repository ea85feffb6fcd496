"""Shape rules of ai.onnx: searching."""

from __future__ import annotations

from onnxsmith._inference.dims import at_least, product
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    expect,
    replaced,
)
from onnxsmith._inference.values import TensorType, tensor


def top_k(node: Node, key: str) -> list[TensorType]:
    """As many values, and their indices, as the input or attribute `key` says."""
    expect(node, key, 1)
    shape = node.shape("X")
    axis = node.axis(node.attribute("axis"), len(shape))
    count = node.size(node.scalar(key))
    node.object_unless(count != 0, f"{key} must be positive, but is 0")
    node.require(not at_least(count, shape[axis] + 1), f"{key} is {count}, but the axis has only {shape[axis]}")
    return [tensor(replaced(shape, axis, count))] * 2


def non_zero(node: Node) -> TensorType:
    """A column of coordinates for each element that is not zero."""
    # For a scalar the specification gives no rows and runtimes give one.
    return tensor((len(node.tensor("X").dims or ()) or node.fresh(), node.fresh()))


def unique(node: Node) -> list[TensorType]:
    """The distinct slices or elements, where each first stands, which one each original is, and their counts."""
    shape = node.tensor("X").dims
    count = node.fresh()
    distinct = each = tensor((count,))
    originals = node.fresh() if shape is None else product(shape)
    if node.has("axis"):
        distinct = tensor(None)
        if shape is not None:
            axis = node.axis(node.attribute("axis"), len(shape))
            distinct, originals = tensor(replaced(shape, axis, count)), shape[axis]
    return [distinct, each, tensor((originals,)), each]
