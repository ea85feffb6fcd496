"""Accept the onnx package's messages, whose classes differ from ours though their bytes do not."""

from typing import TypeGuard, TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)


def is_message(value: object, kind: type[M]) -> TypeGuard[M]:
    """Whether `value` is a `kind`, ours or the onnx package's."""
    return type(value) is kind or (
        isinstance(value, Message) and value.DESCRIPTOR.full_name == kind.DESCRIPTOR.full_name
    )


def adopt(message: object, kind: type[M]) -> M:
    """`message` itself if it is our `kind`, or a copy if it is the onnx package's."""
    if type(message) is kind:
        return message
    if not is_message(message, kind):
        raise TypeError(f"expected a {kind.__name__}, got {type(message).__name__}")
    return kind.FromString(message.SerializeToString())
