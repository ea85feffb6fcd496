"""Turning one call of a function into nodes that can stand in its place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from onnxsmith._core.errors import LimitError, ValidationError
from onnxsmith._core.functions import FunctionKey, bind_references, call_key
from onnxsmith._core.limits import MAX_INLINED_NODES, MAX_MESSAGE_BYTES
from onnxsmith._core.messages import copy_all, copy_of
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.walk import (
    Body,
    Survey,
    all_nodes,
    attribute_graphs,
    defined_names,
    graphs_within,
    inner_tensor_type,
    may_hold_graphs,
    names_of,
    subgraphs,
)
from onnxsmith._rewriting.renaming import FreshNames, Renamer
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, NodeProto, TypeProto, ValueInfoProto
from onnxsmith_generated.versions import DEFAULT_OPSET


class CallError(ValidationError, RuntimeError):
    """A call does not fit its function. Programs written for onnx catch RuntimeError."""


@dataclass(slots=True)
class PendingNode:
    """A node that is yet to be written. Python's lists are far quicker to rewrite than a message is."""

    callee: FunctionKey
    message: NodeProto
    """Has the operator and the attributes. Many pending nodes share one."""
    inputs: list[str]
    outputs: list[str]
    name: str
    holds_graphs: bool


class NameSupply(NamedTuple):
    """New names for values, and for nodes."""

    values: FreshNames
    nodes: FreshNames


def name_supply(surveys: Iterable[tuple[GraphProto | FunctionProto, Survey]]) -> NameSupply:
    """Return new names for values and for nodes, which differ from all that these bodies have."""
    values: set[str] = set()
    nodes: set[str] = set()
    for body, survey in surveys:
        own = defined_names(body, survey) if isinstance(body, GraphProto) else {*body.input, *survey.outputs}
        values.update(own, survey.nested_names())
        values.update(*(names_of(scope.value_info) for scope in (body, *survey.nested)))
        nodes.update(survey.node_names, *(names_of(graph.node) for graph in survey.nested))
    return NameSupply(FreshNames(values), FreshNames(nodes))


_IDENTITY = NodeProto(op_type="Identity")
_REFERENCE = attrgetter("ref_attr_name")


def pending_nodes(body: Body, survey: Survey) -> list[PendingNode]:
    """Return the nodes of a graph or function, ready to be rewritten."""
    holders = survey.holders
    return [
        PendingNode(call_key(node), node, node.input[:], node.output[:], node.name, position in holders)
        for position, node in enumerate(body.node[:])
    ]


def write_nodes(pending: Iterable[PendingNode], nodes: Any) -> None:
    """Append the nodes to a repeated field."""
    add = nodes.add
    for each in pending:
        node = add()
        node.CopyFrom(each.message)
        node.input[:] = each.inputs
        node.output[:] = each.outputs
        if each.name:
            node.name = each.name


class Budget:
    """What one inlining may still copy. A few nested functions can stand for more nodes than any memory holds."""

    def __init__(self) -> None:
        self._nodes, self._bytes = MAX_INLINED_NODES, MAX_MESSAGE_BYTES

    def require(self, nodes: int, size: int) -> None:
        """Refuse a copy that would pass the limits."""
        if nodes > self._nodes:
            raise LimitError(f"the function calls expand to more than {MAX_INLINED_NODES:,} nodes")
        if size > self._bytes:
            raise LimitError(f"the function calls expand to more than {MAX_MESSAGE_BYTES:,} bytes")

    def spend(self, nodes: int, size: int) -> None:
        """Count a copy, or refuse it."""
        self._nodes -= nodes
        self._bytes -= size
        if self._nodes < 0 or self._bytes < 0:
            self.require(0, 0)

    def spend_on(self, attribute: AttributeProto) -> None:
        """Count the copy of an attribute."""
        self.spend(sum(1 for graph in attribute_graphs(attribute) for _ in all_nodes(graph)), attribute.ByteSize())


