"""From nodes to steps. A node runs as a caller's class, a local function, a kernel or a body: the first that it has."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from onnxsmith._bodies.expansion import body_with_defaults, nearest_body_opsets, serialized_body
from onnxsmith._core.depth import require_depth
from onnxsmith._core.functions import FunctionKey, call_key
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._core.messages import append_copies
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.order import CycleError, topological_order
from onnxsmith._core.tensor_search import BULKY_KINDS
from onnxsmith._core.walk import attribute_graphs, captured_names, names_of, refuse_too_deep, subgraphs
from onnxsmith._evaluation.attributes import attribute_value, check_attributes, with_attributes
from onnxsmith._evaluation.bounds import Bounds, Call
from onnxsmith._evaluation.computations import Computation, load_kernel, node_form, within_bounds
from onnxsmith._evaluation.errors import BoundError, EvaluationError, MissingKernelError, at_node
from onnxsmith._evaluation.running import SCOPE, Program, Step, Stored, Subgraph, ValueScope, read_only
from onnxsmith._helper.arrays import to_array
from onnxsmith._helper.types import make_sequence_type_proto, make_tensor_type_proto
from onnxsmith._inference.keys import LARGEST_KEPT, operation_key, remember, small_tensor_key
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith._tensors.dtypes import element_type_of
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, NodeProto, TensorProto, TypeProto
from onnxsmith_generated.records import Operator
from onnxsmith_generated.structure import GRAPH_HOLDERS

Override = Callable[[NodeProto, "Compiler"], Computation]

_shared_computations: dict[Hashable, Computation] = {}
"""Equal nodes share a computation, also between models that have no functions or overrides."""
_settings: dict[Hashable, object] = {}
"""A short stand-in, in the keys of computations, for all else that they depend on."""


@dataclass(frozen=True)
class Compiler:
    """What the nodes of one graph or function mean."""

    opsets: Mapping[str, int]
    bounds: Bounds = field(default_factory=Bounds)
    functions: Mapping[FunctionKey, FunctionProto] = field(default_factory=dict)
    overrides: Mapping[tuple[str, str], Override] = field(default_factory=dict)
    """By domain and operator."""
    depth: int = 0
    """How many graphs lie around."""
    _called: dict[Hashable, Program] = field(default_factory=dict)
    """Each local function, for each set of attributes that it has been called with."""
    _computations: dict[Hashable, Computation] = field(default_factory=dict)
    """Those that equal nodes share, if they may depend on `functions` or `overrides`."""

    def graph(self, graph: GraphProto) -> Program:
        stored: dict[str, Stored] = {tensor.name: tensor for tensor in graph.initializer[:]}
        stored.update({sparse.values.name: sparse for sparse in graph.sparse_initializer[:]})
        inputs, outputs = names_of(graph.input[:]), names_of(graph.output[:])
        return self._program(graph.node[:], inputs, outputs, stored, graph)

    def function(self, function: FunctionProto, attributes: Mapping[str, AttributeProto]) -> Program:
        inner = replace(self, opsets={**self.opsets, **imported_versions(function.opset_import)}, depth=0)
        defaults = {attribute.name: attribute for attribute in function.attribute_proto}
        nodes = with_attributes(function, {**defaults, **attributes}, self.bounds).node[:]
        return inner._program(nodes, function.input[:], function.output[:], {}, function)

    def node(self, node: NodeProto) -> Program:
        return Program(*self._steps([node]), node.input[:], node.output[:], {})

    def subgraph(self, graph: GraphProto) -> Program:
        require_depth(graphs=self.depth + 1)
        return replace(self, depth=self.depth + 1).graph(graph)

    def _program(self, nodes: Sequence[NodeProto], *interface: Any) -> Program:
        program = Program(*self._steps(nodes), *interface)
        if program.is_sorted():
            return program
        # onnxruntime's quantiser leaves nodes out of order, and onnxruntime runs them.
        try:
            order = topological_order(nodes, {*program.inputs, *program.stored})
        except CycleError as error:
            raise EvaluationError(str(error)) from None
        return Program(*self._steps([nodes[position] for position in order]), *interface)

    def _steps(self, nodes: Sequence[NodeProto]) -> tuple[list[Step], dict[int, Collection[str]]]:
        known = self._computations if self.functions or self.overrides else _shared_computations
        settings_key = (*self.opsets.items(), self.bounds, registry.revision)
        settings = _settings.get(settings_key) or remember(_settings, settings_key, object())
        steps: list[Step] = []
        captures: dict[int, Collection[str]] = {}
        for node in nodes:
            inputs, outputs = node.input[:], node.output[:]
            attributes = node.attribute
            parts = operation_key(node, len(outputs), attributes, small_tensor_key)
            key = settings, len(inputs), "" in outputs, parts
            if (computation := known.get(key)) is None:
                try:
                    computation = self._computation(node)
                except Exception as error:
                    raise at_node(node, error) from error
                if "" not in outputs and self._is_shareable(node, parts, computation.operator):
                    remember(known, key, computation)
                elif graphs := subgraphs(node):
                    captures[len(steps)] = captured_names(graphs)
            steps.append((computation, inputs + computation.padding, outputs or [""], node))
        return steps, captures

    def _is_shareable(self, node: NodeProto, parts: Sequence[Any], operator: Operator | None) -> bool:
        """Whether the node's key is short, and says all that its computation depends on."""
        if None in parts or (self.overrides and (short_domain(node.domain), node.op_type) in self.overrides):
            return False
        if operator and operator.determinism == "random":
            return False  # each has a generator of its own
        is_short = sum([len(part) for part in parts if type(part) is bytes]) <= LARGEST_KEPT
        return is_short and not any(map(_is_read_when_run, node.attribute[:]))

    def _computation(self, node: NodeProto) -> Computation:
        if self.overrides and (override := self.overrides.get((short_domain(node.domain), node.op_type))):
            computation = override(node, self)
        elif self.functions and call_key(node) in self.functions:
            computation = self._call(node)
        else:
            computation = self.standard_computation(node)
        return computation if self.bounds.max_bytes is None else within_bounds(computation, self.bounds)

    def schema(self, op_type: str, domain: str) -> Schema:
        """Return the operator's version for these opsets, if it can be run."""
        domain = short_domain(domain)
        if domain not in self.opsets:
            raise MissingKernelError(f"there is no function {op_type!r}, and domain {domain!r} is not imported")
        schema = registry.find(op_type, self.opsets[domain], domain)
        if schema is None:
            raise MissingKernelError(registry.explain_missing(op_type, self.opsets[domain], domain))
        if schema.record.kernel is None and schema.record.body is None:
            title = f"{op_type}-{schema.since_version} of domain {domain!r}"
            raise MissingKernelError(f"{title} has no kernel and no function body. Pass a class for it in new_ops.")
        return schema

    def standard_computation(self, node: NodeProto, *, prefer_body: bool = False) -> Computation:
        """Return what the operator's schema says of the node."""
        schema = self.schema(node.op_type, node.domain)
        operator, attributes, outputs = schema.record, node.attribute[:], node.output[:]
        # Kernels and bodies go by the number of outputs, and an optional one without a name is not asked for.
        while outputs and not outputs[-1] and operator.outputs[-1].option == "optional":
            outputs.pop()
        padding, output_types = node_form(schema, len(node.input), len(outputs))
        check_attributes(operator, attributes)
        if operator.kernel is None or (prefer_body and operator.body):
            return self._body(operator, node, len(outputs))
        # The standard calls control flow random too, so its own kernels ask for themselves.
        if operator.determinism == "random" and operator.kernel.module:
            self.bounds.require_random()
        kernel, call = load_kernel(schema), Call(len(outputs), self.bounds)
        values, readers = {}, {}
        for attribute in attributes:
            if _is_read_when_run(attribute):
                readers[attribute.name] = self._reader(attribute)
            else:
                values[attribute.name] = read_only(attribute_value(attribute, to_array))
        if not readers and operator.determinism != "random":
            return Computation(kernel.bound(values, call), padding, output_types, operator)
        this_node = object()

        def with_scope(*inputs: Any) -> Any:
            scope = inputs[-1]
            read = {name: reader(scope) for name, reader in readers.items()}
            in_this_run = Call(call.output_count, call.bounds, scope.run.generators[this_node])
            return kernel.bound(values | read, in_this_run)(*inputs[:-1])

        return Computation(with_scope, [*padding, SCOPE], output_types, operator)

    def _reader(self, attribute: AttributeProto) -> Callable[[ValueScope], Any]:
        """Return what gives an attribute's value in a scope, where graphs can be called and weights be read."""
        if attribute.type not in GRAPH_HOLDERS or attribute.ref_attr_name:
            return lambda scope: attribute_value(attribute, scope.run.read)
        programs = [self.subgraph(graph) for graph in attribute_graphs(attribute)]
        if attribute.type == AttributeProto.GRAPH and programs:
            return partial(Subgraph.within, program=programs[0])
        return lambda scope: tuple(Subgraph.within(scope, program) for program in programs)

    def _call(self, node: NodeProto) -> Computation:
        """A function is compiled when it first runs, so that the bounds hold for that too."""
        refuse_too_deep([node])
        function = self.functions[call_key(node)]
        attributes = {attribute.name: attribute for attribute in node.attribute}
        key = call_key(node), *(attribute.SerializeToString() for attribute in attributes.values())

        def call(*inputs: Any) -> tuple[Any, ...]:
            inputs[-1].run.count_iteration()
            if key not in self._called:
                self._called[key] = self.function(function, attributes)
            return run_function(self._called[key], inputs[:-1], inputs[-1])

        return Computation(call, [SCOPE])

    def _body(self, operator: Operator, node: NodeProto, output_count: int) -> Computation:
        """A body may depend on the types of the inputs, so it is compiled when they are known."""
        assert operator.body is not None
        opsets, is_contextual = nearest_body_opsets(operator, self.opsets), operator.body.contextual
        refuse_too_deep([node])
        # A copy, because a part of a message keeps the whole model alive.
        bare = NodeProto(output=["output"] * output_count)
        append_copies(bare.attribute, node.attribute)
        programs: dict[Hashable, Program] = {}

        def compiled(inputs: Sequence[Any]) -> Program:
            typed = NodeProto(input=["" if value is None else "input" for value in inputs])
            typed.MergeFrom(bare)
            types = [*map(_type_proto, inputs)]
            # Where there is no body for the node, `serialized_body` raises the reason.
            function = body_with_defaults(operator, typed, types, opsets) or FunctionProto.FromString(
                serialized_body(operator, typed, types, opsets)
            )
            return self.function(function, {attribute.name: attribute for attribute in bare.attribute})

        def call(*inputs: Any) -> tuple[Any, ...]:
            key = tuple(map(_type_key, inputs[:-1])) if is_contextual else ()
            program = programs.get(key) or remember(programs, key, compiled(inputs[:-1]))
            return run_function(program, inputs[:-1], inputs[-1], sees_caller=True)

        return Computation(call, [SCOPE], operator=operator)


