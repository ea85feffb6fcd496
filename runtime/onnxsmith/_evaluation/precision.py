"""Narrow floats are computed in float32 and rounded once, which is both closer and quicker in numpy."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])


def widen(value: Any) -> Any:
    """Return an array of float16, or of one of ml_dtypes' types, as float32. Anything else stays as it is."""
    return value.astype(np.float32) if _is_narrow(value) else value


def _is_narrow(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.itemsize < 4 and value.dtype.kind in "fV"


def widened(kernel: _Function) -> _Function:
    """Make a kernel get its inputs widened, if the first is narrow."""

    @wraps(kernel)
    def wide(*inputs: Any, **attributes: Any) -> Any:
        if _is_narrow(inputs[0]):
            return kernel(*map(widen, inputs), **attributes)
        return kernel(*inputs, **attributes)

    return cast(_Function, wide)
