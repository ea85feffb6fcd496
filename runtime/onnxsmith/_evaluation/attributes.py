"""A node's attributes as Python values, and a function's references to them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.functions import bind_references
from onnxsmith._core.messages import copy_of, is_message
from onnxsmith._core.walk import Body, all_nodes
from onnxsmith._evaluation.bounds import Bounds
from onnxsmith._evaluation.errors import EvaluationError
from onnxsmith._helper.arrays import from_array, sparse_from_array, to_array
from onnxsmith._helper.attributes import get_attribute_value, make_attribute
from onnxsmith._schemas import registry
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto
from onnxsmith_generated.records import Attribute, Operator

_Body = TypeVar("_Body", FunctionProto, GraphProto)

TENSOR_KINDS = frozenset(
    {AttributeProto.TENSOR, AttributeProto.TENSORS, AttributeProto.SPARSE_TENSOR, AttributeProto.SPARSE_TENSORS}
)


def attribute_value(attribute: AttributeProto, read: Callable[[Any], Array]) -> Any:
    """Return a number, a `str`, an array that `read` made, a message, or a tuple of those."""
    value = get_attribute_value(attribute)
    if attribute.type in TENSOR_KINDS:
        return tuple(map(read, value)) if isinstance(value, list) else read(value)
    if attribute.type == AttributeProto.STRINGS:
        return tuple([text.decode() for text in value])
    return value.decode() if isinstance(value, bytes) else tuple(value) if isinstance(value, list) else value


def default_value(attribute: Attribute) -> Any:
    """Return the default as a node would hold it, so a float is rounded to 32 bits."""
    if attribute.default is None or not attribute.kind.startswith("float"):
        return attribute.default
    rounded = np.array(attribute.default, np.float32).tolist()
    return tuple(rounded) if isinstance(rounded, list) else rounded


def check_attributes(operator: Operator, attributes: Iterable[AttributeProto]) -> None:
    """Refuse what a kernel would overlook: an unknown attribute, a missing one, or an unknown choice."""
    declared = {attribute.name: attribute for attribute in operator.attributes}
    given = {attribute.name: attribute for attribute in attributes}
    for name, attribute in given.items():
        if name not in declared and not operator.open_attributes:
            raise EvaluationError(f"version {operator.since} has no attribute {name!r}.{did_you_mean(name, declared)}")
        if name in declared and declared[name].choices and attribute.type not in TENSOR_KINDS:
            value = attribute_value(attribute, to_array)
            for choice in {*(value if isinstance(value, tuple) else [value])}.difference(declared[name].choices):
                if choice not in (choices := _all_choices(operator, name)):
                    raise EvaluationError(f"attribute {name!r} is {choice!r}, which is none of {choices}")
    for each in operator.attributes:
        if each.required and each.name not in given:
            raise EvaluationError(f"attribute {each.name!r} is missing")


def _all_choices(operator: Operator, name: str) -> list[Any]:
    """Exporters write the choices of other versions too, and onnxruntime takes them."""
    attributes = (
        each for schema in registry.history(operator.name, operator.domain) for each in schema.record.attributes
    )
    return sorted({choice for attribute in attributes if attribute.name == name for choice in attribute.choices})


def as_attribute(name: str, value: Any, kind: int | None) -> AttributeProto:
    """Return the attribute that holds a caller's value, which may be an attribute already."""
    if is_message(value, AttributeProto):
        return value
    if isinstance(value, np.ndarray) and kind in (None, *TENSOR_KINDS):
        value = sparse_from_array(value) if kind == AttributeProto.SPARSE_TENSOR else from_array(value)
    elif kind == AttributeProto.FLOAT:
        value = float(value)
    return make_attribute(name, value, attr_type=kind)


def referred_kinds(body: Body) -> dict[str, int]:
    """Return the kind of each attribute of a function that a node, at any depth, refers to."""
    attributes = (attribute for node in all_nodes(body) for attribute in node.attribute[:])
    return {attribute.ref_attr_name: attribute.type for attribute in attributes if attribute.ref_attr_name}


def with_attributes(body: _Body, values: Mapping[str, AttributeProto], bounds: Bounds) -> _Body:
    """Return a function or a graph with each reference replaced by the attribute of that name, or else dropped."""
    if not referred_kinds(body):
        return body
    copy, size = copy_of(body, type(body)), 0

    def count(attribute: AttributeProto) -> None:
        nonlocal size
        bounds.require_bytes(size := size + attribute.ByteSize())

    for node in list(all_nodes(copy)):
        bind_references(node, values, count)
    return copy
