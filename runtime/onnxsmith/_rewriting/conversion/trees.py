"""The conversions of the tree ensembles, whose tables no template can spell."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import numpy as np

from onnxsmith._helper.arrays import from_array
from onnxsmith._helper.attributes import make_attribute
from onnxsmith._helper.graphs import make_node
from onnxsmith._rewriting.conversion.context import Context
from onnxsmith._rewriting.conversion.nodes import SELF
from onnxsmith_generated.enumerations import TREE_AGGREGATES, TREE_MODES, TREE_TRANSFORMS
from onnxsmith_generated.messages import AttributeProto, NodeProto, TensorProto

_DOMAIN = "ai.onnx.ml"


def lists_from_tensors(node: Context) -> list[NodeProto]:
    """Version 1 has lists of floats only."""
    names = ("base_values", "class_weights", "target_weights", "nodes_values", "nodes_hitrates")
    ensemble = NodeProto(op_type=SELF, input=node.inputs(), output=node.outputs())
    for name in names:
        if node.has(f"{name}_as_tensor"):
            numbers = node.stored(f"{name}_as_tensor").ravel()
            with np.errstate(over="ignore"):
                is_exact = np.array_equal(numbers.astype(np.float32), numbers, equal_nan=True)
            node.require(is_exact or name == "nodes_hitrates", f"as floats, its {name} would lose precision")
            ensemble.attribute.append(make_attribute(name, numbers.tolist(), attr_type=AttributeProto.FLOATS))
    return [ensemble] if ensemble.attribute else []


def from_regressor(node: Context) -> list[NodeProto]:
    """A TreeEnsemble with the same trees."""
    aggregate, transform = node.attribute("aggregate_function"), node.attribute("post_transform")
    base, targets = _numbers(node, "base_values"), node.attribute("n_targets") or 1
    if aggregate in ("SUM", "AVERAGE") or not base:
        forest = _forest(node, "target", aggregate, base)
        scoring = _scoring(forest, targets, transform)
        return [*_features(node), forest.node("raw", targets, "NONE"), scoring, _as_float("scores", "Y")]
    node.require(transform == "NONE", "it transforms the sum of an extreme and a base value")
    return [
        *_features(node),
        _forest(node, "target", aggregate, []).node("raw", targets, transform),
        _as_float("raw", "extremes"),
        make_node("Constant", [], ["base"], value_floats=base),
        make_node("Add", ["extremes", "base"], ["Y"]),
    ]


def from_classifier(node: Context) -> list[NodeProto]:
    """A TreeEnsemble for the scores, and the label of the highest."""
    labels = node.stored("classlabels_int64s") or [label.decode() for label in node.stored("classlabels_strings")]
    forest = _forest(node, "class", "SUM", _numbers(node, "base_values"))
    decision = _of_two_classes(node, forest) if len(labels) == 2 else _of_many_classes(node, forest, len(labels))
    table = make_node("Constant", [], ["labels"], value=from_array(np.array(labels)))
    return [*_features(node), *decision, table, make_node("Gather", ["labels", "best"], ["Y"])]


def _scoring(forest: _Forest, targets: int, transform: str) -> NodeProto:
    """Defines `scores`. In TreeEnsemble, onnxruntime takes the numbers of softmax and logistic for each other."""
    op_type = {"NONE": "Identity", "SOFTMAX": "Softmax", "LOGISTIC": "Sigmoid"}.get(transform)
    return make_node(op_type, ["raw"], ["scores"]) if op_type else forest.node("scores", targets, transform)


def _of_many_classes(node: Context, forest: _Forest, count: int) -> list[NodeProto]:
    scoring = _scoring(forest, count, node.attribute("post_transform"))
    best = make_node("ArgMax", ["raw"], ["best"], axis=1, keepdims=0)
    return [forest.node("raw", count, "NONE"), best, scoring, _as_float("scores", "Z")]


def _of_two_classes(node: Context, forest: _Forest) -> list[NodeProto]:
    """Exporters score only one of two classes: by its probability if no weight is negative, and else by a margin."""
    is_probability = min(_numbers(node, "class_weights")) >= 0
    transform = node.attribute("post_transform")
    is_settled = set(forest.leaf_targets) == {0} and transform in ("NONE", "NONE" if is_probability else "LOGISTIC")
    node.require(is_settled, "runtimes do not agree on how it decides between its two classes")
    return [
        forest.node("raw", 1, "NONE"),
        _as_float("raw", "second"),
        make_node("Constant", [], ["both"], value_float=float(is_probability)),
        make_node("Sub", ["both", "second"], ["first"]),
        make_node("Concat", ["first", "second"], ["pair"], axis=1),
        make_node("ArgMax", ["pair"], ["best"], axis=1, keepdims=0),
        make_node("Sigmoid" if transform == "LOGISTIC" else "Identity", ["pair"], ["Z"]),
    ]


def _numbers(node: Context, name: str) -> list[float]:
    tensor = node.stored(f"{name}_as_tensor")
    return list(node.stored(name) or ()) if tensor is None else tensor.ravel().tolist()


def _working_type(node: Context) -> int:
    tensors = [node.stored(f"{name}_as_tensor") for name in ("nodes_values", "class_weights", "target_weights")]
    is_narrow = all(tensor is None or tensor.dtype == np.float32 for tensor in tensors)
    return TensorProto.FLOAT if is_narrow and node.dtype("X") == TensorProto.FLOAT else TensorProto.DOUBLE


def _features(node: Context) -> list[NodeProto]:
    """Defines `features`: a matrix of the type that the trees compute in."""
    rows = make_node("Flatten", ["X"], ["rows"], axis=0) if node.has_rank("X") and node.rank("X") == 1 else None
    cast = make_node("Cast", ["rows" if rows else "X"], ["features"], to=_working_type(node))
    return [rows, cast] if rows else [cast]


def _as_float(source: str, result: str) -> NodeProto:
    return make_node("Cast", [source], [result], to=TensorProto.FLOAT)


@dataclass
class _Forest:
    """The tables of a TreeEnsemble."""

    dtype: type
    aggregate: str
    roots: list[int] = field(default_factory=list)
    branches: defaultdict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    leaf_targets: list[int] = field(default_factory=list)
    leaf_weights: list[float] = field(default_factory=list)

    def add_leaf(self, target: int, weight: float) -> int:
        self.leaf_targets.append(target)
        self.leaf_weights.append(weight)
        return len(self.leaf_targets) - 1

    def add_branch(self, **columns: Any) -> None:
        for name, value in columns.items():
            self.branches[name].append(value)

    def add_stump(self, target: int, weight: float) -> None:
        """A tree starts with a branch, so one that is only a leaf gets a branch with that leaf on both sides."""
        self.roots.append(len(self.branches["modes"]))
        leaf = self.add_leaf(target, weight)
        children = {"truenodeids": leaf, "trueleafs": 1, "falsenodeids": leaf, "falseleafs": 1}
        self.add_branch(modes=0, splits=0.0, featureids=0, missing_value_tracks_true=0, **children)

    def node(self, output: str, targets: int, transform: str) -> NodeProto:
        tables: dict[str, Any] = {f"nodes_{name}": column for name, column in self.branches.items()}
        tables["nodes_modes"] = from_array(np.array(self.branches["modes"], np.uint8))
        tables["nodes_splits"] = from_array(np.array(self.branches["splits"], self.dtype))
        return make_node(
            "TreeEnsemble",
            ["features"],
            [output],
            domain=_DOMAIN,
            n_targets=targets,
            aggregate_function=TREE_AGGREGATES.index(self.aggregate),
            post_transform=TREE_TRANSFORMS.index(transform),
            tree_roots=self.roots,
            leaf_targetids=self.leaf_targets,
            leaf_weights=from_array(np.array(self.leaf_weights, self.dtype)),
            **tables,
        )


def _forest(node: Context, prefix: str, aggregate: str, base: list[float]) -> _Forest:
    """A new leaf counts toward one target, so a tree stands as often as one of its old leaves has weights."""
    trees: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for row, (tree, name) in enumerate(zip(node.stored("nodes_treeids"), node.stored("nodes_nodeids"), strict=True)):
        trees[tree][name] = row
    is_sum = aggregate in ("SUM", "AVERAGE")
    share = 1 / len(trees) if aggregate == "AVERAGE" else 1
    votes: defaultdict[tuple[int, int], list[tuple[int, float]]] = defaultdict(list)
    columns = [node.stored(f"{prefix}_{column}") for column in ("treeids", "nodeids", "ids")]
    for tree, name, target, weight in zip(*columns, _numbers(node, f"{prefix}_weights"), strict=True):
        votes[tree, name].append((target, weight * share))
    modes, splits = node.attribute("nodes_modes"), _numbers(node, "nodes_values")
    features, missing = node.stored("nodes_featureids"), node.stored("nodes_missing_value_tracks_true")
    sides = {"true": node.stored("nodes_truenodeids"), "false": node.stored("nodes_falsenodeids")}

    forest = _Forest(
        np.float32 if _working_type(node) == TensorProto.FLOAT else np.float64, "SUM" if is_sum else aggregate
    )
    for tree, rows in trees.items():
        leaves = {name: votes[tree, name] for name, row in rows.items() if modes[row] == "LEAF"}
        node.require(is_sum or all(leaves.values()), "it takes an extreme, and one of its leaves has no weight")
        branches = [name for name in rows if name not in leaves]
        for turn in range(max(1, *map(len, leaves.values()))):
            # A leaf that has run out of weights adds nothing to a sum, and repeats itself to an extreme.
            chosen = {
                name: own[turn] if turn < len(own) else (0, 0.0) if is_sum else own[0] for name, own in leaves.items()
            }
            if (root := next(iter(rows))) in leaves:
                forest.add_stump(*chosen[root])
                continue
            places = {name: place for place, name in enumerate(branches, len(forest.branches["modes"]))}
            places |= {name: forest.add_leaf(*vote) for name, vote in chosen.items()}
            forest.roots.append(places[root])
            for row in map(rows.__getitem__, branches):
                forest.add_branch(
                    modes=TREE_MODES.index(modes[row]),
                    splits=splits[row],
                    featureids=features[row],
                    missing_value_tracks_true=missing[row] if missing else 0,
                    **{f"{side}nodeids": places[children[row]] for side, children in sides.items()},
                    **{f"{side}leafs": int(children[row] in leaves) for side, children in sides.items()},
                )
    for target, weight in enumerate(base):
        forest.add_stump(target, weight)
    return forest


def as_regressor(node: Context) -> list[NodeProto]:
    """A test of membership becomes a chain of tests for equality."""
    node.require(node.dtype("X") != TensorProto.DOUBLE, "TreeEnsembleRegressor gives floats, not doubles")
    modes, splits = node.stored("nodes_modes").tolist(), node.stored("nodes_splits").tolist()
    tests = [[split] for split in splits]
    members = iter(node.stored("membership_values").tolist() if node.has("membership_values") else ())
    for branch in (branch for branch, mode in enumerate(modes) if TREE_MODES[mode] == "BRANCH_MEMBER"):
        modes[branch] = TREE_MODES.index("BRANCH_EQ")
        tests[branch] = list(takewhile(lambda member: member == member, members)) or [float("nan")]
    sides = [(node.stored(f"nodes_{side}leafs"), node.stored(f"nodes_{side}nodeids")) for side in ("true", "false")]
    features, missing = node.stored("nodes_featureids"), node.stored("nodes_missing_value_tracks_true")
    targets, weights = node.stored("leaf_targetids"), node.stored("leaf_weights").tolist()

    rows: list[tuple[Any, ...]] = []
    votes: list[tuple[Any, ...]] = []
    for tree, root in enumerate(node.stored("tree_roots")):
        # A place is whether it is a leaf, its number, and for a branch which of its tests is next.
        places = [(False, root, 0)]
        numbers = {places[0]: 0}
        for number, (is_leaf, index, turn) in enumerate(places):
            if is_leaf:
                rows.append((tree, number, "LEAF", 0, 0.0, 0, 0, 0))
                votes.append((tree, number, targets[index], weights[index]))
                continue
            passed, failed = ((bool(leafs[index]), children[index], 0) for leafs, children in sides)
            failed = (False, index, turn + 1) if turn + 1 < len(tests[index]) else failed
            for child in passed, failed:
                if child not in numbers:
                    numbers[child] = len(places)
                    places.append(child)
            test = TREE_MODES[modes[index]], features[index], tests[index][turn], missing[index] if missing else 0
            rows.append((tree, number, *test, numbers[passed], numbers[failed]))
    row_names = "treeids nodeids modes featureids values missing_value_tracks_true truenodeids falsenodeids"
    tables = _tables("nodes", row_names, rows) | _tables("target", "treeids nodeids ids weights", votes)
    tables["n_targets"] = node.attribute("n_targets") or max(targets) + 1
    tables["aggregate_function"] = TREE_AGGREGATES[node.attribute("aggregate_function")]
    tables["post_transform"] = TREE_TRANSFORMS[node.attribute("post_transform")]
    return [
        _as_float("X", "features"),
        make_node("TreeEnsembleRegressor", ["features"], ["raw"], domain=_DOMAIN, **tables),
        make_node("Cast", ["raw"], ["Y"], to=node.dtype("X")),
    ]


def _tables(prefix: str, names: str, rows: list[tuple[Any, ...]]) -> dict[str, Any]:
    columns = zip(names.split(), zip(*rows, strict=True), strict=True)
    return {f"{prefix}_{name}": list(column) for name, column in columns}
