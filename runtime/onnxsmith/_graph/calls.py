"""Turning one call of a function into nodes that can stand in its place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from onnxsmith._errors import LimitError, ValidationError
from onnxsmith._graph.renaming import FreshNames, Renamer
from onnxsmith._graph.walk import all_nodes, attribute_graphs
from onnxsmith._helper.copying import copy_all, copy_of
from onnxsmith._helper.opsets import imported_versions, short_domain
from onnxsmith._limits import MAX_INLINED_NODES, MAX_MESSAGE_BYTES
from onnxsmith_generated.messages import AttributeProto, FunctionProto, NodeProto, TypeProto, ValueInfoProto
from onnxsmith_generated.versions import DEFAULT_OPSET


class Budget:
    """What one inlining may still copy. A few nested functions can stand for more nodes than any memory holds."""

    def __init__(self) -> None:
        self._nodes = self._bytes = 0

    def spend(self, nodes: int, size: int) -> None:
        """Count a copy, or refuse it."""
        self._nodes += nodes
        self._bytes += size
        if self._nodes > MAX_INLINED_NODES:
            raise LimitError(f"the function calls expand to more than {MAX_INLINED_NODES:,} nodes")
        if self._bytes > MAX_MESSAGE_BYTES:
            raise LimitError(f"the function calls expand to more than {MAX_MESSAGE_BYTES:,} bytes")


class Template:
    """A function, with what all its calls have in common worked out once."""

    def __init__(self, function: FunctionProto, defaults: Iterable[AttributeProto]) -> None:
        self.name = function.name
        self.defaults = {attribute.name: attribute for attribute in defaults}
        self.inputs, self.outputs = function.input[:], function.output[:]
        self.locals = [name for node in function.node for name in node.output[:] if name]
        inner = set(self.locals).difference(self.outputs)
        self.body = FunctionProto()
        copy_all(self.body.node, function.node)
        self.body.value_info.extend(value for value in function.value_info if value.name in inner)
        for value in self.body.value_info:
            _forget_dimension_names(value.type)
        nodes = list(all_nodes(self.body))
        self.node_count, self.size = len(nodes) + 1, self.body.ByteSize()
        used = {short_domain(node.domain) for node in nodes}
        imported = imported_versions(function.opset_import)
        self.opsets = {domain: version for domain, version in imported.items() if domain in used}
        # An output that repeats an input or another output becomes an Identity node, of whatever version.
        repeats = len({*self.inputs, *self.outputs}) < len(self.inputs) + len(self.outputs)
        self.fallback_opsets = {"": imported.get("", DEFAULT_OPSET)} if repeats else {}
        self._has_references = any(attribute.ref_attr_name for node in nodes for attribute in node.attribute)

    def instantiate(
        self, call: NodeProto, suffix: str, values: FreshNames, nodes: FreshNames, budget: Budget
    ) -> tuple[list[NodeProto], list[ValueInfoProto]]:
        """Return new nodes that do what `call` does, and the declarations of their inner values."""
        budget.spend(self.node_count, self.size)
        actual_inputs, actual_outputs = call.input[:], call.output[:]
        for what, actual, formal in ("inputs", actual_inputs, self.inputs), ("outputs", actual_outputs, self.outputs):
            if any(actual[len(formal) :]):
                raise ValidationError(
                    f"node {call.name!r} has {len(actual)} {what}, but function {self.name!r} has {len(formal)}"
                )
        names = dict.fromkeys(self.inputs, "") | dict(zip(self.inputs, actual_inputs, strict=False))
        aliases = []
        for formal_name, actual_name in zip(self.outputs, actual_outputs, strict=False):
            if actual_name and formal_name in names:
                aliases.append(NodeProto(op_type="Identity", input=[names[formal_name]], output=[actual_name]))
            elif actual_name:
                names[formal_name] = actual_name
        for name in self.locals:
            if name not in names:
                names[name] = values.like(f"{name}{suffix}")

        body = copy_of(self.body, FunctionProto)
        made, declared = body.node[:], body.value_info[:]
        renamer = Renamer(
            names, lambda name: values.like(f"{name}{suffix}"), lambda name: nodes.like(f"{name}{suffix}")
        )
        renamer.nodes(made)
        renamer.declarations(declared)
        # After renaming, because a graph that the call passes in speaks of the caller's values.
        if self._has_references:
            arguments = self.defaults | {attribute.name: attribute for attribute in call.attribute}
            for node in list(all_nodes(body)):
                _bind(node, arguments, budget)
        return made + aliases, declared


def _bind(node: NodeProto, arguments: Mapping[str, AttributeProto], budget: Budget) -> None:
    """Replace a node's references by the call's attributes, and drop those that the call leaves out."""
    for position, attribute in reversed(list(enumerate(node.attribute))):
        if reference := attribute.ref_attr_name:
            argument = arguments.get(reference)
            if argument is None:
                del node.attribute[position]
                continue
            held = sum(1 for graph in attribute_graphs(argument) for _ in all_nodes(graph))
            budget.spend(held, argument.ByteSize())
            name = attribute.name
            attribute.CopyFrom(argument)
            attribute.name = name


def _forget_dimension_names(declared: TypeProto) -> None:
    """In a function a name stands for a size in one call. In a graph it would claim that all calls agree."""
    while (kind := declared.WhichOneof("value")) in ("sequence_type", "optional_type", "map_type"):
        declared = declared.map_type.value_type if kind == "map_type" else getattr(declared, kind).elem_type
    if kind in ("tensor_type", "sparse_tensor_type"):
        for dim in getattr(declared, kind).shape.dim:
            if dim.HasField("dim_param"):
                dim.ClearField("dim_param")
