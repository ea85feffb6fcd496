"""What inference refuses in which mode, and what it learns from inputs that are only partly known."""

import pytest

from checker.samples import calling, parse
from onnxsmith import printer
from onnxsmith.checker import ValidationError
from onnxsmith.shape_inference import InferenceError, infer_function_output_types, infer_shapes


def type_of_y(text, opsets='"": 29'):
    graph = infer_shapes(parse(text, opsets)).graph
    return printer.to_text(graph).partition("=> (")[2].partition(" y")[0]


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("(float[3, 5] x) => (y) <int64[1] k = {0}> { y, at = TopK(x, k) }", "must be positive", "float[3, 0]"),
        ("(float[5] x, int64[2, 0] at) => (y) { y = GatherND(x, at) }", "tuples are empty", "float[2, 5]"),
        (
            "(float[1, 8, 2] x, float[4] w) => (y) <int64 hop = {4}> { y = STFT(x, hop, w) }",
            "needs onesided=0",
            "float[1, 2, 3, 2]",
        ),
    ],
)
def test_what_only_the_specification_forbids_keeps_its_shape_outside_strict_mode(text, words, expected):
    assert type_of_y(f"g {text}") == expected
    with pytest.raises(InferenceError, match=words):
        infer_shapes(parse(f"g {text}", '"": 29'), strict_mode=True)


@pytest.mark.parametrize(
    ("text", "opset", "expected"),
    [
        (
            "(float[] x, float[] w, int64[M, 2] at, float[8, 5] b) => (y) { y = GroupedMatMul(x, w, at, b) }",
            29,
            "[M, 2, 5]",
        ),
        ("(float[] a, float[4, 6] b, float[3, 6] c) => (y) { y = Gemm(a, b, c) }", 6, "[3, 6]"),
        (
            """(float[] q, float[B, 2, 4, 5] s) => (y)
            { o, y = LinearAttention <q_num_heads = 2, kv_num_heads = 2, update_rule = "linear"> (q, q, q, s) }""",
            29,
            "[B, 2, 4, 5]",
        ),
        (
            '(float[B, 4, L] x, float[4, 1, K] w, float[B, 4, 6] s) => (y) { o, y = CausalConvWithState(x, w, "", s) }',
            29,
            "[B, 4, 6]",
        ),
    ],
)
def test_a_later_input_gives_what_an_earlier_one_leaves_open(text, opset, expected):
    assert type_of_y(f"g {text}", f'"": {opset}') == f"float{expected}"


def test_negative_classes_need_opset_11():
    text = "g (float[2] v) => (y) <int64[1] at = {-1}, int64 depth = {3}> { y = OneHot(at, depth, v) }"
    assert type_of_y(text, '"": 11') == "float[1, 3]"
    with pytest.raises(InferenceError, match="negative only from opset 11"):
        infer_shapes(parse(text, '"": 9'), strict_mode=True)


@pytest.mark.parametrize("version", [-3, 2**35])
def test_an_opset_out_of_range_is_refused_in_every_mode(version):
    model = calling()
    model.functions[0].opset_import[0].version = version
    with pytest.raises(InferenceError, match="out of range"):
        infer_shapes(model)
    with pytest.raises(InferenceError, match="out of range"):
        infer_function_output_types(model.functions[0], [], [])


def test_recursion_is_refused_in_every_mode():
    model = calling()
    model.functions[0].node.add(op_type="Act", domain="local", input=["a"], output=["again"])
    with pytest.raises(ValidationError, match="calls itself") as caught:
        infer_shapes(model)
    assert isinstance(caught.value, InferenceError)


def test_a_call_that_drops_an_output_is_inferred_but_refused_in_strict_mode():
    model = calling()
    model.graph.output[0].ClearField("type")
    model.functions[0].node.add(op_type="Abs", input=["a"], output=["c"])
    model.functions[0].output.append("c")
    assert infer_shapes(model).graph.output[0].type == model.graph.input[0].type
    with pytest.raises(InferenceError, match="has 1 outputs, but function 'Act' has 2"):
        infer_shapes(model, strict_mode=True)


def test_a_check_of_types_refuses_an_input_that_has_no_place():
    with pytest.raises(InferenceError, match="has 2 inputs, but takes 1"):
        infer_shapes(parse("g (float x) => (y) { y = Abs(x, x) }"), check_type=True)


@pytest.mark.parametrize(
    ("node", "words"),
    [
        (
            "LabelEncoder <keys_floats = [1.0], values_floats = [2.0], default_tensor = int64[1] {0}>",
            r"default_tensor is int64\[1\], but must be float\[1\]",
        ),
        (
            """TreeEnsemble <leaf_targetids = [0], leaf_weights = double[1] {1}, nodes_splits = float[1] {0},
            nodes_falseleafs = [1], nodes_falsenodeids = [0], nodes_featureids = [0], nodes_modes = uint8[1] {0},
            nodes_trueleafs = [1], nodes_truenodeids = [0], tree_roots = [0], n_targets = 1>""",
            "must have one element type",
        ),
    ],
)
def test_the_tensors_in_a_classical_operator_must_be_of_its_type(node, words):
    with pytest.raises(InferenceError, match=words):
        infer_shapes(
            parse(f"g (float[N, 1] x) => (y) {{ y = ai.onnx.ml.{node} (x) }}", '"ai.onnx.ml": 5'), strict_mode=True
        )


@pytest.mark.parametrize(
    ("length", "name", "shape", "words"),
    [
        (68, "gguf:q9_9", [2, 32], "not known"),
        (68, "gguf:q8_0", [4, 16], "holds 32"),
        (70, "gguf:q8_0", [2, 32], "68"),
        ("N", "gguf:q6_k", [2**58, 256], "too many"),
    ],
)
def test_packed_blocks_must_make_up_their_tensor(length, name, shape, words):
    text = f'g (uint8[{length}] x) => (y) {{ y = DequantizePacked <format = "{name}", shape = {shape}> (x) }}'
    with pytest.raises(InferenceError, match=words):
        infer_shapes(parse(text, '"": 29'), strict_mode=True)


def test_linear_attention_takes_empty_heads_only_before_version_29():
    text = """g (float[2, 3, 8] q, float[2, 3, 0] v) => (y)
        { y, s = LinearAttention <q_num_heads = 2, kv_num_heads = 2, update_rule = "linear"> (q, q, v) }"""
    assert type_of_y(text, '"": 28') == "float[2, 3, 0]"
    with pytest.raises(InferenceError, match="must be positive"):
        infer_shapes(parse(text, '"": 29'), strict_mode=True)


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_any_buffer_is_inferred(kind):
    model = parse("g (float[5, N] x) => (y) { y = Transpose(x) }", '"": 21')
    assert infer_shapes(kind(model.SerializeToString())) == infer_shapes(model) != model


def test_codes_that_fill_a_word_each_are_as_many_as_the_words():
    assert type_of_y("g (uint8[4, L] x, int64 n) => (y) { y = Unpack <bits = 8> (x, n) }") == "uint8[4, L]"
