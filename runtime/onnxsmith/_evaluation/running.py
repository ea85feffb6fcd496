"""The interpreter: it runs the steps of a graph or function in order, and frees each value after its last use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from onnxsmith._core.errors import printable
from onnxsmith._core.messages import is_message
from onnxsmith._evaluation.bounds import Bounds, Call, value_bytes
from onnxsmith._evaluation.computations import Computation
from onnxsmith._evaluation.errors import BoundError, EvaluationError, at_node
from onnxsmith._helper.arrays import to_array
from onnxsmith._tensors import layout
from onnxsmith._tensors.dtypes import Array, numpy_dtype
from onnxsmith_generated.messages import NodeProto, SparseTensorProto, TensorProto, TypeProto

SCOPE = object()
"""As the name of an input, it stands for the scope that the node runs in."""

Stored = TensorProto | SparseTensorProto
Observer = Callable[["Program", NodeProto, "ValueScope"], None]


class Run:
    """What all the graphs and functions of one run share."""

    def __init__(
        self, bounds: Bounds, read: Callable[[Any], Array] = to_array, observers: Sequence[Observer] = ()
    ) -> None:
        self.bounds, self._read = bounds, read
        self.observers = observers
        """Each is called after each node, while its inputs and outputs are still in the scope."""
        self.generators: defaultdict[object, dict[Any, Any]] = defaultdict(dict)
        """For each node, what `Call.generators` holds."""
        self._iterations = 0

    def count_iteration(self) -> None:
        self._iterations += 1
        if (most := self.bounds.max_iterations) is not None and self._iterations > most:
            raise BoundError(f"subgraphs and functions have run {most:,} times, which is max_iterations")

    def read(self, tensor: Stored) -> Array:
        """Return the values of a weight."""
        if self.bounds.max_bytes is not None and is_message(tensor, SparseTensorProto):
            itemsize = numpy_dtype(layout.element_type(tensor.values.data_type).code).itemsize
            Call(1, self.bounds).reserve(tensor.dims, itemsize)
        return self._read(tensor)


class ValueScope(dict[Any, Any]):
    """The values of one graph by name. A weight is read when it is first asked for."""

    __slots__ = ("depth", "outer", "run", "stored")

    def __init__(self, run: Run, stored: Mapping[str, Stored], outer: ValueScope | None = None, depth: int = 0) -> None:
        self.run, self.stored, self.outer = run, stored, outer
        self.depth = depth
        """How many calls of functions lead here."""

    def __missing__(self, name: Any) -> Any:
        if not name:
            return None
        if name is SCOPE:
            return self
        if name in self.stored:
            value = self[name] = self.run.read(self.stored[name])
            return value
        if self.outer is None:
            raise EvaluationError(f"no input, initializer or earlier node gives '{printable(name)}'")
        return self.outer[name]


Step = tuple[Computation, list[Any], list[str], NodeProto]
"""A computation, the names of its inputs, those of its outputs, and its node."""


class Program:
    """A graph or a function, compiled."""

    def __init__(
        self,
        steps: Sequence[Step],
        captures: Mapping[int, Collection[str]],
        inputs: Sequence[str],
        outputs: Sequence[str],
        stored: Mapping[str, Stored],
        source: Any = None,
    ) -> None:
        """`captures` has, by a step's position, the names that its subgraphs take from around them."""
        self.steps, self.inputs, self.outputs, self.stored = steps, inputs, outputs, stored
        self.source = source
        """The graph or the function, for what it declares."""
        self._captures = captures
        self._last_uses, self._needed_first = self._lifetimes(outputs)

    def _lifetimes(self, kept: Iterable[str]) -> tuple[list[list[str]], set[Any]]:
        """For each step, the values that nothing needs after it; and those that must be there before the first."""
        needed: set[Any] = set(kept)
        last_uses = []
        for position in range(len(self.steps) - 1, -1, -1):
            _, inputs, outputs, _ = self.steps[position]
            if position in self._captures:
                inputs = [*inputs, *self._captures[position]]
            last_uses.append([name for name in inputs + outputs if name not in needed])
            needed.difference_update(outputs)
            needed.update(inputs)
        return last_uses[::-1], needed

    def is_sorted(self) -> bool:
        """Return whether no step uses what only a later one gives."""
        missing = self._needed_first.difference(self.inputs, self.stored, ["", SCOPE])
        return not missing or all(missing.isdisjoint(outputs) for _, _, outputs, _ in self.steps)

    def run(self, scope: ValueScope, wanted: Sequence[str] | None = None) -> list[Any]:
        """Run all steps on the inputs in `scope`. Returns the outputs, or else the values named in `wanted`."""
        last_uses = self._last_uses if wanted is None else self._lifetimes(wanted)[0]
        fetch, free, observers, ndarray = scope.__getitem__, scope.pop, scope.run.observers, np.ndarray
        for (computation, inputs, outputs, node), dead in zip(self.steps, last_uses, strict=True):
            arguments: list[Any] = []
            try:
                arguments = [*map(fetch, inputs)]
                result = computation.function(*arguments)
                like, dtype = computation.output_types[0]
                if like is not None:
                    dtype = getattr(arguments[like], "dtype", None)
                if type(result) is ndarray and (dtype is None or result.dtype is dtype) and outputs[0]:
                    scope[outputs[0]] = result
                else:
                    _store(scope, outputs, computation.results(result, arguments))
                for observe in observers:
                    observe(self, node, scope)
            except Exception as error:
                raise at_node(node, _explained(error, computation, arguments)) from error
            for name in dead:
                free(name, None)
        try:
            return [*map(fetch, self.outputs if wanted is None else wanted)]
        except EvaluationError:
            raise
        except (ValueError, TypeError, IndexError, OSError, MemoryError) as error:
            raise EvaluationError(f"an output is a weight that cannot be read: {error}") from error


