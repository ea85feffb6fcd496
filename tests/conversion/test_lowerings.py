"""What the target lacks is spelled out, and what the deltas imply is derived."""

import numpy as np
import pytest

from conversion.oracles import assert_same, check, model_at, op_types, outputs, reference_outputs, seeded_feeds
from onnxsmith import defs
from onnxsmith.version_converter import ConvertError, convert_version


def one(node, inputs, result="float[?, ?] y", constants=""):
    return f"({inputs}) => ({result}) <{constants}> {{ {node} }}"


def assert_converts(source, targets, text, run=outputs, **given):
    model = model_at(source, text)
    for target in targets:
        converted = convert_version(model, target)
        check(converted)
        for size in (2, 5):
            feeds = seeded_feeds(model, size) | {name: np.asarray(value) for name, value in given.items()}
            assert_same(outputs(converted, feeds), run(model, feeds), 1e-4, 1e-5)
    return converted


X, X3, X4 = "float[N, 4] x", "float[N, 3, 4] x", "float[1, 4, N, 6] x"
Y1, Y3, Y4 = "float[?] y", "float[?, ?, ?] y", "float[?, ?, ?, ?] y"
WEIGHTS = "float[N, 3, 4] x, float[2, {0}, 4] w, float[2, {0}, 2] r, float[N, 2, 2] h"
RECURRENT = 'hidden_size = 2, layout = 1, direction = "bidirectional"'
DOWN = {
    "LayerNormalization": one("y = LayerNormalization<axis = 1>(x, s, s)", f"{X3}, float[3, 4] s", Y3),
    "RMSNormalization": one("y = RMSNormalization(x, s)", f"{X}, float[4] s"),
    "Gelu": one('y = Gelu<approximate = "tanh">(x)', X),
    "HardSwish": one("y = HardSwish(x)", X),
    "Attention": one("y = Attention<is_causal = 1>(x, x, x)", X4, Y4),
    "Trilu": one("y = Trilu(x)", X3, Y3),
    "lower Trilu": one("y = Trilu<upper = 0>(x, k)", X, constants="int64 k = {-1}"),
    "Trilu of bool": one("y = Trilu(x)", "bool[N, 4] x", "bool[?, ?] y"),
    "Shape's range": one("y = Shape<start = -2, end = 9>(x)", X3, "int64[?] y"),
    "Pad's axes": one("y = Pad(x, p, v, a)", X3, Y3, "int64[2] p = {1, 2}, float v = {7}, int64[1] a = {-2}"),
    "Pad's wrap": one('y = Pad<mode = "wrap">(x, p)', X, constants="int64[4] p = {1, 2, 0, 3}"),
    "Resize's axes": one('y = Resize<axes = [3, 2]>(x, "", s)', X4, Y4, "float[2] s = {2, 3}"),
    "select_last_index": one("y = ArgMax<axis = -1, select_last_index = 1>(x)", "int32[N, 9] x", "int64[?, 1] y"),
    "the smallest": one("y, i = TopK<largest = 0>(x, k)", X, "float[?, 2] y, int64[?, 2] i", "int64[1] k = {2}"),
    "CRD": one('y = DepthToSpace<blocksize = 2, mode = "CRD">(x)', "float[1, 8, N, 2] x", Y4),
    "ceil_mode": one("y = MaxPool<kernel_shape = [2, 3], strides = [2, 2], ceil_mode = 1>(x)", X4, Y4),
    "no axes": one("y = ReduceSumSquare<noop_with_empty_axes = 1>(x)", X),
    "negative axes": one("u = Unsqueeze(x, a) y = ReduceMean<keepdims = 0>(u, a)", X, constants="int64[1] a = {-2}"),
    "Slice's negative axes": one("y = Slice(x, s, e, s)", X, constants="int64[1] s = {-1}, int64[1] e = {9}"),
    "bool extremes": one("y = ReduceMax(x, a)", "bool[N, 2] x", "bool[?, 1] y", "int64[1] a = {1}"),
    "Clip at run time": one("y = Clip(x, low)", f"{X}, float low"),
    "crossed bounds": one("y = Clip(x, low, high)", X, constants="float low = {1}, float high = {0}"),
    "a whole exponent": one("y = Pow(x, n)", X, constants="int64 n = {3}"),
    "Equal of floats": one("f = Floor(x) y = Equal(f, z)", X, "bool[?, ?] y", "float z = {0}"),
    "Round": one("h = Mul(x, s) f = Floor(h) q = Div(f, s) y = Round(q)", X, constants="float s = {2}"),
    "int8": one("s = Add(x, x) y = Relu(s)", "int8[N, 4] x", "int8[?, ?] y"),
}


