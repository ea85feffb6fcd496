"""Lists a model's external tensors, and reads their data into them."""

from __future__ import annotations

from collections.abc import Sequence

from onnxsmith._core.errors import LimitError
from onnxsmith._core.limits import MAX_DATA_REUSE, MAX_MESSAGE_BYTES
from onnxsmith._core.tensor_search import find_tensors
from onnxsmith._core.wire import header
from onnxsmith._files.progress import Meter
from onnxsmith._files.references import EXTERNAL, clear_reference
from onnxsmith._files.source import BLOCK, Scratch, Span
from onnxsmith_generated.messages import ModelProto, TensorProto


def external_tensors(model: ModelProto) -> list[TensorProto]:
    """The tensors of `model` that are marked as external."""
    return [tensor for tensor, _ in find_tensors(model) if tensor.data_location == EXTERNAL]


def external_initializers(model: ModelProto) -> list[TensorProto]:
    """Those of the external tensors that can be found without a search of the nodes."""
    return [tensor for tensor in model.graph.initializer[:] if tensor.data_location == EXTERNAL]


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
            clear_reference(tensor)
            tensor.MergeFromString(record)  # type: ignore[arg-type]
        else:
            data = span.source.read(span.offset, span.length)
            clear_reference(tensor)
            tensor.raw_data = data
        meter.advance(span.length)
    for source in {span.source for span in spans}:
        source.check_unchanged()
