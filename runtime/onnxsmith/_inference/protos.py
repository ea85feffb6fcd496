"""Reading value types from messages, and writing them back."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from onnxsmith._files.wire import header, varint
from onnxsmith._inference.contents import is_integral, small_shape
from onnxsmith._inference.dims import Dim, Expr, contradict, named
from onnxsmith._inference.merging import instantiate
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
from onnxsmith._limits import MAX_TRACKED_ELEMENTS
from onnxsmith_generated.dtypes import BY_TEXT, ELEMENT_TYPES
from onnxsmith_generated.messages import AttributeProto, SparseTensorProto, TensorProto, TensorShapeProto, TypeProto

_Spelling: TypeAlias = Callable[[Expr], str | None]
_Verdict: TypeAlias = Callable[[Dim, Expr], bool]

_STRUCT_CODES = {
    "bool": "?",
    **{f"int{bits}": code for bits, code in zip((8, 16, 32, 64), "bhiq", strict=True)},
    **{f"uint{bits}": code for bits, code in zip((8, 16, 32, 64), "BHIQ", strict=True)},
    **{f"float{bits}": code for bits, code in zip((16, 32, 64), "efd", strict=True)},
}
_CODES = {code: _STRUCT_CODES[kind.numpy] for code, kind in ELEMENT_TYPES.items() if kind.numpy in _STRUCT_CODES}
_FEW_FLOATS = 16  # scales and bounds; a longer list of floats is a weight
_ONE_BYTE = 128
_INT64_MAX = 2**63 - 1
_DIM_VALUE_TAG = varint(TensorShapeProto.Dimension.DIM_VALUE_FIELD_NUMBER << 3)
_header = lru_cache(1024)(header)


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


def _read_tensor_type(proto: TypeProto.Tensor | TypeProto.SparseTensor) -> TensorType:
    return TensorType(proto.elem_type, tuple(map(_read_dim, proto.shape.dim[:])) if proto.HasField("shape") else None)


def _read_dim(proto: TensorShapeProto.Dimension) -> Dim:
    if name := proto.dim_param:
        return named(name) if isinstance(name, str) else VARIES
    size = proto.dim_value
    return size if size > 0 or (size == 0 and proto.HasField("dim_value")) else VARIES


@lru_cache(1024)
def parse_type(text: str) -> ValueType | None:
    """The value type that a schema's type string spells."""
    kind, _, inner = text.strip().removesuffix(")").partition("(")
    match kind:
        case "tensor":
            return parse_type(inner)
        case "sparse_tensor":
            return SparseType(TensorType(BY_TEXT[inner].code)) if inner in BY_TEXT else None
        case "seq":
            return SequenceType(parse_type(inner))
        case "optional":
            return OptionalType(parse_type(inner))
        case "map":
            key, _, value = inner.partition(",")
            return MapType(BY_TEXT[key].code, parse_type(value)) if key in BY_TEXT else None
        case "opaque":
            domain, _, name = inner.rpartition(",")
            return OpaqueType(domain.strip(), name.strip())
    return TensorType(BY_TEXT[kind].code) if kind in BY_TEXT else None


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


def small_attribute(proto: AttributeProto) -> bytes | None:
    """An attribute that holds a tensor, serialized, if that is a scalar or a short vector."""
    dims = proto.t.dims
    is_small = not dims or (len(dims) == 1 and dims[0] <= MAX_TRACKED_ELEMENTS)
    return proto.SerializeToString() if is_small else None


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


def plain_name(dim: Expr) -> str | None:
    """The `dim_param` of a dimension that is made of users' names only, and is safe as Python text."""
    return dim.name or (None if "?" in dim.text or "'" in dim.text or '"' in dim.text else dim.text)


def write_type(
    proto: TypeProto, value: ValueType | None, name: _Spelling = plain_name, replaces: _Verdict = contradict
) -> TypeProto:
    """Add `value` to `proto` and return that. What it states stays, unless a number or `replaces` overrules it."""
    match value:
        case TensorType():
            _write_tensor_type(proto.tensor_type, value, name, replaces)
        case SparseType():
            _write_tensor_type(proto.sparse_tensor_type, value.element, name, replaces)
        case SequenceType():
            write_type(proto.sequence_type.elem_type, value.element, name, replaces)
        case OptionalType():
            write_type(proto.optional_type.elem_type, value.element, name, replaces)
        case MapType():
            proto.map_type.key_type = value.key
            write_type(proto.map_type.value_type, value.element, name, replaces)
        case OpaqueType():
            proto.opaque_type.domain, proto.opaque_type.name = value.domain, value.name
    return proto


def encode_type(value: ValueType | None, name: _Spelling = plain_name) -> bytes:
    """What `write_type` makes of an empty message, serialized. For tensors it takes a fraction of the time."""
    if not isinstance(value, TensorType) or value.dims is None or not 0 < value.dtype < _ONE_BYTE:
        return write_type(TypeProto(), value, name).SerializeToString()
    dims = b"".join(
        [_encode_dim(dim if isinstance(dim, int) else None if dim is VARIES else name(dim)) for dim in value.dims]
    )
    return _tensor_header(value.dtype, len(dims)) + dims


@lru_cache(4096)
def _tensor_header(dtype: int, length: int) -> bytes:
    """What stands before `length` bytes of dimensions."""
    inner = bytes((TypeProto.Tensor.ELEM_TYPE_FIELD_NUMBER << 3, dtype))
    inner += header(TypeProto.Tensor.SHAPE_FIELD_NUMBER, length)
    return header(TypeProto.TENSOR_TYPE_FIELD_NUMBER, len(inner) + length) + inner


@lru_cache(4096)
def _encode_dim(dim: int | str | None) -> bytes:
    entry = b""
    if isinstance(dim, str):
        text = dim.encode()
        entry = _header(TensorShapeProto.Dimension.DIM_PARAM_FIELD_NUMBER, len(text)) + text
    elif dim is not None and 0 <= dim <= _INT64_MAX:
        entry = _DIM_VALUE_TAG + varint(dim)
    return _header(TensorShapeProto.DIM_FIELD_NUMBER, len(entry)) + entry


def _write_tensor_type(
    proto: TypeProto.Tensor | TypeProto.SparseTensor, value: TensorType, name: _Spelling, replaces: _Verdict
) -> None:
    if value.dtype:
        proto.elem_type = value.dtype
    if value.dims is None:
        return
    shape = proto.shape
    shape.SetInParent()
    entries = shape.dim
    if len(entries) != len(value.dims):
        del entries[:]
    is_new = not entries
    for axis, dim in enumerate(value.dims):
        entry = entries.add() if is_new else entries[axis]
        if isinstance(dim, int):
            if 0 <= dim <= _INT64_MAX:
                entry.dim_value = dim
        elif dim is not VARIES and (is_new or (stated := _read_dim(entry)) is VARIES or replaces(stated, dim)):
            text = name(dim)
            if text:
                entry.dim_param = text
