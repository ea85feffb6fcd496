"""Two fine-tunes with the same references: a tensor keeps the values that it had at its load, or the call raises."""

import copy
import gc
import io
import os
import pickle
import shutil
import tracemalloc

import onnx
import pytest

import onnxsmith
from files.samples import (
    SIZE,
    contents,
    export,
    graph_for,
    in_another_process,
    load_bare,
    loaded,
    model,
    names,
    run,
    save_external,
    tensor,
    values,
    write,
)
from onnxsmith import ExternalDataError, FileChangedError, ModelProto, TensorProto, helper
from onnxsmith._files import stamps
from onnxsmith.numpy_helper import to_array

BOTH_WAYS_ON = "save_as_external_data=True.*forget_origins"


@pytest.fixture
def a(tmp_path):
    return export(tmp_path / "a" / "m.onnx", 0)


@pytest.fixture
def b(tmp_path):
    return export(tmp_path / "b" / "m.onnx", 1)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "m.onnx"


def weights(given):
    return [weight.raw_data for weight in (given if isinstance(given, ModelProto) else loaded(given)).graph.initializer]


def data_of(path):
    return path.with_name("w.bin")


def test_a_model_that_was_copied_in_is_neither_used_nor_replaced(a, b, out):
    bare = load_bare(a)
    shutil.copytree(b.parent, out.parent, dirs_exist_ok=True)
    with pytest.raises(ExternalDataError, match=BOTH_WAYS_ON):
        onnxsmith.save(bare, out)
    onnxsmith.save(bare, other := out.with_name("a.onnx"))
    assert (loaded(other), loaded(out)) == (model(0), model(1))


COPIES = {
    "make_model": lambda bare: helper.make_model(bare.graph),
    "pickle": lambda bare: pickle.loads(pickle.dumps(bare)),
    "copy": copy.copy,
    "bytes": lambda bare: bare.SerializeToString(),
    "onnx": lambda bare: onnx.ModelProto.FromString(bare.SerializeToString()),
    "inference": onnxsmith.shape_inference.infer_shapes,
}


@pytest.mark.parametrize("name", ["m.onnx", "new.onnx"])
@pytest.mark.parametrize("way", COPIES)
def test_a_copy_keeps_its_weights_in_the_other_s_folder(a, b, way, name):
    first, _second = load_bare(a), load_bare(b)
    onnxsmith.save(COPIES[way](first), b.with_name(name))
    assert weights(b.with_name(name)) == weights(model(0))
    assert name == "m.onnx" or loaded(b) == model(1)


def test_a_second_model_replaces_the_output_of_the_first(a, b, out):
    first, second = load_bare(a), load_bare(b)
    onnxsmith.save(first, out)
    onnxsmith.save(helper.make_model(second.graph), out)
    assert weights(out) == weights(model(1))


def clear_and_merge(target, source):
    target.Clear()
    target.MergeFrom(source)


def deserialize(target, source):
    onnxsmith.serialization.registry.get("protobuf").deserialize_proto(source.SerializeToString(), target)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(
    ("move", "seeds"),
    [
        (lambda target, source: target.graph.initializer[1].CopyFrom(source.graph.initializer[1]), (0, 1)),
        (lambda target, source: target.graph.CopyFrom(source.graph), (1, 1)),
        (clear_and_merge, (1, 1)),
        (deserialize, (1, 1)),
    ],
)
def test_tensors_that_move_between_models_keep_their_values(a, b, out, move, seeds, in_place):
    move(mixed := load_bare(a), load_bare(b))
    expected = [values([seed, index]).tobytes() for index, seed in enumerate(seeds)]
    for _ in range(2):
        onnxsmith.save(mixed, target := a if in_place else out)
        assert weights(target) == [to_array(weight).tobytes() for weight in mixed.graph.initializer] == expected


