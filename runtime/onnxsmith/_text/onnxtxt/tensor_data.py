"""The numbers between a tensor's braces: the entries of its typed field, in bulk."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from onnxsmith._tensors import casting, codec, fields, layout
from onnxsmith._tensors.dtypes import Array, element_type_of, numpy_dtype
from onnxsmith._text import floats, number_lists
from onnxsmith._text.source import excerpt
from onnxsmith_generated.dtypes import ELEMENT_TYPES, ElementType
from onnxsmith_generated.messages import TensorProto

_EXACT = 2**53 - 1  # a double holds every integer up to here
_PIECE = 1 << 17
_BIT_PATTERN = re.compile(r"(?:^|,)\s*([-+]?0*[1-9][0-9]*)\s*(?:,|$)")
# The bits of a double that a float32 has no room for, and their value halfway to the next one.
_EXTRA_BITS, _HALFWAY = (1 << 29) - 1, 1 << 28


class NumberError(ValueError):
    """A problem at `offset` in a list of numbers."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.offset = offset


def fill(tensor: TensorProto, listed: str, *, raw: bool) -> None:
    """Store the `listed` numbers in a tensor that has its type and dims."""
    element = layout.element_type(tensor.data_type)
    storage = numpy_dtype(element.storage)
    if storage.kind == "f":
        entries = _read_list(listed, storage)
    elif element.kind == "float" and _has_decimals(listed):
        entries = _round_decimals(listed, element)
    else:
        entries = _check_integers(_read_list(listed, storage), element, tensor)
    if raw:
        array = codec.decode_field(entries, element, tensor.dims[:])
        fields.set_raw_data(tensor, codec.encode_raw(array))
    else:
        fields.extend_field(tensor, element.field, codec.little_endian(entries))


def _has_decimals(listed: str) -> bool:
    return any(mark in listed for mark in ".eEnN")


def _round_decimals(listed: str, element: ElementType) -> Array:
    values = _read_list(listed, np.dtype(np.float64))
    if integer := _BIT_PATTERN.search(listed):
        raise NumberError(
            f"an integer in a {element.text} tensor is a bit pattern, but the others here are "
            f"values: write {integer[1]}.0 for the value",
            integer.start(1),
        )
    rounded = casting.cast_checked(values, element)
    if element.bits <= 8:  # these saturate, which suits computed values but would hide a mistyped one
        largest = float(casting.cast_checked([np.finfo(np.float32).max], element)[0])
        if np.isinf(np.float64(np.inf).astype(rounded.dtype)):
            rounded[np.isinf(values)] = values[np.isinf(values)]
        clipped = (np.abs(values) > largest) & (rounded.astype(np.float64) != values)
        if clipped.any():
            raise ValueError(f"{element.text} cannot hold the value {values[clipped][0]}")
    return codec.field_entries(rounded, element)


def _check_integers(entries: Array, element: ElementType, tensor: TensorProto) -> Array:
    """Refuse what the type cannot hold, and pack narrow elements that are listed one by one."""
    if element.bits == 8 * entries.itemsize:
        return entries  # reading has seen to it
    least, greatest = casting.integer_range(element)
    one_by_one = False
    if layout.is_packed_in_field(element):
        count = layout.element_count(tensor.dims)
        one_by_one = entries.size == count and (count > 1 or entries[0] < 0)
        if not one_by_one:
            layout.check_field_count(element, tensor.dims[:], entries.size)
            least, greatest = 0, 0xFF if count > 1 else (1 << element.bits) - 1
    for extreme in int(entries.min()), int(entries.max()):
        if not least <= extreme <= greatest:
            meaning = "bit pattern" if element.kind == "float" else "value"
            raise ValueError(f"{element.text} cannot hold the {meaning} {extreme}")
    if one_by_one:
        codes = (entries & (1 << element.bits) - 1).astype(np.uint8)
        return codec.field_entries(codes.view(numpy_dtype(element.code)), element)
    return entries


