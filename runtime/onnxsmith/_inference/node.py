"""The view of one node that a shape rule gets."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, TypeAlias

from onnxsmith._core.limits import MAX_RANK
from onnxsmith._inference.contents import is_real
from onnxsmith._inference.dims import Dim, at_least, broadcast_dim, cap_on, differ, fresh, simpler
from onnxsmith._inference.encoding import describe, type_string
from onnxsmith._inference.facts import NO_FACTS, Facts
from onnxsmith._inference.merging import common_type, instantiate
from onnxsmith._inference.protos import read_attribute
from onnxsmith._inference.values import (
    UNKNOWN_TENSOR,
    Contradiction,
    Element,
    NotKnown,
    SequenceType,
    Shape,
    TensorType,
    ValueType,
    without_quotients,
)
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.records import Operator

if TYPE_CHECKING:
    from onnxsmith_generated.messages import AttributeProto, SparseTensorProto, TensorProto

Key: TypeAlias = str | int
Outputs: TypeAlias = ValueType | list[ValueType | None] | list[TensorType] | None
Rule: TypeAlias = Callable[..., Outputs]

_NUMBERS = frozenset([int, float])


class Surroundings(Protocol):
    """What the engine does for a rule."""

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> list[ValueType | None]:
        """The output types of the graph in an attribute."""

    def constant(self, position: int) -> TensorProto | SparseTensorProto | None:
        """The tensor that the model stores for an input, if any."""


class _Nowhere:
    """The surroundings of a node that has neither subgraphs nor a user's rule, and so never asks."""

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> list[ValueType | None]:
        raise NotKnown

    def constant(self, position: int) -> None:
        return None


NOWHERE = _Nowhere()


class Parameters:
    """An operator's inputs and attributes, by name."""

    def __init__(self, record: Operator) -> None:
        self.record = record
        self.positions: dict[Key, int] = {parameter.name: index for index, parameter in enumerate(record.inputs)}
        self.kinds = {attribute.name: attribute.code.value for attribute in record.attributes}
        self.defaults = {item.name: item.default for item in record.attributes if item.default is not None}

    def label(self, index: int) -> str:
        """The name of a node's input, for a message."""
        position = min(index, len(self.record.inputs) - 1)
        parameter = self.record.inputs[position]
        return f"{parameter.name}[{index - position}]" if parameter.option == "variadic" else parameter.name


