"""Reading data files, and the step-by-step helpers."""

import hashlib
import inspect
import os

import onnx
import pytest

import onnxsmith
from files.samples import (
    SIZE,
    contents,
    everywhere,
    loaded,
    model,
    names,
    references,
    referring,
    save_external,
    tensor,
    write,
)
from onnxsmith import ExternalDataError, LimitError
from onnxsmith import external_data_helper as helpers
from onnxsmith._core.errors import ValidationError

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
DATA = model(names=["w"]).graph.initializer[0].raw_data


def by_load(path):
    return onnxsmith.load(path).graph.initializer[0].raw_data


def by_open(path):
    with onnxsmith.open_model(path) as opened:
        return opened.weights["w"].tobytes()


def by_helper(path):
    bare = onnxsmith.load(path, load_external_data=False)
    onnxsmith.load_external_data_for_model(bare, path.parent)
    return bare.graph.initializer[0].raw_data


def by_array(path):
    bare = onnxsmith.load(path, load_external_data=False)
    return onnxsmith.numpy_helper.to_array(bare.graph.initializer[0], str(path.parent)).tobytes()


readers = pytest.mark.parametrize("read", [by_load, by_open, by_helper, by_array])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    for name in ("secret", "in/w.bin", "in/sub/w.bin", "in-law"):
        (tmp_path / name).write_bytes(DATA)
    return tmp_path / "in"


@posix
@readers
def test_links_of_the_hugging_face_cache_are_followed(tmp_path, read):
    write(tmp_path / "blobs" / "1111", referring("model.onnx_data"))
    (tmp_path / "blobs" / "2222").write_bytes(DATA)
    (snapshot := tmp_path / "snapshots" / "abc" / "onnx").mkdir(parents=True)
    (snapshot / "model.onnx").symlink_to("../../../blobs/1111")
    (snapshot / "model.onnx_data").symlink_to("../../../blobs/2222")
    assert read(snapshot / "model.onnx") == DATA


@readers
@pytest.mark.parametrize("location", ["hard", "sub/w.bin", "sub\\w.bin", "./sub/../w.bin"])
def test_locations_inside_the_folder_are_read(folder, read, location):
    os.link(folder.parent / "secret", folder / "hard")
    assert read(write(folder / "model.onnx", referring(location, unknown="ignored"))) == DATA


@posix
@readers
@pytest.mark.parametrize(
    "location",
    ["../secret", "../in-law", "sub/../../secret", "ABSOLUTE", "link", "up/secret", "", "sub", "pipe", "w\0"],
)
def test_other_locations_are_refused(folder, read, location):
    (folder / "link").symlink_to("../in-law")
    (folder / "up").symlink_to("..")
    os.mkfifo(folder / "pipe")
    path = write(folder / "model.onnx", referring(location.replace("ABSOLUTE", str(folder / "w.bin"))))
    with pytest.raises(ValidationError, match="tensor 'w'"):
        read(path)


@readers
@pytest.mark.parametrize(
    ("location", "entries", "words"),
    [
        ("absent.bin", {}, "missing"),
        ("w.bin", {"length": len(DATA) + 1}, "truncated"),
        ("w.bin", {"length": 1 << 60}, "truncated"),
        ("w.bin", {"offset": 4}, "truncated"),
        ("w.bin", {"offset": -4}, "non-negative"),
        ("w.bin", {"length": "many"}, "non-negative"),
        ("w.bin", {"checksum": "0" * 40}, "checksum"),
    ],
)
def test_a_bad_reference_names_tensor_and_file(folder, read, location, entries, words):
    with pytest.raises(ValueError, match=words) as caught:
        read(write(folder / "model.onnx", referring(location, **entries)))
    assert "tensor 'w'" in str(caught.value)
    assert location in str(caught.value)


@readers
@pytest.mark.parametrize("summed", [DATA, b"head" + DATA + b"tail"], ids=["tensor", "file"])
def test_a_good_checksum_passes(folder, read, summed):
    (folder / "w.bin").write_bytes(b"head" + DATA + b"tail")
    checksum = hashlib.sha1(summed).hexdigest().upper()
    assert read(write(folder / "model.onnx", referring("w.bin", offset=4, checksum=checksum))) == DATA


def test_a_small_file_cannot_fill_the_memory(folder):
    greedy = referring("w.bin")
    greedy.graph.initializer.extend([greedy.graph.initializer[0]] * 3000)
    with pytest.raises(LimitError, match="times over"):
        onnxsmith.load(write(folder / "model.onnx", greedy))


def test_an_external_constant_among_large_inline_weights_is_loaded(folder):
    mixed = model(count=1 << 20)
    mixed.graph.node.add().attribute.add(type="TENSOR", t=referring("w.bin").graph.initializer[0])
    assert onnxsmith.load(write(folder / "model.onnx", mixed)).graph.node[1].attribute[0].t.raw_data == DATA


