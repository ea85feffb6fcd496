"""What is known about a value: immutable, hashable counterparts of `TypeProto`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from onnxsmith._inference.dims import Dim, fresh

Shape: TypeAlias = tuple[Dim, ...]
Element: TypeAlias = Dim | float | None


@dataclass(frozen=True, slots=True)
class Quotient:
    """A floating-point element that is a size divided by something positive. Only arithmetic and casts read it."""

    dividend: Dim
    divisor: Dim

    def __str__(self) -> str:
        return f"({self.dividend!s})/({self.divisor!s})"


Contents: TypeAlias = tuple[Element | Quotient, ...]


def without_quotients(contents: Contents) -> tuple[Element, ...]:
    """The elements as most rules take them."""
    return tuple([None if isinstance(element, Quotient) else element for element in contents])


class NotKnown(Exception):
    """Ends a rule that lacks what it needs. The outputs still get their element types."""


class Contradiction(Exception):
    """Two things that must agree do not. The engine adds at which node."""


class TensorType(NamedTuple):
    """A tensor. `dtype` is 0 and `dims` None where unknown.

    `contents` holds the elements of a small tensor, flat, with None for those that are unknown.
    """

    dtype: int = 0
    dims: Shape | None = None
    contents: Contents | None = None

    @property
    def shape(self) -> Shape:
        """The dimensions. Ends the rule if the rank is unknown."""
        if self.dims is None:
            raise NotKnown
        return self.dims

    @property
    def rank(self) -> int:
        """The number of axes. Ends the rule if that is unknown."""
        if self.dims is None:
            raise NotKnown
        return len(self.dims)

    def with_shape(self, dims: Iterable[Dim] | None) -> TensorType:
        """A tensor of this element type with other dimensions and unknown contents."""
        return TensorType(self.dtype, None if dims is None else tuple(dims))

    def with_dtype(self, dtype: int) -> TensorType:
        """A tensor of this shape with another element type and unknown contents."""
        return TensorType(dtype, self.dims)


@dataclass(frozen=True, slots=True)
class SparseType:
    """A sparse tensor, described by its dense form."""

    element: TensorType


@dataclass(frozen=True, slots=True)
class SequenceType:
    """A sequence. A dimension of `element` holds for every item; `VARIES` marks the others."""

    element: ValueType | None
    length: Dim | None = None


@dataclass(frozen=True, slots=True)
class OptionalType:
    """A value that may be missing."""

    element: ValueType | None


@dataclass(frozen=True, slots=True)
class MapType:
    """A map from the element type `key` to values like `element`."""

    key: int
    element: ValueType | None


@dataclass(frozen=True, slots=True)
class OpaqueType:
    """A type that only its domain understands."""

    domain: str
    name: str


ValueType: TypeAlias = TensorType | SparseType | SequenceType | OptionalType | MapType | OpaqueType

Types: TypeAlias = list[ValueType | None]

UNKNOWN_TENSOR = TensorType()
tensor_of = lru_cache(64)(TensorType)
"""The tensor of an element type, which is looked up sooner than it is made."""
# Inside a sequence or map: a dimension that may differ from item to item, so no name can hold it.
VARIES = fresh()


def tensor(dims: Iterable[Dim] | None, dtype: int = 0) -> TensorType:
    """A tensor of shape `dims`. The schema supplies the element type where it can."""
    return TensorType(dtype, None if dims is None else tuple(dims))
