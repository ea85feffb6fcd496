"""What the engine does for the rule of one node: infer its subgraphs and find its constants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from onnxsmith._core.walk import attribute_graphs
from onnxsmith._inference.frames import Annotation, Frame, Stored, SubgraphStep
from onnxsmith._inference.problems import Place, Problem, subgraph_place
from onnxsmith._inference.values import Contradiction, NotKnown, Types, ValueType
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import GraphProto, NodeProto

_NESTED_TRIALS = 2  # each level of loops multiplies the trials; deeper ones give up their shapes
_DEEPEST_TRIAL = 8
_DEEPEST_FULL_TRIAL = 1


class Engine(Protocol):
    """The pass that a site belongs to."""

    shapes: bool
    problems: list[Problem]
    annotations: list[Annotation]

    def run_in_frame(self, graph: GraphProto, frame: Frame, given: Sequence[ValueType | None]) -> Types: ...


class _FullTrial(NamedTuple):
    """A first trial that was run in full, with what it would have left behind."""

    request: tuple[str, Sequence[ValueType | None], bool]
    outputs: Types
    problems: list[Problem]
    annotations: list[Annotation]


@dataclass(slots=True)
class Site:
    """The surroundings of one node, as its rule uses them."""

    inference: Engine
    frame: Frame
    node: NodeProto
    index: int
    pending: set[str]
    """The graph attributes that have not been inferred yet."""
    schema: Schema | None
    _place: Place | None = None
    _full_trial: _FullTrial | None = None

    def constant(self, position: int) -> Stored | None:
        return self.frame.constant(self.node.input[position])

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> Types:
        if not trial and self._full_trial and self._full_trial.request == (name, inputs, dead):
            self.pending.discard(name)
            self.inference.problems += self._full_trial.problems
            self.inference.annotations += self._full_trial.annotations
            return self._full_trial.outputs
        attributes = self.node.attribute[:]
        names = [attribute.name for attribute in attributes]
        # A graph that a call passes in belongs to the caller's scope, where it is inferred.
        if name not in names or (attribute := attributes[names.index(name)]).ref_attr_name:
            raise NotKnown
        if trial and (
            self.frame.trials >= _NESTED_TRIALS or self.frame.depth > _DEEPEST_TRIAL or not self.inference.shapes
        ):
            raise NotKnown
        if not attribute.HasField("g"):
            raise Contradiction(f"attribute {name} holds no graph")
        graph = attribute.g
        taken = graph.input
        if len(taken) != len(inputs):
            stored = {tensor.name for tensor in graph.initializer}
            if len(taken) < len(inputs) or any(info.name not in stored for info in taken[len(inputs) :]):
                raise Contradiction(f"{name} has {len(taken)} inputs, but is given {len(inputs)}")
        step = self.index, names.index(name), 0
        if not trial:
            self.pending.discard(name)
        elif self._full_trial is None and not self.frame.trials and self.frame.depth <= _DEEPEST_FULL_TRIAL:
            return self._try_in_full(graph, name, step, inputs, dead=dead)
        return self._infer(graph, name, step, inputs, trial=trial, dead=dead)

    def _try_in_full(
        self, graph: GraphProto, name: str, step: SubgraphStep, inputs: Sequence[ValueType | None], *, dead: bool
    ) -> Types:
        """Most loops keep their shapes, so that the first trial can serve as the run that counts."""
        inference = self.inference
        kept = inference.problems, inference.annotations
        inference.problems, inference.annotations = [], []
        traces = inference.problems, inference.annotations
        try:
            outputs = self._infer(graph, name, step, inputs, trial=False, dead=dead)
        finally:
            inference.problems, inference.annotations = kept
        self._full_trial = _FullTrial((name, inputs, dead), outputs, *traces)
        return outputs

    def run_remaining(self) -> None:
        """Infer the graphs that no rule ran, from what they declare."""
        for position, attribute in enumerate(self.node.attribute):
            if attribute.name in self.pending and not attribute.ref_attr_name:
                for number, graph in enumerate(attribute_graphs(attribute)):
                    self._infer(graph, attribute.name, (self.index, position, number), (), trial=False, dead=False)

    def _infer(
        self,
        graph: GraphProto,
        name: str,
        step: SubgraphStep,
        inputs: Sequence[ValueType | None],
        *,
        trial: bool,
        dead: bool,
    ) -> Types:
        if self._place is None:
            self._place = self.frame.place_of(self.node, self.index, self.schema)
        place = subgraph_place(name, self._place)
        inner = self.frame.inside(graph, place, step, trial=trial, dead=dead)
        return self.inference.run_in_frame(graph, inner, inputs)
