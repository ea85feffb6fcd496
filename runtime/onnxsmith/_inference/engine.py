"""One pass over a graph that gives each value a type, and collects problems instead of raising.

Nodes with the same operator, attributes and input types have the same outputs, so most nodes cost
one dictionary look-up. A subclass adds checks of its own through the `check_*` hooks.
"""

from __future__ import annotations

import itertools
from collections import ChainMap, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeAlias

from onnxsmith._core.columns import ColumnCache, NodeColumns
from onnxsmith._core.errors import LimitError
from onnxsmith._core.functions import call_key, function_key
from onnxsmith._core.limits import MAX_INFERRED_NODES, MAX_MESSAGE_DEPTH
from onnxsmith._core.order import CycleError, topological_order
from onnxsmith._core.tensor_search import BULKY_KINDS
from onnxsmith._inference.facts import NO_FACTS
from onnxsmith._inference.frames import (
    Annotation,
    Attributes,
    Frame,
    NodeCache,
    Stored,
    domain_of,
    opset_versions,
)
from onnxsmith._inference.keys import NodeKey, operation_key
from onnxsmith._inference.merging import without_shape
from onnxsmith._inference.node import NOWHERE, Node, Surroundings
from onnxsmith._inference.plans import Plan, is_standard
from onnxsmith._inference.problems import Finding, Place, Problem
from onnxsmith._inference.reading import Reader, with_stored_data
from onnxsmith._inference.signature import Signature, signature_of
from onnxsmith._inference.site import Site
from onnxsmith._inference.sources import source_types
from onnxsmith._inference.table import ABSENT, UNKNOWN, TypeTable
from onnxsmith._inference.values import Types, ValueType
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import (
    IR_VERSION,
    AttributeProto,
    FunctionProto,
    GraphProto,
    NodeProto,
    TensorProto,
)

_Spelling: TypeAlias = bytes | tuple[bytes, int]
"""An operation's bytes, with the count of its outputs unless that is one."""

_TENSOR = AttributeProto.TENSOR
_NESTED_CALL_COST = 50  # in nodes, so that calls which multiply at each level are refused quickly


class _OutOfOrder(Exception):
    """Stops the pass at the first value that is read before it is defined. Sorting every graph would cost more."""


