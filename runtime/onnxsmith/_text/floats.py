"""One float32 to and from decimal text, exactly."""

import math
import struct
from collections.abc import Sequence
from decimal import Decimal

_FLOAT32 = struct.Struct("<f")
_MOST_DIGITS = 9


def narrow(value: float) -> float:
    """Round to a float32; raise `OverflowError` if the value is too large for one."""
    narrowed: float = _FLOAT32.unpack(_FLOAT32.pack(value))[0]
    return narrowed


def read_float64(literal: str) -> float:
    """Return the double nearest to `literal`; raise `OverflowError` if there is none."""
    value = float(literal)
    if math.isinf(value) and "inf" not in literal.lower():
        raise OverflowError(literal)
    return value


def read_float32(literal: str) -> float:
    """Return the float32 nearest to `literal`; raise `OverflowError` if there is none."""
    value = read_float64(literal)
    narrowed = narrow(value)
    if narrowed != value and math.isfinite(value):
        # A double halfway between two float32s has lost what decides between them.
        below, above = (narrow(math.nextafter(value, end)) for end in (-math.inf, math.inf))
        if value - below == above - value and (exact := Decimal(literal)) != value:
            return above if exact > value else below
    return narrowed


def write_float64(value: float) -> str:
    """Return the shortest text that reads back as `value`."""
    return "-nan" if math.isnan(value) and math.copysign(1, value) < 0 else repr(value)


def write_float32(value: float) -> str:
    """Return the shortest text that reads back as the float32 `value`, by way of a double too."""
    if not math.isfinite(value):
        return write_float64(value)
    # More numbers round to a power of two from above than from below.
    targets = (value, value * (1 + 2**-26)) if abs(math.frexp(value)[0]) == 0.5 else (value,)
    # Six digits never hide a shorter form, except in subnormal numbers.
    for digits in range(6 if abs(value) > 1e-37 else 1, _MOST_DIGITS):
        for target in targets:
            literal = f"{target:.{digits}g}"
            if narrow(float(literal)) == value == read_float32(literal):
                return repr(float(literal))
    return repr(float(f"{value:.{_MOST_DIGITS}g}"))


def has_payload(value: float) -> bool:
    """Tell whether `value` is a NaN with bits that neither `nan` nor `-nan` gives back."""
    return math.isnan(value) and struct.pack("<d", abs(value)) != struct.pack("<d", math.nan)


def write_each(values: Sequence[float], *, single: bool) -> str:
    """Return float32s (if `single`) or doubles as text, with a comma and a space between them."""
    if not single and "nan" not in (text := repr(list(values))[1:-1]):
        return text
    return ", ".join(map(write_float32 if single else write_float64, values))
