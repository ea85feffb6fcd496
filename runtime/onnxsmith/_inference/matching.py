"""What the code that is generated from shape patterns runs on: `ShapeContext`, for one node."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any, NoReturn

from onnxsmith._inference import dims as sizes
from onnxsmith._inference.dims import Dim, differ, simpler
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.rules._checks import divide_evenly, expect_broadcast, expect_single
from onnxsmith._inference.values import Element, Shape, SparseType, TensorType
from onnxsmith_generated.dtypes import BY_TEXT


class Matcher:
    """`ShapeContext` says what each method does."""

    __slots__ = ("_node",)

    minimum, maximum = staticmethod(sizes.minimum), staticmethod(sizes.maximum)

    def __init__(self, node: Node) -> None:
        self._node = node

    @property
    def output_count(self) -> int:
        return self._node.output_count

    def has(self, *names: str) -> bool:
        return any(map(self._node.has, names))

    def attribute(self, name: str) -> Any:
        return self._node.attribute(name)

    def item(self, name: str, index: int) -> Dim:
        values = self._node.values(name)
        if values is None:
            return self.fresh()
        self._node.require(index < len(values), f"{name} is {list(values)}, but must have {index + 1} numbers or more")
        element = values[index]
        return element if isinstance(element, int | sizes.Expr) else self.size(element)

    def value(self, key: str) -> Dim:
        expect_single(self._node, key)
        return self._node.size(self._node.scalar(key))

    def values(self, key: str) -> Shape | None:
        values = self._node.values(key)
        return None if values is None else tuple(map(self._node.size, values))

    def constant(self, key: str) -> int | None:
        values = self._node.ints(key)
        return values[0] if values is not None and len(values) == 1 else None

    def positions(self, key: str) -> range:
        return range(self._node.signature.positions[key], len(self._node.inputs))

    def dims(self, key: Key) -> Shape | None:
        node = self._node
        position = key if isinstance(key, int) else node.signature.positions[key]
        value = node.inputs[position] if position < len(node.inputs) else None
        if type(value) is TensorType:
            return value.dims
        if type(value) is SparseType:
            return value.element.dims
        return None if value is None else node.tensor(key).dims

    def dtype(self, key: str) -> int | None:
        return self._node.tensor(key).dtype or None

    def set_dtype(self, output: str, dtype: int | str | None) -> None:
        node = self._node
        for position, parameter in enumerate(node.signature.record.outputs):
            if parameter.name == output and dtype is not None:
                last = node.output_count if parameter.option == "variadic" else min(position + 1, node.output_count)
                for each in range(position, last):
                    node.set_dtype(BY_TEXT[dtype].code if isinstance(dtype, str) else dtype, each)

    def rank_among(self, key: Key, *ranks: int) -> int | None:
        dims = self.dims(key)
        if dims is not None and len(dims) not in ranks:
            self._refuse(key, f"must have rank {' or '.join(map(str, ranks))}")
        return None if dims is None else len(dims)

    def match(self, key: Key, wanted: Sequence[Any], run: int | None = None) -> Sequence[Any]:
        found = self._found(key, wanted, run)
        if found is not None and wanted.count(None) == len(wanted):
            return found
        return self._best(found, wanted, () if run is None else (run,))

    def expect(self, key: Key, wanted: Sequence[Any], run: int | None = None) -> None:
        self._found(key, wanted, run)

    def match_around(self, key: Key, axis: int | None, wanted: Sequence[Any]) -> Sequence[Any]:
        return self._best(self._found_around(key, axis, wanted), wanted, (0, 2))

    def expect_around(self, key: Key, axis: int | None, wanted: Sequence[Any]) -> None:
        self._found_around(key, axis, wanted)

    def expect_single(self, key: Key) -> None:
        expect_single(self._node, key)

    def expect_broadcast(self, key: Key, target: Shape | None) -> None:
        if target is not None:
            expect_broadcast(self._node, key, target)

    def broadcast(self, *keys: str) -> Shape | None:
        node, shapes = self._node, []
        for key in keys:
            first = node.signature.positions[key]
            is_variadic = node.signature.record.inputs[first].option == "variadic"
            for position in self.positions(key) if is_variadic else (first,):
                if (dims := self.dims(position)) is not None:
                    shapes.append(dims)
                elif node.has(position):
                    return None
        return node.broadcast(*shapes) if shapes else ()

    def fresh(self) -> Dim:
        return self._node.fresh()

    def size(self, size: Element) -> Dim:
        return self._node.size(size)

    def quotient(self, dividend: Dim, divisor: Dim, what: str) -> Dim:
        return divide_evenly(self._node, dividend, divisor, what)

    def length(self, run: Shape | None) -> Dim:
        return self.fresh() if run is None else len(run)

    def product(self, run: Shape | None) -> Dim:
        return self.fresh() if run is None else sizes.product(run)

    @staticmethod
    def ones(run: Shape | None) -> Shape | None:
        return None if run is None else (1,) * len(run)

    @staticmethod
    def join(*runs: Any) -> Shape | None:
        return None if None in runs else tuple(chain(*runs))

    def _found(self, key: Key, wanted: Sequence[Any], run: int | None) -> Sequence[Any] | None:
        """The input's own size or run for each of `wanted`, after checking them. None if its rank is unknown."""
        dims = self.dims(key)
        if dims is None:
            return None
        if run is None:
            if dims != wanted:
                self._check(key, dims, wanted)
            return dims
        end = len(dims) - (len(wanted) - run - 1)
        if wanted[run] is None and end < run:
            self._refuse(key, f"its rank must be at least {len(wanted) - 1}")
        if wanted.count(None) < len(wanted):
            middle = (None,) * (end - run) if wanted[run] is None else wanted[run]
            self._check(key, dims, (*wanted[:run], *middle, *wanted[run + 1 :]))
        return *dims[:run], dims[run:end], *dims[end:]

    def _found_around(self, key: Key, axis: int | None, wanted: Sequence[Any]) -> Sequence[Any] | None:
        dims = self.dims(key)
        if dims == () and axis is None:
            self._refuse(key, "its rank must be at least 1")
        if dims is None or axis is None:
            return None
        axis = self._node.axis(axis, len(dims))
        found = dims[:axis], dims[axis], dims[axis + 1 :]
        if wanted.count(None) < len(wanted):
            before, after = (found[side] if wanted[side] is None else wanted[side] for side in (0, 2))
            self._check(key, dims, (*before, wanted[1], *after))
            if len(before) != axis:
                self._refuse(key, f"must have {len(before)} axes before the chosen one, not {axis}")
        return found

    def _check(self, key: Key, dims: Shape, wanted: Sequence[Dim | None]) -> None:
        if len(dims) != len(wanted):
            self._refuse(key, f"must have rank {len(wanted)}")
        for axis, size in enumerate(wanted):
            if size is not None and differ(dims[axis], size):
                self._refuse(key, f"its axis {axis} must be {size}, not {dims[axis]}")

    def _best(self, found: Sequence[Any] | None, wanted: Sequence[Any], runs: Sequence[int]) -> list[Any]:
        """For each size or run, the better of what the input has and of what was known."""
        best = list(wanted if found is None else found)
        for position, known in enumerate(wanted):
            if known is None:
                if found is None and position not in runs:
                    best[position] = self.fresh()
            elif known != best[position]:
                own = best[position]
                best[position] = tuple(map(simpler, known, own)) if position in runs else simpler(known, own)
        return best

    def _refuse(self, key: Key, demand: str) -> NoReturn:
        node = self._node
        position = key if isinstance(key, int) else node.signature.positions[key]
        inputs = node.signature.record.inputs
        parameter = inputs[first := min(position, len(inputs) - 1)]
        label = f"{parameter.name}[{position - first}]" if parameter.option == "variadic" else parameter.name
        node.fail(f"input {label} is {describe(node.input(key))}, but {demand}, by its pattern {parameter.shape}")
