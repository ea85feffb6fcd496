"""Shape patterns, once they are parsed and their names are resolved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    # Sizes. A `multiple` is a product of a known factor and of a name, which it can bind.
    "number", "size", "attribute", "value", "any", "open", "multiple", "arithmetic", "extreme", "len", "prod", "item",
    # Runs of axes, and the axis that an attribute or input places between two of them.
    "run", "any run", "value run", "ones", "at",
    # Whole shapes.
    "axes", "alternatives", "same_as", "broadcast", "broadcasts_to", "single",
    # Conditions, and the choice that one makes between two sizes, shapes or element types.
    "setting", "string", "has", "not", "logic", "comparison", "if",
    # An input that is named, and an element type.
    "input", "dtype",
]  # fmt: skip

RUNS = ("run", "any run", "value run", "ones")


@dataclass(frozen=True)
class Term:
    kind: Kind
    word: str = ""
    """The name, the digits or the operator."""
    parts: tuple[Term, ...] = ()
    source: str = field(default="", compare=False)
    """The term as it was written."""

    @property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def words(self, *kinds: Kind) -> list[str]:
        """The word of each term of these kinds, with repeats."""
        return [term.word for term in self.walk() if term.kind in kinds]

    @property
    def names(self) -> list[str]:
        """The sizes and runs that it uses or binds."""
        return self.words("size", "run")

    @property
    def places(self) -> Iterator[Term]:
        """Of an input's shape, all that stands for an axis or a run of the input, in whichever branch."""
        if self.kind == "axes":
            yield from (item.parts[0] if item.kind == "at" else item for item in self.parts)
        elif self.kind in ("if", "alternatives"):
            for branch in self.parts:
                yield from branch.places
