"""Saving a model that was loaded without its weights."""

import copy
import os
import shutil

import onnx
import pytest

import onnxsmith
from files.samples import SIZE, contents, load_bare, loaded, model, save_external, tensor, values, write
from onnxsmith import ExternalDataError, ModelProto

UNALIGNED = {"save_as_external_data": True, "location": "model.onnx.data"}


@pytest.fixture
def paths(tmp_path):
    """Two models that differ in their weights, and not in their references."""
    return [save_external(tmp_path / str(seed) / "model.onnx", seed) for seed in (0, 1)]


def test_in_its_own_folder_only_the_graph_is_written(paths):
    first, second = map(load_bare, paths)
    before = [path.read_bytes() for path in paths]
    inodes = [path.with_name("model.onnx.data").stat().st_ino for path in paths]
    for bare, path in zip((first, second), paths, strict=True):
        onnxsmith.save(bare, path)
    assert [loaded(path) for path in paths] == [model(0), model(1)]
    assert [path.read_bytes() for path in paths] == before
    assert inodes == [path.with_name("model.onnx.data").stat().st_ino for path in paths]


def test_weights_follow_to_an_empty_folder(tmp_path, paths):
    onnxsmith.save(load_bare(paths[0]), tmp_path / "new.onnx")
    assert loaded(tmp_path / "new.onnx") == model(0)


@pytest.mark.parametrize("name", ["model.onnx", "new.onnx"])
def test_weights_follow_to_a_folder_with_a_lookalike(paths, name):
    first, _second = map(load_bare, paths)
    onnxsmith.save(first, target := paths[1].with_name(name))
    assert loaded(target) == model(0)
    assert name == "model.onnx" or loaded(paths[1]) == model(1)


@pytest.mark.parametrize("carry", [shutil.copyfile, shutil.move])
def test_a_data_file_that_the_program_carried_over_is_used(tmp_path, paths, carry):
    bare = load_bare(paths[0])
    carry(paths[0].with_name("model.onnx.data"), tmp_path / "model.onnx.data")
    onnxsmith.save(bare, tmp_path / "new.onnx")
    assert loaded(tmp_path / "new.onnx") == model(0)
    assert not (tmp_path / "new.onnx.data").exists()


def test_a_reference_without_a_stamp_is_refused_where_it_would_dangle(tmp_path, paths):
    rebuilt = ModelProto.FromString(paths[0].read_bytes())
    with pytest.raises(ExternalDataError, match=r"'a'.*missing"):
        onnxsmith.save(rebuilt, tmp_path / "new.onnx")
    onnxsmith.save(rebuilt, paths[0].with_name("new.onnx"))
    assert loaded(paths[0].with_name("new.onnx")) == model(0)


def test_weights_follow_a_copy(tmp_path, paths):
    overwritten = load_bare(paths[1])
    overwritten.CopyFrom(load_bare(paths[0]))
    for given in (overwritten, copy.deepcopy(load_bare(paths[0]))):
        onnxsmith.save(given, target := save_external(tmp_path / "out" / "model.onnx", 2))
        assert loaded(target) == model(0)


def test_a_message_that_is_parsed_anew_loses_its_folder(paths):
    reused, _second = map(load_bare, paths)
    reused.ParseFromString(paths[1].read_bytes())
    onnxsmith.save(reused, paths[1])
    assert loaded(paths[1]) == model(1)


@pytest.mark.parametrize("rebuilt", [False, True])
@pytest.mark.parametrize("folder", ["0", "1", "empty"])
def test_a_data_file_that_the_program_wrote_is_used_without_stamps(tmp_path, paths, folder, rebuilt):
    template = load_bare(paths[0])
    onnxsmith.forget_origins(template)
    (tmp_path / folder).mkdir(exist_ok=True)
    for seed in (5, 6):
        weights = b"".join(weight.raw_data for weight in model(seed).graph.initializer)
        (tmp_path / folder / "model.onnx.data").write_bytes(weights)
        given = ModelProto.FromString(paths[0].read_bytes()) if rebuilt else template
        onnxsmith.save(given, target := tmp_path / folder / "model.onnx")
        assert loaded(target).graph == model(seed).graph


def test_the_data_of_a_deleted_model_is_neither_used_nor_replaced(tmp_path, paths):
    bare = load_bare(paths[0])
    (target := save_external(tmp_path / "out" / "model.onnx", 2)).unlink()
    before = contents(target.parent)
    onnxsmith.save(bare, target)
    assert loaded(target) == model(0)
    assert contents(target.parent).items() >= before.items()


@pytest.mark.parametrize("dropped", [None, 0, 1])
def test_the_old_data_file_can_be_copied_after_the_save(tmp_path, dropped):
    expected = model(count=1001)
    onnx.save(onnx.load_from_string(expected.SerializeToString()), tmp_path / "model.onnx", **UNALIGNED)
    bare = load_bare(tmp_path / "model.onnx")
    for given in (bare, expected):
        given.graph.initializer.reverse()
        if dropped is not None:
            del given.graph.initializer[dropped]
    (target := tmp_path / "out" / "model.onnx").parent.mkdir()
    onnxsmith.save(bare, target)
    assert loaded(target) == expected
    shutil.copy(tmp_path / "model.onnx.data", target.parent)
    assert loaded(target) == expected


