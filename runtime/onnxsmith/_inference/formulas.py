"""Reading a `dim_param` that spells a calculation, as this package, torch and onnxruntime's tools write them."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from onnxsmith._core.limits import MAX_EXPRESSION_LENGTH
from onnxsmith._inference.dims import Dim, ceil_div, maximum, minimum, named, product

_LARGEST_POWER = 8


class _Fraction(NamedTuple):
    top: Dim
    bottom: Dim = 1

    def floor(self) -> Dim:
        return self.top // self.bottom

    def whole(self) -> Dim:
        if self.bottom != 1:
            raise ValueError("a fraction where a size must stand")
        return self.top


_OPERATORS: dict[type[ast.operator], Callable[[_Fraction, _Fraction], _Fraction]] = {
    ast.Add: lambda a, b: _Fraction(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom),
    ast.Sub: lambda a, b: _Fraction(a.top * b.bottom - b.top * a.bottom, a.bottom * b.bottom),
    ast.Mult: lambda a, b: _Fraction(a.top * b.top, a.bottom * b.bottom),
    ast.Div: lambda a, b: _Fraction(a.top * b.bottom, a.bottom * b.top),
    ast.FloorDiv: lambda a, b: _Fraction((a.top * b.bottom) // (a.bottom * b.top)),
    ast.Mod: lambda a, b: _Fraction(a.whole() % b.whole()),
}
_FUNCTIONS: dict[str, Callable[..., Dim]] = {
    "min": lambda first, *others: minimum(*map(_Fraction.whole, (first, *others))),
    "max": lambda first, *others: maximum(*map(_Fraction.whole, (first, *others))),
    "mod": lambda left, right: left.whole() % right.whole(),
    "floor": _Fraction.floor,
    "ceiling": lambda value: ceil_div(*value),
}
_FUNCTIONS |= {"pythonmod": _FUNCTIONS["mod"], "floortoint": _FUNCTIONS["floor"], "ceiltoint": _FUNCTIONS["ceiling"]}


@lru_cache(1024)
def read_formula(text: str) -> Dim | None:
    """What `text` calculates; None if it is a bare name, or no calculation. It is parsed, and never run."""
    if text.isidentifier() or len(text) > 4 * MAX_EXPRESSION_LENGTH or not text.isascii() or "\\" in text:
        return None
    try:
        return _value(ast.parse(text.strip(), mode="eval").body).floor()
    except (SyntaxError, ValueError, TypeError, ZeroDivisionError, RecursionError, MemoryError):
        return None


def _value(tree: ast.expr) -> _Fraction:
    match tree:
        case ast.Name(name):
            return _Fraction(named(name))
        case ast.Constant(int(number)):
            return _Fraction(number)
        case ast.UnaryOp(ast.USub(), operand):
            top, bottom = _value(operand)
            return _Fraction(-top, bottom)
        case ast.BinOp(ast.Name(name), ast.Pow(), ast.Constant(int(power))) if power <= _LARGEST_POWER:
            return _Fraction(product([named(name)] * power))
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return _OPERATORS[type(operator)](_value(left), _value(right))
        case ast.Call(ast.Name("IntTrueDiv"), [left, right], []):
            return _OPERATORS[ast.Div](_value(left), _value(right))
        case ast.Call(ast.Name(name), arguments, []) if name.lower() in _FUNCTIONS:
            return _Fraction(_FUNCTIONS[name.lower()](*map(_value, arguments)))
    raise ValueError("not arithmetic")
