"""The numpy dtype and storage type of each element type."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from onnxsmith._tensors.dtypes import numpy_dtype
from onnxsmith_generated.dtypes import ELEMENT_TYPES

__all__ = ["TENSOR_TYPE_MAP", "TensorDtypeMap"]


class TensorDtypeMap(NamedTuple):
    """One element type's dtype, the element type of its typed field, and its name."""

    np_dtype: np.dtype[Any]
    storage_dtype: int
    name: str


TENSOR_TYPE_MAP: dict[int, TensorDtypeMap] = {
    code: TensorDtypeMap(numpy_dtype(code), element.storage, f"TensorProto.{element.name}")
    for code, element in ELEMENT_TYPES.items()
}
