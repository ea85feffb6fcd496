"""Reading model files, good and bad."""

import gzip
import io
import os
import threading

import pytest
from google.protobuf.message import DecodeError

import onnxsmith
from files.samples import loaded, model, save_external, tensor, write
from onnxsmith import FileChangedError, FileFormatError, LimitError, ModelProto
from onnxsmith._files import source

LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 90387606\n"
LARGE = 1 << 20


def open_and_close(path):
    onnxsmith.open_model(path).close()


readers = pytest.mark.parametrize("read", [onnxsmith.load, open_and_close])


@readers
@pytest.mark.parametrize("name", ["model.onnx", "model.json", "model.txtpb", "model.onnxtxt"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (LFS, "LFS.*git lfs pull"),
        (b"<!DOCTYPE html>\n<html></html>", "web page"),
        (b"\xef\xbb\xbf\r\n\r\n<html lang='en'></html>", "web page"),
        (b"\n<!doctype html>" + b" " * 47, "web page"),
    ],
)
def test_a_failed_download_is_named(tmp_path, read, name, content, words):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(DecodeError, match=f"{name}: .*{words}"):
        read(path)


@readers
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"PK\x03\x04" + bytes(40), "zip"),
        (gzip.compress(b"model"), "gzip"),
        (b'\x02\0\0\0\0\0\0\0{"', "safetensors"),
        (b'{\n  "ir_version": "10"\n}', "format='json'"),
        (b"hi", "not an ONNX ModelProto"),
        (bytes(100), "corrupt"),
        (tensor("t").SerializeToString(), "seems to be a TensorProto"),
        (onnxsmith.TensorProto(dims=[2], data_type=7, int64_data=[8, 1]).SerializeToString(), "a TensorProto"),
        (onnxsmith.TensorProto(data_type=1, float_data=[1]).SerializeToString(), "a TensorProto"),
        (model().graph.SerializeToString(), "seems to be a GraphProto"),
        (model().graph.node[0].SerializeToString(), "seems to be a NodeProto"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_named(tmp_path, read, content, words):
    (path := tmp_path / "model.onnx").write_bytes(content)
    with pytest.raises(FileFormatError, match=f"model.onnx: .*{words}"):
        read(path)


def test_a_model_is_no_tensor(tmp_path):
    with pytest.raises(FileFormatError, match="seems to be a ModelProto"):
        onnxsmith.load_tensor(write(tmp_path / "model.pb", model()))


def test_an_incomplete_model_loads():
    assert onnxsmith.load_model_from_string(ModelProto(ir_version=9).SerializeToString()).ir_version == 9


@readers
@pytest.mark.parametrize("count", [8192, LARGE])
def test_a_download_cut_short_is_truncated(tmp_path, read, count):
    data = model(count=count).SerializeToString()
    for length in (1, 11, 12, 13, 40, len(data) // 2, len(data) - 20, len(data) - 1):
        (path := tmp_path / "model.onnx").write_bytes(data[:length])
        with pytest.raises(FileFormatError, match=r"model\.onnx: .*truncated"):
            read(path)


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (path := write(tmp_path / "model.onnx", model())).open("r+b") as file:
        file.seek(1 << 31)  # on Windows, `truncate` would write all the zeros
        file.write(b"\0")
    with pytest.raises(LimitError, match="2 GiB"):
        onnxsmith.load(path)


def test_extensions_ignore_letter_case(tmp_path):
    onnxsmith.save(model(), tmp_path / "MODEL.JSON")
    assert (tmp_path / "MODEL.JSON").read_bytes().startswith(b"{")
    assert onnxsmith.load(tmp_path / "MODEL.JSON") == model()


def test_an_error_in_text_gets_the_path(tmp_path):
    (tmp_path / "model.onnxtxt").write_text("graph (")
    with pytest.raises(onnxsmith.parser.ParseError, match=r"model\.onnxtxt: line 1"):
        onnxsmith.load(tmp_path / "model.onnxtxt")


def test_paths_and_file_objects_load_the_same_model(tmp_path):
    path = save_external(tmp_path / "model.onnx")
    with path.open("rb") as file:
        assert loaded(path) == loaded(str(path)) == loaded(os.fsencode(path)) == loaded(file) == model()
    assert onnxsmith.load(io.BytesIO(model().SerializeToString())) == model()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("read", [onnxsmith.load, lambda path: onnxsmith.open_model(path).proto])
def test_a_named_pipe_is_written_and_read(tmp_path, read):
    os.mkfifo(path := tmp_path / "pipe.onnx")
    writer = threading.Thread(target=onnxsmith.save, args=(model(count=50_000), path), daemon=True)
    writer.start()
    assert read(path) == model(count=50_000)
    writer.join()
    assert path.is_fifo()


def test_tensors_round_trip(tmp_path):
    onnxsmith.save_tensor(tensor("t"), path := tmp_path / "t.pb")
    assert path.read_bytes() == tensor("t").SerializeToString()
    with path.open("rb") as file:
        assert onnxsmith.load_tensor(path) == onnxsmith.load_tensor(file) == tensor("t")
    assert onnxsmith.load_tensor_from_string(path.read_bytes()) == tensor("t")


def test_the_binary_format_needs_bytes():
    with pytest.raises(TypeError, match="bytes, not str"):
        onnxsmith.load_model_from_string("text")


@pytest.mark.parametrize("change", ["shorten", "overwrite"])
def test_a_file_that_changes_during_a_load_is_an_error(tmp_path, change):
    path = write(tmp_path / "model.onnx", model(count=LARGE))
    os.utime(path, (0, 0))

    def interfere(done, total):
        if change == "shorten":
            os.truncate(path, 1000)
        elif done > 1000:
            write(path, model(1, count=LARGE))

    with pytest.raises(FileChangedError, match=r"model\.onnx changed"):
        onnxsmith.load(path, progress=interfere)


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced")
def test_a_file_that_is_replaced_during_a_load_gives_the_old_model(tmp_path):
    path = write(tmp_path / "model.onnx", model(count=LARGE))
    assert onnxsmith.load(path, progress=lambda *_: onnxsmith.save(model(1), path)) == model(count=LARGE)


def test_a_save_during_a_load_never_mixes_two_models(tmp_path):
    path = save_external(tmp_path / "model.onnx")
    with pytest.raises(OSError, match=r"model\.onnx"):
        onnxsmith.load(path, progress=lambda *_: save_external(path, 1))


def test_progress_rises_to_the_total(tmp_path):
    path, big = tmp_path / "model.onnx", model(count=LARGE)
    for external in (False, True):
        saves, loads = [], []
        onnxsmith.save(big, path, save_as_external_data=external, progress=lambda *pair: saves.append(pair))  # noqa: B023
        onnxsmith.load(path, progress=lambda *pair: loads.append(pair))  # noqa: B023
        size = sum(file.stat().st_size for file in tmp_path.iterdir())
        for calls in (saves, loads):
            assert len(calls) > 2
            assert calls == sorted(calls)
            assert calls[-1] == (size, size)


def test_reading_works_without_positional_reads(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_POSITIONAL_READS", False)
    assert onnxsmith.load(write(tmp_path / "inline.onnx", model(count=LARGE))) == model(count=LARGE)
    assert loaded(save_external(tmp_path / "external.onnx")) == model()
