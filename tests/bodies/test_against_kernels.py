"""Bodies against the operators' own implementations, for combinations that the test models leave out."""

import itertools

import numpy as np
import pytest

from bodies.expanding import assert_close, body_outputs, evaluate, one_node, run
from onnxsmith import TensorProto, parser


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape).astype(np.float32)


def agrees(name, inputs, oracle=run, **options):
    expected = oracle(*one_node(name, inputs, **options))
    assert_close(body_outputs(name, inputs, **options), expected, rtol=1e-4, atol=1e-5)


def combinations(**choices):
    return [dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("cache", ["none", "past", "external"])
@pytest.mark.parametrize("mask", [None, normal(3, 4), normal(2, 1, 3, 3) > 0], ids=["no", "float", "short bool"])
def test_attention_agrees_with_its_kernel(packed, cache, mask):
    q, k, v = normal(2, 4, 3, 6), normal(2, 2, 4, 6), normal(2, 2, 4, 5)
    heads = {"q_num_heads": 4, "kv_num_heads": 2} if packed else {}
    if packed:
        q, k, v = (each.transpose(0, 2, 1, 3).reshape(2, each.shape[2], -1) for each in (q, k, v))
    rest = {"none": [], "past": [normal(2, 2, 2, 6), normal(2, 2, 2, 5)], "external": [None, None, np.int64([3, 1])]}
    outputs = ["y", "", "", "scores"] if cache == "external" else 4
    variants = [
        {"left_window_size": 1, "right_window_size": 1, "softmax_precision": TensorProto.DOUBLE},
        {"is_causal": 1, "softcap": 2.0, "scale": 0.3},
        {"is_causal": 1, "left_window_size": 0},
        {"right_window_size": 0},
    ]
    for mode, variant in enumerate(variants):
        inputs = [q, k, v, mask, *rest[cache]]
        agrees("Attention", inputs, evaluate, outputs=outputs, qk_matmul_output_mode=mode, **heads, **variant)


def test_attention_masks_that_broadcast_along_the_keys():
    inputs = [normal(1, 1, 2, 2), normal(1, 1, 3, 2), normal(1, 1, 3, 4)]
    unmasked = body_outputs("Attention", inputs)
    assert_close(body_outputs("Attention", [*inputs, normal(2, 1)], opset=23), unmasked, atol=1e-6)
    assert_close(body_outputs("Attention", [*inputs, np.array(True)]), unmasked, atol=1e-6)


def test_attention_gives_raw_scores_from_before_the_cap():
    q, k, v = normal(1, 1, 2, 2), normal(1, 1, 3, 2), normal(1, 1, 3, 4)
    scores = body_outputs("Attention", [q, k, v], outputs=["y", "", "", "scores"], scale=4.0, softcap=0.1)[1]
    assert_close(scores, 4 * q @ k.swapaxes(2, 3))


def test_a_negative_attention_scale_equals_a_negated_query():
    q, k, v = normal(1, 1, 2, 2), normal(1, 1, 3, 2), normal(1, 1, 3, 4)
    assert_close(body_outputs("Attention", [q, k, v], scale=-2.0), body_outputs("Attention", [-q, k, v], scale=2.0))


@pytest.mark.parametrize("options", combinations(interleaved=[0, 1], rotary_embedding_dim=[0, 4]), ids=str)
@pytest.mark.parametrize("x", [normal(2, 3, 5, 8), normal(2, 5, 24)], ids=["4", "3"])
def test_rotary_embedding_agrees_with_its_kernel(x, options):
    half = (options["rotary_embedding_dim"] or 8) // 2
    for cache, ids in ((normal(2, 5, half), None), (normal(7, half), np.arange(10).reshape(2, 5) % 7)):
        agrees("RotaryEmbedding", [x, cache, cache[::-1].copy(), ids], num_heads=3, **options)


@pytest.mark.parametrize("rule", ["linear", "gated", "delta", "gated_delta"])
@pytest.mark.parametrize(("query_heads", "own_heads"), [(4, 0), (2, 6)])
@pytest.mark.parametrize("length", [0, 3])
def test_linear_attention_agrees_with_its_kernel(rule, query_heads, own_heads, length):
    heads = own_heads or 2
    tokens = [normal(2, length, query_heads * 3), normal(2, length, 6), normal(2, length, heads * 5)]
    counts = {"q_num_heads": query_heads, "kv_num_heads": 2, "v_num_heads": own_heads}
    for state, decay_width, beta_width in ((None, heads, 1), (normal(2, heads, 3, 5), heads * 3, heads)):
        decay = -abs(normal(2, length, decay_width)) if "gated" in rule else None
        beta = normal(2, length, beta_width) if "delta" in rule else None
        agrees("LinearAttention", [*tokens, state, decay, beta], outputs=3, update_rule=rule, **counts)


@pytest.mark.parametrize(("length", "taps", "dilation"), list(itertools.product([0, 1, 6], [1, 3], [1, 2])))
def test_causal_convolution_agrees_with_its_kernel(length, taps, dilation):
    inputs = [normal(2, 3, length), normal(3, 1, taps)]
    agrees("CausalConvWithState", inputs, outputs=2, dilation=dilation)
    inputs += [normal(3), normal(2, 3, (taps - 1) * dilation)]
    agrees("CausalConvWithState", inputs, outputs=2, dilation=dilation, activation="swish")


@pytest.mark.parametrize("options", combinations(transA=[0, 1], transB=[0, 1], alpha=[0.5, -2.0]), ids=str)
def test_gemm_agrees_with_its_kernel(options):
    for a in (normal(3), normal(3, 3), normal(2, 3, 3)):
        agrees("Gemm", [a, normal(3, 3), normal(3)], beta=3.0, **options)
    whole = (normal(3, 3) * 9).astype(np.int32)
    agrees("Gemm", [whole, whole, whole[0]], beta=3.0, **options)


@pytest.mark.parametrize(("rows", "selections"), [(0, 2), (3, 0), (5, 3)])
def test_grouped_matmul_agrees_with_its_kernel(rows, selections):
    groups = np.arange(rows * selections, dtype=np.int32).reshape(rows, selections) % 4
    agrees("GroupedMatMul", [normal(rows, 3), normal(4, 2, 3), groups, normal(4, 2)], transB=1)


@pytest.mark.parametrize("word", [TensorProto.UINT8, TensorProto.UINT32])
@pytest.mark.parametrize(("radix", "size"), [(2, 62), (3, 39), (3, 5), (7, 1), (256, 7), (256, 1)])
def test_pack_agrees_with_its_kernel_and_unpack_undoes_it(word, radix, size):
    for shape, axis in (((2, 70), -1), ((41, 2, 3), 0), ((2, 9, 3), -2), ((0, 5), 1), ((2, 0), 1)):
        codes = np.random.default_rng(0).integers(max(radix - 3, 0), radix, shape).astype(np.uint8)
        options = {"radix": radix, "group_size": size, "axis": axis}
        agrees("Pack", [codes], output_type=word, **options)
        words = body_outputs("Pack", [codes], output_type=word, **options)
        assert_close(body_outputs("Unpack", [*words, np.array(shape[axis])], **options), [codes])


@pytest.mark.parametrize("opset", [12, 13, 22])
@pytest.mark.parametrize("reduction", ["none", "sum", "mean"])
@pytest.mark.parametrize("weights", [None, abs(normal(4))], ids=["plain", "weighted"])
def test_losses_agree_with_their_kernels(opset, reduction, weights):
    for labels, options in ((np.int32([[0, 3], [1, 2]]), {}), (np.int64([[0, -100], [3, 2]]), {"ignore_index": -100})):
        inputs = [normal(2, 4, 2), labels, weights]
        for name, outputs in (("NegativeLogLikelihoodLoss", 1), ("SoftmaxCrossEntropyLoss", 2)):
            agrees(name, inputs, evaluate, outputs=outputs, opset=opset, reduction=reduction, **options)


@pytest.mark.parametrize("name", ["ReduceL1", "ReduceL2", "ReduceSumSquare", "ReduceLogSum", "ReduceLogSumExp"])
@pytest.mark.parametrize("options", combinations(keepdims=[0, 1], noop_with_empty_axes=[0, 1]), ids=str)
def test_reductions_agree_with_their_kernels(name, options):
    for data, axes in ((normal(2, 3, 4), np.int64([-1, 0])), (normal(2, 3), np.int64([])), (normal(2, 3), None)):
        agrees(name, [abs(data), axes], opset=18, **options)


@pytest.mark.parametrize("opset", [17, 18])
@pytest.mark.parametrize("outputs", [["y"], ["y", "mean"], ["y", "", "inverse"]], ids=str)
def test_layer_normalization_agrees_with_its_kernel(opset, outputs):
    for axis in (1, -2):
        agrees("LayerNormalization", [normal(2, 3, 4), normal(3, 4)], outputs=outputs, opset=opset, axis=axis)


@pytest.mark.parametrize("shape", [(2, 6), (2, 6, 5), (1, 6, 2, 3, 2)], ids=str)
@pytest.mark.parametrize(("opset", "rows"), [(18, 3), (20, 3), (21, 6)])
def test_group_normalization_agrees_with_its_formula(shape, opset, rows):
    x, scale, bias = normal(*shape), normal(rows), abs(normal(rows))
    groups = x.reshape(shape[0], 3, -1)
    scores = (groups - groups.mean(-1, keepdims=True)) / np.sqrt(groups.var(-1, keepdims=True) + 0.25)
    expected = scores.reshape(shape[0], rows, -1) * scale[:, None] + bias[:, None]
    actual = body_outputs("GroupNormalization", [x, scale, bias], opset=opset, num_groups=3, epsilon=0.25)
    assert_close(actual, [expected.reshape(shape)], atol=1e-6)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.float64])
