"""What stands for a node, worked out once under names of its own for all nodes that are like it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.tensor_search import BULKY_KINDS
from onnxsmith._core.type_text import dtype_text
from onnxsmith._core.walk import names_of
from onnxsmith._inference.keys import operation_key, small_tensor_key
from onnxsmith._rewriting.calls import NameSupply, PreparedBody
from onnxsmith._rewriting.constants import can_give
from onnxsmith._rewriting.conversion.context import value_names
from onnxsmith._rewriting.conversion.errors import Refusal
from onnxsmith._rewriting.conversion.nodes import NodeConverter
from onnxsmith._rewriting.conversion.scopes import BodyScope, NodeScope, Opsets, Question
from onnxsmith._rewriting.conversion.steps import without_trailing_blanks
from onnxsmith._rewriting.edits.pruning import remove_unused_in
from onnxsmith._rewriting.renaming import Renamer
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import arity
from onnxsmith_generated import ir_features
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, NodeProto
from onnxsmith_generated.records import Operator


class Replacement(NamedTuple):
    """Nodes, as a function that the node calls. Its graphs and weights are references to the node's own."""

    body: PreparedBody
    input_count: int
    output_count: int
    heir: int
    """The position of the node that takes over the name and the metadata; -1 if there are no nodes."""
    unread: Sequence[int]
    """The positions of the node's inputs that nothing reads any more."""
    constants: Collection[int]
    """The positions of the nodes that give a tensor which they hold."""
    initializers: Collection[int]
    """Those of them whose types the target's Constant lacks."""


Outcome = Replacement | str | None
"""What stands for a node, or why nothing can, or None if it stays as it is."""


