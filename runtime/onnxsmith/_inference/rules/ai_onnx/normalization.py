"""Shape rules of ai.onnx: normalization."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    divide_evenly,
    expect,
    expect_broadcast,
    positive,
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


def instance_normalization(node: Node) -> TensorType:
    """Images with a scale and a bias for each channel."""
    shape = shape_of_rank(node, "input", 2)
    expect(node, "scale", shape[1])
    expect(node, "B", shape[1])
    return tensor(shape)


def group_normalization(node: Node, scaled: str) -> TensorType:
    """Images with a scale and a bias for each "group" or each "channel", as `scaled` says."""
    shape = shape_of_rank(node, "X", 2)
    groups = positive(node, "num_groups")
    divide_evenly(node, shape[1], groups, "the number of channels")
    for name in ("scale", "bias"):
        expect(node, name, groups if scaled == "group" else shape[1])
    return tensor(shape)


def layer_normalization(node: Node) -> list[TensorType]:
    """The normalised input, then statistics in which the normalised axes are 1."""
    for output in range(1, node.output_count):
        node.set_dtype(node.attribute("stash_type"), output)
    shape = node.shape(0)
    axis = node.axis(node.attribute("axis"), len(shape))
    for name in ("Scale", "scale", "B"):
        expect_broadcast(node, name, shape)
    statistics = tensor(shape[:axis] + (1,) * (len(shape) - axis))
    return [tensor(shape), statistics, statistics]


def lrn(node: Node) -> TensorType:
    """Images normalised over neighbouring channels."""
    positive(node, "size")
    return tensor(shape_of_rank(node, "X", 2))
