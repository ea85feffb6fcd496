"""Shape rules of ai.onnx: constants."""

from __future__ import annotations

import math

from onnxsmith._inference.contents import repeated, small_shape, to_single, with_contents
from onnxsmith._inference.dims import Dim, ceil_div, maximum
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect_single
from onnxsmith._inference.values import Element, SparseType, TensorType, tensor
from onnxsmith_generated.messages import AttributeProto, TensorProto

_LITERAL_TYPES: dict[int, int] = {
    AttributeProto.INT: TensorProto.INT64,
    AttributeProto.INTS: TensorProto.INT64,
    AttributeProto.FLOAT: TensorProto.FLOAT,
    AttributeProto.FLOATS: TensorProto.FLOAT,
    AttributeProto.STRING: TensorProto.STRING,
    AttributeProto.STRINGS: TensorProto.STRING,
}


def constant(node: Node) -> TensorType:
    """The value of the node's one attribute."""
    given = [name for name in node.attributes if name in node.signature.kinds]
    node.require(len(given) == 1, f"exactly one attribute must give the value, but {len(given)} do")
    value = node.attribute(given[0])
    if isinstance(value, TensorType):
        return value
    if isinstance(value, SparseType):
        return value.element
    dtype = _LITERAL_TYPES[node.signature.kinds[given[0]]]
    dims, elements = ((len(value),), value) if isinstance(value, tuple) else ((), (value,))
    tracked = dtype != TensorProto.STRING and small_shape(dims) is not None
    return TensorType(dtype, dims, elements if tracked else None)


def constant_of_shape(node: Node) -> TensorType:
    """One value, repeated to the shape that the input holds."""
    value: TensorType = node.attribute("value", TensorType(TensorProto.FLOAT, (1,)))
    node.set_dtype(value.dtype)
    if value.shape != (1,):
        node.fail(f"value must hold one element, with the shape [1], but has {list(value.shape)}")
    node.shape(0, 1)
    dims = node.sizes(0)
    return TensorType(value.dtype, dims, repeated(value._replace(dims=()), dims))


def range_(node: Node) -> TensorType:
    """The numbers from `start` up to `limit`, `delta` apart."""
    expect_single(node, 0, 1, 2)
    dtype = node.tensor(0).dtype
    bounds = [node.scalar(index) for index in range(3)]
    node.require(bounds[2] != 0, "delta is 0")
    start, limit, delta = map(_whole, bounds)
    if start is None or limit is None or delta is None:
        return tensor([node.size(_fractional_count(bounds))])
    count = maximum(ceil_div(limit - start, delta), 0)
    steps = range(count) if isinstance(count, int) else ()
    return with_contents(tensor([count], dtype), (start + step * delta for step in steps))


def _whole(element: Element) -> Dim | None:
    if isinstance(element, float):
        return None if element % 1 else int(element)
    return element


def _fractional_count(bounds: list[Element]) -> int | None:
    """The length of a range of floats, unless it depends on the precision that it is computed in."""
    numbers = [bound for bound in bounds if isinstance(bound, int | float) and abs(bound) < 2**63]
    if len(numbers) != len(bounds):
        return None
    start, limit, delta = numbers
    quotient = (limit - start) / delta
    if abs(quotient) > 2**24:
        return None
    count = math.ceil(quotient)
    return max(count, 0) if count == math.ceil(to_single(to_single(limit - start) / delta)) else None
