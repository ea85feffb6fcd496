"""Shape rules of ai.onnx: casts."""

from __future__ import annotations

from onnxsmith._core.type_text import dtype_text
from onnxsmith._inference.contents import is_integral, with_contents
from onnxsmith._inference.dims import Expr, differ
from onnxsmith._inference.node import Node
from onnxsmith._inference.reals import truncated
from onnxsmith._inference.values import Element, Quotient, TensorType, ValueType, tensor, without_quotients
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import TensorProto

_BY_NAME = {element.name: code for code, element in ELEMENT_TYPES.items()}


def identity(node: Node) -> ValueType | None:
    """The input, whatever it is."""
    return node.input(0)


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
        return with_contents(result, [_truth(element) for element in without_quotients(data.contents)])
    if is_integral(dtype):
        return with_contents(
            result, [truncated(part) if isinstance(part, Quotient) else part for part in data.contents]
        )
    return with_contents(result, data.contents)


def _truth(element: Element) -> Element:
    if isinstance(element, Expr):
        return 1 if differ(element, 0) else None
    return None if element is None else int(element != 0)


def bit_cast(node: Node) -> TensorType:
    """The same bits as another element type of the same width."""
    source, target = node.tensor("input"), node.attribute("to")
    node.set_dtype(target)
    if source.dtype in ELEMENT_TYPES and ELEMENT_TYPES[source.dtype].bits != ELEMENT_TYPES[target].bits:
        node.fail(f"{dtype_text(source.dtype)} and {dtype_text(target)} differ in width")
    return tensor(source.dims)
