"""Arrays of numbers as decimal text, a block at a time.

Python and numpy both take about a microsecond to find a float's shortest digits. Here a whole
block is rounded at once, and its digits are looked up in groups of four.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from onnxsmith._tensors.dtypes import Array
from onnxsmith._text.floats import write_each, write_float32

FEW = 64
"""Up to here, one number at a time is quicker."""

_BLOCK = 1 << 13
_DIGITS = 9
_FRACTION_BITS = (1 << 23) - 1
_GROUP = 10_000
_EXPONENTS = range(-46, 40)
# Where Python's repr writes no exponent. Numbers with too many whole digits go one at a time.
_PLAIN, _TOO_WIDE = range(-4, 4), range(4, 16)
# Keeps a candidate clear of the edge of its rounding interval by more than our own error.
_MARGIN = 1 - 2.0**-22


class _Tables(NamedTuple):
    """Text as words of four bytes, filled up with NULs that are dropped at the end."""

    whole: Array
    fraction: Array
    exponent: Array
    scale: Array
    shift: Array


def _words(texts: list[str]) -> Array:
    return np.array(texts, "S4").view(np.uint32)


@cache
def _tables() -> _Tables:
    groups = [f"{group:04}" for group in range(_GROUP)]
    return _Tables(
        whole=_words([str(group) for group in range(_GROUP)]),
        fraction=_words(groups + [group.rstrip("0") for group in groups]),
        exponent=_words(["" if power in _PLAIN else f"e{power:+03}" for power in _EXPONENTS]),
        scale=np.array([float(f"1e{_DIGITS - 1 - power}") for power in _EXPONENTS]),
        shift=np.array([10 ** (4 + (power if power in _PLAIN else 0)) for power in _EXPONENTS]),
    )


def write(numbers: Array) -> str:
    """Return a flat array as the shortest numbers that read back the same, with commas."""
    write_block = _write_float32_block if numbers.dtype == np.float32 else _write_others
    return ", ".join([write_block(numbers[start : start + _BLOCK]) for start in range(0, numbers.size, _BLOCK)])


def write_float32s(values: Sequence[float]) -> str:
    """Like `write`, for a repeated field of floats."""
    return write(np.array(values, np.float32))


def _write_others(numbers: Array) -> str:
    if numbers.dtype.kind == "f":
        return write_each(numbers.tolist(), single=False)
    if numbers.itemsize > 2 or numbers.size <= FEW:
        return str(numbers.tolist())[1:-1]
    return _join(_small_integers(numbers.dtype).take(numbers))


@cache
def _small_integers(dtype: np.dtype[np.integer]) -> Array:
    every = np.arange(1 << 8 * dtype.itemsize).astype(dtype)
    return np.array([f"{number}, " for number in every.tolist()], "S8")


def _join(padded: Array) -> str:
    return padded.tobytes().translate(None, b"\0")[:-2].decode()


def _shortest(magnitudes: Array) -> tuple[Array, Array]:
    """Return nine digits, as many as can be zeros at the end, and their index in `_EXPONENTS`."""
    exact = magnitudes.astype(np.float64)
    power = np.floor(np.log10(exact)).astype(np.intp) - _EXPONENTS.start
    scale = _tables().scale.take(power)
    scaled = exact * scale
    reach = (magnitudes - (magnitudes.view(np.uint32) - 1).view(np.float32)) * scale * (_MARGIN / 2)
    digits = np.rint(scaled)
    for dropped in range(1, _DIGITS):
        candidate = np.rint(scaled * 10.0**-dropped) * 10.0**dropped
        close = np.abs(candidate - scaled) < reach
        digits += (candidate - digits) * close
        if dropped >= 3 and reach.max() < 100:
            break  # any shorter form is this one without its zeros
    carried = digits >= 10**_DIGITS
    digits[carried] /= 10
    return digits.astype(np.int64), power + carried


def _write_float32_block(values: Array) -> str:
    if values.size <= FEW:
        return ", ".join(map(write_float32, values.tolist()))
    tables = _tables()
    magnitudes = np.abs(values)
    special, zero = ~np.isfinite(values), magnitudes == 0
    magnitudes[special | zero] = 1
    digits, power = _shortest(magnitudes)
    digits[zero] = 0

    # Four digits before the point and twelve after it.
    number = digits * tables.shift.take(power)
    rows = np.empty((values.size, 8), np.uint32)
    rows[:, 0] = np.signbit(values) * _words(["-"])
    ends_here = np.ones(values.size, np.bool_)
    for column in (5, 4, 3):
        above = number // _GROUP
        group = number - above * _GROUP
        rows[:, column] = tables.fraction.take(group + ends_here * _GROUP)
        ends_here &= group == 0
        number = above
    rows[:, 1] = tables.whole.take(number)
    rows[:, 6] = exponent = tables.exponent.take(power)
    rows[:, 2] = _words([".", ".0", ""]).take(ends_here + (ends_here & (exponent != 0)).view(np.uint8))
    rows[:, 7] = _words([", "])

    power += _EXPONENTS.start
    special |= (power >= _TOO_WIDE.start) & (power < _TOO_WIDE.stop)
    special |= (exponent != 0) & (values.view(np.uint32) & _FRACTION_BITS == 0)  # lopsided powers of two
    padded = rows.view("S32").reshape(-1)
    padded[special] = [f"{write_float32(value)}, " for value in values[special].tolist()]
    return _join(padded)
