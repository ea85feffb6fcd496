"""Where a save puts things, and what it leaves alone."""

import io
import os
import stat
import tempfile
import threading

import numpy as np
import onnx
import pytest

import onnxsmith
from files.samples import (
    all_tensors,
    contents,
    everywhere,
    loaded,
    model,
    names,
    references,
    referring,
    run,
    save_external,
    tensor,
    values,
    write,
)
from onnxsmith import ExternalDataError, LimitError, TensorProto, numpy_helper
from onnxsmith._files import binary, encoding

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
LAYOUTS = [
    {},
    {"save_as_external_data": True},
    {"save_as_external_data": True, "location": "sub/weights.bin"},
    {"save_as_external_data": True, "all_tensors_to_one_file": False},
]
layouts = pytest.mark.parametrize("options", LAYOUTS, ids=["inline", "one file", "subfolder", "a file each"])


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@layouts
def test_onnx_and_onnxruntime_read_what_we_save(tmp_path, options):
    path = tmp_path / "model.onnx"
    for seed in (0, 1):
        onnxsmith.save(model(seed), path, **options)
        np.testing.assert_array_equal(run(path), values([seed, 0]) + values([seed, 1]))
        assert onnx.load(path).SerializeToString() == onnxsmith.load(path).SerializeToString()


@layouts
def test_the_argument_is_unchanged_and_repeats_change_nothing(tmp_path, options):
    given, results = model(), []
    for _ in range(3):
        onnxsmith.save(given, tmp_path / "model.onnx", **options)
        results.append(contents(tmp_path))
    assert given == model()
    assert results[0] == results[1] == results[2]


@posix
@layouts
def test_a_link_within_the_folder_and_a_mode_are_kept(tmp_path, options):
    real = write(tmp_path / "real.onnx", model())
    real.chmod(0o640)
    (link := tmp_path / "link.onnx").symlink_to(real)
    for seed in (1, 2):
        onnxsmith.save(model(seed), link, **options)
        assert link.is_symlink()
        assert loaded(link) == loaded(real) == model(seed)
        assert {mode(path) for path in tmp_path.rglob("*") if path.is_file()} == {0o640}


@posix
@layouts
def test_a_link_into_another_folder_gives_way_to_a_model_with_data_files(tmp_path, options):
    real = save_external(tmp_path / "store" / "model.onnx")
    real.chmod(0o640)
    (link := tmp_path / "model.onnx").symlink_to(real)
    onnxsmith.save(model(1), link, **options)
    assert onnx.load(link).SerializeToString() == onnxsmith.load(link).SerializeToString()
    np.testing.assert_array_equal(run(link), values([1, 0]) + values([1, 1]))
    assert (link.is_symlink(), loaded(real), mode(link)) == (not options, model(0 if options else 1), 0o640)


@posix
def test_a_new_file_follows_the_umask(tmp_path):
    before = os.umask(0o027)
    try:
        save_external(tmp_path / "model.onnx")
    finally:
        os.umask(before)
    assert [mode(path) for path in tmp_path.iterdir()] == [0o640, 0o640]


def test_a_file_that_may_not_be_written_is_not_replaced(tmp_path, monkeypatch):
    path = write(tmp_path / "model.onnx", model())
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    with pytest.raises(PermissionError, match=r"model\.onnx"):
        onnxsmith.save(model(1), path)
    assert loaded(path) == model()


@layouts
def test_a_bad_target_is_named(tmp_path, options):
    with pytest.raises(FileNotFoundError, match="absent"):
        onnxsmith.save(model(), tmp_path / "absent" / "model.onnx", **options)
    with pytest.raises(IsADirectoryError):
        onnxsmith.save(model(), tmp_path, **options)
    with pytest.raises(TypeError, match="GraphProto"):
        onnxsmith.save(model().graph, tmp_path / "model.onnx", **options)
    assert not names(tmp_path)


def test_locations_are_relative_to_the_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weights.bin").write_text("mine")
    (tmp_path / "out").mkdir()
    onnxsmith.save(model(), "out/model.onnx", save_as_external_data=True, location="weights.bin")
    onnxsmith.save(model(), "bare.onnx", save_as_external_data=True)
    assert loaded("out/model.onnx") == loaded("bare.onnx") == model()
    assert (tmp_path / "weights.bin").read_text() == "mine"