def test_shrink_with_fractions_agrees_with_its_kernel(dtype):
    agrees("Shrink", [np.array([0, 1, 2, 3, 9], dtype)], opset=18, lambd=1.5, bias=0.5)


def test_center_crop_pad_agrees_with_its_kernel():
    agrees("CenterCropPad", [normal(5, 2, 4), np.int32([7, 2])], evaluate, axes=[-1, 0])
    agrees("CenterCropPad", [normal(5, 2), np.int64([2, 5])])


@pytest.mark.parametrize("mode", ["DCR", "CRD"])
@pytest.mark.parametrize("batch", [0, 2])
def test_blocks_go_to_depth_and_back(mode, batch):
    images = normal(batch, 2, 6, 9)
    stacked = body_outputs("SpaceToDepth", [images], blocksize=3, mode=mode)
    assert_close(run(*one_node("DepthToSpace", stacked, opset=13, blocksize=3, mode=mode)), [images])
    assert_close(body_outputs("DepthToSpace", stacked, blocksize=3, mode=mode), [images])


def test_a_graph_attribute_keeps_its_own_names_and_those_it_captures():
    # `count`, `index` and `front` are also names in the body, and `in1` is one of the model.
    graph = parser.parse_graph(
        """each (float[N] count, float[] index) => (float[N] front, int64[1] size) {
            sum = Add(count, index)  front = Mul(sum, in1)  size = Shape(count)
        }"""
    )
    inputs = [[normal(2), normal(0), normal(5)], np.float32([3])]
    agrees("SequenceMap", inputs, outputs=2, opset=17, body=graph)


def test_flex_attention_with_both_modifiers_agrees_with_its_kernel():
    graph = parser.parse_graph("mod (float[B, H, L, S] scores) => (float[B, H, L, S] shares) { shares = Tanh(scores) }")
    inputs = [normal(2, 4, 3, 6), normal(2, 2, 5, 6), normal(2, 2, 5, 7)]
    agrees("FlexAttention", inputs, evaluate, score_mod=graph, prob_mod=graph, domain="ai.onnx.preview", opset=23)