def _store(scope: ValueScope, names: Sequence[str], values: Sequence[Any]) -> None:
    if any(names[len(values) :]):
        raise EvaluationError(f"it has {len(names)} outputs, but gives only {len(values)}")
    for name, value in zip(names, values, strict=False):
        if name:
            scope[name] = value


def _explained(error: Exception, computation: Computation, arguments: Sequence[Any]) -> Exception:
    """Python's words for a None where an array should be name no cause."""
    missing = None if isinstance(error, EvaluationError) else computation.missing_input(arguments)
    return EvaluationError(f"input {missing} has no value") if missing else error


class Subgraph(NamedTuple):
    """A graph attribute as a kernel gets it: call it with the graph's inputs for a list of its outputs."""

    program: Program
    weights: ValueScope
    """Holds the graph's own initializers from one iteration to the next."""

    @classmethod
    def within(cls, scope: ValueScope, program: Program) -> Subgraph:
        return cls(program, ValueScope(scope.run, program.stored, scope, scope.depth))

    def __call__(self, *inputs: Any) -> list[Any]:
        names, weights = self.program.inputs, self.weights
        if len(inputs) > len(names) or not all(name in weights.stored for name in names[len(inputs) :]):
            raise EvaluationError(f"its subgraph has {len(names)} inputs, but gets {len(inputs)}")
        weights.run.count_iteration()
        scope = ValueScope(weights.run, {}, weights, weights.depth)
        scope.update(zip(names, inputs, strict=False))
        return self.program.run(scope)

    def input_rank(self, position: int) -> int:
        """Return the declared rank of an input, or 0."""
        return sum(
            len(value.type.tensor_type.shape.dim) for value in self.program.source.input[position : position + 1]
        )

    def collector(self, first: int, call: Call) -> Collector:
        """Return what gathers the outputs from position `first` on, over many calls."""
        if first > len(outputs := self.program.source.output):
            raise EvaluationError(f"its subgraph has {len(outputs)} outputs, but must have at least {first}")
        return Collector(first, [value.type for value in outputs[first:]], call.bounds)


class Collector:
    """The values that some outputs of a subgraph have had in each iteration."""

    def __init__(self, first: int, types: Sequence[TypeProto], bounds: Bounds) -> None:
        self._first, self._types, self._bounds = first, types, bounds
        self.columns: list[list[Any]] = [[] for _ in types]
        self._sizes = [0] * len(types)

    def add(self, results: Sequence[Any]) -> None:
        for position, value in enumerate(results[self._first :]):
            self.columns[position].append(value)
            if self._bounds.max_bytes is not None:
                self._sizes[position] += value_bytes([value])
                self._bounds.require_bytes(self._sizes[position])

    def stacked(self) -> list[Array]:
        """Return each output's values along a new first axis. Without any, its declared type says the rest."""
        return [
            np.stack(column) if column else _no_rows(declared)
            for column, declared in zip(self.columns, self._types, strict=True)
        ]


def _no_rows(declared: TypeProto) -> Array:
    tensor = declared.tensor_type
    dtype = numpy_dtype(layout.element_type(tensor.elem_type or TensorProto.FLOAT).code)
    return np.empty([0, *(max(dim.dim_value, 0) for dim in tensor.shape.dim)], dtype)


def read_only(value: Any) -> Any:
    """Return a view through which no kernel can change an array, or the arrays of a sequence."""
    if isinstance(value, np.ndarray):
        view = value.view(np.ndarray)
        view.setflags(write=False)
        return view
    return [*map(read_only, value)] if isinstance(value, list) else value


def owned(value: Any) -> Any:
    """Return a value that its taker may change. Feeds and cached constants are read-only, and so get copied."""
    if isinstance(value, np.ndarray):
        return value if value.flags.writeable else value.copy()
    return [*map(owned, value)] if isinstance(value, list) else dict(value) if isinstance(value, dict) else value