@pytest.mark.parametrize("text", DOWN.values(), ids=DOWN)
def test_a_newer_operator_or_feature_is_spelled_out(text):
    assert_converts(23, [17, 13, 11, 10], text)


@pytest.mark.parametrize(
    "name", ["RMSNormalization", "Gelu", "Shape's range", "Pad's axes", "ceil_mode", "no axes", "negative axes", "int8"]
)
def test_it_reaches_opset_9(name):
    assert_converts(23, [9], DOWN[name])


@pytest.mark.parametrize(
    "text",
    [
        one("s = Shape(z) y = Expand(x, s)", "float[4] x, float[N, 1] z"),
        one("s = Shape(x) y = ConstantOfShape<value = float[1] {3}>(s)", X),
        one("y = Reshape(x, s)", X, constants="int64[2] s = {2, -1}"),
        one("l = Log(x) y = IsNaN(l)", X, "bool[?, ?] y"),
        one("y = Gather<axis = 1>(x, i)", X, constants="int64[2] i = {-1, 0}"),
    ],
)
def test_it_reaches_opset_7(text):
    assert_converts(18, [8, 7], text)


@pytest.mark.parametrize(("op_type", "gates"), [("RNN", 1), ("GRU", 3), ("LSTM", 4)])
def test_a_recurrent_layout_becomes_transposes(op_type, gates):
    node = f'y, z = {op_type}<{RECURRENT}>(x, w, r, "", "", h)'
    text = one(node, WEIGHTS.format(2 * gates), f"{Y4}, float[?, ?, ?] z")
    by_step = node.replace("layout = 1", "layout = 0").replace("y, z", "a, b").replace("(x,", "(s,").replace("h)", "g)")
    spelled = f"""s = Transpose<perm = [1, 0, 2]>(x) g = Transpose<perm = [1, 0, 2]>(h) {by_step}
        y = Transpose<perm = [2, 0, 1, 3]>(a) z = Transpose<perm = [1, 0, 2]>(b)"""
    oracle = model_at(14, text.replace(node, spelled))  # onnxruntime runs only the first layout
    converted = assert_converts(14, [13], text, lambda _, feeds: outputs(oracle, feeds))
    assert [tuple(value.shape) for value in outputs(converted, seeded_feeds(converted, 5))] == [(5, 3, 2, 2), (5, 2, 2)]


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("bhqd,bhkd->bhqk", ["N, 2, 3, 4", "N, 2, 5, 4"]),
        ("abc,cd", ["2, N, 4", "4, 3"]),
        ("...ij,...j->...i", ["N, 2, 3, 4", "1, 2, 4"]),
        ("i,j->ji", ["3", "N"]),
        ("i,i", ["N", "N"]),
        ("abc,bcd->da", ["2, 3, N", "3, N, 5"]),
        ("ab,bc,cd->d", ["2, 3", "3, N", "N, 5"]),
        ("Ba->aB", ["N, 3"]),
        ("ab->", ["N, 3"]),
    ],
)
def test_einsum_becomes_products(equation, shapes):
    names = "abc"[: len(shapes)]
    inputs = ", ".join(f"float[{shape}] {name}" for name, shape in zip(names, shapes, strict=True))
    rank = np.einsum(equation, *(np.ones([2] * len(shape.split(","))) for shape in shapes)).ndim
    result = f"float[{', '.join('?' * rank)}] y" if rank else "float y"
    text = one(f'y = Einsum<equation = "{equation}">({", ".join(names)})', inputs, result)
    converted = assert_converts(12, [11, 7], text, lambda _, feeds: [np.einsum(equation, *feeds.values())])
    assert "Einsum" not in op_types(converted)


@pytest.mark.parametrize(("op_type", "function"), [("Log1p", np.log1p), ("Expm1", np.expm1)])
def test_log1p_and_expm1_keep_tiny_results_and_limits(op_type, function):
    x = np.float32([0, 1e-30, -1e-10, 1e-5, 0.3, -1, -2, 50, 100, 3e38, np.inf, -np.inf, np.nan])
    converted = convert_version(model_at(29, one(f"y = {op_type}(x)", "float[N] x", Y1)), 13)
    with np.errstate(all="ignore"):
        assert_same(outputs(converted, {"x": x}), [function(x)], rtol=2e-6, atol=0)


