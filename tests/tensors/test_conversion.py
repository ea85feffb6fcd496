import mmap
import subprocess
import sys

import ml_dtypes
import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onnxsmith import TensorProto, helper, numpy_helper
from onnxsmith._tensors import codec, layout
from tensors.arrays import ALL, NUMERIC, assert_same, finite_array, name_of, random_array

shapes = st.lists(st.integers(0, 7), max_size=3).map(tuple)
generators = st.integers(0, 2**32).map(np.random.default_rng)
quick = settings(max_examples=15)


@pytest.mark.parametrize("element", ALL, ids=name_of)
@quick
@given(shapes, generators)
def test_raw_storage_equals_onnx_in_both_directions(element, shape, random):
    array = random_array(element, shape, random)
    ours, theirs = numpy_helper.from_array(array, "t"), onnx.numpy_helper.from_array(array, "t")
    assert ours.SerializeToString() == theirs.SerializeToString()
    assert_same(numpy_helper.to_array(ours), array)
    assert_same(numpy_helper.to_array(theirs), array)
    assert_same(onnx.numpy_helper.to_array(onnx.TensorProto.FromString(ours.SerializeToString())), array)
    if element.kind != "string":
        assert helper.make_tensor("t", element.code, shape, array, raw=True) == ours
        assert helper.make_tensor("t", element.code, shape, ours.raw_data, raw=True) == ours


@pytest.mark.parametrize("element", ALL, ids=name_of)
@quick
@given(shapes, generators)
def test_typed_field_storage_equals_onnx_in_both_directions(element, shape, random):
    array = finite_array(element, shape, random)
    theirs = onnx.helper.make_tensor("t", element.code, shape, array)
    for values in array, array.ravel().tolist():
        ours = helper.make_tensor("t", element.code, shape, values)
        assert ours.SerializeToString() == theirs.SerializeToString()
        assert_same(numpy_helper.to_array(ours), array)
    assert_same(numpy_helper.to_array(theirs), array)


@pytest.mark.parametrize("element", NUMERIC, ids=name_of)
def test_long_arrays_equal_onnx(element):
    count = 270_001 if element.bits < 8 else 3001
    array = finite_array(element, (count,), np.random.default_rng(1))
    raw = numpy_helper.from_array(array)
    assert raw.SerializeToString() == onnx.numpy_helper.from_array(array).SerializeToString()
    assert_same(numpy_helper.to_array(raw), array)
    typed = helper.make_tensor("t", element.code, [3001], array[:3001])
    assert (
        typed.SerializeToString()
        == onnx.helper.make_tensor("t", element.code, [3001], array[:3001]).SerializeToString()
    )
    assert_same(numpy_helper.to_array(typed), array[:3001])


def test_megabytes_equal_onnx():
    array = np.random.default_rng(2).random(1_100_000, np.float32)
    assert numpy_helper.from_array(array).SerializeToString() == onnx.numpy_helper.from_array(array).SerializeToString()
    assert_same(numpy_helper.to_array(helper.make_tensor("t", TensorProto.FLOAT, array.shape, array)), array)


@pytest.mark.parametrize("element", [element for element in NUMERIC if element.field == "int32_data"], ids=name_of)
def test_typed_fields_keep_every_bit_pattern(element):
    array = random_array(element, (2000,), np.random.default_rng(3))
    assert_same(numpy_helper.to_array(helper.make_tensor("t", element.code, [2000], array)), array)


@pytest.mark.parametrize("element", ALL, ids=name_of)
def test_memory_layout_does_not_matter(element):
    array = finite_array(element, (5, 6), np.random.default_rng(4))
    views = [array.T, array[::2, ::-1], array[:, 2], array[1, ::2], np.broadcast_to(array[0, :1], (3,))]
    if element.library == "numpy":
        views.append(array.astype(array.dtype.newbyteorder(">")))
    for view in views:
        plain = np.array(view, array.dtype, order="C")
        assert numpy_helper.from_array(view) == numpy_helper.from_array(plain)
        made = [helper.make_tensor("t", element.code, view.shape, values) for values in (view, plain)]
        assert made[0] == made[1]


