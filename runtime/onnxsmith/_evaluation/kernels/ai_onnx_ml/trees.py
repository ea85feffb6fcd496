"""Ensembles of decision trees. All rows go down all trees together, one level at a time."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints, Strings
from onnxsmith._evaluation.kernels._scores import both_classes, feature_rows, labels_of, transformed
from onnxsmith._evaluation.precision import widen, widened
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.enumerations import TREE_AGGREGATES, TREE_MODES, TREE_TRANSFORMS

_MODES = (*TREE_MODES, "LEAF")
_COMPARISONS = (np.less_equal, np.less, np.greater_equal, np.greater, np.equal, np.not_equal)
_MEMBER, _LEAF = _MODES.index("BRANCH_MEMBER"), _MODES.index("LEAF")


class _Forest(NamedTuple):
    """The nodes of all trees in one list. The other arrays have an entry for each, or at least for each branch."""

    roots: Array
    modes: Array
    features: Array
    thresholds: Array
    if_true: Array
    if_false: Array
    missing_is_true: Ints | None
    members: Array | None = None
    """Each node that tests membership with each of its values, as the two parts of a complex number."""

    def leaves(self, rows: Array, call: Call) -> Array:
        """Return the leaf that each row reaches in each tree."""
        call.reserve([len(rows), len(self.roots)], 8)
        reached = np.tile(self.roots, len(rows))
        missing_is_true = np.array(self.missing_is_true or [0] * len(self.features), bool)
        moving, steps = np.arange(reached.size), 0
        for _ in range(len(self.modes) + 1):
            moving = moving[self.modes[reached[moving]] != _LEAF]
            if not moving.size:
                return reached.reshape(len(rows), len(self.roots))
            call.reserve([steps := steps + moving.size], 1)
            nodes = reached[moving]
            values, modes = rows[moving // len(self.roots), self.features[nodes]], self.modes[nodes]
            holds = missing_is_true[nodes] & np.isnan(values)
            for mode in np.flatnonzero(np.bincount(modes)):
                if mode == _MEMBER:
                    holds |= (modes == mode) & np.isin(
                        nodes + 1j * values, () if self.members is None else self.members
                    )
                else:
                    holds |= (modes == mode) & _COMPARISONS[mode](values, self.thresholds[nodes])
            reached[moving] = np.where(holds, self.if_true[nodes], self.if_false[nodes])
        raise ValueError("a tree leads in a circle")


class _Votes(NamedTuple):
    """What the leaves add to the targets."""

    leaves: Array
    targets: Array
    weights: Array

    def scores(self, forest: _Forest, x: Array, count: int, aggregate: str, call: Call) -> Array:
        """Return the score of each row for each of `count` targets."""
        reached = forest.leaves(feature_rows(x), call)
        call.reserve([max(len(forest.modes), reached.size), count], 8)
        combine, start = {"MIN": (np.minimum, np.inf), "MAX": (np.maximum, -np.inf)}.get(aggregate, (np.add, 0.0))
        table, scores = np.full((len(forest.modes), count), start), np.full((len(reached), count), start)
        combine.at(table, (self.leaves, self.targets), self.weights)
        for leaves in reached.T:
            combine(scores, table[leaves], out=scores)
        return np.where(scores == start, 0, scores) / (len(forest.roots) if aggregate == "AVERAGE" else 1)


def _indices(values: Ints | None) -> Array:
    return np.array(values or (), np.int64)


def _either(attributes: dict[str, Any], name: str) -> Array:
    """A list of floats, or from version 3 the tensor that holds them as doubles."""
    tensor = attributes[f"{name}_as_tensor"]
    return np.array(attributes[name] or ()) if tensor is None else tensor.astype(np.float64).ravel()


def _by_ids(attributes: dict[str, Any], prefix: str) -> tuple[_Forest, _Votes]:
    """Read the older operators, which know a node by the numbers of its tree and of itself."""
    trees = _indices(attributes["nodes_treeids"])
    keys = trees << 32 | _indices(attributes["nodes_nodeids"])
    order, numbers = np.argsort(keys), {mode: number for number, mode in enumerate(_MODES)}
    modes = _indices([*map(numbers.__getitem__, attributes["nodes_modes"] or ())])

    def positions(tree_ids: Array, name: str, matters: Any = True) -> Array:
        wanted = tree_ids << 32 | _indices(attributes[name])
        found = order.take(np.searchsorted(keys, wanted, sorter=order), mode="clip")
        if ((keys[found] != wanted) & matters).any():
            raise ValueError(f"{name} names a node that its tree does not have")
        return np.asarray(found)

    forest = _Forest(
        roots=np.unique(trees, return_index=True)[1],
        modes=modes,
        features=_indices(attributes["nodes_featureids"]),
        thresholds=_either(attributes, "nodes_values"),
        if_true=positions(trees, "nodes_truenodeids", modes != _LEAF),
        if_false=positions(trees, "nodes_falsenodeids", modes != _LEAF),
        missing_is_true=attributes["nodes_missing_value_tracks_true"],
    )
    leaves = positions(_indices(attributes[f"{prefix}_treeids"]), f"{prefix}_nodeids")
    return forest, _Votes(leaves, _indices(attributes[f"{prefix}_ids"]), _either(attributes, f"{prefix}_weights"))


def tree_ensemble_regressor(
    x: Array, *, aggregate_function: str, n_targets: int, post_transform: str, call: Call, **nodes: Any
) -> Array:
    forest, votes = _by_ids(nodes, "target")
    scores, base = votes.scores(forest, x, n_targets or 1, aggregate_function, call), _either(nodes, "base_values")
    if base.size:
        scores += base
    return transformed(scores, post_transform)


def tree_ensemble_classifier(
    x: Array,
    *,
    classlabels_int64s: Ints | None,
    classlabels_strings: Strings | None,
    post_transform: str,
    call: Call,
    **nodes: Any,
) -> tuple[Array, Array]:
    forest, votes = _by_ids(nodes, "class")
    labels, base = labels_of(classlabels_int64s, classlabels_strings), _either(nodes, "base_values")
    scores = votes.scores(forest, x, len(labels), "SUM", call)
    if len(labels) == 2 and len(np.unique(votes.targets)) == 1:
        # Converters give a binary model the score of the second class alone, under either number.
        score = scores.sum(1) + (base[-1] if base.size else 0)
        is_probability = bool((votes.weights >= 0).all()) and post_transform in ("NONE", "PROBIT")
        chosen = labels[(score > (0.5 if is_probability else 0)).astype(np.intp)]
        return chosen, both_classes(score, post_transform, is_probability=is_probability)
    if base.size:
        scores += base
    return labels[scores.argmax(1)], transformed(scores, post_transform)


@widened
def tree_ensemble(
    x: Array,
    *,
    aggregate_function: int,
    leaf_targetids: Ints,
    leaf_weights: Array,
    membership_values: Array | None,
    n_targets: int | None,
    nodes_falseleafs: Ints,
    nodes_falsenodeids: Ints,
    nodes_featureids: Ints,
    nodes_missing_value_tracks_true: Ints | None,
    nodes_modes: Array,
    nodes_splits: Array,
    nodes_trueleafs: Ints,
    nodes_truenodeids: Ints,
    post_transform: int,
    tree_roots: Ints,
    call: Call,
) -> Array:
    branches, members = len(nodes_modes), None
    if membership_values is not None:
        # Each set ends with a NaN.
        is_end = np.isnan(values := widen(membership_values))
        members = np.flatnonzero(nodes_modes == _MEMBER)[is_end.cumsum()[~is_end]] + 1j * values[~is_end]
    forest = _Forest(
        roots=_indices(tree_roots),
        modes=np.concatenate([nodes_modes, np.full(len(leaf_weights), _LEAF)]),
        features=_indices(nodes_featureids),
        thresholds=widen(nodes_splits),
        if_true=_indices(nodes_truenodeids) + branches * _indices(nodes_trueleafs),
        if_false=_indices(nodes_falsenodeids) + branches * _indices(nodes_falseleafs),
        missing_is_true=nodes_missing_value_tracks_true,
        members=members,
    )
    votes = _Votes(branches + np.arange(len(leaf_weights)), _indices(leaf_targetids), widen(leaf_weights))
    scores = votes.scores(forest, x, n_targets or max(leaf_targetids) + 1, TREE_AGGREGATES[aggregate_function], call)
    return transformed(scores, TREE_TRANSFORMS[post_transform])
