"""Dimensions: integers, or polynomials over names and `//`, `min` and `max`, in one canonical form.

A name stands for a size, so it is never negative. An expression may be.
"""

from __future__ import annotations

import itertools
import keyword
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from typing import Literal, TypeAlias

from onnxsmith._limits import MAX_EXPRESSION_LENGTH

_Kind: TypeAlias = Literal["name", "opaque", "//", "min", "max", "broadcast"]
FRESH = re.compile(r"\?\w+")
"""Finds the fresh dimensions in an expression's text."""
_CACHE_SIZE = 8192
_PROOF_DEPTH = 4  # case splits tried for a bound; the work is exponential in this
_MOST_ARGUMENTS = 8  # of min, max and broadcasting, which compare each pair
_SIZES = ("name", "broadcast")
_serials = itertools.count()


class _Atom(str):
    """A factor that is no sum or product. It is its own text, so it hashes and sorts at C speed."""

    __slots__ = ("arguments", "kind", "name")
    kind: _Kind
    arguments: tuple[Dim, ...]
    name: str | None


_Monomial: TypeAlias = tuple[_Atom, ...]
_Terms: TypeAlias = Mapping[_Monomial, int]


class Expr:
    """A dimension that is not a plain integer. `==` compares forms: unequal ones may still agree.

    In `text`, a fresh dimension reads `?` and a number, and a name that is no identifier is quoted.
    """

    __slots__ = ("_hash", "atom", "floor", "terms", "text")

    def __init__(self, terms: _Terms, text: str, atom: _Atom | None, floor: int | None) -> None:
        self.terms = terms
        self.text = text
        self.atom = atom  # set if the expression is nothing else
        self.floor = floor  # set for a number plus products of sizes, whose bounds need no proof
        self._hash = hash(text)

    @property
    def name(self) -> str | None:
        """The user's name, if the expression is just that."""
        return None if self.atom is None else self.atom.name

    @property
    def is_fresh(self) -> bool:
        """Whether this is a bare dimension that nobody has named."""
        return self.text[0] == "?" and self.text[1:].isalnum()

    def __hash__(self) -> int:
        return self._hash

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


@lru_cache(_CACHE_SIZE)
def named(name: str) -> Expr:
    """The dimension called `name`, which is only a label, whatever it looks like."""
    plain = name.isidentifier() and not keyword.iskeyword(name) and name not in ("min", "max")
    return _factor(name if plain else repr(name), "name", name=name)


def fresh() -> Expr:
    """A dimension unlike any other. Rules call `node.fresh()`, which also tells the cache."""
    return _factor(f"?{next(_serials):012}", "name")


def product(dims: Iterable[Dim]) -> Dim:
    """The product of `dims`; 1 for none."""
    result: Dim = 1
    for dim in dims:
        result = result * dim
    return result


def total(dims: Iterable[Dim]) -> Dim:
    """The sum of `dims`; 0 for none."""
    result: Dim = 0
    for dim in dims:
        result = result + dim
    return result


