"""Shape rules of ai.onnx.preview: attention."""

from __future__ import annotations

from onnxsmith._inference.encoding import describe
from onnxsmith._inference.merging import agree
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._heads import attention_scores
from onnxsmith._inference.values import TensorType, tensor
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import TensorProto


def flex_attention(node: Node) -> TensorType:
    """Attention whose scores and probabilities pass through subgraphs."""
    query, key, value = (node.shape(name, 4) for name in "QKV")
    dtype = node.tensor("Q").dtype
    precision = node.attribute("softmax_precision") or (
        dtype if dtype in (0, TensorProto.DOUBLE) else TensorProto.FLOAT
    )
    node.require(not precision or precision in ELEMENT_TYPES, f"softmax_precision {precision} is not an element type")
    scores = tensor(attention_scores(node, query, key, value), precision)
    for name in filter(node.has, ("score_mod", "prob_mod")):
        results = node.run(name, [scores])
        if len(results) != 1 or not agree(results[0], scores):
            node.fail(f"{name} must give one {describe(scores)}, not {', '.join(map(describe, results)) or 'nothing'}")
    return tensor((*scores.shape[:3], value[3]))
