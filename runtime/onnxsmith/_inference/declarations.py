"""Which of a declared dimension and an inferred one stands.

A name that the author chose stays, and an exporter's placeholder gives way to whatever is inferred. A declared number
or formula stays unless the inputs decide another size. Once a number or an input's name has been found stale in that
way, the model has been edited, and the other numbers and formulas stay only where inference confirms them.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, TypeAlias, TypeGuard

from onnxsmith._inference.dims import (
    PLACEHOLDER_PREFIX,
    Dim,
    Expr,
    contradict,
    divides_by_name,
    fresh,
    is_case_of,
    names_in,
)
from onnxsmith._inference.encoding import plain_name
from onnxsmith._inference.facts import unless_empty
from onnxsmith._inference.merging import core_tensor, merge_known
from onnxsmith._inference.values import VARIES, TensorType, ValueType
from onnxsmith._schemas import registry

Role: TypeAlias = Literal["output", "value", "subgraph"]
"""Where a declaration stands: on an output of the main graph, on another of its values, or in a subgraph."""

# As onnx, onnxruntime's symbolic inference and Paddle2ONNX write them.
_PLACEHOLDER = re.compile(rf"\b{PLACEHOLDER_PREFIX}\d+\b|_o\d+_d\d+\b|\bDynamicDimension\.\d+$")
_TORCH_PLACEHOLDER = re.compile(r"([A-Z][A-Za-z]{1,40}).*_dim_\d+")
_JOINED_WORDS = re.compile(r"\w+([/-]\w+)+")


class Declarations:
    """The verdicts on one model's declared dimensions."""

    def __init__(self) -> None:
        self.input_names: set[str] = set()
        """The text of each name in the main graph's inputs, fresh ones too."""
        self.output_values: set[str] = set()
        self.edited = False
        self._synonyms: set[tuple[Expr, Expr]] = set()
        """Each name that `value_info` has for an axis of an input, with that input's name for it."""
        self._former_names: set[Expr] = set()
        self._unnamed: defaultdict[Expr, Expr] = defaultdict(fresh)

    def adds_nothing(self, inferred: ValueType | None, declared: ValueType | None) -> bool:
        """Whether a declaration only repeats what is inferred, or has placeholders for it, as most do."""
        if not (type(inferred) is TensorType and type(declared) is TensorType and inferred.dtype == declared.dtype):
            return False
        if inferred.dims is None or declared.dims is None or len(inferred.dims) != len(declared.dims):
            return False
        for dim, stated in zip(inferred.dims, declared.dims):  # noqa: B905 - the keyword is slow
            if dim is VARIES or not (dim is stated or self._is_lone_placeholder(stated) or dim == stated):
                return False
        return True

    def examine(self, inferred: ValueType | None, declared: ValueType | None, *, is_output: bool) -> None:
        """Look for the signs of an edit in what the main graph declares of one value."""
        for dim, stated in _paired_dims(inferred, declared):
            if isinstance(stated, int):
                # A later node may yet show which way a `min` goes.
                self.edited = self.edited or not (self._may_be(dim, stated) or is_case_of(stated, dim))
            # An output's names are not evidence: exporters give it those of any input, whatever its size.
            elif isinstance(dim, Expr) and dim.name and dim.text in self.input_names and not is_output:
                if stated.text in self.input_names:
                    self.edited = True
                elif self._is_label(stated):
                    self._synonyms.add((stated, dim))

    def find_former_names(self, values: Iterable[tuple[ValueType | None, ValueType | None]]) -> None:
        """A name that every value has in place of an input's was that input's, before it was renamed.

        `values` has the declared type and the inferred one of each node output.
        """
        if self._synonyms:
            cores = (core_tensor(merge_known(*types, _first_known)) for types in values)
            in_use = {dim for core in cores if core for dim in core.dims or ()}
            self._former_names = {name for name, present in self._synonyms if present not in in_use}

    def flowing(self, inferred: Dim, stated: Dim) -> Dim:
        """The dimension that later nodes see. A declaration only fills in what inference leaves open."""
        if (
            isinstance(inferred, int)
            or stated is VARIES
            or "?" not in inferred.text
            or not self.stays(stated, inferred)
        ):
            return inferred
        if isinstance(stated, int):
            return stated
        if self._is_label(stated):
            return stated if inferred.is_fresh else inferred
        size = self._size(stated)
        return size if self._is_decided(size) else stated if inferred.is_fresh else inferred

    def alone(self, stated: Dim) -> Dim:
        """The dimension that later nodes see of a value whose rank only its declaration tells."""
        if isinstance(stated, int) or stated is VARIES:
            return stated
        if self._is_lone_placeholder(stated):
            return self._unnamed[stated]
        size = self._size(stated)
        return size if self._is_decided(size) else stated

    def stays(self, stated: Dim, inferred: Expr, role: Role = "value") -> bool:
        """Whether a declared dimension is left as it is."""
        if isinstance(stated, int):
            if self.edited or contradict(stated, inferred):
                return False
            return role == "subgraph" or self._may_be(inferred, stated)  # a branch may run only for some sizes
        if inferred.text in (stated.text, stated.name):
            return True
        if self._is_placeholder(stated) or contradict(stated, inferred):
            return False
        if self._is_label(stated):
            return True
        size = self._size(stated)
        if size == inferred or self.edited:
            return size == inferred
        if "?" in inferred.text or not self._is_decided(inferred):
            return True
        if role == "output" and stated.text in self.input_names - names_in(inferred) and not inferred.name:
            return True  # the author's word that an input's axis is as long, such as a mask's `total`
        return self._is_decided(size) and (divides_by_name(inferred) or is_case_of(size, inferred))

    def placeholders(self, inferred: ValueType | None, declared: ValueType | None) -> Iterator[tuple[Expr, str]]:
        """Each inferred dimension that cannot be written as it is, with the placeholder that is declared for it."""
        for dim, stated in _paired_dims(inferred, declared):
            if isinstance(dim, Expr) and not plain_name(dim) and self._is_lone_placeholder(stated):
                yield dim, stated.name or stated.text

    def _may_be(self, dim: Dim, number: int) -> bool:
        """Whether `dim` may be one number wherever the model runs, as many quotients are, and `min(1, N)`."""
        return not self._is_decided(dim) or divides_by_name(dim) or unless_empty(dim) == number

    def _is_decided(self, dim: Dim) -> bool:
        return self.input_names.issuperset(names_in(dim))

    def _is_placeholder(self, dim: Expr) -> bool:
        return dim.text not in self.input_names and _is_generated(dim.name or "")

    def _is_lone_placeholder(self, dim: Dim) -> TypeGuard[Expr]:
        return isinstance(dim, Expr) and self._is_placeholder(dim) and self._size(dim) is dim

    def _is_label(self, dim: Expr) -> bool:
        """Whether a dimension is a name that the author chose, for something other than an input's axis."""
        if dim.text in self.input_names or dim in self._former_names or self._is_placeholder(dim):
            return False
        size = self._size(dim)
        return size is dim or (bool(_JOINED_WORDS.fullmatch(dim.name or "")) and not self._is_decided(size))

    def _size(self, dim: Expr) -> Dim:
        """What a declared formula calculates. Anything else stands for itself."""
        if dim.name is None or dim.name == dim.text or dim.text in self.input_names:
            return dim
        from onnxsmith._inference.formulas import read_formula  # slow to import, and seldom needed

        size = read_formula(dim.name)
        return dim if size is None else size


@lru_cache(4096)
def _is_generated(name: str) -> bool:
    """Whether a tool made a name up. torch's older exporter joins an operator, a value and an axis."""
    if match := _TORCH_PLACEHOLDER.fullmatch(name):
        return any(registry.history(match[1][:end], "") for end in range(2, len(match[1]) + 1))
    return bool(_PLACEHOLDER.search(name))


def _first_known(stated: Dim, inferred: Dim) -> Dim:
    return inferred if stated is VARIES else stated


def _paired_dims(inferred: ValueType | None, declared: ValueType | None) -> list[tuple[Dim, Dim]]:
    """Each inferred dimension with the one that is declared for it, where they are not the same."""
    found, stated = core_tensor(inferred), core_tensor(declared)
    if not (found and stated and found.dims and stated.dims and len(found.dims) == len(stated.dims)):
        return []
    return [
        (dim, other)
        for dim, other in zip(found.dims, stated.dims)  # noqa: B905 - the keyword is slow
        if dim is not other and dim is not VARIES and other is not VARIES and dim != other
    ]
