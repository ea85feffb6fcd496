"""ONNX's integer arithmetic on elements that may be symbolic."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence

from onnxsmith._inference.dims import Dim, Expr, at_least, differ, maximum, minimum, product
from onnxsmith._inference.values import Element

_LARGEST_EXPONENT = 64


def compute(operation: str, operands: Sequence[Element]) -> Element:
    """Apply an operation to integer elements; None if the result is unknown."""
    if operation == "choose":
        condition, yes, no = operands
        if yes == no or isinstance(condition, int):
            return yes if condition else no
        if isinstance(condition, Expr) and isinstance(yes, Dim) and isinstance(no, Dim):
            return no + condition * (yes - no)
        return None
    if None in operands or operation not in _OPERATIONS:
        return None
    function = _OPERATIONS[operation]
    if operation in _UNARY:
        return function(*operands)
    return functools.reduce(function, operands)


def _divide(left: Dim, right: Dim) -> Dim | None:
    """Integer division rounds towards zero, so the signs must be known unless it is exact."""
    if right == 0:
        return None
    for left_sign, right_sign in ((1, 1), (-1, 1), (1, -1), (-1, -1)):
        if at_least(left_sign * left, 0) and at_least(right_sign * right, 0):
            return left_sign * right_sign * ((left_sign * left) // (right_sign * right))
    if left % right == 0:
        return left // right
    return maximum(left, 0) // right - maximum(-left, 0) // right if at_least(right, 0) else None


def _truncated_remainder(left: Dim, right: Dim) -> Dim | None:
    quotient = _divide(left, right)
    return None if quotient is None else left - right * quotient


def _power(base: Dim, exponent: Dim) -> Dim | None:
    return product([base] * exponent) if isinstance(exponent, int) and 0 <= exponent <= _LARGEST_EXPONENT else None


def _at_least(left: Dim, right: Dim) -> Dim | None:
    if at_least(left, right):
        return 1
    return 0 if at_least(right - 1, left) else _is_positive(left - right + 1)


def _equal(left: Dim, right: Dim) -> Dim | None:
    if left == right:
        return 1
    if differ(left, right):
        return 0
    unequal = _is_positive(maximum(left - right, right - left))
    return None if unequal is None else 1 - unequal


def _is_positive(number: Dim) -> Dim | None:
    """1 or 0, as an expression. Of a size that depends on data it would tell nobody anything."""
    return None if "?" in str(number) else minimum(1, maximum(0, number))


_UNARY: dict[str, Callable[..., Element]] = {
    "negate": operator.neg,
    "magnitude": lambda value: maximum(value, -value),
    "invert": lambda value: 1 - value,
}
COMPARISONS: dict[str, Callable[..., Element]] = {
    "equal": _equal,
    "at_least": _at_least,
    "at_most": lambda left, right: _at_least(right, left),
    "greater": lambda left, right: _at_least(left - 1, right),
    "less": lambda left, right: _at_least(right - 1, left),
}
_OPERATIONS: dict[str, Callable[..., Element]] = {
    **_UNARY,
    **COMPARISONS,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": _divide,
    "remainder": lambda left, right: None if right == 0 else left % right,
    "truncated_remainder": _truncated_remainder,
    "power": _power,
    "least": minimum,
    "greatest": maximum,
    "both": minimum,
    "either": maximum,
    "unequal": lambda left, right: (left + right) % 2,
}
