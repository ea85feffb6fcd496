"""Shape rules of ai.onnx: text."""

from __future__ import annotations

from onnxsmith._inference.dims import at_least
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import shape_of_rank
from onnxsmith._inference.values import TensorType, tensor


def string_normalizer(node: Node) -> TensorType:
    """One row of words, less the stop words. Where none is left, an empty string stands in."""
    *rows, words = shape_of_rank(node, "X", 1, 2)
    rows = [node.unify(count, 1, "the rows of X and the one row allowed") for count in rows]
    all_kept = not node.attribute("stopwords") and at_least(words, 1)
    return tensor((*rows, words if all_kept else node.fresh()))


def tf_idf_vectorizer(node: Node) -> TensorType:
    """For each row, a count of each n-gram."""
    slots = node.attribute("ngram_indexes")
    node.require(min(slots, default=-1) >= 0, "ngram_indexes must not be empty or negative")
    return tensor((*shape_of_rank(node, "X", 1, 2)[:-1], max(slots) + 1))
