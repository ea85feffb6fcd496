"""Reading a kernel's small arguments, which are attributes in some versions and inputs in others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from onnxsmith._tensors import layout
from onnxsmith._tensors.dtypes import Array, numpy_dtype

Ints: TypeAlias = "Sequence[int]"
Floats: TypeAlias = "Sequence[float]"
Strings: TypeAlias = "Sequence[str]"


def listed(values: Array | Sequence[Any]) -> list[Any]:
    """Return an input or an attribute as a flat list."""
    return values.ravel().tolist() if isinstance(values, np.ndarray) else list(values)


def scalar(value: Array | float) -> Any:
    """Return the only element of an input, or an attribute as it is."""
    return value.item() if isinstance(value, np.ndarray) else value


def axis_of(axis: int, rank: int) -> int:
    """Return an axis counted from the front."""
    if not -rank <= axis < rank:
        raise ValueError(f"a tensor of rank {rank} has no axis {axis}")
    return axis % rank


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """Return what applies an index to one axis, counted from the front."""
    return (slice(None),) * axis + (index,)


def on_axis(values: Array, axis: int, rank: int) -> Array:
    """Return a vector shaped to broadcast along one axis."""
    return values.reshape([-1 if each == axis else 1 for each in range(rank)])


def dtype_of(code: int) -> np.dtype[Any]:
    """Return the dtype that an attribute names."""
    return numpy_dtype(layout.element_type(code).code)


def zero_of(dtype: np.dtype[Any]) -> Any:
    """Return what pads a tensor by default."""
    return "" if dtype.kind == "O" else 0