def test_weights_that_follow_leave_large_gaps_behind(tmp_path, paths):
    bare, expected = load_bare(paths[0]), model(0)
    del bare.graph.initializer[0], expected.graph.initializer[0]
    onnxsmith.save(bare, target := tmp_path / "model.onnx")
    assert (tmp_path / "model.onnx.1.data").stat().st_size == 4 * SIZE
    shutil.copy(paths[0].with_name("model.onnx.data"), tmp_path)
    assert loaded(target) == expected


def test_emptied_raw_data_is_no_edit(paths):
    emptied = load_bare(paths[0])
    for weight in emptied.graph.initializer:
        weight.raw_data = b""
    bare = load_bare(write(paths[0], emptied))
    onnxsmith.convert_model_to_external_data(bare, size_threshold=0)
    onnxsmith.write_external_data_tensors(bare, paths[0].parent)
    onnxsmith.save(bare, paths[0])
    assert loaded(paths[0]) == model(0)
    onnxsmith.load_external_data_for_model(bare, paths[0].parent)
    assert bare == onnxsmith.load(paths[0])


def test_weights_follow_into_a_model_made_from_two(tmp_path, paths):
    merged = model(names=[])
    for prefix, path in zip("xy", paths, strict=True):
        source = load_bare(path)
        merged.graph.initializer.append(source.graph.initializer[0])
        merged.graph.initializer[-1].name = prefix
    onnxsmith.save(merged, tmp_path / "merged.onnx")
    weights = [weight.raw_data for weight in loaded(tmp_path / "merged.onnx").graph.initializer]
    assert weights == [values([seed, 0]).tobytes() for seed in (0, 1)]


def test_stale_references_are_refused(paths):
    bare = load_bare(paths[0])
    save_external(paths[0], 2)
    with pytest.raises(ExternalDataError, match="has changed"):
        onnxsmith.save(bare, paths[0])
    with pytest.raises(ExternalDataError, match="has changed"):
        onnxsmith.load_external_data_for_model(bare, paths[0].parent)
    assert loaded(paths[0]) == model(2)


@pytest.mark.parametrize("name", ["model.onnx", "new.onnx"])
def test_one_weight_can_be_edited(paths, name):
    bare, expected = load_bare(paths[0]), model(0)
    bare.graph.initializer[0].raw_data = expected.graph.initializer[0].raw_data = values(9).tobytes()
    onnxsmith.save(bare, target := paths[0].with_name(name))
    assert loaded(target) == expected
    assert name == "model.onnx" or loaded(paths[0]) == model(0)


def test_its_graph_can_be_edited_where_the_data_was_never_fetched(paths):
    paths[0].with_name("model.onnx.data").unlink()
    before = paths[0].read_bytes()
    onnxsmith.save(load_bare(paths[0]), paths[0])
    assert paths[0].read_bytes() == before


def test_it_cannot_be_saved_over_its_own_data(paths):
    with pytest.raises(ExternalDataError, match="data file"):
        onnxsmith.save(load_bare(paths[0]), paths[0].with_name("model.onnx.data"))
    assert loaded(paths[0]) == model(0)


def test_it_can_be_saved_again_after_its_own_save_replaced_the_data(paths):
    bare, expected = load_bare(paths[0]), model(0)
    for count in (20_000, 100):
        for given in (bare, expected):
            given.graph.initializer.insert(0, tensor(str(count), count=count))
        onnxsmith.save(bare, paths[0], save_as_external_data=True)
        assert loaded(paths[0]) == expected


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("linked_data", [True, False])
def test_weights_follow_from_a_link_to_a_plain_file_beside_it(tmp_path, paths, linked_data):
    (tmp_path / "model.onnx").symlink_to(paths[0])
    if linked_data:
        (tmp_path / "model.onnx.data").symlink_to(paths[0].with_name("model.onnx.data"))
    onnxsmith.save(load_bare(tmp_path / "model.onnx"), tmp_path / "new.onnx")
    assert loaded(tmp_path / "new.onnx") == loaded(tmp_path / "model.onnx") == model(0)


def test_a_graph_whose_weights_were_never_fetched_can_be_rewritten(paths):
    path, other = paths[0], paths[0].with_name("inferred.onnx")
    data = path.with_name("model.onnx.data")
    aside = data.rename(path.with_name("aside"))
    onnxsmith.shape_inference.infer_shapes_path(path, other)
    with onnxsmith.open_model(path) as opened:
        opened.proto.doc_string = "edited"
        opened.save(path)
        with pytest.raises(ExternalDataError, match="missing"):
            opened.save(paths[1])
    aside.rename(data)
    assert loaded(path).doc_string == "edited"
    assert loaded(other).graph.initializer == loaded(path).graph.initializer == model(0).graph.initializer
