"""Shape rules of ai.onnx: arithmetic."""

from __future__ import annotations

from onnxsmith._inference.arithmetic import COMPARISONS, compute
from onnxsmith._inference.contents import broadcast_elements, is_integral, is_real, with_contents
from onnxsmith._inference.node import Node
from onnxsmith._inference.reals import compute_real
from onnxsmith._inference.values import Element, Quotient, TensorType, without_quotients
from onnxsmith_generated.messages import TensorProto


def arithmetic(node: Node, operation: str) -> TensorType:
    """Like `broadcast`, and computes the elements of small tensors."""
    inputs = node.tensors()
    result = TensorType(0, node.broadcast(*[data.shape for data in inputs]))
    columns = broadcast_elements(inputs, result.shape)
    if columns is None:
        return result
    is_whole = True
    for data in inputs:
        if not is_integral(data.dtype):
            if data.contents is None or not is_real(data.dtype):
                return result
            is_whole = False
    elements: list[Element | Quotient]
    if is_whole or operation == "choose":
        elements = [compute(operation, without_quotients(operands)) for operands in zip(*columns, strict=True)]
    else:
        elements = [compute_real(operation, operands) for operands in zip(*columns, strict=True)]
    dtype = TensorProto.BOOL if operation in COMPARISONS else inputs[1 if operation == "choose" else 0].dtype
    return with_contents(result.with_dtype(dtype), elements)


def mod(node: Node) -> TensorType:
    """The remainder, with the divisor's sign or, with `fmod`, the dividend's."""
    return arithmetic(node, "truncated_remainder" if node.attribute("fmod") else "remainder")
