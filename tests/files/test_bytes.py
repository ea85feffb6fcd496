"""Whatever way a model takes through us, it comes out as the bytes that protobuf gives."""

import io
import random

import numpy as np
import onnx
import pytest

import onnxsmith
from files.samples import all_tensors, everywhere, model, nested_graphs, tensor, write
from onnxsmith import LimitError, ModelProto, TensorProto
from onnxsmith._core.wire import framed, header
from onnxsmith._files import loading
from support import operator_cases, real_model
from support.random_messages import fill
from support.runtime import runtime_outputs
from support.schemas import run_python

NEWER = framed(999, b"from a newer IR") + b"\xf8\x3f\x07"


@pytest.fixture
def same_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_STREAM_FROM", 0)

    def check(data):
        expected = ModelProto.FromString(data).SerializeToString()
        path, copy = tmp_path / "model.onnx", tmp_path / "copy.onnx"
        path.write_bytes(data)
        read = onnxsmith.load(path)
        assert read.SerializeToString() == expected
        with onnxsmith.open_model(path) as opened:
            for message in (read, opened.proto):
                onnxsmith.save(message, copy)
                assert copy.read_bytes() == expected
                copy.unlink()
                onnxsmith.save(message, stream := io.BytesIO())
                assert stream.getvalue() == expected

    return check


@pytest.mark.models
@pytest.mark.parametrize("name", ["minilm", "piper", pytest.param("kokoro", marks=pytest.mark.heavy)])
def test_real_models_are_saved_with_the_bytes_of_onnx(tmp_path, name):
    expected = onnx.load(real_model(name)).SerializeToString()
    onnxsmith.save(onnxsmith.load(real_model(name)), tmp_path / "saved.onnx")
    with onnxsmith.open_model(real_model(name)) as opened:
        opened.save(tmp_path / "streamed.onnx")
    for path in tmp_path.iterdir():
        assert (path.read_bytes() == expected) is True
        path.unlink()


@pytest.mark.models
def test_minilm_saved_by_us_runs(tmp_path):
    with onnxsmith.open_model(real_model("minilm")) as opened:
        opened.save(tmp_path / "minilm.onnx", save_as_external_data=True)
    tokens = np.array([[101, 7592, 2088, 102]])
    feeds = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
    ours, theirs = (runtime_outputs(path, feeds)[0] for path in (tmp_path / "minilm.onnx", real_model("minilm")))
    np.testing.assert_array_equal(ours, theirs)


def test_operator_models_are_saved_with_the_bytes_of_onnx(tmp_path):
    path, copy = tmp_path / "model.onnx", tmp_path / "copy.onnx"
    assert len(operator_cases()) == 2228
    for case in operator_cases():
        onnx.save(case.model, path)
        onnxsmith.save(onnxsmith.load(path), copy)
        assert copy.read_bytes() == path.read_bytes(), case.name
        path.unlink()
        copy.unlink()


def test_fields_from_a_newer_ir_are_kept_at_every_level(same_bytes):
    def add_unknown(message):
        for field, value in message.ListFields():
            if field.message_type:
                for child in [value] if field.has_presence else value:
                    add_unknown(child)
        message.MergeFromString(NEWER)

    newer = everywhere()
    for found in all_tensors(newer):
        found.MergeFrom(TensorProto(raw_data=found.raw_data * 2, dims=[2]))
    add_unknown(newer)
    same_bytes(newer.SerializeToString())


@pytest.mark.parametrize("seed", range(25))
def test_random_models_are_saved_with_the_expected_bytes(same_bytes, seed):
    rng = random.Random(seed)
    message = fill(rng, ModelProto(), 5)
    message.graph.initializer.add()
    for found in all_tensors(message):
        found.ClearField("external_data")
        if found.data_location:
            found.ClearField("data_location")
    for found in message.graph.initializer:
        found.raw_data = rng.randbytes(rng.choice([0, 127, 16_383, 16_384, 70_000]))
    same_bytes(message.SerializeToString())


def with_initializer(content):
    return model().SerializeToString() + framed(7, framed(5, content))


BIG = tensor("big", count=20_000).SerializeToString()


