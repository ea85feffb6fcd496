"""Inference as the tools need it: of a model only when a type is asked for, and of loose nodes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from onnxsmith._core.functions import bind_references
from onnxsmith._core.messages import append_copies
from onnxsmith._core.opset_imports import DEFAULT_DOMAIN_ALIAS, imported_versions
from onnxsmith._core.walk import all_nodes, graphs_within, held_graphs, nested_graphs
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import Attributes
from onnxsmith._inference.problems import Problem
from onnxsmith._inference.values import ValueType
from onnxsmith._rewriting.calls import Budget
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import GraphProto, ModelProto, NodeProto

ValueTypes = dict[str, ValueType | None]


class Analysis:
    """The types of a model's values. It holds as long as the model is not changed."""

    def __init__(
        self, model: ModelProto, opsets: Mapping[str, int] | None = None, constant_defaults: bool = False
    ) -> None:
        """`opsets` stands in for the model's imports."""
        self._model, self._constant_defaults = model, constant_defaults
        self._opsets = imported_versions(model.opset_import) if opsets is None else opsets
        self.overridable = model.ir_version >= ir_features.INITIALIZERS_WITHOUT_INPUTS and not constant_defaults
        """Whether an initializer that is also an input is only a default."""
        self.trained = {
            entry.key for info in model.training_info for entry in (*info.initialization_binding, *info.update_binding)
        }
        """The initializers that training sets, which are no constants."""
        self.problems: list[Problem] = []
        """What is wrong with all that has been inferred so far."""
        self._is_inferred = False
        self._inferences: dict[frozenset[tuple[str, int]], Inference] = {}
        # An entry keeps its graph alive, so the id stays the graph's own.
        self._graphs: dict[int, tuple[GraphProto, ValueTypes]] = {}

    def of_model(self) -> list[tuple[GraphProto, ValueTypes]]:
        """Infer the model now, and return each graph with the types of its own values, inner graphs first."""
        if not self._is_inferred:
            self._is_inferred, graph = True, self._model.graph
            self._graphs |= self._run(graph, self._opsets, {})
            for info in self._model.training_info:
                self._graphs |= self._run(info.initialization, self._opsets, {})
                self._graphs |= self._run(info.algorithm, self._opsets, self._graphs[id(graph)][1])
        return list(self._graphs.values())

    def of_graph(self, graph: GraphProto) -> ValueTypes:
        """Return the types of a graph's own values. A subgraph of loose nodes has them once those are inferred."""
        if id(graph) not in self._graphs and not self._is_inferred:
            self.of_model()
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
                bind_references(node, bindings, Budget().spend_on)
        found = self._run(copy, opsets, given)
        for original, inner in zip(originals, copies, strict=True):
            self._graphs[id(original)] = original, found.get(id(inner), (inner, {}))[1]
        return found[id(copy)][1]

    def _run(
        self, graph: GraphProto, opsets: Mapping[str, int], outer: ValueTypes
    ) -> dict[int, tuple[GraphProto, ValueTypes]]:
        inference = self._inference(opsets)
        inference.run_graph(graph, outer)
        types = inference.table.types
        found = {
            id(each.graph): (each.graph, {name: types[number] for name, number in each.values.items()})
            for each in inference.annotations
        }
        self.problems += inference.problems
        inference.annotations.clear()
        inference.problems.clear()
        return found

    def _inference(self, opsets: Mapping[str, int]) -> Inference:
        key = frozenset(opsets.items())
        if key not in self._inferences:
            self._inferences[key] = Inference(
                {**opsets, DEFAULT_DOMAIN_ALIAS: opsets[""]} if "" in opsets else dict(opsets),
                self._model.functions[:],
                ir_version=self._model.ir_version,
                constant_defaults=self._constant_defaults,
            )
        return self._inferences[key]