def test_references_to_two_files_of_one_name_go_to_a_stream_with_their_data(a, b):
    mixed = load_bare(a)
    mixed.graph.initializer[1].CopyFrom(load_bare(b).graph.initializer[1])
    onnxsmith.save(mixed, stream := io.BytesIO())
    assert weights(ModelProto.FromString(stream.getvalue())) == [values([0, 0]).tobytes(), values([1, 1]).tobytes()]


def test_a_worker_s_model_is_saved_beside_its_data_and_nowhere_else(a, b, out):
    bare = in_another_process(load_bare, a)
    onnxsmith.save(load_bare(b), out)
    with pytest.raises(ExternalDataError, match=r"another process.*forget_origins"):
        onnxsmith.save(bare, out)
    onnxsmith.save(bare, a.with_name("new.onnx"))
    assert (loaded(out), loaded(a.with_name("new.onnx"))) == (model(1), model(0))


def test_after_a_repack_in_place_a_tensor_reads_its_own_values_or_raises(a):
    bare = load_bare(a)
    dropped = copy.copy(bare.graph.initializer[0])
    del bare.graph.initializer[0]
    onnxsmith.save(bare, a, save_as_external_data=True, location="w.bin")
    assert data_of(a).stat().st_size == 4 * SIZE
    assert to_array(bare.graph.initializer[0], a.parent).tobytes() == values([0, 1]).tobytes()
    with pytest.raises(ExternalDataError, match="has changed"):
        to_array(dropped, a.parent)


def test_tensors_that_a_save_in_place_took_inline_can_be_saved_again(a):
    bare = load_bare(a)
    bare.graph.initializer.append(tensor("large", count=2 * SIZE))
    for _ in range(2):
        onnxsmith.save(bare, a, save_as_external_data=True, location="w.bin", size_threshold=5 * SIZE)
        assert weights(a)[:2] == weights(model(0))


def test_a_save_in_place_moves_no_tensor_that_has_no_stamp(a):
    rebuilt = graph_for(0)
    rebuilt.graph.initializer.insert(0, tensor("new", 7))
    for _ in range(2):
        onnxsmith.save(rebuilt, a, save_as_external_data=True, location="w.bin")
        assert weights(a) == [values(7).tobytes(), *weights(model(0))]


def test_a_graph_is_never_saved_over_the_weights_of_a_later_export(a, out):
    onnxsmith.save(bare := load_bare(a), a.with_name("second.onnx"))
    export(a, 2)
    with pytest.raises(ExternalDataError, match=r"has changed.*forget_origins"):
        onnxsmith.save(bare, out)
    assert not names(out.parent)


def test_files_with_one_inode_size_and_time_are_told_apart(a, out):
    os.utime(data_of(a), (0, 0))
    bare = load_bare(a)
    os.utime(data_of(export(a, 1)), (0, 0))
    with pytest.raises(ExternalDataError, match="has changed"):
        onnxsmith.save(bare, out)


def test_a_merged_model_is_not_loaded_from_one_folder(a, b, tmp_path):
    merged = load_bare(a)
    merged.graph.initializer.extend(load_bare(b).graph.initializer)
    before = merged.SerializeToString()
    with pytest.raises(ExternalDataError, match=r"other values.*forget_origins"):
        onnxsmith.load_external_data_for_model(merged, a.parent)
    assert merged.SerializeToString() == before
    onnxsmith.load_external_data_for_model(merged, tmp_path)
    assert weights(merged) == weights(model(0)) + weights(model(1))


def test_a_save_that_keeps_its_references_notices_a_full_save_meanwhile(a):
    def replace_both(done, total):
        if done == total:
            onnxsmith.save(model(1), a, save_as_external_data=True, location="w.bin")

    with pytest.raises(FileChangedError, match=r"w\.bin was replaced"):
        onnxsmith.save(load_bare(a), a, progress=replace_both)
    assert (loaded(a), names(a.parent)) == (model(1), ["m.onnx", "w.bin"])


def test_a_full_save_notices_a_model_that_has_come_to_share_its_data_file(a):
    def share(done, total):
        if done == total:
            onnxsmith.save(load_bare(a), a.with_name("second.onnx"))

    with pytest.raises(FileExistsError, match=r"second\.onnx"):
        onnxsmith.save(model(1), a, save_as_external_data=True, location="w.bin", progress=share)
    assert loaded(a) == loaded(a.with_name("second.onnx")) == model(0)


