"""Shape rules of ai.onnx.ml: preprocessing."""

from __future__ import annotations

from onnxsmith._inference.dims import product
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import shape_of_rank
from onnxsmith._inference.rules._features import feature_rows
from onnxsmith._inference.values import TensorType, tensor


def array_feature_extractor(node: Node) -> TensorType:
    """The listed positions of the last axis. A vector counts as one row."""
    rows = shape_of_rank(node, "X", 1)[:-1] or (1,)
    indices = node.tensor("Y").dims
    return tensor((*rows, node.fresh() if indices is None else product(indices)))


def scaler(node: Node, *names: str) -> TensorType:
    """The input's shape. Each attribute in `names` has one value, or one for each feature."""
    shape = shape_of_rank(node, "X", 1)
    for name in names:
        if len(shape) <= 2 and len(values := node.attribute(name, ())) > 1:
            node.unify(len(values), shape[-1], f"the length of {name} and the number of features")
    return tensor(shape)


def feature_vectorizer(node: Node) -> TensorType:
    """The inputs' rows side by side, each cut or padded to its stated width."""
    widths = node.attribute("inputdimensions", ())
    node.require(len(widths) == len(node.inputs), f"inputdimensions has {len(widths)} of {len(node.inputs)} sizes")
    return tensor((feature_rows(node), node.size(sum(widths))))
