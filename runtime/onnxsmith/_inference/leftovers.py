"""Telling the shapes that an earlier inference left behind, in a model that was edited since, from those that hold."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from onnxsmith._inference.dims import PLACEHOLDER_PREFIX, Dim, Expr, contradict, names_in
from onnxsmith._inference.encoding import plain_name
from onnxsmith._inference.merging import core_tensor, names_of
from onnxsmith._inference.values import VARIES

if TYPE_CHECKING:
    from onnxsmith._inference.engine import Inference

_PLACEHOLDER = re.compile(rf"{PLACEHOLDER_PREFIX}\d+")
_FORMULA = re.compile(r"(?=.*(?:[*(]|//| [+-] ))-?(?:[\w()*]|//| [+-] |, |(?<=[( ])-)+")
_MOST_LABELLED = 2


class Leftovers:
    """Judges declared dimensions against inferred ones. Labels that users chose are no business of its."""

    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._retired: set[str] = set()
        """Labels that turn out to have been the names of inputs."""
        self.found = False
        """Whether some declaration is out of date, which discredits the others."""
        self.in_doubt = False
        """Whether some placeholder may stand for two sizes. `overloads_placeholder` decides."""

    @cached_property
    def input_names(self) -> set[str]:
        """The text of each name in the main graph's inputs."""
        graph, values, _ = self._inference.annotations[-1]
        names = names_of(self._inference.table.types[values.get(info.name, 0)] for info in graph.input[:])
        return {name for name in names if name[0] != "?"}

    def search(self) -> None:
        """Set `found` and `in_doubt`."""
        inference = self._inference
        self.found = any(problem.kind in ("declaration", "naming") for problem in inference.problems)
        meanings: dict[Expr, Expr] = {}
        spread: Counter[Expr] = Counter()
        for stated, inferred, is_output, count in _differences(inference) if inference.claims else ():
            if isinstance(stated, Expr) and self._is_formula(stated):
                if self._is_determined(inferred) and not _same_terms(stated, inferred):
                    self._retired.update(re.findall(r"\w+", stated.name or ""))
                    self.found |= not is_output
            elif isinstance(inferred, int):
                continue
            elif isinstance(stated, int) or stated.text in self.input_names:
                # What the outputs state is a promise of the model's author, unless something else shows an edit.
                self.found |= not is_output and self._is_determined(inferred) and str(stated) not in names_in(inferred)
            elif _PLACEHOLDER.fullmatch(stated.text):
                if inferred.is_fresh or _PLACEHOLDER.fullmatch(inferred.text):
                    self.in_doubt |= not inferred.is_fresh or meanings.setdefault(stated, inferred) != inferred
            elif inferred.text in self.input_names:
                spread[stated] += 0 if is_output else count
                # An author labels a value or two. A name that has spread, or has two meanings, was an input's.
                if spread[stated] > _MOST_LABELLED or meanings.setdefault(stated, inferred) != inferred:
                    self._retired.add(stated.text)
                    self.found |= not is_output

    def overloads_placeholder(self, unswayed: Inference) -> bool:
        """Whether a placeholder is declared for two sizes of an inference that took none up."""
        meanings: dict[Dim, Dim] = {}
        return any(
            _PLACEHOLDER.fullmatch(str(stated))
            and str(stated) not in self.input_names
            and meanings.setdefault(stated, inferred) != inferred
            for stated, inferred, *_ in _differences(unswayed)
        )

    def choose(self, inferred: Dim, stated: Dim) -> Dim:
        """The dimension that flows on where declarations are distrusted."""
        return stated if isinstance(inferred, Expr) and inferred.is_fresh and self._is_label(stated) else inferred

    def replaces(self, stated: Dim, inferred: Expr) -> bool:
        """Whether a declared dimension gives way to an inferred one."""
        if contradict(stated, inferred):
            return True
        if isinstance(stated, int):
            return self.found
        if stated == inferred or self._is_label(stated) or _same_terms(stated, inferred):
            return False
        if stated.text in self.input_names:
            return self.found and stated.text not in names_in(inferred)
        return self.found or self._is_determined(inferred)

    def _is_formula(self, dim: Expr) -> bool:
        return bool(_FORMULA.fullmatch(dim.name or "")) and dim.text not in self.input_names

    def _is_label(self, dim: Dim) -> bool:
        if isinstance(dim, int) or dim is VARIES or dim.text in self.input_names or dim.text in self._retired:
            return False
        return not (_PLACEHOLDER.fullmatch(dim.text) or self._is_formula(dim))

    def _is_determined(self, dim: Dim) -> bool:
        """Whether the sizes of the inputs decide a dimension, in a way that can be written down."""
        if isinstance(dim, int):
            return True
        return plain_name(dim) is not None and self.input_names.issuperset(names_in(dim))


def _differences(inference: Inference) -> Iterator[tuple[Dim, Dim, bool, int]]:
    """Each declared dimension that is not the inferred one, with that, whether outputs have it, and how many values."""
    types = inference.table.types
    outputs = {info.name for info in inference.annotations[-1].graph.output[:]}
    claims = Counter((number, claim, name in outputs) for name, number, claim in inference.claims)
    for (number, claim, is_output), count in claims.items():
        found, stated = core_tensor(types[number]), core_tensor(types[claim])
        if found and stated and found.dims and stated.dims and len(found.dims) == len(stated.dims):
            for dim, inferred in zip(stated.dims, found.dims, strict=True):
                if dim is not VARIES and inferred is not VARIES and _spelling(dim) != _spelling(inferred):
                    yield dim, inferred, is_output, count


def _spelling(dim: Dim) -> int | str:
    return dim if isinstance(dim, int) else dim.name or dim.text


def _same_terms(stated: Dim, inferred: Dim) -> bool:
    """Whether two are written alike, but for the order in a plain sum of products."""
    left, right = str(_spelling(stated)), str(_spelling(inferred))
    if "(" in left or "-" in left or "/" in left:
        return left == right
    return _terms(left) == _terms(right)


def _terms(text: str) -> Iterable[list[str]]:
    return sorted(sorted(term.split("*")) for term in text.split(" + "))