class Replacements:
    """Converts nodes of one set of opsets to another."""

    def __init__(self, targets: Opsets, convert_graph: Callable[[BodyScope, NameSupply], None]) -> None:
        self._targets, self._convert_graph = targets, convert_graph
        self._known: dict[Hashable, dict[tuple[tuple[Question, int], ...], dict[Hashable, Outcome]]] = {}
        """By a node's operation, the questions about its values at some positions, and the answers."""

    def of(self, node: NodeProto, operator: Operator, scope: BodyScope) -> Outcome:
        """Return what becomes of a node."""
        inputs, outputs = node.input[:], node.output[:]
        if scope.absent:
            inputs = ["" if name in scope.absent else name for name in inputs]
        names = inputs + outputs
        key = operator.since, operation_key(node, len(outputs), node.attribute, _bulky_key), *map(bool, names)
        known = {} if any(each.ref_attr_name for each in node.attribute) else self._known.setdefault(key, {})
        for questions, outcomes in known.items():
            if (answers := tuple(ask(scope, names[position]) for ask, position in questions)) in outcomes:
                return outcomes[answers]
        isolated, own_scope = _isolated(node, inputs, operator, scope)
        try:
            outcome: Outcome = self._converted(node, isolated, operator, own_scope)
        except Refusal as refusal:
            outcome = str(refusal)
        positions = {name: position for position, name in enumerate(isolated.input)}
        positions |= {name: position for position, name in enumerate(isolated.output, len(inputs))}
        questions = tuple((ask, positions[name]) for ask, name in own_scope.answers)
        known.setdefault(questions, {})[tuple(own_scope.answers.values())] = outcome
        return outcome

    def _converted(
        self, node: NodeProto, isolated: NodeProto, operator: Operator, scope: NodeScope
    ) -> Replacement | None:
        converter = NodeConverter(scope, self._targets, self._convert_graph)
        nodes = converter.converted(isolated, operator, operator)
        if len(nodes) == 1 and nodes[0] is isolated and self._has_room(node, operator):
            return None
        self._refuse_hidden_fault(isolated, operator, nodes, scope)
        nodes, names = _without_copies(nodes, converter.copies, scope.actual)
        graph = GraphProto(node=nodes, output=[{"name": name} for name in isolated.output if name])
        if names:
            Renamer(names).graph(graph)
        remove_unused_in(graph)
        kept = graph.node[:]
        inputs, outputs = value_names(operator, len(isolated.input), len(isolated.output))
        read, results = {name for each in kept for name in each.input}, set(outputs)
        heirs = [position for position, each in enumerate(kept) if each.op_type == node.op_type]
        heirs = heirs or [position for position, each in enumerate(kept) if not results.isdisjoint(each.output)]
        dtypes = {position: dtype for position, each in enumerate(kept) if (dtype := self._constant_type(each))}
        return Replacement(
            PreparedBody(FunctionProto(name=operator.name, input=inputs, output=outputs, node=kept)),
            len(inputs),
            len(outputs),
            heirs[-1] if heirs else -1,
            [position for position, name in enumerate(isolated.input) if name and name not in read],
            dtypes.keys(),
            {position for position, dtype in dtypes.items() if self._needs_initializer(dtype)},
        )

    def _refuse_hidden_fault(
        self, node: NodeProto, operator: Operator, written: Sequence[NodeProto], scope: NodeScope
    ) -> None:
        """A faulty node, such as one with an axis out of range, must not become nodes that compute something."""
        if scope.answers and scope.analysis.problems:
            fault = scope.fault([node], {**self._targets, operator.domain: operator.since})
            if fault and not scope.fault(written, self._targets):
                raise Refusal(f"it is not valid: {fault}")

    def _has_room(self, node: NodeProto, operator: Operator) -> bool:
        """Whether the target's version takes all that the node lists: blank values, and references left unset."""
        schema = registry.find(operator.name, self._targets[operator.domain], operator.domain)
        assert schema
        wanted, count = schema.record, len(node.output)
        fits = len(node.input) <= arity(wanted.inputs)[1] and count <= arity(wanted.outputs)[1]
        lost = {each.name for each in operator.attributes} - {each.name for each in wanted.attributes}
        return fits and lost.isdisjoint(names_of(node.attribute)) and count in (wanted.output_counts or [count])

    def _constant_type(self, node: NodeProto) -> int:
        """The element type of the tensor that a node holds and gives; 0 for any other node."""
        domain = short_domain(node.domain)
        schema = registry.find(node.op_type, self._targets.get(domain, 0), domain)
        return (
            node.attribute[0].t.data_type if schema and schema.record.simplify == "constant" and node.attribute else 0
        )

    def _needs_initializer(self, dtype: int) -> bool:
        if can_give("Constant", self._targets[""], dtype):
            return False
        if dtype not in ELEMENT_TYPES or ELEMENT_TYPES[dtype].since_ir > ir_features.OPSET_IMPORTS:
            raise Refusal(f"opset {self._targets['']} has no constants of {dtype_text(dtype)}")
        return True


def _bulky_key(attribute: AttributeProto) -> Hashable:
    return small_tensor_key(attribute) or object()


def _isolated(
    node: NodeProto, given: Sequence[str], operator: Operator, scope: BodyScope
) -> tuple[NodeProto, NodeScope]:
    """The node under its parameters' names. It refers to its own graphs, weights and references, so none is copied."""
    sides = without_trailing_blanks(given, operator.inputs), without_trailing_blanks(node.output, operator.outputs)
    isolated = NodeProto(op_type=node.op_type, domain=node.domain)
    actual, bindings = {}, {}
    formals = value_names(operator, *map(len, sides))
    for field, names, own_names in zip((isolated.input, isolated.output), sides, formals, strict=True):
        for name, own in zip(names, own_names, strict=True):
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


def _without_copies(
    nodes: Sequence[NodeProto], copies: Sequence[NodeProto], interface: Collection[str]
) -> tuple[list[NodeProto], dict[str, str]]:
    """The nodes that stay, and the names that join the ends of each copy. Two values of the interface stay apart."""
    names: dict[str, str] = {}

    def final(name: str) -> str:
        while name in names:
            name = names[name]
        return name

    kept, is_copy = [], set(map(id, copies))
    for node in nodes:
        source, result = (final(node.input[0]), node.output[0]) if id(node) in is_copy else ("", "")
        if source == result or (source in interface and result in interface):
            kept.append(node)
        elif result in interface:
            names[source] = result
        else:
            names[result] = source
    return kept, {name: final(name) for name in names}
