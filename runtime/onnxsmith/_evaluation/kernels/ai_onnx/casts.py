"""Changes of element type."""

from __future__ import annotations

from typing import Any

import numpy as np

from onnxsmith._evaluation.kernels._arguments import dtype_of
from onnxsmith._evaluation.precision import widen
from onnxsmith._tensors.casting import saturate_cast, to_float8e8m0
from onnxsmith._tensors.dtypes import Array, element_type_of
from onnxsmith_generated.messages import TensorProto

_WITHOUT_NEGATIVE_ZERO = (TensorProto.FLOAT8E4M3FNUZ, TensorProto.FLOAT8E5M2FNUZ)
_LEAST_POWER, _GREATEST_POWER = 2.0**-127, 2.0**127


def identity(value: Any) -> Any:
    return value


def cast(x: Array, *, to: int, saturate: int, round_mode: str) -> Array:
    return _converted(x, dtype_of(to), saturate, round_mode)


def cast_like(x: Array, target_type: Array, *, saturate: int, round_mode: str) -> Array:
    return _converted(x, target_type.dtype, saturate, round_mode)


def cast_19(x: Array, *, to: int, saturate: int) -> Array:
    return _converted_19(x, dtype_of(to), saturate)


def cast_like_19(x: Array, target_type: Array, *, saturate: int) -> Array:
    return _converted_19(x, target_type.dtype, saturate)


def _converted_19(x: Array, dtype: np.dtype[Any], saturate: int) -> Array:
    """Before version 24, an infinity does not saturate in the 8-bit floats without a negative zero."""
    if x.dtype.kind in "fV" and element_type_of(dtype).code in _WITHOUT_NEGATIVE_ZERO:
        x = np.where(np.isinf(wide := widen(x)), np.nan, wide)
    return _converted(x, dtype, saturate, "up")


def _converted(x: Array, dtype: np.dtype[Any], saturate: int, round_mode: str) -> Array:
    if x.dtype == dtype:
        return x
    if x.dtype.kind in "biuf" and dtype.kind in "biuf" and (dtype.itemsize > 1 or dtype.kind != "f"):
        return x.astype(dtype)
    target = element_type_of(dtype)
    x = _parsed(x, target.kind) if x.dtype.kind == "O" else _plain(x)
    if target.kind == "string":
        return np.array([*map(_text, x.flat)], object).reshape(x.shape)
    if target.code == TensorProto.FLOAT8E8M0:
        # What lies outside the range of the powers goes to its nearest end, or else to NaN.
        inside = np.clip(magnitude := np.abs(x.astype(np.float64)), _LEAST_POWER, _GREATEST_POWER)
        return to_float8e8m0(inside if saturate else np.where(inside == magnitude, inside, np.nan), True, round_mode)
    if target.kind == "float" and (target.bits < 8 or (target.bits == 8 and saturate)):
        return saturate_cast(x, dtype)
    return x.astype(dtype)


def _plain(x: Array) -> Array:
    """The same numbers in a type of numpy's own, since those of ml_dtypes do not all cast to each other."""
    source = element_type_of(x.dtype)
    return x.astype(np.int8) if source.kind != "float" and source.bits < 8 else widen(x)


def _parsed(x: Array, kind: str) -> Array:
    if kind in ("int", "uint"):
        # By way of a float, a long integer would lose its last digits.
        numbers = [int(text) if text.strip().lstrip("+-").isdigit() else int(float(text)) for text in x.flat]
        return np.array([number % 2**64 for number in numbers], np.uint64).reshape(x.shape)
    return np.array([*map(float, x.flat)]).reshape(x.shape)


def _text(number: Any) -> str:
    if not isinstance(number, np.floating):
        return str(int(number))
    if np.isfinite(number):
        return np.format_float_positional(number, trim="-")
    return "NaN" if np.isnan(number) else "INF" if number > 0 else "-INF"


def bit_cast(x: Array, *, to: int) -> Array:
    source, target = element_type_of(x.dtype), element_type_of(dtype_of(to))
    if source.bits != target.bits or not source.bits:
        raise ValueError(f"{source.text} and {target.text} are not numbers of one width")
    return x.view(dtype_of(to))
