"""Values that neither onnx's cases nor the random nodes reach, worked out by hand or by onnxruntime."""

import math
import random
import tracemalloc
from statistics import NormalDist

import ml_dtypes
import numpy as np
import pytest

from evaluation.comparing import assert_same, evaluate, parsed
from evaluation.makers import tree_ensemble
from onnxsmith.defs import get_schema
from onnxsmith.reference import EvaluationError, ReferenceEvaluator
from onnxsmith.reference.ops import load_op
from onnxsmith_generated.dtypes import BLOCK_FORMATS
from rules.nodes import ML, floats
from support.runtime import runtime_outputs


def compute(name, *inputs, opset=None, domain="", **attributes):
    return load_op(domain, name, opset).eval(*map(np.asarray, inputs), **attributes)


def test_erf_is_within_a_few_roundings_of_float32():
    x = floats(*np.linspace(-6, 6, 100_001), 1e-30, np.inf, -np.inf)
    assert_same(compute("Erf", x), floats(*map(math.erf, x.tolist())), 4e-7, 0)
    assert compute("Erf", floats(np.inf)).tolist() == [1] and np.isnan(compute("Erf", floats(np.nan))).all()


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_narrow_floats_are_rounded_once(dtype):
    ones = np.ones((5000, 2), dtype)
    assert_same(compute("ReduceSum", ones, [0], keepdims=0), np.full(2, 5000, dtype), 0, 0)
    assert_same(compute("MatMul", ones.T, ones), np.full((2, 2), 5000, dtype), 0, 0)


def test_expm1_keeps_the_sign_of_a_zero_where_numpy_does_not(monkeypatch):
    monkeypatch.setattr(np, "expm1", lambda x: np.exp(x) - 1)
    assert np.signbit(compute("Expm1", floats(-0.0, 0.0, -1, 1))).tolist() == [True, False, True, False]


@pytest.mark.parametrize("largest", [0, 1])
@pytest.mark.parametrize("special", [0, np.inf, np.nan])
def test_a_few_extremes_of_a_long_axis_are_the_first_of_the_whole_order(largest, special):
    x = np.random.default_rng(0).integers(-40, 40, (2, 200, 3)).astype(np.float32)
    x[0, ::50] = special
    values, indices = compute("TopK", x, [200], axis=1, largest=largest)
    for count in (1, 7):
        assert_same(
            [*compute("TopK", x, [count], axis=1, largest=largest)], [values[:, :count], indices[:, :count]], 0, 0
        )


