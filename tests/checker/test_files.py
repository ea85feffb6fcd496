"""Paths, bytes and data files."""

import hashlib
import io
import tracemalloc

import numpy as np
import onnx
import pytest

import onnxsmith
from checker.samples import parse, plain, sparse
from onnxsmith import TensorProto, numpy_helper
from onnxsmith.bin import checker as commands
from onnxsmith.checker import ValidationError, check_model, find_problems


def refer(tensor, **entries):
    for field in ("float_data", "int64_data", "raw_data"):
        tensor.ClearField(field)
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in entries.items():
        tensor.external_data.add(key=key, value=str(value))


def written(model, folder):
    (path := folder / "model.onnx").write_bytes(model.SerializeToString())
    return path


def codes(*arguments, **options):
    return [problem.code for problem in find_problems(*arguments, **options)]


@pytest.mark.parametrize(
    ("entries", "code", "needs_files"),
    [
        ({"location": "data"}, None, False),
        ({"location": "data", "checksum": hashlib.sha1(bytes(8)).hexdigest()}, None, False),
        ({}, "entry-invalid", False),
        ({"location": "data", "offset": -1}, "entry-invalid", False),
        ({"location": "../secret"}, "location-invalid", False),
        ({"location": "/data"}, "location-invalid", False),
        ({"location": "data", "length": 4}, "out-of-range", False),
        ({"location": "data", "offset": 2**63 - 4}, "out-of-range", False),
        ({"location": "data/"}, "location-invalid", False),
        ({"location": "lost"}, "file-missing", True),
        ({"location": "link"}, "location-invalid", True),
        ({"location": "data", "offset": 4}, "out-of-range", True),
        ({"location": "data", "checksum": "00"}, "checksum-mismatch", True),
    ],
)
def test_a_bad_reference_to_a_data_file_is_reported(tmp_path, entries, code, needs_files):
    (folder := tmp_path / "model").mkdir()
    for file in (folder / "data", tmp_path / "secret"):
        file.write_bytes(bytes(8))
    (folder / "link").symlink_to(tmp_path / "secret")
    refer((model := plain()).graph.initializer[0], **entries)
    path, expected = written(model, folder), [f"external-data-{code}"] if code else []
    assert codes(path, full_check=True) == expected
    assert codes(path, check_external_data_files=False) == codes(model) == ([] if needs_files else expected)
    if code:
        with pytest.raises(ValidationError) as caught:
            check_model(path)
        assert str(caught.value).startswith(f"{path}: graph 'main': initializer 'w': ")
    if code and "checksum" not in entries:
        with pytest.raises(onnx.checker.ValidationError) as caught:
            onnx.checker.check_model(path)
        assert [caught.value.code] == expected


def test_a_tensor_that_is_marked_but_not_yet_moved_out():
    onnxsmith.convert_model_to_external_data(model := with_weight(), size_threshold=0)
    assert codes(model) == ["external-data-entry-invalid"] * 2


def test_a_small_external_shape_is_read_if_there_is_a_path(tmp_path):
    model = parse("g (float[6] a) => (float[N] y) <int64[1] s = {8}> { y = Reshape(a, s) }")
    refer(model.graph.initializer[0], location="data")
    (tmp_path / "data").write_bytes((8).to_bytes(8, "little"))
    path = written(model, tmp_path)
    assert codes(path, full_check=True) == ["inference-failed"]
    assert codes(onnxsmith.load(path, load_external_data=False), full_check=True) == []


def test_external_sparse_indices_are_read_if_there_is_a_path(tmp_path):
    model = plain()
    model.graph.sparse_initializer.append(sparse([1, 2], [0, 1], [2]))
    refer(model.graph.sparse_initializer[0].indices, location="data")
    (tmp_path / "data").write_bytes(bytes(16))
    assert (codes(model), codes(written(model, tmp_path))) == ([], ["sparse-tensor-invalid"])


def with_weight(count=2**20):
    model = plain()
    model.graph.initializer.append(numpy_helper.from_array(np.ones(count, np.float32), "large"))
    return model


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"data_type": TensorProto.FLOAT, "dims": [2**18 + 1], "raw_data": bytes(2**20)}, "takes 1048580 bytes"),
        ({"data_type": TensorProto.INT32, "dims": [2**18], "float_data": [0] * 2**18}, "not in float_data"),
        ({"data_type": TensorProto.FLOAT6E2M3, "dims": [1398101], "raw_data": b"\xff" * 2**20}, "left over"),
    ],
)
def test_weights_that_are_not_read_are_checked_all_the_same(tmp_path, fields, text):
    model = plain()
    model.ir_version = onnxsmith.IR_VERSION
    model.graph.initializer.add(name="large", **fields)
    path = written(model, tmp_path)
    with onnxsmith.open_model(path) as opened:
        for form in (model, model.SerializeToString(), path, opened.proto):
            (problem,) = find_problems(form)
            assert (problem.code, text in problem.message) == ("tensor-data-invalid", True)


