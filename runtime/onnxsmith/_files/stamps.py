"""The stamp on a tensor that was loaded without its data: a digest of its data file, and the reference that it had.

A stamp is an unknown field, so it goes wherever protobuf copies the tensor, and other readers step over it.
"""

from __future__ import annotations

from typing import Any, TypeVar

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._core.tensor_search import TENSOR, find_tensors
from onnxsmith._core.wire import framed, tag_of, varint
from onnxsmith_generated.messages import TensorProto

M = TypeVar("M", bound=Message)

_FIELD = 0x1F0A7A11
TAG = varint(tag_of(_FIELD))
"""How a serialized stamp starts."""


def stamps_of(tensor: TensorProto) -> list[bytes]:
    """The stamps of a tensor. If tensors were merged, the last one counts."""
    unknown: Any = UnknownFieldSet(tensor)
    if not unknown:
        return []
    return [bytes(field.data) for field in unknown if field.field_number == _FIELD and field.wire_type == 2]


def add_stamp(tensor: TensorProto, stamp: bytes) -> None:
    """Put `stamp` on a tensor."""
    tensor.MergeFromString(TAG + varint(len(stamp)) + stamp)


def serialize_unstamped(tensor: TensorProto) -> bytes:
    """The bytes that the tensor would have without stamps."""
    data = tensor.SerializeToString()
    for stamp in stamps_of(tensor):
        before, _, after = data.rpartition(framed(_FIELD, stamp))
        data = before + after
    return data


def remove_stamps(tensor: TensorProto) -> None:
    """Take the stamps off a tensor, and leave its other unknown fields."""
    if stamps := stamps_of(tensor):
        if len(stamps) == len(UnknownFieldSet(tensor)) and not (tensor.metadata_props or tensor.HasField("segment")):
            tensor.DiscardUnknownFields()
        else:
            tensor.ParseFromString(serialize_unstamped(tensor))


def tensors_of(message: Any) -> list[TensorProto]:
    """The tensors of any message, which may be one itself."""
    return [message] if message.DESCRIPTOR.name == TENSOR else [tensor for tensor, _ in find_tensors(message)]


def forget_origins(message: Message) -> None:
    """Make the references of a model, a graph or a tensor mean the files beside wherever it is next read or saved.

    Until then, a tensor that was loaded without its data means the data that it had at the load.
    """
    for tensor in tensors_of(message):
        remove_stamps(tensor)


def without_stamps(message: M) -> M:
    """`message` as it is to be written: itself, or a copy if it has stamps. Refuses nesting past the limit."""
    if not any(map(stamps_of, tensors_of(message))):
        return message
    copy = type(message)()
    copy.CopyFrom(message)
    forget_origins(copy)
    return copy
