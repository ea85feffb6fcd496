"""Shape rules of ai.onnx: losses."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect, shape_of_rank
from onnxsmith._inference.values import TensorType, tensor


def negative_log_likelihood_loss(node: Node) -> list[TensorType]:
    """The loss of each label, or of all; then the log-probabilities of the classes."""
    scores, labels = node.tensor(0).dims, node.tensor(1).dims
    if scores is not None:
        batch, classes, *others = shape_of_rank(node, 0, 2)
        wanted = (batch, *others)
        labels = node.unify_shapes(wanted if labels is None else labels, wanted, "the shapes of labels and of scores")
        expect(node, "weight", classes)
        expect(node, "weights", classes)
    return [tensor(labels if node.attribute("reduction") == "none" else ()), tensor(scores)]
