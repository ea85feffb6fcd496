"""Tensors that are made from a few numbers."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Floats, Ints, Strings, dtype_of, listed
from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array


def constant(
    *,
    value: Array | None,
    sparse_value: Array | None,
    value_float: float | None,
    value_floats: Floats | None,
    value_int: int | None,
    value_ints: Ints | None,
    value_string: str | None,
    value_strings: Strings | None,
) -> Array:
    if value is not None:
        return value
    forms: dict[Any, list[Any]] = {
        None: [sparse_value],
        np.float32: [value_float, value_floats],
        np.int64: [value_int, value_ints],
        object: [value_string, value_strings],
    }
    for dtype, candidates in forms.items():
        for given in candidates:
            if given is not None:
                return np.asarray(given, dtype)
    raise ValueError("it has no value")


def constant_of_shape(shape: Array, *, value: Array | None, call: Call) -> Array:
    filling = np.zeros((), np.float32) if value is None else value.reshape(())
    call.reserve(sizes := listed(shape), filling.itemsize)
    return np.full(sizes, filling, filling.dtype)


def eye_like(x: Array, *, dtype: int | None, k: int) -> Array:
    rows, columns = x.shape
    return np.eye(rows, columns, k, x.dtype if dtype is None else dtype_of(dtype))


@widened
def range_(start: Array, limit: Array, delta: Array, *, call: Call) -> Array:
    first, last, step = start.item(), limit.item(), delta.item()
    if not step:
        raise ValueError("delta is zero")
    count = max(-((first - last) // step) if isinstance(step, int) else math.ceil((last - first) / step), 0)
    call.reserve([count], 8)
    result: Array = first + np.arange(count, dtype=np.int64) * step
    return result
