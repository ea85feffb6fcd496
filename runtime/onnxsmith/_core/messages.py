"""Taking and copying callers' messages. The onnx package's are accepted: their classes differ, but not their bytes."""

from collections.abc import Iterable
from typing import Any, TypeGuard, TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)


def is_message(value: object, kind: type[M]) -> TypeGuard[M]:
    """Whether `value` is a `kind`, ours or the onnx package's."""
    return type(value) is kind or (
        isinstance(value, Message) and value.DESCRIPTOR.full_name == kind.DESCRIPTOR.full_name
    )


def require(value: object, kind: type[M]) -> M:
    """Return `value`, or raise TypeError unless it is a `kind` of either package. `Message` stands for any kind."""
    if isinstance(value, kind) or (kind is not Message and is_message(value, kind)):
        return value
    raise TypeError(
        f"expected a {'protobuf message' if kind is Message else kind.__name__}, got {type(value).__name__}"
    )


def adopt(message: object, kind: type[M]) -> M:
    """`message` itself if it is our `kind`, or a copy if it is the onnx package's."""
    return message if type(message) is kind else kind.FromString(require(message, kind).SerializeToString())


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
