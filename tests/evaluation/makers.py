"""Random nodes whose values depend on many attributes. Each function makes a model from a `random.Random`."""

import numpy as np
from onnx import numpy_helper

from rules.nodes import ML, floats, one_node, typed
from rules.test_random import numbers, window

MAKERS = []
TRANSFORMS = ["NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO"]
COMPARISONS = ["BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ"]


def maker(function):
    MAKERS.append(function)
    return function


def reals(rng, count, low=-1, high=1):
    return [rng.uniform(low, high) for _ in range(count)]


def array(rng, shape, low=-1, high=1, dtype=np.float32):
    return np.array(reals(rng, int(np.prod(shape)), low, high)).astype(dtype).reshape(shape)


@maker
def resize(rng):
    mode = rng.choice(["nearest", "linear", "cubic"])
    transformations = ["half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric"]
    attributes = {"mode": mode, "coordinate_transformation_mode": rng.choice([*transformations, "tf_crop_and_resize"])}
    roi, sizes = None, [1, 2, *numbers(rng, 2, 1, 12)]
    if attributes["coordinate_transformation_mode"] == "tf_crop_and_resize":
        roi = floats(0, 0, *reals(rng, 2, -0.2, 0.4), 1, 1, *reals(rng, 2, 0.6, 1.2))
        attributes["extrapolation_value"] = 7.0
    if mode == "nearest":
        attributes["nearest_mode"] = rng.choice(["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"])
    if attributes.get("nearest_mode") and attributes["coordinate_transformation_mode"] == "half_pixel_symmetric":
        # The middle element lies exactly on a pixel, or between two, and onnxruntime's rounding errors decide.
        del attributes["coordinate_transformation_mode"]
    if mode == "cubic":
        attributes |= {"exclude_outside": rng.randint(0, 1), "cubic_coeff_a": rng.choice([-0.5, -0.75])}
    target = (
        [None, sizes]
        if roi is not None or rng.random() < 0.5
        else [floats(1, 1, *rng.choices([0.6, 1.5, 2, 3.3], k=2))]
    )
    # onnxruntime copies an axis whose size stays, whatever the region, so none does.
    return one_node("Resize", [typed([1, 2, 13, rng.randint(13, 16)]), roi, *target], attributes, opset=19)


@maker
def older_resize(rng):
    op_type, opset, choices = rng.choice([("Resize", 10, [0.4, 0.6, 1.5, 2]), ("Upsample", 9, [1, 1.5, 2, 2.6])])
    inputs = [typed([1, 2, *numbers(rng, 2, 4, 9)]), floats(1, 1, *rng.choices(choices, k=2))]
    return one_node(op_type, inputs, {"mode": rng.choice(["nearest", "linear"])}, opset=opset)


@maker
def grid_sample(rng):
    mode = rng.choice(["nearest", "linear", "cubic"])
    count = 2 if mode == "cubic" else rng.randint(2, 3)
    attributes = {"mode": mode, "padding_mode": rng.choice(["zeros", "border", "reflection"])}
    inputs = [typed([2, 3, *numbers(rng, count, 2, 5)]), array(rng, [2, *numbers(rng, count, 1, 4), count], -2.5, 2.5)]
    return one_node("GridSample", inputs, attributes | {"align_corners": rng.randint(0, 1)}, opset=20)


@maker
def regions(rng):
    boxes = np.hstack([array(rng, [3, 2], -3, 8), array(rng, [3, 2], 8, 24)])
    image, scale, (height, width) = typed([2, 3, 9, 11]), rng.choice([0.5, 1.0]), numbers(rng, 2, 1, 4)
    if rng.random() < 0.3:
        rois = np.hstack([floats(0, 1, 1)[:, None], boxes])
        return one_node(
            "MaxRoiPool", [image, rois], {"pooled_shape": [height, width], "spatial_scale": scale}, opset=21
        )
    attributes = {"output_height": height, "output_width": width, "spatial_scale": scale}
    attributes |= {"mode": rng.choice(["avg", "max"]), "sampling_ratio": rng.randint(0, 2)}
    return one_node("RoiAlign", [image, boxes, [0, 1, 1]], attributes, opset=rng.choice([10, 16]))


