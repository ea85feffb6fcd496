"""Each step that the delta alone does not explain, crossed both ways."""

from typing import NamedTuple

import numpy as np
import pytest

from conversion.oracles import assert_same, check, model_at, opset_of, outputs, reference_outputs, seeded_feeds
from onnxsmith import defs
from onnxsmith.version_converter import ConvertError, convert_version

ML = "ai.onnx.ml"
STEPS = {
    2: "LabelEncoder",
    3: "TreeEnsembleClassifier TreeEnsembleRegressor",
    4: "LabelEncoder",
    5: "TreeEnsembleClassifier TreeEnsembleRegressor",
    8: "Sum Mean Min Max",
    9: "Scan BatchNormalization",
    10: "Dropout Upsample",
    11: "ConvTranspose OneHot Resize Gather Gemm If Loop Scatter",
    12: "Constant Dropout",
    13: "Softmax LogSoftmax Hardmax Resize QuantizeLinear DequantizeLinear",
    14: "BatchNormalization",
    16: "RoiAlign",
    18: "Split OptionalHasElement",
    20: "DFT GridSample",
    21: "GroupNormalization",
    22: "MaxPool AveragePool LpPool",
    24: "Cast CastLike Attention",
    28: "Mod BitShift",
    29: "HammingWindow MeanVarianceNormalization Gemm",
}


class Case(NamedTuple):
    step: str
    is_upward: bool
    text: str
    outcome: str
    """`differs`: under the other opset's number the model is invalid or gives other results. `rewritten`: runtimes
    give the same there, but the specification does not. `kept`: the node suits both. Else why it is refused."""
    feeds: dict
    expected: list | str | None = None
    """The outputs, or a graph that gives them, where the oracles do not keep to the specification."""


def up(step, text, outcome="differs", expected=None, **feeds):
    return Case(step, True, text, outcome, feeds, expected)


def down(step, text, outcome="differs", expected=None, **feeds):
    return Case(step, False, text, outcome, feeds, expected)


def floats(*numbers):
    return np.array(numbers, np.float32)


def softmax_cases(op):
    text = f"(float[N, 3, 4] x) => (float[N, 3, 4] y) {{ y = {op}%s(x) }}"
    ways = [(up, ""), (up, "<axis = 0>"), (down, ""), (down, "<axis = 1>")]
    return [way(f"{op}-13", text % axis) for way, axis in ways]


def pool_cases(op, more=""):
    # The third window of each row would start in the padding.
    node = f"y = {op}<kernel_shape = [2, 3], strides = [2, 2], pads = [1, 0, 1, 1], ceil_mode = 1{more}>(x)"
    text = f"(float[1, 2, H, W] x) => (float[1, 2, A, B] y) {{ {node} }}"
    x = np.random.default_rng(0).standard_normal((1, 2, 3, 5), np.float32)
    return [up(f"{op}-22", text, "kept", x=x), down(f"{op}-22", text, "rewritten", x=x)]


def cast_cases(op, node):
    text = f"(float[4] x) => (float[4] y) <float8e4m3fnuz like = {{0}}> {{ z = {node} y = Cast<to = 1>(z) }}"
    x, expected = floats(np.inf, -np.inf, np.nan, 3), [floats(240, -240, np.nan, 3)]
    return [up(f"{op}-24", text, "kept", expected, x=x), down(f"{op}-24", text, "rewritten", expected, x=x)]


def variadic_cases(op):
    text = f"(float[%s] a, float[%s] b, float[2, 3] c) => (float[2, 3] y) {{ y = {op}(a, b, c) }}"
    return [up(f"{op}-8", text % ("2, 3", "2, 3"), "kept"), down(f"{op}-8", text % ("2, 1", "3"), "rewritten")]


TREES = """
    nodes_treeids = [0, 0, 0, 0, 0, 1], nodes_nodeids = [0, 1, 2, 3, 4, 0], nodes_featureids = [0, 0, 1, 0, 0, 0],
    nodes_modes = ["BRANCH_LEQ", "LEAF", "BRANCH_GT", "LEAF", "LEAF", "LEAF"], nodes_truenodeids = [1, 0, 3, 0, 0, 0],
    nodes_falsenodeids = [2, 0, 4, 0, 0, 0], nodes_missing_value_tracks_true = [1, 0, 0, 0, 0, 0]"""
