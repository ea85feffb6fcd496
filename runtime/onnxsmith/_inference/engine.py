"""One pass over a graph that gives each value a type, and collects problems instead of raising.

Nodes with the same operator, attributes and input types have the same outputs, so most nodes cost
one dictionary look-up. A subclass adds checks of its own through the `check_*` hooks.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from onnxsmith._defs import registry
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._errors import LimitError
from onnxsmith._graph.walk import attribute_graphs
from onnxsmith._inference.frames import Attributes, Frame, Stored, domain_of, opset_versions
from onnxsmith._inference.merging import names_of, without_contents
from onnxsmith._inference.node import Node
from onnxsmith._inference.problems import Finding, Place, Problem
from onnxsmith._inference.protos import read_sparse_tensor, read_tensor, tracked_count
from onnxsmith._inference.signature import signature_of
from onnxsmith._inference.table import ABSENT, UNKNOWN, TypeTable
from onnxsmith._inference.values import Contradiction, NotKnown, SparseType, TensorType, ValueType, describe
from onnxsmith._limits import MAX_INFERRED_NODES, MAX_MESSAGE_DEPTH
from onnxsmith_generated.messages import (
    IR_VERSION,
    IR_VERSION_2019_1_22,
    AttributeProto,
    FunctionProto,
    GraphProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
)
from onnxsmith_generated.versions import DOMAINS

Types: TypeAlias = list[ValueType | None]
_Declared: TypeAlias = dict[str, list[int]]

_GRAPH_KINDS = (AttributeProto.GRAPH, AttributeProto.GRAPHS)
_TENSOR_KINDS = (AttributeProto.TENSOR, AttributeProto.TENSORS)
_SPARSE_KINDS = (AttributeProto.SPARSE_TENSOR, AttributeProto.SPARSE_TENSORS)
BULKY_KINDS = frozenset((*_GRAPH_KINDS, *_TENSOR_KINDS, *_SPARSE_KINDS, AttributeProto.UNDEFINED))
_UNSET = AttributeProto()
_NESTED_TRIALS = 2  # each level of loops multiplies the trials; deeper ones give up their shapes


class Annotation(NamedTuple):
    """The values that a graph defines, with their numbers in the `TypeTable`."""

    graph: GraphProto
    values: dict[str, int]
    is_main: bool


class Inference:
    """Infers the graphs and functions of one model.

    Without `shapes` it follows element types only. With `propagate`, small tensors carry their
    contents through operators. `load` gives an external tensor's copy with the data in it.
    """

    def __init__(
        self,
        opsets: dict[str, int],
        functions: Iterable[FunctionProto] = (),
        *,
        ir_version: int = IR_VERSION,
        shapes: bool = True,
        propagate: bool = True,
        load: Callable[[TensorProto], TensorProto] | None = None,
    ) -> None:
        self.opsets = opsets
        self.functions = {(function.domain, function.name, function.overload): function for function in functions}
        self.ir_version = ir_version
        self.shapes = shapes
        self.propagate = propagate
        self.load = load
        self.table = TypeTable(shapes=shapes)
        self.problems: list[Problem] = []
        self.annotations: list[Annotation] = []
        self._caches: dict[Hashable, dict[Hashable, Sequence[int]]] = {}
        self._revisited = 0

    def check_node(self, node: NodeProto, attributes: Attributes, schema: OpSchema | None) -> Iterable[Finding]:
        """Hook for each distinct node, and each repeat of a faulty one. References are resolved."""
        return ()

    def check_bulky_attribute(self, attribute: AttributeProto) -> Iterable[Finding]:
        """Hook for every attribute that holds tensors or graphs, or does not say what it holds."""
        return ()

    def check_graph(self, graph: GraphProto, place: Place) -> None:
        """Hook for each graph, before its nodes. One in a function is met again with each distinct call."""

    def run_graph(self, graph: GraphProto, outer: Mapping[str, ValueType | None] | None = None) -> Types:
        """Infer a main graph, or one that sees the values `outer`. Returns the types of its outputs."""
        frame = self._frame(Place(f"graph {graph.name!r}"), outer or {})
        frame.graph = graph
        return self.run_in_frame(graph, frame, None)

    def run_node(
        self,
        node: NodeProto,
        types: Mapping[str, ValueType | None],
        schema: OpSchema | None = None,
        constants: Mapping[str, Stored] | None = None,
    ) -> tuple[Types, bool]:
        """The outputs of a node on its own, and whether equal nodes have the very same.

        `types` has its inputs, and what its subgraphs use.
        """
        frame = self._frame(Place(""), types)
        frame.constants = dict(constants or {})
        key = object()
        results = self._evaluate(node, 0, frame, key, schema)
        return [self.table.types[number] for number in results], frame.cache.pop(key, None) is not None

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
        return Frame(place, self.opsets, self._cache(self.opsets), {**scope, "": ABSENT})

    def _cache(self, opsets: dict[str, int]) -> dict[Hashable, Sequence[int]]:
        return self._caches.setdefault(frozenset(opsets.items()), {})

    def _report(self, frame: Frame, place: Place, findings: Iterable[Finding]) -> None:
        if not frame.trials:
            kept = (finding for finding in findings if not (frame.dead and finding.kind in ("shape", "declaration")))
            self.problems += (Problem(place, *finding) for finding in kept)

    def run_in_frame(self, graph: GraphProto, frame: Frame, given: Sequence[ValueType | None] | None) -> Types:
        """Infer a graph whose inputs are `given` by the node that holds it; None for a main graph."""
        if not frame.trials:
            self.check_graph(graph, frame.place)
        scope = frame.scope
        declared = self._declarations(graph.value_info, graph.output)
        sources = self._sources(graph, frame, given, declared)
        sources.pop("", None)
        shadowed = {name: scope[name] for name in sources if name in scope}
        size = len(scope)
        scope.update(sources)
        self._nodes(graph.node, frame, declared, shadowed)
        outputs = self._outputs([info.name for info in graph.output], frame)
        values = dict(reversed([scope.popitem() for _ in range(len(scope) - size)])) if frame.depth else scope
        if shadowed:
            values = {**values, **{name: scope[name] for name in shadowed}}
            scope.update(shadowed)
        if not frame.trials and not frame.calls:
            self.annotations.append(Annotation(graph, values, given is None))
        return [self.table.types[number] for number in outputs]

    def _declarations(self, *lists: Iterable[ValueInfoProto]) -> _Declared:
        declared: _Declared = {}
        for info in itertools.chain(*lists):
            declared.setdefault(info.name, []).append(self.table.declared(info.type))
        return declared

    def _sources(
        self, graph: GraphProto, frame: Frame, given: Sequence[ValueType | None] | None, declared: _Declared
    ) -> dict[str, int]:
        """The inputs and initializers of a graph."""
        table = self.table
        stored = {tensor.name: table.number(self._read(tensor)) for tensor in graph.initializer}
        stated = self._declarations(graph.input)
        for sparse in graph.sparse_initializer:
            name, value = sparse.values.name, read_sparse_tensor(sparse)
            claims = [table.types[number] for number in (*stated.get(name, ()), *declared.get(name, ()))]
            # Runtimes make it dense, unless the model says that it stays sparse.
            stays = any(isinstance(claim, SparseType) for claim in claims)
            stored[name] = table.number(value if stays else value.element)
        sources = dict(stored)
        arguments = dict(zip(stated, given or (), strict=False))
        for name, claims_ in stated.items():
            number = table.number(arguments.get(name))
            if name in stored and name not in arguments:
                number = self._settle(name, stored[name], claims_, frame, frame.place)
                if self.ir_version < IR_VERSION_2019_1_22:
                    sources[name] = number
                    continue
                # The caller may feed another value, so only the declaration holds.
                default = table.types[number]
                number = table.number(TensorType(default.dtype) if isinstance(default, TensorType) else None)
                sources[name] = table.merged(number, claims_[0])[0]
            else:
                sources[name] = self._settle(name, number, claims_, frame, frame.place)
        for name in [name for name in sources if name in declared]:
            claims_ = declared[name]
            number = self._settle(name, sources[name], claims_, frame, frame.place)
            if name not in stated or given is not None:
                sources[name] = number
        return sources

    def _read(self, tensor: TensorProto) -> TensorType:
        return read_tensor(self._loaded(tensor)) if self.shapes else TensorType(tensor.data_type)

    def _loaded(self, tensor: TensorProto) -> TensorProto:
        if self.load is None or tensor.data_location != TensorProto.EXTERNAL:
            return tensor
        return tensor if tracked_count(tensor.data_type, tuple(tensor.dims)) is None else self.load(tensor)

    def _settle(self, name: str, number: int, claims: Iterable[int], frame: Frame, place: Place) -> int:
        """Merge a value's type with its declarations."""
        for claim in claims:
            merged, agrees = self.table.merged(number, claim)
            if not agrees:
                stated, found = describe(self.table.types[claim]), describe(self.table.types[number])
                self._report(
                    frame, place, [Finding("declaration", f"{name!r} is declared {stated}, but is {found}", name)]
                )
            number = merged
        return number

    def _outputs(self, names: Iterable[str], frame: Frame) -> list[int]:
        missing = [name for name in names if name not in frame.scope]
        self._report(
            frame, frame.place, (Finding("undefined", f"output {name!r} is not defined", name) for name in missing)
        )
        return [frame.scope.get(name, UNKNOWN) if name else UNKNOWN for name in names]

    def _nodes(self, nodes: Sequence[NodeProto], frame: Frame, declared: _Declared, shadowed: dict[str, int]) -> None:
        if frame.depth > MAX_MESSAGE_DEPTH:
            raise LimitError(f"subgraphs and function calls nest more than {MAX_MESSAGE_DEPTH} deep")
        if frame.trials or frame.calls:
            self._revisited += len(nodes) + 1
            if self._revisited > MAX_INFERRED_NODES:
                raise LimitError(f"function calls and loops expand to more than {MAX_INFERRED_NODES:,} nodes")
        scope = frame.scope
        number_of, cached = scope.get, frame.cache.get
        has_functions = bool(self.functions)
        for index, node in enumerate(nodes):
            outputs = node.output[:]
            attributes = node.attribute
            key = (
                node.op_type,
                node.domain,
                has_functions and node.overload,
                len(outputs),
                self._attribute_key(node, index, frame) if attributes else None,
                *map(number_of, node.input[:]),
            )
            results = cached(key)
            if results is None:
                results = self._evaluate(node, index, frame, key)
            position = 0
            for name in outputs:
                if name in scope or name in declared:
                    self._define(node, index, position, results[position], frame, declared, shadowed)
                else:
                    scope[name] = results[position]
                position += 1  # noqa: SIM113 - enumerate costs more than this on a list of one

    def _define(
        self,
        node: NodeProto,
        index: int,
        position: int,
        number: int,
        frame: Frame,
        declared: _Declared,
        shadowed: dict[str, int],
    ) -> None:
        """Record an output that is declared, unnamed or already defined."""
        name = node.output[position]
        if not name:
            schema = frame.schema(node)
            required = None if schema is None else signature_of(schema).required_output(position)
            if required is not None:
                finding = Finding("signature", f"output {required} is required, but its name is empty")
                self._report(frame, frame.place_of(node, index), [finding])
            return
        if name in frame.scope:
            shadowed.setdefault(name, frame.scope[name])
            self._report(
                frame, frame.place_of(node, index), [Finding("redefined", f"{name!r} is already defined", name)]
            )
        for claim in declared.get(name, ()):
            merged, agrees = self.table.merged(number, claim)
            number = merged if agrees else self._settle(name, number, [claim], frame, frame.place_of(node, index))
        frame.scope[name] = number

    def _attribute_key(self, node: NodeProto, index: int, frame: Frame) -> Hashable:
        """What stands for a node's attributes in the cache. Weights and graphs are not serialized."""
        parts: list[Hashable] = []
        for attribute in node.attribute[:]:
            if frame.calls and attribute.ref_attr_name:
                parts.append((attribute.SerializeToString(), frame.bindings is None))
                attribute = (frame.bindings or {}).get(attribute.ref_attr_name, _UNSET)
            elif attribute.type in BULKY_KINDS and (findings := list(self.check_bulky_attribute(attribute))):
                self._report(frame, frame.place_of(node, index), findings)
            kind = attribute.type
            if kind not in BULKY_KINDS:
                parts.append(attribute.SerializeToString())
            elif kind == AttributeProto.TENSOR:
                parts.append((attribute.name, self._read(attribute.t)))
            elif attribute is not _UNSET:
                parts.append(object())
        return tuple(parts)

    def _resolved(self, node: NodeProto, frame: Frame) -> Attributes:
        """A node's attributes, with references to those of the call replaced, and small tensors loaded."""
        attributes = {}
        for attribute in node.attribute[:]:
            name = attribute.name
            if frame.bindings is not None and attribute.ref_attr_name:
                attribute = frame.bindings.get(attribute.ref_attr_name, _UNSET)
                if attribute is _UNSET:
                    continue
            if self.load and self.shapes and (loaded := self._loaded(tensor := attribute.t)) is not tensor:
                attribute = AttributeProto(name=name, type=attribute.type, t=loaded)
            attributes[name] = attribute
        return attributes

    def _evaluate(
        self, node: NodeProto, index: int, frame: Frame, key: Hashable, schema: OpSchema | None = None
    ) -> Sequence[int]:
        """The outputs of a node that is not in the cache."""
        findings = []
        numbers = []
        for name in node.input[:]:
            number = frame.scope.get(name)
            if number is None:
                findings.append(Finding("undefined", f"input {name!r} is not defined before this node", name))
            numbers.append(number or UNKNOWN)
        attributes = self._resolved(node, frame)
        count = len(node.output)
        schema = schema or frame.schema(node)
        function = self.functions.get((node.domain, node.op_type, node.overload)) if self.functions else None
        if schema is not None and registry.is_listed(node.domain):
            function = None  # runtimes prefer the standard's operator
        findings += self.check_node(node, attributes, schema if function is None else None)
        pending = {name: attribute for name, attribute in attributes.items() if attribute.type in _GRAPH_KINDS}
        reusable = not pending
        site = _Site(self, frame, node, index, pending)
        # A function that is checked on its own does not know the attributes of its call.
        open_ended = frame.bindings is None and any(attribute.ref_attr_name for attribute in attributes.values())
        results: Sequence[int] = [UNKNOWN] * count
        if function is not None:
            findings += _call_misfits(function, node, frame.calls)
            if not any(finding.kind == "signature" for finding in findings):
                place = frame.place_of(node, index)
                results = self._call(function, numbers, None if open_ended else attributes, frame, place)[:count]
                types = self.table.types
                made = names_of(types[number] for number in results) - names_of(types[number] for number in numbers)
                reusable &= not (frame.trials or frame.dead or any(name[0] == "?" for name in made))
        elif schema is not None:
            signature = signature_of(schema)
            present = [number != ABSENT for number in numbers]
            view = Node(signature, attributes, [self.table.types[n] for n in numbers], present, count, site)
            findings += signature.misfits(attributes, present, count)
            use_rule = not open_ended and not (findings and any(finding.kind == "signature" for finding in findings))
            outputs = signature.infer(view, findings, shapes=self.shapes, use_rule=use_rule)
            if numbers and not self.propagate:
                outputs = list(map(without_contents, outputs))
            results = list(map(self.table.number, outputs))
            reusable &= view.reusable
        else:
            findings += _unknown_operator(
                node.op_type, domain_of(node), frame.opsets.get(node.domain), registry.revision
            )
        if findings:
            self._report(frame, frame.place_of(node, index, schema), findings)
        elif reusable:
            frame.cache[key] = results
        if pending:
            site.run_remaining()
        return results

    def _call(
        self,
        function: FunctionProto,
        inputs: Sequence[int],
        attributes: Attributes | None,
        caller: Frame,
        at: Place | None,
    ) -> list[int]:
        opsets = {**caller.opsets, **opset_versions(function.opset_import)}
        defaults = {attribute.name: attribute for attribute in function.attribute_proto}
        arguments = itertools.chain(inputs, itertools.repeat(ABSENT))
        frame = Frame(
            Place(f"function {function.name!r}", at),
            opsets,
            self._cache(opsets),
            {**dict(zip(function.input, arguments, strict=False)), "": ABSENT},
            bindings=None if attributes is None else {**defaults, **attributes},
            calls=(*caller.calls, (function.domain, function.name, function.overload)),
            depth=caller.depth + 1,
            trials=caller.trials,
            dead=caller.dead,
        )
        # A function's `value_info` speaks of one call at best, and its names are not the model's.
        self._nodes(function.node, frame, {}, {})
        return [UNKNOWN if number == ABSENT else number for number in self._outputs(function.output, frame)]