@pytest.mark.parametrize("name", helpers.__all__)
def test_signatures_are_onnx_s(name):
    def parameters(module):
        return [(p.name, p.kind, p.default) for p in inspect.signature(getattr(module, name)).parameters.values()]

    assert parameters(helpers) == parameters(onnx.external_data_helper)


@pytest.mark.parametrize("messages", [onnxsmith, onnx])
@pytest.mark.parametrize("one_file", [True, False])
def test_each_step_gives_onnx_s_bytes(tmp_path, messages, one_file):
    def steps(library, given, folder):
        folder.mkdir()
        library.convert_model_to_external_data(given, one_file, "w.bin", 4 * SIZE)
        yield given.SerializeToString()
        assert library.write_external_data_tensors(given, str(folder)) is given
        yield given.SerializeToString(), contents(folder)
        first = given.graph.initializer[0]
        yield vars(library.ExternalDataInfo(first)), library.uses_external_data(first)
        library.load_external_data_for_tensor(first, str(folder))
        yield given.SerializeToString()
        library.load_external_data_for_model(given, str(folder))
        yield given.SerializeToString()
        library.set_external_data(first, "more.bin", 100, 5, "sum", "base")
        library.remove_external_data_field(first, "checksum")
        yield given.SerializeToString()
        library.save_external_data(first, str(folder))
        yield given.SerializeToString(), contents(folder)
        library.convert_model_from_external_data(given)
        yield given.SerializeToString()

    sample = model()
    sample.graph.initializer.append(tensor("small", count=SIZE - 1))
    ours = steps(helpers, messages.load_from_string(sample.SerializeToString()), tmp_path / "ours")
    theirs = steps(onnx.external_data_helper, onnx.load_from_string(sample.SerializeToString()), tmp_path / "theirs")
    assert list(ours) == list(theirs)


@pytest.mark.parametrize("write_first", [False, True])
def test_marked_tensors_are_saved(tmp_path, write_first):
    marked = everywhere()
    helpers.convert_model_to_external_data(marked, convert_attribute=True)
    if write_first:
        helpers.write_external_data_tensors(marked, tmp_path)
    for _ in range(2):
        onnxsmith.save(marked, tmp_path / "model.onnx")
    assert len(names(tmp_path)) == 2
    onnxsmith.save(everywhere(), direct := tmp_path / "direct.onnx", save_as_external_data=True, convert_attribute=True)
    assert references(tmp_path / "model.onnx").keys() == references(direct).keys() != set()
    assert loaded(tmp_path / "model.onnx") == everywhere()


def test_randomly_named_files_do_not_pile_up(tmp_path):
    for seed in range(3):
        helpers.convert_model_to_external_data(marked := model(seed))
        onnxsmith.save(marked, tmp_path / "model.onnx")
        if seed == 0:
            os.link(tmp_path / "model.onnx", tmp_path / "first.onnx")
    assert len(names(tmp_path)) == 4
    assert (loaded(tmp_path / "first.onnx"), loaded(tmp_path / "model.onnx")) == (model(0), model(2))


def test_appending_keeps_the_references_into_a_file_good(tmp_path):
    path = save_external(tmp_path / "model.onnx", location="w.bin")
    bare, expected = onnxsmith.load(path, load_external_data=False), model()
    for given in (bare, expected):
        given.graph.initializer.append(tensor("c", 5))
    helpers.set_external_data(bare.graph.initializer[2], "w.bin")
    helpers.write_external_data_tensors(bare, tmp_path)
    assert loaded(path) == model()
    onnxsmith.save(bare, path)
    assert loaded(path) == expected


@pytest.mark.parametrize(("location", "offset"), [("w.bin", 0), ("w.bin", 1 << 40), ("../x", None), ("hard", None)])
def test_a_failed_append_changes_nothing(folder, location, offset):
    os.link(folder.parent / "secret", folder / "hard")
    marked = model(names="abc")
    places = [("new.bin", None), ("sub/w.bin", None), (location, offset)]
    for weight, place in zip(marked.graph.initializer, places, strict=True):
        helpers.set_external_data(weight, *place)
    before = contents(folder.parent), marked.SerializeToString()
    with pytest.raises(ExternalDataError, match="tensor 'c'"):
        helpers.write_external_data_tensors(marked, folder)
    assert (contents(folder.parent), marked.SerializeToString()) == before


def test_marks_need_data():
    bare = referring("w.bin")
    with pytest.raises(ValueError, match="raw_data"):
        helpers.set_external_data(bare.graph.initializer[0], "other.bin")
    with pytest.raises(ValueError, match="not loaded"):
        helpers.convert_model_from_external_data(bare)
    assert bare == referring("w.bin")


def test_typed_tensors_are_marked_too():
    typed = model(names=[])
    typed.graph.initializer.add(data_type=1, dims=[256], float_data=[0] * 256)
    helpers.convert_model_to_external_data(typed)
    [weight] = typed.graph.initializer
    assert (helpers.uses_external_data(weight), weight.raw_data, weight.float_data) == (True, bytes(1024), [])
