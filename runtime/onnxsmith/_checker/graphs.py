"""The checks that ride on inference's one pass over the nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial

from onnxsmith._checker.attributes import MISMATCH, check_attribute, check_choices, stray_reference
from onnxsmith._checker.fields import about, check_text, empty, missing, repeated
from onnxsmith._checker.storage import with_data
from onnxsmith._checker.tensors import Setting, check_sparse_tensor, check_tensor
from onnxsmith._checker.types import are_sound, check_declarations
from onnxsmith._checker.weights import are_sound_by_kind
from onnxsmith._core.depth import require_depth
from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.functions import call_key
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.tensor_search import BULKY_KINDS
from onnxsmith._core.walk import Body, initializer_names, names_of
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import Attributes, Frame, NodeCache, domain_of
from onnxsmith._inference.plans import is_standard
from onnxsmith._inference.problems import Finding, Place, Problem
from onnxsmith._inference.values import Types, ValueType
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated import ir_features
from onnxsmith_generated.departures import DEPARTURES
from onnxsmith_generated.messages import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    NodeProto,
)
from onnxsmith_generated.records import Operator

NOT_REGISTERED = "operator-not-registered"
FED_INPUT, UNFED_INPUT = "fed input with initializer", "unfed input with initializer"
UNUSED_DECLARATION = "unused declaration"
_SAME_NAME = "node-name-duplicate"


def function_place(function: FunctionProto) -> Place:
    """The place that inference gives to a function on its own."""
    return Place(f"function {function.name!r}")


def is_function(place: Place) -> bool:
    """Whether `place` is a function or one of its own nodes."""
    return str(place.graph).startswith("function ")


def enclosing(place: Place) -> list[Place]:
    """`place`, and the nodes that hold it in turn, up to the top of its graph or function."""
    steps = [place]
    while place.parent is not None and not is_function(place):
        place = place.parent
        steps.append(place)
    return steps


def place_of(body: Place, node: NodeProto, index: int, opsets: dict[str, int]) -> Place:
    """The place of a node in a graph or function."""
    return Frame(body, opsets, NodeCache(), {}).place_of(node, index)


class Checker(Inference):
    """Inference with the rules of the file format added. What it finds is in `problems`."""

    knows_extensions = False
    takes_declared_as_defined = False
    needs_node_names = True

    def __init__(
        self,
        opsets: dict[str, int],
        setting: Setting,
        functions: Iterable[FunctionProto] = (),
        *,
        shapes: bool = False,
        custom_domains: bool = False,
    ) -> None:
        load = partial(with_data, folder=setting.folder)
        super().__init__(opsets, functions, ir_version=setting.ir_version, shapes=shapes, load=load)
        self.setting = setting
        self.custom_domains = custom_domains
        self.in_model = False
        """Whether the graph being run is known to be outside any function."""
        self.needs_interface = True
        """Whether the graph being run must declare the types of its inputs and outputs."""
        self.bodies: dict[Place, Body] = {}
        self.called: set[tuple[str, str, str]] = set()
        self.deepest = 0
        self.main_graph: GraphProto | None = None
        self.main_initializers: Sequence[bytes] = ()
        """The bytes of its initializers, if it was just read."""
        self.of_training: set[int] = set()
        self.of_devices: set[int] = set()
        """The ids of the problems in those parts of the model."""
        self.unchecked: set[str] = set()
        """The domains that have no schemas, and the operators that one with schemas lacks."""

    @cached_property
    def _overloads(self) -> dict[tuple[str, str], list[str]]:
        overloads: dict[tuple[str, str], list[str]] = {}
        for domain, name, overload in self.functions:
            overloads.setdefault((domain, name), []).append(overload)
        return overloads

    def report(self, place: Place, findings: Iterable[Finding]) -> None:
        """Record what is wrong at `place`."""
        for finding in findings:
            self.problems.append(Problem(place, *finding))

    def check_lone_node(self, node: NodeProto, outer: Mapping[str, None]) -> None:
        """Check a node whose inputs, like the `outer` values, are of unknown types."""
        self.run_nodes([node], {**outer, **dict.fromkeys(node.input[:])})

    def run_default_graph(self, graph: GraphProto, place: Place, opsets: dict[str, int], outer: Iterable[str]) -> None:
        """Check a graph that is a default in the function at `place`, and uses the values `outer`."""
        own, self.opsets = self.opsets, {**self.opsets, **opsets}
        frame = self._frame(Place(f"default graph {graph.name!r}", place), dict.fromkeys(outer))
        self.run_in_frame(graph, frame, ())
        self.opsets = own

    def run_in_frame(self, graph: GraphProto, frame: Frame, given: Sequence[ValueType | None]) -> Types:
        if frame.trials:
            return super().run_in_frame(graph, frame, given)
        if frame.depth and graph.initializer and self.ir_version >= ir_features.INITIALIZERS_WITHOUT_INPUTS:
            self.report(frame.place, _check_subgraph_inputs(graph, len(given)))
        outputs = super().run_in_frame(graph, frame, given)
        if not frame.calls and (findings := check_text("the name", self.annotations[-1].values)):
            self.report(frame.place, findings)
        return outputs

    def check_node(
        self, node: NodeProto, attributes: Attributes, present: Sequence[bool], schema: Schema | None
    ) -> Sequence[Finding]:
        if schema is not None and node.op_type:
            findings = _check_operator(node, attributes, present, schema.record)
        else:
            findings = [*self._check_call(node, attributes)]
        if not (own := node.attribute):
            return findings
        for attribute in own[:]:
            if attribute.type not in BULKY_KINDS or attribute.ref_attr_name:
                findings += check_attribute(attribute, self.setting)
        if len(own) > len(attributes):
            for name in repeated(names_of(own)):
                findings.append(Finding(MISMATCH, f"attribute {name!r} is given more than once"))
        for attribute in attributes.values() if self.in_model else ():
            if attribute.ref_attr_name:
                findings.append(stray_reference(attribute))
        return findings

    def _check_call(self, node: NodeProto, attributes: Attributes) -> Iterator[Finding]:
        """Check a node that has no schema."""
        key = domain, op_type, _ = call_key(node)
        if not op_type:
            yield empty("op_type")
        elif key in self.functions and not is_standard(short_domain(domain)):
            self.called.add(key)
        elif problem := self._why_unknown(node):
            yield Finding(NOT_REGISTERED, problem)
        elif not is_standard(short_domain(domain)):
            is_known = registry.version_range(domain) is not None
            self.unchecked.add(f"operator {op_type!r} of " * is_known + f"domain {domain!r}")
        yield from check_text("the name", [op_type, domain, *attributes])
        if not node.input and not node.output:
            yield Finding(MISMATCH, "has neither inputs nor outputs")

    def _why_unknown(self, node: NodeProto) -> str | None:
        """What inference lets pass of a node that has no schema, and calls no function that it may."""
        overloads = self._overloads.get((node.domain, node.op_type), ())
        domain = domain_of(node)
        if node.overload in overloads:
            return f"a function cannot add an operator to the standard's domain {domain!r}"
        if is_standard(domain):
            return None
        if overloads:
            return f"function {node.op_type!r} has no overload {node.overload!r}, only {overloads[:10]}"
        if not self.custom_domains:
            return None
        known = [*registry.operator_names(domain), *(name for home, name in self._overloads if home == domain)]
        return f"domain {domain!r} has no operator or function {node.op_type!r}.{did_you_mean(node.op_type, known)}"

    def check_bulky_attribute(self, attribute: AttributeProto) -> Sequence[Finding]:
        if attribute.ref_attr_name and self.in_model:
            return [stray_reference(attribute)]
        return check_attribute(attribute, self.setting)

    def check_graph(self, graph: GraphProto, place: Place) -> None:
        depth = len(enclosing(place)) - 1
        require_depth(graphs=depth)
        self.deepest = max(self.deepest, depth)
        self.report(place, self._check_parts(graph, is_subgraph=depth > 0))
        self.check_body(graph, place, self.opsets)

    def check_body(self, body: Body, place: Place, opsets: dict[str, int]) -> None:
        """Check that the nodes of a graph or function have distinct names, and keep them for messages."""
        self.bodies[place] = body
        nodes = body.node
        given = self.columns.of_nodes(nodes).names
        if not given or not (repeated(given) or check_text("the node name", given)):
            return
        names = names_of(nodes)
        self.report(place, check_text("the node name", names))
        # Of two nodes, the one that runtimes excuse is the one to report.
        excused = {name for departure in DEPARTURES if _SAME_NAME in departure.codes for name in departure.operators}
        owners: dict[str, int] = {}
        for index in sorted(range(len(names)), key=lambda index: nodes[index].op_type in excused):
            if (name := names[index]) and owners.setdefault(name, index) != index:
                problem = "nodes #{} and #{} have the same name".format(*sorted((owners[name], index)))
                self.report(place_of(place, nodes[index], index, opsets), [Finding(_SAME_NAME, problem)])

    def _check_parts(self, graph: GraphProto, *, is_subgraph: bool) -> Iterator[Finding]:
        if not graph.name:
            yield empty("the graph's name")
        yield from check_text("the text", [graph.name, graph.doc_string])
        complete = self.needs_interface and not is_subgraph
        inputs, outputs = graph.input[:], graph.output[:]
        fed, results = names_of(inputs), names_of(outputs)
        for role, infos, names in (("input", inputs, fed), ("output", outputs, results)):
            if "" in names:
                yield empty(f"the name of {role} #{names.index('')}")
            if infos:
                yield from check_declarations(role, infos, self.ir_version, complete=complete)
        if not are_sound(self.columns.of_declarations(graph.value_info).types, self.ir_version):
            yield from self._check_value_info(graph)
        for name in repeated(fed):
            yield Finding("not-ssa", f"two inputs are named {name!r}")
        stored = initializer_names(graph) if graph.initializer or graph.sparse_initializer else []
        if stored:
            yield from self._check_initializers(graph, stored, fed)
        if is_subgraph:
            yield from _check_own_outputs(graph, set(results).difference(fed, stored, [""]))

    def _check_value_info(self, graph: GraphProto) -> Iterator[Finding]:
        """Runtimes heed it only for what a node computes from its inputs, and is no output of the graph."""
        computed = {name for node in graph.node if node.input for name in node.output}
        heeded = computed.difference(names_of(graph.output))
        for info in graph.value_info:
            tensor = info.type.tensor_type
            is_unused = info.name not in heeded and tensor.HasField("elem_type") and not tensor.elem_type
            for finding in check_declarations("value_info", [info], self.ir_version):
                yield finding._replace(kind=UNUSED_DECLARATION) if is_unused else finding

    def _check_initializers(self, graph: GraphProto, names: list[str], inputs: list[str]) -> Iterator[Finding]:
        for name in repeated(names):
            yield Finding("not-ssa", f"two initializers are named {name!r}")
        if "" in names:
            yield missing(f"the name of initializer #{names.index('')}")
        tensors, records = graph.initializer, self.main_initializers if graph is self.main_graph else ()
        for tensor in () if records and are_sound_by_kind(tensors, records, self.setting) else tensors[:]:
            if findings := check_tensor(tensor, self.setting):
                yield from about(f"initializer {tensor.name!r}", findings)
        for sparse in graph.sparse_initializer[:]:
            yield from about(f"sparse initializer {sparse.values.name!r}", check_sparse_tensor(sparse, self.setting))
        if self.ir_version < ir_features.INITIALIZERS_WITHOUT_INPUTS:
            fed = set(inputs)
            for name in names_of(graph.initializer):
                if name not in fed:
                    problem = (
                        f"initializer {name!r} is not an input, as IR version {self.ir_version} demands. "
                        f"Set ir_version to {ir_features.INITIALIZERS_WITHOUT_INPUTS} or later."
                    )
                    yield Finding("initializer-not-an-input", problem)


def _check_operator(
    node: NodeProto, attributes: Attributes, present: Sequence[bool], operator: Operator
) -> list[Finding]:
    findings = []
    if False in present and is_standard(operator.domain) and (inputs := operator.inputs):
        last = inputs[-1]
        if last.option == "variadic" and not all(present[len(inputs) - 1 :]):
            findings.append(Finding(MISMATCH, f"none of its {last.name} may have an empty name"))
    if operator.deprecated:
        problem = f"{operator.name} is deprecated in this opset. {operator.note}".strip()
        findings.append(Finding("operator-deprecated", problem))
    if operator.output_counts and len(node.output) not in operator.output_counts:
        counts = " or ".join(map(str, operator.output_counts))
        findings.append(Finding(MISMATCH, f"has {len(node.output)} outputs, but takes {counts}"))
    if attributes:
        findings += check_choices(attributes, operator)
    return findings


def _check_subgraph_inputs(graph: GraphProto, fed_count: int) -> Iterator[Finding]:
    stored = set(names_of(graph.initializer))
    for position, name in enumerate(names_of(graph.input)):
        if name in stored:
            problem = f"{name!r} is both an input and an initializer, which only a main graph's value may be"
            yield Finding(FED_INPUT if position < fed_count else UNFED_INPUT, problem)


def _check_own_outputs(graph: GraphProto, wanted: set[str]) -> Iterator[Finding]:
    """A subgraph's outputs may not come straight from the graphs around it."""
    for node in graph.node[::-1]:
        wanted.difference_update(node.output[:])
        if not wanted:
            return
    for name in names_of(graph.output):
        if name in wanted:
            problem = f"output {name!r} is not defined in this subgraph. An outer value must pass through a node."
            yield Finding("graph-output-not-produced", problem, name)
