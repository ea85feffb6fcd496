"""What the code that is generated from shape patterns runs on: `ShapeContext`, for one node."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, combinations, count
from typing import Any, NoReturn

from onnxsmith._inference import dims as sizes
from onnxsmith._inference.dims import Dim, differ, simpler
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.rules._checks import divide_evenly, expect_single
from onnxsmith._inference.values import Contradiction, Element, Shape, SparseType, TensorType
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
        return self._node.has(names[0]) if len(names) == 1 else any(map(self._node.has, names))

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

    def set_dtype(self, output: int, dtype: int | str | None) -> None:
        if dtype is not None:
            self._node.set_dtype(BY_TEXT[dtype].code if isinstance(dtype, str) else dtype, output)

    def rank_among(self, key: Key, *ranks: int) -> int | None:
        dims = self.dims(key)
        if dims is not None and len(dims) not in ranks:
            self._refuse(key, f"must have rank {' or '.join(map(str, ranks))}")
        return None if dims is None else len(dims)

    def match(self, key: Key, wanted: Sequence[Any], run: int | None = None) -> Sequence[Any]:
        dims = self.dims(key)
        if dims is None:
            return self._assumed(wanted, (run,))
        found: Sequence[Any] = dims
        if run is not None:
            end = len(dims) - len(wanted) + run + 1
            if end < run:
                self._refuse(key, f"its rank must be at least {len(wanted) - 1}")
            found = dims[:run] + (dims[run:end],) + dims[end:]  # noqa: RUF005 - quicker than unpacking
        elif len(dims) != len(wanted):
            self._refuse(key, f"must have rank {len(wanted)}")
        return found if _says_nothing_else(wanted, found) else self._agreed(key, wanted, found, (run,))

    def expect(self, key: Key, wanted: Sequence[Any], run: int | None = None) -> None:
        dims = self.dims(key)
        if dims is not None and (run is not None or dims != wanted):
            self.match(key, wanted, run)

    def match_around(self, key: Key, axis: int | None, wanted: Sequence[Any]) -> Sequence[Any]:
        dims = self.dims(key)
        if dims == () and axis is None:
            self._refuse(key, "its rank must be at least 1")
        if dims is None or axis is None:
            return self._assumed(wanted, (0, 2))
        axis = self._node.axis(axis, len(dims))
        found = dims[:axis], dims[axis], dims[axis + 1 :]
        return found if _says_nothing_else(wanted, found) else self._agreed(key, wanted, found, (0, 2))

    def expect_around(self, key: Key, axis: int | None, wanted: Sequence[Any]) -> None:
        if self.dims(key) is not None:
            self.match_around(key, axis, wanted)

    def expect_single(self, key: Key) -> None:
        expect_single(self._node, key)

    def expect_broadcast(self, key: Key, target: Shape | None) -> None:
        dims = self.dims(key)
        if not dims or target is None:
            return
        if len(dims) > len(target):
            self._refuse(key, f"it does not broadcast to {list(target)}, which has fewer axes")
        for axis, size in enumerate(target[len(target) - len(dims) :]):
            if dims[axis] != size and differ(dims[axis], 1) and differ(dims[axis], size):
                problem = f"its axis {axis} is {dims[axis]}, not {'1' if size == 1 else f'1 or {size}'}"
                self._refuse(key, f"it does not broadcast to {list(target)}: {problem}")

    def broadcast(self, *keys: str) -> Shape | None:
        node, shapes = self._node, {}
        for key in keys:
            first = node.signature.positions[key]
            is_variadic = node.signature.record.inputs[first].option == "variadic"
            for position in self.positions(key) if is_variadic else (first,):
                if (dims := self.dims(position)) is not None:
                    shapes[position] = dims
                elif node.has(position):
                    return None
        try:
            return node.broadcast(*shapes.values()) if shapes else ()
        except Contradiction as error:
            node.fail(f"{error}: {next(self._clashes(shapes))}")

    def _clashes(self, shapes: Mapping[int, Shape]) -> Iterator[str]:
        label = self._node.signature.label
        for (first, left), (second, right) in combinations(shapes.items(), 2):
            for axis in range(-min(len(left), len(right)), 0):
                one, other = left[axis], right[axis]
                if isinstance(one, int) and isinstance(other, int) and len({1, one, other}) == 3:
                    yield f"axis {axis} is {one} in input {label(first)}, and {other} in {label(second)}"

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

    def _assumed(self, wanted: Sequence[Any], runs: Collection[int | None]) -> list[Any]:
        """What an input of unknown shape leaves of each size and run."""
        return [self.fresh() if known is None and at not in runs else known for at, known in enumerate(wanted)]

    def _agreed(self, key: Key, wanted: Sequence[Any], found: Sequence[Any], runs: Collection[int | None]) -> list[Any]:
        """For each size and run, the better of what was known and what the input has. They may not differ."""
        agreed, axis = list(found), 0
        for position, (known, own) in enumerate(zip(wanted, found, strict=True)):
            if position not in runs:
                agreed[position] = own if known is None else self._size_agreed(key, axis, known, own)
            elif known is not None:
                if len(known) != len(own):
                    self._refuse(key, f"must have {list(known)} from axis {axis} on, not {list(own)}")
                agreed[position] = tuple(map(partial(self._size_agreed, key), count(axis), known, own))
            axis += len(own) if position in runs else 1
        return agreed

    def _size_agreed(self, key: Key, axis: int, known: Dim, own: Dim) -> Dim:
        if differ(own, known):
            self._refuse(key, f"its axis {axis} must be {known}, not {own}")
        return simpler(known, own)

    def _refuse(self, key: Key, demand: str) -> NoReturn:
        node, inputs = self._node, self._node.signature.record.inputs
        position = key if isinstance(key, int) else node.signature.positions[key]
        pattern = inputs[min(position, len(inputs) - 1)].shape
        given = f"input {node.signature.label(position)} is {describe(node.input(key))}"
        node.fail(f"{given}, but {demand}, by its pattern {pattern}")


def _says_nothing_else(wanted: Sequence[Any], found: Sequence[Any]) -> bool:
    """The usual case, in which there is nothing to prove."""
    position = 0
    for known in wanted:
        if known is not None and known is not found[position] and known != found[position]:
            return False
        position += 1  # noqa: SIM113 - enumerate costs more than this on so few
    return True
