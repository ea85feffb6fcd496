"""Dimensions, which are integers or expressions: making, combining, comparing and substituting them."""

from __future__ import annotations

import itertools
import keyword
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce

from onnxsmith._inference.expressions import (
    CACHE_SIZE,
    Atom,
    Kind,
    alone,
    anonymous,
    is_name,
    limited,
    nameless,
    new_atom,
    sole_atom,
    terms_of,
)
from onnxsmith._inference.expressions import Dim as Dim
from onnxsmith._inference.expressions import Expr as Expr
from onnxsmith._inference.expressions import at_least as at_least

PLACEHOLDER_PREFIX = "unk__"
"""With a number, the name under which a fresh dimension is written."""
_MOST_ARGUMENTS = 8  # of min, max and broadcasting, which compare each pair
_MOST_CASES = 128
_serials = itertools.count()


@lru_cache(CACHE_SIZE)
def named(name: str) -> Expr:
    """The dimension called `name`, which is only a label, whatever it looks like."""
    plain = name.isidentifier() and not keyword.iskeyword(name) and name not in ("min", "max")
    return new_atom(name if plain else repr(name), "name", name=name)


def fresh() -> Expr:
    """A dimension unlike any other. Rules call `node.fresh()`, which also tells the cache."""
    return new_atom(f"?{next(_serials):012}", "name")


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
    if left is right:
        return False
    if isinstance(left, int) or isinstance(right, int):
        return differ(left, right)
    if _may_be_any_size(left) and _may_be_any_size(right):
        return False
    if (is_name(left) and left.text not in right.text) or (is_name(right) and right.text not in left.text):
        return False
    if differ(left, right):
        return True
    shared = names_in(left) & names_in(right)
    return bool(shared) and differ(shifted(left - right, shared, 1), 0)


@lru_cache(CACHE_SIZE)
def broadcast_dim(left: Dim, right: Dim) -> Dim:
    """The size that two compatible sizes broadcast to. Either may turn out to be 1."""
    if isinstance(right, int):
        return left if right == 1 else right
    if isinstance(left, int):
        return right if left == 1 else left
    if left.text == right.text:
        return left
    if is_name(left) and is_name(right):
        return _broadcast_of([left, right] if left.text < right.text else [right, left])
    parts = sorted({*_arguments(left, "broadcast"), *_arguments(right, "broadcast")}, key=str)
    for part in () if all(map(is_name, parts)) else sorted(parts, key=_brevity, reverse=True):
        if any(other != part and _covers(other, part) for other in parts):
            parts.remove(part)
    return parts[0] if len(parts) == 1 else _broadcast_of(parts)


def _broadcast_of(parts: list[Dim]) -> Dim:
    listed = ", ".join(map(str, parts))
    # 0 against 1 gives 0, so the maximum alone would be false.
    text = f"max({listed})*min(1, {listed})"
    if len(parts) > _MOST_ARGUMENTS:
        return new_atom(nameless(text), "name")
    if "?" in text:
        return new_atom(nameless(text), "broadcast", tuple(parts))
    return (
        maximum(*parts)
        if all(at_least(part, 1) for part in parts)
        else limited(new_atom(text, "broadcast", tuple(parts)))
    )


def cap_on(size: Dim, capped: Dim) -> int | None:
    """The number `n` for which `capped` is `min(n, size)`, if there is one."""
    if isinstance(capped, int) or not capped.text.startswith("min("):
        return None
    match _arguments(capped, "min"):
        case [int(cap), other] if other == size:
            return cap
    return None


def simpler(left: Dim, right: Dim) -> Dim:
    """Of two dimensions known to be equal, the one that says more. Of two users' names, the first."""
    return left if left is right or isinstance(left, int) else min(left, right, key=_brevity)


def substitute(dim: Dim, values: Mapping[str, Dim]) -> Dim:
    """`dim` with each name or call whose text is in `values` replaced."""
    if isinstance(dim, int):
        return dim
    if dim.atom is not None:
        return _substitute_atom(dim.atom, values)
    return total(
        count * product(_substitute_atom(atom, values) for atom in monomial) for monomial, count in dim.terms.items()
    )


def shifted(dim: Dim, names: Iterable[str], by: int) -> Dim:
    """`dim` with `by` added to some of its names. Shifting by 1 lets proofs use that a name is positive."""
    return with_offsets(dim, dict.fromkeys(names, by))


