"""Combining two descriptions of a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from onnxsmith._inference.dims import Dim, Expr, contradict, names_in, simpler
from onnxsmith._inference.encoding import type_string
from onnxsmith._inference.values import (
    VARIES,
    Contradiction,
    Element,
    MapType,
    OpaqueType,
    OptionalType,
    Quotient,
    SequenceType,
    SparseType,
    TensorType,
    ValueType,
)


def varying() -> Dim:
    """Takes the place of `fresh` inside a sequence or map."""
    return VARIES


def common_type(
    left: ValueType | None, right: ValueType | None, fresh: Callable[[], Dim] = varying
) -> ValueType | None:
    """What holds of both. By default the result suits a sequence that has both as items."""
    if left is None or right is None:
        return without_shape(left or right)
    if left == right:
        return left
    if isinstance(left, OptionalType) != isinstance(right, OptionalType):
        left, right = (v if isinstance(v, OptionalType) else OptionalType(v) for v in (left, right))
    if not same_kind(left, right):
        raise Contradiction(f"the types {type_string(left)} and {type_string(right)} must be the same")
    if isinstance(left, TensorType) and isinstance(right, TensorType):
        dtype = left.dtype or right.dtype
        if left.dims is None or right.dims is None or len(left.dims) != len(right.dims):
            return TensorType(dtype)
        pairs = zip(left.dims, right.dims, strict=True)
        return TensorType(dtype, tuple(a if a == b else fresh() for a, b in pairs))
    if isinstance(left, SequenceType) and isinstance(right, SequenceType):
        length = left.length if left.length == right.length else None
        if (left.length == 0) != (right.length == 0):  # anything holds of the items of an empty sequence
            empty, other = (left, right) if left.length == 0 else (right, left)
            return SequenceType(other.element or without_shape(empty.element))
        return SequenceType(common_type(left.element, right.element), length)
    inner = varying if isinstance(left, MapType) else fresh
    return _holding(left, common_type(_element(left), _element(right), inner))


def same_kind(left: ValueType | None, right: ValueType | None) -> bool:
    """Whether two types can be the same, shapes aside."""
    if left is None or right is None:
        return True
    if isinstance(left, TensorType) and isinstance(right, TensorType):
        return left.dtype == right.dtype or not left.dtype or not right.dtype
    if isinstance(left, MapType) and isinstance(right, MapType) and left.key != right.key:
        return False
    return type(left) is type(right) and same_kind(_element(left), _element(right))


def agree(left: ValueType | None, right: ValueType | None) -> bool:
    """Whether two descriptions can be of one value."""
    if left is None or right is None:
        return True
    if not same_kind(left, right):
        return False
    if isinstance(left, TensorType) and isinstance(right, TensorType):
        if left.dims is None or right.dims is None or left.dims == right.dims:
            return True
        return len(left.dims) == len(right.dims) and not any(map(contradict, left.dims, right.dims))
    return agree(_element(left), _element(right))


def merge_known(
    left: ValueType | None, right: ValueType | None, choose: Callable[[Dim, Dim], Dim] = simpler
) -> ValueType | None:
    """All that two descriptions of one value say; `left` wins a conflict. `choose` picks a dimension."""
    if left is None or right is None or type(left) is not type(right):
        return left or right
    if isinstance(left, TensorType) and isinstance(right, TensorType):
        dims = right.dims if left.dims is None else left.dims
        if left.dims is not None and right.dims is not None and len(left.dims) == len(right.dims):
            dims = tuple(map(choose, left.dims, right.dims))
        contents = right.contents if left.contents is None and dims == right.dims else left.contents
        return TensorType(left.dtype or right.dtype, dims, contents)
    if isinstance(left, SequenceType) and isinstance(right, SequenceType) and left.length is None:
        left = SequenceType(left.element, right.length)
    return _holding(left, merge_known(_element(left), _element(right), choose))


def core_tensor(value: ValueType | None) -> TensorType | None:
    """The tensor inside any containers."""
    return value if value is None or isinstance(value, TensorType) else core_tensor(_element(value))


def names_of(values: Iterable[ValueType | None]) -> set[str]:
    """The text of every name in the dimensions and contents of `values`."""
    return {name for part in _expressions(values) for name in names_in(part)}


def fresh_names_of(values: Iterable[ValueType | None]) -> set[str]:
    """Like `names_of`, but only the fresh ones."""
    return {name for part in _expressions(values) if "?" in part.text for name in names_in(part) if name[0] == "?"}


def _expressions(values: Iterable[ValueType | None]) -> list[Expr]:
    return [part for value in values for part in _parts(value) if isinstance(part, Expr)]


def _parts(value: ValueType | None) -> Iterator[Element]:
    if isinstance(value, TensorType):
        yield from value.dims or ()
        for part in value.contents or ():
            yield from (part.dividend, part.divisor) if isinstance(part, Quotient) else (part,)
    elif value is not None:
        yield value.length if isinstance(value, SequenceType) else None
        yield from _parts(_element(value))


def map_tensor(value: ValueType | None, change: Callable[[TensorType], TensorType]) -> ValueType | None:
    """`value` with the tensor at its core changed."""
    if value is None:
        return None
    if isinstance(value, TensorType):
        return change(value)
    return _holding(value, map_tensor(_element(value), change))


def without_shape(value: ValueType | None) -> ValueType | None:
    """The type alone."""
    if value is None or isinstance(value, TensorType):
        return value and TensorType(value.dtype)
    element = without_shape(_element(value))
    return SequenceType(element) if isinstance(value, SequenceType) else _holding(value, element)


def without_contents(value: ValueType | None) -> ValueType | None:
    """The type and shape alone."""
    if isinstance(value, TensorType):
        return value if value.contents is None else TensorType(value.dtype, value.dims)
    return map_tensor(value, lambda core: core.with_shape(core.dims))


def instantiate(item: ValueType | None, fresh: Callable[[], Dim]) -> ValueType | None:
    """A sequence's item type as the type of one item: what varies gets a fresh name."""
    if isinstance(item, TensorType) and item.dims is not None and id(VARIES) in map(id, item.dims):
        return item.with_shape(fresh() if dim is VARIES else dim for dim in item.dims)
    if isinstance(item, OptionalType | SparseType):
        return _holding(item, instantiate(item.element, fresh))
    return item


def is_complete(value: ValueType | None) -> bool:
    """Whether a type is known down to its elements, as it must be to stand in a model."""
    if isinstance(value, TensorType):
        return bool(value.dtype)
    if value is None or isinstance(value, OpaqueType):
        return value is not None
    return (not isinstance(value, MapType) or bool(value.key)) and is_complete(value.element)


def container_depth(value: ValueType | None) -> int:
    """How many sequences, optionals and maps lie around the innermost type."""
    return 1 + container_depth(value.element) if isinstance(value, SequenceType | OptionalType | MapType) else 0


def _element(value: ValueType) -> ValueType | None:
    return None if isinstance(value, TensorType | OpaqueType) else value.element


def _holding(container: ValueType, element: Any) -> ValueType:
    if isinstance(container, TensorType | OpaqueType):
        return container
    return replace(container, element=element)
