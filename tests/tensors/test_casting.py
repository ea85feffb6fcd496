import ml_dtypes
import numpy as np
import onnx
import pytest

from onnxsmith import TensorProto as T
from onnxsmith import helper, numpy_helper
from tensors.arrays import NUMERIC, assert_same, name_of

FLOATS = [element for element in NUMERIC if element.kind == "float"]


@pytest.mark.parametrize(
    ("type_name", "value"),
    [
        ("INT4", 9),
        ("INT4", -9),
        ("UINT2", 4),
        ("INT32", 1.7),
        ("INT32", 2**31),
        ("UINT8", -1),
        ("UINT8", 256),
        ("INT64", 2**63),
        ("INT64", 2.0**63),
        ("UINT64", 2**64),
        ("INT64", float("nan")),
        ("INT64", float("inf")),
        ("BOOL", 2),
        ("FLOAT16", 1e9),
        ("FLOAT", 1e39),
        ("DOUBLE", 10**400),
        ("FLOAT", 1j),
        ("FLOAT", None),
        ("FLOAT4E2M1", float("nan")),
        ("FLOAT8E8M0", -2.0),
    ],
)
@pytest.mark.parametrize("container", [list, np.array])
def test_a_value_that_does_not_fit_is_named(type_name, value, container):
    with pytest.raises(ValueError) as caught:
        helper.make_tensor("w", T.DataType.Value(type_name), [1], container([value]))
    assert str(caught.value) == f"tensor 'w': {type_name} cannot hold the value {value!r}"


@pytest.mark.parametrize(
    ("data_type", "values"),
    [
        (T.INT32, [1.0, -2.0]),
        (T.INT64, [2**60 + 1, 2.0]),
        (T.UINT64, [2**63 + 1, 1]),
        (T.INT64, [True, False]),
        (T.INT4, np.array([-8.0, 7.0])),
        (T.INT8, np.array([-8, 7], ml_dtypes.int4)),
        (T.BOOL, [0, 1]),
        (T.FLOAT, [[1], [float("-inf")]]),
        (T.FLOAT, range(2)),
        (T.FLOAT, ["1.5", "-inf"]),
        (T.FLOAT, np.array([1.5, 2], ml_dtypes.bfloat16)),
        (T.DOUBLE, [2**70, 1]),
        (T.COMPLEX64, [1 + 2j, 3]),
        (T.STRING, ["a", b"\xff"]),
    ],
)
def test_values_that_fit_give_the_bytes_of_onnx(data_type, values):
    ours, theirs = (module.make_tensor("w", data_type, [2], values) for module in (helper, onnx.helper))
    assert ours.SerializeToString() == theirs.SerializeToString()


@pytest.mark.parametrize("element", FLOATS, ids=name_of)
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64])
def test_floats_round_and_saturate_as_in_onnx(element, dtype):
    random = np.random.default_rng(0)
    values = random.normal(size=3000) * 2.0 ** random.integers(-30, 25 if element.bits <= 8 else 13, 3000)
    values = (abs(values) if element.name == "FLOAT8E8M0" else values).astype(dtype)
    ours, theirs = (module.make_tensor("w", element.code, [3000], values) for module in (helper, onnx.helper))
    assert ours.SerializeToString() == theirs.SerializeToString()


@pytest.mark.parametrize(
    ("data_type", "array"),
    [
        (T.BFLOAT16, np.array([1, 2], np.uint16)),
        (T.FLOAT16, np.array([1, -2], np.int16)),
        (T.FLOAT8E5M2, np.array([1, 200], np.uint8)),
        (T.FLOAT4E2M1, np.array([1, 15], np.uint8)),
        (T.INT4, np.array([1, -8], np.int8)),
        (T.FLOAT, np.arange(8, dtype=np.uint8)),
        (T.FLOAT, np.array([1, 2], ">f4")),
    ],
)
def test_raw_takes_bit_patterns_and_bytes(data_type, array):
    ours, theirs = (module.make_tensor("w", data_type, [2], array, raw=True) for module in (helper, onnx.helper))
    assert ours.SerializeToString() == theirs.SerializeToString()


