"""Making types, and the value infos that give them to names."""

from __future__ import annotations

import operator
from collections.abc import Sequence

from onnxsmith._core.messages import copy_into, require
from onnxsmith._core.walk import type_levels
from onnxsmith_generated.messages import TypeProto, ValueInfoProto

Shape = Sequence[str | int | None] | None


def _describe(
    tensor: TypeProto.Tensor | TypeProto.SparseTensor, elem_type: int, shape: Shape, denotations: Sequence[str] | None
) -> None:
    tensor.elem_type = elem_type
    if shape is None:
        return
    tensor.shape.SetInParent()
    dims = tensor.shape.dim
    for size in shape:
        if size is None:
            dims.add()
        elif isinstance(size, str):
            dims.add().dim_param = size
        else:
            try:
                dims.add().dim_value = operator.index(size)
            except TypeError:
                raise ValueError(f"a dimension must be an integer, a name or None, not {size!r}") from None
    if denotations:
        if len(denotations) != len(dims):
            raise ValueError(f"there are {len(denotations)} denotations for {len(dims)} dimensions")
        for dim, denotation in zip(dims, denotations, strict=True):
            dim.denotation = denotation


def _copy_type(target: TypeProto, source: TypeProto) -> None:
    require(source, TypeProto)
    type_levels(source)
    copy_into(target, source)


def _named(name: str, doc_string: str) -> ValueInfoProto:
    value = ValueInfoProto()
    value.name = name
    if doc_string:
        value.doc_string = doc_string
    return value


def make_tensor_type_proto(elem_type: int, shape: Shape, shape_denotation: list[str] | None = None) -> TypeProto:
    """Make a tensor type. A dimension is a size, a name or None; a `shape` of None leaves the rank unknown."""
    made = TypeProto()
    _describe(made.tensor_type, elem_type, shape, shape_denotation)
    return made


def make_sparse_tensor_type_proto(elem_type: int, shape: Shape, shape_denotation: list[str] | None = None) -> TypeProto:
    """Make a sparse tensor type, with a shape as in `make_tensor_type_proto`."""
    made = TypeProto()
    _describe(made.sparse_tensor_type, elem_type, shape, shape_denotation)
    return made


def make_sequence_type_proto(inner_type_proto: TypeProto) -> TypeProto:
    """Make the type of a sequence of values of the inner type."""
    made = TypeProto()
    _copy_type(made.sequence_type.elem_type, inner_type_proto)
    return made


def make_optional_type_proto(inner_type_proto: TypeProto) -> TypeProto:
    """Make the type of a value of the inner type that may be absent."""
    made = TypeProto()
    _copy_type(made.optional_type.elem_type, inner_type_proto)
    return made


def make_map_type_proto(key_type: int, value_type: TypeProto) -> TypeProto:
    """Make the type of a map whose keys have the element type `key_type`."""
    made = TypeProto()
    made.map_type.key_type = key_type
    _copy_type(made.map_type.value_type, value_type)
    return made


def make_value_info(name: str, type_proto: TypeProto, doc_string: str = "") -> ValueInfoProto:
    """Declare a value of any type."""
    value = _named(name, doc_string)
    _copy_type(value.type, type_proto)
    return value


def make_empty_tensor_value_info(name: str) -> ValueInfoProto:
    """Declare a value without giving its type."""
    return _named(name, "")


def make_tensor_value_info(
    name: str, elem_type: int, shape: Shape, doc_string: str = "", shape_denotation: list[str] | None = None
) -> ValueInfoProto:
    """Declare a tensor, with a shape as in `make_tensor_type_proto`."""
    value = _named(name, doc_string)
    _describe(value.type.tensor_type, elem_type, shape, shape_denotation)
    return value


def make_sparse_tensor_value_info(
    name: str, elem_type: int, shape: Shape, doc_string: str = "", shape_denotation: list[str] | None = None
) -> ValueInfoProto:
    """Declare a sparse tensor, with a shape as in `make_tensor_type_proto`."""
    value = _named(name, doc_string)
    _describe(value.type.sparse_tensor_type, elem_type, shape, shape_denotation)
    return value


def make_tensor_sequence_value_info(
    name: str, elem_type: int, shape: Shape, doc_string: str = "", elem_shape_denotation: list[str] | None = None
) -> ValueInfoProto:
    """Declare a sequence of tensors that all have this element type and shape."""
    value = _named(name, doc_string)
    _describe(value.type.sequence_type.elem_type.tensor_type, elem_type, shape, elem_shape_denotation)
    return value
