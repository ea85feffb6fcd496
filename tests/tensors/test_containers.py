import numpy as np
import onnx
import pytest

from onnxsmith import MapProto, OptionalProto, SequenceProto, TensorProto, helper, numpy_helper
from tensors.arrays import ALL, assert_same, name_of, random_array

A, B = np.arange(3), np.array([[4]])


def plain(value):
    if isinstance(value, dict):
        return {key.decode() if isinstance(key, bytes) else key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return None if value is None else (np.asarray(value).dtype, np.asarray(value).tolist())


@pytest.mark.parametrize(
    ("kind", "value", "options"),
    [
        ("list", [], {}),
        ("list", [], {"name": "n", "dtype": SequenceProto.MAP}),
        ("list", [A, B], {"name": "n"}),
        ("list", [1.0, 2.0], {}),
        ("list", [[A], [], [A, B]], {}),
        ("list", [{1: A}, {2: B}], {}),
        ("dict", {"a": A, "é": B}, {"name": "n"}),
        ("dict", {np.int8(1): np.float32(2)}, {}),
        ("dict", {1: 1.0, -2: 2.0}, {}),
        ("optional", None, {}),
        ("optional", None, {"name": "n", "dtype": OptionalProto.TENSOR}),
        ("optional", A, {}),
        ("optional", [], {}),
        ("optional", [A], {}),
        ("optional", {1: A}, {}),
    ],
)
def test_containers_equal_onnx_and_round_trip(kind, value, options):
    ours, theirs = (getattr(module, f"from_{kind}")(value, **options) for module in (numpy_helper, onnx.numpy_helper))
    assert ours.SerializeToString() == theirs.SerializeToString()
    for message in ours, theirs:
        assert plain(getattr(numpy_helper, f"to_{kind}")(message)) == plain(value)


def test_containers_nest_in_ways_that_onnx_refuses():
    assert plain(numpy_helper.to_list(numpy_helper.from_list([A, None]))) == plain([A, None])
    assert plain(numpy_helper.to_dict(numpy_helper.from_dict({1: [A, B]}))) == plain({1: [A, B]})
    sparse = numpy_helper.from_list([A], dtype=SequenceProto.SPARSE_TENSOR)
    assert len(sparse.sparse_tensor_values) == 1
    assert plain(numpy_helper.to_list(sparse)) == plain([A])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: numpy_helper.from_list([A, [A]]), TypeError, "SEQUENCE and TENSOR"),
        (lambda: numpy_helper.from_list([A], dtype=SequenceProto.UNDEFINED), TypeError, "not a kind"),
        (lambda: numpy_helper.from_dict({}), ValueError, "empty"),
        (lambda: numpy_helper.from_dict({1: A, "a": A}), TypeError, "keys of a map have one type"),
        (lambda: numpy_helper.from_dict({1.5: A}), TypeError, "not DOUBLE"),
        (lambda: numpy_helper.from_dict({1: 1, 2: 2.0}), TypeError, "values of a map have one type"),
        (lambda: numpy_helper.from_optional(None, dtype=99), TypeError, "99"),
        (lambda: numpy_helper.to_dict(MapProto(key_type=7, keys=[1], values={"elem_type": 1})), IndexError, "1 keys"),
        (lambda: numpy_helper.to_array(SequenceProto()), TypeError, "SequenceProto"),
    ],
)
def test_bad_containers_are_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("element", ALL, ids=name_of)
def test_sparse_tensors_round_trip(element):
    array = random_array(element, (3, 5), np.random.default_rng(0))
    array[1] = "" if element.kind == "string" else np.zeros(5, array.dtype)
    sparse = numpy_helper.sparse_from_array(array, "s")
    assert sparse.values.dims[0] <= 10
    onnx.checker.check_sparse_tensor(onnx.SparseTensorProto.FromString(sparse.SerializeToString()))
    assert_same(numpy_helper.to_array(sparse), array)


def sparse_tensor(indices, dims):
    values = helper.make_tensor("s", TensorProto.FLOAT, [2], [5, 6])
    return helper.make_sparse_tensor(values, numpy_helper.from_array(np.array(indices)), dims)


@pytest.mark.parametrize("indices", [[1, 5], [[0, 1], [1, 2]]])
def test_both_forms_of_sparse_indices_give_the_same_array(indices):
    assert numpy_helper.to_array(sparse_tensor(indices, [2, 3])).tolist() == [[0, 5, 0], [0, 0, 6]]


@pytest.mark.parametrize(
    ("indices", "dims", "message"),
    [
        ([1, 6], [2, 3], "index 6 is outside"),
        ([-1, 1], [2, 3], "index -1 is outside"),
        ([[0, 0], [0, 3]], [2, 3], r"index \[0, 3\] is outside"),
        ([1], [2, 3], "do not fit"),
        ([0.0, 1.0], [2, 3], "not integers"),
        ([0, 1], [2**40], "would be over"),
    ],
)
def test_a_damaged_sparse_tensor_is_refused_by_name(indices, dims, message):
    with pytest.raises(ValueError, match=f"tensor 's': .*{message}"):
        numpy_helper.to_array(sparse_tensor(indices, dims))


def test_keys_that_are_equal_as_bytes_are_refused():
    with pytest.raises(ValueError, match="b'cat' is there both as text and as bytes"):
        numpy_helper.from_dict({"cat": np.ones(1), "dog": np.ones(1), b"cat": np.ones(1)})