class Node:
    """Inputs are asked for by position or by the schema's name; one that it lacks is absent."""

    def __init__(
        self,
        signature: Parameters,
        attributes: Mapping[str, AttributeProto],
        inputs: Sequence[ValueType | None],
        present: Sequence[bool],
        output_count: int,
        surroundings: Surroundings,
        facts: Facts = NO_FACTS,
    ) -> None:
        self.signature = signature
        self.attributes = attributes
        self.inputs = inputs
        self.present = present
        self.output_count = output_count
        self.surroundings = surroundings
        self.facts = facts
        self.dtypes: dict[int, int] = {}
        self.reusable = True
        self.objections: list[str] = []

    @property
    def op_type(self) -> str:
        """The operator's name."""
        return self.signature.record.name

    @property
    def version(self) -> int:
        """The operator's version: the opset that last changed it."""
        return self.signature.record.since

    def position(self, key: Key) -> int | None:
        """Where the input `key` stands; None if the node does not have it."""
        index = key if type(key) is int else self.signature.positions.get(key, sys.maxsize)
        return index if index < len(self.present) and self.present[index] else None

    def has(self, key: Key) -> bool:
        """Whether the node itself gives the input or attribute `key`."""
        return (key in self.attributes and key in self.signature.kinds) or self.position(key) is not None

    def input(self, key: Key) -> ValueType | None:
        """The type of an input; None if absent or unknown."""
        index = self.position(key)
        return None if index is None else self.inputs[index]

    def tensor(self, key: Key) -> TensorType:
        """An input tensor; nothing is known of an absent one."""
        index = key if type(key) is int else self.signature.positions.get(key, sys.maxsize)
        value = self.inputs[index] if index < len(self.inputs) else None
        if type(value) is TensorType:
            return value
        if value is not None:
            self.fail(f"input {key} is {type_string(value)}, not a tensor")
        return UNKNOWN_TENSOR

    def tensors(self, start: int = 0) -> list[TensorType]:
        """The input tensors from position `start` on."""
        inputs = enumerate(self.inputs[start:], start)
        return [value if isinstance(value, TensorType) else self.tensor(index) for index, value in inputs]

    def shape(self, key: Key, rank: int | None = None) -> Shape:
        """An input's dimensions. With `rank` it is checked, or assumed; without, it is needed."""
        dims = self.tensor(key).dims
        if dims is None:
            if rank is None:
                raise NotKnown
            return self.fresh_shape(rank)
        if rank is not None and len(dims) != rank:
            self.fail(f"input {key} is {describe(self.tensor(key))}, but must have rank {rank}")
        return dims

    def item(self, key: Key) -> ValueType | None:
        """The type of one item taken from an input sequence."""
        value = self.input(key)
        return instantiate(value.element, self.fresh) if isinstance(value, SequenceType) else None

    def attribute(self, name: str, default: Any = None) -> Any:
        """An attribute's value, else the schema's default, else `default`.

        Lists are tuples, strings are `str`, and tensors and types are value types.
        """
        given = self.attributes.get(name)
        if given is not None and name in self.signature.kinds:
            return read_attribute(given, self.signature.kinds[name], self.fresh)
        return self.signature.defaults.get(name, default)

    def values(self, key: Key) -> tuple[Element, ...] | None:
        """The flat elements of an input, or of the attribute that older versions have instead.

        An element that is unknown is None. The result is None if absent, or of unknown length.
        """
        if self.position(key) is None:
            given = self.attribute(key) if isinstance(key, str) else None
            return given if given is None or isinstance(given, tuple) else (given,)
        dtype, dims, contents = self.tensor(key)
        if contents is not None:
            return without_quotients(contents) if is_real(dtype) else contents  # type: ignore[return-value]
        if dims is None or len(dims) > 1:
            return None
        length = dims[0] if dims else 1
        return (None,) * length if isinstance(length, int) and length <= MAX_RANK else None

    def ints(self, key: Key) -> tuple[int, ...] | None:
        """Like `values`, but None unless every element is a known whole number."""
        values: tuple[Any, ...] | None = self.values(key)
        for value in values or ():
            if type(value) is not int:
                numbers = self.floats(key)
                return None if numbers is None or any(each % 1 for each in numbers) else tuple(map(int, numbers))
        return values

    def floats(self, key: Key) -> tuple[float, ...] | None:
        """Like `values`, but None unless every element is a known number."""
        values: Any = self.values(key)
        return values if values is not None and _NUMBERS.issuperset(map(type, values)) else None

    def scalar(self, key: Key) -> Element:
        """The one element of an input or attribute; None if absent or unknown."""
        values = self.values(key)
        return values[0] if values is not None and len(values) == 1 else None

    def sizes(self, key: Key) -> Shape:
        """Elements that are dimensions, with fresh ones where unknown. Needs their number."""
        values = self.values(key)
        if values is None:
            raise NotKnown
        return tuple(map(self.size, values))

    def size(self, element: Element) -> Dim:
        """An element as a dimension: fresh if unknown, refused if negative."""
        if type(element) is int and element >= 0:
            return element
        if isinstance(element, float):
            element = None if element % 1 else int(element)
        if element is None:
            return self.fresh()
        if at_least(-1, element):
            self.fail(f"a dimension would be {element}")
        return element

    def axis(self, axis: int, rank: int) -> int:
        """`axis` counted from the front, after checking that a tensor of `rank` has it."""
        if not -rank <= axis < rank:
            self.fail(f"axis {axis} is out of range for rank {rank}")
        return axis % rank

    def axes(self, axes: Iterable[int], rank: int) -> list[int]:
        """Several axes counted from the front; each may stand only once."""
        found = [self.axis(axis, rank) for axis in axes]
        if len(set(found)) != len(found):
            self.fail(f"axes {found} name one axis twice")
        return found

    def fresh(self) -> Dim:
        """A new dimension, for a size that depends on data or is not known."""
        self.reusable = False
        return fresh()

    def fresh_shape(self, rank: int) -> Shape:
        """`rank` new dimensions."""
        if rank > MAX_RANK:
            raise NotKnown
        return tuple(self.fresh() for _ in range(rank))

    def unify(self, left: Dim, right: Dim, what: str) -> Dim:
        """The better of two dimensions that must be equal; `what` names them in the error."""
        if left == right:
            return left
        if differ(left, right):
            self.fail(f"{what} differ: {left} and {right}")
        return simpler(left, right)

    def unify_shapes(self, left: Shape, right: Shape, what: str) -> Shape:
        """The better of two shapes that must be equal."""
        if left == right:
            return tuple(left)
        if len(left) != len(right) or any(map(differ, left, right)):
            self.fail(f"{what} differ: {list(left)} and {list(right)}")
        return tuple(map(simpler, left, right))

    def broadcast(self, *shapes: Shape) -> Shape:
        """The shape that `shapes` broadcast to, as in numpy."""
        result: list[Dim] = [*shapes[0]]
        for shape in shapes[1:]:
            if len(shape) > len(result):
                result[:0] = [1] * (len(shape) - len(result))
            for axis, dim in enumerate(shape, len(result) - len(shape)):
                other = result[axis]
                if dim is other or (type(dim) is int and dim in (1, other)):
                    continue
                if not isinstance(other, int):
                    result[axis] = broadcast_dim(other, dim)
                    # The rows that are cut from a table of positions must be as many as were asked for.
                    if (cap := cap_on(dim, other) or cap_on(other, dim)) and cap > 1:
                        self.assume(cap, dim if cap_on(dim, other) else other)
                elif other == 1:
                    result[axis] = dim
                elif isinstance(dim, int):
                    self.fail(f"shapes {' and '.join(str(list(shape)) for shape in shapes)} do not broadcast")
        return tuple(result)

    def either(self, left: ValueType | None, right: ValueType | None) -> ValueType | None:
        """What holds of a value that is one or the other."""
        return common_type(left, right, self.fresh)

    def set_dtype(self, dtype: int, output: int = 0) -> None:
        """Give an output an element type that no input decides. It stands if the rule ends early."""
        if dtype not in ELEMENT_TYPES:
            self.fail(f"{dtype} is not an element type")
        self.dtypes[output] = dtype

    def run(
        self,
        attribute: str,
        inputs: Sequence[ValueType | None] = (),
        *,
        trial: bool = False,
        dead: bool = False,
    ) -> list[ValueType | None]:
        """The output types of a subgraph, given its inputs'.

        A `trial` leaves no trace. A `dead` graph never runs, so only its element types matter.
        """
        self.reusable = False
        return self.surroundings.run(attribute, inputs, trial=trial, dead=dead)

    def assume(self, left: Dim, right: Dim) -> None:
        """Tell later nodes that `left >= right`, because this one does not run otherwise."""
        self.facts = self.facts.learning(left - right)

    def require(self, holds: bool, problem: str) -> None:
        """Refuse the node unless `holds`."""
        if not holds:
            raise Contradiction(problem)

    def object_unless(self, holds: bool, problem: str) -> None:
        """Report what the specification forbids, and go on: runtimes give such a node its shapes."""
        if not holds:
            self.objections.append(problem)

    def fail(self, problem: str) -> NoReturn:
        """Refuse the node."""
        raise Contradiction(problem)
