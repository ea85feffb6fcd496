"""Arrays and Python values as tensors."""

from __future__ import annotations

import struct
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from onnxsmith._core.messages import adopt, is_message
from onnxsmith._inference.protos import tracked_layout
from onnxsmith._tensors.casting import cast_checked
from onnxsmith._tensors.codec import encode
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import TensorProto
from onnxsmith_generated.opsets.base import Value

_PLAIN = (int, float, complex, str, bytes, list, tuple, range)
_SCALAR_KINDS = {bool: "b", int: "i", float: "f", str: "U"}
_SCALARS = frozenset(_SCALAR_KINDS)
_LONGEST_SHARED = 64
# For each numpy kind of Python values, narrowest first: the types to try where an operator leaves the choice open.
_PREFERRED = {
    "b": (TensorProto.BOOL,),
    "i": (TensorProto.INT64, TensorProto.INT32, TensorProto.FLOAT, TensorProto.DOUBLE),
    "f": (TensorProto.FLOAT, TensorProto.DOUBLE),
    "c": (TensorProto.COMPLEX64, TensorProto.COMPLEX128),
    "U": (TensorProto.STRING,),
}


def is_plain(value: object) -> bool:
    """Whether `value` has no element type of its own. Some numpy scalars are also Python's, and have one."""
    return isinstance(value, _PLAIN) and not isinstance(value, np.generic)


def sharing_key(value: Any) -> str | None:
    """Text that tells a scalar or a short list from every other; None for anything else."""
    short = type(value) in (list, tuple) and len(value) <= _LONGEST_SHARED and _SCALARS.issuperset(map(type, value))
    return repr(value) if short or type(value) in _SCALARS else None


def natural_dtype(values: Iterable[object], allowed: Collection[int] = ELEMENT_TYPES) -> int:
    """The element type among `allowed` for Python values that must share one."""
    if len(allowed) == 1:
        return next(iter(allowed))
    widest = max(map(_kind, values), key=list(_PREFERRED).index)
    for code in _PREFERRED[widest]:
        if code in allowed:
            return code
    choices = ", ".join(sorted(ELEMENT_TYPES[code].numpy for code in allowed)) or "no tensor"
    raise ValueError(f"a Python value does not say which type is meant: {choices}. Pass a numpy array or scalar")


def _kind(value: Any) -> str:
    if type(value) in _SCALAR_KINDS:
        return _SCALAR_KINDS[type(value)]
    array = np.asarray(value)
    if array.dtype.kind == "O" and any(isinstance(item, Value) for item in array.flat):
        raise TypeError("a list cannot hold values. Pass them one by one, as `*values`, or join them with Concat")
    kind = array.dtype.kind.replace("S", "U")
    return kind if array.size and kind in _PREFERRED else "i"


def short_tensor(value: Any, dtype: int) -> TensorProto:
    """`as_tensor` for a value that has a `sharing_key`. Most need no numpy, which is slow for so few numbers."""
    dtype = dtype or natural_dtype([value])
    items, dims = ([value], ()) if type(value) in _SCALARS else (value, (len(value),))
    # struct would take any number for a boolean.
    if dtype != TensorProto.BOOL and (tracked := tracked_layout(dtype, dims)):
        try:
            return TensorProto(data_type=dtype, dims=dims, raw_data=tracked[1].pack(*items))
        except (struct.error, OverflowError):
            pass  # the long way converts it, or says what does not fit
    return as_tensor(value, dtype)


def as_tensor(value: Any, dtype: int = 0) -> TensorProto:
    """A new tensor that holds `value`, as `dtype` if that is given. Raises ValueError or TypeError."""
    tensor = TensorProto()
    if is_message(value, TensorProto):
        from onnxsmith._checker import api as checker

        tensor.CopyFrom(adopt(value, TensorProto))
        if dtype not in (0, tensor.data_type):
            raise ValueError("a TensorProto keeps its own element type")
        if tensor.data_location == TensorProto.EXTERNAL:
            raise ValueError("its data is in a file that the new model would not find. Pass its array")
        checker.check_tensor(tensor)
        return tensor
    if is_plain(value):
        dtype = dtype or natural_dtype([value])
    elif not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"expected a value, an array, a number or a list of numbers, not {type(value).__name__}")
    if dtype and dtype != TensorProto.STRING and _kind(value) == "U":
        raise ValueError(f"{ELEMENT_TYPES[dtype].name} cannot hold text")
    encode(cast_checked(value, ELEMENT_TYPES[dtype]) if dtype else np.asarray(value), tensor)
    tensor.data_type = dtype or tensor.data_type  # several element types may share one numpy dtype
    return tensor
