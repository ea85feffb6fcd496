"""The tensors that onnx or onnxruntime could not read from a data file, and that therefore stay in the model."""

from __future__ import annotations

from onnxsmith._core.tensor_search import Trail
from onnxsmith_generated.messages import AttributeProto, ModelProto, TensorProto

_NEVER_SEARCHED = frozenset({"SparseTensorProto", "TrainingInfoProto"})


def _onnx_loads(trail: Trail) -> bool:
    kinds = [message.DESCRIPTOR.name for message in trail]
    if not _NEVER_SEARCHED.isdisjoint(kinds):
        return False
    # In a function it looks only at the attributes of nodes, and it enters only graphs whose attribute says so.
    if kinds[1] == "FunctionProto" and (kinds[2] != "NodeProto" or kinds[-1] != "AttributeProto"):
        return False
    holders = [message for message, kind in zip(trail[:-1], kinds, strict=False) if kind == "AttributeProto"]
    return all(holder.type != AttributeProto.UNDEFINED for holder in holders)


class InlineRule:
    """Says which tensors of one model stay inline. For a model too large for that, `waived` lets large ones go."""

    def __init__(self, model: ModelProto, *, waived: bool = False) -> None:
        self._model = model
        self._waived = waived

    def holds_for(self, tensor: TensorProto, trail: Trail) -> bool:
        """Whether `tensor` has to stay."""
        return len(trail) > 2 and not self._waived and not _onnx_loads(trail)
