"""Copying callers' messages, which may be the onnx package's, into ours."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from google.protobuf.message import Message

from onnxsmith._graph.functions import default_graphs
from onnxsmith._graph.walk import Body, refuse_too_deep
from onnxsmith._interop import adopt, is_message
from onnxsmith_generated.messages import FunctionProto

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


def refuse_deep_functions(functions: Sequence[FunctionProto]) -> None:
    """Raise LimitError if graphs nest past the limit in one of these functions."""
    bodies: list[Body] = [*functions, *default_graphs(functions)]
    for body in bodies:
        refuse_too_deep(body.node[:])


def copy_into(target: Message, source: object) -> None:
    """Make `target` a copy of `source`, and present in its parent even if empty."""
    target.SetInParent()
    target.CopyFrom(adopt(source, type(target)))


def append_copies(field: Any, sources: Iterable[object] | None) -> None:
    """Append copies to a repeated field. `extend` would serialize and parse each, weights and all."""
    if sources is not None:
        add = field.add
        for source in sources:
            target = add()
            try:
                target.CopyFrom(source)
            except TypeError:
                target.CopyFrom(adopt(source, type(target)))


def copy_all(field: Any, sources: Iterable[object]) -> list[Any]:
    """Append copies to a repeated field, and return them."""
    start = len(field)
    append_copies(field, sources)
    return list(field[start:])
