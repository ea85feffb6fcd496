"""Shape rules of ai.onnx.ml: linear models."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import positive
from onnxsmith._inference.rules._features import class_labels, feature_rows
from onnxsmith._inference.values import TensorType, tensor


def classifier(node: Node) -> list[TensorType]:
    """For each row a label, and a score for each class."""
    dtype, classes = class_labels(node)
    node.set_dtype(dtype)
    rows = feature_rows(node)
    return [tensor((rows,)), tensor((rows, classes))]


def svm_classifier(node: Node) -> list[TensorType]:
    """`classifier`, but without probabilities runtimes may score each pair of classes instead."""
    labels, scores = classifier(node)
    rows, classes = scores.shape
    by_pairs = node.attribute("vectors_per_class") and not node.attribute("prob_a") and classes not in (2, 3)
    return [labels, tensor((rows, node.fresh())) if by_pairs else scores]


def regressor(node: Node, targets: str | int) -> TensorType:
    """For each row, as many numbers as `targets` is, or as the attribute of that name says."""
    if isinstance(targets, int):
        return tensor((feature_rows(node), targets))
    return tensor((feature_rows(node), node.fresh() if node.attribute(targets) is None else positive(node, targets)))
