"""Python values as attributes of the types that an operator declares."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Mapping
from typing import Any

from onnxsmith._builder.declaring import checked_type
from onnxsmith._builder.tensors import as_tensor
from onnxsmith._helper.attributes import set_value
from onnxsmith._interop import adopt
from onnxsmith_generated.messages import GraphProto, NodeProto, SparseTensorProto
from onnxsmith_generated.records import Attribute

Converter = Callable[[Any], Any]


def _float(value: Any) -> float:
    if type(value) is not float and not isinstance(value, numbers.Real):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    return float(value)


def _text(value: Any) -> bytes:
    if not isinstance(value, str | bytes):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value.encode() if isinstance(value, str) else bytes(value)


def _sparse_tensor(value: Any) -> SparseTensorProto:
    from onnxsmith import checker

    tensor = adopt(value, SparseTensorProto)
    checker.check_sparse_tensor(tensor)
    return tensor


PLAIN_CONVERTERS: dict[str, Converter] = {"int": operator.index, "float": _float, "string": _text}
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
    convert = _one_of(attribute.choices) if attribute.choices else _CONVERTERS[attribute.kind.removesuffix("s")]
    if attribute.kind == "graph":
        return lambda value: value if callable(value) else convert(value)
    return _list_of(convert) if attribute.kind.endswith("s") else convert


def _one_of(choices: tuple[str, ...]) -> Converter:
    allowed = {choice.encode() for choice in choices}

    def convert(value: Any) -> bytes:
        if (text := _text(value)) not in allowed:
            raise ValueError(f"{value!r} is not one of {', '.join(map(repr, choices))}")
        return text

    return convert


def _list_of(convert: Converter) -> Converter:
    def convert_all(values: Any) -> list[Any]:
        if isinstance(values, str | bytes | set) or not hasattr(values, "__iter__"):
            raise TypeError(f"expected a list, not {type(values).__name__}")
        return list(map(convert, values))

    return convert_all


def write_attributes(node: NodeProto, values: Mapping[str, Any], kinds: Mapping[str, int]) -> None:
    """Add converted values to `node`, in the order of their names. A callable leaves an empty graph."""
    for name in sorted(values):
        set_value(node.attribute.add(name=name), GraphProto() if callable(values[name]) else values[name], kinds[name])
