"""Inputs on which the textbook formula overflows or cancels, against that formula in double or by hand."""

import numpy as np
import pytest

from bodies.expanding import assert_close, body_outputs, one_node
from onnxsmith import TensorProto
from support.runtime import runtime_outputs

INF, NAN = np.inf, np.nan
EXTREMES = np.float32([-3e38, -1e4, -80, -20, -1e-3, -1e-10, 0, 1e-10, 1e-3, 20, 100, 1e4, 3e38, NAN])


def exponential_unit(x, alpha, stretch=1):
    return np.where(x < 0, alpha * np.expm1(np.minimum(x, 0) / stretch), x)


def tanh_gelu(x):
    return x * np.exp(-np.logaddexp(0, -2 * np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("opset", [28, 29])
@pytest.mark.parametrize(
    ("name", "attributes", "formula"),
    [
        ("Elu", {"alpha": 2.0}, lambda x: exponential_unit(x, 2)),
        ("Selu", {"alpha": 2.0, "gamma": 0.5}, lambda x: exponential_unit(x, 2) / 2),
        ("Celu", {"alpha": 2.0}, lambda x: exponential_unit(x, 2, stretch=2)),
        ("Softplus", {}, lambda x: np.logaddexp(0, x)),
        ("Mish", {}, lambda x: x * np.tanh(np.logaddexp(0, x))),
        ("Softsign", {}, lambda x: x / (1 + abs(x))),
        ("Gelu", {"approximate": "tanh"}, tanh_gelu),
        ("Relu", {}, lambda x: np.maximum(x, 0)),
        ("LeakyRelu", {"alpha": -0.5}, lambda x: np.where(x < 0, -x / 2, x)),
        ("HardSigmoid", {"alpha": 4.0}, lambda x: np.clip(4 * x + 0.5, 0, 1)),
    ],
)
def test_activations_are_relatively_accurate(name, attributes, formula, opset):
    expected = formula(EXTREMES.astype(np.float64)).astype(np.float32)
    assert_close(body_outputs(name, [EXTREMES], opset=opset, **attributes), [expected], atol=1e-37)


@pytest.mark.parametrize(
    ("name", "expected"), [("Elu", [-1, INF]), ("Celu", [-1, INF]), ("Softplus", [0, INF]), ("Relu", [0, INF])]
)
def test_activations_reach_their_limits(name, expected):
    assert_close(body_outputs(name, [np.float32([-INF, INF])], opset=18), [np.float32(expected)], atol=1e-37)


def test_constants_keep_the_precision_of_double():
    x = np.linspace(-3, 3, 7)
    assert_close(body_outputs("Gelu", [x], approximate="tanh"), [tanh_gelu(x)], rtol=1e-13)


@pytest.mark.parametrize("opset", [13, 18, 29])
def test_softmax_is_accurate_on_large_and_masked_logits(opset):
    logits = np.float32([[1e30, 1e30, -INF], [0, -40, -1e30]])
    shares = np.float32([[0.5, 0.5, 0], [1, np.exp(-40), 0]])
    logarithms = np.float32([[-np.log(2), -np.log(2), -INF], [-np.exp(-40), -40, -1e30]])
    assert_close(body_outputs("Softmax", [logits], opset=opset), [shares], atol=1e-37)
    assert_close(body_outputs("LogSoftmax", [logits], opset=opset), [logarithms])


def test_softmax_over_more_elements_than_float16_can_count():
    assert_close(body_outputs("Softmax", [np.zeros(2**17, np.float16)]), [np.full(2**17, 2**-17, np.float16)])


@pytest.mark.parametrize("opset", [18, 29])
def test_log_sum_exp_handles_large_and_infinite_values(opset):
    data = np.float32([[1e4, 1e4], [-1e4, -INF], [0, -60], [-INF, -INF], [INF, 1e4], [INF, INF], [INF, NAN], [0, NAN]])
    expected = np.float32([1e4 + np.log(2), -1e4, np.exp(-60), -INF, INF, INF, NAN, NAN])
    assert_close(body_outputs("ReduceLogSumExp", [data, np.int64([1])], opset=opset, keepdims=0), [expected])


def test_log_cumulative_sum_neither_overflows_nor_drifts():
    x = np.float32([[-INF, -INF, -1e4, 0, 1e4], [0, INF, INF, NAN, 0]])
    expected = np.float32([[-INF, -INF, -1e4, 0, 1e4], [0, INF, INF, NAN, NAN]])
    assert_close(body_outputs("LogCumSumExp", [x], axis=-1), [expected])
    count = 100_000
    logarithms = np.log(np.arange(1, count + 1, dtype=np.float32))
    assert_close(body_outputs("LogCumSumExp", [np.zeros(count, np.float32)]), [logarithms], rtol=1e-6)


@pytest.mark.parametrize(
    ("dtype", "unit"), [(np.float16, 1e3), (np.float32, 1e30), (np.float32, 1e-30), (np.int32, 1e6)]
)
def test_length_whose_square_is_out_of_range(dtype, unit):
    assert_close(body_outputs("ReduceL2", [np.array([3 * unit, 4 * unit], dtype)]), [np.array([5 * unit], dtype)])


@pytest.mark.parametrize("opset", [9, 13, 15, 18, 29])
def test_variance_about_a_large_mean_and_of_a_constant(opset):
    x = np.float32([[1e6 - 1, 1e6 + 1], [5, 5], [-1e-9, 1e-9]])
    expected = np.float32([[-1, 1], [0, 0], [-0.5, 0.5]])
    assert_close(body_outputs("MeanVarianceNormalization", [x], opset=opset, axes=[1]), [expected])


@pytest.mark.parametrize("x", [np.float32([1e6 - 1, 1e6 + 1]), np.float16([-6e4, 6e4])], ids=["mean", "float16"])
def test_layer_normalization_is_accurate_on_large_values(x):
    assert_close(body_outputs("LayerNormalization", [x, np.ones_like(x)], epsilon=0.0), [np.array([-1, 1], x.dtype)])


def test_an_ignored_sample_adds_nothing_even_if_infinite():
    inputs = [np.float32([[-INF, -1], [-3, -2]]), np.int64([7, 1])]
    assert_close(body_outputs("NegativeLogLikelihoodLoss", inputs, ignore_index=7), [np.float32(2)])


def test_gemm_leaves_out_c_when_beta_is_zero():
    assert_close(
        body_outputs("Gemm", [np.float32([2]), np.float32([[3]]), np.float32([NAN])], beta=0.0), [np.float32([6])]
    )


def test_gemm_keeps_every_bit_of_int64():
    inputs = [np.int64([2**60 + 1]), np.int64([[1]]), np.int64([1])]
    assert_close(body_outputs("Gemm", inputs, alpha=2.0, beta=-1.0), [np.int64([2**61 + 1])])


@pytest.mark.parametrize("opset", [11, 15, 27])
@pytest.mark.parametrize(
    ("dtype", "bounds"),
    [
        (np.int64, (2**62, 2**62 + 3, 1)),
        (np.int32, (-(2**31), 2**31 - 1, 2**30)),
        (np.int32, (5, 0, 1)),
        (np.int64, (5, 0, -2)),
    ],
)
def test_range_of_integers_equals_pythons(opset, dtype, bounds):
    actual = body_outputs("Range", [np.array(bound, dtype) for bound in bounds], opset=opset)
    assert_close(actual, [np.array(range(*bounds), dtype)])


@pytest.mark.parametrize("opset", [11, 27])
def test_range_of_floats_does_not_drift(opset):
    actual = body_outputs("Range", [np.array(bound, np.float32) for bound in (0, 1e4, 0.1)], opset=opset)
    assert_close(actual, [np.arange(100_000, dtype=np.float32) * np.float32(0.1)], rtol=1e-7)


def test_range_of_int16_does_not_overflow():
    actual = body_outputs("Range", [np.array(bound, np.int16) for bound in (-30_000, 30_000, 1)], opset=15)
    assert_close(actual, [np.arange(-30_000, 30_000).astype(np.int16)])


@pytest.mark.parametrize(("name", "window"), [("HannWindow", np.hanning), ("BlackmanWindow", np.blackman)])
def test_windows_in_double_keep_its_precision(name, window):
    for periodic, expected in ((0, window(999)), (1, window(1000)[:-1])):
        actual = body_outputs(name, [np.array(999)], periodic=periodic, output_datatype=TensorProto.DOUBLE)
        assert_close(actual, [expected], rtol=0, atol=1e-14)


@pytest.mark.parametrize("opset", [15, 22])
@pytest.mark.parametrize("dtype", [np.float16, np.float64])
def test_bernoulli_hits_as_often_as_asked(opset, dtype):
    chances = np.tile(np.array([0, 0.1, 0.75, 1], dtype), (20_000, 1))
    (hits,) = body_outputs("Bernoulli", [chances], opset=opset, seed=1.0, dtype=TensorProto.BOOL)
    assert hits.dtype == bool
    assert hits.mean(0).tolist() == [0, pytest.approx(0.1, abs=0.01), pytest.approx(0.75, abs=0.01), 1]


@pytest.mark.parametrize("opset", [28, 29])
@pytest.mark.parametrize("alpha", [3000.0, 40000.0, -3000.0, 3e9])
def test_celu_keeps_a_narrow_input_that_is_tiny_beside_alpha(alpha, opset):
    x = np.float16([-2e-5, -7e-4, -0.02, -300, 5])
    expected = exponential_unit(x.astype(np.float64), alpha, stretch=alpha).astype(np.float16)
    assert_close(body_outputs("Celu", [x], opset=opset, alpha=alpha), [expected], rtol=3e-3)


@pytest.mark.parametrize("opset", [28, 29])
@pytest.mark.parametrize(
    ("name", "alpha"),
    [("Celu", -3.0), *((name, alpha) for name in ("Elu", "Selu") for alpha in (0.0, -3.0, 2e25, INF))],
)
def test_exponential_units_with_unusual_coefficients_agree_with_onnxruntime(name, alpha, opset):
    x = np.float32([-INF, -6, -0.25, 0.25, 6, INF, NAN])
    expected = runtime_outputs(*one_node(name, [x], opset=22, alpha=alpha))
    assert_close(body_outputs(name, [x], opset=opset, alpha=alpha), expected)
