"""What the operators of ai.onnx.ml share: rows of features, and lists of labels in attributes."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import shape_of_rank
from onnxsmith._inference.values import TensorType
from onnxsmith_generated.dtypes import BY_TEXT


def attribute_length(node: Node, name: str) -> Dim:
    """The length of an attribute that is a list, or a tensor in the place of one."""
    values = node.attribute(name)
    if not isinstance(values, TensorType):
        return len(values)
    node.require(values.rank == 1, f"{name} must be a vector, but has the shape {list(values.shape)}")
    return values.shape[0]


def feature_rows(node: Node) -> Dim:
    """The number of examples in the first input. A vector is one."""
    if node.tensor(0).dims is None:
        return node.fresh()
    shape = shape_of_rank(node, 0, 1)
    return shape[0] if len(shape) > 1 else 1


def class_labels(node: Node) -> tuple[int, Dim]:
    return listed_values(node, "classlabels_{}", ints="int64", int64s="int64", strings="string")


def listed_values(node: Node, pattern: str, **dtypes: str) -> tuple[int, Dim]:
    """The element type and length of the one list given, of attributes that differ only in their type."""
    given = [(name, dtype) for kind, dtype in dtypes.items() if node.attribute(name := pattern.format(kind))]
    node.require(len(given) == 1, f"exactly one {pattern.format('*')} attribute must be given and not empty")
    name, dtype = given[0]
    return BY_TEXT[dtype].code if dtype else node.attribute(name).dtype, attribute_length(node, name)
