"""Reading value types from messages."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from onnxsmith._core.type_text import parse_type_string
from onnxsmith._inference.contents import is_integral, small_shape
from onnxsmith._inference.dims import Dim, named
from onnxsmith._inference.merging import instantiate, without_shape
from onnxsmith._inference.values import (
    VARIES,
    MapType,
    OpaqueType,
    OptionalType,
    SequenceType,
    SparseType,
    TensorType,
    ValueType,
    tensor_of,
)
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import AttributeProto, SparseTensorProto, TensorProto, TensorShapeProto, TypeProto

_STRUCT_CODES = {
    "bool": "?",
    **{f"int{bits}": code for bits, code in zip((8, 16, 32, 64), "bhiq", strict=True)},
    **{f"uint{bits}": code for bits, code in zip((8, 16, 32, 64), "BHIQ", strict=True)},
    **{f"float{bits}": code for bits, code in zip((16, 32, 64), "efd", strict=True)},
}
_CODES = {code: _STRUCT_CODES[kind.numpy] for code, kind in ELEMENT_TYPES.items() if kind.numpy in _STRUCT_CODES}
_FEW_FLOATS = 16  # scales and bounds; a longer list of floats is a weight


def read_type(proto: TypeProto) -> ValueType | None:
    """The value type in `proto`. A dimension that it leaves open is `VARIES`."""
    match proto.WhichOneof("value"):
        case "tensor_type":
            return _read_tensor_type(proto.tensor_type)
        case "sparse_tensor_type":
            return SparseType(_read_tensor_type(proto.sparse_tensor_type))
        case "sequence_type":
            return SequenceType(read_type(proto.sequence_type.elem_type))
        case "optional_type":
            return OptionalType(read_type(proto.optional_type.elem_type))
        case "map_type":
            return MapType(proto.map_type.key_type, read_type(proto.map_type.value_type))
        case "opaque_type":
            domain, name = proto.opaque_type.domain, proto.opaque_type.name
            # protobuf hands over text that is not UTF-8 as bytes, which could not be written back.
            return OpaqueType(domain, name) if isinstance(domain, str) and isinstance(name, str) else None
    return None


@lru_cache(4096)
def declared_type(encoded: bytes) -> ValueType | None:
    """Like `read_type`, of a serialized message."""
    return read_type(TypeProto.FromString(encoded))


@lru_cache(4096)
def bare_type(encoded: bytes) -> ValueType | None:
    """Like `declared_type`, without the shape."""
    proto = TypeProto.FromString(encoded)
    return tensor_of(dtype) if (dtype := proto.tensor_type.elem_type) else without_shape(read_type(proto))


def _read_tensor_type(proto: TypeProto.Tensor | TypeProto.SparseTensor) -> TensorType:
    return TensorType(proto.elem_type, tuple(map(read_dim, proto.shape.dim[:])) if proto.HasField("shape") else None)


def read_dim(proto: TensorShapeProto.Dimension) -> Dim:
    """A declared dimension; `VARIES` if it is left open."""
    if name := proto.dim_param:
        return named(name) if isinstance(name, str) else VARIES
    size = read_size(proto)
    return VARIES if size is None else size


def read_size(proto: TensorShapeProto.Dimension) -> int | None:
    """A declared dimension, if it is a number that a size can be."""
    size = proto.dim_value
    return size if size > 0 or (size == 0 and proto.HasField("dim_value")) else None


@lru_cache(1024)
def parse_type(text: str) -> ValueType | None:
    """The value type that a schema's type string spells."""
    return read_type(parse_type_string(text))


@lru_cache(1024)
def tracked_layout(dtype: int, dims: tuple[int, ...]) -> tuple[int, struct.Struct] | None:
    """The number of elements and how they are stored, if such a tensor may describe a shape and is no weight."""
    if dtype not in _CODES or small_shape(dims) is None:
        return None
    count = math.prod(dims)
    tracked = is_integral(dtype) or (count <= _FEW_FLOATS and len(dims) < 2)
    return (count, struct.Struct(f"<{count}{_CODES[dtype]}")) if tracked else None


def read_tensor(proto: TensorProto) -> TensorType:
    """The type of a tensor, with its contents if it is small and they are at hand."""
    dtype, dims = proto.data_type, tuple(proto.dims[:])
    tracked = tracked_layout(dtype, dims)
    if tracked is None:
        return TensorType(dtype, None if dims and min(dims) < 0 else dims)
    count, layout = tracked
    raw = proto.raw_data
    elements: tuple[Any, ...] | None
    if raw:
        elements = layout.unpack(raw) if len(raw) == layout.size else None
    else:
        stored = getattr(proto, ELEMENT_TYPES[dtype].field)
        elements = tuple(stored[:]) if len(stored) == count else None
        if elements and _CODES[dtype] == "e":
            elements = layout.unpack(struct.pack(f"<{count}H", *(bits & 0xFFFF for bits in elements)))
    if elements and _CODES[dtype] == "?":
        elements = tuple(int(element != 0) for element in elements)
    return TensorType(dtype, dims, elements)


def read_sparse_tensor(proto: SparseTensorProto) -> SparseType:
    """The type of a sparse tensor."""
    dims = tuple(proto.dims)
    return SparseType(TensorType(proto.values.data_type, dims if min(dims, default=0) >= 0 else None))


def read_attribute(proto: AttributeProto, kind: int, fresh: Callable[[], Dim]) -> Any:
    """The value of an attribute of type `kind`, as rules take it."""
    if kind == AttributeProto.TYPE_PROTO:
        return instantiate(read_type(proto.tp), fresh)
    return _ATTRIBUTE_READERS[kind](proto)


_ATTRIBUTE_READERS: dict[int, Callable[[AttributeProto], Any]] = {
    AttributeProto.INT: lambda proto: proto.i,
    AttributeProto.INTS: lambda proto: tuple(proto.ints[:]),
    AttributeProto.FLOAT: lambda proto: proto.f,
    AttributeProto.FLOATS: lambda proto: tuple(proto.floats[:]),
    AttributeProto.STRING: lambda proto: proto.s.decode(errors="replace"),
    AttributeProto.STRINGS: lambda proto: tuple(text.decode(errors="replace") for text in proto.strings),
    AttributeProto.TENSOR: lambda proto: read_tensor(proto.t),
    AttributeProto.TENSORS: lambda proto: tuple(map(read_tensor, proto.tensors)),
    AttributeProto.SPARSE_TENSOR: lambda proto: read_sparse_tensor(proto.sparse_tensor),
    AttributeProto.SPARSE_TENSORS: lambda proto: tuple(map(read_sparse_tensor, proto.sparse_tensors)),
    AttributeProto.GRAPH: lambda proto: proto.g,
    AttributeProto.GRAPHS: lambda proto: tuple(proto.graphs),
    AttributeProto.TYPE_PROTOS: lambda proto: tuple(map(read_type, proto.type_protos)),
}
