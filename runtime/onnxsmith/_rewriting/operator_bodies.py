"""The bodies of operators that are defined as functions, ready to be inlined."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Mapping

from onnxsmith._bodies.expansion import body_imports, body_with_defaults
from onnxsmith._inference.encoding import type_message
from onnxsmith._inference.values import ValueType
from onnxsmith._rewriting.analysis import Analysis, ValueTypes
from onnxsmith._rewriting.calls import PendingNode, PreparedBody, write_nodes
from onnxsmith._rewriting.models import AnyBody, is_graph
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import GraphProto, ModelProto

VisibleTypes = ChainMap[str, ValueType | None]


class OperatorBodies:
    """Builds each distinct body once. Many depend on input types, which hold until the graph is next changed."""

    def __init__(self) -> None:
        self._bodies: dict[Hashable, PreparedBody | None] = {}
        self._analysis: Analysis | None = None
        self.waiting = False
        """Whether some node has gone without its body because its inputs were made after the last inference."""

    def infer(self, model: ModelProto) -> None:
        """Work out the types in the model's graph as it is now."""
        self._analysis = Analysis(model)
        self._analysis.of_model()
        self._bodies.clear()
        self.waiting = False

    def values_of(self, body: AnyBody) -> ValueTypes:
        """Return what the last inference knows of a body's own values."""
        return self._analysis.of_graph(body) if self._analysis and is_graph(body) else {}

    def body_for(
        self, schema: Schema, call: PendingNode, opsets: Mapping[str, int], scope: VisibleTypes
    ) -> PreparedBody | None:
        """Return the body for a node, or None if there is none, or none yet. Too early an opset is an error."""
        node, inputs, outputs = call.message, call.inputs, call.outputs
        key: tuple[Hashable, ...] = (id(schema), *opsets.items())
        types: list[ValueType | None] = []
        if schema.record.body and schema.record.body.contextual:
            if self._analysis is None or any(name and name not in scope for name in inputs):
                self.waiting = True
                return None
            types = [scope[name] if name else None for name in inputs]
            attributes = tuple(attribute.SerializeToString() for attribute in node.attribute)
            key += (attributes, tuple(types), tuple(map(bool, (*inputs, *outputs))))
        if key not in self._bodies:
            body_imports(schema.record, opsets)
            write_nodes([call], written := GraphProto().node)
            declared = [type_message(each) if name else None for name, each in zip(inputs, types, strict=False)]
            function = body_with_defaults(schema.record, written[0], declared, opsets)
            self._bodies[key] = None if function is None else PreparedBody(function)
        return self._bodies[key]
