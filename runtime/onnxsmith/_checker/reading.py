"""Reads a model's graph, and leaves its weights where they are. Their stand-ins last as long as `cleanup`."""

from __future__ import annotations

import io
from contextlib import ExitStack, suppress

from onnxsmith._core.columns import FEW_NODES, GraphColumns, graph_columns, main_graph_columns
from onnxsmith._files.errors import PARSE_FAILURES
from onnxsmith._files.formats import is_binary, serializer_for
from onnxsmith._files.loading import decode, naming
from onnxsmith._files.skeleton import read_skeleton
from onnxsmith._files.source import BLOCK, Identity, Source
from onnxsmith._files.stand_ins import Store
from onnxsmith_generated.messages import ModelProto

_WALK_FROM = 2 * BLOCK  # a smaller file is parsed sooner than it is searched for weights


class _Memory(Source):
    """Bytes in the place of a file."""

    def __init__(self, data: memoryview) -> None:
        self._data, self._file = data, None
        self.path, self.size, self.is_regular = "the model's bytes", len(data), True
        self.identity, self.status_changed = Identity(0, 0, self.size, 0), 0

    def read(self, offset: int, length: int) -> bytes:
        return self._data[offset : offset + length].tobytes()

    def read_all(self) -> bytes:
        return self._data.tobytes()

    def read_into(self, view: memoryview, offset: int) -> None:
        view[:] = self._data[offset : offset + len(view)]


def read_file(path: str, cleanup: ExitStack) -> tuple[ModelProto, GraphColumns | None]:
    """The model in a file of any format, and its main graph's columns if they are of use."""
    with naming(path):
        return _read(Source(path, cleanup.enter_context(io.FileIO(path))), path, cleanup)


def read_bytes(data: bytes, cleanup: ExitStack) -> tuple[ModelProto, GraphColumns | None]:
    """The same of a model in its binary form."""
    return _read(_Memory(memoryview(data)), None, cleanup)


def _read(source: Source, path: str | None, cleanup: ExitStack) -> tuple[ModelProto, GraphColumns | None]:
    serializer = serializer_for(path, None)
    if is_binary(serializer) and source.is_regular and source.size < _WALK_FROM:
        data = source.read_all()
        source.check_unchanged()
        columns = None
        # First, so that the model can have the memory that this frees. `decode` explains what does not parse.
        with suppress(*PARSE_FAILURES):
            columns = main_graph_columns(data)
        return decode(data, serializer, ModelProto()), columns
    store = Store(source.whole())
    cleanup.callback(store.close)
    model = read_skeleton(source, serializer, store.token)[0]
    return model, graph_columns(model.graph.SerializeToString()) if len(model.graph.node) > FEW_NODES else None
