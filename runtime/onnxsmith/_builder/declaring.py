"""Types as users state them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from onnxsmith._builder.draft import BuildError, DraftValue
from onnxsmith._checker.types import check_type
from onnxsmith._core.messages import adopt, is_message
from onnxsmith._inference.dims import Dim, fresh, named
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.merging import agree, instantiate, is_complete, merge_known
from onnxsmith._inference.protos import read_type
from onnxsmith._inference.values import TensorType, ValueType
from onnxsmith._tensors.dtypes import element_type_of
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import IR_VERSION, TypeProto

if TYPE_CHECKING:
    import numpy.typing as npt

TypeLike: TypeAlias = "npt.DTypeLike | int | TypeProto"
ShapeLike: TypeAlias = "Sequence[int | str | None]"

_CODES = {name: each.code for each in reversed(ELEMENT_TYPES.values()) for name in (each.text, each.numpy)}


def stated_type(dtype: TypeLike | None, shape: ShapeLike | None) -> ValueType | None:
    """The type that a dtype and a shape, or a `TypeProto`, describe."""
    if is_message(dtype, TypeProto):
        if shape is not None:
            raise BuildError("a TypeProto holds its own shape, so none can be given beside it.")
        try:
            return instantiate(read_type(checked_type(dtype)), fresh)
        except ValueError as error:
            raise BuildError(f"{error}.") from None
    if isinstance(shape, str) or not isinstance(shape, Iterable | None):
        raise BuildError(f'a shape is a list such as ["N", 4], not {shape!r}.')
    return TensorType(0 if dtype is None else _code(dtype), None if shape is None else tuple(map(_dim, shape)))


def checked_type(value: object) -> TypeProto:
    """`value`, if it is a valid `TypeProto`. Raises ValueError or TypeError."""
    proto = adopt(value, TypeProto)
    for finding in check_type(proto, IR_VERSION, complete=False):
        raise ValueError(f"the type is not valid: {finding.message}")
    return proto


def narrowed(value: DraftValue, dtype: TypeLike | None, shape: ShapeLike | None) -> ValueType | None:
    """What is known of `value`, with what the user states."""
    if dtype is None and shape is None:
        return value.known
    stated = stated_type(dtype, shape)
    if not agree(stated, value.known):
        raise BuildError(f"{value.label!r} is declared {describe(stated)}, but is {describe(value.known)}.")
    return merge_known(stated, value.known, lambda own, found: own if isinstance(own, int) or own.name else found)


def require_complete(known: ValueType | None, what: str) -> None:
    """A model must state the type and the rank of its inputs and outputs."""
    if not is_complete(known):
        raise BuildError(f"the type of {what} is not known. Give its dtype.")
    if isinstance(known, TensorType) and known.dims is None:
        raise BuildError(f"the rank of {what} is not known. Give its shape, with None for unknown sizes.")


def _code(dtype: Any) -> int:
    if isinstance(dtype, int):
        if dtype not in ELEMENT_TYPES:
            raise BuildError(f"{dtype} is not the code of an element type.")
        return dtype
    if isinstance(dtype, str) and dtype == "float":
        raise BuildError('"float" has 32 bits in ONNX and 64 in numpy. Write "float32" or "float64".')
    try:
        return _CODES[dtype] if isinstance(dtype, str) and dtype in _CODES else element_type_of(np.dtype(dtype)).code
    except TypeError as error:
        raise BuildError(f"{dtype!r} is not an element type: {error}.") from None


def _dim(dim: object) -> Dim:
    if type(dim) is int and 0 <= dim < 2**63:
        return dim
    if isinstance(dim, str) and dim:
        return named(dim)
    if dim is None or dim == -1:
        return fresh()
    if isinstance(dim, np.integer):
        return _dim(int(dim))
    raise BuildError(f"a dimension is a size, a name or None, not {dim!r}.")
