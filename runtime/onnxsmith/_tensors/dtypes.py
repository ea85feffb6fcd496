"""The numpy dtype of each element type, and the reverse."""

from __future__ import annotations

import importlib
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np

from onnxsmith._tensors.layout import ElementTypeError
from onnxsmith_generated.dtypes import ELEMENT_TYPES, ElementType
from onnxsmith_generated.messages import TensorProto

Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"

_BY_NUMPY_NAME = {element.numpy: element for element in reversed(ELEMENT_TYPES.values())}
"""Where types share a dtype, an array is of the first."""
_STRING_KINDS = "OSUT"


@cache
def numpy_dtype(code: int) -> np.dtype[Any]:
    """Return the dtype of an element type. Imports ml_dtypes only for one of its own types."""
    element = ELEMENT_TYPES[code]
    if element.library == "numpy":
        return np.dtype(element.numpy)
    dtype: np.dtype[Any] = np.dtype(getattr(importlib.import_module(element.library), element.numpy))
    return dtype


@lru_cache(maxsize=256)  # numpy works a dtype's name out in Python each time
def element_type_of(dtype_like: Any) -> ElementType:
    """Return the element type that holds values of a dtype, in either byte order."""
    dtype = np.dtype(dtype_like)
    if dtype.kind in _STRING_KINDS:
        return ELEMENT_TYPES[TensorProto.STRING]
    try:
        return _BY_NUMPY_NAME[dtype.name]
    except KeyError:
        raise ElementTypeError(f"ONNX has no element type for the numpy dtype {dtype}") from None
