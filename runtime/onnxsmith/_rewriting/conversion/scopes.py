"""What is known of the values that a node can see: their types, and the elements of small constants."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from math import prod
from typing import TYPE_CHECKING, TypeVar

from onnxsmith._core.functions import bind_references
from onnxsmith._core.limits import MAX_FOLDED_ELEMENTS
from onnxsmith._core.messages import copy_of
from onnxsmith._core.walk import all_nodes, captured_names, names_of, nested_graphs, subgraphs
from onnxsmith._inference.contents import is_integral
from onnxsmith._inference.encoding import type_string
from onnxsmith._inference.frames import Attributes, Stored
from onnxsmith._inference.merging import without_contents, without_shape
from onnxsmith._inference.protos import tracked_layout
from onnxsmith._inference.values import TensorType, ValueType
from onnxsmith._rewriting.analysis import Analysis, ValueTypes
from onnxsmith._rewriting.calls import Budget
from onnxsmith._rewriting.constants import fixed_shape, inferred_array
from onnxsmith._rewriting.conversion.errors import Refusal
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, NodeProto, SparseTensorProto

if TYPE_CHECKING:
    from onnxsmith._tensors.dtypes import Array

Opsets = Mapping[str, int]
_Answer = TypeVar("_Answer", bound=Hashable)
Question = Callable[["BodyScope", str], Hashable]
"""Something that a conversion asks about one value."""

_LONGEST_CHAIN = 32  # of nodes that compute a constant


class KnownValues:
    """The values of one graph or function, and through `outer` those around it."""

    absent: Collection[str] = ()
    """The inputs of a function that its call leaves out."""

    def __init__(self, analysis: Analysis, outer: KnownValues | None, bindings: Attributes | None) -> None:
        self.analysis, self.outer = analysis, outer
        self.bindings = bindings
        """The attributes that references stand for; None where there is no call to say."""
        self.unread: dict[str, str] = {}
        """Why the data of a stored tensor could not be had."""
        self._constants: dict[str, Array | None] = {}

    def type(self, name: str) -> ValueType | None:
        raise NotImplementedError

    def is_read(self, name: str) -> bool:
        raise NotImplementedError

    def is_computed(self, name: str) -> bool:
        """Whether a node makes a value from others."""
        raise NotImplementedError

    def _compute(self, name: str, depth: int) -> Array | None:
        raise NotImplementedError

    def type_string(self, name: str) -> str:
        """Return a value's type as schemas spell it, or nothing if a part of it is not known."""
        return type_string_of(self.type(name))

    def constant(self, name: str, depth: int = 0) -> Array | None:
        """Return a value's elements if it is small and the same in every run."""
        if name not in self._constants:
            self._constants[name] = None  # ends a cycle
            if _is_small(value := self.type(name)):
                known = inferred_array(value)
                self._constants[name] = (
                    self._compute(name, depth) if known is None and depth < _LONGEST_CHAIN else known
                )
        return self._constants[name]

    def resolved(self, attribute: AttributeProto) -> AttributeProto | None:
        """Return what an attribute stands for: None if the call leaves it out, and a reference if there is no call."""
        if not attribute.ref_attr_name or self.bindings is None:
            return attribute
        return self.bindings.get(attribute.ref_attr_name)

    def bound(self, node: NodeProto) -> NodeProto:
        """Return the node with its references resolved, as a copy if it has any."""
        if not any(attribute.ref_attr_name for attribute in node.attribute):
            return node
        copy = copy_of(node, NodeProto)
        if self.bindings is not None:
            bind_references(copy, self.bindings, Budget().spend_on)
        return copy

    def evaluated(self, node: NodeProto, opsets: Opsets, *, small: bool, depth: int = 0) -> list[Array] | None:
        """Return a node's outputs if its inputs are constant. With `small`, only if they are small too."""
        inputs = []
        for name in node.input:
            inputs.append(self.constant(name, depth + 1) if name and name not in self.absent else None)
            if inputs[-1] is None and name and name not in self.absent:
                return None
        from onnxsmith._evaluation.errors import EvaluationError
        from onnxsmith._evaluation.folding import FOLDING_BOUNDS, fold_node

        bounds = FOLDING_BOUNDS._replace(max_bytes=8 * MAX_FOLDED_ELEMENTS) if small else FOLDING_BOUNDS
        try:
            results = fold_node(self.bound(node), inputs, opsets, bounds)
        except EvaluationError:
            return None
        return results if all(hasattr(result, "dtype") for result in results) else None

    def _output(self, name: str, node: NodeProto, opsets: Opsets, depth: int) -> Array | None:
        results = self.evaluated(node, opsets, small=True, depth=depth)
        return None if results is None else results[node.output[:].index(name)]


