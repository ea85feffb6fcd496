"""Shape rules of ai.onnx: normalization."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    shape_of_rank,
)
from onnxsmith._inference.values import TensorType, tensor


def batch_normalization(node: Node) -> list[TensorType]:
    """The normalised input, then statistics for each channel."""
    if node.attribute("training_mode") == 0:
        node.require(node.output_count == 1, "only training_mode gives statistics")
    elif node.attribute("training_mode"):
        node.require(node.output_count == 3, f"training_mode gives 3 outputs, not {node.output_count}")
    if node.tensor("X").dims is None:
        return [tensor(None), *[tensor(node.shape("scale"))] * 4]
    shape = shape_of_rank(node, "X", 1)
    statistics = (shape[1:2] if node.attribute("spatial", 1) else shape[1:]) or (1,)
    for position, name in enumerate(("scale", "B", "the mean", "the variance"), 1):
        given = node.shape(position, len(statistics))
        statistics = node.unify_shapes(statistics, given, f"the channels of X and the shape of {name}")
    return [tensor(shape), *[tensor(statistics)] * 4]
