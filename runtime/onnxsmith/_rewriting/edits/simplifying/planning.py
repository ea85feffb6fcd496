"""The forward pass: it finds which values are constants, and which are the same as earlier ones."""

from __future__ import annotations

from collections import ChainMap, Counter
from collections.abc import Hashable, Sequence

import numpy as np

from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.functions import FunctionKey, call_key
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.order import node_label, topological_order
from onnxsmith._core.tensor_search import BULKY_KINDS
from onnxsmith._core.walk import captured_names, names_of, nested_graphs, subgraphs
from onnxsmith._inference.dims import fresh
from onnxsmith._inference.keys import operation_key, small_tensor_key
from onnxsmith._inference.merging import common_type, same_kind
from onnxsmith._inference.plans import is_standard
from onnxsmith._inference.values import TensorType, ValueType
from onnxsmith._rewriting.arguments import require_text
from onnxsmith._rewriting.edits.simplifying import constants
from onnxsmith._rewriting.edits.simplifying.branches import branch_of, lifted
from onnxsmith._rewriting.edits.simplifying.no_ops import passed_input
from onnxsmith._rewriting.edits.simplifying.plan import PlannedGraph, PlannedNode, Value
from onnxsmith._rewriting.edits.simplifying.proven_types import ProvenTypes, declared_kind, input_type
from onnxsmith._rewriting.edits.simplifying.targets import TARGETS
from onnxsmith._rewriting.models import AnyBody, boundary_names, is_graph, own_names
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._schemas import registry
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import GraphProto, NodeProto
from onnxsmith_generated.records import Operator


