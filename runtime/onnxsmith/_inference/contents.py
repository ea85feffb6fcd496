"""The elements of small tensors, as they flow through shape computations."""

from __future__ import annotations

import itertools
import math
import struct
from collections.abc import Iterable, Sequence

from onnxsmith._core.limits import MAX_TRACKED_ELEMENTS
from onnxsmith._inference.dims import Expr, at_least
from onnxsmith._inference.values import Contents, Element, Quotient, Shape, TensorType
from onnxsmith_generated.dtypes import ELEMENT_TYPES

_RANGES = {
    code: range(-(2 ** (kind.bits - 1)), 2 ** (kind.bits - 1)) if kind.kind == "int" else range(2**kind.bits)
    for code, kind in ELEMENT_TYPES.items()
    if kind.kind in ("int", "uint", "bool")
}
_SIZE_BITS = 32  # a type this wide is taken to hold any size
_REALS = {code for code, kind in ELEMENT_TYPES.items() if kind.kind == "float" and kind.bits >= _SIZE_BITS}
_EXACT_IN_FLOAT = 2**24


def is_integral(dtype: int) -> bool:
    """Whether arithmetic in this element type is exact."""
    return dtype in _RANGES


def is_real(dtype: int) -> bool:
    """Whether this is a floating-point type that is wide enough to compute sizes in."""
    return dtype in _REALS


def to_single(number: float) -> float:
    """`number` rounded to float32, in which runtimes compute sizes."""
    return float(struct.unpack("f", struct.pack("f", number))[0])


def small_shape(dims: Shape | None) -> list[int] | None:
    """`dims` as numbers, if a tensor of that shape is small enough to follow."""
    if dims is None:
        return None
    sizes, count = [], 1
    for dim in dims:
        if type(dim) is not int or dim < 0 or (count := count * (dim or 1)) > MAX_TRACKED_ELEMENTS:
            return None
        sizes.append(dim)
    return sizes


def with_contents(data: TensorType, elements: Iterable[Element | Quotient]) -> TensorType:
    """`data` holding `elements`. Those that its type cannot hold, or only roughly, become unknown."""
    if data.dtype not in ELEMENT_TYPES or small_shape(data.dims) is None:
        return data
    contents = tuple([_stored(element, data.dtype) for element in elements])
    return TensorType(data.dtype, data.dims, contents)


def _stored(element: Element | Quotient, dtype: int) -> Element | Quotient:
    if element is None:
        return None
    kind = ELEMENT_TYPES[dtype]
    if isinstance(element, Quotient):
        return element if is_real(dtype) else None
    if isinstance(element, Expr):
        fits = kind.kind in ("int", "float") or (kind.kind == "uint" and at_least(element, 0))
        return element if kind.kind == "bool" or (fits and kind.bits >= _SIZE_BITS) else None
    if dtype in _RANGES:
        finite = isinstance(element, int) or math.isfinite(element)
        return int(element) if finite and int(element) in _RANGES[dtype] else None
    if not (is_real(dtype) and abs(element) <= _EXACT_IN_FLOAT):
        return None
    return to_single(element) if kind.bits == _SIZE_BITS else float(element)


def pick(data: TensorType, positions: Sequence[Iterable[int]], order: Sequence[int] = ()) -> Contents | None:
    """The elements of `data` at every combination of `positions`, one list for each axis.

    `order` gives the axes from slowest to fastest, if not as they stand.
    """
    if data.contents is None or (sizes := small_shape(data.dims)) is None:
        return None
    if len(sizes) == 1:
        return tuple(map(data.contents.__getitem__, positions[0]))
    offsets = [[index * math.prod(sizes[axis + 1 :]) for index in indices] for axis, indices in enumerate(positions)]
    if order:
        offsets = [offsets[axis] for axis in order]
    return tuple(data.contents[sum(offset)] for offset in itertools.product(*offsets))


def repeated(data: TensorType, dims: Shape) -> Contents | None:
    """The elements of `data` broadcast or tiled to `dims`."""
    if data.dims == dims or data.contents is None:
        return data.contents
    sizes, target = small_shape(data.dims), small_shape(dims)
    if sizes is None or target is None:
        return None
    sizes = [1] * (len(target) - len(sizes)) + sizes
    positions = [[index % size for index in range(length)] for size, length in zip(sizes, target, strict=True)]
    return pick(data._replace(dims=tuple(sizes)), positions)


def broadcast_elements(inputs: Sequence[TensorType], dims: Shape) -> list[Contents] | None:
    """The elements of each input broadcast to `dims`; None if there is nothing to learn from them."""
    if (sizes := small_shape(dims)) is None or all(data.contents is None for data in inputs):
        return None
    return [repeated(data, dims) or (None,) * math.prod(sizes) for data in inputs]
