"""Models that no single protobuf file can hold."""

import io
import shutil
import sys

import numpy as np
import pytest

import onnxsmith
from files.samples import names, run
from onnxsmith import LimitError, ModelProto, TensorProto
from support.schemas import run_python

pytestmark = pytest.mark.heavy


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    shutil.rmtree(tmp_path)


def huge(count, size):
    """y = the last byte of each weight, which is its number."""
    model = ModelProto(ir_version=10, opset_import=[{"version": 21}])
    graph = model.graph
    graph.name = "huge"
    graph.initializer.add(name="last", data_type=TensorProto.INT64, dims=[1], int64_data=[-1])
    for index in range(count):
        data = bytes([index]) * size
        graph.initializer.add(name=f"w{index}", data_type=TensorProto.UINT8, dims=[size]).raw_data = data
        graph.node.add(op_type="Gather", input=[f"w{index}", "last"], output=[f"y{index}"])
    concat = graph.node.add(op_type="Concat", input=[f"y{index}" for index in range(count)], output=["y"])
    concat.attribute.add(name="axis", type="INT", i=0)
    graph.output.add(name="y").type.tensor_type.elem_type = TensorProto.UINT8
    return model


@pytest.mark.parametrize(("count", "size"), [(9, 256 << 20), (1, (2 << 30) + 4096)], ids=["many", "one"])
def test_a_model_over_2_gib_is_saved_run_and_loaded(folder, count, size):
    model = huge(count, size)
    with pytest.raises(LimitError, match="path"):
        onnxsmith.save(model, io.BytesIO())
    onnxsmith.save(model, path := folder / "model.onnx")
    del model
    assert names(folder) == ["model.onnx", "model.onnx.data"]
    assert run(path).tolist() == list(range(count))
    assert (onnxsmith.load(path).graph.initializer[-1].raw_data == bytes([count - 1]) * size) is True
    with onnxsmith.open_model(path) as opened, pytest.raises(LimitError, match="2 GiB"):
        opened.save(path, save_as_external_data=False)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_3_gib_are_opened_edited_and_saved_in_little_memory(folder):
    onnxsmith.save(huge(48, 64 << 20), path := folder / "model.onnx")
    script = f"""if True:
        import onnxsmith
        with onnxsmith.open_model({str(path)!r}) as model:
            model.weights["w3"] = model.weights["w3"] + 100
            model.save({str(path)!r})
        print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
    """
    peak = int(run_python(script)) << 10
    print(f"peak resident memory: {peak >> 20} MiB")
    assert peak < 300 << 20
    np.testing.assert_array_equal(run(path), np.arange(48) + 100 * (np.arange(48) == 3))