@pytest.mark.parametrize("op_type", ["Trilu", "Log1p", "Expm1", "Shape", "Pad", "Resize", "LSTM", "Einsum"])
def test_a_lowering_is_no_function_body(op_type):
    schema = defs.get_schema(op_type)
    assert not schema.has_function
    assert not schema.has_context_dependent_function


@pytest.mark.parametrize("dtype", ["int64", "float"])
@pytest.mark.parametrize("bounds", [(1, 8, 3), (5, -2, -2), (3, 3, 1), (4, 0, 1)])
def test_a_range_is_counted_without_its_operator(dtype, bounds):
    text = one("y = Range(a, b, c)", f"{dtype} a, {dtype} b, {dtype} c", f"{dtype}[?] y")
    assert_converts(11, [9], text, **dict(zip("abc", np.array(bounds, dtype.replace("float", "f4")), strict=True)))


def test_casts_around_a_node_keep_an_infinity():
    nodes = "e = Cast<to = 19, saturate = 0>(x) f = Flatten(e) y = Cast<to = 1>(f)"
    converted = assert_converts(21, [19], one(nodes, "float[1, 2] x"), x=np.float32([[np.inf, 2]]))
    assert op_types(converted) == ["Cast", "Cast", "Flatten", "Cast", "Cast"]


def test_a_triangle_keeps_nan_out_of_its_zeros():
    assert_converts(14, [13], one("y = Trilu(x)", "float[2, 2] x"), x=np.float32([[1, np.inf], [np.nan, 2]]))


def test_a_split_whose_sizes_come_at_run_time_becomes_slices():
    text = one("a, y = Split(x, s)", "float[5] x, int64[2] s", f"float[?] a, {Y1}")
    assert_converts(13, [11], text, s=[2, 3])


@pytest.mark.parametrize("op_type", ["Min", "Max", "Clip"])
def test_extremes_of_int64_are_exact(op_type):
    text = one(f"y = {op_type}(x, z)", "int64[2] x, int64 z", "int64[2] y")
    assert_converts(13, [11], text, x=[2**62 + 1, 2**62 + 3], z=2**62 + 2)


@pytest.mark.parametrize(
    ("data", "shape"), [((0, 3), (3, 0)), ((2, 0, 3), (0, 6)), ((2, 6), (3, 4)), ((2, 6), (-1, 3)), ((0, 3), (0, 0))]
)
def test_allowzero_is_kept_for_a_shape_that_comes_at_run_time(data, shape):
    inputs = f"float[{', '.join('ABC'[: len(data)])}] x, int64[2] s"
    x = np.arange(np.prod(data), dtype=np.float32).reshape(data)
    assert_converts(14, [13], one("y = Reshape<allowzero = 1>(x, s)", inputs), x=x, s=shape)


def test_allowzero_costs_nothing_where_inference_shows_it_idle():
    nodes = "n = Shape<end = 1>(x) s = Concat<axis = 0>(n, t) y = Reshape<allowzero = 1>(x, s)"
    converted = assert_converts(15, [13], one(nodes, "float[N, N, 6] x", constants="int64[1] t = {-1}"))
    assert op_types(converted) == ["Shape", "Constant", "Constant", "Slice", "Concat", "Reshape"]


@pytest.mark.parametrize("op_type", ["QuantizeLinear", "DequantizeLinear"])
def test_scales_by_block_are_spelled_out(op_type):
    types = ("float", "int8") if op_type == "QuantizeLinear" else ("int8", "float")
    constants = "float[2, 2] s = {0.01, 0.5, 2, 0.1}, int8[2, 2] z = {1, -2, 3, 100}"
    text = one(f"y = {op_type}<block_size = 3>(x, s, z)", f"{types[0]}[2, 5] x", f"{types[1]}[2, 5] y", constants)
    assert_converts(21, [19, 11, 9], text)


