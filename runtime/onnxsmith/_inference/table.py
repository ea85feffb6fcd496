"""Numbers for value types, so that the pass over the nodes hashes only small integers."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeAlias

from onnxsmith._inference.declarations import Declarations
from onnxsmith._inference.dims import Dim, fresh
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.facts import may_simplify
from onnxsmith._inference.merging import (
    agree,
    core_tensor,
    fresh_names_of,
    instantiate,
    map_tensor,
    merge_known,
    names_of,
    same_kind,
    without_shape,
)
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.protos import bare_type, declared_type
from onnxsmith._inference.values import VARIES, TensorType, ValueType

Declared: TypeAlias = dict[str, tuple[int, ...]]

UNKNOWN = 0
ABSENT = 1
"""An optional input that is left out."""


class TypeTable:
    """The distinct value types of one inference. Without `shapes`, it keeps element types only."""

    def __init__(self, *, shapes: bool) -> None:
        self.types: list[ValueType | None] = [None, None]
        self.bare = [UNKNOWN, ABSENT]
        """For each number, one that stands for the same type whatever its shape."""
        self.undecided: dict[int, TensorType] = {}
        """The types that facts might simplify."""
        self.settlements: dict[tuple[Sequence[int], tuple[int, ...]], int] = {}
        """What a node's one output becomes with its declarations, where those have been examined and agree."""
        self.verdicts = Declarations()
        self._shapes = shapes
        self._has_interface = False
        self._first_of_type: dict[Hashable, int] = {}
        self._numbers: dict[ValueType | None, int] = {None: UNKNOWN}
        self._declared: dict[bytes, tuple[int, ...]] = {}
        """Each declared type as the one claim of a value, which the values of that type share."""
        self._merged: dict[tuple[int, int], tuple[int, bool]] = {}

    def number(self, value: ValueType | None) -> int:
        """The number of a type."""
        if not self._shapes and not (type(value) is TensorType and value.dims is value.contents is None):
            value = without_shape(value)
        count = len(self.types)
        number = self._numbers.setdefault(value, count)
        if number == count:
            self.types.append(value)
            kind = value.dtype if type(value) is TensorType else without_shape(value)
            self.bare.append(self._first_of_type.setdefault(kind, number))
            if may_simplify(value):
                self.undecided[number] = value
        return number

    def both(self, first: int, second: int) -> int:
        """All that two types say of one value. The first wins a conflict."""
        return second if first == UNKNOWN else self.number(merge_known(self.types[first], self.types[second]))

    def has_new_sizes(self, outputs: Iterable[int], inputs: Iterable[int]) -> bool:
        """Whether some fresh dimension is in the `outputs` alone."""
        made = fresh_names_of(map(self.types.__getitem__, outputs))
        return bool(made and made - fresh_names_of(map(self.types.__getitem__, inputs)))

    def declared_names(self) -> set[str]:
        """Every word in the declared dimensions."""
        names = names_of(self.types[number] for (number,) in self._declared.values())
        return set(re.findall(r"\w+", " ".join(names)))

    def declarations(self, names: Sequence[str], types: Sequence[bytes]) -> Declared:
        """The numbers of the serialized `types` that are stated for each name."""
        known = self._declared
        for encoded in dict.fromkeys(types):
            if encoded not in known:
                known[encoded] = (self.number(declared_type(encoded) if self._shapes else bare_type(encoded)),)
        declared = dict(zip(names, map(known.__getitem__, types), strict=True))
        if len(declared) == len(names):
            return declared
        claims: dict[str, list[int]] = {}
        for name, encoded in zip(names, types, strict=True):
            claims.setdefault(name, []).extend(known[encoded])
        return dict(zip(claims, map(tuple, claims.values()), strict=True))

    def set_interface(self, inputs: Iterable[int], outputs: Iterable[str]) -> None:
        """Give the types of the main graph's inputs, and the names of its outputs."""
        self.verdicts.input_names = names_of(map(self.types.__getitem__, inputs)) - {VARIES.text}
        self.verdicts.output_values = set(outputs)
        self._has_interface = True
        self._forget_merges()

    def _forget_merges(self) -> None:
        self._merged.clear()
        self.settlements.clear()

    def settled_output(self, name: str, number: int, claims: tuple[int, ...], findings: list[Finding]) -> int:
        """Like `settled`, for a node's output in the main graph, whose declarations may show signs of an edit."""
        verdicts = self.verdicts
        if len(claims) == 1 and verdicts.adds_nothing(self.types[number], self.types[claims[0]]):
            self.settlements[(number,), claims] = number
            return number
        is_output, was_edited = name in verdicts.output_values, verdicts.edited
        for claim in claims:
            if claim != number:
                verdicts.examine(self.types[number], self.types[claim], is_output=is_output)
        if verdicts.edited != was_edited:
            self._forget_merges()
        result = self.settled(name, number, claims, findings)
        if not is_output and len(claims) == 1 and self._merged.get((number, claims[0])) == (result, True):
            self.settlements[(number,), claims] = result
        return result

    def settled(self, name: str, number: int, claims: Iterable[int], findings: list[Finding]) -> int:
        """A value's type merged with its declarations. Those that cannot be right are added to `findings`."""
        for claim in claims:
            merged, agrees = self._merged.get((number, claim)) or self._merge(number, claim)
            if not agrees:
                findings.append(_conflict(name, self.types[claim], self.types[number]))
            number = merged
        return number

    def _merge(self, inferred: int, declared: int) -> tuple[int, bool]:
        left, right = self.types[inferred], self.types[declared]
        if not self._shapes and inferred in (UNKNOWN, declared):
            return declared, True
        both = merge_known(left, right, self.verdicts.flowing)
        if self._has_interface and ((core := core_tensor(left)) is None or core.dims is None):
            both = map_tensor(both, lambda core: core.with_shape(core.dims and map(self.verdicts.alone, core.dims)))
        value = instantiate(both, fresh)
        result = inferred if value == left else self.number(value), agree(left, right)
        if value == both:
            self._merged[inferred, declared] = result
        return result


def _conflict(name: str, stated: ValueType | None, found: ValueType | None) -> Finding:
    unnamed = map_tensor(stated, lambda core: core.with_shape(core.dims and map(_number_or_open, core.dims)))
    kind = "naming" if agree(unnamed, found) else "declaration"
    message = f"{name!r} is declared {describe(stated)}, but is {describe(found)}"
    return Finding(kind, message, name, same_kind(stated, found))


def _number_or_open(dim: Dim) -> Dim:
    return dim if isinstance(dim, int) else VARIES