class Inference:
    """Infers the graphs and functions of one model.

    Without `shapes` it follows element types only. `load` gives an external tensor's copy with the data in it.
    With `constant_defaults`, an initializer is a constant even if it is also an input.
    """

    knows_extensions = True
    """Whether the operators that runtimes add to the default domain count."""
    takes_declared_as_defined = True
    """Whether a node may read a value that its graph only declares, or defines later. Tools infer such graphs."""
    needs_node_names = False
    """Whether the columns have the nodes' own names."""

    def __init__(
        self,
        opsets: dict[str, int],
        functions: Iterable[FunctionProto] = (),
        *,
        ir_version: int = IR_VERSION,
        constant_defaults: bool = False,
        shapes: bool = True,
        load: Callable[[TensorProto], TensorProto] = with_stored_data,
    ) -> None:
        self.opsets = opsets
        self.functions = {function_key(function): function for function in functions}
        self.ir_version = ir_version
        self.overridable = ir_version >= ir_features.INITIALIZERS_WITHOUT_INPUTS and not constant_defaults
        """Whether an initializer that is also an input is only a default, whose contents decide nothing."""
        self.shapes = shapes
        self._reader = Reader(load, shapes=shapes)
        self.table = TypeTable(shapes=shapes)
        self.columns = ColumnCache(with_names=self.needs_node_names)
        self.problems: list[Problem] = []
        self.annotations: list[Annotation] = []
        self._caches: defaultdict[Hashable, NodeCache] = defaultdict(NodeCache)
        self._operation_numbers: dict[Hashable, int] = {}
        """A number for each operation, so that a node's key is a few small integers."""
        self._operations: dict[_Spelling, int] = {}
        """Those numbers by an operation's spelling, which needs no look at the node's message."""
        self._revisited = 0
        self._sorts_nodes: bool | None = False
        """None while the nodes are taken as they stand, until one reads a value that is not there yet."""

    def check_node(
        self, node: NodeProto, attributes: Attributes, present: Sequence[bool], schema: Schema | None
    ) -> Sequence[Finding]:
        """Hook for each distinct node, and each repeat of a faulty one, as it is in the current call."""
        return ()

    def check_bulky_attribute(self, attribute: AttributeProto) -> Sequence[Finding]:
        """Hook for every attribute that holds tensors or graphs, or does not say what it holds."""
        return ()

    def check_graph(self, graph: GraphProto, place: Place) -> None:
        """Hook for each graph, before its nodes. One in a function is met again with each distinct call."""

    def run_graph(self, graph: GraphProto, outer: Mapping[str, ValueType | None] | None = None) -> Types:
        """Infer a main graph, or one that sees the values `outer`. Returns the types of its outputs."""
        self._sorts_nodes = None if self.takes_declared_as_defined else False
        problems, annotations = len(self.problems), len(self.annotations)
        try:
            return self._run_main_graph(graph, outer or {})
        except _OutOfOrder:
            self._sorts_nodes = True
            del self.problems[problems:], self.annotations[annotations:]
            return self._run_main_graph(graph, outer or {})
        finally:
            self._sorts_nodes = False

    def _run_main_graph(self, graph: GraphProto, outer: Mapping[str, ValueType | None]) -> Types:
        frame = self._frame(Place(f"graph {graph.name!r}"), outer)
        frame.graph = graph
        return self.run_in_frame(graph, frame, ())

    def run_node(
        self,
        node: NodeProto,
        types: Mapping[str, ValueType | None],
        schema: Schema | None = None,
        constants: Mapping[str, Stored] | None = None,
    ) -> Types:
        """The outputs of a node on its own. `types` has its inputs, and what its subgraphs use."""
        frame = self._frame(Place(""), types)
        frame.constants = dict(constants or {})
        key = object(), *map(frame.scope.get, node.input)
        return [self.table.types[number] for number in self._evaluate(node, 0, frame, key, schema)]

    def run_nodes(self, nodes: Sequence[NodeProto], outer: Mapping[str, ValueType | None]) -> None:
        """Find the problems of nodes that are in no graph, and see the values `outer`."""
        self._nodes(nodes, self._frame(Place(""), outer), {})

    def run_function(
        self,
        function: FunctionProto,
        inputs: Sequence[ValueType | None] | None = None,
        attributes: Attributes | None = None,
    ) -> Types:
        """Infer a call, in which None is an input left out. Without arguments, finds what is wrong with every call."""
        numbers = [UNKNOWN] * len(function.input)
        if inputs is not None:
            numbers = [ABSENT if value is None else self.table.number(value) for value in inputs]
        results = self._call(function, numbers, attributes, self._frame(Place(""), {}), None)
        return [self.table.types[number] for number in results]

    def _frame(self, place: Place, values: Mapping[str, ValueType | None]) -> Frame:
        scope = {name: self.table.number(value) for name, value in values.items()}
        scope[""] = ABSENT
        return Frame(place, self.opsets, self._cache(frozenset(), None), scope)

    def _cache(self, own_opsets: frozenset[tuple[str, int]], call: Attributes | None) -> NodeCache:
        """A reference to an attribute means one thing in a known call, and another elsewhere."""
        return self._caches[own_opsets, call is None]

    def _report(self, frame: Frame, place: Place, findings: Iterable[Finding]) -> None:
        if not frame.trials:
            kept = (finding for finding in findings if not (frame.dead and finding.of_shape))
            self.problems += (Problem(place, *finding) for finding in kept)

    def run_in_frame(self, graph: GraphProto, frame: Frame, given: Sequence[ValueType | None]) -> Types:
        """Infer a graph whose inputs are `given` by the node that holds it, if any."""
        if not frame.trials:
            self.check_graph(graph, frame.place)
        scope = frame.scope
        inputs, inner = self.columns.of_declarations(graph.input), self.columns.of_declarations(graph.value_info)
        output_names, output_types = self.columns.of_declarations(graph.output)
        declared = frame.declared = self.table.declarations(inner.names + output_names, inner.types + output_types)
        findings: list[Finding] = []
        sources = source_types(
            graph, inputs, self.table, self._reader.type_of, given, declared, findings, overridable=self.overridable
        )
        if not frame.depth and self.shapes:
            self.table.set_interface([sources.get(name, UNKNOWN) for name in inputs.names], output_names)
        for name in filter(scope.__contains__, declared):
            if name and name not in sources:
                sources[name] = self.table.settled(name, scope[name], declared[name], findings)
        if findings:
            self._report(frame, frame.place, findings)
        shadowed = {name: scope[name] for name in filter(scope.__contains__, sources)}
        size = len(scope)
        scope.update(sources)
        self._nodes(graph.node, frame, shadowed)
        outputs = self._outputs(output_names, frame)
        values = scope
        if not frame.depth:
            types = self.table.types
            self.table.verdicts.find_former_names(
                (types[declared.get(name, (UNKNOWN,))[0]], types[number])
                for name, number in scope.items()
                if name not in sources
            )
        else:
            values = dict(reversed([scope.popitem() for _ in range(len(scope) - size)]))
            if shadowed:
                shadowed = {name: number for name, number in shadowed.items() if name not in values}
                values |= {name: scope[name] for name in shadowed}
                scope.update(shadowed)
        if not frame.trials and not frame.calls:
            # What a late node shows holds of the earlier values too.
            numbers = () if frame.facts is NO_FACTS else tuple(set(values.values()))
            if (simplified := frame.simplified(numbers, self.table)) != numbers:
                renumbered = dict(zip(numbers, simplified, strict=True))
                values = {name: renumbered[number] for name, number in values.items()}
            self.annotations.append(Annotation(graph, values, frame.route))
        return [self.table.types[number] for number in frame.simplified(outputs, self.table)]

    def _outputs(self, names: Iterable[str], frame: Frame) -> list[int]:
        numbers = []
        for name in names:
            if name not in frame.scope:
                if self._sorts_nodes is None and frame.outer:
                    raise _OutOfOrder
                self._report(frame, frame.place, [Finding("undefined", f"output {name!r} is not defined", name)])
            numbers.append(frame.scope.get(name, UNKNOWN) if name else UNKNOWN)
        return numbers

    def _nodes(self, nodes: Sequence[NodeProto], frame: Frame, shadowed: dict[str, int]) -> None:
        if frame.depth > MAX_MESSAGE_DEPTH:
            raise LimitError(f"subgraphs and function calls nest more than {MAX_MESSAGE_DEPTH} deep")
        if frame.calls:
            self._revisited += len(nodes) + _NESTED_CALL_COST * (len(frame.calls) > 2)
            if self._revisited > MAX_INFERRED_NODES:
                raise LimitError(f"function calls expand to more than {MAX_INFERRED_NODES:,} nodes")
        columns = self.columns.of_nodes(nodes)
        order: Sequence[int] = range(len(nodes))
        if self._sorts_nodes:
            order = _sorted(nodes)
            columns = NodeColumns([nodes[index] for index in order])
        scope, declared, end = frame.scope, frame.declared, columns.end
        cache, operations, settlements = frame.cache.outputs, self._operations, self.table.settlements
        inputs, outputs = iter(columns.inputs), iter(columns.outputs)
        spelled: _Spelling
        for index, encoded, name in zip(order, columns.operations, outputs):  # noqa: B905 - the keyword is slow
            if name != end and (second := next(outputs)) == end:
                names, spelled = None, encoded
            else:
                names = [] if name == end else [name, second, *iter(outputs.__next__, end)]
                spelled = encoded, len(names)
            key: NodeKey = (operations.get(spelled) or self._operation(nodes[index], index, frame, encoded, spelled),)
            for operand in inputs:
                if operand == end:
                    break
                key += (scope.get(operand),)
            results = cache.get(key)
            if results is None:
                results = self._evaluate(nodes[index], index, frame, key)
                cache = frame.cache.outputs
            if names is None and name not in scope:
                if name not in declared or (claims := declared[name]) == results:
                    scope[name] = results[0]
                    continue
                if number := settlements.get((results, claims)):
                    scope[name] = number
                    continue
            if findings := self._define(nodes, index, (name,) if names is None else names, results, frame, shadowed):
                self._report(frame, frame.place_of(nodes[index], index), findings)

    def _operation(self, node: NodeProto, index: int, frame: Frame, encoded: bytes, spelled: _Spelling) -> int:
        """The number of a node's operation. It is kept for nodes that are `spelled` alike, unless they may differ."""
        numbers = self._operation_numbers
        attributes = frame.attributes_of(node) if frame.bindings else node.attribute[:]
        is_shared = is_plain = bool(encoded)
        for attribute in attributes if encoded else ():
            is_shared &= not attribute.ref_attr_name
            is_plain &= attribute.type not in BULKY_KINDS

        def bulky_key(attribute: AttributeProto) -> Hashable:
            nonlocal is_shared
            if frame.calls and attribute.ref_attr_name:
                return attribute.name, attribute.ref_attr_name, attribute.type
            if findings := self.check_bulky_attribute(attribute):
                self._report(frame, frame.place_of(node, index), findings)
            is_tensor = attribute.type == _TENSOR
            is_shared &= is_tensor and not findings
            return (attribute.name, self.table.number(self._reader.type_of(attribute.t))) if is_tensor else object()

        key = spelled if is_shared and is_plain else operation_key(node, len(node.output), attributes, bulky_key)
        number = numbers.setdefault(key, len(numbers) + 1)
        if is_shared:
            self._operations[spelled] = number
        return number

    def _define(
        self,
        nodes: Sequence[NodeProto],
        index: int,
        names: Sequence[str],
        results: Sequence[int],
        frame: Frame,
        shadowed: dict[str, int],
    ) -> list[Finding]:
        """Record a node's outputs, which may be declared, unnamed or already defined."""
        findings: list[Finding] = []
        scope = frame.scope
        for position, name in enumerate(names):
            if name:
                if name in scope:
                    shadowed.setdefault(name, scope[name])
                    findings.append(Finding("redefined", f"{name!r} is already defined", name))
                number = results[position]
                if claims := frame.declared.get(name):
                    settled = self.table.settled if frame.depth else self.table.settled_output
                    number = settled(name, number, claims, findings)
                scope[name] = number
            elif (schema := frame.schema(nodes[index])) and (wanted := signature_of(schema).required_output(position)):
                findings.append(Finding("signature", f"output {wanted} is required, but its name is empty"))
        return findings

    def _evaluate(
        self, node: NodeProto, index: int, frame: Frame, key: NodeKey, schema: Schema | None = None
    ) -> Sequence[int]:
        """The outputs of a node that is not in the cache. They are a tuple, as a value's claims are."""
        findings: list[Finding] = []
        operation, *numbers = key
        if None in numbers:
            numbers = [self._operand(name, frame, findings) for name in node.input[:]]
            key = operation, *numbers
        plan_key = (operation, *map(self.table.bare.__getitem__, numbers)) if self.shapes else key
        plan: Plan | None = frame.cache.plans.get(plan_key)
        if plan is None:
            plan = self._plan(node, frame, numbers, schema, findings)
            if not findings and not plan.graphs and plan.function is None:
                frame.cache.plans[plan_key] = plan
        signature, site = plan.signature, None
        if signature is not None and signature.is_pure and not plan.graphs:
            if self.shapes or plan.typing is None or None in plan.typing[0]:
                results, reusable = self._apply(signature, plan, numbers, frame, NOWHERE, findings)
            else:
                results, reusable = tuple(map(self.table.number, plan.typing[0])), True
        else:
            site = Site(self, frame, node, index, set(plan.graphs), plan.schema)
            results, reusable = self._apply_at(site, plan, numbers, findings)
        if findings:
            self._report(frame, frame.place_of(node, index, schema), findings)
        elif reusable:
            frame.cache.outputs[key] = results
        if site and site.pending:
            site.run_remaining()
        return results

    def _apply(
        self,
        signature: Signature,
        plan: Plan,
        numbers: Sequence[int],
        frame: Frame,
        surroundings: Surroundings,
        findings: list[Finding],
    ) -> tuple[Sequence[int], bool]:
        """A node's outputs by its operator's rule, and whether they hold for equal nodes."""
        table = self.table
        inputs = list(map(table.types.__getitem__, frame.simplified(numbers, table)))
        view = Node(signature, plan.attributes, inputs, plan.present, plan.output_count, surroundings, frame.facts)
        outputs = signature.infer(
            view, findings, shapes=self.shapes, use_rule=plan.fits and not plan.is_open, typing=plan.typing
        )
        if view.facts is not frame.facts and not findings:
            frame.learn(view.facts)
        if findings and frame.dead and signature.is_pure:
            findings += _whatever_the_shapes(signature, plan, inputs)
        # Without shapes, the sizes that a rule left open are not kept.
        reusable = view.reusable or (not self.shapes and signature.is_pure)
        return frame.simplified(tuple(map(table.number, outputs)), table), reusable

    def _apply_at(
        self, site: Site, plan: Plan, numbers: Sequence[int], findings: list[Finding]
    ) -> tuple[Sequence[int], bool]:
        """Like `_apply`, for a node that may have subgraphs, a user's rule, a body or no known operator."""
        table, frame, function = self.table, site.frame, plan.function
        results: Sequence[int] = (UNKNOWN,) * plan.output_count
        reusable = True
        if plan.signature is not None:
            inputs = list(map(table.types.__getitem__, frame.simplified(numbers, table)))
            results, reusable = self._apply(plan.signature, plan, numbers, frame, site, findings)
            if plan.signature.needs_body and plan.schema and not findings and not plan.is_open:
                from onnxsmith._inference.bodies import body_for  # slow to import, and seldom needed

                function = body_for(plan.schema, site.node, plan.attributes, inputs, frame)
        if function is not None and plan.fits:
            attributes = None if plan.is_open else plan.attributes
            at = frame.place_of(site.node, site.index, plan.schema)
            returned = self._call(function, numbers, attributes, frame, at)
            results = *map(table.both, results, returned), *results[len(returned) :]
            reusable &= not (frame.trials or frame.dead or (self.shapes and table.has_new_sizes(results, numbers)))
        return results, reusable and not plan.graphs

    def _operand(self, name: str, frame: Frame, findings: list[Finding]) -> int:
        number = frame.scope.get(name)
        if number is None and self._sorts_nodes is None:
            raise _OutOfOrder
        if number is None and self.takes_declared_as_defined:
            number = self.table.settled(name, UNKNOWN, frame.declared.get(name, ()), []) or None
        if number is None:
            findings.append(Finding("undefined", f"input {name!r} is not defined before this node", name))
        return number or UNKNOWN

    def _plan(
        self, node: NodeProto, frame: Frame, numbers: Sequence[int], schema: Schema | None, findings: list[Finding]
    ) -> Plan:
        attributes = self._reader.attributes_of(node, frame.bindings)
        function = self.functions.get(call_key(node)) if self.functions else None
        # Runtimes prefer the standard's operator to a function of its name.
        if function is not None and not is_standard(domain_of(node)):
            schema = None
        elif (schema := schema or frame.schema(node)) is None and function is None and self.knows_extensions:
            schema = registry.find_extension(node.op_type, frame.opsets.get(node.domain, 0), domain_of(node))
        inputs = list(map(self.table.types.__getitem__, numbers))
        present = list(map(ABSENT.__ne__, numbers)) if ABSENT in numbers else [True] * len(numbers)
        findings += self.check_node(node, attributes, present, schema)
        return Plan(node, frame, schema or function, attributes, inputs, present, findings)

    def _call(
        self,
        function: FunctionProto,
        inputs: Sequence[int],
        attributes: Attributes | None,
        caller: Frame,
        at: Place | None,
    ) -> list[int]:
        imports = opset_versions(function.opset_import[:])
        if caller.own_opsets:
            imports = dict(caller.own_opsets) | imports
        own_opsets = frozenset(imports.items() - self.opsets.items())
        scope = dict(zip(function.input[:], itertools.chain(inputs, itertools.repeat(ABSENT))))  # noqa: B905
        scope[""] = ABSENT
        if attributes is not None and (defaults := function.attribute_proto):
            attributes = {attribute.name: attribute for attribute in defaults} | attributes
        frame = Frame(
            Place(f"function {function.name!r}", at),
            ChainMap(imports, self.opsets) if own_opsets else self.opsets,
            self._cache(own_opsets, attributes),
            scope,
            bindings=attributes,
            calls=(*caller.calls, function_key(function)),
            depth=caller.depth + 1,
            trials=caller.trials,
            dead=caller.dead,
            own_opsets=own_opsets,
        )
        # A function's `value_info` speaks of one call at best, and its names are not the model's.
        self._nodes(function.node, frame, {})
        return [UNKNOWN if number == ABSENT else number for number in self._outputs(function.output[:], frame)]


def _whatever_the_shapes(signature: Signature, plan: Plan, inputs: Types) -> list[Finding]:
    """What a rule refuses by element types and attributes alone. That counts even in a branch that never runs."""
    view = Node(signature, plan.attributes, list(map(without_shape, inputs)), plan.present, plan.output_count, NOWHERE)
    findings: list[Finding] = []
    signature.infer(view, findings, shapes=False, use_rule=plan.fits and not plan.is_open, typing=plan.typing)
    return [finding._replace(of_shape=False) for finding in findings if finding.of_shape]


def _sorted(nodes: Sequence[NodeProto]) -> Sequence[int]:
    """The nodes' positions, in an order in which they can run; as they stand if there is none."""
    try:
        return topological_order(nodes)
    except CycleError:
        return range(len(nodes))