@pytest.mark.parametrize(
    ("opset", "text", "expected"),
    [
        (6, one("y = Add<broadcast = 1, axis = 1>(x, b)", f"{X3}, float[3] b", Y3), lambda x, b: x + b[:, None]),
        (6, one("y = PRelu(x, b)", f"{X3}, float[3] b", Y3), lambda x, b: np.where(x < 0, x * b[:, None], x)),
        (5, one('y = Cast<to = "DOUBLE">(x)', X, "double[?, ?] y"), lambda x: x.astype(np.float64)),
        (4, one("y = Reshape<shape = [-1], consumed_inputs = [0]>(x)", X, Y1), np.ravel),
        (3, one("y = Concat(x, x)", X), lambda x: np.hstack([x, x])),
        (1, one("y = Pad<paddings = [1, 0, 0, 2]>(x)", X), lambda x: np.pad(x, [(1, 0), (0, 2)])),
        (1, one("y = Selu(x)", X), lambda x: 1.0507 * np.where(x < 0, 1.6732 * np.expm1(x), x)),
        (
            1,
            one("y = Upsample<height_scale = 2.0, width_scale = 3.0>(x)", X4, Y4),
            lambda x: x.repeat(2, 2).repeat(3, 3),
        ),
        (1, one("y = GlobalLpPool<p = 1.0>(x)", X4, Y4), lambda x: abs(x).sum((2, 3), keepdims=True)),
    ],
)
def test_a_model_from_before_opset_7_goes_up(opset, text, expected):
    assert_converts(opset, [7, 13, 21], text, lambda _, feeds: [expected(*feeds.values())])


def test_an_operator_that_has_lost_its_integers_computes_in_double():
    text = one("y = Erf(x)", "int32[N, 4] x", "int32[?, ?] y")
    model = model_at(9, text)
    converted = convert_version(model, 13)
    check(converted)
    assert_same(reference_outputs(converted, {"x": np.int32([[0, 1, 7, -7]])}), [np.int32([[0, 0, 1, -1]])])


@pytest.mark.parametrize(
    ("source", "target", "text", "reason"),
    [
        (18, 17, one("y = ReduceMax(x, a)", f"{X}, int64[1] a"), "its input axes is known only at run time"),
        (13, 12, one("y = Neg(x)", "bfloat16[2, 2] x", "bfloat16[2, 2] y"), "does not take tensor.bfloat16"),
        (9, 8, one("y = MatMul(x, x)", "int64[2, 2] x", "int64[2, 2] y"), "does not take tensor.int64"),
        (
            11,
            10,
            one("y = Pad(x, p, v)", "double[2] x", "double[4] y", "int64[2] p = {1, 1}, double v = {0.1}"),
            "lose",
        ),
        (12, 11, one('y = Einsum<equation = "ii->i">(x)', "float[2, 2] x", Y1), "diagonal"),
        (19, 18, one("y = AveragePool<kernel_shape = [2, 2], dilations = [2, 2]>(x)", X4, Y4), "dilated"),
        (18, 17, one("y = BitwiseNot(x)", "int32[2] x", "int32[2] y"), "opset 17 has no BitwiseNot"),
        (9, 10, one("y = ImageScaler(x)", X4, Y4), "withdrawn"),
        (9, 10, one("y = Nothing(x)", X), "no such operator"),
    ],
)
def test_what_would_change_the_result_is_refused(source, target, text, reason):
    with pytest.raises(ConvertError, match=reason):
        convert_version(model_at(source, text), target)


@pytest.mark.parametrize("node", ["GatherND(x, hidden)", "ScatterND(x, hidden, x)"])
def test_indices_of_an_unknown_type_are_cast_for_an_opset_without_int32(node):
    model = model_at(29, f"(float[2] x, int32[2, 1] at) => (float[2] y) {{ hidden = local.Hide(at) y = {node} }}")
    converted = convert_version(model, 21)
    converted.graph.node[0].op_type, converted.graph.node[0].domain = "Identity", ""
    check(converted)
    assert outputs(converted, {"x": np.float32([4, 9]), "at": np.int32([[1], [0]])})[0].tolist() == [9, 4]


def test_linear_attention_with_empty_heads_stays_valid_in_opset_29():
    text = """(float[2, 3, 8] q, float[2, 3, 0] v) => (float[2, 3, 0] y)
        { y, s = LinearAttention <q_num_heads = 2, kv_num_heads = 2, update_rule = "linear"> (q, q, v) }"""
    converted = convert_version(model_at(28, text), 29)
    assert "LinearAttention" not in op_types(converted)
    check(converted)


def test_a_node_that_only_copies_is_refused_if_the_target_lacks_its_type():
    with pytest.raises(ConvertError, match="bfloat16"):
        convert_version(model_at(17, "(bfloat16[7] x) => (bfloat16[7] y) { y = Clip(x) }"), 11)


