"""Shape rules of com.microsoft: quantization."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules.ai_onnx.reductions import reduce
from onnxsmith._inference.values import TensorType, tensor
from onnxsmith_generated.messages import TensorProto


def reduce_sum_integer(node: Node) -> TensorType:
    """`reduce` of 8-bit integers into 32 bits, with the same sign."""
    if dtype := node.tensor(0).dtype:
        node.set_dtype(TensorProto.UINT32 if dtype == TensorProto.UINT8 else TensorProto.INT32)
    return tensor(reduce(node).dims)