class Planner:
    """Plans the main graph or one function, with all that is nested in it. It changes no message of the model.

    Args:
        body: The graph or function.
        opsets: The versions that it imports.
        functions: The keys of the model's functions.
        frozen: Names that something besides the nodes refers to. Those values are left as they are.
        folder: Computes constants.
        lists_weights: Whether every initializer must be an input too, as before IR version 4.
    """

    def __init__(
        self,
        body: AnyBody,
        opsets: dict[str, int],
        functions: set[FunctionKey],
        frozen: set[str],
        folder: constants.ConstantFolder,
        lists_weights: bool,
    ) -> None:
        self._body, self._opsets, self._functions = body, opsets, functions
        self._frozen, self._folder, self._lists_weights = frozen, folder, lists_weights
        self._types = ProvenTypes(opsets)
        bodies = [body, *nested_graphs(body)]
        self._definitions = Counter(name for each in bodies for name in own_names(each))
        require_text(self._definitions)
        declared = (name for each in bodies for name in names_of(each.value_info))
        self._names = FreshNames([*self._definitions, *frozen, *declared])
        self._node_names: dict[PlannedGraph, FreshNames] = {}
        self._faulty: set[PlannedGraph] = set()

    def plan(self) -> PlannedGraph:
        """Return the plan of the body."""
        plan = self._plan(self._body, None)
        # A branch that cannot run may never be taken. Folded, it would show its fault, and the model would not load.
        if graphs := [each.body for each in self._faulty if each is not plan and is_graph(each.body)]:
            self._frozen = self._frozen.union(captured_names(graphs), *map(own_names, graphs))
            plan = self._plan(self._body, None)
        return plan

    def _plan(self, body: AnyBody, outer: PlannedGraph | None) -> PlannedGraph:
        plan = PlannedGraph(
            body,
            self._opsets,
            takes_initializers=is_graph(body) and not (outer and self._lists_weights),
            scope=outer.scope.new_child() if outer else ChainMap(),
            known=outer.known.new_child() if outer else ChainMap(),
            nested_names={name for graph in nested_graphs(body) for name in own_names(graph)},
        )
        if is_graph(body):
            constant = set(names_of(body.initializer)) if self._lists_weights and not outer else set()
            for value in body.input:
                if value.name not in constant:
                    self._define(plan, value.name, declared_kind(value) if outer else input_type(value))
            self._initializers(plan, body)
        else:
            for name in boundary_names(body.input):
                self._define(plan, name, None)
        self._nodes(plan, body.node[:])
        plan.outputs = [self._find(plan, name, "an output") for name in boundary_names(body.output)]
        for result in plan.outputs:
            result.is_pinned = True
        return plan

    def _define(self, plan: PlannedGraph, name: str, known: ValueType | None, step: PlannedNode | None = None) -> Value:
        if name in plan.scope.maps[0]:
            raise ValueError(f"the value {name!r} is defined twice")
        value = plan.scope[name] = Value(name, known, step, is_pinned=name in self._frozen)
        value.is_hidden = name in plan.nested_names and self._definitions[name] > 1
        return value

    def _find(self, plan: PlannedGraph, name: str, reader: str | NodeProto) -> Value:
        try:
            return plan.scope[name]
        except KeyError:
            who = reader if isinstance(reader, str) else node_label(reader)
            hint = did_you_mean(str(name), plan.scope)
            raise ValueError(f"{who} needs {name!r}, which is not defined.{hint}") from None

    def _initializers(self, plan: PlannedGraph, graph: GraphProto) -> None:
        defaults = set(names_of(graph.input)).intersection(plan.scope.maps[0])
        for tensor in graph.initializer:
            if tensor.name not in defaults:
                value = self._define(plan, tensor.name, TensorType(tensor.data_type))
                if tensor.name not in self._frozen:
                    constants.take_stored(value, tensor)
                    self._share(plan, value)
        for sparse in graph.sparse_initializer:
            if sparse.values.name not in defaults:
                self._define(plan, sparse.values.name, None)

    def _nodes(self, plan: PlannedGraph, nodes: Sequence[NodeProto]) -> None:
        for position in topological_order(nodes):
            node = nodes[position]
            inputs = [self._find(plan, name, node) if name else None for name in node.input[:]]
            step = PlannedNode(node, self._operator(node), [value and (value.same_as or value) for value in inputs])
            if not (step.operator and step.operator.simplify == "branch" and self._take_branch(plan, step)):
                self._step(plan, step)

    def _operator(self, node: NodeProto) -> Operator | None:
        domain = short_domain(node.domain)
        if call_key(node) in self._functions and not is_standard(domain):
            return None
        wanted = node.op_type, self._opsets.get(node.domain, 0), domain
        schema = registry.find(*wanted) or registry.find_extension(*wanted)
        return schema.record if schema else None

    def _take_branch(self, plan: PlannedGraph, step: PlannedNode) -> bool:
        """Put the nodes of the branch that a constant chooses in the place of their holder, if that can be done."""
        condition = constants.elements_of(step.inputs[0]) if step.inputs and step.inputs[0] else None
        branch = None if condition is None or condition.size != 1 else branch_of(step.node, condition.item())
        if branch is None or not self._frozen.isdisjoint([*own_names(branch), *step.node.output]):
            return False
        if (branch.initializer or branch.sparse_initializer) and (self._lists_weights or not plan.takes_initializers):
            return False
        if plan not in self._node_names:
            self._node_names[plan] = FreshNames(names_of(plan.body.node))
        copy = lifted(step.node, branch, self._unique, self._node_names[plan].like)
        plan.branches.append(copy)
        self._initializers(plan, copy)
        self._nodes(plan, copy.node[:])
        return True

    def _unique(self, name: str) -> str:
        return self._names.like(name) if self._definitions[name] > 1 else name

    def _step(self, plan: PlannedGraph, step: PlannedNode) -> None:
        node, operator = step.node, step.operator
        attributes, names = node.attribute[:], node.output[:]
        bulky = any(attribute.type in BULKY_KINDS for attribute in attributes)
        step.subgraphs = [self._plan(graph, plan) for graph in subgraphs(node)] if bulky else []
        step.outputs = [self._define(plan, name, None, step) if name else None for name in names]
        plan.steps.append(step)
        if operator is None or any(attribute.ref_attr_name for attribute in attributes):
            return
        if step.subgraphs:
            if operator.simplify == "branch" and len(step.subgraphs) == 2:
                for value, first, second in zip(step.outputs, *(each.outputs for each in step.subgraphs), strict=False):
                    if value and same_kind(first.type, second.type):
                        value.type = common_type(first.type, second.type, fresh)
            return
        operation = operation_key(node, len(names), attributes, lambda each: small_tensor_key(each) or object())
        operation += tuple(map(bool, (*step.inputs, *names)))
        types = self._types.outputs(step, operation)
        if types is None:
            self._faulty.add(plan)
            return
        for value, known in zip(step.outputs, types, strict=True):
            if value:
                value.type = known
        if self._frozen.isdisjoint(names) and not node.device_configurations and operator.simplify != "keep":
            self._simplify(plan, step, operator, operation)

    def _simplify(self, plan: PlannedGraph, step: PlannedNode, operator: Operator, operation: Hashable) -> None:
        first = step.outputs[0] if step.outputs else None
        if first and operator.no_op and (source := passed_input(step, operator, first)) and not source.is_hidden:
            first.same_as = source
            return
        if operator.determinism != "deterministic":
            return
        if first and operator.simplify in TARGETS and not all(value.is_constant for value in step.inputs if value):
            self._fix_target(plan, step, operator, first)
        key = operation, *step.inputs
        if (earlier := plan.known.get(key)) is not None:
            for value, same in zip(step.outputs, earlier, strict=True):
                if value and same:
                    value.same_as = same.same_as or same
                    value.type = same.type
            return
        self._folder.fold(step, operator, self._opsets)
        outputs = list(filter(None, step.outputs))
        for value in outputs:
            self._share(plan, value)
        if not any(value.is_hidden for value in outputs):
            plan.known[key] = step.outputs

    def _share(self, plan: PlannedGraph, value: Value) -> None:
        """Let a small value give way to an earlier one with the same elements."""
        if (key := constants.contents_key(value)) is not None:
            if earlier := plan.known.get(key):
                value.same_as = earlier[0]
            elif not value.is_hidden:
                plan.known[key] = [value]

    def _fix_target(self, plan: PlannedGraph, step: PlannedNode, operator: Operator, result: Value) -> None:
        data = step.inputs[0]
        target = data and result.shape is not None and TARGETS[operator.simplify](step, data.shape, result.shape)
        if not target:
            return
        position, numbers = target
        old = step.inputs[position]
        if old is None or old.is_constant or not isinstance(old.type, TensorType):
            return
        if old.type.dtype in ELEMENT_TYPES and max(numbers, default=0) < 2**63:
            value = Value(self._names.like(f"{result.name}_{operator.inputs[position].name}"))
            constants.take_array(value, np.array(numbers, ELEMENT_TYPES[old.type.dtype].numpy))
            if constants.can_store(plan, value):
                self._share(plan, value)
                plan.made.append(value)
                step.inputs[position] = value.same_as or value
                step.dropped_attribute = "allowzero" if operator.simplify == "reshape" else None