def _pieces(listed: str) -> Iterator[tuple[int, str]]:
    """Cut the list at commas, so that the working memory stays small."""
    start = 0
    while (comma := listed.find(",", start + _PIECE)) >= 0:
        yield start, listed[start:comma]
        start = comma + 1
    yield start, listed[start:]


def _read_list(listed: str, dtype: np.dtype[np.generic]) -> Array:
    listed = listed.replace("\n", " ").replace("\r", " ")
    arrays = []
    for start, piece in _pieces(listed):
        array = _read_quickly(piece, dtype) if len(piece) > number_lists.FEW else None
        arrays.append(_read_one_by_one(piece, start, dtype) if array is None else array)
    return np.concatenate(arrays)


def _read_quickly(piece: str, dtype: np.dtype[np.generic]) -> Array | None:
    """Return the numbers, or None if one is wrong or needs more care than a double allows."""
    if piece.isspace() or (dtype.kind != "f" and _has_decimals(piece)):
        return None
    try:
        values = np.loadtxt([piece], np.float64, None, ",", ndmin=1)
    except ValueError:
        return None
    if dtype.kind != "f":
        least, greatest = casting.integer_range(element_type_of(dtype))
        fits = max(least, -_EXACT) <= values.min() <= values.max() <= min(greatest, _EXACT)
        return values.astype(dtype) if fits else None
    with np.errstate(over="ignore"):
        result = values.astype(dtype)
    if np.count_nonzero(infinite := np.isinf(result)) and infinite.sum() != piece.count("inf"):
        return None
    if dtype.itemsize < values.itemsize:
        tiny = (np.abs(values) < np.finfo(np.float32).tiny) & (values != 0)
        doubtful = np.flatnonzero(tiny | (values.view(np.uint64) & _EXTRA_BITS == _HALFWAY))
        if doubtful.size:
            literals = piece.split(",")
            result[doubtful] = [floats.read_float32(literals[at]) for at in doubtful]
    return result


def _read_one_by_one(piece: str, offset: int, dtype: np.dtype[np.generic]) -> Array:
    read = int if dtype.kind != "f" else floats.read_float32 if dtype.itemsize == 4 else floats.read_float64
    least, greatest = casting.integer_range(element_type_of(dtype))
    values = []
    for literal in piece.split(","):
        try:
            if "_" in literal or not literal.isascii():
                raise ValueError(literal)
            value = read(literal)
            if read is int and not least <= value <= greatest:
                raise OverflowError(literal)
            values.append(value)
        except (ValueError, OverflowError) as error:
            wanted = "an integer" if read is int else "a number"
            if isinstance(error, OverflowError):
                wanted += f" that fits in {dtype.name}"
            found = excerpt(literal.strip()) if literal.strip() else "nothing"
            blanks = len(literal) - len(literal.lstrip())
            raise NumberError(f"expected {wanted}, found {found}", offset + blanks) from None
        offset += len(literal) + 1
    return np.array(values, dtype)


def listing(tensor: TensorProto, *, raw: bool) -> tuple[str, bool]:
    """Return the tensor's numbers as text, and whether `fill` gives its data back from them."""
    element = ELEMENT_TYPES[tensor.data_type]
    stored = tensor.raw_data if raw else getattr(tensor, element.field)
    try:
        if raw:
            array = codec.decode_raw(stored, element.code, tensor.dims[:])
        else:
            array = codec.decode_field(stored, element, tensor.dims[:])
    except ValueError:
        return "", False
    if element.kind == "bool":
        array = array.view(np.uint8) != 0
    entries = codec.field_entries(array, element)
    listed = number_lists.write(entries)
    if entries.dtype.kind == "f":
        exact = "nan" not in listed or not any(map(floats.has_payload, _distinct_nans(entries)))
    elif raw:
        exact = codec.encode_raw(array).tobytes() == stored
    else:
        exact = np.array_equal(entries, np.array(stored, numpy_dtype(element.storage)))
    return listed, exact and entries.size > 0


def _distinct_nans(entries: Array) -> list[float]:
    bits = entries[np.isnan(entries)].view(f"u{entries.itemsize}")
    nans: list[float] = np.unique(bits).view(entries.dtype).tolist()
    return nans
