"""Random arrays for tests."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from onnxsmith._tensors.dtypes import Array


def create_random_int(input_shape: Sequence[int], dtype: npt.DTypeLike, seed: int = 1) -> Array:
    """Return seeded random integers that both `dtype` and int32 can hold. numpy's global seed is left alone."""
    target: np.dtype[Any] = np.dtype(dtype)
    if target.kind not in "iu":
        raise TypeError(f"{target} is not one of numpy's integer types")
    own, int32 = np.iinfo(target), np.iinfo(np.int32)
    drawn = np.random.RandomState(seed).randint(max(own.min, int32.min), min(own.max, int32.max), tuple(input_shape))
    return drawn.astype(target)
