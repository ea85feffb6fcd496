"""What inference finds wrong, as data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

_SHOWN = 5


class Place(NamedTuple):
    """A graph or function, or a node in one. `parent` is the node that holds or calls it."""

    graph: str
    """Such as `graph 'main'`, `then_branch` or `function 'local.Gelu'`."""
    parent: Place | None = None
    node_index: int | None = None
    name: str = ""
    op_type: str = ""
    version: int | None = None

    def __str__(self) -> str:
        where = self.graph if self.parent is None else f"{self.graph} of {self.parent}"
        if self.node_index is None:
            return where
        node = repr(self.name) if self.name else f"#{self.node_index}"
        version = "" if self.version is None else f"-{self.version}"
        return f"node {node} ({repr(self.op_type)[1:-1]}{version})" + (f" in {where}" if where else "")


def subgraph_place(attribute: str, node: Place) -> Place:
    """The place of the graph in a node's attribute."""
    return Place(attribute if str(attribute).isidentifier() else repr(attribute), node)


class Finding(NamedTuple):
    """Something wrong, before it is known where. `subject` names the value or attribute, if any.

    The engine's kinds are undefined, redefined, import, operator, signature, attribute, recursion, outputs (of a
    call), type, shape and declaration, and naming,
    for a declaration that is wrong only in what it calls a dimension.
    """

    kind: str
    message: str
    subject: str = ""
    of_shape: bool = False
    """Whether it is only about shapes, and so harmless in a branch that never runs."""


class Problem(NamedTuple):
    """A finding, and its place."""

    place: Place
    kind: str
    message: str
    subject: str = ""
    of_shape: bool = False

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


def summary(problems: Sequence[object]) -> str:
    """The first few problems, one a line."""
    more = [f"... and {len(problems) - _SHOWN} more"] if len(problems) > _SHOWN else []
    return "\n".join([*map(str, problems[:_SHOWN]), *more])
