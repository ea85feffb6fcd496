"""Values that are the same on every run: reading, computing, comparing and storing them."""

from __future__ import annotations

import math
from collections.abc import Hashable
from contextlib import suppress

import numpy as np

from onnxsmith._core.limits import MAX_FOLDED_BYTES, MAX_FOLDED_TOTAL
from onnxsmith._evaluation.bounds import Bounds
from onnxsmith._evaluation.errors import EvaluationError
from onnxsmith._evaluation.folding import fold_node
from onnxsmith._helper.arrays import from_array, to_array
from onnxsmith._inference.contents import is_integral
from onnxsmith._inference.protos import read_tensor, tracked_layout
from onnxsmith._inference.values import TensorType, ValueType
from onnxsmith._rewriting.constants import can_give, fixed_shape, inferred_array
from onnxsmith._rewriting.edits.simplifying.plan import PlannedGraph, PlannedNode, Value
from onnxsmith._tensors.dtypes import Array, element_type_of
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import AttributeProto, TensorProto
from onnxsmith_generated.records import Operator

_LARGEST_SHARED = 1024
"""Bytes. Comparing larger constants would mean reading all the weights."""

_BOUNDS = Bounds(max_bytes=MAX_FOLDED_BYTES, max_iterations=0)


def take_stored(value: Value, tensor: TensorProto) -> None:
    """Make a value the tensor that the model stores. Only a small one counts as a constant."""
    value.type = read_tensor(tensor)
    size = bytes_of(value.type)
    if size is None or size > MAX_FOLDED_BYTES:
        return
    value.stored = tensor
    if tensor.data_location != TensorProto.EXTERNAL:
        value.frees = min(size, tensor.ByteSize())
        return
    value.frees = size
    if tracked_layout(tensor.data_type, tuple(tensor.dims)) and (array := elements_of(value)) is not None:
        take_array(value, array)


def take_array(value: Value, array: Array) -> None:
    """Make a value these elements."""
    dtype = element_type_of(array.dtype).code
    value.array = array
    value.type = (
        read_tensor(from_array(array)) if tracked_layout(dtype, array.shape) else TensorType(dtype, array.shape)
    )


def elements_of(value: Value) -> Array | None:
    """Return the elements of a constant; None for another value, and for data that is broken or out of reach."""
    if value.array is None and value.stored is not None:
        try:
            value.array = to_array(value.stored)
        except ValueError:
            value.stored = None
    return value.array


def contents_key(value: Value) -> Hashable | None:
    """Return what is equal for small values with equal elements, be those numbers or sizes."""
    known = value.type
    if not isinstance(known, TensorType):
        return None
    if not value.is_constant:
        return known if known.contents and is_integral(known.dtype) and None not in known.contents else None
    array = elements_of(value) if (bytes_of(value.type) or 0) <= _LARGEST_SHARED else None
    return None if array is None else (known.dtype, array.shape, array.tobytes())


def can_store(plan: PlannedGraph, value: Value) -> bool:
    """Whether a body can hold a computed value, as an initializer or else in a node."""
    if value.array is None or value.is_hidden or not isinstance(value.type, TensorType):
        return False
    return plan.takes_initializers or can_give("Constant", plan.opsets.get("", 0), value.type.dtype)


def bytes_of(known: ValueType | None) -> int | None:
    """The size of a tensor of numbers whose shape is fixed."""
    shape = fixed_shape(known)
    if shape is None or not isinstance(known, TensorType) or known.dtype == TensorProto.STRING:
        return None
    return math.prod(shape) * ELEMENT_TYPES[known.dtype].bits // 8 if known.dtype in ELEMENT_TYPES else None


class ConstantFolder:
    """Computes constants, until those of one model have taken as much memory as they may."""

    def __init__(self) -> None:
        self._bytes_left = MAX_FOLDED_TOTAL

    def fold(self, step: PlannedNode, operator: Operator, opsets: dict[str, int]) -> None:
        """Make constants of a deterministic node's outputs, where its inputs or their shapes decide them."""
        outputs, inputs = list(filter(None, step.outputs)), list(filter(None, step.inputs))
        if operator.simplify == "constant" and outputs:
            for attribute in step.node.attribute:
                if attribute.type == AttributeProto.TENSOR:
                    return take_stored(outputs[0], attribute.t)
        if all(map(_take_inferred, outputs)) or not all(value.is_constant for value in inputs):
            return None
        sizes = [bytes_of(value.type) or 0 for value in outputs]
        if self._bytes_left < 0 or max(sizes) > MAX_FOLDED_BYTES or any(elements_of(each) is None for each in inputs):
            return None
        with suppress(EvaluationError):  # the node stays, for a runtime to compute or refuse
            results = fold_node(step.node, [value and value.array for value in step.inputs], opsets, _BOUNDS)
            self._bytes_left -= sum(value.frees for value in inputs)
            for value, result in zip(step.outputs, results, strict=False):
                if value and isinstance(result, np.ndarray) and result.dtype.kind not in "OSU":
                    self._bytes_left -= result.nbytes
                    take_array(value, result)
        return None


def _take_inferred(value: Value) -> bool:
    """Make a constant of a value whose every element inference knows as a number."""
    if isinstance(value.type, TensorType) and value.type.contents is not None:
        value.array = inferred_array(value.type)
    return value.array is not None
