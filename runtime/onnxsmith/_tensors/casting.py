"""Turning a caller's values into an element type without changing what they mean."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np
import numpy.typing as npt

from onnxsmith._tensors.dtypes import Array, element_type_of, numpy_dtype
from onnxsmith_generated.dtypes import ElementType


def cast_checked(values: npt.ArrayLike, element: ElementType) -> Array:
    """Return `values` as an array of the element type, or raise ValueError naming a misfit.

    Floats are rounded. Those of 8 bits or fewer also saturate, as the Cast operator does.
    """
    if element.kind == "string":
        return np.asarray(values, object)
    array = np.asarray(values)
    dtype = numpy_dtype(element.code)
    if array.dtype == dtype or array.size == 0:
        return array.astype(dtype, copy=False)
    if element.kind in ("float", "complex"):
        return _to_floats(_plain_numbers(array, element), element)
    if array.dtype.kind == "f" and not isinstance(values, np.ndarray):
        # numpy makes floats of a list that mixes large integers with others, which rounds them.
        array = np.asarray(values, object)
    return _to_integers(_plain_numbers(array, element), element)


def _misfit(value: object, element: ElementType) -> ValueError:
    shown = value.item() if isinstance(value, np.generic) else value
    return ValueError(f"{element.name} cannot hold the value {shown!r}")


def _refuse_where(wrong: Array, array: Array, element: ElementType) -> None:
    if wrong.any():
        raise _misfit(array[wrong][0], element)


def _plain_numbers(array: Array, element: ElementType) -> Array:
    """Return the same numbers in a dtype of numpy's own, or as Python objects."""
    if array.dtype.kind == "O":
        for value in array.flat:
            if not isinstance(value, numbers.Number | np.generic) or isinstance(value, str | bytes):
                raise _misfit(value, element)
        return array
    if array.dtype.kind in "SUT":
        if element.kind != "float":
            raise _misfit(array.flat[0], element)
        return array.astype(np.float64)
    if array.dtype.kind == "c" and element.kind != "complex":
        _refuse_where(array.imag != 0, array, element)
        return array.real
    if array.dtype.kind not in "biu" and not issubclass(array.dtype.type, np.inexact):
        element_type_of(array.dtype)  # refuses dates and records
        return array.astype(np.float32)
    return array


def integer_range(element: ElementType) -> tuple[int, int]:
    """Return the least and the greatest value of an integer or boolean type."""
    if element.kind == "int":
        return -(1 << element.bits - 1), (1 << element.bits - 1) - 1
    return 0, 1 if element.kind == "bool" else (1 << element.bits) - 1


def _to_integers(array: Array, element: ElementType) -> Array:
    if array.dtype.kind not in "biu":
        with np.errstate(invalid="ignore"):
            _refuse_where(np.asarray(array % 1 != 0), array, element)
    least, greatest = integer_range(element)
    for extreme in array.min(), array.max():
        if not least <= int(extreme) <= greatest:
            raise _misfit(extreme, element)
    if element.bits < 8:
        array = array.astype(np.int8)
    return array.astype(numpy_dtype(element.code))


def _to_floats(array: Array, element: ElementType) -> Array:
    dtype = numpy_dtype(element.code)
    if array.dtype.kind == "O":
        try:
            array = array.astype(np.complex128 if element.kind == "complex" else np.float64)
        except OverflowError:
            raise _misfit(max(array.flat, key=abs), element) from None
    if element.bits > 8:
        with np.errstate(over="ignore"):
            result = array.astype(dtype)
        if np.count_nonzero(infinite := np.isinf(result)):
            _refuse_where(infinite & np.isfinite(array), array, element)
        return result
    if _float_limits(dtype)[0] > 0:
        _refuse_where(array < 0, array, element)
        return to_float8e8m0(array)
    result = saturate_cast(array, dtype)
    if (undefined := np.isnan(array)).any():
        _refuse_where(undefined & ~np.isnan(result), array, element)
    return result


def _float_limits(dtype: np.dtype[Any]) -> tuple[float, float]:
    if issubclass(dtype.type, np.floating):
        limits: Any = np.finfo(dtype)
    else:
        import ml_dtypes

        limits = ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]
    return float(limits.min), float(limits.max)


