"""What the engine does for the rule of one node: infer its subgraphs and find its constants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from onnxsmith._graph.walk import attribute_graphs
from onnxsmith._inference.frames import Frame, Stored
from onnxsmith._inference.problems import Place
from onnxsmith._inference.values import Contradiction, NotKnown, Types, ValueType
from onnxsmith_generated.messages import GraphProto, NodeProto

if TYPE_CHECKING:
    from onnxsmith._inference.engine import Inference

_NESTED_TRIALS = 2  # each level of loops multiplies the trials; deeper ones give up their shapes
_DEEPEST_TRIAL = 8


@dataclass(slots=True)
class Site:
    """The surroundings of one node, as its rule uses them."""

    inference: Inference
    frame: Frame
    node: NodeProto
    index: int
    pending: set[str]
    """The graph attributes that have not been inferred yet."""

    def constant(self, position: int) -> Stored | None:
        return self.frame.constant(self.node.input[position])

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> Types:
        names = [attribute.name for attribute in self.node.attribute]
        # A graph that a call passes in belongs to the caller's scope, where it is inferred.
        if name not in names or (attribute := self.node.attribute[names.index(name)]).ref_attr_name:
            raise NotKnown
        if trial and (
            self.frame.trials >= _NESTED_TRIALS or self.frame.depth > _DEEPEST_TRIAL or not self.inference.shapes
        ):
            raise NotKnown
        if not attribute.HasField("g"):
            raise Contradiction(f"attribute {name} holds no graph")
        graph = attribute.g
        stored = {tensor.name for tensor in graph.initializer}
        if len(graph.input) < len(inputs) or any(info.name not in stored for info in graph.input[len(inputs) :]):
            raise Contradiction(f"{name} has {len(graph.input)} inputs, but is given {len(inputs)}")
        if not trial:
            self.pending.discard(name)
        return self._infer(graph, names.index(name), 0, inputs, trial=trial, dead=dead)

    def run_remaining(self) -> None:
        """Infer the graphs that no rule ran, from what they declare."""
        for position, attribute in enumerate(self.node.attribute):
            if attribute.name in self.pending and not attribute.ref_attr_name:
                for number, graph in enumerate(attribute_graphs(attribute)):
                    self._infer(graph, position, number, (), trial=False, dead=False)

    def _infer(
        self, graph: GraphProto, position: int, number: int, inputs: Sequence[ValueType | None], **state: bool
    ) -> Types:
        name = self.node.attribute[position].name
        place = Place(name if str(name).isidentifier() else repr(name), self.frame.place_of(self.node, self.index))
        inner = self.frame.inside(graph, place, (self.index, position, number), **state)
        return self.inference.run_in_frame(graph, inner, inputs)