class BodyScope(KnownValues):
    """A graph, or a function in one call."""

    def __init__(
        self,
        analysis: Analysis,
        body: GraphProto | FunctionProto,
        opsets: Opsets,
        outer: KnownValues | None = None,
        bindings: Attributes | None = None,
        arguments: ValueTypes | None = None,
    ) -> None:
        """`arguments` has the inputs that a function's call gives."""
        super().__init__(analysis, outer, outer.bindings if outer else bindings)
        self.body, self.opsets, self._arguments = body, opsets, arguments
        if isinstance(body, FunctionProto):
            self.absent = set(body.input).difference(arguments or ())
        elif outer:
            self.absent, self.unread = outer.absent, outer.unread

    @cached_property
    def _types(self) -> ValueTypes:
        if isinstance(self.body, FunctionProto):
            return self.analysis.of_nodes(
                self.body.node, self.opsets, self._arguments or {}, self.bindings, self.absent
            )
        if self.outer:
            self.outer.type("")  # inferring the nodes around a subgraph infers it too
        return self.analysis.of_graph(self.body)

    @cached_property
    def _sources(self) -> dict[str, NodeProto | Stored | None]:
        """What defines each of the body's own values; None for what a caller may set."""
        sources: dict[str, NodeProto | Stored | None] = {
            name: node for node in self.body.node[:] for name in node.output[:]
        }
        if isinstance(self.body, FunctionProto):
            return sources | dict.fromkeys(self.body.input)
        inputs = dict.fromkeys(names_of(self.body.input))
        stored: dict[str, Stored] = {tensor.name: tensor for tensor in self.body.initializer[:]}
        stored |= {sparse.values.name: sparse for sparse in self.body.sparse_initializer}
        given = stored | inputs if self.analysis.overridable else inputs | stored
        return sources | given | dict.fromkeys(self.analysis.trained & stored.keys())

    @cached_property
    def _read_names(self) -> set[str]:
        read = {name for node in all_nodes(self.body) for name in node.input}
        read.update(self.body.output if isinstance(self.body, FunctionProto) else names_of(self.body.output))
        return read.union(*(names_of(graph.output) for graph in nested_graphs(self.body)))

    def type(self, name: str) -> ValueType | None:
        types = self._types
        return types[name] if name in types else self.outer.type(name) if self.outer else None

    def is_read(self, name: str) -> bool:
        return name in self._read_names or (self.outer is None and bool(self.analysis.trained))

    def is_computed(self, name: str) -> bool:
        if name not in self._sources:
            return self.outer is not None and self.outer.is_computed(name)
        return isinstance(source := self._sources[name], NodeProto) and bool(source.input)

    def _compute(self, name: str, depth: int) -> Array | None:
        if name not in self._sources:
            return self.outer.constant(name, depth) if self.outer else None
        source = self._sources[name]
        if source is None:
            return None
        if isinstance(source, NodeProto):
            return self._output(name, source, self.opsets, depth)
        from onnxsmith._helper.arrays import to_array

        try:
            return to_array(source) if prod(source.dims) <= MAX_FOLDED_ELEMENTS else None
        except ValueError as error:
            self.unread[source.values.name if isinstance(source, SparseTensorProto) else source.name] = str(error)
            return None

    def ancestors(self, names: Iterable[str], found: set[str]) -> None:
        """Add to `found` these values, and all that they are computed from."""
        pending = list(names)
        while pending:
            if (name := pending.pop()) in found:
                continue
            if name not in self._sources and isinstance(self.outer, BodyScope):
                self.outer.ancestors([name], found)
            elif isinstance(source := self._sources.get(name), NodeProto):
                pending += source.input
            found.add(name)


