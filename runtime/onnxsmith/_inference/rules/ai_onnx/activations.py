"""Shape rules of ai.onnx: activations."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.values import TensorType, tensor


def glu(node: Node) -> TensorType:
    """The one shape of a gate and of what it gates."""
    rank = len(node.shape("B" if node.tensor("A").dims is None else "A"))
    return tensor(node.unify_shapes(node.shape("A", rank), node.shape("B", rank), "the shapes of A and B"))
