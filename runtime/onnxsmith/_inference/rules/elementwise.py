"""Operators that work element by element."""

from __future__ import annotations

from onnxsmith._inference.arithmetic import COMPARISONS, compute
from onnxsmith._inference.contents import broadcast_elements, is_integral, with_contents
from onnxsmith._inference.dims import Expr, differ
from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.values import Element, TensorType, ValueType, tensor
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import TensorProto

_BY_NAME = {element.name: code for code, element in ELEMENT_TYPES.items()}


def same_as(node: Node, source: Key) -> list[TensorType]:
    """Every output has the shape of the input `source`."""
    data = node.tensor(source)
    return [data.with_shape(data.dims)] * node.output_count


def identity(node: Node) -> ValueType | None:
    """The input, whatever it is."""
    return node.input(0)


def broadcast(node: Node) -> TensorType:
    """All inputs broadcast against each other."""
    return tensor(node.broadcast(*(data.shape for data in node.tensors())))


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


def modulo(node: Node) -> TensorType:
    """The remainder, with the divisor's sign or, with `fmod`, the dividend's."""
    return arithmetic(node, "truncated_remainder" if node.attribute("fmod") else "remainder")


def cast(node: Node) -> TensorType:
    """The input in the element type `to`."""
    to = node.attribute("to")
    dtype = _BY_NAME.get(to.upper(), 0) if isinstance(to, str) else to
    node.set_dtype(dtype)
    return _converted(node.tensor(0), dtype)


def cast_like(node: Node) -> TensorType:
    """The first input in the element type of the second."""
    return _converted(node.tensor(0), node.tensor(1).dtype)


def _converted(data: TensorType, dtype: int) -> TensorType:
    result = data.with_dtype(dtype)
    if data.contents is None:
        return result
    if dtype == data.dtype:
        return data
    if dtype == TensorProto.BOOL:
        return with_contents(result, [_truth(element) for element in data.contents])
    return with_contents(result, data.contents)


def _truth(element: Element) -> Element:
    if isinstance(element, Expr):
        return 1 if differ(element, 0) else None
    return None if element is None else int(element != 0)
