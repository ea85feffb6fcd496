"""Constants that can stand for a computed target shape or bound, on every run that the node survives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from onnxsmith._inference.dims import Expr, at_least
from onnxsmith._inference.values import Element, Shape, TensorType, without_quotients
from onnxsmith._rewriting.edits.simplifying.plan import PlannedNode
from onnxsmith._rewriting.edits.simplifying.proven_types import allows_zero
from onnxsmith_generated.dtypes import ELEMENT_TYPES

Target: TypeAlias = tuple[int, list[int]]
"""The position of an input, and the numbers that will do for it."""


def _elements(step: PlannedNode, position: int) -> Sequence[Element] | None:
    value = step.inputs[position] if position < len(step.inputs) else None
    contents = value.type.contents if value and isinstance(value.type, TensorType) else None
    return None if contents is None else without_quotients(contents)


def _reshape(step: PlannedNode, data: Shape | None, result: Shape) -> Target | None:
    """0 copies a size, and -1 finds one, but only if no other is 0."""
    sizes = []
    for axis, dim in enumerate(result):
        is_copy = data is not None and data[axis : axis + 1] == (dim,)
        sizes.append(dim if isinstance(dim, int) and dim > 0 else 0 if is_copy else -1)
    if -1 not in sizes:
        return 1, sizes
    if sizes.count(-1) > 1:
        return None
    found, given = sizes.index(-1), _elements(step, 1)
    # Only with `allowzero` does onnxruntime find a size beside a 0.
    had_to_find_it = given is not None and given[found] == -1 and not allows_zero(step)
    others = result[:found] + result[found + 1 :]
    return (1, sizes) if had_to_find_it or all(at_least(dim, 1) for dim in others) else None


def _expand(step: PlannedNode, data: Shape | None, result: Shape) -> Target | None:
    """1 leaves a size as it is."""
    if data is None:
        return None
    padded = (1,) * (len(result) - len(data)) + data
    sizes = [1 if new == old else new for old, new in zip(padded, result, strict=True)]
    numbers = [size for size in sizes if isinstance(size, int)]
    return (1, numbers) if numbers == sizes else None


def _slice(step: PlannedNode, data: Shape | None, result: Shape) -> Target | None:
    """The largest number is the end of any axis."""
    bound, ends = step.inputs[2], _elements(step, 2)
    if data is None or ends is None or bound is None or not isinstance(bound.type, TensorType):
        return None
    given = [value is not None for value in step.inputs] + [False, False]
    axes = _elements(step, 3) if given[3] else range(len(ends))
    strides = _elements(step, 4) if given[4] else (1,) * len(ends)
    if axes is None or strides is None:
        return None
    numbers = []
    for end, axis, stride in zip(ends, axes, strides, strict=True):
        if isinstance(end, int):
            numbers.append(end)
        elif isinstance(end, Expr) and isinstance(axis, int) and stride == 1 and at_least(end, data[axis]):
            numbers.append(2 ** (ELEMENT_TYPES[bound.type.dtype].bits - 1) - 1)
        else:
            return None
    return 2, numbers


TARGETS: dict[str, Callable[[PlannedNode, Shape | None, Shape], Target | None]] = {
    "reshape": _reshape,
    "expand": _expand,
    "slice": _slice,
}
"""By the schema's key `simplify`. Each takes a node, and the shapes of its first input and output."""