def ceil_div(dividend: Dim, divisor: Dim) -> Dim:
    """The quotient, rounded up."""
    if isinstance(divisor, int) and divisor > 0:
        return (dividend + divisor - 1) // divisor  # the form that window sizes take
    return -(-dividend // divisor)


def minimum(*dims: Dim) -> Dim:
    """The least of `dims`."""
    return _extreme("min", dims)


def maximum(*dims: Dim) -> Dim:
    """The greatest of `dims`."""
    return _extreme("max", dims)


def at_least(left: Dim, right: Dim) -> bool:
    """Whether `left >= right` can be proved. False does not mean less."""
    if isinstance(right, int):
        least = left if isinstance(left, int) else left.floor
        if least is not None:
            return least >= right
    elif right.floor is not None and (isinstance(left, int) or (_is_name(left) and str(left) not in right.text)):
        return False
    return _lower_bound(left - right, _PROOF_DEPTH) >= 0


def differ(left: Dim, right: Dim) -> bool:
    """Whether `left != right` can be proved."""
    if isinstance(left, int) and isinstance(right, int):
        return left != right
    if left == right or (_may_be_any_size(left) and _may_be_any_size(right)):
        return False
    gap = left - right
    if isinstance(gap, int):
        return gap != 0
    step = math.gcd(*(count for monomial, count in gap.terms.items() if monomial))
    return gap.terms.get((), 0) % step != 0 or at_least(gap, 1) or at_least(-1, gap)


def contradict(left: Dim, right: Dim) -> bool:
    """Like `differ`, but also of two that agree only when something is empty, such as `N` and `2*N`."""
    if differ(left, right):
        return True
    if isinstance(left, int) or isinstance(right, int):
        return False
    shared = names_in(left) & names_in(right)
    return bool(shared) and differ(shifted(left - right, shared, 1), 0)


@lru_cache(_CACHE_SIZE)
def broadcast_dim(left: Dim, right: Dim) -> Dim:
    """The size that two compatible sizes broadcast to. Either may turn out to be 1."""
    if left == right or right == 1:
        return left
    if left == 1 or isinstance(right, int):
        return right
    if isinstance(left, int):
        return left
    parts = sorted({*_arguments(left, "broadcast"), *_arguments(right, "broadcast")}, key=str)
    for part in () if all(map(_is_name, parts)) else sorted(parts, key=_brevity, reverse=True):
        if any(other != part and _covers(other, part) for other in parts):
            parts.remove(part)
    if len(parts) == 1:
        return parts[0]
    listed = ", ".join(map(str, parts))
    # 0 against 1 gives 0, so the maximum alone would be false.
    text = f"max({listed})*min(1, {listed})"
    if len(parts) > _MOST_ARGUMENTS:
        return _factor(_nameless(text), "name")
    if "?" in text:
        return _factor(_nameless(text), "broadcast", tuple(parts))
    return (
        maximum(*parts)
        if all(at_least(part, 1) for part in parts)
        else _limited(_factor(text, "broadcast", tuple(parts)))
    )


def simpler(left: Dim, right: Dim) -> Dim:
    """Of two dimensions known to be equal, the one that says more."""
    return left if isinstance(left, int) else min(left, right, key=_brevity)


def substitute(dim: Dim, values: Mapping[str, Dim]) -> Dim:
    """`dim` with each name whose text is in `values` replaced."""
    if isinstance(dim, int):
        return dim
    return total(
        count * product(_substitute_atom(atom, values) for atom in monomial) for monomial, count in dim.terms.items()
    )


def shifted(dim: Dim, names: Iterable[str], by: int) -> Dim:
    """`dim` with `by` added to some of its names. Shifting by 1 lets proofs use that a name is positive."""
    chosen = set(names)
    return substitute(dim, {atom: _alone(atom) + by for atom in _names(dim) if atom in chosen})


def names_in(dim: Dim) -> set[str]:
    """The text of each name in `dim`, fresh ones too."""
    return set(_names(dim))


def _names(dim: Dim) -> Iterator[_Atom]:
    for atom in itertools.chain.from_iterable(_terms(dim)):
        if not atom.arguments:
            yield atom
        for argument in atom.arguments:
            yield from _names(argument)


def _alone(atom: _Atom) -> Expr:
    return Expr({(atom,): 1}, str(atom), atom, 0 if atom.kind in _SIZES else None)


def _nameless(text: str) -> str:
    """The text of a fresh dimension that is the same for the same `text`."""
    from hashlib import blake2b  # slow to import, and seldom needed

    return "?x" + blake2b(text.encode(), digest_size=10).hexdigest()


def _brevity(dim: Dim) -> tuple[int, int, int]:
    return (0, 0, 0) if isinstance(dim, int) else (1, dim.text.count("?"), len(dim.text))


def _covers(size: Dim, other: Dim) -> bool:
    """Whether `other` is 1 whenever `size` is, so that broadcasting them gives `size`."""
    if _is_name(size) and str(size) not in str(other):
        return False
    if differ(size, 1):
        return True
    terms = _terms(size)
    if len(terms) != 1:
        return False
    return substitute(other, dict.fromkeys(next(iter(terms)), 1)) == 1


def _substitute_atom(atom: _Atom, values: Mapping[str, Dim]) -> Dim:
    if not atom.arguments:
        return values.get(atom, _alone(atom))
    first, *rest = (substitute(argument, values) for argument in atom.arguments)
    if atom.kind == "//":
        return _factor(_nameless(atom), "opaque") if rest[0] == 0 else first // rest[0]
    if atom.kind == "broadcast":
        return reduce(broadcast_dim, rest, first)
    return _extreme(atom.kind, (first, *rest))


def _factor(text: str, kind: _Kind, arguments: tuple[Dim, ...] = (), name: str | None = None) -> Expr:
    atom = _Atom(text)
    atom.kind, atom.arguments, atom.name = kind, arguments, name
    return _alone(atom)


def _terms(dim: Dim) -> _Terms:
    return dim.terms if isinstance(dim, Expr) else {(): dim}


def _sole_atom(dim: Dim) -> _Atom | None:
    return None if isinstance(dim, int) else dim.atom


def _may_be_any_size(dim: Dim) -> bool:
    """Whether `dim` is a size or a bare one: the commonest case, in which there is nothing to prove."""
    return dim >= 0 if isinstance(dim, int) else dim.atom is not None and dim.floor == 0


def _is_name(dim: Dim) -> bool:
    return isinstance(dim, Expr) and dim.atom is not None and dim.atom.kind == "name"


def _arguments(dim: Dim, kind: _Kind) -> tuple[Dim, ...]:
    atom = _sole_atom(dim)
    return atom.arguments if atom is not None and atom.kind == kind else (dim,)


def _limited(expression: Expr) -> Expr:
    """Past the limit an expression becomes a nameless quantity, the same for the same expression."""
    return expression if len(expression.text) <= MAX_EXPRESSION_LENGTH else _anonymous(expression)


def _anonymous(expression: Expr) -> Expr:
    return _factor(_nameless(expression.text), "name" if _term_bound(expression) >= 0 else "opaque")


def _polynomial(terms: _Terms) -> Dim:
    constant = terms.get((), 0)
    order = [(count < 0, -len(monomial), monomial, count) for monomial, count in terms.items() if count]
    if len(order) == bool(constant):
        return constant
    if len(order) == 1 and order[0][1] == -1 and order[0][3] == 1:
        return _alone(order[0][2][0])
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
    return _limited(Expr(kept, text, None, constant if is_plain else None))


@lru_cache(_CACHE_SIZE)
def _add(left: Expr, right: Dim, sign: int = 1) -> Dim:
    terms = dict(left.terms)
    for monomial, count in _terms(right).items():
        terms[monomial] = terms.get(monomial, 0) + sign * count
    return _polynomial(terms)


@lru_cache(_CACHE_SIZE)
def _multiply(left: Expr, right: Dim) -> Dim:
    terms: dict[_Monomial, int] = {}
    for (first, a), (second, b) in itertools.product(left.terms.items(), _terms(right).items()):
        monomial = tuple(sorted(first + second))
        terms[monomial] = terms.get(monomial, 0) + a * b
    return _polynomial(terms)


@lru_cache(_CACHE_SIZE)
def _divide(dividend: Dim, divisor: Dim) -> Dim:
    if isinstance(divisor, int):
        if divisor < 0:
            return -dividend // -divisor
        return _divide_by_number(_terms(dividend), divisor)
    content = math.gcd(*divisor.terms.values())
    exact = _exact_quotient(dividend, _scaled_down(divisor.terms, content))
    if exact is not None:
        return exact // content
    shared = reduce(Counter.__and__, map(Counter, [*_terms(dividend), *divisor.terms]))
    common = _polynomial({tuple(shared.elements()): math.gcd(content, *_terms(dividend).values())})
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
        atom = _sole_atom(dim)
        simple = isinstance(dim, int) or (atom is not None and atom.kind not in ("//", "broadcast"))
        return str(dim) if simple and str(dim)[0] != "-" else f"({dim!s})"

    return _limited(_factor(f"{operand(dividend)}//{operand(divisor)}", "//", (dividend, divisor)))


def _exact_quotient(dividend: Dim, divisor: Dim) -> Dim | None:
    """Long division of polynomials; None if something is left over."""

    def leading(terms: _Terms) -> _Monomial:
        return max(terms, key=lambda monomial: (len(monomial), monomial[::-1]))

    by = _terms(divisor)
    lead = leading(by)
    rest = {monomial: count for monomial, count in _terms(dividend).items() if count}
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


@lru_cache(_CACHE_SIZE)
def _extreme(kind: _Kind, dims: tuple[Dim, ...]) -> Dim:
    parts = sorted({part for dim in dims for part in _arguments(dim, kind)}, key=str)
    for part in sorted(parts, key=_brevity, reverse=True):
        if any(
            other != part and (at_least(other, part) if kind == "max" else at_least(part, other)) for other in parts
        ):
            parts.remove(part)
    if len(parts) == 1:
        return parts[0]
    call = _factor(f"{kind}({', '.join(map(str, parts))})", kind, tuple(parts))
    return _limited(call) if len(parts) <= _MOST_ARGUMENTS else _anonymous(call)


@lru_cache(_CACHE_SIZE)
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
    terms = _terms(dim)
    signs = (count > 0 and all(map(_never_negative, term)) for term, count in terms.items() if term)
    return terms.get((), 0) if all(signs) else -math.inf


@lru_cache(_CACHE_SIZE)
def _never_negative(atom: _Atom) -> bool:
    if not atom.arguments or atom.kind == "broadcast":
        return atom.kind != "opaque"
    holds = any if atom.kind == "max" else all
    return holds(at_least(argument, 0) for argument in atom.arguments)
