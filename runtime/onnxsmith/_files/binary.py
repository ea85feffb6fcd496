"""The `protobuf` format: whole messages to bytes and back, within the limits on size and depth."""

from collections.abc import Iterable
from typing import TypeVar

from google.protobuf.message import EncodeError, Message

from onnxsmith._core.depth import too_deep
from onnxsmith._core.limits import MAX_MESSAGE_BYTES, MAX_MESSAGE_DEPTH
from onnxsmith._core.messages import require
from onnxsmith._files.errors import PARSE_FAILURES, too_large
from onnxsmith._files.serializers import EXTENSIONS
from onnxsmith._files.stamps import without_stamps

M = TypeVar("M", bound=Message)


def parse(data: bytes, message: M) -> M:
    """Fill `message`, or say what is wrong with `data`."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"the protobuf format is read from bytes, not {type(data).__name__}")
    if len(data) > MAX_MESSAGE_BYTES:
        raise too_large()
    try:
        # Older versions of protobuf take no bytearray.
        message.ParseFromString(bytes(data) if isinstance(data, bytearray) else data)
    except PARSE_FAILURES:
        from onnxsmith._files.diagnosis import explain

        raise explain(bytes(data), message.DESCRIPTOR) from None
    return message


def serialize_each(messages: Iterable[Message]) -> list[bytes]:
    """The bytes of messages that `find_tensors` has been through: protobuf crashes on graphs nested very deep."""
    try:
        serialized = [message.SerializeToString() for message in messages]
    except RecursionError:
        raise too_deep() from None
    except (EncodeError, ValueError):
        raise too_large() from None
    if sum(map(len, serialized)) > MAX_MESSAGE_BYTES:
        raise too_large()
    return serialized


def check_depth(data: bytes, kind: type[Message]) -> None:
    """Refuse what protobuf has just written if it cannot read it back, which only depth can cause."""
    if len(data) > 2 * MAX_MESSAGE_DEPTH:
        try:
            kind.FromString(data)
        except PARSE_FAILURES:
            raise too_deep() from None


class ProtobufSerializer:
    """ONNX's usual, binary format."""

    supported_format = "protobuf"
    file_extensions = EXTENSIONS["protobuf"]

    def serialize_proto(self, proto: Message) -> bytes:
        """The bytes of `proto`."""
        require(proto, Message)
        [data] = serialize_each([without_stamps(proto)])
        check_depth(data, type(proto))
        return data

    def deserialize_proto(self, serialized: bytes, proto: M) -> M:
        """Fill `proto` from `serialized`, and return it."""
        return parse(serialized, proto)