def test_gathering_from_a_transposed_tensor_does_not_copy_it():
    x = np.arange(10**6, dtype=np.float32).reshape(100, 100, 100).T
    compute("Gather", x, 0)
    tracemalloc.start()
    taken = compute("Gather", x, [[-1, 3]], axis=-2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_same(taken, x.take([[-1, 3]], 1), 0, 0)
    assert peak < x.nbytes / 10


def test_many_draws_from_many_classes_take_the_room_of_each_and_not_of_their_product():
    model = parsed("g (float[1, N] x) => (int32[1, S] y) { y = Multinomial <sample_size = 20000> (x) }")
    logits = np.where(np.arange(20_000) == 1234, 0, -np.inf).astype(np.float32)
    assert (evaluate(model, {"x": logits[None]}, max_bytes=1 << 20)[0] == 1234).all()


@pytest.mark.parametrize("draw", ["RandomUniformLike", "Bernoulli"])
def test_a_seeded_draw_differs_between_iterations_but_not_between_runs_or_equal_nodes(draw):
    model = parsed(f"""g (float[64] p) => (float[3, 64] rows, float[64] a, float[64] b) <int64 n = {{3}}> {{
        rows = Loop <body = step (int64 i, bool c) => (bool c, float[64] row) {{
            row = {draw} <seed = 1.0> (p) }}> (n, "")
        a = {draw} <seed = 1.0> (p)
        b = {draw} <seed = 1.0> (p) }}""")
    evaluator, feeds = ReferenceEvaluator(model), {"p": np.full(64, 0.5, np.float32)}
    rows, a, b = evaluator.run(None, feeds)
    assert len({row.tobytes() for row in rows}) == 3
    assert_same([*evaluator.run(None, feeds), a, b], [rows, a, b, rows[0], rows[0]], 0, 0)


def test_a_pattern_ignores_case_in_all_scripts_or_is_refused():
    model = parsed('g (string[3] x) => (bool[3] y) { y = RegexFullMatch <pattern = "(?i)école"> (x) }')
    feeds = {"x": np.array(["ÉCOLE", "école", "ecole"], object)}
    assert evaluate(model, feeds)[0].tolist() == runtime_outputs(model, feeds)[0].tolist() == [True, True, False]
    assert compute("RegexFullMatch", ["é", "e"], pattern=r"\w").tolist() == [False, True]
    with pytest.raises(EvaluationError, match="cannot ignore the case"):
        compute("RegexFullMatch", ["É1"], pattern=r"(?i)é\d")


def test_integers_keep_all_their_digits():
    large = 2**62 + 1
    assert compute("Div", [-large], [3]).tolist() == [-(large // 3)]
    assert compute("Pow", [3, -1, 2], [39, -3, -1]).tolist() == [3**39, -1, 0]
    assert compute("Range", large, large + 2, 1).tolist() == [large, large + 1]
    assert compute("Cast", [str(large), "-7", "2.9"], to=7).tolist() == [large, -7, 2]


def test_numbers_become_plain_text_and_come_back():
    x = floats(314.25, -1e10, 0.1, np.inf, np.nan)
    text = compute("Cast", x, to=8)
    assert text.tolist() == ["314.25", "-10000000000", "0.1", "INF", "NaN"]
    assert_same(compute("Cast", text, to=1), x, 0, 0)


def test_what_an_8_bit_float_cannot_hold_becomes_what_the_version_s_table_says():
    def through(values, dtype, **options):
        return compute("CastLike", floats(*values), np.zeros(1, dtype), **options).astype(np.float32)

    assert_same(through([np.inf, 1e9], ml_dtypes.float8_e4m3fnuz, opset=23), floats(np.nan, 240))
    assert_same(through([np.inf, 1e9], ml_dtypes.float8_e4m3fnuz, opset=24), floats(240, 240))
    assert_same(through([0, 3, np.inf], ml_dtypes.float8_e8m0fnu), floats(2**-127, 4, 2**127), 0, 0)
    assert_same(through([0, 3, np.inf], ml_dtypes.float8_e8m0fnu, saturate=0), floats(np.nan, 4, np.nan))


def test_a_negative_class_counts_from_the_end_only_from_version_11():
    assert compute("OneHot", [-1], 2, [0, 1], opset=9).tolist() == [[0, 0]]
    assert compute("OneHot", [-1], 2, [0, 1], opset=11).tolist() == [[0, 1]]


def test_a_tie_between_two_pixels_is_one_also_where_float32_misses_it():
    options = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "round_prefer_ceil"}
    assert load_op("", "Resize").eval(np.arange(13.0), None, None, np.array([8]), **options)[4] == 7  # from 6.5


def test_same_padding_is_never_negative():
    x = floats(*range(8))[None, None]
    assert compute("MaxPool", x, kernel_shape=[1], strides=[4], auto_pad="SAME_UPPER").ravel().tolist() == [0, 4]


def test_padding_is_never_the_place_of_a_maximum():
    _, places = compute("MaxPool", np.zeros((1, 1, 2), np.uint8), kernel_shape=[2], pads=[1, 1], n_outputs=2)
    assert places.ravel().tolist() == [0, 0, 1]


def test_a_large_image_is_convolved_in_parts_with_the_same_result():
    rng = np.random.default_rng(0)
    feeds = {"x": rng.random((1, 16, 130, 130), np.float32), "w": rng.random((2, 8, 3, 3), np.float32)}
    model = parsed(
        "g (float[1,16,130,130] x, float[2,8,3,3] w) => (float[] y) { y = Conv<group=2, pads=[1,0,1,2]>(x, w) }"
    )
    assert_same(evaluate(model, feeds), runtime_outputs(model, feeds))


def test_the_first_transform_of_a_tree_ensemble_is_softmax():
    model = tree_ensemble(random.Random(0))
    [scores] = evaluate(model)
    model.graph.node[0].attribute.add(name="post_transform", type=2, i=1)
    assert_same(evaluate(model), [np.exp(scores) / np.exp(scores).sum(1, keepdims=True)])


def test_probit_is_the_normal_quantile():
    scores = compute(
        "LinearRegressor", floats(0.5, 0.975)[:, None], domain=ML, coefficients=[1.0], post_transform="PROBIT"
    )
    assert_same(scores, floats(0, 1.959964)[:, None])


def test_random_draws_follow_their_distribution_and_their_seed():
    normal = compute("RandomNormal", shape=[20_000], mean=3.0, scale=2.0, seed=1.0)
    assert normal.dtype == np.float32 and abs(normal.mean() - 3) < 0.1 and abs(normal.std() - 2) < 0.1
    assert_same(compute("RandomNormalLike", normal, mean=3.0, scale=2.0, seed=1.0), normal, 0, 0)
    uniform = compute("RandomUniformLike", normal, low=-2.0, high=-1.0)
    assert -2 <= uniform.min() < -1.99 and -1.01 < uniform.max() <= -1
    classes = compute("Multinomial", np.log(floats(0.2, 0, 0.8) + 1e-30)[None], sample_size=20_000, seed=2.0)
    assert classes.dtype == np.int32 and np.allclose(np.bincount(classes[0]) / 20_000, [0.2, 0, 0.8], atol=0.02)
    assert abs(compute("Bernoulli", np.full(20_000, 0.3), seed=3.0).mean() - 0.3) < 0.02


AGAINST_ONNXRUNTIME = {
    "a loop that ends early, with a counter declared as a vector": (
        """g (int64 n) => (int64[] all) { all = Loop<body = b (int64[1] i, bool[1] go) => (bool[1] on, int64 row) {
            two = Constant<value_int = 2>() on = Less(i, two) row = Squeeze(i) }>(n, "") }""",
        21,
        {"n": np.array(9)},
    ),
    "a loop of no iterations": (
        """g (int64 n) => (float[] all) { all = Loop<body = b (int64 i, bool go) => (bool on, float[2] row) {
            on = Identity(go) row = Constant<value_floats = [1.0, 2.0]>() }>(n, "") }""",
        21,
        {"n": np.array(0)},
    ),
    "a scan of a batch with lengths": (
        """g (int64[2] n, float[2,1] s, float[2,3,1] x) => (float[] t, float[] y) { t, y = Scan<num_scan_inputs = 1,
            directions = [1], body = b (float[1] a, float[1] c) => (float[1] d, float[1] e) {
            d = Add(a, c) e = Neg(d) }>(n, s, x) }""",
        8,
        {"n": np.array([3, 2]), "s": floats([1], [2]), "x": floats(*range(6)).reshape(2, 3, 1)},
    ),
    "maps in": (
        """g (map(int64, float) m) => (float[] v, int64[] c) {
            v = ai.onnx.ml.DictVectorizer<int64_vocabulary = [3, 0, 1]>(m)
            c = ai.onnx.ml.CastMap<cast_to = "TO_INT64", map_form = "SPARSE", max_map = 5>(m) }""",
        21,
        {"m": {1: 2.5, 3: 4.0}},
    ),
    "maps out": (
        'g (float[1,2] x) => (z) { z = ai.onnx.ml.ZipMap<classlabels_strings = ["a", "b"]>(x) }',
        21,
        {"x": floats([1, 2])},
    ),
    "the first label encoder": (
        'g (int64[3] x) => (string[] y) { y = ai.onnx.ml.LabelEncoder<classes_strings = ["a", "b"]>(x) }',
        21,
        {"x": np.array([1, 5, 0])},
    ),
    "activations with parameters": (
        """g (float[2,1,1] x) => (float[] y) <float[1,3,1] w = {1, -2, 3}> { y = GRU<hidden_size = 1,
            activations = ["HardSigmoid", "LeakyRelu"], activation_alpha = [0.3, 0.6],
            activation_beta = [0.4]>(x, w, w) }""",
        21,
        {"x": floats([[-1]], [[0.5]])},
    ),
    "an empty list of axes to squeeze": (
        "g (float[1,2,1] x, int64[N] axes) => (float[] y) { y = Squeeze(x, axes) }",
        21,
        {"x": floats([[1], [2]]), "axes": np.zeros(0, np.int64)},
    ),
    "a range of zeros": (
        "g (float[2] x) => (uint8[] y, float s, uint8 z) { y, s, z = DynamicQuantizeLinear(x) }",
        21,
        {"x": floats(0, 0)},
    ),
}


@pytest.mark.parametrize("name", AGAINST_ONNXRUNTIME)
def test_the_result_is_onnxruntime_s(name):
    text, opset, feeds = AGAINST_ONNXRUNTIME[name]
    model = parsed(text, opset, ', "ai.onnx.ml" : 1')
    assert_same(evaluate(model, feeds), runtime_outputs(model, feeds, optimize="none"))


@pytest.mark.parametrize(
    ("name", "inputs", "attributes", "problem"),
    [
        ("Add", [floats(1), np.array([1.0])], {}, "input B is float64, but must be float32"),
        ("Gather", [[1, 2], [2]], {}, "out of bounds"),
        ("Reshape", [[1, 2], [-2]], {}, "below -1"),
        ("Split", [[1, 2, 3], [1, 1]], {}, "cannot be split"),
        ("Softmax", [floats(1)], {"axes": 0}, "no attribute 'axes'. Did you mean 'axis'"),
        ("BitShift", [[1], [1]], {"direction": "UP"}, "none of"),
        ("BitShift", [[1], [1]], {}, "'direction' is missing"),
        ("Neg", [[1], [1]], {}, "2 inputs, but version 13 takes at most 1"),
        ("RegexFullMatch", [["a"]], {"pattern": "[[:alpha:]]"}, "named classes"),
    ],
)
def test_a_node_without_a_meaning_is_refused(name, inputs, attributes, problem):
    with pytest.raises(EvaluationError, match=f"{name} node.*{problem}"):
        compute(name, *inputs, **attributes)


def test_a_mean_of_doubles_is_finite_where_only_their_sum_is_not():
    rows = [[1.5e308, 1.7e308, 1.3e308], [3e-320, 3e-320, 3e-320], [-np.inf, 1.7e308, 1.7e308]]
    assert_same(compute("ReduceMean", rows, [1], keepdims=0), np.array([1.5e308, 3e-320, -np.inf]), 1e-15, 0)


def test_a_length_in_doubles_is_right_where_the_squares_are_out_of_range():
    rows = [[3e250, -4e250], [5e-250, 12e-250], [0, 0], [np.inf, 1]]
    assert_same(compute("ReduceL2", rows, [1], keepdims=0), np.array([5e250, 13e-250, 0, np.inf]), 1e-15, 0)


def test_probit_takes_the_score_of_a_binary_forest_for_a_probability():
    text = """g (float[2, 1] x) => (int64[2] label, float[2, 2] scores) {
        label, scores = ai.onnx.ml.TreeEnsembleClassifier <
            classlabels_int64s = [0, 1], post_transform = "PROBIT",
            nodes_treeids = [0, 0, 0], nodes_nodeids = [0, 1, 2],
            nodes_modes = ["BRANCH_LEQ", "LEAF", "LEAF"], nodes_featureids = [0, 0, 0], nodes_values = [4.0, 0.0, 0.0],
            nodes_truenodeids = [1, 0, 0], nodes_falsenodeids = [2, 0, 0],
            class_treeids = [0, 0], class_nodeids = [1, 2], class_ids = [0, 0], class_weights = [0.2, 0.9]
        > (x) }"""
    model, feeds = parsed(text, imports=', "ai.onnx.ml": 3'), {"x": floats(1, 7)[:, None]}
    low, high = map(NormalDist().inv_cdf, (0.2, 0.9))
    assert_same(evaluate(model, feeds), [np.array([0, 1]), np.float32([[-low, low], [-high, high]])])


@pytest.mark.parametrize("word", [2, 12])
@pytest.mark.parametrize("coding", [{"bits": 5}, {"radix": 7, "group_size": 4}, {"radix": 32, "group_size": 12}])
@pytest.mark.parametrize("shape", [(13, 3), (0, 3), (13, 0)])
def test_packing_gives_what_its_body_gives_and_is_undone(shape, coding, word):
    codes = np.random.default_rng(3).integers(coding.get("radix", 32), size=shape, dtype=np.uint8)
    words = compute("Pack", codes, axis=0, output_type=word, **coding)
    assert_same(words, load_op("", "Pack", expand=True).eval(codes, axis=0, output_type=word, **coding))
    assert_same(compute("Unpack", words, len(codes), axis=0, **coding), codes)


@pytest.mark.parametrize(
    ("name", "inputs", "attributes", "words"),
    [
        ("Pack", [np.uint8([1, 32])], {"bits": 5}, "code 32 does not fit"),
        ("Pack", [np.uint8([1])], {"bits": 5, "radix": 4}, "give either bits"),
        ("Unpack", [np.uint8([49]), 2], {"radix": 7, "group_size": 2}, "49 is no group"),
        ("Unpack", [np.uint8([1, 2]), 4], {"bits": 5}, "4 codes take 3 words"),
        ("Unpack", [np.uint8([]), -2], {"bits": 1}, "not negative"),
        (
            "DequantizePacked",
            [np.zeros(34, np.uint8)],
            {"format": "gguf:q8_0", "shape": [32], "output_dtype": 3},
            "must be a float",
        ),
        ("Resize", [np.ones((2, 2)), floats(), floats(2, 3)], {"axes": [0, -2]}, "twice"),
    ],
)
def test_what_would_give_a_wrong_result_is_refused(name, inputs, attributes, words):
    with pytest.raises(EvaluationError, match=words):
        compute(name, *inputs, **attributes)


def test_each_block_format_has_the_size_that_is_decoded():
    (formats,) = (each.choices for each in get_schema("DequantizePacked").record.attributes if each.choices)
    assert set(formats) == set(BLOCK_FORMATS)
    for name, (elements, size) in BLOCK_FORMATS.items():
        values = compute("DequantizePacked", np.zeros(3 * size, np.uint8), format=name, shape=[3, elements])
        assert values.shape == (3, elements)
