"""The bodies of operators that are defined as functions, ready to be inlined."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Mapping

from onnxsmith._defs.bodies import NoBodyError
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._graph.calls import Step, Template, write_steps
from onnxsmith._helper.attributes import make_attribute
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.protos import write_type
from onnxsmith_generated.messages import GraphProto, ModelProto, NodeProto, TypeProto
from onnxsmith_generated.records import AttrType

Scope = ChainMap[str, int]


class OperatorBodies:
    """Builds each distinct body once. Many depend on input types, which hold until the graph is next changed."""

    def __init__(self) -> None:
        self._templates: dict[Hashable, Template | None] = {}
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
        self._templates.clear()
        self.waiting = False

    def values_of(self, graph: object) -> dict[str, int]:
        """Return what the last inference knows of a graph's own values."""
        return self._values.get(id(graph), {})

    def template(self, schema: OpSchema, call: Step, opsets: Mapping[str, int], scope: Scope) -> Template | None:
        """Return the body for a node, or None if there is none, or none yet."""
        _, node, inputs, outputs, _, _ = call
        key: tuple[Hashable, ...] = (id(schema), *opsets.items())
        numbers: list[int | None] = []
        if schema.has_context_dependent_function:
            if self._inference is None or any(name and name not in scope for name in inputs):
                self.waiting = True
                return None
            numbers = [scope[name] if name else None for name in inputs]
            attributes = tuple(attribute.SerializeToString() for attribute in node.attribute)
            key += (attributes, tuple(numbers), tuple(map(bool, outputs)))
        if key not in self._templates:
            write_steps([call], written := GraphProto().node)
            self._templates[key] = _build(schema, written[0], list(map(self._type, numbers)), opsets)
        return self._templates[key]

    def _type(self, number: int | None) -> TypeProto | None:
        if number is None or self._inference is None:
            return None
        return write_type(TypeProto(), self._inference.table.types[number])


def _build(
    schema: OpSchema, node: NodeProto, types: list[TypeProto | None], opsets: Mapping[str, int]
) -> Template | None:
    try:
        function = schema.function_for(node, types, opsets)
    except NoBodyError:
        return None
    defaults = [
        make_attribute(attribute.name, attribute.default, attr_type=AttrType[attribute.kind.upper()])
        for attribute in schema.record.attributes
        if attribute.default is not None
    ]
    return Template(function, defaults)
