"""Reads the data of external and left-out tensors."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from onnxsmith._core.errors import LimitError
from onnxsmith._core.limits import MAX_DATA_REUSE, MAX_MESSAGE_BYTES
from onnxsmith._core.tensor_search import find_tensors
from onnxsmith._core.wire import header
from onnxsmith._files import origins
from onnxsmith._files.left_out import Store, store_of
from onnxsmith._files.references import EXTERNAL, DataFolder, ExternalDataInfo, clear_reference, tensor_error
from onnxsmith._files.source import BLOCK, Scratch, Span
from onnxsmith_generated.messages import ModelProto, TensorProto

Progress = Callable[[int, int], object]
"""Is told the bytes done, and the bytes to do in all."""


class Meter:
    """Counts bytes for a progress callback."""

    def __init__(self, callback: Progress | None, total: int = 0) -> None:
        self._callback = callback
        self.done = 0
        self.total = total

    def advance(self, count: int) -> None:
        """Report `count` more bytes."""
        if self._callback:
            self.reach(self.done + count)

    def reach(self, done: int) -> None:
        """Report that `done` bytes are behind us."""
        self.done = done
        if self._callback:
            self._callback(done, self.total)


def external_tensors(model: ModelProto) -> list[TensorProto]:
    """The tensors of `model` that are marked as external."""
    return [tensor for tensor, _ in find_tensors(model) if tensor.data_location == EXTERNAL]


def external_initializers(model: ModelProto) -> list[TensorProto]:
    """Those of the external tensors that can be found without a search of the nodes."""
    return [tensor for tensor in model.graph.initializer[:] if tensor.data_location == EXTERNAL]


def locate(tensor: TensorProto, folder: DataFolder | Store | None, *, verify: bool = False) -> Span:
    """Where the data of an external or left-out tensor is. Nothing is read, unless there is a checksum to `verify`."""
    info = ExternalDataInfo(tensor)
    if store := store_of(tensor, info):
        return store.span(tensor, info, verify=verify)
    if folder is None:
        raise tensor_error(tensor, f"its data is in {info.location!r}, and the model's folder is not known.")
    return folder.span(tensor, info, verify=verify)


def read_external(tensor: TensorProto, base_dir: str | os.PathLike[str]) -> bytes:
    """The bytes of an external or left-out tensor, which is not changed."""
    with origins.folder_at(base_dir) as folder:
        return locate(tensor, folder, verify=True).read()


def refuse_inflation(spans: Sequence[Span]) -> None:
    """Refuse tensors that name the same bytes so often that a small file would fill the memory or the disk."""
    wanted = sum(span.length for span in spans)
    present = sum({span.source.identity: span.source.size for span in spans}.values())
    if wanted > MAX_DATA_REUSE * max(present, BLOCK):
        raise LimitError(
            f"the external tensors claim {wanted:,} bytes of data files that hold {present:,}: "
            f"more than the limit of {MAX_DATA_REUSE} times over."
        )


def inline(tensors: Sequence[TensorProto], spans: Sequence[Span], meter: Meter) -> None:
    """Give each tensor the bytes of its span as `raw_data`."""
    refuse_inflation(spans)
    meter.total += sum(span.length for span in spans)
    scratch = Scratch()
    for tensor, span in zip(tensors, spans, strict=True):
        if BLOCK <= span.length < MAX_MESSAGE_BYTES - BLOCK:
            record = scratch.fill(header(TensorProto.RAW_DATA_FIELD_NUMBER, span.length), span)
            tensor.MergeFromString(record)  # type: ignore[arg-type]
        else:
            tensor.raw_data = span.source.read(span.offset, span.length)
        clear_reference(tensor)
        meter.advance(span.length)
    for source in {span.source for span in spans}:
        source.check_unchanged()