@pytest.mark.parametrize("element", ALL, ids=name_of)
@pytest.mark.parametrize("shape", [(), (1,), (0,), (9,)])
def test_to_array_is_always_writable_and_independent(element, shape):
    array = finite_array(element, shape, np.random.default_rng(5))
    for tensor in numpy_helper.from_array(array), helper.make_tensor("t", element.code, shape, array):
        numpy_helper.to_array(tensor)[...] = finite_array(element, shape, np.random.default_rng(6))
        assert_same(numpy_helper.to_array(tensor), array)


@pytest.mark.parametrize("element", NUMERIC, ids=name_of)
def test_external_data_is_read_and_the_tensor_left_alone(element, tmp_path):
    array = random_array(element, (3, 3), np.random.default_rng(7))
    tensor = onnx.numpy_helper.from_array(array, "w")
    (tmp_path / "data").write_bytes(b"pad" + tensor.raw_data + b"pad")
    onnx.external_data_helper.set_external_data(tensor, "data", 3, len(tensor.raw_data))
    tensor.ClearField("raw_data")
    before = tensor.SerializeToString()
    read = numpy_helper.to_array(tensor, tmp_path)
    assert_same(read, array)
    assert read.flags.writeable
    assert tensor.SerializeToString() == before
    tensor.dims[0] = 9
    with pytest.raises(ValueError, match=r"tensor 'w': .* bytes"):
        numpy_helper.to_array(tensor, tmp_path)


def test_external_data_is_read_from_the_working_directory_only_on_request(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").write_bytes(b"\7")
    tensor = TensorProto(name="w", data_type=TensorProto.UINT8, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="data")
    with pytest.raises(ValueError, match=r"tensor 'w': .*base_dir"):
        numpy_helper.to_array(tensor)
    assert numpy_helper.to_array(tensor, "") == 7


def test_decode_raw_is_a_view_of_a_mapped_file(tmp_path):
    path = tmp_path / "data"
    path.write_bytes(b"x" + np.arange(6, dtype="<f4").tobytes())
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    array = codec.decode_raw(memoryview(mapped)[1:], TensorProto.FLOAT, [2, 3])
    assert array.tolist() == [[0, 1, 2], [3, 4, 5]]
    assert np.shares_memory(array, np.frombuffer(mapped, np.uint8))
    assert not array.flags.writeable


@pytest.mark.parametrize("dtype", ["S", "U", "O", "T"])
def test_every_numpy_string_dtype_converts(dtype):
    if dtype == "T" and not hasattr(np.dtypes, "StringDType"):
        pytest.skip("numpy 1 has no StringDType")
    array = np.array([["a", "bc"]], dtype)
    for tensor in numpy_helper.from_array(array), helper.make_tensor("t", TensorProto.STRING, [1, 2], array):
        assert numpy_helper.to_array(tensor).tolist() == [["a", "bc"]]


def test_a_trailing_nul_is_kept():
    texts = ["a\0", "\0"]
    for tensor in (
        numpy_helper.from_array(np.array(texts, object)),
        numpy_helper.from_array(texts),
        helper.make_tensor("t", TensorProto.STRING, [2], texts),
    ):
        assert numpy_helper.to_array(tensor).tolist() == texts


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"dims": [1], "raw_data": bytes(8)}, r"FLOAT\[1\] takes 4 bytes, but the data has 8"),
        ({"dims": [3], "raw_data": bytes(8)}, "takes 12 bytes"),
        ({"dims": [-1], "raw_data": bytes(8)}, "dimension -1 is negative"),
        ({"dims": [-1, -2], "float_data": [1, 2]}, "dimension -1 is negative"),
        ({"dims": [2**20, 2**20], "raw_data": bytes(4)}, "takes 4398046511104 bytes"),
        ({"dims": [2**40], "data_type": TensorProto.INT4, "raw_data": bytes(4)}, "takes 549755813888 bytes"),
        ({"dims": [2**40], "data_type": TensorProto.STRING, "string_data": [b""]}, "but there are 1"),
        ({"dims": [2**62] * 1000, "raw_data": bytes(4)}, "multiply to more"),
        ({"dims": [3], "data_type": TensorProto.UINT4, "raw_data": bytes(3)}, "takes 2 bytes"),
        ({"dims": [2], "float_data": [1]}, "2 entries of float_data"),
        ({"dims": [1], "data_type": TensorProto.UINT8, "int32_data": [300]}, "300, too wide for UINT8"),
        ({"dims": [1], "data_type": TensorProto.UINT32, "uint64_data": [2**32]}, "too wide for UINT32"),
        ({"dims": [1], "data_type": TensorProto.STRING, "string_data": [b"\xff"]}, "not UTF-8"),
        ({"data_type": TensorProto.UNDEFINED}, "UNDEFINED"),
        ({"data_type": 99}, "99 is unknown"),
        ({"segment": {"begin": 0}, "float_data": [1]}, "segment"),
    ],
)
def test_a_damaged_tensor_is_refused_by_name(fields, message):
    with pytest.raises(ValueError, match=f"tensor 'w': .*{message}"):
        numpy_helper.to_array(TensorProto(**{"name": "w", "data_type": TensorProto.FLOAT, **fields}))


