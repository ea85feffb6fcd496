"""The bodies of operators that are defined as functions, ready to be inlined."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Mapping

from onnxsmith._bodies.expansion import body_imports, body_with_defaults
from onnxsmith._inference.encoding import type_message
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._rewriting.calls import PendingNode, PreparedBody, write_nodes
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import GraphProto, ModelProto, TypeProto

VisibleTypes = ChainMap[str, int]


class OperatorBodies:
    """Builds each distinct body once. Many depend on input types, which hold until the graph is next changed."""

    def __init__(self) -> None:
        self._bodies: dict[Hashable, PreparedBody | None] = {}
        self._inference: Inference | None = None
        self._values: dict[int, dict[str, int]] = {}
        self.waiting = False
        """Whether some node has gone without its body because its inputs were made after the last inference."""

    def infer(self, model: ModelProto) -> None:
        """Work out the types in the model's graph as it is now."""
        self._inference = Inference(opset_versions(model.opset_import), model.functions, ir_version=model.ir_version)
        self._inference.run_graph(model.graph)
        # The annotations keep the graphs alive, so their ids stay their own.
        self._values = {id(annotation.graph): annotation.values for annotation in self._inference.annotations}
        self._bodies.clear()
        self.waiting = False

    def values_of(self, graph: object) -> dict[str, int]:
        """Return what the last inference knows of a graph's own values."""
        return self._values.get(id(graph), {})

    def body_for(
        self, schema: Schema, call: PendingNode, opsets: Mapping[str, int], scope: VisibleTypes
    ) -> PreparedBody | None:
        """Return the body for a node, or None if there is none, or none yet. Too early an opset is an error."""
        node, inputs, outputs = call.message, call.inputs, call.outputs
        key: tuple[Hashable, ...] = (id(schema), *opsets.items())
        numbers: list[int | None] = []
        if schema.record.body and schema.record.body.contextual:
            if self._inference is None or any(name and name not in scope for name in inputs):
                self.waiting = True
                return None
            numbers = [scope[name] if name else None for name in inputs]
            attributes = tuple(attribute.SerializeToString() for attribute in node.attribute)
            key += (attributes, tuple(numbers), tuple(map(bool, outputs)))
        if key not in self._bodies:
            body_imports(schema.record, opsets)
            write_nodes([call], written := GraphProto().node)
            function = body_with_defaults(schema.record, written[0], list(map(self._type, numbers)), opsets)
            self._bodies[key] = None if function is None else PreparedBody(function)
        return self._bodies[key]

    def _type(self, number: int | None) -> TypeProto | None:
        if number is None or self._inference is None:
            return None
        return type_message(self._inference.table.types[number])
