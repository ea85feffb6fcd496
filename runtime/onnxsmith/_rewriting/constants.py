"""Constants, as the tools find them in a type and write them as nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from onnxsmith._core.type_text import dtype_text
from onnxsmith._inference.values import TensorType, ValueType
from onnxsmith._schemas import registry
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import AttributeProto, NodeProto, TensorProto

if TYPE_CHECKING:
    from onnxsmith._tensors.dtypes import Array


def constant_node(output: str, tensor: TensorProto) -> NodeProto:
    """Return the node that gives a tensor."""
    node = NodeProto(op_type="Constant", output=[output])
    node.attribute.add(name="value", type=AttributeProto.TENSOR).t.CopyFrom(tensor)
    return node


def can_give(op_type: str, opset: int, dtype: int) -> bool:
    """Whether an opset of the default domain has this operator, for a result of this element type."""
    schema = registry.find(op_type, opset, "")
    return schema is not None and f"tensor({dtype_text(dtype)})" in schema.record.types[schema.record.outputs[0].type]


def fixed_shape(known: ValueType | None) -> tuple[int, ...] | None:
    """Return the shape of a tensor whose every size is a number."""
    if not isinstance(known, TensorType) or known.dims is None:
        return None
    sizes = tuple(dim for dim in known.dims if isinstance(dim, int) and dim >= 0)
    return sizes if len(sizes) == len(known.dims) else None


def inferred_array(known: ValueType | None) -> Array | None:
    """Return the elements that a type alone gives away: integers that inference has followed, or none at all."""
    shape = fixed_shape(known)
    if shape is None or not isinstance(known, TensorType) or known.dtype not in ELEMENT_TYPES:
        return None
    contents = () if 0 in shape else known.contents
    if contents is None or not all(isinstance(element, int) for element in contents):
        return None
    import numpy as np

    from onnxsmith._tensors.dtypes import numpy_dtype

    try:
        return np.array(contents, numpy_dtype(known.dtype)).reshape(shape)
    except (ValueError, OverflowError):
        return None  # a damaged tensor
