"""How much data a tensor must hold, worked out from its type and dims without numpy."""

from __future__ import annotations

from collections.abc import Sequence

from onnxsmith_generated.dtypes import ELEMENT_TYPES, ElementType
from onnxsmith_generated.messages import TensorProto

_MAX_COUNT = 2**63 - 1


class ElementTypeError(TypeError, ValueError):
    """A tensor or an array is of no element type that ONNX defines."""


def element_type(code: int) -> ElementType:
    """Return the element type with this `TensorProto.DataType` code."""
    try:
        return ELEMENT_TYPES[code]
    except KeyError:
        problem = "is UNDEFINED" if code == TensorProto.UNDEFINED else f"{code!r} is unknown"
        raise ElementTypeError(f"the element type {problem}") from None


def capped_count(dims: Sequence[int]) -> int:
    """Return the number of elements in a tensor with these dims, or 2**63 if that is less."""
    count = 1
    for dim in dims:
        if dim < 0:
            raise ValueError(f"dimension {dim} is negative")
        count *= dim
        if count > _MAX_COUNT:
            # Capped rather than refused here, because a later zero makes the tensor empty.
            count = _MAX_COUNT + 1
    return count


def element_count(dims: Sequence[int]) -> int:
    """Return the number of elements in a tensor with these dims."""
    count = capped_count(dims)
    if count > _MAX_COUNT:
        raise ValueError("the dims multiply to more than 2**63 elements")
    return count


def byte_count(element: ElementType, count: int) -> int:
    """Return the length of `raw_data`, or of external data, for `count` elements."""
    if element.kind == "string":
        raise ValueError(f"strings are stored in {element.field}, never as raw bytes")
    return (count * element.bits + 7) // 8


def is_packed_in_field(element: ElementType) -> bool:
    """Tell whether an entry of the typed field is a byte that holds several elements."""
    return 0 < element.bits < 8 and 8 % element.bits == 0


def field_count(element: ElementType, count: int) -> int:
    """Return the length of the typed field, such as `float_data`, for `count` elements."""
    if element.kind == "complex":
        return 2 * count
    return byte_count(element, count) if is_packed_in_field(element) else count


def check_byte_count(element: ElementType, dims: Sequence[int], present: int) -> int:
    """Return the element count, or raise ValueError unless `present` bytes are just enough."""
    count = element_count(dims)
    needed = byte_count(element, count)
    if present != needed:
        raise ValueError(f"{element.name}{list(dims)} takes {needed} bytes, but the data has {present}")
    return count


def check_field_count(element: ElementType, dims: Sequence[int], present: int) -> int:
    """Return the element count, or raise ValueError unless `present` entries are just enough."""
    count = element_count(dims)
    needed = field_count(element, count)
    if present != needed:
        raise ValueError(
            f"{element.name}{list(dims)} takes {needed} entries of {element.field}, but there are {present}"
        )
    return count


def naming(name: str | None, error: Exception) -> Exception:
    """Return `error` with the tensor's name put before its message."""
    place = f"tensor {name!r}" if name else "unnamed tensor"
    if isinstance(error, UnicodeError):
        return ValueError(f"{place}: a string is not UTF-8 ({error})")
    error.args = (f"{place}: {error}",)
    return error
