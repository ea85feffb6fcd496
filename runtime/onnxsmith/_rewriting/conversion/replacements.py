"""What stands for a node, worked out once under names of its own for all nodes that are like it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from onnxsmith._core.tensor_search import BULKY_KINDS
from onnxsmith._core.type_text import dtype_text
from onnxsmith._inference.keys import operation_key, small_tensor_key
from onnxsmith._rewriting.calls import NameSupply, PreparedBody
from onnxsmith._rewriting.conversion.context import value_names
from onnxsmith._rewriting.conversion.errors import Refusal
from onnxsmith._rewriting.conversion.nodes import NodeConverter
from onnxsmith._rewriting.conversion.scopes import BodyScope, NodeScope, Opsets, Reliance
from onnxsmith._rewriting.conversion.steps import without_trailing_blanks
from onnxsmith._rewriting.edits.pruning import remove_unused_in
from onnxsmith._rewriting.models import keep_only
from onnxsmith._rewriting.renaming import Renamer
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import arity
from onnxsmith_generated import ir_features
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, NodeProto
from onnxsmith_generated.records import Operator

_NOT_CACHED = object()


class Replacement(NamedTuple):
    """Nodes, as a function that the node calls. Its graphs and weights are references to the node's own."""

    body: PreparedBody
    input_count: int
    output_count: int
    heir: int
    """The position of the node that takes over the name and the metadata; -1 if there are no nodes."""
    unread: Sequence[int]
    """The positions of the node's inputs that nothing reads any more."""
    initializers: Collection[int]
    """The positions of the constants whose types the target's Constant lacks."""


class Replacements:
    """Converts nodes of one set of opsets to another."""

    def __init__(self, targets: Opsets, convert_graph: Callable[[BodyScope, NameSupply], None]) -> None:
        self._targets, self._convert_graph = targets, convert_graph
        self._known: dict[Hashable, Replacement | str | None] = {}
        self._reliances: dict[Hashable, set[Reliance]] = {}

    def of(self, node: NodeProto, operator: Operator, scope: BodyScope) -> Replacement | str | None:
        """Return what stands for a node, or why nothing can, or None if it stays as it is."""
        inputs, outputs = node.input[:], node.output[:]
        if scope.absent:
            inputs = ["" if name in scope.absent else name for name in inputs]
        names = inputs + outputs
        key: Hashable = operator.since, operation_key(node, len(outputs), node.attribute, _bulky_key), *map(bool, names)
        if any(attribute.ref_attr_name for attribute in node.attribute):
            key = object()
        for reliance in self._reliances.get(key, ()):
            known = self._known.get(_with_surroundings(key, names, scope, reliance), _NOT_CACHED)
            if known is not _NOT_CACHED:
                return known  # type: ignore[return-value]
        isolated, own_scope = _isolated(node, inputs, operator, scope)
        try:
            result: Replacement | str | None = self._converted(node, isolated, operator, own_scope)
        except Refusal as refusal:
            result = str(refusal)
        if own_scope.reliance < Reliance.EVERYTHING:
            self._reliances.setdefault(key, set()).add(own_scope.reliance)
            self._known[_with_surroundings(key, names, scope, own_scope.reliance)] = result
        return result

    def _converted(
        self, node: NodeProto, isolated: NodeProto, operator: Operator, scope: NodeScope
    ) -> Replacement | None:
        converter = NodeConverter(scope, self._targets, self._convert_graph)
        nodes = converter.converted(isolated, operator, operator)
        if len(nodes) == 1 and nodes[0] is isolated and self._has_room(node, operator):
            return None
        graph = GraphProto(node=nodes, output=[{"name": name} for name in isolated.output if name])
        _drop_copies(graph, converter.copies, scope.actual)
        remove_unused_in(graph)
        kept = graph.node[:]
        inputs, outputs = value_names(operator, len(isolated.input), len(isolated.output))
        read = {name for each in kept for name in each.input}
        heirs = [position for position, each in enumerate(kept) if each.op_type == node.op_type]
        heirs = heirs or [position for position, each in enumerate(kept) if not set(each.output).isdisjoint(outputs)]
        return Replacement(
            PreparedBody(FunctionProto(name=operator.name, input=inputs, output=outputs, node=kept)),
            len(inputs),
            len(outputs),
            heirs[-1] if heirs else -1,
            [position for position, name in enumerate(isolated.input) if name and name not in read],
            {position for position, each in enumerate(kept) if self._needs_initializer(each)},
        )

    def _has_room(self, node: NodeProto, operator: Operator) -> bool:
        """Whether the target's version takes as many inputs and outputs as the node lists, blank ones included."""
        schema = registry.find(operator.name, self._targets[operator.domain], operator.domain)
        assert schema
        wanted, count = schema.record, len(node.output)
        fits = len(node.input) <= arity(wanted.inputs)[1] and count <= arity(wanted.outputs)[1]
        return fits and count in (wanted.output_counts or [count])

    def _needs_initializer(self, node: NodeProto) -> bool:
        code = constant_type(node)
        schema = registry.find("Constant", self._targets[""], "")
        if not code or schema is None or f"tensor({dtype_text(code)})" in schema.record.types["T"]:
            return False
        if ELEMENT_TYPES[code].since_ir > ir_features.OPSET_IMPORTS:
            raise Refusal(f"opset {self._targets['']} has no constants of {dtype_text(code)}")
        return True