SPLITS = "nodes_values = [0.25, 0.0, -0.5, 0.0, 0.0, 0.0]"
SPLIT_TENSOR = "nodes_values_as_tensor = float[6] {0.25, 0, -0.5, 0, 0, 0}"
ROWS = np.array([[0, 0], [1, 0], [1, -1], [np.nan, 2], [0.25, -3]], np.float32)


def votes(prefix, targets, weights):
    leaves = f"{prefix}_treeids = [0, 0, 0, 0, 1], {prefix}_nodeids = [1, 1, 3, 4, 0]"
    return f"{leaves}, {prefix}_ids = {targets}, {prefix}_weights = {weights}"


def regressor(more="", splits=SPLITS):
    attributes = (
        f"{TREES}, {splits}, {votes('target', [0, 1, 0, 0, 1], [1.0, 2.0, 3.0, -4.0, 5.0])}, n_targets = 2{more}"
    )
    return f"(float[N, 2] x) => (float[N, 2] y) {{ y = {ML}.TreeEnsembleRegressor<{attributes}>(x) }}"


def classifier(more="", splits=SPLITS, classes=3, weights=(0.5, 0.25, 0.75, 0.125, 0.0625)):
    targets = [0, 1, 2, 1, 0] if classes == 3 else [0] * 5
    labels = '["a", "b", "c"]' if classes == 3 else '["no", "yes"]'
    attributes = f"{TREES}, {splits}, {votes('class', targets, list(weights))}, classlabels_strings = {labels}{more}"
    node = f"y, z = {ML}.TreeEnsembleClassifier<{attributes}>(x)"
    return f"(float[N, 2] x) => (string[N] y, float[N, {classes}] z) {{ {node} }}"


def ensemble(modes, more="", dtype="float"):
    attributes = f"""n_targets = 2, tree_roots = [0], nodes_modes = uint8[2] {{{modes}}}, nodes_featureids = [0, 1],
        nodes_splits = {dtype}[2] {{0.25, -0.5}}, nodes_truenodeids = [0, 1], nodes_trueleafs = [1, 1],
        nodes_falsenodeids = [1, 2], nodes_falseleafs = [0, 1], leaf_targetids = [0, 1, 0],
        leaf_weights = {dtype}[3] {{1, 2, 3}}{more}"""
    return f"({dtype}[N, 2] x) => ({dtype}[N, 2] y) {{ y = {ML}.TreeEnsemble<{attributes}>(x) }}"


def encoder(source, result, attributes):
    return f"({source}[3] x) => ({result}[3] y) {{ y = {ML}.LabelEncoder<{attributes}>(x) }}"


def resize(node, constants, size="H, W"):
    return f"(float[1, 1, {size}] x) => (float[1, 1, A, B] y) <{constants}> {{ y = {node} }}"


IMAGE = np.arange(35, dtype=np.float32).reshape(1, 1, 5, 7)
WORDS = np.array(["b", "z", "a"], object)
TRANSPOSED = """(float[1, 1, L] x, float[1, 1, 3] w) => (float[1, 1, M] y) {
    y = ConvTranspose<auto_pad = "%s", strides = [2]>(x, w) }"""
ONE_HOT = """(int64[3] i) => (float[3, 4] y) <int64 depth = {4}, float[2] v = {0, 1}> { y = OneHot(i, depth, v) }"""
ROI_ALIGN = """(float[1, 1, 5, 7] x) => (float[1, 1, 2, 2] y) <float[1, 4] r = {1, 1, 4, 3}, int64[1] b = {0}> {
    y = RoiAlign<output_height = 2, output_width = 2%s>(x, r, b) }"""
DFT = "(float[1, 4, 6, 1] x) => (float[1, 4, 6, 2] y) { y = DFT(x) }"
WINDOW = "(int64 n) => (float[N] y) { y = HammingWindow(n) }"
MVN = "(float[2, 2, 2, 2] x) => (float[2, 2, 2, 2] y) { y = MeanVarianceNormalization<axes = [0, 2, 3]%s>(x) }"
SUMS = "body = b (float[2] s, float[2] v) => (float[2] t, float[2] o) { t = Add(s, v) o = Neg(t) }"
STATISTICS = "float[{0}] g, float[{0}] b, float[{0}] m, float[{0}] r"
GRID = """(float[1, 1, 5, 7] x, float[1, 2, 2, 2] g) => (float[1, 1, 2, 2] y) { y = GridSample<mode = "%s">(x, g) }"""
GEMM = "(float[%s] a, float[3, 4] b%s) => (float[%s] y) { y = Gemm<alpha = 2.0>(a, b%s) }"
IF = """(bool c, float[2] x) => (float[N] y) { y = If<then_branch = t () => (float[2] a) { a = Neg(x) },
    else_branch = e () => (float[%s] b) { b = Concat<axis = 0>(%s) }>(c) }"""
