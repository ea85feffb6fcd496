"""Inference as conversion needs it: of a model only when a type is asked for, and of loose nodes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from onnxsmith._core.messages import append_copies
from onnxsmith._core.opset_imports import DEFAULT_DOMAIN_ALIAS
from onnxsmith._core.walk import all_nodes, graphs_within, held_graphs, nested_graphs
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import Attributes
from onnxsmith._inference.values import ValueType
from onnxsmith._rewriting.calls import Budget, bind_references
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import GraphProto, ModelProto, NodeProto, TensorProto

ValueTypes = dict[str, ValueType | None]


class Analysis:
    """The types of a model's values. It holds as long as the model is not changed."""

    def __init__(self, model: ModelProto, opsets: Mapping[str, int], constant_defaults: bool) -> None:
        self._model, self._opsets, self._constant_defaults = model, opsets, constant_defaults
        self.overridable = model.ir_version >= ir_features.INITIALIZERS_WITHOUT_INPUTS and not constant_defaults
        """Whether an initializer that is also an input is only a default."""
        self.trained = {
            entry.key for info in model.training_info for entry in (*info.initialization_binding, *info.update_binding)
        }
        """The initializers that training sets, which are no constants."""
        self._is_inferred = False
        self._inferences: dict[frozenset[tuple[str, int]], Inference] = {}
        # An entry keeps its graph alive, so the id stays the graph's own.
        self._graphs: dict[int, tuple[GraphProto, ValueTypes]] = {}

    def of_graph(self, graph: GraphProto) -> ValueTypes:
        """Return the types of a graph's own values. A subgraph of loose nodes has them once those are inferred."""
        if id(graph) not in self._graphs and not self._is_inferred:
            self._infer_model()
        return self._graphs.get(id(graph), (graph, {}))[1]

    def of_nodes(
        self,
        nodes: Sequence[NodeProto],
        opsets: Mapping[str, int],
        given: ValueTypes,
        bindings: Attributes | None,
        absent: Collection[str] = (),
    ) -> ValueTypes:
        """Return the types of what some nodes read and make. `bindings` has the attributes that they refer to."""
        copy, originals = GraphProto(), graphs_within(held_graphs(nodes))
        append_copies(copy.node, nodes)
        copies = nested_graphs(copy)
        for node in all_nodes(copy):
            if absent and not set(node.input).isdisjoint(absent):
                node.input[:] = ["" if name in absent else name for name in node.input]
            if bindings is not None:
                bind_references(node, bindings, Budget())
        inference = self._inference(opsets)
        inference.run_graph(copy, given)
        found = _annotations(inference)
        for original, inner in zip(originals, copies, strict=True):
            self._graphs[id(original)] = original, found.get(id(inner), (inner, {}))[1]
        return found[id(copy)][1]

    def _infer_model(self) -> None:
        self._is_inferred = True
        inference, graph = self._inference(self._opsets), self._model.graph
        inference.run_graph(graph)
        self._graphs |= _annotations(inference)
        for info in self._model.training_info:
            inference.run_graph(info.initialization)
            inference.run_graph(info.algorithm, self._graphs[id(graph)][1])
            self._graphs |= _annotations(inference)

    def _inference(self, opsets: Mapping[str, int]) -> Inference:
        key = frozenset(opsets.items())
        if key not in self._inferences:
            self._inferences[key] = Inference(
                {**opsets, DEFAULT_DOMAIN_ALIAS: opsets[""]} if "" in opsets else dict(opsets),
                self._model.functions[:],
                ir_version=self._model.ir_version,
                constant_defaults=self._constant_defaults,
                load=_loaded,
            )
        return self._inferences[key]


def _loaded(tensor: TensorProto) -> TensorProto:
    """A small external tensor with its data, if that can be had. A node that needs it says why not."""
    from onnxsmith._helper.arrays import from_array, to_array

    try:
        return from_array(to_array(tensor))
    except ValueError:
        return tensor


def _annotations(inference: Inference) -> dict[int, tuple[GraphProto, ValueTypes]]:
    """Take what the last run has found out."""
    types = inference.table.types
    found = {
        id(annotation.graph): (annotation.graph, {name: types[number] for name, number in annotation.values.items()})
        for annotation in inference.annotations
    }
    inference.annotations.clear()
    return found