def with_offsets(dim: Dim, offsets: Mapping[str, int]) -> Dim:
    """`dim` with a number added to each name whose text is in `offsets`."""
    return substitute(dim, {atom: alone(atom) + offsets[atom] for atom in _names(dim) if atom in offsets})


def divides_by_name(dim: Dim) -> bool:
    """Whether `dim` has a quotient whose divisor is no number."""
    return any(
        (atom.kind == "//" and isinstance(atom.arguments[1], Expr)) or any(map(divides_by_name, atom.arguments))
        for atom in itertools.chain.from_iterable(terms_of(dim))
    )


def is_case_of(case: Dim, dim: Dim) -> bool:
    """Whether `dim` becomes `case` when some of its `min`, `max` and broadcasts go one way."""
    pending, seen = [dim], {dim}
    for current in pending:
        if current == case:
            return True
        for choice in choices_in(current) if len(seen) < _MOST_CASES else ():
            ways = [*choice.arguments, maximum(*choice.arguments)] if choice.kind == "broadcast" else choice.arguments
            found = dict.fromkeys(substitute(current, {choice: way}) for way in ways)
            pending += (other for other in found if other not in seen)
            seen.update(found)
    return False


def choices_in(dim: Dim) -> Iterator[Atom]:
    """Each `min`, `max` and broadcast in `dim`, after those in its arguments."""
    for atom in itertools.chain.from_iterable(terms_of(dim)):
        for argument in atom.arguments:
            yield from choices_in(argument)
        if atom.arguments and atom.kind != "//":
            yield atom


def names_in(dim: Dim) -> set[str]:
    """The text of each name in `dim`, fresh ones too."""
    return {str(dim)} if is_name(dim) else set(_names(dim))


def _names(dim: Dim) -> Iterator[Atom]:
    for atom in itertools.chain.from_iterable(terms_of(dim)):
        if not atom.arguments:
            yield atom
        for argument in atom.arguments:
            yield from _names(argument)


def _brevity(dim: Dim) -> tuple[int, int, int]:
    return (0, 0, 0) if isinstance(dim, int) else (1, dim.text.count("?"), 0 if dim.name else len(dim.text))


def _covers(size: Dim, other: Dim) -> bool:
    """Whether `other` is 1 whenever `size` is, so that broadcasting them gives `size`."""
    if is_name(size) and str(size) not in str(other):
        return False
    if differ(size, 1):
        return True
    terms = terms_of(size)
    if len(terms) != 1:
        return False
    return substitute(other, dict.fromkeys(next(iter(terms)), 1)) == 1


def _substitute_atom(atom: Atom, values: Mapping[str, Dim]) -> Dim:
    if atom in values:
        return values[atom]
    if not atom.arguments:
        return alone(atom)
    first, *rest = [substitute(argument, values) for argument in atom.arguments]
    if atom.kind == "//":
        return new_atom(nameless(atom), "opaque") if rest[0] == 0 else first // rest[0]
    if atom.kind == "broadcast":
        return reduce(broadcast_dim, rest, first)
    return _extreme(atom.kind, (first, *rest))


def _may_be_any_size(dim: Dim) -> bool:
    """Whether `dim` is a size or a bare one: the commonest case, in which there is nothing to prove."""
    return dim >= 0 if isinstance(dim, int) else dim.atom is not None and dim.floor == 0


def _arguments(dim: Dim, kind: Kind) -> tuple[Dim, ...]:
    atom = sole_atom(dim)
    return atom.arguments if atom is not None and atom.kind == kind else (dim,)


@lru_cache(CACHE_SIZE)
def _extreme(kind: Kind, dims: tuple[Dim, ...]) -> Dim:
    parts = sorted({part for dim in dims for part in _arguments(dim, kind)}, key=str)
    for part in sorted(parts, key=_brevity, reverse=True):
        if any(
            other != part and (at_least(other, part) if kind == "max" else at_least(part, other)) for other in parts
        ):
            parts.remove(part)
    if len(parts) == 1:
        return parts[0]
    call = new_atom(f"{kind}({', '.join(map(str, parts))})", kind, tuple(parts))
    return limited(call) if len(parts) <= _MOST_ARGUMENTS else anonymous(call)
