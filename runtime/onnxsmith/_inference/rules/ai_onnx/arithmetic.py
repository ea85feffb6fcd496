"""Shape rules of ai.onnx: arithmetic."""

from __future__ import annotations

from onnxsmith._inference.arithmetic import COMPARISONS, compute
from onnxsmith._inference.contents import broadcast_elements, is_integral, with_contents
from onnxsmith._inference.node import Node
from onnxsmith._inference.values import TensorType
from onnxsmith_generated.messages import TensorProto


def arithmetic(node: Node, operation: str) -> TensorType:
    """Like `broadcast`, and computes the elements of small integer tensors."""
    inputs = node.tensors()
    result = TensorType(0, node.broadcast(*[data.shape for data in inputs]))
    for data in inputs:
        if not is_integral(data.dtype):
            return result
    columns = broadcast_elements(inputs, result.shape)
    if columns is None:
        return result
    elements = [compute(operation, operands) for operands in zip(*columns, strict=True)]
    dtype = TensorProto.BOOL if operation in COMPARISONS else inputs[-1].dtype
    return with_contents(result.with_dtype(dtype), elements)


def mod(node: Node) -> TensorType:
    """The remainder, with the divisor's sign or, with `fmod`, the dividend's."""
    return arithmetic(node, "truncated_remainder" if node.attribute("fmod") else "remainder")
