"""What the classical models share: rows of features in, and scores and labels out."""

from __future__ import annotations

from statistics import NormalDist

import numpy as np

from onnxsmith._evaluation.kernels._arguments import Ints, Strings
from onnxsmith._tensors.dtypes import Array


def feature_rows(x: Array) -> Array:
    """Return the input as a matrix. A vector is one row."""
    if x.ndim not in (1, 2):
        raise ValueError(f"the input has rank {x.ndim}, but must be a vector or a matrix")
    return np.atleast_2d(x)


def labels_of(integers: Ints | None, strings: Strings | None) -> Array:
    """Return whichever of the two lists a node has."""
    return np.array(strings, object) if strings else np.array(integers or (), np.int64)


def logistic(scores: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-scores)))


def transformed(scores: Array, post_transform: str) -> Array:
    """Return rows of scores after a node's `post_transform`."""
    if post_transform == "NONE":
        return scores
    if post_transform == "LOGISTIC":
        return logistic(scores)
    if post_transform == "PROBIT":
        is_inside = (scores > 0) & (scores < 1)
        quantiles = np.where(scores == 0, -np.inf, np.where(scores == 1, np.inf, np.nan))
        quantiles[is_inside] = [*map(NormalDist().inv_cdf, scores[is_inside].tolist())]
        return quantiles
    shares: Array = np.exp(scores - scores.max(1, keepdims=True))
    if post_transform == "SOFTMAX_ZERO":
        shares[np.abs(scores) <= 1e-7] = 0
    return np.asarray(shares / shares.sum(1, keepdims=True))


def both_classes(score: Array, post_transform: str, *, is_probability: bool) -> Array:
    """Return the two columns of a binary classifier that scores only its second class."""
    return transformed(np.stack([1 - score if is_probability else -score, score], 1), post_transform)
