"""What the nodes so far have shown of the sizes: the model does not run unless it holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TypeGuard

from onnxsmith._inference.dims import Dim, Expr, at_least, choices_in, maximum, names_in, substitute, with_offsets
from onnxsmith._inference.values import TensorType, ValueType

_MOST_BOUNDS = 256  # each new one copies the others
_MOST_MARGINS = 16  # each proof tries them all


class Facts:
    """Bounds on the sizes. They never change, so a branch's own facts end with its frame."""

    def __init__(self, least: Mapping[str, int], margins: tuple[Expr, ...] = ()) -> None:
        self._least = least
        """The least size of some names."""
        self._margins = margins
        """Other expressions that are never negative, such as `1024 - past - seq`."""
        self._names = set(least).union(*map(names_in, margins))
        self._simplified: dict[Expr, Dim] = {}

    def learning(self, margin: Dim) -> Facts:
        """These facts, and that `margin` is never negative; the same object if that is nothing new."""
        if isinstance(margin, int) or "?" in margin.text or (margin.floor is not None and margin.floor >= 0):
            return self
        if bounds := dict(_bounds(margin, 0)):
            found = {name: bound for name, bound in bounds.items() if bound > self._least.get(name, 0)}
            has_room = len(self._least) < _MOST_BOUNDS
            return Facts({**self._least, **found}, self._margins) if found and has_room else self
        if len(self._margins) >= _MOST_MARGINS or self.at_least(margin, 0):
            return self
        return Facts(self._least, (*self._margins, margin))

    def at_least(self, left: Dim, right: Dim) -> bool:
        """Whether `left >= right` can be proved of every run."""
        if at_least(left, right):
            return True
        if self is NO_FACTS or isinstance(gap := left - right, int) or self._names.isdisjoint(names_in(gap)):
            return False
        # Proofs know only that a name is not negative, so each is counted from its least size.
        gaps = (gap, *(gap - margin for margin in self._margins))
        return any(at_least(with_offsets(rest, self._least), 0) for rest in gaps)

    def simplified(self, dim: Dim) -> Dim:
        """`dim` without the `min` and `max` whose outcome is known."""
        if self is NO_FACTS or isinstance(dim, int) or not _has_choice(dim):
            return dim
        if dim not in self._simplified:
            outcomes: dict[str, Dim] = {}
            for choice in choices_in(dim):
                if choice not in outcomes:
                    arguments = [substitute(argument, outcomes) for argument in choice.arguments]
                    if (outcome := self._outcome(choice.kind, arguments)) is not None:
                        outcomes[choice] = outcome
            self._simplified[dim] = substitute(dim, outcomes) if outcomes else dim
        return self._simplified[dim]

    def applied(self, value: TensorType) -> TensorType:
        """A tensor with its dimensions and contents simplified."""
        dtype, dims, contents = value
        contents = contents and tuple(self.simplified(part) if isinstance(part, Expr) else part for part in contents)
        return TensorType(dtype, dims and tuple(map(self.simplified, dims)), contents)

    def _outcome(self, kind: str, arguments: list[Dim]) -> Dim | None:
        """The argument that a `min`, a `max` or a broadcast gives, if that is known."""
        for argument in arguments:
            if kind == "broadcast":
                is_taken = self.at_least(argument, 2)
            elif kind == "max":
                is_taken = all(self.at_least(argument, other) for other in arguments)
            else:
                is_taken = all(self.at_least(other, argument) for other in arguments)
            if is_taken:
                return argument
        return None


NO_FACTS = Facts({})


def unless_empty(dim: Dim) -> Dim:
    """What `dim` is while none of its names is 0."""
    return Facts(dict.fromkeys(names_in(dim), 1)).simplified(dim)


def tidied_size(size: Dim) -> Dim:
    """A size without the cases that it makes for names that are 0, if it comes to the same there."""
    if isinstance(size, int) or not _has_choice(size):
        return size
    usual = unless_empty(size)
    for candidate in (usual, maximum(usual, 0)):
        if all(substitute(size, {name: 0}) == substitute(candidate, {name: 0}) for name in names_in(size)):
            return candidate
    return size


def may_simplify(value: ValueType | None) -> TypeGuard[TensorType]:
    """Whether a type has a `min` or `max` that facts might decide."""
    if type(value) is TensorType and value.dims is not None:
        for part in value.dims + value.contents if value.contents else value.dims:
            if type(part) is Expr and _has_choice(part):
                return True
    return False


def _has_choice(dim: Expr) -> bool:
    return "min(" in dim.text or "max(" in dim.text


def _bounds(dim: Dim, least: int) -> Iterator[tuple[str, int]]:
    """The least size of names, given that of `dim`. Only a single term besides a number says anything."""
    if isinstance(dim, int):
        return
    (monomial, count), *others = [(monomial, count) for monomial, count in dim.terms.items() if monomial]
    if others or count < 0 or len(monomial) > 1:
        return
    atom, least = monomial[0], -((dim.terms.get((), 0) - least) // count)
    if atom.kind == "name":
        yield str(atom), least
    elif atom.kind == "min":
        for argument in atom.arguments:
            yield from _bounds(argument, least)
    elif atom.kind == "//" and isinstance(divisor := atom.arguments[1], int):
        yield from _bounds(atom.arguments[0], least * divisor)