@pytest.mark.parametrize("earlier_output", [False, True])
def test_a_file_that_the_user_wrote_is_an_error_that_names_both_ways_on(a, b, out, earlier_output):
    bare = load_bare(a)
    if earlier_output:
        onnxsmith.save(bare, out)
    shutil.copyfile(data_of(b), data_of(out))
    before = contents(out.parent)
    with pytest.raises(ExternalDataError, match=BOTH_WAYS_ON):
        onnxsmith.save(bare, out)
    assert contents(out.parent) == before
    onnxsmith.save(bare, out, save_as_external_data=True)
    assert weights(out) == weights(model(0))
    onnxsmith.forget_origins(bare)
    onnxsmith.save(bare, out)
    assert weights(out) == weights(model(1))


def test_a_reference_that_was_pointed_elsewhere_means_the_file_beside_the_model(a, b, out):
    bare = load_bare(a)
    shutil.copyfile(data_of(b), out.with_name("other.bin"))
    for weight in bare.graph.initializer:
        weight.external_data[0].value = "other.bin"
    onnxsmith.save(bare, out)
    assert weights(out) == weights(model(1))


@pytest.mark.parametrize("is_tuned", [False, True])
def test_a_copy_whose_original_is_gone_counts_only_on_the_users_word(a, out, is_tuned):
    """A move to another file system looks like this, and so does a fine-tune that has the same time."""
    data = bytearray(data_of(a).read_bytes())
    data[1100] ^= is_tuned  # between the first two samples
    data_of(out).write_bytes(data)
    for path in (a, out):
        os.utime(data_of(path), ns=(0, 1_500_000_000))
    bare = load_bare(a)
    data_of(a).unlink()
    with pytest.raises(ExternalDataError, match=r"changed or gone.*another drive.*forget_origins"):
        onnxsmith.save(bare, out)
    assert contents(out.parent) == {"w.bin": data}
    onnxsmith.forget_origins(bare)
    onnxsmith.save(bare, out)
    assert (loaded(out) == model(0)) != is_tuned


@pytest.mark.parametrize("worker", [False, True])
def test_a_data_file_that_was_renamed_is_known_again(a, out, worker):
    bare = in_another_process(load_bare, a) if worker else load_bare(a)
    os.rename(data_of(a), data_of(out))
    onnxsmith.save(bare, out)
    assert contents(out.parent).keys() == {"m.onnx", "w.bin"}
    assert loaded(out) == model(0)


def test_a_tensor_that_is_saved_alone_takes_its_data_where_its_reference_would_not_lead_to_it(a, b, out):
    weight = load_bare(a).graph.initializer[1]
    for folder in (a.parent, b.parent, out.parent):
        onnxsmith.save_tensor(weight, folder / "t.pb")
        saved = onnxsmith.load_tensor(folder / "t.pb")
        assert to_array(saved, folder).tobytes() == weights(model(0))[1]
        assert saved.HasField("raw_data") == (folder != a.parent)
    data_of(a).unlink()
    with pytest.raises(ExternalDataError, match="changed or gone"):
        onnxsmith.save_tensor(weight, b.with_name("t.pb"))


def test_a_data_file_can_arrive_after_the_load(a, b, out, tmp_path):
    late = data_of(a).rename(tmp_path / "late")
    bare = load_bare(a)
    shutil.copyfile(late, data_of(out))
    onnxsmith.save(bare, out)
    late.rename(data_of(a))
    for target in (a, b.with_name("new.onnx")):
        onnxsmith.save(bare, target)
    assert loaded(out) == loaded(a) == loaded(b.with_name("new.onnx")) == model(0)