@maker
def suppression(rng):
    inputs = [
        array(rng, [2, 12, 4], 0, 1),
        typed([2, 3, 12]),
        [rng.randint(0, 6)],
        floats(rng.random() / 2),
        floats(-0.5),
    ]
    return one_node("NonMaxSuppression", inputs[: rng.randint(3, 5)], {"center_point_box": rng.randint(0, 1)})


@maker
def pool(rng):
    op_type, kernel = rng.choice(["MaxPool", "AveragePool", "LpPool"]), rng.choice([[3, 2], [2, 3, 2], [19]])
    attributes = {**window(rng, kernel), "kernel_shape": kernel, "ceil_mode": rng.randint(0, 1)}
    option = {"MaxPool": "storage_order", "AveragePool": "count_include_pad", "LpPool": "p"}[op_type]
    attributes[option] = rng.randint(0, 1) + 2 * (option == "p")
    image = typed([2, 2, *(3 * size + rng.randint(1, 3) for size in kernel)])
    return one_node(op_type, [image], attributes, opset=22, outputs=1 + (op_type == "MaxPool"))


@maker
def recurrent(rng):
    op_type, gates, functions = rng.choice([("RNN", 1, 1), ("GRU", 3, 2), ("LSTM", 4, 3)])
    direction, count = rng.choice([("forward", 1), ("reverse", 1), ("bidirectional", 2)])
    state, lengths = typed([count, 3, 2]), np.array(numbers(rng, 3, 0, 4), np.int32)
    optional = [typed([count, 4 * gates]), lengths, state, *([state, typed([count, 6])] if op_type == "LSTM" else [])]
    inputs = [typed([4, 3, 5]), typed([count, 2 * gates, 5]), typed([count, 2 * gates, 2])]
    attributes = {"direction": direction, "hidden_size": 2}
    extras = {"clip": 0.8, **{"GRU": {"linear_before_reset": 1}, "LSTM": {"input_forget": 1}}.get(op_type, {})}
    attributes |= {name: value for name, value in extras.items() if rng.random() < 0.5}
    if rng.random() < 0.5:
        attributes["activations"] = rng.choices(["Tanh", "Sigmoid", "Softsign"], k=functions * count)
    inputs += [value if rng.random() < 0.6 else None for value in optional]
    return one_node(op_type, inputs, attributes, outputs=2 + (op_type == "LSTM"), opset=14)


@maker
def slices(rng):
    axes = rng.sample(range(-3, 0), rng.randint(1, 3))
    starts, ends = (rng.choices([*range(-7, 8), -(2**62), 2**62, 2**63 - 1], k=len(axes)) for _ in range(2))
    return one_node("Slice", [typed([4, 5, 3]), starts, ends, axes, rng.choices([-3, -1, 1, 2], k=len(axes))])


@maker
def padding(rng):
    mode = rng.choice(["constant", "reflect", "edge", "wrap"])
    pads = numbers(rng, 4, -1 if mode != "wrap" else 0, 3)
    return one_node("Pad", [typed([6, 7]), pads, np.float32(2.5)], {"mode": mode}, opset=19)


@maker
def scatter(rng):
    reduction = rng.choice(["add", "mul", "max", "min"])
    if rng.random() < 0.5:
        inputs = [typed([4, 3]), array(rng, [2, 3], -2, 3, np.int64), typed([2, 3])]
        return one_node("ScatterElements", inputs, {"reduction": reduction, "axis": rng.randint(-2, 1)})
    depth = rng.randint(1, 3)
    inputs = [typed([4, 3, 3]), array(rng, [5, depth], -2, 3, np.int64), typed([5, *[3] * (3 - depth)])]
    return one_node("ScatterND", inputs, {"reduction": reduction})