QUANTIZE = "(float[2, 3] x) => (int8[2, 3] y) <float%s, int8%s> { y = QuantizeLinear(x, s, z) }"
DEQUANTIZE = "(int8[2, 3] x) => (float[2, 3] y) <float%s, int8%s> { y = DequantizeLinear(x, s, z) }"
BY_TENSOR, BY_AXIS = (" s = {0.5}", " z = {3}"), ("[3] s = {0.01, 0.5, 2}", "[3] z = {-100, 0, 5}")
ATTENTION = """(float[1, 2, 3, 4] q, float[1, 2, 5, 4] k, float[1, 2, 5, 4] v, float[3, %d] m)
    => (float[1, 2, 3, 4] y) { y = Attention(q, k, v, m) }"""
SHIFT = '(%s[5] x, %s[5] n) => (%s[5] y) { y = BitShift<direction = "%s">(x, n) }'
SCATTER = "(float[4] x, int64[2] i, float[2] u) => (float[4] y) { y = %s(x, i, u) }"

CASES = [
    *(case for op in ("Softmax", "LogSoftmax", "Hardmax") for case in softmax_cases(op)),
    *(case for op in ("MaxPool", "AveragePool", "LpPool") for case in pool_cases(op)),
    *pool_cases("AveragePool", ", count_include_pad = 1"),
    *cast_cases("Cast", "Cast<to = 18>(x)"),
    *cast_cases("CastLike", "CastLike(x, like)"),
    *(case for op in ("Sum", "Mean", "Min", "Max") for case in variadic_cases(op)),
    *(
        way(
            "GroupNormalization-21",
            f"""(float[N, 6, 3] x, float[{size}] s, float[{size}] b) => (float[N, 6, 3] y) {{
                y = GroupNormalization<num_groups = 2>(x, s, b) }}""",
        )
        for way, size in [(up, 2), (down, 6)]
    ),
    up("ConvTranspose-11", TRANSPOSED % "SAME_UPPER", "kept"),
    down("ConvTranspose-11", TRANSPOSED % "SAME_UPPER", "rewritten"),
    down("ConvTranspose-11", TRANSPOSED % "SAME_LOWER", "rewritten"),
    up("OneHot-11", ONE_HOT, "kept", i=np.array([-1, 2, 7])),
    down("OneHot-11", ONE_HOT, "rewritten", i=np.array([-1, -5, 7])),
    *(
        up("Resize-11", resize(f'Resize<mode = "{mode}">(x, s)', f"float[4] s = {{1, 1, {scales}}}"), x=IMAGE)
        for mode in ("nearest", "linear")
        for scales in ("0.6, 0.6", "1.7, 2", "0.6, 1.5")
    ),
    up(
        "Resize-11",
        "(float[1, 1, 5, 7] x, float[4] s) => (float[1, 1, A, B] y) { y = Resize(x, s) }",
        x=IMAGE,
        s=floats(1, 1, 0.6, 1.5),
    ),
    *(
        down("Resize-11", resize(node, f"float[0] e = {{}}, {constant}", "5, 7"), outcome, x=IMAGE)
        for node, constant, outcome in [
            ("Resize(x, e, s)", "float[4] s = {1, 1, 2, 3}", "differs"),
            ("Resize(x, e, e, s)", "int64[4] s = {1, 1, 10, 21}", "differs"),
            ("Resize(x, e, s)", "float[4] s = {1, 1, 0.6, 0.6}", "picks other pixels"),
            ('Resize<mode = "linear">(x, e, s)', "float[4] s = {1, 1, 2, 2}", "not mapped as asymmetric"),
            (
                'Resize<mode = "linear", coordinate_transformation_mode = "asymmetric">(x, e, s)',
                "float[4] s = {1, 1, 0.6, 1.5}",
                "differs",
            ),
        ]
    ),
    *(
        up(
            "Resize-13",
            resize(
                f'Resize<coordinate_transformation_mode = "tf_half_pixel_for_nn", nearest_mode = "{mode}">(x, e, s)',
                "float[0] e = {}, float[4] s = {1, 1, 0.6, 1.5}",
            ),
            "rewritten",
            x=IMAGE,
        )
        for mode in ("floor", "round_prefer_floor")
    ),
    down("Resize-13", resize('Resize(x, "", "", s)', "int64[4] s = {1, 1, 3, 9}"), x=IMAGE),
    up("RoiAlign-16", ROI_ALIGN % ""),
    down("RoiAlign-16", ROI_ALIGN % ', coordinate_transformation_mode = "output_half_pixel"'),
    down("RoiAlign-16", ROI_ALIGN % "", "coordinate_transformation_mode = half_pixel"),
    up("DFT-20", DFT),
    down("DFT-20", DFT),
    up("Split-18", "(float[6] x) => (float[3] a, float[3] b) { a, b = Split(x) }"),
    *(
        down(
            "Split-18",
            f"(float[{size}] x) => (float[A] a, float[B] b, float[C] c) {{ a, b, c = Split<num_outputs = 3>(x) }}",
            x=np.arange(7, dtype=np.float32),
        )
        for size in ("7", "N")
    ),
    up("HammingWindow-29", WINDOW, n=np.array(9)),
    down("HammingWindow-29", WINDOW, n=np.array(9)),
    up("MeanVarianceNormalization-29", MVN % "", "kept"),
    down("MeanVarianceNormalization-29", MVN % ", epsilon = 0.5"),
    up("Constant-12", "() => (int64[2] y) { y = Constant<value = int64[2] {1, 2}>() }", "kept"),
    down("Constant-12", "() => (int64[2] y) { y = Constant<value_ints = [1, 2]>() }"),
    down("Constant-12", '() => (string y) { y = Constant<value_string = "a \\" b">() }'),
    up(
        "Scan-9",
        f"""(float[3, 2] s0, float[3, 4, 2] x) => (float[3, 2] s1, float[3, 4, 2] y) {{
            s1, y = Scan<num_scan_inputs = 1, directions = [1], {SUMS}>("", s0, x) }}""",
    ),
    down(
        "Scan-9",
        f"""(float[2] s0, float[2, 4] x) => (float[2] s1, float[2, 4] y) {{ s1, y = Scan<num_scan_inputs = 1,
            scan_input_axes = [1], scan_output_axes = [1], scan_input_directions = [1], {SUMS}>(s0, x) }}""",
    ),
    up(
        "BatchNormalization-9",
        f"""(float[N, 3, 2] x, {STATISTICS.format("3, 2")}) => (float[N, 3, 2] y) {{
            v = Abs(r) y = BatchNormalization<spatial = 0>(x, g, b, m, v) }}""",
    ),
    down(
        "BatchNormalization-9",
        f"""(float[N, 3, 2] x, {STATISTICS.format(3)}) => (float[N, 3, 2] y) {{
            v = Abs(r) y = BatchNormalization(x, g, b, m, v) }}""",
        "kept",
    ),
    *(
        way(
            "BatchNormalization-14",
            f"""(float[4, 3, 2] x, {STATISTICS.format(3)}) => (float[4, 3, 2] y, float[3] m2) {{
                v = Abs(r) y, m2, v2{node}(x, g, b, m, v) }}""",
        )
        for way, node in [(up, ", sm, sv = BatchNormalization"), (down, " = BatchNormalization<training_mode = 1>")]
    ),
    up(
        "Dropout-10",
        "(float[3] x) => (float[3] y, float[3] z) { y, m = Dropout(x) z = Sub(m, m) }",
    ),
    down(
        "Dropout-10",
        "(float[2] x) => (float[2] y, bool[2] m) { y, m = Dropout(x) }",
        expected=[floats(1, 2), np.array([True, True])],
        x=floats(1, 2),
    ),
    up("Dropout-12", "(float[3] x) => (float[3] y) { y = Dropout<ratio = 0.25>(x) }"),
    down("Dropout-12", "(float[3] x, float r) => (float[3] y, bool[3] m) { y, m = Dropout(x, r) }", r=floats(0.5)[0]),
    down(
        "Dropout-12",
        "(float[3] x) => (float[3] y) <float r = {0.5}, bool t = {1}> { y = Dropout(x, r, t) }",
        "training mode",
    ),
    up("LabelEncoder-2", encoder("string", "int64", 'classes_strings = ["a", "b"]'), x=WORDS),
    up("LabelEncoder-2", encoder("int64", "string", 'classes_strings = ["a", "b"]'), x=np.array([1, 5, 0])),
    down("LabelEncoder-2", encoder("string", "int64", 'keys_strings = ["a", "b"], values_int64s = [1, 0]'), x=WORDS),
    down("LabelEncoder-2", encoder("string", "int64", 'keys_strings = ["a"], values_int64s = [7]'), "does more than"),
    up(
        "LabelEncoder-4",
        encoder("string", "int64", 'keys_strings = ["a", "b", "a"], values_int64s = [1, 2, 3]'),
        "rewritten",
        x=WORDS,
    ),
    down(
        "LabelEncoder-4",
        encoder(
            "string",
            "float",
            'keys_tensor = string[2] {"a", "b"}, values_tensor = float[2] {1, 2}, default_tensor = float[1] {9}',
        ),
        x=WORDS,
    ),
    up("TreeEnsembleClassifier-3", classifier(), "kept", x=ROWS),
    down("TreeEnsembleClassifier-3", classifier(splits=SPLIT_TENSOR), x=ROWS),
    up("TreeEnsembleRegressor-3", regressor(), "kept", x=ROWS),
    down("TreeEnsembleRegressor-3", regressor(splits=SPLIT_TENSOR), x=ROWS),
    down(
        "TreeEnsembleRegressor-3",
        regressor(splits="nodes_values_as_tensor = double[6] {0.1, 0, 0, 0, 0, 0}"),
        "would lose precision",
    ),
    *(
        up("TreeEnsembleRegressor-5", regressor(f', aggregate_function = "{aggregate}"{more}'), x=ROWS)
        for aggregate in ("SUM", "AVERAGE", "MIN", "MAX")
        for more in ("", ", base_values = [10.0, 20.0]")
    ),
    up("TreeEnsembleRegressor-5", regressor(', base_values = [1.0, 2.0], post_transform = "SOFTMAX"'), x=ROWS),
    down("TreeEnsembleRegressor-5", ensemble("0, 3", ", nodes_missing_value_tracks_true = [1, 0]"), x=ROWS),
    down("TreeEnsembleRegressor-5", ensemble("0, 3", dtype="double"), "gives floats"),
    *(
        up(
            "TreeEnsembleClassifier-5",
            classifier(f', base_values = [0.0, 0.5, 0.0], post_transform = "{kind}"'),
            x=ROWS,
        )
        for kind in ("NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO")
    ),
    up("TreeEnsembleClassifier-5", classifier(classes=2), x=ROWS),
    up(
        "TreeEnsembleClassifier-5",
        classifier(
            ', base_values = [0.5], post_transform = "LOGISTIC"', classes=2, weights=(1.0, 1.0, -2.0, 0.5, -0.25)
        ),
        x=ROWS,
    ),
    down("TreeEnsembleClassifier-5", ensemble("6, 1", ", membership_values = float[3] {0, 0.25, nan}"), x=ROWS),
    up("GridSample-20", GRID % "bicubic"),
    down("GridSample-20", GRID % "cubic"),
    *(
        way("Gather-11", "(float[2, N] x, int32[2] i) => (float[2, 2] y) { y = Gather<axis = 1>(x, i) }", outcome, i=i)
        for way, outcome, i in [(up, "kept", np.int32([1, 0])), (down, "rewritten", np.int32([-1, 1]))]
    ),
    up("Gemm-11", GEMM % ("2, 3", ", float[4] c", "2, 4", ", c"), "kept"),
    down("Gemm-11", GEMM % ("2, 3", "", "2, 4", "")),
    up("Gemm-29", GEMM % ("2, 3", "", "2, 4", ""), "kept"),
    down("Gemm-29", GEMM % ("5, 2, 3", ", float[4] c", "5, 2, 4", ", c")),
    up("If-11", IF % (2, "x"), "kept"),
    down("If-11", IF % (2, "x"), "kept"),
    down("If-11", IF % (4, "x, x"), "different shapes"),
    *(
        way(
            "Loop-11",
            """(float[2] x) => (float[2] y) <int64 n = {3}> { y = Loop<body = b (int64 i, bool c, float[2] s)
                => (bool d, float[2] t) { d = Identity(c) t = Add(s, s) }>(n, "", x) }""",
            "kept",
        )
        for way in (up, down)
    ),
    down(
        "Loop-11",
        """(int64 n) => (int64[N] y) {
            y = Loop<body = b (int64 i, bool c) => (bool d, int64 t) { d = Identity(c) t = Neg(i) }>(n, "") }""",
        "at least 3 inputs",
    ),
    up("QuantizeLinear-13", QUANTIZE % BY_TENSOR, "kept"),
    down("QuantizeLinear-13", QUANTIZE % BY_AXIS, "rewritten"),
    up("DequantizeLinear-13", DEQUANTIZE % BY_TENSOR, "kept"),
    down("DequantizeLinear-13", DEQUANTIZE % BY_AXIS, "rewritten"),
    up("OptionalHasElement-18", "(float[2] x) => (bool y) { o = Optional(x) y = OptionalHasElement(o) }", "kept"),
    down("OptionalHasElement-18", "(float[2] x) => (bool y) { y = OptionalHasElement(x) }"),
    down("OptionalHasElement-18", "() => (bool y) { y = OptionalHasElement() }"),
    # One column adds the same to every key's score, so it changes nothing.
    up("Attention-24", ATTENTION % 1, expected=(ATTENTION % 1).replace("v, m)", "v)")),
    down("Attention-24", ATTENTION % 1, "rewritten"),
    down("Attention-24", ATTENTION % 3, "rewritten"),
    up("Mod-28", "(float[4] a, float[4] b) => (float[4] y) { y = Mod<fmod = 1>(a, b) }", "kept"),
    down(
        "Mod-28",
        "(float[6] a, float[6] b) => (float[6] y) { y = Mod(a, b) }",
        a=floats(5, -5, 5, -5, 4, -3),
        b=floats(3, 3, -3, -3, -2, np.inf),
    ),
    up("BitShift-28", SHIFT % (*["uint8"] * 3, "LEFT"), "kept"),
    *(
        down(
            "BitShift-28",
            SHIFT % (*[dtype] * 3, direction),
            "differs" if dtype == "int32" else "rewritten",
            x=np.array([5, -5, -128, 127, -1]).astype(dtype),
            n=np.array([1, 1, 3, 40, -1]).astype(dtype),
        )
        for dtype in ("int32", "uint8")
        for direction in ("LEFT", "RIGHT")
    ),
    *(
        way(step, resize(f'{op}<mode = "{mode}">(x, s)', "float[4] s = {1, 1, 1.5, 2}"), x=IMAGE)
        for way, step, op in [(up, "Upsample-10", "Upsample"), (down, "Upsample-10", "Resize")]
        for mode in ("nearest", "linear")
    ),
    up("Scatter-11", SCATTER % "Scatter", i=np.array([3, 1])),
    down("Scatter-11", SCATTER % "ScatterElements", i=np.array([-1, 1])),
]


