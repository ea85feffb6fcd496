"""Short texts for sizes, types and values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from onnxsmith._core.errors import printable
from onnxsmith._core.type_text import shaped_text, type_text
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


def tensor_text(tensor: TensorProto) -> str:
    return shaped_text(tensor.data_type, tensor.dims)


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
