"""`model_container`."""

import tracemalloc

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import model_container as theirs

import onnxsmith
from onnxsmith import TensorProto, parser
from onnxsmith.model_container import ModelContainer, make_large_model, make_large_tensor_proto
from onnxsmith.reference import ReferenceEvaluator
from support.runtime import runtime_outputs

W, V = np.arange(6, dtype=np.float32).reshape(2, 3), np.array([10, 20, 30], np.float32)
FEEDS = {"x": np.ones((2, 3), np.float32)}


def container_of(w=W, v=V):
    graph = parser.parse_graph("g (float[2, 3] x) => (float[2, 3] y) { a = Mul(x, w)\n y = Add(a, v) }")
    graph.initializer.append(make_large_tensor_proto("#w", "w", TensorProto.FLOAT, (2, 3)))
    graph.initializer.append(make_large_tensor_proto("#../v", "v", TensorProto.FLOAT, (3,)))
    opsets = [onnxsmith.helper.make_opsetid("", 18)]
    return make_large_model(graph, {"#w": w, "#../v": v}, opset_imports=opsets, ir_version=10)


def holding(array, data_type, shape):
    graph = onnxsmith.GraphProto(name="g", initializer=[make_large_tensor_proto("#w", "w", data_type, shape)])
    return make_large_model(graph, {"#w": array})


@pytest.mark.parametrize("one_file", [False, True])
def test_a_saved_container_is_read_by_the_runtime_by_onnx_and_by_us(tmp_path, one_file):
    container, path = container_of(), tmp_path / "m.onnx"
    container.check_model()
    saved = container.save(path, one_file)
    locations = {tensor.external_data[0].value for tensor in saved.graph.initializer}
    assert {file.name for file in tmp_path.iterdir()} == {"m.onnx", *locations} and len(locations) == 2 - one_file
    assert container.model_proto == container_of().model_proto and container["#w"] is W
    np.testing.assert_array_equal(runtime_outputs(path, FEEDS)[0], W + V)
    for loaded in (theirs.ModelContainer(), ModelContainer()):
        loaded.load(str(path))
        np.testing.assert_array_equal(ReferenceEvaluator(loaded).run(None, FEEDS)[0], W + V)


@pytest.mark.parametrize("one_file", [False, True])
def test_a_loaded_container_is_saved_in_place_with_another_array(tmp_path, one_file):
    container_of().save(path := tmp_path / "m.onnx", one_file)
    (loaded := ModelContainer()).load(path)
    loaded["#t0"][:] = 0
    loaded.save(path, one_file)
    assert runtime_outputs(path, FEEDS)[0].tolist() == [V.tolist()] * 2
    assert len(list(tmp_path.iterdir())) == 3 - one_file


def test_arrays_that_were_left_on_disk_are_saved_elsewhere_or_read_later(tmp_path):
    container_of().save(path := tmp_path / "m.onnx")
    (bare := ModelContainer()).load(path, load_large_initializers=False)
    assert bare.large_initializers == {}
    (tmp_path / "other").mkdir()
    bare.save(tmp_path / "other/n.onnx")
    np.testing.assert_array_equal(runtime_outputs(tmp_path / "other/n.onnx", FEEDS)[0], W + V)
    bare._load_large_initializers(path)
    assert [array.tolist() for array in bare.large_initializers.values()] == [W.tolist(), V.tolist()]


@pytest.mark.parametrize("wrong", [W.astype(np.int32), W.astype(np.float64), W.T, W[0]], ids=repr)
def test_an_array_that_does_not_fit_is_refused_and_the_old_model_stays(tmp_path, wrong):
    container_of().save(path := tmp_path / "m.onnx")
    with pytest.raises(onnxsmith.ExternalDataError, match=r"tensor 'w'.*float\[2, 3\]"):
        container_of(w=wrong, v=V * 2).save(path)
    np.testing.assert_array_equal(runtime_outputs(path, FEEDS)[0], W + V)


class OnlyDLPack:
    __dlpack__, __dlpack_device__ = staticmethod(V.__dlpack__), staticmethod(V.__dlpack_device__)


@pytest.mark.parametrize(
    ("given", "data_type", "expected"),
    [
        (np.array([1, -2, 3], ml_dtypes.int4), TensorProto.INT4, [1, -2, 3]),
        (np.array([1, -2, 3], ml_dtypes.bfloat16).view(np.uint16), TensorProto.BFLOAT16, [1, -2, 3]),
        (np.array([1, -2, 3], ">i4"), TensorProto.INT32, [1, -2, 3]),
        (np.arange(6)[::2], TensorProto.INT64, [0, 2, 4]),
        (OnlyDLPack(), TensorProto.FLOAT, V.tolist()),
    ],
)
def test_arrays_are_written_as_the_format_stores_them(tmp_path, given, data_type, expected):
    holding(given, data_type, (3,)).save(path := tmp_path / "m.onnx")
    assert onnx.numpy_helper.to_array(onnx.load(path).graph.initializer[0]).tolist() == expected


def test_saving_copies_one_array_at_a_time(tmp_path):
    array = np.ones(1 << 20, np.float32)
    tensors = [make_large_tensor_proto("#w", f"w{n}", TensorProto.FLOAT, array.shape) for n in range(8)]
    container = make_large_model(onnxsmith.GraphProto(initializer=tensors), {"#w": array})
    container_of().save(tmp_path / "imports.onnx")
    tracemalloc.start()
    container.save(tmp_path / "m.onnx", True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * array.nbytes < (tmp_path / "m.onnx.weight").stat().st_size


def test_mistakes_are_named():
    container = container_of()
    with pytest.raises(RuntimeError, match="no model yet"):
        ModelContainer().check_model()
    with pytest.raises(ValueError, match="Did you mean '#w'"):
        container["w"]
    with pytest.raises(ValueError, match="must start with '#'"):
        container.set_large_initializers({"w": W})
    container.set_large_initializers({"#w": W})
    with pytest.raises(RuntimeError, match="tensor 'v' needs the array"):
        container.check_large_initializers()
