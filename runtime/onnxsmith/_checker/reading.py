"""Reads a model's graph, and leaves its weights where they are. Their stand-ins last as long as `cleanup`."""

from __future__ import annotations

import io
from contextlib import ExitStack

from onnxsmith._files.formats import serializer_for
from onnxsmith._files.loading import load_model_from_string, naming
from onnxsmith._files.skeleton import read_skeleton
from onnxsmith._files.source import BLOCK, Identity, Source
from onnxsmith._files.stand_ins import Store
from onnxsmith_generated.messages import ModelProto


class _Memory(Source):
    """Bytes in the place of a file."""

    def __init__(self, data: memoryview) -> None:
        self._data, self._file = data, None
        self.path, self.size, self.is_regular = "the model's bytes", len(data), True
        self.identity, self.status_changed = Identity(0, 0, self.size, 0), 0

    def read(self, offset: int, length: int) -> bytes:
        return self._data[offset : offset + length].tobytes()

    def read_into(self, view: memoryview, offset: int) -> None:
        view[:] = self._data[offset : offset + len(view)]


def read_file(path: str, cleanup: ExitStack) -> ModelProto:
    """The model in a file of any format."""
    with naming(path):
        return _read(Source(path, cleanup.enter_context(io.FileIO(path))), path, cleanup)


def read_bytes(data: bytes, cleanup: ExitStack) -> ModelProto:
    """The model in its binary form."""
    if len(data) < BLOCK:
        return load_model_from_string(data)
    return _read(_Memory(memoryview(data)), None, cleanup)


def _read(source: Source, path: str | None, cleanup: ExitStack) -> ModelProto:
    store = Store(source.whole())
    cleanup.callback(store.close)
    return read_skeleton(source, serializer_for(path, None), store.token)[0]