@maker
def searching(rng):
    data, axis, flags = array(rng, [4, 5], 0, 3, np.int64).astype(np.float32), rng.randint(-2, 1), numbers(rng, 2, 0, 1)
    return rng.choice(
        [
            one_node("TopK", [data, [rng.randint(1, 4)]], {"axis": axis, "largest": flags[0]}, outputs=2),
            one_node("ArgMax", [data], {"axis": axis, "select_last_index": flags[0], "keepdims": flags[1]}),
            one_node("Unique", [data[:, :2]], {"sorted": flags[0], **({"axis": axis} if flags[1] else {})}, outputs=4),
            one_node("CumSum", [data, np.int64(axis)], {"exclusive": flags[0], "reverse": flags[1]}),
            one_node("Hardmax", [data[None]], {"axis": axis}, opset=rng.choice([11, 13])),
        ]
    )


@maker
def reduction(rng):
    kind = rng.choice(["Sum", "Mean", "Prod", "Min", "Max", "L1", "L2", "SumSquare", "LogSum", "LogSumExp"])
    data, axes = array(rng, [2, 3, 4], 0.1, 2), rng.sample(range(-3, 0), rng.randint(0, 3))
    attributes = {"keepdims": rng.randint(0, 1)}
    if rng.random() < 0.5:
        return one_node(f"Reduce{kind}", [data], attributes | ({"axes": axes} if axes else {}), opset=11)
    attributes["noop_with_empty_axes"] = rng.randint(0, 1)
    return one_node(f"Reduce{kind}", [data, np.array(axes, np.int64)], attributes, opset=18)


@maker
def integer_arithmetic(rng):
    dtype, op_type = rng.choice([np.int32, np.int64]), rng.choice(["Div", "Mod", "Pow"])
    right = rng.choices([0, 1, 2, 5] if op_type == "Pow" else [-7, -2, 1, 3], k=6)
    attributes = {"fmod": rng.randint(0, 1)} if op_type == "Mod" else {}
    return one_node(op_type, [array(rng, [3, 6], -20, 20, dtype), np.array(right, dtype)], attributes)


@maker
def activation(rng):
    unary = ["Elu", "Celu", "LeakyRelu", "ThresholdedRelu", "HardSigmoid", "Selu"]
    op_type = rng.choice([*unary, "Gelu", "Mish", "HardSwish", "Softplus", "Softsign", "Softmax", "LogSoftmax", "Erf"])
    attributes = {"alpha": rng.uniform(0.2, 2)} if op_type in unary else {}
    return one_node(op_type, [array(rng, [3, 7], -8, 8)], attributes, opset=20)


@maker
def normalization(rng):
    image, channels, axis = typed([2, 4, 3, 5]), array(rng, [4], 0.5, 2), rng.randint(1, 3)
    affine = [typed([2, 4, 3, 5][axis:])] * 2
    return rng.choice(
        [
            one_node("LayerNormalization", [image, *affine], {"axis": axis}, outputs=3),
            one_node("BatchNormalization", [image, *[channels] * 4], opset=rng.choice([7, 9, 15])),
            one_node("BatchNormalization", [image, *[array(rng, [4, 3, 5], 0.5, 2)] * 4], {"spatial": 0}, opset=7),
            one_node("BatchNormalization", [image, *[channels] * 4], {"training_mode": 1}, outputs=3),
            one_node("LRN", [image], {"size": 2 * axis - 1, "alpha": 0.3}),
            one_node("LpNormalization", [image], {"axis": axis, "p": rng.randint(1, 2)}, opset=21),
        ]
    )


@maker
def quantization(rng):
    dtype, axis = rng.choice([np.uint8, np.int8, np.int16]), rng.randint(0, 1)
    shape, attributes = rng.choice([([], {}), ([6], {}), ([6, 2] if axis else [2, 6], {"block_size": 4})])
    parameters = [array(rng, shape, 0.01, 0.2), array(rng, shape, 0, 9, dtype)]
    op_type, x = rng.choice(
        [("QuantizeLinear", array(rng, [6, 6], -9, 9)), ("DequantizeLinear", array(rng, [6, 6], 0, 99, dtype))]
    )
    return one_node(op_type, [x, *parameters], attributes | {"axis": axis}, opset=21)


