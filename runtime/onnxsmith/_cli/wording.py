"""Short texts for sizes, types and values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from onnxsmith._errors import printable
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import GraphProto, TensorProto, TypeProto

_FEW = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def size_text(count: int) -> str:
    for power, unit in ((30, "GiB"), (20, "MiB"), (10, "KiB")):
        if count >= 2**power:
            return f"{count / 2**power:,.1f} {unit}"
    return f"{count} B"


def shortened(text: str, length: int) -> str:
    """Cut the middle out of a long text, since names tend to differ at both ends."""
    kept = length - len("...")
    return text if len(text) <= length else f"{text[: kept // 3]}...{text[kept // 3 - kept :]}"


def dtype_name(code: int) -> str:
    return ELEMENT_TYPES[code].text if code in ELEMENT_TYPES else f"type {code}" if code else "?"


def shaped(code: int, dims: Iterable[int | str]) -> str:
    return f"{dtype_name(code)}[{', '.join(map(str, dims))}]"


def tensor_text(tensor: TensorProto) -> str:
    return shaped(tensor.data_type, tensor.dims)


def dims_of(kind: TypeProto.Tensor | TypeProto.SparseTensor) -> list[int | str | None] | None:
    """The declared dimensions, with None for what is not known."""
    if not kind.HasField("shape"):
        return None
    return [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in kind.shape.dim]


def type_text(declared: TypeProto) -> str:
    """A declared type, such as `float[N, 3]`. An unknown rank is `[...]`."""
    kind = declared.WhichOneof("value")
    if kind is None:
        return "?"
    inner = getattr(declared, kind)
    if kind in ("tensor_type", "sparse_tensor_type"):
        dims = dims_of(inner)
        text = shaped(inner.elem_type, ["..."] if dims is None else ["?" if dim is None else dim for dim in dims])
        return text if kind == "tensor_type" else f"sparse {text}"
    if kind == "map_type":
        return f"map({dtype_name(inner.key_type)}, {type_text(inner.value_type)})"
    if kind == "opaque_type":
        return f"opaque({inner.domain}, {inner.name})"
    return f"{'seq' if kind == 'sequence_type' else 'optional'}({type_text(inner.elem_type)})"


def value_text(value: Any) -> str:
    """A field's or an attribute's value. A list shows its first few items."""
    if isinstance(value, str | bytes):
        return f'"{printable(value)}"'
    if isinstance(value, float):
        from onnxsmith._text.floats import write_float32

        return write_float32(value)
    if isinstance(value, Sequence):
        items = [value_text(item) for item in value[:_FEW]]
        return f"[{', '.join(items)}{f', ... {len(value):,} in all' if len(value) > _FEW else ''}]"
    if isinstance(value, TensorProto):
        return tensor_text(value)
    if isinstance(value, GraphProto):
        return f"graph of {counted(len(value.node), 'node')}"
    if isinstance(value, TypeProto):
        return type_text(value)
    return f"<{type(value).__name__}>" if hasattr(value, "DESCRIPTOR") else str(value)