@pytest.mark.parametrize(
    "location", ["model.onnx", "./model.onnx", "MODEL.ONNX", "../w.bin", "a/../../w.bin", "..\\w.bin", "C:w", ".", None]
)
def test_a_bad_location_is_refused_before_anything_is_written(tmp_path, location):
    path = write(tmp_path / "in" / "model.onnx", model())
    before = contents(tmp_path)
    location = location or str(tmp_path / "absolute.bin")
    with pytest.raises(ExternalDataError, match="location"):
        save_external(path, 1, location=location)
    stranger = referring(location)
    stranger.graph.initializer[0].raw_data = b"payload"
    with pytest.raises(ExternalDataError, match="location"):
        onnxsmith.save(stranger, path)
    assert contents(tmp_path) == before


@posix
@pytest.mark.parametrize("location", ["file", "folder/victim", "folder/new"])
def test_no_link_leads_a_write_outside(tmp_path, location):
    victim = write(tmp_path / "outside" / "victim", tensor("t"))
    (folder := tmp_path / "in").mkdir()
    (folder / "file").symlink_to(victim)
    (folder / "folder").symlink_to(victim.parent)
    before = contents(tmp_path)
    with pytest.raises(ExternalDataError, match="outside"):
        save_external(folder / "model.onnx", location=location)
    assert contents(tmp_path) == before


def test_a_data_file_s_other_names_keep_their_content(tmp_path):
    path = save_external(tmp_path / "in" / "model.onnx")
    os.link(path.with_name("model.onnx.data"), tmp_path / "other")
    before = (tmp_path / "other").read_bytes()
    save_external(path, 1)
    assert (tmp_path / "other").read_bytes() == before


def test_files_named_after_tensors_are_safe_and_distinct(tmp_path):
    awkward = ["a/b", "a_b", "A_B", "..", ".", "", "model.onnx", "notes.txt", "CON", "x" * 300, "ü\0", "/abs", "a_b-1"]
    (folder := tmp_path / "in").mkdir()
    (folder / "notes.txt").write_text("mine")
    for _ in range(2):
        onnxsmith.save(model(names=awkward), folder / "model.onnx", **LAYOUTS[3])
    files = [entries["location"] for entries in references(folder / "model.onnx").values()]
    assert len({name.lower() for name in files}) == len(awkward)
    assert names(folder) == sorted([*files, "model.onnx", "notes.txt"])
    assert names(tmp_path) == ["in"]
    assert "CON" not in files
    assert (folder / "notes.txt").read_text() == "mine"
    assert loaded(folder / "model.onnx") == model(names=awkward)


@pytest.mark.parametrize("code", [TensorProto.FLOAT, TensorProto.INT64, TensorProto.FLOAT16, TensorProto.UINT4])
def test_typed_fields_become_external(tmp_path, code):
    typed = model(names=[])
    typed.graph.initializer.append(onnxsmith.helper.make_tensor("w", code, [4001], np.arange(4001) % 7))
    typed.graph.initializer.add(name="text", data_type=TensorProto.STRING, dims=[1], string_data=[b"x" * 5000])
    typed.graph.initializer.add(name="malformed", data_type=TensorProto.FLOAT, dims=[9000], float_data=[1])
    onnxsmith.save(typed, path := tmp_path / "model.onnx", save_as_external_data=True)
    assert list(references(path)) == ["w"]
    weight, *rest = loaded(path).graph.initializer
    assert [field.name for field, _ in weight.ListFields()] == ["dims", "data_type", "name", "raw_data"]
    assert numpy_helper.to_array(weight).tolist() == (np.arange(4001) % 7).tolist()
    assert rest == typed.graph.initializer[1:]


def test_tensors_from_the_threshold_up_are_moved_out_and_aligned(tmp_path):
    sized = model(names=[])
    sized.graph.initializer.extend(tensor(str(count), count=count) for count in (255, 256, 1001, 300_000, 257))
    onnxsmith.save(sized, path := tmp_path / "model.onnx", save_as_external_data=True)
    offsets = {name: int(entries["offset"]) for name, entries in references(path).items()}
    assert offsets == {"256": 0, "1001": 4096, "300000": 65536, "257": 1265664}
    assert loaded(path) == sized


@pytest.mark.parametrize(("convert_attribute", "moved"), [(True, 10), (False, 3)])
def test_every_tensor_that_onnx_would_load_is_moved_out_and_no_other(tmp_path, convert_attribute, moved):
    path = tmp_path / "model.onnx"
    onnxsmith.save(everywhere(), path, save_as_external_data=True, convert_attribute=convert_attribute)
    assert len(references(path)) == moved
    assert loaded(path) == everywhere()
    assert onnx.load(path).SerializeToString() == onnxsmith.load(path).SerializeToString()


