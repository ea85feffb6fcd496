"""Shape rules of com.microsoft: quantized matmul."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules.ai_onnx.linear_algebra import matmul
from onnxsmith._inference.values import TensorType
from onnxsmith_generated.messages import TensorProto


def matmul_integer16(node: Node) -> TensorType:
    """`matmul` of 16-bit integers into 32 bits, which are unsigned only if both inputs are."""
    dtypes = {operand.dtype for operand in node.tensors()}
    if all(dtypes):
        node.set_dtype(TensorProto.UINT32 if dtypes == {TensorProto.UINT16} else TensorProto.INT32)
    return matmul(node)