class NodeScope(KnownValues):
    """One node under names of its own, and the nodes that are written in its place.

    It notes what they ask of the values around. Any equal node that gets the same answers is converted the same.
    """

    def __init__(self, around: BodyScope, actual: Mapping[str, str], bindings: Attributes) -> None:
        super().__init__(around.analysis, None, bindings)
        self.answers: dict[tuple[Question, str], Hashable] = {}
        self.unread = around.unread
        self.actual = actual
        """What each input and output of the node is called around it."""
        self.folded: set[str] = set()
        """The outputs of written nodes that have become constants."""
        self._around = around
        self._made: dict[str, tuple[NodeProto, Opsets]] = {}
        self._waiting: list[tuple[NodeProto, Opsets]] = []
        self._types: ValueTypes = {}

    def _ask(self, question: Callable[[BodyScope, str], _Answer], name: str) -> _Answer:
        answer = self.answers[question, name] = question(self._around, self.actual[name])
        return answer

    def add(self, node: NodeProto, opsets: Opsets) -> None:
        """Take note of a written node. It is inferred when a type is next asked for."""
        self._waiting.append((node, opsets))
        # A value that is made again means the same, and its first maker says most about it.
        for name in node.output:
            self._made.setdefault(name, (node, opsets))

    def add_constant(self, name: str, array: Array) -> None:
        self._constants[name] = array
        self.folded.add(name)

    def type(self, name: str) -> ValueType | None:
        if name in self.actual and ((known := self._ask(_type, name)) is not None or name not in self._made):
            return known
        waiting, self._waiting = self._waiting, []
        for node, opsets in waiting:
            given = {read: self.type(read) for read in {*node.input, *captured_names(subgraphs(node))} if read}
            found = self.analysis.of_nodes([node], opsets, given, self.bindings)
            self._types.update({made: self._types.get(made) or found.get(made) for made in node.output})
        return self._types.get(name)

    def type_string(self, name: str) -> str:
        if name not in self.actual or name in self._made:
            return super().type_string(name)
        return self._ask(BodyScope.type_string, name)

    def is_read(self, name: str) -> bool:
        return name not in self.actual or self._ask(BodyScope.is_read, name)

    def is_computed(self, name: str) -> bool:
        if name in self._made:
            return name not in self.folded and bool(self._made[name][0].input)
        return name in self.actual and self._ask(BodyScope.is_computed, name)

    def _compute(self, name: str, depth: int) -> Array | None:
        if name in self._made:
            return self._output(name, *self._made[name], depth)
        if name not in self.actual:
            return None
        self._ask(_elements, name)
        return self._around.constant(self.actual[name])

    def fault(self, nodes: Sequence[NodeProto], opsets: Opsets) -> str:
        """Return what inference finds wrong with the shapes of these nodes, if anything."""
        made = {name for node in nodes for name in node.output}
        given = {name: self.type(name) for name in self.actual if name not in made}
        known = len(self.analysis.problems)
        self.analysis.of_nodes(nodes, opsets, given, self.bindings)
        return next((problem.message for problem in self.analysis.problems[known:] if problem.kind == "shape"), "")

    def required(self, name: str, parameter: str) -> Array:
        """Return the elements of an input, or refuse the node."""
        array = self.constant(name)
        if array is None:
            problem = self.unread.get(self.actual.get(name, ""))
            raise Refusal(f"its input {parameter} " + (f"cannot be read: {problem}" if problem else _AT_RUN_TIME))
        return array


_AT_RUN_TIME = "is known only at run time"


def _type(scope: BodyScope, name: str) -> ValueType | None:
    """A value's type without any floats that it holds, so that nodes with other scales are alike."""
    known = scope.type(name)
    return without_contents(known) if isinstance(known, TensorType) and not is_integral(known.dtype) else known


def _elements(scope: BodyScope, name: str) -> Hashable:
    """A constant's elements, or why it cannot be read."""
    array = scope.constant(name)
    if array is None:
        return scope.unread.get(name)
    return array.dtype, array.shape, tuple(array.flat) if array.dtype.kind == "O" else array.tobytes()


def type_string_of(value: ValueType | None) -> str:
    """Return a type as schemas spell it, or nothing if a part of it is not known."""
    return _spelled(value.dtype if isinstance(value, TensorType) else without_shape(value))


@lru_cache(256)
def _spelled(kind: int | ValueType | None) -> str:
    text = type_string(TensorType(kind) if isinstance(kind, int) else kind)
    return "" if "?" in text else text


def may_describe_shape(value: ValueType | None) -> bool:
    """Whether a value is a few integers or fewer floats, and so no weight."""
    shape = fixed_shape(value)
    return shape is not None and isinstance(value, TensorType) and bool(tracked_layout(value.dtype, shape))


def _is_small(value: ValueType | None) -> bool:
    shape = fixed_shape(value)
    return shape is not None and prod(filter(None, shape)) <= MAX_FOLDED_ELEMENTS
