"""Python values to and from attributes."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Iterable
from functools import cache
from typing import Any, cast

from google.protobuf.message import Message

from onnxsmith._core.messages import append_copies, copy_into
from onnxsmith._core.walk import graphs_within
from onnxsmith_generated.messages import AttributeProto, NodeProto
from onnxsmith_generated.structure import LIST_TYPES, VALUE_FIELDS

_FIELDS: Any = AttributeProto.DESCRIPTOR.fields_by_name
_INT, _FLOAT, _STRING = AttributeProto.INT, AttributeProto.FLOAT, AttributeProto.STRING
_INTS, _FLOATS, _STRINGS = AttributeProto.INTS, AttributeProto.FLOATS, AttributeProto.STRINGS


_MESSAGE_TYPES = {
    message.full_name: code for code in LIST_TYPES if (message := _FIELDS[VALUE_FIELDS[code]].message_type)
}


@cache
def _single_type(kind: type) -> int | None:
    """The attribute type of one value of this Python class."""
    if issubclass(kind, numbers.Integral):
        return _INT
    if issubclass(kind, numbers.Real):
        return _FLOAT
    if issubclass(kind, str | bytes):
        return _STRING
    return _MESSAGE_TYPES.get(kind.DESCRIPTOR.full_name) if issubclass(kind, Message) else None


def _list_type(name: str, values: list[Any]) -> int:
    if not values:
        raise ValueError(f"attribute {name!r} is an empty list, so its type is unknown; use make_attribute's attr_type")
    types = set(map(_single_type, set(map(type, values))))
    if types == {_INT, _FLOAT}:
        return _FLOATS
    single = types.pop()
    if types or single is None:
        found = ", ".join(sorted({type(value).__name__ for value in values}))
        raise ValueError(f"attribute {name!r} cannot be a list of {found}")
    return LIST_TYPES[single]


def _utf8(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def set_value(attribute: AttributeProto, value: Any, wanted: int | None = None) -> None:
    """Give a named, empty attribute its value and its type, which is inferred unless `wanted`."""
    kind = _single_type(value.__class__)
    if kind is None:
        if value.__class__ is not list:
            # numpy's booleans, the scalars of ml_dtypes, and arrays without axes
            if getattr(value, "shape", None) == () and hasattr(value, "item"):
                set_value(attribute, value.item(), wanted)
                return
            if not isinstance(value, Iterable):
                raise TypeError(f"attribute {attribute.name!r} cannot hold a value of type {type(value).__name__}")
        values = list(value)
        kind = _list_type(attribute.name, values) if wanted is None else wanted
        if kind == _INTS:
            attribute.ints.extend([*map(operator.index, values)])  # protobuf takes no booleans
        elif kind == _FLOATS:
            attribute.floats.extend(values)
        elif kind == _STRINGS:
            attribute.strings.extend(map(_utf8, values))
        elif kind in LIST_TYPES.values():
            if kind == AttributeProto.GRAPHS:
                graphs_within(values)  # refuses nesting past the limit
            append_copies(getattr(attribute, VALUE_FIELDS[kind]), values)
        else:
            raise _mismatch(attribute, kind, "a list")
    elif wanted is not None and wanted != kind:
        raise _mismatch(attribute, wanted, f"of type {type(value).__name__}")
    elif kind == _INT:
        attribute.i = int(value)
    elif kind == _FLOAT:
        attribute.f = float(value)
    elif kind == _STRING:
        attribute.s = _utf8(value)
    else:
        if kind == AttributeProto.GRAPH:
            graphs_within([value])
        copy_into(getattr(attribute, VALUE_FIELDS[kind]), value)
    attribute.type = kind


def _mismatch(attribute: AttributeProto, wanted: int, given: str) -> TypeError:
    name = AttributeProto.AttributeType.Name(wanted)
    return TypeError(f"attribute {attribute.name!r} is to be {name}, but its value is {given}")


def make_attribute(key: str, value: Any, doc_string: str | None = None, attr_type: int | None = None) -> AttributeProto:
    """Make an attribute whose type follows from `value`. An empty list needs `attr_type`."""
    attribute = AttributeProto()
    attribute.name = key
    if doc_string:
        attribute.doc_string = doc_string
    set_value(attribute, value, attr_type)
    return attribute


def make_attribute_ref(
    name: str, attr_type: int, doc_string: str | None = None, *, ref_attr_name: str | None = None
) -> AttributeProto:
    """Make an attribute, for a node in a function, that takes its value from the function's caller.

    The caller's attribute is `ref_attr_name`, or by default has the same name.
    """
    referred = name if ref_attr_name is None else ref_attr_name
    if not referred:
        raise ValueError(f"attribute {name!r} must refer to an attribute that has a name")
    return AttributeProto(name=name, type=cast(Any, attr_type), ref_attr_name=referred, doc_string=doc_string or None)


def get_attribute_value(attr: AttributeProto) -> Any:
    """Return an attribute's value: a number, bytes, a message, a list of those, or None if it has no type."""
    if attr.ref_attr_name:
        raise ValueError(f"attribute {attr.name!r} has no value: it refers to {attr.ref_attr_name!r} of the caller")
    kind = attr.type
    if kind not in VALUE_FIELDS:
        return None
    value = getattr(attr, VALUE_FIELDS[kind])
    return value if kind in LIST_TYPES else value[:]


def get_node_attr_value(node: NodeProto, attr_name: str) -> Any:
    """Return the value of the one attribute of `node` with this name."""
    found = [attribute for attribute in node.attribute if attribute.name == attr_name]
    if len(found) != 1:
        raise ValueError(f"node {node.name!r} ({node.op_type}) has {len(found) or 'no'} attributes named {attr_name!r}")
    return get_attribute_value(found[0])