@pytest.mark.parametrize("format", ["protobuf", "json", "textproto", "onnxtxt"])
def test_no_writer_emits_a_stamp(a, format):
    bare, plain = load_bare(a), graph_for(0)
    for given in (bare, plain):
        given.training_info.add().algorithm.initializer.append(given.graph.initializer[0])
        given.graph.node.add(op_type="Constant").attribute.add(
            name="value", type="TENSOR", t=given.graph.initializer[0]
        )
        by_hand = given.graph.initializer[1]
        by_hand.ClearField("external_data")
        by_hand.ClearField("data_location")
        by_hand.raw_data = bytes(4 * SIZE)
    serializer = onnxsmith.serialization.registry.get(format)
    expected = serializer.serialize_proto(plain)
    onnxsmith.save(bare, stream := io.BytesIO(), format)
    onnxsmith.save(bare, a, format)
    assert serializer.serialize_proto(bare) == stream.getvalue() == a.read_bytes() == expected
    onnxsmith.save_tensor(bare.graph.initializer[0], stream := io.BytesIO())
    assert stream.getvalue() == plain.graph.initializer[0].SerializeToString()
    assert bare != plain


def test_a_stamp_holds_no_path_and_other_readers_accept_it(a, tmp_path):
    data = load_bare(a).SerializeToString()
    assert tmp_path.name.encode() not in data
    (by_hand := a.with_name("by_hand.onnx")).write_bytes(data)
    assert weights(ModelProto.FromString(onnx.load(by_hand).SerializeToString())) == weights(model(0))
    assert run(by_hand).tobytes() == (values([0, 0]) + values([0, 1])).tobytes()


def test_a_stamp_on_disk_is_ignored(a, b, out):
    write(b, load_bare(a))
    onnxsmith.save(load_bare(b), out)
    with onnxsmith.open_model(b) as opened, b.open("rb") as file:
        assert opened.weights["a"].tobytes() == values([1, 0]).tobytes()
        assert onnxsmith.load(io.BytesIO(file.read())) == graph_for(0)
    assert weights(out) == weights(b) == weights(model(1))
    assert stamps.TAG not in loaded(b).SerializeToString()
    stamped = write(out.with_name("t.pb"), load_bare(a).graph.initializer[0])
    assert onnxsmith.load_tensor(stamped) == graph_for(0).graph.initializer[0]


def test_fields_from_a_newer_version_outlast_the_stamp(a):
    newer = graph_for(0)
    weight = newer.graph.initializer[0]
    weight.MergeFromString(b"\xf8\x07\x01")
    weight.metadata_props.add(key="k").MergeFromString(b"\xf8\x07\x02")
    bare = load_bare(write(a, newer))
    onnxsmith.save(bare, a)
    onnxsmith.forget_origins(bare)
    assert a.read_bytes() == bare.SerializeToString() == newer.SerializeToString()


def test_stamps_disturb_neither_inference_nor_the_checker(a):
    bare, plain = load_bare(a), graph_for(0)
    for given in (bare, plain):
        given.graph.node.add(op_type="Constant", output=["c"]).attribute.add(
            name="value", type="TENSOR", t=given.graph.initializer[0]
        )
    inferred = onnxsmith.shape_inference.infer_shapes(bare)
    onnxsmith.checker.check_model(inferred, full_check=True)
    onnxsmith.forget_origins(inferred)
    assert inferred == onnxsmith.shape_inference.infer_shapes(plain)


def test_no_class_is_patched(a):
    before = dict(vars(ModelProto)), dict(vars(TensorProto))
    load_bare(a)
    assert (vars(ModelProto), vars(TensorProto)) == before
    assert "__del__" not in vars(ModelProto)


def test_bare_loads_leave_nothing_behind_for_each_tensor(tmp_path):
    many = model(names=[f"w{index}" for index in range(500)], count=4)
    onnxsmith.save(many, path := tmp_path / "m.onnx", save_as_external_data=True, size_threshold=0)
    load_bare(save_external(tmp_path / "warm.onnx"))
    tracemalloc.start()
    try:
        for _ in range(8):
            load_bare(path)
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 20_000
    finally:
        tracemalloc.stop()
