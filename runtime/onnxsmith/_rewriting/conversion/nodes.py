"""Converts one node: step by step, or else by its operator's body, or else by computing it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from onnxsmith._bodies.expansion import NoBodyError, default_attributes, nearest_body_opsets, serialized_body
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.walk import subgraphs
from onnxsmith._inference.encoding import type_message
from onnxsmith._rewriting.calls import Budget, NameSupply, PendingNode, PreparedBody, write_nodes
from onnxsmith._rewriting.constants import can_give, constant_node
from onnxsmith._rewriting.conversion.casting import input_types, takes_all_types_of, with_casts
from onnxsmith._rewriting.conversion.context import expansion
from onnxsmith._rewriting.conversion.errors import HelperRefusal, Refusal
from onnxsmith._rewriting.conversion.scopes import BodyScope, NodeScope, Opsets, may_describe_shape
from onnxsmith._rewriting.conversion.steps import Crossing, without_trailing_blanks
from onnxsmith._rewriting.no_change import copies_or_casts
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import arity
from onnxsmith_generated.dtypes import BY_TYPE_STRING
from onnxsmith_generated.messages import FunctionProto, GraphProto, NodeProto
from onnxsmith_generated.records import Operator
from onnxsmith_generated.structure import GRAPH_HOLDERS
from onnxsmith_generated.versions import DOMAINS

if TYPE_CHECKING:
    from onnxsmith._tensors.dtypes import Array

SELF = "Self"
"""In a conversion, the node's own operator on the other side of the step."""

_NEWEST = {"": DOMAINS[""].latest}
"""The opset of the constants and casts that the steps add, since it has every type."""
_DEEPEST = 12  # expansions within expansions; a body that calls its own operator ends here