@maker
def integer_product(rng):
    depth, zeros = (
        rng.choice([5, 900]),
        [np.uint8(rng.randrange(256)), array(rng, rng.choice([[], [3]]), 0, 255, np.uint8)],
    )
    return one_node(
        "MatMulInteger", [array(rng, [2, depth], 0, 255, np.uint8), array(rng, [depth, 3], 0, 255, np.uint8), *zeros]
    )


@maker
def grams(rng):
    attributes = {"min_gram_length": rng.randint(1, 2), "max_gram_length": rng.randint(2, 3), "ngram_counts": [0, 2, 6]}
    attributes |= {
        "pool_int64s": [0, 2, 0, 1, 2, 2, 1, 0, 2],
        "ngram_indexes": [0, 1, 2, 3, 4],
        "weights": reals(rng, 5),
    }
    attributes |= {"max_skip_count": rng.randint(0, 3), "mode": rng.choice(["TF", "IDF", "TFIDF"])}
    return one_node("TfIdfVectorizer", [array(rng, rng.choice([[9], [2, 9]]), 0, 3, np.int64)], attributes)


def labels(rng, count, integers="classlabels_ints"):
    return rng.choice([{integers: list(range(count))}, {"classlabels_strings": list("abcd"[:count])}])


def transforms(classes):
    """With two classes, onnxruntime overlooks SOFTMAX."""
    return ["NONE", "LOGISTIC"] if classes == 2 else TRANSFORMS[:3]


@maker
def linear_model(rng):
    count = rng.randint(1, 4)
    attributes = {"coefficients": reals(rng, 3 * count), "intercepts": reals(rng, count)}
    attributes["post_transform"] = rng.choice(TRANSFORMS) if count > 1 else "NONE"
    if rng.random() < 0.3:
        return one_node("LinearRegressor", [typed([5, 3])], attributes | {"targets": count}, domain=ML)
    return one_node("LinearClassifier", [typed([5, 3])], attributes | labels(rng, max(count, 2)), domain=ML, outputs=2)


@maker
def support_vectors(rng):
    count = rng.randint(2, 4)
    per_class, pairs = numbers(rng, count, 1, 3), count * (count - 1) // 2
    attributes = {"kernel_type": rng.choice(["LINEAR", "POLY", "RBF", "SIGMOID"]), "kernel_params": [0.3, 0.5, 2.0]}
    attributes["support_vectors"] = reals(rng, 3 * sum(per_class))
    if rng.random() < 0.3:
        attributes |= {"n_supports": sum(per_class), "coefficients": reals(rng, sum(per_class)), "rho": reals(rng, 1)}
        return one_node("SVMRegressor", [typed([5, 3])], attributes | {"one_class": rng.randint(0, 1)}, domain=ML)
    attributes |= {"vectors_per_class": per_class, "coefficients": reals(rng, (count - 1) * sum(per_class))}
    attributes |= {"rho": reals(rng, pairs), "post_transform": rng.choice(transforms(count)), **labels(rng, count)}
    if rng.random() < 0.4:
        attributes |= {"prob_a": reals(rng, pairs), "prob_b": reals(rng, pairs)}
    return one_node("SVMClassifier", [typed([5, 3])], attributes, domain=ML, outputs=2)


def features(rng):
    """Few distinct values, so that they meet the thresholds, and some that are missing."""
    return np.array(rng.choices([-1, 0, 1, 2, np.nan], k=24), np.float32).reshape(8, 3)


