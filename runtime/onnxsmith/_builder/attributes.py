"""Python values as attributes of the types that an operator declares."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from onnxsmith._builder.declaring import checked_type
from onnxsmith._builder.tensors import as_tensor
from onnxsmith._core.messages import adopt
from onnxsmith._helper.attributes import set_value
from onnxsmith_generated.messages import AttributeProto, GraphProto, NodeProto, SparseTensorProto
from onnxsmith_generated.records import Attribute

Converter = Callable[[Any], Any]

_FLOAT32_OVERFLOW = 2.0**128 - 2.0**103  # the least number that rounds to infinity


def _int(value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        if isinstance(value, np.bool_):
            return int(value)
        is_dtype = isinstance(value, type | np.dtype)
        advice = ". An element type goes by its code, such as TensorProto.FLOAT or `x.elem_type`" * is_dtype
        raise TypeError(f"expected an integer, not {value if is_dtype else type(value).__name__}{advice}") from None


def _float(value: Any) -> float:
    if type(value) is not float and not isinstance(value, numbers.Real):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    number = float(value)
    if _FLOAT32_OVERFLOW <= abs(number) < math.inf:
        raise ValueError(f"{number} does not fit the 32 bits that an attribute has")
    return number


def _text(value: Any) -> bytes:
    if not isinstance(value, str | bytes):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value.encode() if isinstance(value, str) else bytes(value)


def _sparse_tensor(value: Any) -> SparseTensorProto:
    from onnxsmith._checker import api as checker

    tensor = adopt(value, SparseTensorProto)
    checker.check_sparse_tensor(tensor)
    return tensor


PLAIN_CONVERTERS: dict[str, Converter] = {"int": _int, "float": _float, "string": _text}
"""Those whose results `repr` tells apart."""

_CONVERTERS: dict[str, Converter] = {
    **PLAIN_CONVERTERS,
    "tensor": as_tensor,
    "sparse_tensor": _sparse_tensor,
    "graph": lambda value: adopt(value, GraphProto),
    "type_proto": checked_type,
}


def converter(attribute: Attribute) -> Converter:
    """A function that gives a value in the form that `attribute` holds, or raises ValueError or TypeError."""
    convert = _CONVERTERS[attribute.kind.removesuffix("s")]
    if attribute.choices:
        convert = _one_of(attribute.choices, convert)
    if attribute.kind == "graph":
        return lambda value: value if callable(value) else convert(value)
    return _list_of(convert) if attribute.kind.endswith("s") else convert


def _one_of(choices: tuple[Any, ...], convert_any: Converter) -> Converter:
    allowed = set(map(convert_any, choices))

    def convert(value: Any) -> Any:
        if (converted := convert_any(value)) not in allowed:
            raise ValueError(f"{value!r} is not one of {', '.join(map(repr, choices))}")
        return converted

    return convert


def _list_of(convert: Converter) -> Converter:
    def convert_all(values: Any) -> list[Any]:
        if isinstance(values, str | bytes | set) or not hasattr(values, "__iter__"):
            raise TypeError(f"expected a list, not {type(values).__name__}")
        return list(map(convert, values))

    return convert_all


def write_attributes(node: NodeProto, values: Mapping[str, Any], kinds: Mapping[str, int]) -> dict[str, AttributeProto]:
    """Add converted values to `node`, in the order of their names. A callable leaves an empty graph."""
    written = {}
    for name in sorted(values):
        written[name] = attribute = node.attribute.add(name=name)
        set_value(attribute, GraphProto() if callable(values[name]) else values[name], kinds[name])
    return written
