"""The part of the frozen model that holds bodies and conversions: lines of onnxtxt, and the logic that picks them."""

from __future__ import annotations

from dataclasses import dataclass, field

from jinja2.nodes import Call, Expr

from onnxsmith_codegen.errors import SourceLine

COMMON = "common"
"""The stem of the file, beside the domains' folders, whose macros all other files can use."""

NUMBERS = ("opset", "version")
"""What every body may depend on."""

# Functions, with their fewest and most arguments.
QUERIES = {
    "attribute": (1, 1),
    "has": (1, 1),
    "is_reference": (1, 1),
    "names": (1, 1),
    "dtype": (1, 2),
    "rank": (1, 1),
    "dim": (2, 2),
    "is_sequence": (1, 1),
    "result_dtype": (2, 2),
}
"""What a contextual body may ask about its node."""
CONVERSION_QUERIES = {
    **dict.fromkeys(("inputs", "outputs"), (0, 0)),
    **dict.fromkeys(("has_rank", "sizes", "is_constant", "values", "elements", "is_optional", "is_read"), (1, 1)),
    **dict.fromkeys(("is_computed", "any_negative", "is_number"), (1, 1)),
    **dict.fromkeys(("all_equal", "occurrences", "zero_only_with", "whole_ratio"), (2, 2)),
    "results_differ": (3, 3),
}
"""What only a conversion may call. These names stay free for variables and macros."""
CONVERSION_OPSET = 18
"""The version of the default domain that a conversion is written in, unless it names another."""
SELF = "Self"
"""In a conversion, the node's own operator on the other side of the step."""
BUILTINS = {
    "range": (1, 3),
    "list": (1, 1),
    "len": (1, 1),
    "min": (2, 2),
    "max": (2, 2),
    "bit_length": (1, 1),
    "listed": (1, 2),
}


@dataclass(frozen=True)
class Line:
    pieces: tuple[str | Expr, ...]
    number: int


@dataclass(frozen=True)
class Invocation:
    """A call of a macro, or of `require`."""

    call: Call


@dataclass(frozen=True)
class Assignment:
    name: str
    value: Expr


@dataclass(frozen=True)
class Branch:
    cases: tuple[tuple[Expr, tuple[Statement, ...]], ...]
    otherwise: tuple[Statement, ...]


@dataclass(frozen=True)
class Loop:
    variable: str
    values: Expr
    statements: tuple[Statement, ...]


Statement = Line | Invocation | Assignment | Branch | Loop


@dataclass(frozen=True)
class Routine:
    """A body, a conversion or a macro."""

    name: str
    parameters: tuple[str, ...]
    defaults: tuple[Expr, ...]
    """Those of the last parameters."""
    statements: tuple[Statement, ...]
    converts: bool = False
    """Whether it calls what only a conversion may."""


@dataclass(frozen=True)
class BodyFile:
    """One file."""

    subject: str
    source: str
    """Its path from the top of the schema, for errors that show only when a body is used."""
    macros: tuple[Routine, ...]
    bodies: tuple[Routine, ...]
    """With the conversions."""


@dataclass(frozen=True)
class Body:
    """Which routine defines an operator version, and when."""

    subject: str
    routine: str
    opsets: tuple[int, ...]
    contextual: bool
    imports: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Conversion:
    """The template that takes a node across a step. A name with a dot is a function of the runtime instead."""

    name: str
    place: SourceLine = field(compare=False)
    subject: str = ""
    opset: int = CONVERSION_OPSET


@dataclass(frozen=True)
class Step:
    """How an operator version relates to the one before. The generated record of this name explains the fields."""

    moved: tuple[tuple[str, str], ...] = ()
    was: tuple[tuple[str, int | float | str], ...] = ()
    renamed: tuple[tuple[str, tuple[tuple[str, str], ...]], ...] = ()
    negative_axes: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    widen_integers: bool = False
    up: Conversion | None = None
    down: Conversion | None = None
    below: int = 0

    @property
    def conversions(self) -> dict[str, Conversion]:
        return {side: conversion for side, conversion in (("up", self.up), ("down", self.down)) if conversion}