def test_a_model_over_the_size_limit_moves_out_even_what_onnx_would_not_load(tmp_path, monkeypatch):
    for module in (binary, encoding):
        monkeypatch.setattr(module, "MAX_MESSAGE_BYTES", 50_000)
    onnxsmith.save(everywhere(), path := tmp_path / "model.onnx")
    assert set(references(path)) == {found.name for found in all_tensors(everywhere())}
    assert loaded(path) == everywhere()


@pytest.mark.parametrize("other", ["other.onnx", "backup", "other.json"])
def test_another_model_s_data_file_is_never_replaced(tmp_path, other):
    path = save_external(tmp_path / "model.onnx")
    onnxsmith.save(onnxsmith.load(path, load_external_data=False), tmp_path / other)
    assert names(tmp_path) == sorted(["model.onnx", "model.onnx.data", other])
    with pytest.raises(FileExistsError, match=f"weights of {other}"):
        save_external(path, 1, location="model.onnx.data")
    for seed in (1, 2):
        save_external(path, seed)
        assert (loaded(path), loaded(tmp_path / other)) == (model(seed), model())
    assert len(names(tmp_path)) == 4


def test_the_data_file_of_a_model_in_a_subfolder_is_not_replaced(tmp_path):
    other = save_external(tmp_path / "sub" / "other.onnx", location="w.bin")
    with pytest.raises(FileExistsError, match=r"weights of other\.onnx"):
        save_external(tmp_path / "model.onnx", 1, location="sub/w.bin")
    assert loaded(other) == model()


def test_a_location_that_came_with_the_model_replaces_no_other_file(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path / "other.onnx", model())
    before = contents(tmp_path)
    marked = model()
    onnxsmith.convert_model_to_external_data(marked, location="notes.txt")
    with pytest.raises(FileExistsError, match=r"notes\.txt"):
        onnxsmith.save(marked, tmp_path / "model.onnx")
    with pytest.raises(FileExistsError, match=r"other\.onnx"):
        save_external(tmp_path / "model.onnx", location="other.onnx")
    assert contents(tmp_path) == before


def test_a_file_object_is_written_and_needs_a_path_for_external_data(tmp_path):
    class Reluctant(io.RawIOBase):
        taken = b""

        def writable(self):
            return True

        def write(self, data):
            self.taken += bytes(data[:5000])
            return min(len(data), 5000)

    onnxsmith.save(model(), stream := Reluctant())
    assert stream.taken == model().SerializeToString()
    assert not stream.closed
    with (tmp_path / "model.onnx").open("wb") as file:
        onnxsmith.save(model(), file, save_as_external_data=True)
    assert names(tmp_path) == ["model.onnx", "model.onnx.data"]
    assert loaded(tmp_path / "model.onnx") == model()
    with pytest.raises(ExternalDataError, match="path"):
        onnxsmith.save(model(), io.BytesIO(), save_as_external_data=True)


def test_a_text_model_can_have_a_data_file(tmp_path):
    for seed in (0, 1):
        assert loaded(save_external(tmp_path / "model.json", seed)) == model(seed)
    assert names(tmp_path) == ["model.json", "model.json.data"]


@pytest.mark.parametrize("count", [8192, 100_000])
def test_a_model_over_the_size_limit_gets_a_data_file(tmp_path, monkeypatch, count):
    for module in (binary, encoding):
        monkeypatch.setattr(module, "MAX_MESSAGE_BYTES", 50_000)
    onnxsmith.save(model(count=count), tmp_path / "model.onnx")
    assert names(tmp_path) == ["model.onnx", "model.onnx.data"]
    assert loaded(tmp_path / "model.onnx") == model(count=count)
    with pytest.raises(LimitError, match=r"2 GiB.*path"):
        onnxsmith.save(model(count=count), stream := io.BytesIO())
    assert not stream.getvalue()


@posix
def test_saves_from_several_threads_leave_one_whole_model(tmp_path):
    path = tmp_path / "model.onnx"
    threads = [threading.Thread(target=save_external, args=(path, seed)) for seed in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert loaded(path) in map(model, range(6))
    assert names(tmp_path) == ["model.onnx", "model.onnx.data"]


@posix
def test_a_temporary_file_is_written_through_its_name(tmp_path):
    def cancel(done, total):
        if done == total:
            raise InterruptedError

    with tempfile.NamedTemporaryFile(dir=tmp_path) as file:
        with pytest.raises(InterruptedError):
            onnxsmith.save(model(), file.name, progress=cancel)
        assert not file.read()
        onnxsmith.save(model(), file.name)
        assert file.read() == model().SerializeToString()