@maker
def trees(rng):
    """Three full trees of seven nodes, as converters write them: weights that are all positive are probabilities."""
    prefix, count, low = rng.choice(["target", "class"]), rng.randint(2, 3), rng.choice([-1, 0])
    scored = [0] if prefix == "class" and count == 2 else range(count)
    votes = [(tree, leaf, target) for tree in range(3) for leaf in range(3, 7) for target in scored]
    attributes = {
        "nodes_treeids": [tree for tree in range(3) for _ in range(7)],
        "nodes_nodeids": [*range(7)] * 3,
        "nodes_modes": [rng.choice(COMPARISONS) if node < 3 else "LEAF" for _ in range(3) for node in range(7)],
        "nodes_truenodeids": [1, 3, 5, 0, 0, 0, 0] * 3,
        "nodes_falsenodeids": [2, 4, 6, 0, 0, 0, 0] * 3,
        "nodes_featureids": numbers(rng, 21, 0, 2),
        "nodes_values": [*map(float, numbers(rng, 21, 0, 1))],
        "nodes_missing_value_tracks_true": numbers(rng, 21, 0, 1),
        **{
            f"{prefix}_{name}": list(ids)
            for name, ids in zip(["treeids", "nodeids", "ids"], zip(*votes, strict=True), strict=True)
        },
        f"{prefix}_weights": reals(rng, len(votes), low / 3, 1 / 3),
        "post_transform": rng.choice(transforms(count)) if low else "NONE",
        **rng.choice([{}, {"base_values": reals(rng, len(scored))}]),
    }
    if prefix == "target":
        attributes |= {"n_targets": count, "aggregate_function": rng.choice(["SUM", "AVERAGE", "MIN", "MAX"])}
        return one_node("TreeEnsembleRegressor", [features(rng)], attributes, domain=ML)
    attributes |= labels(rng, count, "classlabels_int64s")
    return one_node("TreeEnsembleClassifier", [features(rng)], attributes, domain=ML, outputs=2)


@maker
def tree_ensemble(rng):
    """Two trees of three branches."""
    modes = numbers(rng, 6, 0, 6)
    members = [value for _ in range(modes.count(6)) for value in [*rng.sample([0, 1, 2], 2), np.nan]]
    tensors = {
        "nodes_modes": np.uint8(modes),
        "nodes_splits": floats(*numbers(rng, 6, 0, 1)),
        "leaf_weights": array(rng, [8]),
    }
    tensors |= {"membership_values": floats(*members)} if members else {}
    attributes = {name: numpy_helper.from_array(value) for name, value in tensors.items()} | {
        "tree_roots": [0, 3],
        "nodes_trueleafs": [0, 1, 1] * 2,
        "nodes_falseleafs": [0, 1, 1] * 2,
        "nodes_truenodeids": [1, 0, 2, 4, 4, 6],
        "nodes_falsenodeids": [2, 1, 3, 5, 5, 7],
        "nodes_featureids": numbers(rng, 6, 0, 2),
        "leaf_targetids": numbers(rng, 8, 0, 1),
        "n_targets": 2,
        "aggregate_function": rng.randint(0, 3),
    }
    return one_node("TreeEnsemble", [np.nan_to_num(features(rng))], attributes, domain=ML, opset=5)


@maker
def preprocessing(rng):
    x, words = array(rng, [4, 3], 0.1, 2), np.array(rng.choices("abcx", k=5), object)
    op_type, inputs, attributes = rng.choice(
        [
            ("Normalizer", [x - 0.5], {"norm": rng.choice(["MAX", "L1", "L2"])}),
            ("Scaler", [x], {"offset": reals(rng, 3), "scale": reals(rng, 3)}),
            ("Imputer", [features(rng)], {"imputed_value_floats": reals(rng, 3), "replaced_value_float": np.nan}),
            ("FeatureVectorizer", [x, x], {"inputdimensions": numbers(rng, 2, 1, 4)}),
            ("OneHotEncoder", [words], {"cats_strings": ["c", "a", "b"]}),
            ("CategoryMapper", [words], {"cats_strings": ["c", "a"], "cats_int64s": [5, 7]}),
            ("LabelEncoder", [words], {"keys_strings": ["c", "a"], "values_floats": reals(rng, 2)}),
        ]
    )
    return one_node(op_type, inputs, attributes, domain=ML)