@pytest.mark.parametrize(
    "data",
    [
        with_initializer(TensorProto(dims=[20_000], data_type=1, float_data=range(20_000)).SerializeToString()),
        with_initializer(TensorProto(dims=[9000], data_type=11, double_data=range(9000)).SerializeToString()),
        with_initializer(TensorProto(dims=[9000], data_type=7, int64_data=range(9000)).SerializeToString()),
        with_initializer(BIG + framed(9, b"the last raw_data wins")),
        with_initializer(BIG + framed(4, bytes(20_000))),
        with_initializer(BIG + framed(8, b"not UTF-8: \xff")),
        with_initializer(BIG + b"\x70\x00"),
        with_initializer(BIG + b"\x70\x07"),
        with_initializer(BIG + b"\x08\x07"),
        with_initializer(BIG + b"\x08\xff\xff\xff\xff\x03"),
        with_initializer(BIG + b"\xa3\x06" + framed(9, bytes(20_000)) + b"\xa4\x06"),
        with_initializer(b"\x4a\x83\x80\x00abc") * 3,
        framed(7, framed(1, framed(5, framed(5, framed(9, b"early")) + framed(5, BIG) + b"\xa0\x01\x04"))),
    ],
    ids=[
        "floats",
        "doubles",
        "integers",
        "raw data twice",
        "raw and typed",
        "name not UTF-8",
        "explicit default location",
        "unknown location",
        "dims a little too large",
        "dims of terabytes",
        "a group",
        "overlong lengths",
        "one tensor in two records",
    ],
)
def test_unusual_encodings_are_saved_with_the_expected_bytes(same_bytes, data):
    try:
        ModelProto.FromString(data)
    except UnicodeDecodeError:
        pytest.skip("this back end of protobuf refuses it")
    same_bytes(data)


def test_many_small_tensors_are_saved_with_the_expected_bytes(same_bytes):
    same_bytes(model(names=[f"w{index}" for index in range(700)], count=500).SerializeToString())


def test_the_onnx_package_s_messages_and_bytes_are_saved(tmp_path):
    data = model(count=100_000).SerializeToString()
    for index, given in enumerate((onnx.load_from_string(data), data)):
        onnxsmith.save(given, path := tmp_path / f"{index}.onnx")
        assert path.read_bytes() == data


def nested_type(value, depth):
    """Give `value` a type whose innermost message is `depth` levels below it."""
    message = value
    for level in range(depth):
        message = getattr(message, "sequence_type" if level % 2 else "elem_type" if level else "type")
    message.SetInParent()


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("graphs", [0, 31, 32])
def test_save_and_load_have_one_depth_limit(tmp_path, same_bytes, graphs, large):
    def at_depth(depth):
        deep, graph = nested_graphs(graphs)
        nested_type(graph.output.add(), depth - 2 - 3 * graphs)
        graph.initializer.append(tensor("w", count=20_000 if large else 1))
        return deep

    same_bytes(at_depth(100).SerializeToString())
    path = write(tmp_path / "deep.onnx", at_depth(101))
    for action in (onnxsmith.load, onnxsmith.open_model, lambda path: onnxsmith.save(at_depth(101), path)):
        with pytest.raises(LimitError, match="nested more than 100 deep"):
            action(path)


def test_a_file_of_30_000_nested_graphs_is_refused(tmp_path):
    headers, size = [], 0
    for number in [6, 5, 1] * 30_000 + [7]:
        headers.append(header(number, size))
        size += len(headers[-1])
    (path := tmp_path / "deep.onnx").write_bytes(b"".join(reversed(headers)))
    for read in (onnxsmith.load, onnxsmith.open_model):
        with pytest.raises(LimitError, match="nested"):
            read(path)


def test_a_model_of_30_000_nested_graphs_is_refused():
    script = """if True:
        import io, os, onnxsmith
        from google.protobuf.internal import api_implementation
        model = onnxsmith.ModelProto()
        graph = model.graph
        for _ in range(200 if api_implementation.Type() == "python" else 30_000):
            graph = graph.node.add().attribute.add(type="GRAPH").g
            graph.name = "inner"
        try:
            onnxsmith.save(model, io.BytesIO())
        except onnxsmith.LimitError as error:
            print(error, flush=True)
        os._exit(0)  # Freeing the chain can overflow protobuf's stack too.
    """
    assert "nested more than 100 deep" in run_python(script)