def test_the_weights_of_a_file_or_of_bytes_are_not_copied(tmp_path):
    path = written(with_weight(), tmp_path)
    for form in (path, path.read_bytes()):
        check_model(form, full_check=True)
        tracemalloc.start()
        check_model(form, full_check=True)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < path.stat().st_size / 4


def test_a_model_over_2_gib_passes_by_path(tmp_path):
    model = plain()
    refer(model.graph.initializer.add(name="huge", data_type=TensorProto.UINT8, dims=[3, 2**30]), location="data")
    with (tmp_path / "data").open("wb") as file:
        file.truncate(3 * 2**30)
    assert codes(written(model, tmp_path), full_check=True) == []


@pytest.mark.parametrize("extension", ["json", "textproto", "onnxtxt"])
def test_text_files_are_checked_by_path(tmp_path, extension):
    model = plain()
    model.graph.node[1].name = "add"
    onnxsmith.save(model, path := tmp_path / f"model.{extension}")
    assert codes(str(path)) == ["node-name-duplicate"]
    path.write_text("{ ?")
    with pytest.raises(ValidationError, match="line 1"):
        check_model(path)


def test_what_cannot_be_read_is_a_validation_error(tmp_path):
    data = with_weight().SerializeToString()
    (cut := tmp_path / "cut.onnx").write_bytes(data[:-100])
    for form, text in ((cut, "truncated"), (data[:-100], "truncated"), (b"", "empty"), (tmp_path / "no", "No such")):
        with pytest.raises(ValidationError, match=text):
            check_model(form)
    with pytest.raises(FileNotFoundError):
        find_problems(tmp_path / "no")


def test_a_location_in_memory_says_nothing_of_a_length(tmp_path):
    refer((model := plain()).graph.initializer[0], location="#w", length=3)
    assert codes(model) == []
    assert codes(written(model, tmp_path), check_external_data_files=False) == ["external-data-out-of-range"]


def test_an_external_segment_needs_only_its_own_bytes(tmp_path):
    refer(tensor := (model := plain()).graph.initializer[0], location="data")
    tensor.segment.begin, tensor.segment.end = 1, 2
    for size, expected in (4, []), (3, ["external-data-out-of-range"]):
        (tmp_path / "data").write_bytes(bytes(size))
        assert codes(written(model, tmp_path)) == expected


def test_check_model_as_a_command_reads_standard_input(monkeypatch):
    (model := plain()).graph.node[0].op_type = "Plus"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(model.SerializeToString())))
    monkeypatch.setattr("sys.argv", ["check-model", "-"])
    with pytest.raises(ValidationError, match="no operator 'Plus'"):
        commands.check_model()


def layers(folder, count=30):
    """A model whose external tensors differ only in their names and offsets, which are in no order."""
    model = plain()
    for index in range(count):
        tensor = model.graph.initializer.add(name=f"layer{index}", data_type=TensorProto.FLOAT, dims=[2])
        refer(tensor, location="data", offset=index * 7 % count * 8, length=8)
    (folder / "data").write_bytes(bytes(count * 8))
    return model


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("offset", "233", "out-of-range"),
        ("offset", "1" * 30, "out-of-range"),
        ("offset", " 233", "out-of-range"),
        ("offset", "-8", "entry-invalid"),
        ("offset", "", "entry-invalid"),
        ("length", "4", "out-of-range"),
        ("location", "lost", "file-missing"),
    ],
)
@pytest.mark.parametrize("index", [0, 11, 29])
def test_one_bad_reference_among_many_that_are_alike_is_found(tmp_path, index, key, value, code):
    model = layers(tmp_path)
    assert codes(written(model, tmp_path)) == []
    (tensor,) = (tensor for tensor in model.graph.initializer if tensor.name == f"layer{index}")
    next(entry for entry in tensor.external_data if entry.key == key).value = value
    (problem,) = find_problems(written(model, tmp_path))
    assert (problem.code, f"'layer{index}'" in problem.message) == (f"external-data-{code}", True)


def test_tensors_that_are_alike_each_have_their_own_checksum_verified(tmp_path):
    model = layers(tmp_path)
    for tensor in model.graph.initializer[-30:]:
        tensor.external_data.add(key="checksum", value=hashlib.sha1(bytes(8)).hexdigest())
    (tmp_path / "data").write_bytes(b"\1" + bytes(239))
    assert codes(written(model, tmp_path)) == ["external-data-checksum-mismatch"]


def test_tensors_that_are_alike_each_have_their_spare_bits_checked(tmp_path):
    model = plain()
    model.ir_version = onnxsmith.IR_VERSION
    for offset in range(3):
        tensor = model.graph.initializer.add(name=f"t{offset}", data_type=TensorProto.FLOAT6E2M3, dims=[1])
        refer(tensor, location="data", offset=offset, length=1)
    (tmp_path / "data").write_bytes(b"\xff\0\0")
    assert codes(written(model, tmp_path)) == ["tensor-data-invalid"]