def test_signed_bit_patterns_are_read():
    tensor = TensorProto(data_type=TensorProto.FLOAT16, dims=[2], int32_data=[-17408, 48128])
    assert numpy_helper.to_array(tensor).tolist() == [-1, -1]


def test_a_zero_dimension_empties_a_huge_shape():
    assert layout.element_count([2**62, 2**62, 0]) == 0


@pytest.mark.parametrize("array", [np.array([1], "M8[s]"), np.array([1], object), np.zeros(1, "i4,i4")])
def test_an_array_of_no_element_type_is_refused(array):
    with pytest.raises(ValueError, match="tensor 'w'"):
        numpy_helper.from_array(array, "w")


def test_libraries_are_imported_only_when_needed():
    program = """
import sys
from onnxsmith import helper
from onnxsmith._tensors import layout
helper.make_model(helper.make_graph([helper.make_node("Relu", ["x"], ["y"])], "g", [], []))
assert "numpy" not in sys.modules
from onnxsmith import numpy_helper
numpy_helper.to_array(helper.make_tensor("t", 10, [1], [1.5]))
assert "ml_dtypes" not in sys.modules
assert numpy_helper.to_array(helper.make_tensor("t", 16, [1], [1.5])).dtype.name == "bfloat16"
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_masked_array_gives_its_fill_value():
    masked = np.ma.array([1, 2], mask=[False, True], fill_value=-1)
    assert numpy_helper.to_array(numpy_helper.from_array(masked)).tolist() == [1, -1]


@pytest.mark.parametrize("package", [onnx.numpy_helper, numpy_helper])
def test_objects_that_are_not_text_raise_what_onnx_raises(package):
    with pytest.raises(NotImplementedError):
        package.from_array(np.array([1, 2], object))


@pytest.mark.parametrize(("dtype", "bits"), [(ml_dtypes.int2, 2), (ml_dtypes.uint4, 4), (ml_dtypes.float6_e2m3fn, 6)])
def test_packed_arrays_of_several_megabytes_equal_onnx(dtype, bits):
    array = np.random.default_rng(0).integers(1 << bits, size=(8 << 22) // bits + 3, dtype=np.uint8).view(dtype)
    assert numpy_helper.from_array(array).SerializeToString() == onnx.numpy_helper.from_array(array).SerializeToString()
