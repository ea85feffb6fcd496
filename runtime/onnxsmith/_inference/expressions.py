"""Polynomials over names and `//`, `min` and `max`: their one canonical form, their arithmetic and their bounds.

A name stands for a size, so it is never negative. An expression may be.
"""

from __future__ import annotations

import itertools
import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Literal, TypeAlias

from onnxsmith._core.limits import MAX_EXPRESSION_LENGTH

Kind: TypeAlias = Literal["name", "opaque", "//", "min", "max", "broadcast"]
FRESH = re.compile(r"\?\w+")
"""Finds the fresh dimensions in an expression's text."""
CACHE_SIZE = 8192
_PROOF_DEPTH = 4  # case splits tried for a bound; the work is exponential in this
_SIZES = ("name", "broadcast")


class Atom(str):
    """A factor that is no sum or product. It is its own text, so it hashes and sorts at C speed."""

    __slots__ = ("arguments", "kind", "name")
    kind: Kind
    arguments: tuple[Dim, ...]
    name: str | None


_Monomial: TypeAlias = tuple[Atom, ...]
_Terms: TypeAlias = Mapping[_Monomial, int]


class Expr:
    """A dimension that is not a plain integer. `==` compares forms: unequal ones may still agree.

    In `text`, a fresh dimension reads `?` and a number, and a name that is no identifier is quoted.
    """

    __slots__ = ("_terms", "atom", "floor", "name", "text")

    def __init__(self, terms: _Terms | None, text: str, atom: Atom | None, floor: int | None) -> None:
        self._terms = terms
        self.text = text
        self.atom = atom  # set if the expression is nothing else
        self.name = None if atom is None else atom.name  # the user's name, if the expression is just that
        self.floor = floor  # set for a number plus products of sizes, whose bounds need no proof

    @property
    def terms(self) -> _Terms:
        """The coefficient of each product of atoms. Most lone atoms never need theirs."""
        if self._terms is None:
            self._terms = {(self.atom,): 1} if self.atom else {}
        return self._terms

    @property
    def is_fresh(self) -> bool:
        """Whether this is a bare dimension that nobody has named."""
        return self.text[0] == "?" and self.text[1:].isalnum()

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and self.text == other.text

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        """The form for messages, where the numbers of fresh dimensions would mean nothing."""
        return FRESH.sub("?", self.text)

    def __format__(self, spec: str) -> str:
        return format(repr(self), spec)

    def __add__(self, other: Dim) -> Dim:
        return self if other == 0 else _add(self, other)

    def __mul__(self, other: Dim) -> Dim:
        return self if other == 1 else _multiply(self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Dim:
        return _multiply(self, -1)

    def __sub__(self, other: Dim) -> Dim:
        return self if other == 0 else _add(self, other, -1)

    def __rsub__(self, other: int) -> Dim:
        return -self + other

    def __floordiv__(self, other: Dim) -> Dim:
        return self if other == 1 else _divide(self, other)

    def __rfloordiv__(self, other: int) -> Dim:
        return _divide(other, self)

    def __mod__(self, other: Dim) -> Dim:
        return self - other * (self // other)

    def __rmod__(self, other: int) -> Dim:
        return other - self * (other // self)


Dim: TypeAlias = int | Expr


def at_least(left: Dim, right: Dim) -> bool:
    """Whether `left >= right` can be proved. False does not mean less."""
    if isinstance(right, int):
        least = left if isinstance(left, int) else left.floor
        if least is not None:
            return least >= right
    elif right.floor is not None and (isinstance(left, int) or (is_name(left) and str(left) not in right.text)):
        return False
    return _lower_bound(left - right, _PROOF_DEPTH) >= 0


def alone(atom: Atom) -> Expr:
    return Expr(None, str(atom), atom, 0 if atom.kind in _SIZES else None)


def nameless(text: str) -> str:
    """The text of a fresh dimension that is the same for the same `text`."""
    import hashlib  # slow to import, and seldom needed

    return "?x" + hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def new_atom(text: str, kind: Kind, arguments: tuple[Dim, ...] = (), name: str | None = None) -> Expr:
    atom = Atom(text)
    atom.kind, atom.arguments, atom.name = kind, arguments, name
    return Expr(None, text, atom, 0 if kind in _SIZES else None)


def terms_of(dim: Dim) -> _Terms:
    return dim.terms if isinstance(dim, Expr) else {(): dim}


def sole_atom(dim: Dim) -> Atom | None:
    return None if isinstance(dim, int) else dim.atom


def is_name(dim: Dim) -> bool:
    return isinstance(dim, Expr) and dim.atom is not None and dim.atom.kind == "name"


def limited(expression: Expr) -> Expr:
    """Past the limit an expression becomes a nameless quantity, the same for the same expression."""
    return expression if len(expression.text) <= MAX_EXPRESSION_LENGTH else anonymous(expression)


def anonymous(expression: Expr) -> Expr:
    return new_atom(nameless(expression.text), "name" if _term_bound(expression) >= 0 else "opaque")


def _polynomial(terms: _Terms) -> Dim:
    constant = terms.get((), 0)
    order = [(count < 0, -len(monomial), monomial, count) for monomial, count in terms.items() if count]
    if len(order) == bool(constant):
        return constant
    if len(order) == 1 and order[0][1] == -1 and order[0][3] == 1:
        return alone(order[0][2][0])
    order.sort()
    text, kept, is_plain = "", {}, True
    for is_negative, _, monomial, count in order:
        kept[monomial] = count
        bare = len(monomial) == 1 and (count == 1 or (count == -1 and text))
        factors = [] if monomial and abs(count) == 1 else [str(abs(count))]
        for atom in monomial:
            factors.append(f"({atom})" if atom.kind == "//" and not bare else atom)
            is_plain = is_plain and not is_negative and atom.kind in _SIZES
        text += ((" - " if text else "-") if is_negative else (" + " if text else "")) + "*".join(factors)
    return limited(Expr(kept, text, None, constant if is_plain else None))


@lru_cache(CACHE_SIZE)
def _add(left: Expr, right: Dim, sign: int = 1) -> Dim:
    terms = dict(left.terms)
    for monomial, count in terms_of(right).items():
        terms[monomial] = terms.get(monomial, 0) + sign * count
    return _polynomial(terms)


@lru_cache(CACHE_SIZE)
def _multiply(left: Expr, right: Dim) -> Dim:
    terms: dict[_Monomial, int] = {}
    for (first, a), (second, b) in itertools.product(left.terms.items(), terms_of(right).items()):
        monomial = tuple(sorted(first + second))
        terms[monomial] = terms.get(monomial, 0) + a * b
    return _polynomial(terms)


@lru_cache(CACHE_SIZE)
def _divide(dividend: Dim, divisor: Dim) -> Dim:
    if isinstance(divisor, int):
        if divisor < 0:
            return -dividend // -divisor
        return _divide_by_number(terms_of(dividend), divisor)
    content = math.gcd(*divisor.terms.values())
    exact = _exact_quotient(dividend, _scaled_down(divisor.terms, content))
    if exact is not None:
        return exact // content
    shared = reduce(Counter.__and__, map(Counter, [*terms_of(dividend), *divisor.terms]))
    common = _polynomial({tuple(shared.elements()): math.gcd(content, *terms_of(dividend).values())})
    if common != 1:
        top, bottom = _exact_quotient(dividend, common), _exact_quotient(divisor, common)
        if top is not None and bottom is not None:
            return top // bottom
    return _quotient(dividend, divisor)


def _scaled_down(terms: _Terms, divisor: int) -> Dim:
    return _polynomial({monomial: count // divisor for monomial, count in terms.items()})


def _divide_by_number(terms: _Terms, divisor: int) -> Dim:
    whole = _scaled_down(terms, divisor)
    left_over = {monomial: count % divisor for monomial, count in terms.items()}
    common = math.gcd(divisor, *(count for monomial, count in left_over.items() if monomial))
    rest, divisor = _scaled_down(left_over, common), divisor // common
    if isinstance(rest, int):
        return whole + rest // divisor
    for monomial, count in rest.terms.items():
        if count == 1 and len(monomial) == 1 and monomial[0].kind == "//":
            inner, by = monomial[0].arguments
            if isinstance(by, int):  # (p//m + r)//k is (p + m*r)//(m*k)
                return whole + (inner + by * _without(rest, monomial)) // (by * divisor)
    return whole + _quotient(rest, divisor)


def _quotient(dividend: Dim, divisor: Dim) -> Dim:
    def operand(dim: Dim) -> str:
        atom = sole_atom(dim)
        simple = isinstance(dim, int) or (atom is not None and atom.kind not in ("//", "broadcast"))
        return str(dim) if simple and str(dim)[0] != "-" else f"({dim!s})"

    return limited(new_atom(f"{operand(dividend)}//{operand(divisor)}", "//", (dividend, divisor)))


def _exact_quotient(dividend: Dim, divisor: Dim) -> Dim | None:
    """Long division of polynomials; None if something is left over."""

    def leading(terms: _Terms) -> _Monomial:
        return max(terms, key=lambda monomial: (len(monomial), monomial[::-1]))

    by = terms_of(divisor)
    lead = leading(by)
    rest = {monomial: count for monomial, count in terms_of(dividend).items() if count}
    quotient: dict[_Monomial, int] = {}
    while rest:
        top = leading(rest)
        factor = tuple((Counter(top) - Counter(lead)).elements())
        times, remainder = divmod(rest[top], by[lead])
        if remainder or len(factor) + len(lead) != len(top) or len(quotient) > len(str(dividend)):
            return None
        quotient[factor] = times
        for monomial, count in by.items():
            term = tuple(sorted(factor + monomial))
            rest[term] = rest.get(term, 0) - times * count
            if not rest[term]:
                del rest[term]
    return _polynomial(quotient)


def _without(expression: Expr, dropped: _Monomial) -> Dim:
    return _polynomial({**expression.terms, dropped: 0})


@lru_cache(CACHE_SIZE)
def _lower_bound(dim: Dim, depth: int) -> float:
    """A number that `dim` is never below. Opens one call at a time so that names can cancel."""
    if isinstance(dim, int):
        return dim
    bound = _term_bound(dim)
    calls = [monomial for monomial in dim.terms if len(monomial) == 1 and monomial[0].arguments]
    if not depth or not calls:
        return bound
    monomial = max(calls, key=lambda call: len(call[0]))
    atom, count, rest = monomial[0], dim.terms[monomial], _without(dim, monomial)
    if atom.kind == "//":
        inner, by = atom.arguments
        if isinstance(by, Expr):
            return bound
        scaled = _lower_bound(by * rest + count * (inner - (by - 1) * (count > 0)), depth - 1)
        return bound if scaled == -math.inf else max(bound, -(-scaled // by))
    cases = [_lower_bound(rest + count * argument, depth - 1) for argument in atom.arguments]
    all_hold = atom.kind == ("max" if count > 0 else "min")
    return max(bound, max(cases) if all_hold else min(cases))


def _term_bound(dim: Dim) -> float:
    """A lower bound from the signs of the terms alone."""
    terms = terms_of(dim)
    signs = (count > 0 and all(map(_never_negative, term)) for term, count in terms.items() if term)
    return terms.get((), 0) if all(signs) else -math.inf


@lru_cache(CACHE_SIZE)
def _never_negative(atom: Atom) -> bool:
    if not atom.arguments or atom.kind == "broadcast":
        return atom.kind != "opaque"
    holds = any if atom.kind == "max" else all
    return holds(at_least(argument, 0) for argument in atom.arguments)
