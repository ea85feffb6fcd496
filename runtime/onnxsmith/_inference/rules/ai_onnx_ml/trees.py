"""Shape rules of ai.onnx.ml: trees."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._features import attribute_length
from onnxsmith._inference.rules.ai_onnx_ml.linear_models import regressor
from onnxsmith._inference.values import TensorType


def tree_ensemble(node: Node) -> TensorType:
    """`regressor`, for trees whose lists have one entry for each branch, or for each leaf."""
    for prefix, counted in (("nodes_", "nodes_splits"), ("leaf_", "leaf_weights")):
        count = attribute_length(node, counted)
        for name in node.signature.kinds:
            if name.startswith(prefix) and node.has(name):
                node.unify(attribute_length(node, name), count, f"the lengths of {name} and {counted}")
    dtypes = {node.tensor("X").dtype, *(node.attribute(name).dtype for name in ("leaf_weights", "nodes_splits"))} - {0}
    node.require(len(dtypes) == 1, "X, leaf_weights and nodes_splits must have one element type")
    node.set_dtype(dtypes.pop())
    node.shape("X", 2)
    return regressor(node, "n_targets")
