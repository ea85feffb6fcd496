"""Turning a draft into messages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import Any

from onnxsmith._builder.draft import Block, Draft, DraftValue, Function
from onnxsmith._core.wire import framed
from onnxsmith._helper.opsets import find_min_ir_version_for
from onnxsmith._inference.encoding import encode_type
from onnxsmith._inference.merging import core_tensor, is_complete, map_tensor
from onnxsmith._inference.values import OptionalType, SparseType, TensorType, ValueType
from onnxsmith_generated import ir_features
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import (
    FunctionProto,
    GraphProto,
    ModelProto,
    TensorProto,
    ValueInfoProto,
)
from onnxsmith_generated.versions import DEFAULT_OPSET, RELEASES

_LABEL = attrgetter("label")


def write_model(draft: Draft, name: str) -> ModelProto:
    """The model, with the imports that its nodes need and the lowest IR version that has all that it uses."""
    model = ModelProto(producer_name="onnxsmith", producer_version=RELEASES[-1].name)
    writer = _Writer(shapes=True)
    writer.graph(draft.main.root, model.graph, name)
    for value, tensor in writer.initializers.items():
        initializer = model.graph.initializer.add()
        initializer.CopyFrom(tensor)
        initializer.name = value.label
        writer.require(ir_features.INITIALIZERS_WITHOUT_INPUTS, ELEMENT_TYPES[tensor.data_type].since_ir)
    for function in writer.functions.values():
        model.functions.add().CopyFrom(function.proto)
        writer.domains.update(opset.domain for opset in function.proto.opset_import)
        writer.require(ir_features.LOCAL_FUNCTIONS, function.ir_version)
    domains = {"", *draft.opsets} if draft.holds_messages else writer.domains
    for domain in sorted(domains or [""]):
        model.opset_import.add(domain=domain, version=draft.opsets.get(domain, DEFAULT_OPSET))
    model.ir_version = max(writer.ir_version, find_min_ir_version_for(model.opset_import, ignore_unknown=True))
    return model


def write_function(block: Block, opsets: Mapping[str, int]) -> Function:
    """A function without a name. It states no shapes, so that it serves every call that made the same nodes."""
    proto = FunctionProto(input=map(_LABEL, block.inputs), output=map(_LABEL, block.outputs))
    writer = _Writer(shapes=False)
    writer.nodes(block, proto.node)
    for domain in sorted(writer.domains):
        proto.opset_import.add(domain=domain, version=opsets[domain])
    return Function(proto, list(writer.functions.values()), writer.ir_version)


class _Writer:
    """Writes blocks, and notes what they use."""

    def __init__(self, *, shapes: bool) -> None:
        self.initializers: dict[DraftValue, TensorProto] = {}
        self.domains: set[str] = set()
        self.functions: dict[int, Function] = {}
        """By identity, each after those that it calls."""
        self.ir_version = 0
        self._shapes = shapes

    def require(self, *ir_versions: int) -> None:
        self.ir_version = max(self.ir_version, *ir_versions)

    def graph(self, block: Block, graph: GraphProto, name: str) -> None:
        graph.name = name
        self.nodes(block, graph.node)
        self._values(block.inputs, graph.input)
        self._values(block.outputs, graph.output)
        if self._shapes:
            made = [value for node in block.nodes for value in node[3] if value not in block.outputs]
            self._values(made, graph.value_info, typed_only=True)

    def nodes(self, block: Block, field: Any) -> None:
        add, initializers = field.add, self.initializers
        self.domains.update([node[0].domain for node in block.nodes])
        for operation, name, inputs, outputs, subgraphs in block.nodes:
            node = add(name=name, input=map(_LABEL, inputs), output=map(_LABEL, outputs))
            node.MergeFromString(operation.fields)
            for value in inputs:
                if value.tensor is not None:
                    initializers[value] = value.tensor
            if operation.function is not None and id(operation.function) not in self.functions:
                self.functions |= {id(each): each for each in (*operation.function.callees, operation.function)}
            if subgraphs:
                for attribute in node.attribute:
                    if attribute.name in subgraphs:
                        self.graph(subgraphs[attribute.name], attribute.g, attribute.name)

    def _values(self, values: Iterable[DraftValue], field: Any, *, typed_only: bool = False) -> None:
        add = field.add
        typed: dict[ValueType | None, bytes] = {}
        for value in values:
            fields = typed.get(value.known)
            if fields is None:
                fields, ir_version = _nameless_info(value.known, self._shapes)
                typed[value.known] = fields
                self.require(ir_version)
            if fields or not typed_only:
                add(name=value.label).MergeFromString(fields)


@lru_cache(1024)
def _nameless_info(known: ValueType | None, shapes: bool) -> tuple[bytes, int]:
    """A `ValueInfoProto`, empty if the type is not fully known, and the IR version that it needs."""
    if not is_complete(known):
        return b"", 0
    core = core_tensor(known)
    ir_version = 0 if core is None else ELEMENT_TYPES[core.dtype].since_ir
    if isinstance(known, OptionalType | SparseType):
        ir_version = max(ir_version, ir_features.OPTIONAL_AND_SPARSE_TYPES)
    if not shapes:
        # Runtimes look at a loop's counter and condition to see that they are scalars.
        known = map_tensor(known, lambda core: TensorType(core.dtype, None if core.dims else core.dims))
    return framed(ValueInfoProto.TYPE_FIELD_NUMBER, encode_type(known)), ir_version
