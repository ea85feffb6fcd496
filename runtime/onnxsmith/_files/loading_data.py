"""Reads the data of a model's external tensors into them, or stamps them with where it is."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from onnxsmith._core.errors import LimitError
from onnxsmith._core.limits import MAX_DATA_REUSE, MAX_MESSAGE_BYTES
from onnxsmith._core.wire import header
from onnxsmith._files.folder import DataFolder
from onnxsmith._files.progress import Meter
from onnxsmith._files.references import ExternalDataInfo, clear_reference
from onnxsmith._files.source import BLOCK, Scratch, Source, Span, identity_of, status_time
from onnxsmith._files.stand_ins import store_of
from onnxsmith_generated.messages import TensorProto


def refuse_inflation(spans: Sequence[Span]) -> None:
    """Refuse tensors that name the same bytes so often that a small file would fill the memory or the disk."""
    wanted = sum(span.length for span in spans)
    present = sum({span.source.identity: span.source.size for span in spans}.values())
    if wanted > MAX_DATA_REUSE * max(present, BLOCK):
        raise LimitError(
            f"the external tensors claim {wanted:,} bytes of data files that hold {present:,}: "
            f"more than the limit of {MAX_DATA_REUSE} times over."
        )


def inline(tensors: Sequence[TensorProto], spans: Sequence[Span], meter: Meter, *, check_each: bool = False) -> None:
    """Give each tensor the bytes of its span. With `check_each`, none has wrong ones even after an error."""
    refuse_inflation(spans)
    meter.total += sum(span.length for span in spans)
    scratch = Scratch()
    for tensor, span in zip(tensors, spans, strict=True):
        data: bytes | memoryview
        if BLOCK <= span.length < MAX_MESSAGE_BYTES - BLOCK:
            data = scratch.fill(header(TensorProto.RAW_DATA_FIELD_NUMBER, span.length), span)
        else:
            data = span.source.read(span.offset, span.length)
        if check_each:
            span.source.check_unchanged()
        clear_reference(tensor)
        if isinstance(data, bytes):
            tensor.raw_data = data
        else:
            tensor.MergeFromString(data)  # type: ignore[arg-type]
        meter.advance(span.length)
    for source in {span.source for span in spans}:
        source.check_unchanged()


@contextmanager
def while_not_replaced(path: str, source: Source | None) -> Iterator[None]:
    """Fail if a save touched the model since it was opened: the data files opened here may be the new model's."""
    try:
        yield
    finally:
        if source and source.is_regular:
            try:
                status = os.stat(path)
            except FileNotFoundError:
                raise source.changed() from None
            if (identity_of(status), status_time(status)) != (source.identity, source.status_changed):
                raise source.changed()


def _span_of(tensor: TensorProto, folder: DataFolder) -> Span:
    info = ExternalDataInfo(tensor)
    return (store_of(tensor, info) or folder).span(tensor, info, verify=True)


def load_or_stamp(tensors: Sequence[TensorProto], path: str, model_file: Source | None, meter: Meter | None) -> None:
    """Load the external tensors of the model that has just been read from `path`. Without a `meter`, stamp them."""
    with DataFolder.of_model(path) as folder:
        with while_not_replaced(path, model_file):
            if meter is None:
                from onnxsmith._files import origins

                origins.stamp(tensors, folder)
                return
            spans = [_span_of(tensor, folder) for tensor in tensors]
        inline(tensors, spans, meter)
