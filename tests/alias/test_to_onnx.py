"""`to_onnx`, which hands our messages to code that uses the onnx package."""

import numpy as np
import onnx
import pytest
from google.protobuf.timestamp_pb2 import Timestamp

import onnxsmith
from onnxsmith import numpy_helper, to_onnx
from support import small_model
from support.schemas import run_python


def weights(model, folder=""):
    return [onnx.numpy_helper.to_array(tensor, str(folder)).tolist() for tensor in model.graph.initializer]


def test_any_message_becomes_onnxs_with_the_same_bytes():
    model = onnxsmith.load_from_string(small_model() + b"\xf8\x7f\x01")
    graph, sequence = model.graph, numpy_helper.from_list([np.ones(2)])
    for message, kind in [
        (model, onnx.ModelProto),
        (graph, onnx.GraphProto),
        (graph.initializer[0], onnx.TensorProto),
        (graph.input[0].type.tensor_type, onnx.TypeProto.Tensor),
        (sequence, onnx.SequenceProto),
        (onnx.load_from_string(small_model()), onnx.ModelProto),
    ]:
        before, converted = message.SerializeToString(), to_onnx(message)
        assert type(converted) is kind and converted is not message
        assert converted.SerializeToString() == message.SerializeToString() == before


@pytest.mark.parametrize("external", [False, True])
def test_an_open_model_comes_with_its_weights(tmp_path, external):
    model = onnxsmith.load_from_string(small_model())
    model.graph.initializer.append(numpy_helper.from_array(np.arange(20_000), "large"))
    onnxsmith.save(model, tmp_path / "m.onnx", save_as_external_data=external)
    with onnxsmith.open_model(tmp_path / "m.onnx") as opened:
        converted = to_onnx(opened.proto)
    assert weights(converted) == weights(to_onnx(model))


def test_a_model_without_its_weights_is_what_onnx_would_have_loaded(tmp_path):
    onnxsmith.save(small_model(), path := tmp_path / "m.onnx", save_as_external_data=True, size_threshold=0)
    converted = to_onnx(onnxsmith.load(path, load_external_data=False))
    assert converted.SerializeToString() == onnx.load(path, load_external_data=False).SerializeToString()


@pytest.mark.parametrize("wrong", [small_model(), Timestamp()], ids=["bytes", "another message"])
def test_anything_else_is_refused(wrong):
    with pytest.raises(TypeError, match="expected"):
        to_onnx(wrong)


def test_under_the_alias_it_is_a_copy_in_our_class():
    script = "import onnxsmith as o; o.install_as_onnx(); print(type(o.to_onnx(o.NodeProto())) is o.NodeProto)"
    assert run_python(script) == "True\n"


@pytest.mark.heavy
def test_a_model_over_2_gib_is_converted():
    model, size = onnxsmith.ModelProto(), 800 << 20
    for value in b"abc":
        model.graph.initializer.add().raw_data = bytes([value]) * size
    found = [(len(data := tensor.raw_data), data[-1]) for tensor in to_onnx(model).graph.initializer]
    assert found == [(size, value) for value in b"abc"]
