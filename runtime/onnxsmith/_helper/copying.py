"""Copying callers' messages, which may be the onnx package's, into ours."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

from google.protobuf.message import Message

from onnxsmith._interop import adopt, is_message

M = TypeVar("M", bound=Message)


def require(value: object, kind: type[Message]) -> None:
    """Raise TypeError unless `value` is a message of this kind, of either package."""
    if not is_message(value, kind):
        raise TypeError(f"expected a {kind.__name__}, got {type(value).__name__}")


def copy_of(source: object, kind: type[M]) -> M:
    """Return a copy in our class."""
    adopted = adopt(source, kind)
    if adopted is not source:
        return adopted
    copy = kind()
    copy.CopyFrom(adopted)
    return copy


def copy_into(target: Message, source: object) -> None:
    """Make `target` a copy of `source`, and present in its parent even if empty."""
    target.SetInParent()
    target.CopyFrom(adopt(source, type(target)))


def copy_all(field: Any, sources: Iterable[object] | None) -> list[Any]:
    """Append copies to a repeated field and return them. `extend` would serialize and parse each, weights and all."""
    copies = []
    if sources is not None:
        add = field.add
        for source in sources:
            target = add()
            target.CopyFrom(source if type(source) is type(target) else adopt(source, type(target)))
            copies.append(target)
    return copies