def saturate_cast(x: Array, dtype: npt.DTypeLike) -> Array:
    """Cast to `dtype`, with values outside its range becoming the nearest end of that range.

    Casts to integers round half to even, and turn NaN into zero.
    """
    target = np.dtype(dtype)
    element = element_type_of(target)
    if element.kind not in ("float", "int", "uint"):
        raise ValueError(f"{element.name} has no range to saturate to")
    array = _plain_numbers(np.asarray(x), element)
    if element.kind == "float":
        exact = np.promote_types(array.dtype, np.float64 if element.bits > 32 else np.float32)
        return np.asarray(array.astype(exact, copy=False).clip(*_float_limits(target)), target)
    least, greatest = integer_range(element)
    if array.dtype.kind in "iu":
        source, own = np.iinfo(array.dtype), array.dtype.type
        # Bounds of the array's own type keep numpy 1 from comparing as floats.
        return np.asarray(array.clip(own(max(least, source.min)), own(min(greatest, source.max))), target)
    rounded = np.nan_to_num(np.rint(array.astype(np.float64)))
    # The greatest 64-bit integers round up as floats, and would then overflow.
    too_great = rounded >= float(greatest)
    result = np.asarray(np.where(too_great, 0, np.maximum(rounded, least)), target)
    result[too_great] = greatest
    return result


def _float32_rounded_to_odd(values: Array) -> Array:
    """Return the bits of the magnitudes. An inexact one gets an odd last bit, so that rounding it again is exact."""
    with np.errstate(over="ignore"):
        narrow = np.abs(values.astype(np.float32))
    bits: Array = narrow.view(np.uint32)
    if np.can_cast(values.dtype, np.float32):
        return bits
    wide = np.abs(values.astype(np.float64))
    return np.asarray(bits - (narrow > wide) | (narrow != wide), np.uint32)


def to_float8e8m0(x: Array, saturate: bool = True, round_mode: str = "up") -> Array:
    """Round magnitudes to powers of two: "up", "down" or to the "nearest" (ties go up).

    Infinities become NaN. So do values that round past the greatest power, unless `saturate`.
    """
    import ml_dtypes

    single = np.finfo(np.float32)
    fraction_bits, nan = single.nmant, (1 << single.nexp) - 1
    half = 1 << fraction_bits - 1
    # A float32 that is rounded to no fraction bits is its exponent field.
    increments = {"up": 2 * half - 1, "nearest": half, "down": 0}
    if round_mode not in increments:
        raise ValueError(f"round_mode is {round_mode!r}, not one of {list(increments)}")
    source = np.asarray(x)
    magnitude = _float32_rounded_to_odd(source.ravel())
    exponent = (magnitude + increments[round_mode]) >> fraction_bits
    # The least power is the subnormal float32 `half`, which has nothing below it to round to.
    exponent[magnitude <= half] = 0
    if round_mode == "nearest":
        exponent[magnitude < half + half // 2] = 0
    exponent = np.minimum(exponent, nan - 1 if saturate else nan)
    exponent[~np.isfinite(source.ravel())] = nan
    powers: Array = exponent.astype(np.uint8).view(ml_dtypes.float8_e8m0fnu)
    return powers.reshape(source.shape)


def cast_for_raw(array: Array, element: ElementType) -> Array:
    """Return an array whose stored bytes are the raw data that the caller means by `array`.

    Besides the element type itself, that can be integers of the same width (values for an
    integer type, bit patterns for a float narrower than 32 bits) or the bytes, as uint8.
    """
    given = element_type_of(array.dtype)
    if given == element:
        return array
    dtype = numpy_dtype(element.code)
    if array.dtype.kind in "iu" and array.itemsize == dtype.itemsize:
        if element.kind in ("int", "uint", "bool"):
            return cast_checked(array, element)
        if element.bits < 8:
            _refuse_where(array.view(np.uint8) >> element.bits != 0, array, element)
            return array.view(dtype)
        if element.bits < 32:
            return array
    if array.dtype == np.uint8:
        return array
    raise ValueError(
        f"raw data for {element.name} cannot be an array of {array.dtype}; convert it to {dtype}, or pass raw=False"
    )
