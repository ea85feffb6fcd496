"""ONNX's compact textual syntax, with notes that make it lossless."""

from typing import Any, TypeVar

from google.protobuf.message import Message

from onnxsmith._core.messages import is_message
from onnxsmith._files.serializers import EXTENSIONS
from onnxsmith._files.stamps import without_stamps
from onnxsmith._text.onnxtxt import reader, writer
from onnxsmith._text.onnxtxt.value_writer import Stamped
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, NodeProto

_Proto = TypeVar("_Proto", bound=Message)


def _our_class(proto: object) -> Any:
    for kind in (ModelProto, GraphProto, FunctionProto, NodeProto):
        if is_message(proto, kind):
            return kind
    raise TypeError(f"onnxtxt holds a model, a graph, a function or a node, not a {type(proto).__name__}")


def to_text(proto: ModelProto | GraphProto | FunctionProto | NodeProto) -> str:
    """Return a model, graph, function or node in ONNX's textual syntax, from which the parser gives it back.

    Raises ValueError for a name that is not UTF-8, and for nesting past the limit.
    """
    _our_class(proto)
    try:
        return writer.write(proto)
    except Stamped:  # meeting one is quicker than searching every model
        return writer.write(without_stamps(proto))


class OnnxtxtSerializer:
    """Reads and writes a model, graph, function or node in ONNX's textual syntax."""

    supported_format = "onnxtxt"
    file_extensions = EXTENSIONS[supported_format]

    def serialize_proto(self, proto: Any) -> bytes:
        """Return `proto` as UTF-8 text."""
        return to_text(proto).encode()

    def deserialize_proto(self, serialized: bytes | str, proto: _Proto) -> _Proto:
        """Replace the contents of `proto` with the text's, and return it."""
        kind = _our_class(proto)
        proto.Clear()
        ours: Any = proto if type(proto) is kind else kind()
        reader.read(serialized, ours)
        if ours is not proto:
            proto.ParseFromString(ours.SerializeToString())
        return proto