class PreparedBody:
    """A function, with what all its calls have in common worked out once. The function is never changed."""

    __slots__ = ("_declared", "_function", "_inputs", "_nodes", "_outputs", "_unshared", "defaults", "keys", "size")

    def __init__(self, function: FunctionProto) -> None:
        self._function = function
        self._inputs, self._outputs = function.input[:], function.output[:]
        self.size = function.ByteSize()
        defaults = function.attribute_proto
        self.defaults = {attribute.name: attribute for attribute in defaults[:]} if defaults else {}
        self._nodes: list[PendingNode] = []
        self._unshared: list[int] = []
        """The positions of the nodes that each call needs its own copy of."""
        self.keys: list[FunctionKey] = []
        """What each node calls, at any depth."""
        for node in function.node[:]:
            holds_graphs = refers = False
            if attributes := node.attribute[:]:
                holds_graphs, refers = may_hold_graphs(attributes), any(map(_REFERENCE, attributes))
            if holds_graphs or refers or node.device_configurations:
                self._unshared.append(len(self._nodes))
            key = call_key(node)
            self._nodes.append(PendingNode(key, node, node.input[:], node.output[:], node.name, holds_graphs))
            self.keys.append(key)
            if holds_graphs:
                self.keys += [call_key(inner) for graph in graphs_within(subgraphs(node)) for inner in graph.node]
        self._declared = _declarations(function) if function.value_info else ()

    def needs_only(self, opsets: Mapping[str, int]) -> bool:
        """Whether the function plainly goes where these opsets are imported, as most do."""
        for opset in self._function.opset_import[:]:
            if opsets.get(opset.domain) != opset.version:
                return False
        return "" in opsets

    def used_opsets(self) -> dict[str, int]:
        """Return the imports that its nodes use."""
        used = {short_domain(domain) for domain, _, _ in self.keys}
        imported = imported_versions(self._function.opset_import)
        return {domain: version for domain, version in imported.items() if domain in used}

    def identity_opset(self) -> dict[str, int]:
        """An output that repeats an input or another output becomes an Identity node, for which any version will do."""
        repeats = len({*self._inputs, *self._outputs}) < len(self._inputs) + len(self._outputs)
        return {"": imported_versions(self._function.opset_import).get("", DEFAULT_OPSET)} if repeats else {}

    def instantiate(
        self, call: PendingNode, suffix: str, fresh: NameSupply, budget: Budget, value_info: Any
    ) -> list[PendingNode]:
        """Return nodes that do what `call` does, and append the declarations of their inner values to `value_info`."""
        budget.spend(len(self.keys) + 1, self.size)
        inputs, outputs = call.inputs, call.outputs
        if len(inputs) != len(self._inputs) or len(outputs) != len(self._outputs):
            inputs = self._padded(call.name, "inputs", inputs, self._inputs)
            outputs = self._padded(call.name, "outputs", outputs, self._outputs)
        names = dict(zip(self._inputs, inputs))  # noqa: B905 - the keyword would double the cost
        aliases: list[PendingNode] = []
        for formal, actual in zip(self._outputs, outputs):  # noqa: B905
            if actual and formal in names:
                aliases.append(PendingNode(call_key(_IDENTITY), _IDENTITY, [names[formal]], [actual], "", False))
            elif actual:
                names[formal] = actual
        new_value, new_node = fresh
        for node in self._nodes:
            for name in node.outputs:
                if name not in names and name:
                    names[name] = new_value.like(f"{name}{suffix}")
        nodes, renamed = [], names.get
        for node in self._nodes:
            inputs, outputs = [*map(renamed, node.inputs, node.inputs)], [*map(renamed, node.outputs, node.outputs)]
            name = node.name and new_node.like(f"{node.name}{suffix}")
            nodes.append(PendingNode(node.callee, node.message, inputs, outputs, name, node.holds_graphs))
        for position in self._unshared:
            self._specialize(nodes[position], call.message, names, suffix, fresh, budget)
        if self._declared:
            for value in copy_all(value_info, self._declared):
                value.name = names[value.name]
        return nodes + aliases

    def _specialize(
        self,
        pending: PendingNode,
        call: NodeProto,
        names: dict[str, str],
        suffix: str,
        fresh: NameSupply,
        budget: Budget,
    ) -> None:
        """Give a node a message of its own, whose subgraphs are renamed and whose references are resolved."""
        node = pending.message = copy_of(pending.message, NodeProto)
        inner = _rename_within(node, names, suffix, fresh) if pending.holds_graphs or node.device_configurations else []
        # After renaming, because a graph that the call passes in speaks of the caller's values.
        arguments = self.defaults | {attribute.name: attribute for attribute in call.attribute[:]}
        for bound in node, *inner:
            pending.holds_graphs |= bind_references(bound, arguments, budget.spend_on)

    def _padded(self, call_name: str, what: str, actual: list[str], formal: list[str]) -> list[str]:
        if any(actual[len(formal) :]):
            raise CallError(
                f"node {call_name!r} has {len(actual)} {what}, but function {self._function.name!r} has {len(formal)}"
            )
        return actual + [""] * (len(formal) - len(actual))


def _rename_within(node: NodeProto, names: dict[str, str], suffix: str, fresh: NameSupply) -> list[NodeProto]:
    """Rename in a node's subgraphs and sharding specs, and return the nodes of those subgraphs."""
    values, nodes = fresh
    renamer = Renamer(names, lambda name: values.like(f"{name}{suffix}"), lambda name: nodes.like(f"{name}{suffix}"))
    renamer.sharding(node)
    for graph in subgraphs(node):
        renamer.subgraph(graph)
    return [inner for graph in graphs_within(subgraphs(node)) for inner in graph.node]


def _declarations(function: FunctionProto) -> Sequence[ValueInfoProto]:
    inner = {name for node in function.node for name in node.output if name}.difference(function.output)
    declared = [copy_of(value, ValueInfoProto) for value in function.value_info[:] if value.name in inner]
    for value in declared:
        _forget_dimension_names(value.type)
    return declared


def _forget_dimension_names(declared: TypeProto) -> None:
    """In a function a name stands for a size in one call. In a graph it would claim that all calls agree."""
    if (tensor := inner_tensor_type(declared)) is not None:
        for dim in tensor.shape.dim:
            if dim.HasField("dim_param"):
                dim.ClearField("dim_param")
