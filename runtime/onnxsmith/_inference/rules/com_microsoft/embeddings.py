"""Shape rules of com.microsoft: embeddings."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import positive, replaced, shape_of_rank
from onnxsmith._inference.values import TensorType, tensor
from onnxsmith_generated.messages import TensorProto


def gather_block_quantized(node: Node) -> TensorType:
    """Slices of a table, dequantised. In uint8, each element of its last axis packs several."""
    data = node.tensor("data")
    shape = shape_of_rank(node, "data", 1)
    if data.dtype in (0, TensorProto.UINT8):
        shape = (*shape[:-1], shape[-1] * (8 // positive(node, "bits")) if data.dtype else node.fresh())
    return tensor(replaced(shape, node.axis(node.attribute("gather_axis"), len(shape)), *node.shape("indices")))


def tokenizer(node: Node) -> TensorType:
    """The tokens of each string along a new last axis, which an empty input does not get."""
    shape = node.shape(0)
    return tensor(shape if 0 in shape else (*shape, node.fresh()))