def models_of(case):
    """The model, the same under the other opset's number, and the arguments that convert it."""
    op_type, since = case.step.split("-")
    source, target = (int(since) - 1, int(since))[:: 1 if case.is_upward else -1]
    if ML in case.text:
        return model_at(17, case.text, ml=source), model_at(17, case.text, ml=target), target, ML
    assert defs.get_schema(op_type, int(since)).since_version == int(since)
    return model_at(source, case.text), model_at(target, case.text), target, ""


def results(model, feeds, case):
    # onnxruntime takes a mask of fewer columns than keys neither by broadcasting nor by padding.
    return (reference_outputs if case.step == "Attention-24" else outputs)(model, feeds)


def assert_valid_and_same(model, feeds, case, expected):
    check(model)
    assert_same(results(model, feeds, case), expected, 1e-4, 1e-5)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.step}-{'up' if case.is_upward else 'down'}")
def test_a_step_keeps_the_meaning(case):
    model, relabelled, target, domain = models_of(case)
    if case.outcome not in ("differs", "rewritten", "kept"):
        with pytest.raises(ConvertError, match=case.outcome):
            convert_version(model, target, domain=domain)
        return
    converted = convert_version(model, target, domain=domain)
    assert opset_of(converted, domain) == target
    feeds = seeded_feeds(model) | {name: np.asarray(value) for name, value in case.feeds.items()}
    oracle = model_at(target, case.expected) if isinstance(case.expected, str) else model
    expected = case.expected if isinstance(case.expected, list) else results(oracle, feeds, case)
    assert_valid_and_same(converted, feeds, case, expected)
    assert (converted.graph == model.graph) == (case.outcome == "kept")
    if case.outcome == "differs":
        with pytest.raises(Exception):  # noqa: B017 - whichever oracle objects first
            assert_valid_and_same(relabelled, feeds, case, expected)


def test_each_of_the_48_steps_is_crossed_both_ways():
    crossed = {(case.step, case.is_upward) for case in CASES if case.outcome in ("differs", "rewritten", "kept")}
    steps = {f"{op_type}-{since}" for since, op_types in STEPS.items() for op_type in op_types.split()}
    assert len(steps) == 48
    assert crossed == {(step, is_upward) for step in steps for is_upward in (True, False)}