def run_function(
    program: Program, inputs: Sequence[Any], caller: ValueScope, *, sees_caller: bool = False
) -> tuple[Any, ...]:
    """Run a function. Inputs that are left out at the end are absent."""
    if caller.depth >= MAX_MESSAGE_DEPTH:
        raise BoundError(f"functions call each other more than {MAX_MESSAGE_DEPTH} deep")
    if len(inputs) > len(program.inputs):
        raise EvaluationError(f"it has {len(inputs)} inputs, but the function takes {len(program.inputs)}")
    scope = ValueScope(caller.run, {}, caller if sees_caller else None, caller.depth + 1)
    scope.update(dict.fromkeys(program.inputs))
    scope.update(zip(program.inputs, inputs, strict=False))
    return tuple(program.run(scope))


def _is_read_when_run(attribute: AttributeProto) -> bool:
    """Whether it holds a graph or a weight."""
    if attribute.type not in BULKY_KINDS:
        return False
    return small_tensor_key(attribute) is None or attribute.t.data_location == TensorProto.EXTERNAL


def _type_key(value: Any) -> Hashable:
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape
    return (list, *map(_type_key, value[:1])) if isinstance(value, list) else None


def _type_proto(value: Any) -> TypeProto | None:
    if isinstance(value, np.ndarray):
        return make_tensor_type_proto(element_type_of(value.dtype).code, value.shape)
    return (
        make_sequence_type_proto((value and _type_proto(value[0])) or TypeProto()) if isinstance(value, list) else None
    )