class NodeConverter:
    """Writes the nodes that stand for one in the `targets`, within a scope of its own."""

    def __init__(
        self, scope: NodeScope, targets: Opsets, convert_graph: Callable[[BodyScope, NameSupply], None]
    ) -> None:
        """`convert_graph` converts a subgraph that a template has written, in place."""
        self._scope, self._targets, self._convert_graph = scope, targets, convert_graph
        self._fresh = NameSupply(FreshNames(scope.actual), FreshNames(()))
        self._depth = 0
        self.copies: list[NodeProto] = []
        """The written nodes that only pass a value on."""

    def converted(self, node: NodeProto, operator: Operator, origin: Operator | None = None) -> list[NodeProto]:
        """Return the nodes for one of this operator version. `origin` is a version that its types are known to suit."""
        _require_arity(node, operator)
        try:
            return self._stepped(node, operator, origin)
        except Refusal as refusal:
            reason = refusal
        if operator.body:
            try:
                return self._spelled_out(node, operator)
            except Refusal as refusal:
                reason = reason if self._at_target(operator) else refusal
        # The nodes of a subgraph are in another opset than this version's.
        if any(attribute.type in GRAPH_HOLDERS for attribute in node.attribute):
            raise reason
        results = self._scope.evaluated(node, {operator.domain: operator.since}, small=False)
        if results is None:
            raise reason
        return self._constants(node, results)

    def _at_target(self, operator: Operator) -> Operator | None:
        schema = registry.find(operator.name, self._targets[operator.domain], operator.domain)
        return schema.record if schema else None

    def _stepped(self, node: NodeProto, near: Operator, origin: Operator | None) -> list[NodeProto]:
        target, wanted = self._targets[near.domain], self._at_target(near)
        history = [schema.record for schema in registry.history(near.name, near.domain)]
        lowering = history[0].step
        optional = lowering.down if lowering and history[0].since <= target < lowering.below else None
        if optional and (function := expansion(optional, node, near, self._scope)):
            return self._written(self._instantiated(function, node), {near.domain: target, "": optional.opset})
        if wanted is near and not near.deprecated:
            return [node] if origin and takes_all_types_of(near, origin) else self._with_suitable_types(node, near)
        position = [record.since for record in history].index(near.since)
        is_upward = near.since <= target
        far = history[position + 1] if is_upward and wanted is not near else history[position - 1] if position else None
        step = far.step if far and is_upward else near.step
        is_gone = wanted is None or wanted.deprecated
        if wanted is near or (is_gone and not is_upward and not lowering and (near.body or far is None)):
            raise Refusal(f"opset {target} has no {near.name}")
        if step is None:
            since = max(near.since, far.since if far else 0)
            raise Refusal(f"the schema does not say how {near.name}-{since} converts")
        crossing = far and Crossing(near, far, step, self._scope)
        conversion = step.up if is_upward else step.down
        if conversion and (function := expansion(conversion, node, near, self._scope)):
            opsets = {near.domain: (far or near).since, "": conversion.opset}
            return self._written(self._instantiated(function, node), opsets, node, crossing)
        if far is None or crossing is None:
            raise Refusal(f"opset {target} has no {near.name}")
        constants, crossed = crossing.crossed(node, self._fresh.values)
        return [*self._written(constants, _NEWEST), *self.converted(crossed, far, origin)]

    def _with_suitable_types(self, node: NodeProto, operator: Operator) -> list[NodeProto]:
        before, inner, after = with_casts(node, operator, self._scope, self._fresh.values)
        if inner is node:
            return [node]
        try:
            casts = self._written(before, _NEWEST)
            self._scope.add(inner, {operator.domain: operator.since})
            return [*casts, inner, *self._written(after, _NEWEST)]
        except Refusal:
            kind = self._scope.type_string(before[0].input[0] if before else after[0].output[0])
            raise Refusal(f"{operator.name}-{operator.since} does not take {kind}, and neither does Cast") from None

    def _spelled_out(self, node: NodeProto, operator: Operator) -> list[NodeProto]:
        opsets = nearest_body_opsets(operator, self._targets)
        types = list(map(type_message, input_types(node, operator, self._scope)))
        try:
            function = FunctionProto.FromString(serialized_body(operator, self._scope.bound(node), types, opsets))
        except NoBodyError as error:
            raise Refusal(str(error)) from None
        function.attribute_proto.extend(default_attributes(operator))
        return self._written(self._instantiated(function, node), opsets)

    def _instantiated(self, function: FunctionProto, node: NodeProto) -> Sequence[NodeProto]:
        call = PendingNode(("", "", ""), node, node.input[:], node.output[:], "", False)
        graph = GraphProto()
        write_nodes(PreparedBody(function).instantiate(call, "", self._fresh, Budget(), graph.value_info), graph.node)
        return graph.node[:]

    def _written(
        self,
        nodes: Iterable[NodeProto],
        opsets: Opsets,
        original: NodeProto | None = None,
        crossing: Crossing | None = None,
    ) -> list[NodeProto]:
        """Convert nodes that are written in `opsets`. `Self` among them is `original` across the `crossing`."""
        if self._depth >= _DEEPEST:
            raise Refusal("spelling it out does not end")
        self._depth += 1
        converted = []
        try:
            for node in nodes:
                if original and crossing and node.op_type == SELF:
                    converted += self._own(node, original, crossing)
                else:
                    converted += self._helper(node, opsets)
        finally:
            self._depth -= 1
        return converted

    def _own(self, node: NodeProto, original: NodeProto, crossing: Crossing) -> list[NodeProto]:
        far = crossing.far
        node.op_type, node.domain = original.op_type, original.domain
        node.attribute.extend(crossing.carried_attributes(original, [attribute.name for attribute in node.attribute]))
        _strip(node, far)
        self._scope.add(node, {**self._targets, far.domain: far.since})
        return self.converted(node, far)

    def _helper(self, node: NodeProto, opsets: Opsets) -> list[NodeProto]:
        domain = short_domain(node.domain)
        # A template that names a deprecated operator means the last version that was not.
        versions = (schema.record for schema in reversed(registry.history(node.op_type, domain)))
        operator = next((each for each in versions if each.since <= opsets[domain] and not each.deprecated), None)
        if operator is None or domain not in self._targets:
            raise HelperRefusal(f"{node.op_type} of domain {domain!r}, which the model lacks")
        _strip(node, operator)
        _require_arity(node, operator)
        own_opsets = opsets if subgraphs(node) else {domain: operator.since}
        self._scope.add(node, own_opsets)
        if self._is_foldable(node) and (results := self._scope.evaluated(node, own_opsets, small=True)):
            return self._constants(node, results)
        # With the type of a cast spelled out, a constant can be folded.
        if copies_or_casts(operator) and operator.body:
            with suppress(Refusal):
                return self._spelled_out(node, operator)
        if copies_or_casts(operator) and self._keeps_type(node):
            self.copies.append(NodeProto(op_type="Identity", input=node.input[:1], output=node.output))
            return self.copies[-1:]
        try:
            for graph in subgraphs(node):
                self._convert_graph(BodyScope(self._scope.analysis, graph, opsets, self._scope), self._fresh)
            return self.converted(node, operator)
        except HelperRefusal:
            raise
        except Refusal as refusal:
            raise HelperRefusal(f"{node.op_type}, and {refusal}") from None

    def _is_foldable(self, node: NodeProto) -> bool:
        """Weights are left as they are, and so is what a function's call may set."""
        return not any(attribute.ref_attr_name for attribute in node.attribute) and all(
            name in self._scope.folded or (name in self._scope.actual and may_describe_shape(self._scope.type(name)))
            for name in filter(None, node.input)
        )

    def _keeps_type(self, node: NodeProto) -> bool:
        """Whether a node's result has the type of its first input, and the target can copy such a value."""
        if any(attribute.ref_attr_name for attribute in node.attribute):
            return False
        kind = self._scope.type_string(node.input[0])
        can_copy = kind in BY_TYPE_STRING and can_give("Identity", self._targets[""], BY_TYPE_STRING[kind].code)
        return can_copy and kind == self._scope.type_string(node.output[0])

    def _constants(self, node: NodeProto, results: Sequence[Array]) -> list[NodeProto]:
        from onnxsmith._helper.arrays import from_array

        constants = []
        for name, array in zip(node.output, results, strict=True):
            self._scope.add_constant(name, array)
            constants.append(constant_node(name, from_array(array)))
        return constants


def _strip(node: NodeProto, operator: Operator) -> None:
    node.input[:] = without_trailing_blanks(node.input, operator.inputs)
    node.output[:] = without_trailing_blanks(node.output, operator.outputs)


def _require_arity(node: NodeProto, operator: Operator) -> None:
    for what, names, parameters in ("input", node.input, operator.inputs), ("output", node.output, operator.outputs):
        fewest, most = arity(parameters)
        if not fewest <= len(names) <= most:
            bound = f"at least {fewest}" if len(names) < fewest else f"at most {most}"
            raise Refusal(f"{operator.name}-{operator.since} has {bound} {what}s, and it has {len(names)}")
        for name, parameter in zip(names, parameters, strict=False):
            if not name and parameter.option == "single":
                raise Refusal(f"{operator.name}-{operator.since} needs the {what} {parameter.name}")
