"""Reads a model file without its large payloads, and puts stand-ins in their place."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby

from onnxsmith._core.limits import MAX_MESSAGE_BYTES, MAX_MESSAGE_DEPTH
from onnxsmith._core.tensor_search import TENSOR
from onnxsmith._core.wire import DELIMITED, IrregularError, framed, tag_of
from onnxsmith._files.errors import PARSE_FAILURES
from onnxsmith._files.formats import is_binary
from onnxsmith._files.kinds import looks_right
from onnxsmith._files.loading import GRAPH, INITIALIZER_TAG, read_model
from onnxsmith._files.payloads import IS_EXTERNAL, IS_INLINE, RAW_DATA, TYPED_FIELDS, entry_record
from onnxsmith._files.progress import Meter
from onnxsmith._files.references import LOCATION_KEY, external_initializers, external_tensors
from onnxsmith._files.serializers import ProtoSerializer
from onnxsmith._files.source import BLOCK, Source
from onnxsmith._files.stand_ins import EXPLICIT_KEY, FIELD_KEY
from onnxsmith._files.walker import LARGE, Walker
from onnxsmith_generated.messages import GraphProto, ModelProto, TensorProto
from onnxsmith_generated.structure import ROUTES

_MODEL, _GRAPH = ModelProto.DESCRIPTOR.name, GraphProto.DESCRIPTOR.name

# Packed floats and doubles are the same bytes as raw data. Packed integers are not.
_RAW_LIKE = {
    tag_of(field.number): 8 if field.type == field.TYPE_DOUBLE else 4 if field.type == field.TYPE_FLOAT else 1
    for field in TensorProto.DESCRIPTOR.fields
    if field.number == RAW_DATA or field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE)
}
_DATA_FIELDS = {RAW_DATA, TensorProto.EXTERNAL_DATA_FIELD_NUMBER, *TYPED_FIELDS.values()}
_DATA_LOCATION = TensorProto.DATA_LOCATION_FIELD_NUMBER

# Numbers are padded to one width, so that a stand-in is a template to fill in.
_NUMBERS = (
    (entry_record("offset", "0" * 10) + entry_record("length", "0" * 10))
    .replace(b"%", b"%%")
    .replace(b"0" * 10, b"%010d")
)
_FIELD_ENTRIES = {tag: entry_record(FIELD_KEY, str(tag >> 3)) if tag >> 3 != RAW_DATA else b"" for tag in _RAW_LIKE}


def _is_initializer(field: tuple[int, bytes]) -> bool:
    return field[0] == INITIALIZER_TAG


def _batches(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Join `parts` into lengths that are worth a call of the parser, and still fit in the processor's cache."""
    batch, size = [], 0
    for part in parts:
        batch.append(part)
        size += len(part)
        if size >= BLOCK // 16:
            yield b"".join(batch)
            batch, size = [], 0
    yield b"".join(batch)


class _WeightlessReader:
    def __init__(self, source: Source, token: str) -> None:
        self._walker = Walker(source)
        self._start = IS_EXTERNAL + entry_record("location", token)

    def pieces(self) -> Iterator[tuple[bytes, bool]]:
        """Records that merge into the model, each with whether it holds only initializers of the main graph."""
        walker = self._walker
        for tag, record, content, end in walker.records(0, walker.source.size):
            if not content:
                yield walker.read(record, end), False
            elif tag != tag_of(GRAPH):
                yield self._message(_MODEL, record, end, 0), False
            else:
                for initializers, fields in groupby(self._fields(_GRAPH, content, end, 1), _is_initializer):
                    for batch in _batches(part for _, part in fields):
                        yield framed(GRAPH, batch), initializers

    def _message(self, kind: str, start: int, stop: int, depth: int) -> bytes:
        return b"".join([part for _, part in self._fields(kind, start, stop, depth)])

    def _fields(self, kind: str, start: int, stop: int, depth: int) -> Iterator[tuple[int, bytes]]:
        if depth > MAX_MESSAGE_DEPTH:
            raise IrregularError
        routes, walker = ROUTES[kind], self._walker
        seen = set()
        for tag, record, content, end in walker.records(start, stop):
            route = routes.get(tag >> 3) if tag & 7 == DELIMITED else None
            if route and not route.repeated:
                # Protobuf merges the repeats of a single field, and two stand-ins would merge wrongly.
                if tag in seen:
                    raise IrregularError
                seen.add(tag)
            if route is None or not content:
                yield tag, walker.read(record, end)
                continue
            if route.kind == TENSOR:
                inner = self._tensor(content, end)
            else:
                inner = self._message(route.kind, content, end, depth + 1)
            yield tag, framed(tag >> 3, inner)

    def _tensor(self, start: int, stop: int) -> bytes:
        walker = self._walker
        parts = []
        stand_in = explicit = b""
        for tag, record, content, end in walker.records(start, stop):
            if content and not stand_in and tag in _RAW_LIKE and (end - content) % _RAW_LIKE[tag] == 0:
                stand_in = self._start + _NUMBERS % (content, end - content) + _FIELD_ENTRIES[tag]
                continue
            if tag >> 3 in _DATA_FIELDS:
                return walker.read(start, stop)
            part = walker.read(record, end)
            if tag >> 3 == _DATA_LOCATION:
                if part != IS_INLINE:
                    return walker.read(start, stop)
                explicit = entry_record(EXPLICIT_KEY, "")
            parts.append(part)
        if stand_in:
            parts += stand_in, explicit
        return b"".join(parts)


def _leads_to(token: str, tensor: TensorProto) -> bool:
    entries = tensor.external_data
    return len(entries) > 0 and entries[0].value == token


def read_skeleton(source: Source, serializer: ProtoSerializer, token: str) -> tuple[ModelProto, list[TensorProto]]:
    """The model, with stand-ins that lead to `token`, and the tensors that were external in the file.

    What cannot be walked (a text format, a pipe, a file with a fault) is read whole.
    """
    if is_binary(serializer) and source.is_regular and LARGE <= source.size <= MAX_MESSAGE_BYTES:
        with suppress(IrregularError, *PARSE_FAILURES):
            model, search_nodes = ModelProto(), False
            for piece, initializers in _WeightlessReader(source, token).pieces():
                model.MergeFromString(piece)
                if not initializers and not search_nodes and (mentions := piece.count(LOCATION_KEY)):
                    search_nodes = mentions > piece.count(token.encode())
            if looks_right(model):
                source.check_unchanged()
                tensors = external_tensors(model) if search_nodes else external_initializers(model)
                return model, [tensor for tensor in tensors if not _leads_to(token, tensor)]
    return read_model(source, serializer, Meter(None))
