"""What keeps a stranger's model from running for ever or filling the memory."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

import numpy as np

from onnxsmith._evaluation.errors import BoundError
from onnxsmith._tensors.dtypes import Array

_ARRAY_OVERHEAD = 128
"""About what an array takes besides its elements, which counts in a long sequence of small ones."""


class Bounds(NamedTuple):
    """The limits of one run. None is no limit."""

    max_bytes: int | None = None
    """The size of any one result, and of any array that a kernel works in."""
    max_iterations: int | None = None
    """How often subgraphs and local functions run, all together."""
    allows_random: bool = True

    def require_random(self) -> None:
        if not self.allows_random:
            raise BoundError("it draws random numbers, so its result is no constant")

    def require_bytes(self, size: int) -> None:
        if self.max_bytes is not None and size > self.max_bytes:
            raise BoundError(f"it needs {size:,} bytes for one value, and max_bytes is {self.max_bytes:,}")


class Call(NamedTuple):
    """What a kernel gets if it has a parameter named `call`."""

    output_count: int
    bounds: Bounds
    generators: dict[float | None, np.random.RandomState] | None = None
    """Those that this node has drawn from in this run, by seed."""

    def reserve(self, shape: Iterable[int], itemsize: int) -> None:
        """Raise BoundError if an array of this shape would be too large."""
        if self.bounds.max_bytes is not None:
            self.bounds.require_bytes(_extent(shape) * itemsize)

    def reserve_broadcast(self, *arrays: Array, itemsize: int = 0) -> None:
        """Reserve the shape that the arrays broadcast to, by default for the widest of their element types."""
        if self.bounds.max_bytes is not None:
            shape = np.broadcast_shapes(*(array.shape for array in arrays))
            self.reserve(shape, itemsize or max(array.itemsize for array in arrays))

    def reserve_sequence(self, length: int) -> None:
        """Reserve so many arrays, apart from their elements."""
        self.reserve([length], _ARRAY_OVERHEAD)

    def generator(self, seed: float | None) -> np.random.RandomState:
        """Return a source of random numbers, which with a seed starts anew in each run and goes on in a loop."""
        self.bounds.require_random()
        generators = {} if self.generators is None else self.generators
        if seed not in generators:
            generators[seed] = np.random.RandomState(None if seed is None else int(seed) % 2**32)
        return generators[seed]


def _extent(shape: Iterable[int]) -> int:
    # An empty axis counts as 1: a reduction over it, or a loop along another, costs as much as the others are long.
    return prod(max(int(size), 1) for size in shape)


class SizedList(list[Array]):
    """A sequence that knows its size, so that a loop which fills it does not measure all of it each time."""

    def __init__(self, items: Iterable[Array], size: int) -> None:
        super().__init__(items)
        self.size = size


def value_bytes(value: object) -> int:
    """Return about how many bytes a value takes, as `Bounds.max_bytes` counts them."""
    if isinstance(value, np.ndarray):
        text = sum(map(len, value.flat)) if value.dtype.kind == "O" else 0
        return _extent(value.shape) * value.itemsize + text
    if isinstance(value, SizedList):
        return value.size
    if isinstance(value, list):
        return sum(value_bytes(item) + _ARRAY_OVERHEAD for item in value)
    return len(value) * _ARRAY_OVERHEAD if isinstance(value, dict) else 0