@dataclass(slots=True)
class _Site:
    """The surroundings of one node, as its rule uses them."""

    inference: Inference
    frame: Frame
    node: NodeProto
    index: int
    pending: Attributes
    """The graph attributes that have not been inferred yet."""

    def constant(self, position: int) -> Stored | None:
        return self.frame.constant(self.node.input[position])

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> Types:
        attribute = next((attribute for attribute in self.node.attribute if attribute.name == name), None)
        # A graph that a call passes in belongs to the caller's scope, where it is inferred.
        if attribute is None or attribute.ref_attr_name:
            raise NotKnown
        if trial and (self.frame.trials >= _NESTED_TRIALS or not self.inference.shapes):
            raise NotKnown
        graph = attribute.g
        stored = {tensor.name for tensor in graph.initializer}
        if len(graph.input) < len(inputs) or any(info.name not in stored for info in graph.input[len(inputs) :]):
            raise Contradiction(f"{name} has {len(graph.input)} inputs, but is given {len(inputs)}")
        if not trial:
            self.pending.pop(name, None)
        return self._infer(name, graph, inputs, trial=trial, dead=dead)

    def run_remaining(self) -> None:
        """Infer the graphs that no rule ran, from what they declare."""
        for attribute in self.node.attribute:
            if attribute.name in self.pending and not attribute.ref_attr_name:
                for graph in attribute_graphs(attribute):
                    self._infer(attribute.name, graph, ())

    def _infer(self, name: str, graph: GraphProto, inputs: Sequence[ValueType | None], **state: bool) -> Types:
        place = Place(name, self.frame.place_of(self.node, self.index))
        return self.inference.run_in_frame(graph, self.frame.inside(graph, place, **state), inputs)


def _call_misfits(function: FunctionProto, node: NodeProto, calls: Sequence[Hashable]) -> Iterator[Finding]:
    if (function.domain, function.name, function.overload) in calls:
        yield Finding("signature", f"function {function.name!r} calls itself")
    for what, given, taken in (("inputs", node.input, function.input), ("outputs", node.output, function.output)):
        if len(given) > len(taken):
            yield Finding("signature", f"has {len(given)} {what}, but function {function.name!r} has {len(taken)}")


@lru_cache(256)
def _unknown_operator(op_type: str, domain: str, version: int | None, revision: int) -> tuple[Finding, ...]:
    """Nothing is wrong with an operator of a domain that only some runtime knows."""
    if version is None:
        return (Finding("operator", f"domain {domain!r} is not among the opset imports", domain),)
    if domain not in DOMAINS or not registry.is_listed(domain):
        return ()
    return (Finding("operator", registry.explain_missing(str(op_type), version, domain), op_type),)
