"""Models whose weights stay on disk."""

import gc
import os
import pickle
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import onnxsmith
from files.samples import (
    all_tensors,
    everywhere,
    in_another_process,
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
from onnxsmith import ExternalDataError, FileChangedError, ModelProto, numpy_helper, open_model
from onnxsmith._files import replacing, stand_ins
from onnxsmith._files.open_model import save_sharing_data

linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
LAYOUTS = {
    "inline": {},
    "one file": {"save_as_external_data": True},
    "a file each": {"save_as_external_data": True, "all_tensors_to_one_file": False},
}


@pytest.fixture(params=LAYOUTS)
def path(tmp_path, request):
    (tmp_path / "in").mkdir()
    onnxsmith.save(model(), tmp_path / "in" / "model.onnx", **LAYOUTS[request.param])
    return tmp_path / "in" / "model.onnx"


def open_files():
    return {os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()}


def edited(seed):
    expected = model()
    expected.graph.initializer[0].raw_data = values(seed).tobytes()
    return expected


def test_mapped_weights_are_read_only_views_and_the_proto_has_no_payloads(path):
    with open_model(path) as opened:
        assert opened.proto.ByteSize() < 1000
        assert (list(opened.weights), len(opened.weights), "c" in opened.weights) == (["a", "b"], 2, False)
        array = opened.weights.mapped("b")
        assert np.shares_memory(array, opened.weights.mapped("b")) == replacing.CAN_REPLACE_OPEN_FILES
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
        np.testing.assert_array_equal(numpy_helper.to_array(opened.proto.graph.initializer[1]), array)
    np.testing.assert_array_equal(array, values([0, 1]))
    with pytest.raises(ValueError, match="closed"):
        opened.weights["b"]


def test_payloads_stay_on_disk_wherever_they_stand(tmp_path):
    with open_model(write(tmp_path / "model.onnx", everywhere())) as opened:
        assert all(stand_ins.is_stand_in(found) and not found.raw_data for found in all_tensors(opened.proto))
        assert len(opened.weights) == 3
        for name, array in opened.weights.items():
            np.testing.assert_array_equal(array, values(int(name[1:])))


def test_saves_onto_the_open_path(path):
    files = names(path.parent)
    with open_model(path) as opened:
        held = opened.weights["a"]
        for seed in (7, 8):
            opened.weights["a"] = given = values(seed)
            given[:] = 0
            opened.save(path)
            assert loaded(path) == edited(seed)
            np.testing.assert_array_equal(opened.weights["a"], values(seed))
            np.testing.assert_array_equal(opened.weights["b"], values([0, 1]))
    np.testing.assert_array_equal(held, values([0, 0]))
    np.testing.assert_array_equal(run(path), values(8) + values([0, 1]))
    assert names(path.parent) == files


def test_an_edit_of_the_graph_rewrites_no_data_file(path):
    def inodes():
        return {file.name: file.stat().st_ino for file in path.parent.iterdir() if file != path}

    before = inodes()
    with open_model(path) as opened:
        opened.proto.producer_name = "edited"
        opened.save(path)
    expected = model()
    expected.producer_name = "edited"
    assert (loaded(path), inodes()) == (expected, before)


def test_a_removed_weight_leaves_the_data_file(tmp_path):
    with open_model(path := save_external(tmp_path / "model.onnx")) as opened:
        del opened.weights["a"]
        opened.save(path)
    assert (tmp_path / "model.onnx.data").read_bytes() == values([0, 1]).tobytes()


@pytest.mark.parametrize("target", ["in/copy.onnx", "copy.onnx", "copy.json"])
def test_a_saved_copy_stands_alone(tmp_path, path, target):
    originals = list(path.parent.iterdir())
    with open_model(path) as opened:
        opened.save(tmp_path / target)
    assert loaded(path) == model()
    for file in originals:
        file.unlink()
    assert loaded(tmp_path / target) == model()


def test_weights_move_in_and_out(path):
    with open_model(path) as opened:
        opened.save(path, location="weights.bin")
        assert {entries["location"] for entries in references(path).values()} == {"weights.bin"}
        assert loaded(path) == model()
        opened.save(path, save_as_external_data=False)
    assert path.read_bytes() == model().SerializeToString()


@pytest.mark.parametrize(
    "array",
    [
        np.arange(40_000, dtype=">i2").reshape(200, 200).T,
        (np.arange(40_001) % 8).astype(ml_dtypes.int4),
        np.array(2.5),
        np.zeros((0, 3), np.float32),
        np.array(["text"], object),
    ],
    ids=["transposed", "int4", "scalar", "empty", "strings"],
)
def test_any_array_can_be_assigned(path, array):
    with open_model(path) as opened:
        opened.proto.graph.initializer[0].doc_string = "kept"
        opened.weights["a"] = array
        assert opened.weights["a"].tolist() == array.tolist()
        opened.save(path)
        with pytest.raises(KeyError, match="typo"):
            opened.weights["typo"] = array
    weight = loaded(path).graph.initializer[0]
    assert (weight.doc_string, numpy_helper.to_array(weight).tolist()) == ("kept", array.tolist())


def test_weights_follow_edits_of_the_proto(path):
    with open_model(path) as opened:
        initializers = opened.proto.graph.initializer
        assert (opened.weights.get("c"), "a" in opened.weights) == (None, True)
        initializers[0].name, initializers[1].name = "b", "a"
        initializers.insert(0, tensor("c", 3))
        assert "c" in opened.weights
        np.testing.assert_array_equal(opened.weights["a"], values([0, 1]))
        initializers[2].raw_data = values(4).tobytes()
        expected = {"c": values(3).tobytes(), "b": values([0, 0]).tobytes(), "a": values(4).tobytes()}
        assert {name: array.tobytes() for name, array in opened.weights.items()} == expected
        opened.save(path)
    assert {weight.name: weight.raw_data for weight in loaded(path).graph.initializer} == expected


def test_plain_save_streams_a_derived_model_while_its_sources_are_open(tmp_path, path):
    with open_model(path) as first, open_model(save_external(tmp_path / "other" / "model.onnx", 1)) as second:
        derived = ModelProto()
        derived.CopyFrom(first.proto)
        derived.graph.initializer[1].CopyFrom(second.proto.graph.initializer[1])
        onnxsmith.save(derived, tmp_path / "derived.onnx")
        onnxsmith.save_tensor(derived.graph.initializer[1], tmp_path / "b.pb")
    np.testing.assert_array_equal(run(tmp_path / "derived.onnx"), values([0, 0]) + values([1, 1]))
    assert onnxsmith.load_tensor(tmp_path / "b.pb").raw_data == values([1, 1]).tobytes()


def test_a_proto_without_its_payloads_is_never_saved_silently(tmp_path, path):
    with open_model(path) as opened:
        by_hand = write(tmp_path / "by_hand.onnx", opened.proto)
        unmarked = pickle.loads(pickle.dumps(opened.proto))
        unmarked.graph.initializer[0].ClearField("data_location")
        onnxsmith.save(unmarked, tmp_path / "unmarked.onnx")
        assert loaded(tmp_path / "unmarked.onnx") == model()
        unmarked.graph.node[0].attribute.add(type="INT", t=unmarked.graph.initializer[0])
        with pytest.raises(ExternalDataError, match="without its data"):
            onnxsmith.save(unmarked, path)
    with pytest.raises(ExternalDataError, match=r"tensor 'a'.*no longer open"):
        onnxsmith.save(opened.proto, path)
    with pytest.raises(ExternalDataError, match="open_model"):
        onnxsmith.load(by_hand)
    assert loaded(path) == model()


def test_stand_ins_that_were_given_data_outlive_the_model(tmp_path, path):
    with open_model(path) as opened:
        for weight in opened.proto.graph.initializer:
            weight.raw_data = opened.weights[weight.name].tobytes()
    onnxsmith.save(opened.proto, tmp_path / "copy.onnx")
    assert (tmp_path / "copy.onnx").read_bytes() == model().SerializeToString()


def test_tied_weights_stay_tied(tmp_path):
    tied = referring("w.bin")
    tied.graph.initializer.add().CopyFrom(tied.graph.initializer[0])
    (tmp_path / "w.bin").write_bytes(values(0).tobytes())
    with open_model(write(tmp_path / "model.onnx", tied)) as opened:
        opened.save(tmp_path / "copy.onnx")
    assert (tmp_path / "copy.onnx.data").read_bytes() == values(0).tobytes()
    assert loaded(tmp_path / "copy.onnx") == loaded(tmp_path / "model.onnx")


def test_the_graph_opens_without_its_data_file(tmp_path):
    with open_model(write(tmp_path / "model.onnx", referring("absent.bin"))) as opened:
        assert list(opened.weights) == ["w"]
        with pytest.raises(ExternalDataError, match=r"tensor 'w'.*absent\.bin"):
            opened.save(tmp_path / "copy.onnx")


def test_a_text_model_opens(tmp_path):
    with open_model(save_external(tmp_path / "model.json")) as opened:
        np.testing.assert_array_equal(opened.weights["a"], values([0, 0]))


def test_a_file_that_is_shortened_while_open_is_an_error(tmp_path, path):
    with open_model(path) as opened:
        for file in path.parent.iterdir():
            os.truncate(file, 100)
        with pytest.raises(FileChangedError):
            opened.weights["b"]
        with pytest.raises(FileChangedError):
            opened.save(tmp_path / "copy.onnx")
    assert names(tmp_path) == ["in"]


@linux
def test_thousands_of_data_files_need_few_descriptors(tmp_path):
    many = model(names=[f"w{index}" for index in range(150)], count=256)
    onnxsmith.save(many, path := tmp_path / "model.onnx", **LAYOUTS["a file each"])
    gc.collect()
    before = open_files()
    with open_model(path) as opened:
        assert len(open_files() - before) < 70
        opened.save(path, all_tensors_to_one_file=False)
        assert [array.tobytes() for array in opened.weights.values()] == [t.raw_data for t in many.graph.initializer]
    assert not [name for name in open_files() if name.startswith(str(tmp_path))]
    assert loaded(path) == many


@linux
def test_saves_onto_the_open_path_where_open_files_cannot_be_replaced(path, monkeypatch):
    replace = os.replace

    def replace_as_windows_does(*paths):
        if open_files() & set(map(os.path.realpath, paths)):
            raise PermissionError(f"one of {paths} is open")
        replace(*paths)

    monkeypatch.setattr(replacing, "CAN_REPLACE_OPEN_FILES", False)
    monkeypatch.setattr(os, "replace", replace_as_windows_does)
    for absent in ("copy_file_range", "posix_fallocate", "chown", "setxattr"):
        monkeypatch.delattr(os, absent)
    test_saves_onto_the_open_path(path)


def test_a_copy_can_share_the_data_file_beside_it(tmp_path):
    path = save_external(tmp_path / "in" / "model.onnx")
    with onnxsmith.open_model(path) as opened:
        for target in (path.with_name("copy.onnx"), tmp_path / "copy.onnx"):
            save_sharing_data(opened, target)
            assert loaded(target) == model()
    assert names(path.parent) == ["copy.onnx", "model.onnx", "model.onnx.data"]


def test_weights_are_found_among_deletions_and_insertions(tmp_path):
    rng = np.random.default_rng(0)
    seeds = {f"w{index}": [0, index] for index in range(60)}
    with open_model(write(tmp_path / "model.onnx", model(names=list(seeds), count=2))) as opened:
        for step in range(50):
            del opened.weights[name := str(rng.choice(list(seeds)))], seeds[name]
            if step % 9 == 0:
                opened.proto.graph.initializer.insert(0, tensor(name, step, 2))
                seeds[name] = step
            other = str(rng.choice(list(seeds)))
            np.testing.assert_array_equal(opened.weights[other], values(seeds[other], 2))
        assert set(opened.weights) == set(seeds)


@pytest.mark.parametrize("overwrite", [lambda size: bytes(size), lambda size: b""], ids=["other bytes", "shortened"])
def test_an_array_keeps_its_values_when_its_file_is_overwritten(path, overwrite):
    with open_model(path) as opened:
        array = opened.weights["a"]
        for file in path.parent.iterdir():
            file.write_bytes(overwrite(file.stat().st_size))
        np.testing.assert_array_equal(array, values([0, 0]))
        assert not array.flags.writeable


def test_forked_workers_and_their_parent_each_save_what_they_assigned(tmp_path, path):
    def assign_and_save(seed):
        opened.weights["a"] = values(seed)
        opened.save(tmp_path / f"{seed}.onnx")

    with open_model(path) as opened:
        opened.weights["b"] = values([0, 1])
        for seed in (5, 6):
            in_another_process(assign_and_save, seed)
        assign_and_save(7)
    assert [loaded(tmp_path / f"{seed}.onnx") for seed in (5, 6, 7)] == [edited(5), edited(6), edited(7)]


def test_the_proto_of_a_worker_s_open_model_never_gets_the_parent_s_weights(tmp_path, path):
    other = save_external(tmp_path / "other" / "model.onnx", 1)
    theirs = in_another_process(lambda: open_model(path).proto)
    with open_model(other), pytest.raises(ExternalDataError, match="another process"):
        onnxsmith.save(theirs, tmp_path / "copy.onnx")


def test_a_stand_in_gets_no_bytes_from_a_file_that_was_overwritten(path):
    with open_model(path) as opened:
        for file in path.parent.iterdir():
            file.write_bytes(bytes(file.stat().st_size + 1))
        with pytest.raises(FileChangedError):
            onnxsmith.load_external_data_for_model(opened.proto, path.parent)
        assert not any(weight.raw_data for weight in opened.proto.graph.initializer)
