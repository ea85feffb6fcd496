"""The part of the frozen model that holds function bodies: lines of onnxtxt, and the logic that picks them."""

from __future__ import annotations

from dataclasses import dataclass

from jinja2.nodes import Call, Expr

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
    """A body or a macro."""

    name: str
    parameters: tuple[str, ...]
    defaults: tuple[Expr, ...]
    """Those of the last parameters."""
    statements: tuple[Statement, ...]


@dataclass(frozen=True)
class BodyFile:
    """One file."""

    subject: str
    source: str
    """Its path from the top of the schema, for errors that show only when a body is used."""
    macros: tuple[Routine, ...]
    bodies: tuple[Routine, ...]


@dataclass(frozen=True)
class Body:
    """Which routine defines an operator version, and when."""

    subject: str
    routine: str
    opsets: tuple[int, ...]
    contextual: bool
    imports: tuple[tuple[str, int], ...]
