"""Shape rules of ai.onnx: random."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import positive
from onnxsmith._inference.values import TensorType, tensor


def random(node: Node) -> TensorType:
    """A tensor that attributes describe."""
    node.set_dtype(node.attribute("dtype"))
    return tensor(node.sizes("shape"))


def random_like(node: Node, rank: int | None = None) -> TensorType:
    """A tensor of the input's shape, and by default of its element type."""
    if node.has("dtype"):
        node.set_dtype(node.attribute("dtype"))
    elif node.tensor("input").dtype:
        node.set_dtype(node.tensor("input").dtype)
    return tensor(node.shape("input", rank))


def multinomial(node: Node) -> TensorType:
    """Class indices drawn from each row's distribution."""
    node.set_dtype(node.attribute("dtype"))
    return tensor((node.shape("input", 2)[0], positive(node, "sample_size")))