def constant_type(node: NodeProto) -> int:
    """Return the element type of a constant that the conversion has made, and 0 for any other node."""
    return node.attribute[0].t.data_type if node.op_type == "Constant" and node.attribute else 0


def _bulky_key(attribute: AttributeProto) -> Hashable:
    return small_tensor_key(attribute) or object()


def _with_surroundings(key: Hashable, names: Sequence[str], scope: BodyScope, reliance: Reliance) -> Hashable:
    if reliance == Reliance.NOTHING:
        return key
    if reliance == Reliance.ELEMENT_TYPES:
        return key, reliance, *map(scope.type_string, names)
    return key, reliance, *map(scope.type, names), *map(scope.is_computed, names)


def _isolated(
    node: NodeProto, given: Sequence[str], operator: Operator, scope: BodyScope
) -> tuple[NodeProto, NodeScope]:
    """The node under its parameters' names. It refers to its own graphs, weights and references, so none is copied."""
    sides = without_trailing_blanks(given, operator.inputs), without_trailing_blanks(node.output, operator.outputs)
    isolated = NodeProto(op_type=node.op_type, domain=node.domain)
    actual, bindings = {}, {}
    formals = value_names(operator, *map(len, sides))
    for field, names, own_names in zip((isolated.input, isolated.output), sides, formals, strict=True):
        # More values than parameters are refused later.
        for name, own in zip(names, [*own_names, *["?"] * len(names)], strict=False):
            field.append(name and own)
            if name:
                actual[own] = name
    for attribute in node.attribute:
        if (value := scope.resolved(attribute)) is None:
            continue
        if not isinstance(attribute.name, str):
            continue
        if attribute.ref_attr_name or (attribute.type in BULKY_KINDS and not small_tensor_key(attribute)):
            bindings[attribute.name] = value
            isolated.attribute.add(name=attribute.name, type=attribute.type, ref_attr_name=attribute.name)
        else:
            isolated.attribute.append(attribute)
    return isolated, NodeScope(scope, actual, bindings)


def _drop_copies(graph: GraphProto, copies: Collection[str], interface: Collection[str]) -> None:
    """Let the two ends of each copy have one name, unless both are the node's own inputs and outputs."""
    for node in graph.node[:] if copies else ():
        if node.op_type == "Identity" and (result := node.output[0]) in copies:
            source = node.input[0]
            if result not in interface or source not in interface:
                keep_only(graph.node, [each for each in graph.node if each is not node])
                Renamer({source: result} if result in interface else {result: source}).graph(graph)