@pytest.mark.parametrize(
    ("data_type", "values", "message"),
    [
        (T.FLOAT, np.zeros(1), "cannot be an array of float64"),
        (T.FLOAT, np.zeros(2), "cannot be an array of float64"),
        (T.FLOAT, np.zeros(2, np.int32), "cannot be an array of int32"),
        (T.BFLOAT16, np.zeros(2, np.float16), "cannot be an array of float16"),
        (T.INT4, np.array([9, 0], np.int8), "INT4 cannot hold the value 9"),
        (T.FLOAT4E2M1, np.array([16, 0], np.uint8), "FLOAT4E2M1 cannot hold the value 16"),
        (T.INT4, np.zeros(1, ml_dtypes.int4), "call for 2 values"),
        (T.FLOAT, bytes(9), "takes 8 bytes"),
    ],
)
def test_raw_never_reinterprets(data_type, values, message):
    with pytest.raises(ValueError, match=message):
        helper.make_tensor("w", data_type, [2], values, raw=True)


@pytest.mark.parametrize(("data_type", "values"), [(T.STRING, b"ab"), (T.UINT8, [1, 2])])
def test_raw_needs_numeric_bytes(data_type, values):
    with pytest.raises(TypeError, match="raw data"):
        helper.make_tensor("w", data_type, [2], values, raw=True)


@pytest.mark.parametrize(("dims", "message"), [([3], "call for 3 values, but 2"), ([-1], "negative"), ([], "for 1")])
@pytest.mark.parametrize("data_type", [T.FLOAT, T.INT64, T.STRING])
def test_dims_must_match_the_values(dims, message, data_type):
    with pytest.raises(ValueError, match=message):
        helper.make_tensor("w", data_type, dims, ["a", "b"] if data_type == T.STRING else [1, 2])


@pytest.mark.parametrize("element", [e for e in NUMERIC if e.kind in ("float", "int", "uint")], ids=name_of)
@pytest.mark.parametrize("source", [np.float32, np.float64])
def test_saturate_cast_equals_onnx(element, source):
    dtype = onnx.helper.tensor_dtype_to_np_dtype(element.code)
    values = [0, 0.5, 1.5, 2.5, -1.7, 7.6, 300, -300, 1e5, -1e5]
    if element.kind == "float":
        values += [np.inf, -np.inf, np.nan, 1e30]
    array = np.array(values, source)
    assert_same(numpy_helper.saturate_cast(array, dtype), onnx.numpy_helper.saturate_cast(array, dtype))


def test_saturate_cast_reaches_the_ends_of_wide_integers():
    assert numpy_helper.saturate_cast(np.array([1e30, -1e30, np.nan]), np.int64).tolist() == [2**63 - 1, -(2**63), 0]
    assert numpy_helper.saturate_cast(np.array([2**64 - 1], np.uint64), np.int64).tolist() == [2**63 - 1]
    assert numpy_helper.saturate_cast(np.array([-100, 100]), ml_dtypes.int4).tolist() == [-8, 7]


@pytest.mark.parametrize("mode", ["up", "down", "nearest"])
@pytest.mark.parametrize("saturate", [True, False])
def test_to_float8e8m0_equals_onnx(mode, saturate):
    exponents = np.arange(512, dtype=np.uint32)[:, None] << 23
    fractions = np.array(
        [0, 1, 0x200000, 0x3FFFFF, 0x400000, 0x400001, 0x5FFFFF, 0x600000, 0x600001, 0x7FFFFF], np.uint32
    )
    array = (exponents | fractions).view(np.float32)
    expected = onnx.numpy_helper.to_float8e8m0(array, saturate, mode)
    assert_same(numpy_helper.to_float8e8m0(array, saturate, mode), expected)


def test_to_float8e8m0_lists_the_modes():
    with pytest.raises(ValueError, match="nearest"):
        numpy_helper.to_float8e8m0(np.ones(1), round_mode="even")


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64])
def test_create_random_int_equals_onnx(dtype):
    assert_same(numpy_helper.create_random_int((2, 3), dtype, 7), onnx.numpy_helper.create_random_int((2, 3), dtype, 7))


def test_tobytes_little_endian_swaps_bytes_and_writes_in_row_order():
    assert numpy_helper.tobytes_little_endian(np.array([[1, 2], [3, 4]], ">i2").T) == b"\1\0\3\0\2\0\4\0"


@pytest.mark.parametrize(
    ("value", "mode", "power"),
    [
        (4 - 2**-40, "down", 2),
        (4 + 2**-40, "up", 8),
        (6 - 2**-40, "nearest", 4),
        (6, "nearest", 8),
        (1e300, "down", 2**127),
    ],
)
def test_a_float64_is_rounded_to_a_power_of_two_once(value, mode, power):
    assert numpy_helper.to_float8e8m0(np.array([-value], np.float64), round_mode=mode).astype(float) == [float(power)]


def test_an_unsigned_integer_saturates_at_the_greatest_signed_one():
    assert numpy_helper.saturate_cast(2**63, np.int64) == 2**63 - 1
