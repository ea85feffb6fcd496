"""Value types as `TypeProto`s, and through those as text. Bytes are made far sooner than messages are."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from onnxsmith._core.type_text import type_text
from onnxsmith._core.wire import framed, header, varint
from onnxsmith._inference.dims import Expr
from onnxsmith._inference.values import (
    VARIES,
    MapType,
    OpaqueType,
    OptionalType,
    SequenceType,
    SparseType,
    TensorType,
    ValueType,
)
from onnxsmith_generated.messages import TensorShapeProto, TypeProto

Spelling: TypeAlias = Callable[[Expr], int | str | None]
"""Gives a symbolic dimension's `dim_param` or `dim_value`, or None to leave it open."""

INT64_MAX = 2**63 - 1
_Dimension = TensorShapeProto.Dimension
_TENSOR_TYPE = TypeProto.TENSOR_TYPE_FIELD_NUMBER


def plain_name(dim: Expr) -> str | None:
    """The `dim_param` of a dimension that is made of users' names only, and is safe as Python text."""
    return dim.name or (None if "?" in dim.text or "'" in dim.text or '"' in dim.text else dim.text)


def type_message(value: ValueType | None, name: Spelling = plain_name) -> TypeProto:
    """A new message for a type."""
    return TypeProto.FromString(encode_type(value, name))


def type_string(value: ValueType | None) -> str:
    """The type as schemas spell it, such as `seq(tensor(float))`, with `?` for unknown parts."""
    return type_text(type_message(value), shapes=False)


def describe(value: ValueType | None) -> str:
    """The type and shape for a message, such as `float[N, 3]`."""
    return type_text(type_message(value, repr), any_rank="")


def encode_type(value: ValueType | None, name: Spelling = plain_name) -> bytes:
    """The serialized `TypeProto`."""
    if type(value) is TensorType:
        return _encode_tensor(_TENSOR_TYPE, value, name)
    match value:
        case SparseType():
            return _encode_tensor(TypeProto.SPARSE_TENSOR_TYPE_FIELD_NUMBER, value.element, name)
        case SequenceType():
            inner = _encode_inner(TypeProto.Sequence.ELEM_TYPE_FIELD_NUMBER, value.element, name)
            return inner and framed(TypeProto.SEQUENCE_TYPE_FIELD_NUMBER, inner)
        case OptionalType():
            inner = _encode_inner(TypeProto.Optional.ELEM_TYPE_FIELD_NUMBER, value.element, name)
            return inner and framed(TypeProto.OPTIONAL_TYPE_FIELD_NUMBER, inner)
        case MapType():
            key = _number(TypeProto.Map.KEY_TYPE_FIELD_NUMBER, value.key)
            inner = _encode_inner(TypeProto.Map.VALUE_TYPE_FIELD_NUMBER, value.element, name)
            return framed(TypeProto.MAP_TYPE_FIELD_NUMBER, key + inner)
        case OpaqueType():
            return TypeProto(opaque_type={"domain": value.domain, "name": value.name}).SerializeToString()
    return b""


def _encode_inner(field: int, value: ValueType | None, name: Spelling) -> bytes:
    encoded = encode_type(value, name)
    return encoded and framed(field, encoded)


def _encode_tensor(field: int, value: TensorType, name: Spelling) -> bytes:
    if value.dims is None:
        return _tensor_header(field, value.dtype, None) if value.dtype else b""
    dims = b"".join(
        [_encode_dim(dim if isinstance(dim, int) else None if dim is VARIES else name(dim)) for dim in value.dims]
    )
    return _tensor_header(field, value.dtype, len(dims)) + dims


@lru_cache(4096)
def _tensor_header(field: int, dtype: int, length: int | None) -> bytes:
    """What stands before `length` bytes of dimensions. A sparse tensor's type has the fields of a dense one's."""
    inner = _number(TypeProto.Tensor.ELEM_TYPE_FIELD_NUMBER, dtype) if dtype else b""
    if length is not None:
        inner += header(TypeProto.Tensor.SHAPE_FIELD_NUMBER, length)
    return header(field, len(inner) + (length or 0)) + inner


@lru_cache(4096)
def _encode_dim(dim: int | str | None) -> bytes:
    entry = b""
    if isinstance(dim, str):
        entry = framed(_Dimension.DIM_PARAM_FIELD_NUMBER, dim.encode())
    elif dim is not None and is_size(dim):
        entry = _number(_Dimension.DIM_VALUE_FIELD_NUMBER, dim)
    return framed(TensorShapeProto.DIM_FIELD_NUMBER, entry)


def is_size(number: int) -> bool:
    """Whether a `dim_value` can be this."""
    return 0 <= number <= INT64_MAX


def _number(field: int, value: int) -> bytes:
    return varint(field << 3) + varint(value % 2**64)
