"""Shape rules of com.microsoft: images."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._axes import elements_for_axes
from onnxsmith._inference.rules.ai_onnx.convolution import conv_transpose
from onnxsmith._inference.values import TensorType, tensor


def conv_transpose_with_dynamic_pads(node: Node) -> TensorType:
    """`conv_transpose`, less the cells that the input `Pads` trims."""
    untrimmed = conv_transpose(node)
    if not node.has("Pads") or node.attribute("auto_pad", "NOTSET") != "NOTSET":
        return untrimmed
    batch, channels, *sizes = untrimmed.shape
    pads = [node.size(pad) for pad in elements_for_axes(node, "Pads", 2 * len(sizes))]
    return tensor((batch, channels, *(node.size(size - sum(pads[at :: len(sizes)])) for at, size in enumerate(sizes))))
