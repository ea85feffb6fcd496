"""Serializes a model as a list of pieces, so that its weights are never all copied at once.

Joined, the pieces are the bytes of `SerializeToString()`: known fields in order of number, then unknown ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, compress, count
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._core.limits import MAX_MESSAGE_BYTES, MAX_MESSAGE_DEPTH
from onnxsmith._core.tensor_search import TENSOR, Trail
from onnxsmith._core.wire import framed, header
from onnxsmith._files.binary import check_depth, serialize_each
from onnxsmith._files.errors import ExternalDataError, too_large
from onnxsmith._files.source import Span
from onnxsmith._files.stamps import serialize_unstamped
from onnxsmith._files.stand_ins import MARK
from onnxsmith_generated.messages import ModelProto, TensorProto

_BATCH = 256
_MARK = MARK.encode()
_DELIMITED_TYPES = FieldDescriptor.TYPE_STRING, FieldDescriptor.TYPE_BYTES, FieldDescriptor.TYPE_MESSAGE
_TENSOR_FIELDS: list[Any] = sorted(
    (field.number, field.name, field.has_presence, field) for field in TensorProto.DESCRIPTOR.fields
)


class WrongLengthError(RuntimeError):
    """Deferred bytes are not as long as was expected."""


class Deferred:
    """Bytes that are fetched only when their turn to be written comes."""

    __slots__ = ("_fetch", "length")

    def __init__(self, length: int, fetch: Callable[[], bytes]) -> None:
        self.length = length
        self._fetch = fetch

    def __len__(self) -> int:
        return self.length

    def read(self) -> bytes:
        """The bytes."""
        data = self._fetch()
        if len(data) != self.length:
            raise WrongLengthError("a tensor was changed while its model was being saved")
        return data


Piece = bytes | Span | Deferred


def size_of(pieces: Iterable[Piece]) -> int:
    """The length of the pieces together."""
    return sum(map(len, pieces))


def joined(pieces: Iterable[Piece]) -> bytes:
    """The pieces as one."""
    return b"".join([piece if isinstance(piece, bytes) else piece.read() for piece in pieces])


def _field_bytes(message: Message, field: Any, value: Any) -> bytes:
    # Strings are framed here because protobuf will not take back one of its own that is not UTF-8.
    if type(value) is str:
        return framed(field.number, value.encode())
    if type(value) is int:
        return _integer_field(type(message), field.name, value)  # type: ignore[arg-type]
    if field.type not in _DELIMITED_TYPES:
        return serialize_each([type(message)(**{field.name: value})])[0]
    items = (value,) if field.has_presence else value
    if field.message_type:
        items = serialize_each(items)
    return b"".join([framed(field.number, item.encode() if isinstance(item, str) else item) for item in items])


@lru_cache(maxsize=256)
def _integer_field(kind: Any, name: str, value: int) -> bytes:
    return serialize_each([kind(**{name: value})])[0]


def _unknown_bytes(message: Message) -> bytes:
    if not len(UnknownFieldSet(message)):
        return b""
    rest: Any = type(message)()
    rest.CopyFrom(message)
    for field in message.DESCRIPTOR.fields:
        rest.ClearField(field.name)
    return serialize_unstamped(rest) if message.DESCRIPTOR.name == TENSOR else bytes(rest.SerializeToString())


def encode_tensor(tensor: TensorProto, changes: Mapping[int, Sequence[Piece]]) -> list[Piece]:
    """`tensor`, with the records in `changes` in place of the fields with those numbers, which are not touched."""
    pieces: list[Piece] = []
    for number, name, singular, field in _TENSOR_FIELDS:
        if number in changes:
            pieces += changes[number]
        elif tensor.HasField(name) if singular else getattr(tensor, name):
            pieces.append(_field_bytes(tensor, field, getattr(tensor, name)))
    pieces.append(_unknown_bytes(tensor))
    return pieces


def _refuse_stand_ins(data: bytes) -> None:
    if _MARK in data:
        raise ExternalDataError(
            "a tensor that `open_model` left on disk would be saved without its data: "
            "it is in an attribute whose `type` is not that of a tensor or a graph."
        )


def encode_whole(model: ModelProto) -> bytes:
    """A model in one piece."""
    [data] = serialize_each([model])
    _refuse_stand_ins(data)
    check_depth(data, ModelProto)
    return data


class Encoder:
    """Opens up the messages on the way to some tensors, and leaves all others to protobuf.

    Messages are told apart by `id`, which holds as long as the caller keeps the trails and the tensors.
    """

    def __init__(self, tensors: Mapping[int, list[Piece]], trails: Iterable[Trail]) -> None:
        self._tensors = tensors
        self._special = {id(message) for trail in trails for message in trail} | tensors.keys()

    def encode(self, message: Message, numbers: tuple[int, ...] = ()) -> list[Piece]:
        """The pieces of `message`, which the fields `numbers` lead to from the model."""
        if id(message) in self._tensors:
            return self._tensors[id(message)]
        pieces: list[Piece] = []
        for field, value in message.ListFields():
            if field.message_type:
                children = [value] if field.has_presence else value
                self._add_children(pieces, children, (*numbers, field.number))
            else:
                pieces.append(_field_bytes(message, field, value))
        pieces.append(_unknown_bytes(message))
        if not numbers and size_of(pieces) > MAX_MESSAGE_BYTES:
            raise too_large()
        return pieces

    def _add_children(self, pieces: list[Piece], children: Sequence[Message], numbers: tuple[int, ...]) -> None:
        special = self._special
        start = 0
        for stop in [*compress(count(), map(special.__contains__, map(id, children))), len(children)]:
            for first in range(start, stop, _BATCH):
                pieces.append(_plain(children[first : min(first + _BATCH, stop)], numbers))
            if stop < len(children):
                inner = self.encode(children[stop], numbers)
                pieces.append(header(numbers[-1], size_of(inner)))
                pieces += inner
            start = stop + 1


def _plain(children: Sequence[Message], numbers: tuple[int, ...]) -> bytes:
    serialized = serialize_each(children)
    headers = {length: header(numbers[-1], length) for length in set(map(len, serialized))}
    data = b"".join(chain.from_iterable(zip(map(headers.__getitem__, map(len, serialized)), serialized, strict=True)))
    # A tensor has one level of messages inside it, and the search has seen whether it is a stand-in.
    if children[0].DESCRIPTOR.name != TENSOR or len(numbers) >= MAX_MESSAGE_DEPTH:
        _refuse_stand_ins(data)
        nested = data
        for outer in reversed(numbers[:-1]):
            nested = framed(outer, nested)
        check_depth(nested, ModelProto)
    return data
