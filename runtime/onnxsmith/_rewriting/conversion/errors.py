"""Why a node, or a model, cannot be converted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from onnxsmith._core.errors import printable


class Refusal(Exception):
    """One way to convert one node is closed. The text says why, as a clause about "it"."""


class HelperRefusal(Refusal):
    """A node that would stand in for the one to convert cannot be converted itself."""

    def __init__(self, needed: str) -> None:
        super().__init__(f"spelling it out needs {needed}")


class Obstacle(NamedTuple):
    """A node that cannot be converted."""

    place: str
    """The graph or function that it is in."""
    node: str
    """Its name, or else that of its first output."""
    op_type: str
    reason: str

    def __str__(self) -> str:
        return f"{printable(self.op_type)} {self.node!r} in {self.place}: {self.reason}"


# onnx's converter raises RuntimeError for most refusals, and the inliner ValueError.
class ConvertError(RuntimeError, ValueError):
    """A model cannot be converted so that it computes the same."""

    obstacles: Sequence[Obstacle] = ()
    """Each node that cannot be converted."""
    nearest_opset: int | None = None
    """The opset closest to the target, on the way from the model's own, that can be reached."""


def refused(goal: str, obstacles: Sequence[Obstacle], advice: str = "") -> ConvertError:
    """Return the error that lists these nodes."""
    count = "1 node" if len(obstacles) == 1 else f"{len(obstacles)} nodes"
    lines = "".join(f"\n  {obstacle}" for obstacle in obstacles)
    error = ConvertError(f"{count} cannot be converted to {goal}. {advice}".rstrip() + lines)
    error.obstacles = tuple(obstacles)
    return error
