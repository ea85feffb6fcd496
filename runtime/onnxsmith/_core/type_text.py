"""Types as text: the type strings of schemas, and descriptions with shapes for people."""

from __future__ import annotations

from collections.abc import Iterable

from onnxsmith_generated.dtypes import BY_TEXT, ELEMENT_TYPES
from onnxsmith_generated.messages import TypeProto

_CONTAINER_WORDS = {"sequence_type": "seq", "optional_type": "optional"}
_CONTAINER_FIELDS = {word: field for field, word in _CONTAINER_WORDS.items()}


def dtype_text(code: int) -> str:
    """An element type as type strings spell it; `?` if it is not stated."""
    return ELEMENT_TYPES[code].text if code in ELEMENT_TYPES else f"type {code}" if code else "?"


def shaped_text(code: int, dims: Iterable[int | str | None] | None) -> str:
    """A tensor's type, such as `float[N, ?, 3]`."""
    axes = "" if dims is None else f"[{', '.join('?' if dim is None else str(dim) for dim in dims)}]"
    return dtype_text(code) + axes


def declared_dims(tensor: TypeProto.Tensor | TypeProto.SparseTensor) -> list[int | str | None] | None:
    """The declared dimensions, with None for what is not known."""
    if not tensor.HasField("shape"):
        return None
    return [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in tensor.shape.dim]


def type_text(declared: TypeProto, *, shapes: bool = True, any_rank: str = "[...]") -> str:
    """A type for people, such as `seq(float[N, 3])`. Without `shapes` its type string, `seq(tensor(float))`."""
    kind = declared.WhichOneof("value")
    if kind is None:
        return "?"
    held = getattr(declared, kind)
    if kind in ("tensor_type", "sparse_tensor_type"):
        if not shapes:
            return f"{kind.removesuffix('_type')}({dtype_text(held.elem_type)})"
        dims = declared_dims(held)
        return "sparse " * (kind != "tensor_type") + shaped_text(held.elem_type, dims) + any_rank * (dims is None)
    comma = ", " if shapes else ","
    if kind == "opaque_type":
        return f"opaque({held.domain}{comma}{held.name})" if held.domain else f"opaque({held.name})"
    inner = type_text(held.value_type if kind == "map_type" else held.elem_type, shapes=shapes, any_rank=any_rank)
    return (
        f"map({dtype_text(held.key_type)}{comma}{inner})"
        if kind == "map_type"
        else f"{_CONTAINER_WORDS[kind]}({inner})"
    )


def parse_type_string(text: str) -> TypeProto:
    """The type that a string such as `seq(tensor(float))` spells. A bare element type is a tensor of it."""
    _parse_into(declared := TypeProto(), text)
    return declared


def _parse_into(declared: TypeProto, text: str) -> None:
    head, parenthesis, rest = (part.strip() for part in text.partition("("))
    inner = rest.removesuffix(")")
    match head if rest.endswith(")") else None:
        case None if not parenthesis:
            declared.tensor_type.elem_type = _element(head)
        case "tensor" | "sparse_tensor":
            getattr(declared, f"{head}_type").elem_type = _element(inner)
        case "seq" | "optional":
            _parse_into(getattr(declared, _CONTAINER_FIELDS[head]).elem_type, inner)
        case "map":
            key, _, value = inner.partition(",")
            declared.map_type.key_type = _element(key)
            _parse_into(declared.map_type.value_type, value)
        case "opaque":
            domain, _, name = inner.rpartition(",")
            declared.opaque_type.domain, declared.opaque_type.name = domain.strip(), name.strip()
        case _:
            raise ValueError(f"{text!r} is not a type string such as 'tensor(float)' or 'seq(tensor(int64))'")


def _element(name: str) -> int:
    if (element := BY_TEXT.get(name.strip())) is None:
        raise ValueError(f"{name.strip()!r} is neither an element type nor the name of a type constraint")
    return element.code
