"""The classical operators' specification says little about shapes, so onnxruntime decides."""

import pytest

from rules.nodes import ML, assert_as_onnxruntime, assert_fits, infer, one_node, run


def stump(kind, count):
    """One tree that is a single leaf."""
    nodes = {f"nodes_{name}": [0] for name in ("treeids", "nodeids", "featureids", "truenodeids", "falsenodeids")}
    leaves = {"treeids": [0] * count, "nodeids": [0] * count, "ids": list(range(count)), "weights": [0.5] * count}
    return {**nodes, "nodes_modes": ["LEAF"], "nodes_values": [0.0], **{f"{kind}_{k}": v for k, v in leaves.items()}}


def margins(classes):
    pairs = classes * (classes - 1) // 2
    return {
        "classlabels_ints": list(range(classes)),
        "kernel_params": [1.0, 0.0, 3.0],
        "vectors_per_class": [1] * classes,
        "support_vectors": [1.0] * classes * 2,
        "coefficients": [1.0] * classes * (classes - 1),
        "rho": [0.0] * pairs,
    }


LINEAR = {"coefficients": [1.0] * 6, "intercepts": [0.0] * 3}
PREDICTORS = [
    ("LinearClassifier", {**LINEAR, "classlabels_strings": ["a", "b", "c"]}),
    ("LinearClassifier", {"coefficients": [1.0] * 2, "intercepts": [0.0], "classlabels_ints": [0, 1]}),
    ("LinearRegressor", {**LINEAR, "targets": 3}),
    ("SVMRegressor", {"coefficients": [1.0] * 2, "rho": [0.0], "kernel_params": [1.0, 0.0, 3.0]}),
    ("SVMClassifier", margins(2)),
    ("SVMClassifier", margins(3)),
    ("SVMClassifier", {**margins(4), "prob_a": [1.0] * 6, "prob_b": [1.0] * 6}),
    ("TreeEnsembleClassifier", {**stump("class", 3), "classlabels_int64s": [0, 1, 2]}),
    ("TreeEnsembleClassifier", {**stump("class", 1), "classlabels_strings": ["a", "b"]}),
    ("TreeEnsembleRegressor", {**stump("target", 3), "n_targets": 3}),
    ("FeatureVectorizer", {"inputdimensions": [3]}),
    ("OneHotEncoder", {"cats_int64s": [0, 1, 2]}),
    ("Scaler", {"offset": [0.0], "scale": [2.0]}),
]


@pytest.mark.parametrize("features", ["float[5,2]", "float[2]"])
@pytest.mark.parametrize(("op_type", "attributes"), PREDICTORS, ids=[name for name, _ in PREDICTORS])
def test_a_matrix_is_many_examples_and_a_vector_is_one(op_type, attributes, features):
    outputs = 1 + op_type.endswith("Classifier")
    assert_as_onnxruntime(one_node(op_type, [features], attributes, outputs=outputs, domain=ML))


def test_scores_of_pairs_of_classes_are_not_taken_for_scores_of_classes():
    model = one_node("SVMClassifier", ["float[5,2]"], margins(4), outputs=2, domain=ML)
    assert run(model)[1].shape == (5, 6)
    assert_as_onnxruntime(model, exact=False)


@pytest.mark.parametrize("inputs", [["float[4]", "int64[2]"], ["float[2,3,4]", "int64[1,2]"], ["float[3,4]", "int64"]])
def test_selected_features_have_the_shape_that_onnxruntime_computes(inputs):
    assert_as_onnxruntime(one_node("ArrayFeatureExtractor", inputs, domain=ML))


@pytest.mark.parametrize("attributes", [{}, {"map_form": "SPARSE", "max_map": 5, "cast_to": "TO_INT64"}])
def test_a_map_becomes_one_row(attributes):
    model = one_node("CastMap", ["map(int64, float)"], attributes, domain=ML)
    assert_fits(infer(model)[0], run(model, {"x0": {1: 2.0, 3: 4.0}})[0], exact=bool(attributes))
