"""Linear models and support vector machines."""

from __future__ import annotations

from itertools import accumulate, combinations, pairwise

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Floats, Ints, Strings
from onnxsmith._evaluation.kernels._products import matrix_product
from onnxsmith._evaluation.kernels._scores import both_classes, feature_rows, labels_of, logistic, transformed
from onnxsmith._tensors.dtypes import Array


def _similarities(x: Array, vectors: Floats | None, kind: str, parameters: Floats | None, call: Call) -> Array:
    """The kernel function of each row with each of the vectors, which are given as one flat list."""
    rows = feature_rows(x).astype(np.float64)
    matrix = np.array(vectors or ()).reshape(-1, rows.shape[1])
    products = matrix_product(rows, matrix.T, call)
    gamma, shift, degree = parameters or (0, 0, 0)
    if kind == "RBF":
        distances = (rows * rows).sum(1)[:, None] - 2 * products + (matrix * matrix).sum(1)
        return np.asarray(np.exp(-gamma * distances))
    if kind == "POLY":
        return (gamma * products + shift) ** degree
    return np.tanh(gamma * products + shift) if kind == "SIGMOID" else products


def _linear(x: Array, coefficients: Floats | None, intercepts: Floats | None, call: Call) -> Array:
    scores = _similarities(x, coefficients, "LINEAR", None, call)
    scores += intercepts or 0
    return scores


def linear_regressor(
    x: Array, *, coefficients: Floats | None, intercepts: Floats | None, post_transform: str, targets: int, call: Call
) -> Array:
    scores = _linear(x, coefficients, intercepts, call)
    return transformed(scores.reshape(len(scores), targets), post_transform)


def linear_classifier(
    x: Array,
    *,
    classlabels_ints: Ints | None,
    classlabels_strings: Strings | None,
    coefficients: Floats,
    intercepts: Floats | None,
    post_transform: str,
    call: Call,
) -> tuple[Array, Array]:
    scores, labels = _linear(x, coefficients, intercepts, call), labels_of(classlabels_ints, classlabels_strings)
    if scores.shape[1] == 1 and len(labels) == 2:
        both = both_classes(scores[:, 0], post_transform, is_probability=post_transform == "NONE")
        return labels[(scores[:, 0] > 0).astype(np.intp)], both
    return labels[scores.argmax(1)], transformed(scores, post_transform)


def svm_regressor(
    x: Array,
    *,
    coefficients: Floats,
    kernel_params: Floats | None,
    kernel_type: str,
    n_supports: int,
    one_class: int,
    post_transform: str,
    rho: Floats,
    support_vectors: Floats | None,
    call: Call,
) -> Array:
    if n_supports:
        scores = _similarities(x, support_vectors, kernel_type, kernel_params, call) @ np.array(coefficients)[:, None]
        scores += rho[0]
    else:
        scores = _linear(x, coefficients, rho[:1], call)
    return transformed(np.where(scores > 0, 1.0, -1.0) if one_class else scores, post_transform)


def svm_classifier(
    x: Array,
    *,
    classlabels_ints: Ints | None,
    classlabels_strings: Strings | None,
    coefficients: Floats,
    kernel_params: Floats | None,
    kernel_type: str,
    post_transform: str,
    prob_a: Floats | None,
    prob_b: Floats | None,
    rho: Floats,
    support_vectors: Floats | None,
    vectors_per_class: Ints | None,
    call: Call,
) -> tuple[Array, Array]:
    labels = labels_of(classlabels_ints, classlabels_strings)
    if not sum(vectors_per_class or ()):
        scores = _linear(x, coefficients, rho[:1], call)
        return labels[scores.argmax(1)], transformed(scores, post_transform)
    similarities, count = _similarities(x, support_vectors, kernel_type, kernel_params, call), len(labels)
    call.reserve([len(similarities), count, count], 8)
    if len(rho) != count * (count - 1) // 2:
        raise ValueError(f"rho has {len(rho)} numbers, but must have one for each pair of {count} classes")
    weights = np.array(coefficients).reshape(count - 1, similarities.shape[1])
    members = [slice(*ends) for ends in pairwise(accumulate(vectors_per_class or (), initial=0))]
    # Each pair of classes has a machine, whose positive side votes for the first.
    pairs = list(combinations(range(count), 2))
    scores, votes = np.zeros((len(similarities), len(pairs))), np.zeros((len(similarities), count), np.intp)
    for column, (first, second) in enumerate(pairs):
        for own, row in (first, second - 1), (second, first):
            scores[:, column] += similarities[:, members[own]] @ weights[row, members[own]]
        scores[:, column] += rho[column]
        votes[np.arange(len(votes)), np.where(scores[:, column] > 0, first, second)] += 1
    chosen = labels[votes.argmax(1)]
    if prob_a and prob_b:
        wins = np.clip(logistic(-(scores * prob_a + prob_b)), 1e-7, 1 - 1e-7)
        return chosen, transformed(_coupled(wins, count), post_transform)
    if count == 2:
        return chosen, both_classes(scores[:, 0], post_transform, is_probability=False)
    return chosen, transformed(scores, post_transform)


def _coupled(wins: Array, count: int) -> Array:
    """The probabilities that sum to one and best explain each pair's, by Wu, Lin and Weng's second method."""
    beats = np.zeros((len(wins), count, count))
    first, second = np.triu_indices(count, 1)
    beats[:, first, second], beats[:, second, first] = wins, 1 - wins
    system = np.ones((len(wins), count + 1, count + 1))
    system[:, :count, :count] = np.eye(count) * (beats * beats).sum(1)[:, None] - beats * beats.swapaxes(1, 2)
    system[:, count, count] = 0
    return np.linalg.inv(system)[:, :count, count]
