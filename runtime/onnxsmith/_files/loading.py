"""`load` and its relatives."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from google.protobuf.message import Message

from onnxsmith._core.errors import LimitError, ParseError
from onnxsmith._core.limits import MAX_MESSAGE_BYTES
from onnxsmith._core.wire import IrregularError, header, tag_of
from onnxsmith._files.errors import PARSE_FAILURES, ExternalDataError, FileFormatError, too_large
from onnxsmith._files.formats import BINARY, File, is_binary, is_path, path_of, serializer_for
from onnxsmith._files.kinds import looks_right
from onnxsmith._files.progress import Meter, Progress
from onnxsmith._files.references import LOCATION_KEY, external_initializers, external_tensors
from onnxsmith._files.serializers import ProtoSerializer
from onnxsmith._files.source import BLOCK, Scratch, Source, Span
from onnxsmith._files.stamps import remove_stamps
from onnxsmith._files.walker import Walker
from onnxsmith_generated.messages import GraphProto, ModelProto, TensorProto

M = TypeVar("M", bound=Message)

GRAPH = ModelProto.GRAPH_FIELD_NUMBER
INITIALIZER_TAG = tag_of(GraphProto.INITIALIZER_FIELD_NUMBER)
_STREAM_FROM = 4 * BLOCK
_BATCH = BLOCK // 2


@contextmanager
def naming(path: str | None) -> Iterator[None]:
    """Start the message of an error about a file's content with its path."""
    try:
        yield
    except (FileFormatError, ExternalDataError, LimitError, ParseError) as error:
        if path is not None:
            error.args = (f"{path}: {error}",)
        raise


def decode(data: Any, serializer: ProtoSerializer, message: M) -> M:
    """Fill `message`, and refuse data that is something else."""
    if is_binary(serializer) and looks_right(serializer.deserialize_proto(data, message)):
        return message
    from onnxsmith._files.diagnosis import refuse_failed_download, refuse_impostor

    if is_binary(serializer):
        refuse_impostor(bytes(data), message)
        return message
    refuse_failed_download(data.encode(errors="replace") if isinstance(data, str) else data)
    return serializer.deserialize_proto(data, message)


def _batches(walker: Walker, start: int, stop: int) -> Iterator[tuple[int, int, bool, bool]]:
    """Cut a graph between its fields. Each range comes with whether it is initializers, and has a large record."""
    initializers = has_large = False
    for tag, record, content, end in walker.records(start, stop):
        if record > start and (end - start > _BATCH or initializers != (tag == INITIALIZER_TAG)):
            yield start, record, initializers, has_large
            start, has_large = record, False
        initializers = tag == INITIALIZER_TAG
        has_large = has_large or content > 0
    yield start, stop, initializers, has_large


def _stream(source: Source, meter: Meter) -> tuple[ModelProto, bool]:
    """Parse a model in pieces, so that the file is never in memory beside it. Also says if its nodes need a search."""
    model, walker, scratch = ModelProto(), Walker(source), Scratch()
    search_nodes = False
    for tag, record, content, end in walker.records(0, source.size):
        in_graph = tag == tag_of(GRAPH) and content
        batches = _batches(walker, content, end) if in_graph else [(record, end, False, content > 0)]
        for start, stop, initializers, has_large in batches:
            # Merging into the model, not its graph, keeps protobuf's count of the depth right.
            piece = scratch.fill(header(GRAPH, stop - start) if in_graph else b"", Span(source, start, stop - start))
            model.MergeFromString(piece)  # type: ignore[arg-type]
            if not initializers and not search_nodes:
                # Small nodes are quicker to scan than to search, and nodes that hold weights the other way round.
                search_nodes = has_large or scratch.holds(LOCATION_KEY, len(piece))
            meter.reach(stop)
    return model, search_nodes


def _decode_model(data: bytes, serializer: ProtoSerializer) -> tuple[ModelProto, list[TensorProto]]:
    model = decode(data, serializer, ModelProto())
    if is_binary(serializer):
        mentions = data.count(LOCATION_KEY)
        tensors = external_initializers(model) if mentions else []
        # Where the initializers account for every location in the bytes, the nodes need no search.
        if mentions == sum(entry.key == "location" for tensor in tensors for entry in tensor.external_data[:]):
            return model, tensors
    return model, external_tensors(model)


def read_model(source: Source, serializer: ProtoSerializer, meter: Meter) -> tuple[ModelProto, list[TensorProto]]:
    """The model in a file, and its external tensors."""
    if is_binary(serializer) and source.size >= _STREAM_FROM:
        if source.size > MAX_MESSAGE_BYTES:
            raise too_large()
        # A file with a fault is read again whole, to say what the fault is.
        with suppress(IrregularError, *PARSE_FAILURES):
            model, search_nodes = _stream(source, meter)
            if looks_right(model):
                source.check_unchanged()
                return model, external_tensors(model) if search_nodes else external_initializers(model)
    data = source.read_all()
    source.check_unchanged()
    meter.total = len(data)
    meter.reach(len(data))
    return _decode_model(data, serializer)


def load_model(
    f: File, format: str | None = None, load_external_data: bool = True, *, progress: Progress | None = None
) -> ModelProto:
    """Read a model from a path or a file object.

    Args:
        f: The path, or a file open for reading bytes.
        format: A format of `serialization.registry`. By default the extension decides, and else it is binary.
        load_external_data: Whether to read the weights that are in data files. It needs a path, or a file with one.
        progress: Called now and then with the bytes read and the bytes known to be needed.
    """
    path = path_of(f)
    serializer = serializer_for(path, format)
    source = None
    with naming(path), ExitStack() as cleanup:
        if path is not None and is_path(f):
            source = Source(path, cleanup.enter_context(io.FileIO(path)))
            meter = Meter(progress, source.size)
            model, tensors = read_model(source, serializer, meter)
        else:
            data = f.read()  # type: ignore[union-attr]
            model, tensors = _decode_model(data, serializer)
            meter = Meter(progress, len(data))
            meter.reach(len(data))
        if not tensors:
            return model
        if path is None or not load_external_data:
            # Another tool may have written them, and they say nothing of the files that are here now.
            for tensor in tensors:
                remove_stamps(tensor)
        if path is None:
            return model
        from onnxsmith._files.loading_data import load_or_stamp

        load_or_stamp(tensors, path, source, meter if load_external_data else None)
    return model


load = load_model


def load_model_from_string(s: bytes | str, format: str = BINARY) -> ModelProto:
    """Read a model from its serialized form. Data files are not read."""
    return decode(s, serializer_for(None, format), ModelProto())


load_from_string = load_model_from_string


def load_tensor(f: File, format: str | None = None) -> TensorProto:
    """Read a tensor from a path or a file object. A data file that it refers to is not read."""
    path = path_of(f)
    serializer = serializer_for(path, format)
    if path is not None and is_path(f):
        with io.FileIO(path) as file:
            data = file.readall()
    else:
        data = f.read()  # type: ignore[union-attr]
    with naming(path):
        tensor = decode(data, serializer, TensorProto())
    remove_stamps(tensor)
    return tensor


def load_tensor_from_string(s: bytes, format: str = BINARY) -> TensorProto:
    """Read a tensor from its serialized form."""
    return decode(s, serializer_for(None, format), TensorProto())
