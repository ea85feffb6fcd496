"""Floating-point arithmetic on elements that may be symbolic, as far as it is exact enough to give a size."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Sequence

from onnxsmith._inference.arithmetic import compute
from onnxsmith._inference.dims import Dim, Expr, at_least, ceil_div
from onnxsmith._inference.values import Element, Quotient

_LARGEST_WHOLE = 2**24  # float32 has each whole number up to here
_LARGEST_NUMERATOR = 64  # of a fraction that scales a size: a longer one would make the product inexact
_LARGEST_DENOMINATOR = 1024


def compute_real(operation: str, operands: Sequence[Element | Quotient]) -> Element | Quotient:
    """Apply an operation to floating-point elements; None if the result is unknown."""
    numbers = [operand for operand in operands if isinstance(operand, int | float)]
    if len(numbers) == len(operands) and operation in _ON_NUMBERS:
        if not all(map(math.isfinite, numbers)) or len(numbers) > 2:  # a longer sum rounds after each step
            return None
        try:
            return _ON_NUMBERS[operation](*numbers)
        except (ArithmeticError, ValueError):
            return None
    quotients = [quotient for quotient in map(_as_quotient, operands) if quotient is not None]
    if len(quotients) < len(operands):
        return None
    if operation in _ROUNDINGS:
        return _ROUNDINGS[operation](quotients[0].dividend, quotients[0].divisor)
    if operation in _ON_QUOTIENTS and all(map(_is_exact, quotients)):
        return _reduced(functools.reduce(_ON_QUOTIENTS[operation], quotients))
    if all(quotient.divisor == 1 for quotient in quotients):
        return compute(operation, [quotient.dividend for quotient in quotients])
    return None


def truncated(quotient: Quotient) -> Element:
    """A quotient as a cast to integers gives it."""
    return compute("divide", [quotient.dividend, quotient.divisor])


def _as_quotient(element: Element | Quotient) -> Quotient | None:
    if element is None or isinstance(element, Quotient):
        return element
    if isinstance(element, Expr):
        return Quotient(element, 1)
    if not math.isfinite(element):
        return None
    top, bottom = element.as_integer_ratio()
    is_short = abs(top) <= (_LARGEST_WHOLE if bottom == 1 else _LARGEST_NUMERATOR) and bottom <= _LARGEST_DENOMINATOR
    return Quotient(top, bottom) if is_short else None


def _is_exact(quotient: Quotient) -> bool:
    """Any other quotient has been rounded. It is still between the right whole numbers, but a multiple may not be."""
    divisor = quotient.divisor
    return isinstance(divisor, int) and divisor.bit_count() == 1 and divisor <= _LARGEST_DENOMINATOR


def _reduced(quotient: Quotient) -> Dim | Quotient | None:
    dividend, divisor = quotient.dividend, quotient.divisor
    if divisor == 0 or not at_least(divisor, 0):
        return None
    return dividend // divisor if isinstance(divisor, int) and dividend % divisor == 0 else quotient


def _if_whole(number: float) -> float | None:
    """Runtimes approximate roots and powers, and agree only where the result is whole."""
    return number if number.is_integer() else None


def _sum(left: Quotient, right: Quotient, sign: int = 1) -> Quotient:
    return Quotient(left.dividend * right.divisor + sign * right.dividend * left.divisor, left.divisor * right.divisor)


_ROUNDINGS: dict[str, Callable[[Dim, Dim], Dim]] = {"floor": operator.floordiv, "ceil": ceil_div}
_ON_QUOTIENTS: dict[str, Callable[[Quotient, Quotient], Quotient]] = {
    "add": _sum,
    "subtract": functools.partial(_sum, sign=-1),
    "multiply": lambda left, right: Quotient(left.dividend * right.dividend, left.divisor * right.divisor),
    "divide": lambda left, right: Quotient(left.dividend * right.divisor, left.divisor * right.dividend),
}
_ON_NUMBERS: dict[str, Callable[..., float | None]] = {
    "add": lambda first, second=0.0: first + second,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
    "magnitude": abs,
    "least": lambda *numbers: min(numbers),
    "greatest": lambda *numbers: max(numbers),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "power": lambda base, exponent: _if_whole(math.pow(base, exponent)),
    "square_root": lambda number: _if_whole(math.sqrt(number)),
}
