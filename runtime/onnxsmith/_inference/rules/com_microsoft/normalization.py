"""Shape rules of com.microsoft: normalization."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import divide_evenly, expect, positive
from onnxsmith._inference.rules._windows import split_image
from onnxsmith._inference.values import TensorType, tensor


def group_norm(node: Node) -> list[TensorType]:
    """Images normalised by groups of channels, and their sum with a residual."""
    shape = node.shape("X", 4)
    _, channels, _ = split_image(node, shape, node.attribute("channels_last"))
    divide_evenly(node, channels, positive(node, "groups"), "the number of channels")
    for name in ("gamma", "beta", "bias"):
        expect(node, name, channels)
    return [tensor(shape)] * 2
