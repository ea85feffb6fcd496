"""What the engine does for the rule of one node: infer its subgraphs and find its constants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._graph.walk import attribute_graphs
from onnxsmith._inference.frames import Frame, Step, Stored
from onnxsmith._inference.problems import Place, Problem
from onnxsmith._inference.values import Contradiction, NotKnown, Types, ValueType
from onnxsmith_generated.messages import GraphProto, NodeProto

if TYPE_CHECKING:
    from onnxsmith._inference.engine import Annotation, Inference

_NESTED_TRIALS = 2  # each level of loops multiplies the trials; deeper ones give up their shapes
_DEEPEST_TRIAL = 8
_DEEPEST_REHEARSAL = 1


class _Rehearsal(NamedTuple):
    """A first trial that was run in full, with what it would have left behind."""

    request: tuple[str, Sequence[ValueType | None], bool]
    outputs: Types
    problems: list[Problem]
    annotations: list[Annotation]
    claims: list[tuple[str, int, int]]


@dataclass(slots=True)
class Site:
    """The surroundings of one node, as its rule uses them."""

    inference: Inference
    frame: Frame
    node: NodeProto
    index: int
    pending: set[str]
    """The graph attributes that have not been inferred yet."""
    schema: OpSchema | None
    _place: Place | None = None
    _rehearsal: _Rehearsal | None = None

    def constant(self, position: int) -> Stored | None:
        return self.frame.constant(self.node.input[position])

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> Types:
        if not trial and self._rehearsal and self._rehearsal.request == (name, inputs, dead):
            self.pending.discard(name)
            self.inference.problems += self._rehearsal.problems
            self.inference.annotations += self._rehearsal.annotations
            self.inference.claims += self._rehearsal.claims
            return self._rehearsal.outputs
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
        elif self._rehearsal is None and not self.frame.trials and self.frame.depth <= _DEEPEST_REHEARSAL:
            return self._rehearse(graph, name, step, inputs, dead=dead)
        return self._infer(graph, name, step, inputs, trial=trial, dead=dead)

    def _rehearse(
        self, graph: GraphProto, name: str, step: Step, inputs: Sequence[ValueType | None], *, dead: bool
    ) -> Types:
        """Most loops keep their shapes, so that the first trial can serve as the run that counts."""
        inference = self.inference
        kept = inference.problems, inference.annotations, inference.claims
        inference.problems, inference.annotations, inference.claims = [], [], []
        traces = inference.problems, inference.annotations, inference.claims
        try:
            outputs = self._infer(graph, name, step, inputs, trial=False, dead=dead)
        finally:
            inference.problems, inference.annotations, inference.claims = kept
        self._rehearsal = _Rehearsal((name, inputs, dead), outputs, *traces)
        return outputs

    def run_remaining(self) -> None:
        """Infer the graphs that no rule ran, from what they declare."""
        for position, attribute in enumerate(self.node.attribute):
            if attribute.name in self.pending and not attribute.ref_attr_name:
                for number, graph in enumerate(attribute_graphs(attribute)):
                    self._infer(graph, attribute.name, (self.index, position, number), (), trial=False, dead=False)

    def _infer(
        self, graph: GraphProto, name: str, step: Step, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool
    ) -> Types:
        if self._place is None:
            self._place = self.frame.place_of(self.node, self.index, self.schema)
        place = Place(name if str(name).isidentifier() else repr(name), self._place)
        inner = self.frame.inside(graph, place, step, trial=trial, dead=dead)
        return self.inference.run_in_frame(graph, inner, inputs)