@pytest.mark.parametrize("split", ["int64 s = {2}", "int32 s = {3}", "int64 s = {9}", "int32[2] s = {1, 3}"])
def test_a_sequence_whose_parts_can_be_counted_is_made_by_split(split):
    nodes = "parts = SplitToSequence<axis = -1>(x, s) y = SequenceAt(parts, last)"
    text = one(nodes, X, constants=f"{split}, int64 last = {{-1}}")
    assert op_types(assert_converts(18, [17, 13, 11], text)) == ["Split", "SequenceConstruct", "SequenceAt"]
    for source, target in (21, 18), (11, 17):
        assert op_types(convert_version(model_at(source, text), target)) == ["SplitToSequence", "SequenceAt"]


def test_a_sequence_of_a_varying_length_stays():
    text = one("parts = SplitToSequence(x, s) y = SequenceAt(parts, s)", "float[N, 4] x", constants="int64 s = {1}")
    assert op_types(assert_converts(18, [13], text)) == ["SplitToSequence", "SequenceAt"]


@pytest.mark.parametrize("start", [0, 1])
def test_a_computed_shape_with_at_most_one_open_size_becomes_a_constant(start):
    data = "float[N, 2, 2] z" if start == 0 else "float[2, 2] z"
    text = one(f"s = Shape<start = {start}>(x) y = Reshape(z, s)", f"{X}, {data}", Y1 if start else "float[?, ?] y")
    assert op_types(assert_converts(18, [13], text)) == ["Constant", "Reshape"]


def test_a_spelled_out_epsilon_is_no_scalar():
    model = model_at(17, one("y = LayerNormalization<epsilon = 1e-12>(x, s)", f"{X}, float[4] s"))
    constants = [node.attribute[0].t for node in convert_version(model, 13).graph.node if node.op_type == "Constant"]
    assert [tensor.dims for tensor in constants] == [[1]]


@pytest.mark.parametrize("dtype", ["float16", "double"])
def test_an_unknown_input_has_the_type_of_the_output_that_shares_its_variable(dtype):
    text = one("a = local.Unknown(x) y = MeanVarianceNormalization<axes = [0]>(a)", f"{dtype}[2] x", f"{dtype}[2] y")
    converted = convert_version(model_at(29, text), 18)
    converted.graph.node[0].op_type, converted.graph.node[0].domain = "Identity", ""
    check(converted)
    x = np.full(2, 3, dtype)
    assert_same(outputs(converted, {"x": x}), [np.zeros_like(x)])


@pytest.mark.parametrize(
    ("source", "target", "node"),
    [
        (13, 10, "y = ReduceMax<axes = [-4]>(x)"),
        (13, 10, "y = Concat<axis = -5>(x, x)"),
        (12, 13, "y = Softmax<axis = 3>(x)"),
    ],
)
def test_an_axis_out_of_range_does_not_become_another(source, target, node):
    with pytest.raises(ConvertError, match=r"it is not valid: .*-?[345]"):
        convert_version(model_at(source, one(node, X3, Y3)), target)


def test_nodes_that_differ_only_in_their_constants_get_their_own():
    nodes = "a = Clip(x, zero) b = Clip(a, minus_zero) c = Clip(b, half) y = Clip(c, zero)"
    model = model_at(11, one(nodes, X, constants="float zero = {0}, float minus_zero = {-0.0}, float half = {0.5}"))
    lows = [
        next(each.f for each in node.attribute if each.name == "min") for node in convert_version(model, 10).graph.node
    ]
    assert list(map(str, lows)) == ["0.0", "-0.0", "0.5", "0.0"]


def test_a_constant_with_an_input_is_refused():
    with pytest.raises(ConvertError, match="Constant-13 has at most 0 inputs"):
        convert_version(model_at(13, one("y = Constant<value_floats = [1.0]>(x)", X, Y1)), 10)


def test_a_reference_that_no_call_sets_goes_with_the_attribute():
    function = """<domain: "local", opset_import: ["": 16]>
        F <how> (x, i) => (y) { y = ScatterND<reduction: string = @how>(x, i, x) }"""
    text = one("y = local.F(x, i)", "float[2, 4] x", constants="int64[2, 1] i = {1, 0}") + function
    assert not assert_converts(16, [13], text).functions[0].node[0].attribute


def test_an_equation_that_is_no_string_is_refused():
    with pytest.raises(ConvertError, match="'equation' is of the wrong type"):
        convert_version(model_at(12, one("y = Einsum<equation = 1.5>(x)", X)), 11)
