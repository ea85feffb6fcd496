"""The tensors that onnx or onnxruntime could not read from a data file, and that therefore stay in the model."""

from __future__ import annotations

from functools import cached_property

from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.tensor_search import Trail
from onnxsmith._core.walk import Body, all_nodes
from onnxsmith_generated.messages import AttributeProto, ModelProto, TensorProto
from onnxsmith_generated.structure import SHAPE_INPUTS

_INDEX_TYPES = TensorProto.INT64, TensorProto.INT32
_MOST_SIZES, _MOST_SCALES = 1 << 16, 16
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


def _could_be_shape(tensor: TensorProto) -> bool:
    dims = tensor.dims
    if len(dims) > 1:
        return False
    return not dims or dims[0] <= (_MOST_SIZES if tensor.data_type in _INDEX_TYPES else _MOST_SCALES)


class InlineRule:
    """Says which tensors of one model stay inline."""

    def __init__(self, model: ModelProto) -> None:
        self._model = model

    def holds_for(self, tensor: TensorProto, trail: Trail) -> bool:
        """Whether `tensor` has to stay."""
        if len(trail) > 2 and not _onnx_loads(trail):
            return True
        if not _could_be_shape(tensor):
            return False
        names = trail[-2].output[:] if trail[-1].DESCRIPTOR.name == "AttributeProto" else [tensor.name]
        return not self._shaping.isdisjoint(names)

    @cached_property
    def _shaping(self) -> set[str]:
        """The values that shapes are computed from. onnxruntime infers shapes before it reads any data file."""
        pending: list[str] = []
        producers: dict[str, list[list[str]]] = {}
        bodies: list[Body] = [self._model.graph, *self._model.functions]
        for node in (node for body in bodies for node in all_nodes(body)):
            inputs = node.input[:]
            for output in node.output[:]:
                producers.setdefault(output, []).append(inputs)
            if short_domain(node.domain):
                pending += inputs  # a function or a runtime's own operator may use any of them so
            elif positions := SHAPE_INPUTS.get(node.op_type):
                pending += [inputs[position] for position in positions if position < len(inputs)]
        # An optimiser removes nodes such as Identity, and infers again.
        found = {""}
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += [source for inputs in producers.get(name, ()) for source in inputs]
        return found - {""}
