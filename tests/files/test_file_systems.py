"""Saving and loading on what real machines have: caches, mounts, locks, descriptors and crowded folders."""

import errno
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import types
from contextlib import contextmanager
from pathlib import Path

import onnx
import pytest

import onnxsmith
from files.samples import (
    contents,
    export,
    graph_for,
    in_another_process,
    load_bare,
    loaded,
    model,
    names,
    referring,
    run,
    save_external,
    tensor,
    values,
    write,
)
from onnxsmith import ExternalDataError, FileChangedError, open_model
from onnxsmith._files import locking, replacing, source
from onnxsmith.numpy_helper import to_array

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, users and locks")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/fd and mounts")
EXTERNAL = {"save_as_external_data": True}
layouts = pytest.mark.parametrize("options", [{}, EXTERNAL], ids=["inline", "external"])
NOBODY = 65534


def download(cache, revision, name, content, shared):
    """File `content` in the cache as huggingface_hub does once it has fetched it."""
    from huggingface_hub import file_download
    from huggingface_hub.utils import _shared_blobs

    storage = cache / file_download.repo_folder_name(repo_id="org/model", repo_type="model")
    etag = hashlib.sha256(content).hexdigest()
    blob, pointer = storage / "blobs" / etag, file_download._get_pointer_path(str(storage), revision, name)
    for folder in (blob.parent, os.path.dirname(pointer)):
        os.makedirs(folder, exist_ok=True)
    if not blob.exists():
        blob.write_bytes(content)
        if shared:
            place = {"blob_path": str(blob), "xet_hash": etag[::-1], "cache_dir": cache}
            assert _shared_blobs.publish_blob_to_shared_store(**place, expected_size=len(content))
    file_download._create_symlink(str(blob), pointer)
    return Path(pointer)


@pytest.fixture(params=[(False, False), (False, True), (True, True)], ids=["own blobs", "shared data", "both shared"])
def revisions(tmp_path, request):
    """Two revisions with one graph and different weights."""
    paths = []
    for seed in (0, 1):
        data = b"".join(weight.raw_data for weight in model(seed).graph.initializer)
        graph = graph_for(0).SerializeToString()
        paths.append(download(tmp_path / "hub", str(seed) * 40, "onnx/model.onnx", graph, request.param[0]))
        download(tmp_path / "hub", str(seed) * 40, "onnx/w.bin", data, request.param[1])
    return paths


@posix
def test_the_hugging_face_cache_is_read(revisions):
    path, expected = revisions[1], values([1, 0]).tobytes()
    assert loaded(path).graph == model(1).graph
    onnxsmith.checker.check_model(onnxsmith.shape_inference.infer_shapes(load_bare(path)))
    assert [problem.code for problem in onnxsmith.checker.find_problems(path) if "external" in problem.code] == []
    with open_model(path) as opened:
        assert opened.weights["a"].tobytes() == expected
    for given in (load_bare(path), graph_for(0)):
        assert to_array(given.graph.initializer[0], path.parent).tobytes() == expected


@posix
def test_a_link_from_the_cache_to_any_other_place_is_refused(tmp_path, revisions):
    blob = revisions[0].with_name("w.bin").resolve()
    blob.rename(tmp_path / "secret")
    blob.symlink_to(tmp_path / "secret")
    with pytest.raises(ExternalDataError, match="outside"):
        onnxsmith.load(revisions[0])


@posix
@pytest.mark.parametrize("way", ["inline", "external", "same location", "bare", "open"])
def test_a_save_in_one_revision_leaves_the_other_and_the_blobs(tmp_path, revisions, way):
    path, other = revisions
    blobs = {file: file.read_bytes() for file in tmp_path.rglob("blobs/**/*") if file.is_file()}
    with open_model(path) as opened:
        given = {"bare": load_bare(path), "open": opened.proto}.get(way, loaded(path))
        given.doc_string = "edited"
        options = {"external": EXTERNAL, "same location": {**EXTERNAL, "location": "w.bin"}}.get(way, {})
        onnxsmith.save(given, path, **options)
    assert (loaded(path).doc_string, loaded(path).graph) == ("edited", model(0).graph)
    assert (loaded(other).doc_string, loaded(other).graph) == ("seed 0", model(1).graph)
    assert {file: file.read_bytes() for file in tmp_path.rglob("blobs/**/*") if file.is_file()} == blobs
    assert all(file.is_symlink() or file.stat().st_mode & 0o200 for file in path.parent.iterdir())
    assert onnx.load(path).SerializeToString() == onnxsmith.load(path).SerializeToString()
    assert run(path).tobytes() == (values([0, 0]) + values([0, 1])).tobytes()


@pytest.mark.parametrize("name", ["model.onnx.data", "w.bin", "w.onnx"])
@pytest.mark.parametrize("options", [{}, EXTERNAL])
def test_a_model_is_not_saved_onto_a_neighbour_s_weights(tmp_path, name, options):
    path = save_external(tmp_path / "model.onnx", location=name)
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match=r"weights of model\.onnx"):
        onnxsmith.save(model(1), path.with_name(name), **options)
    assert contents(tmp_path) == before


def test_a_tensor_is_not_saved_onto_a_neighbour_s_weights(tmp_path):
    path = save_external(tmp_path / "model.onnx")
    with pytest.raises(FileExistsError, match=r"weights of model\.onnx"):
        onnxsmith.save_tensor(tensor("t"), tmp_path / "model.onnx.data")
    assert loaded(path) == model()


def without_privileges(folder, action):
    """Run `action` as a user whom modes bind, in a folder that all can reach."""

    def demoted():
        if os.geteuid() == 0:
            os.setuid(NOBODY)
        return action()

    folder.chmod(0o777)
    return in_another_process(demoted)


@pytest.fixture
def public():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Whatever is imported on first use must be, while the checkout can still be read.
        for _ in range(2):
            onnxsmith.save(load_bare(save_external(folder / "warm" / "model.onnx")), folder / "warm" / "copy.onnx")
        shutil.rmtree(folder / "warm")
        yield folder


@posix
def test_the_weights_of_a_neighbour_that_may_not_be_read_are_not_replaced(public):
    path = save_external(public / "model.onnx")
    shutil.copy(path, other := public / "other.onnx")
    for file in public.iterdir():
        file.chmod(0 if file == other else 0o666)
    with pytest.raises(FileExistsError, match=r"other\.onnx, which cannot be read"):
        without_privileges(public, lambda: save_external(path, 1, location="model.onnx.data"))
    without_privileges(public, lambda: save_external(path, 1))
    other.chmod(0o600)
    assert (loaded(path), loaded(other)) == (model(1), model(0))


@posix
def test_a_file_that_may_be_written_in_a_folder_that_may_not(public):
    (path := write(public / "in" / "model.onnx", model())).chmod(0o666)
    path.parent.chmod(0o555)
    without_privileges(public, lambda: onnxsmith.save(model(1), path))
    path.parent.chmod(0o755)
    assert (loaded(path), names(path.parent)) == (model(1), ["model.onnx"])


@linux
@pytest.mark.parametrize("make", [tempfile.TemporaryFile, tempfile.NamedTemporaryFile])
def test_every_save_to_a_descriptor_s_name_reaches_the_descriptor(tmp_path, make):
    with make(dir=tmp_path) as file:
        before = names(tmp_path)
        for given in (model(0), model(1, count=100)):
            onnxsmith.save(given, f"/dev/fd/{file.fileno()}")
            assert os.pread(file.fileno(), 1 << 20, 0) == given.SerializeToString()
        assert names(tmp_path) == before


@posix
def test_the_user_s_lock_on_the_folder_does_not_hold_a_save_up(tmp_path, monkeypatch):
    import fcntl

    monkeypatch.setattr(locking, "PATIENCE_SECONDS", 0)
    descriptor = os.open(tmp_path, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    assert loaded(save_external(tmp_path / "model.onnx")) == model()
    os.close(descriptor)


def test_a_save_gives_up_on_a_lock_that_is_never_released(tmp_path, monkeypatch):
    monkeypatch.setattr(locking, "PATIENCE_SECONDS", 0.01)
    path = save_external(tmp_path / "model.onnx")
    before = contents(tmp_path)
    with locking.locked(str(tmp_path)), pytest.raises(TimeoutError, match="another save"):
        save_external(path, 1)
    assert contents(tmp_path) == before


@contextmanager
def mounted(point, *command):
    """Mount something of the test's own at `point`, where the machine lets us."""
    if not shutil.which(command[0]) or subprocess.run([*command, point], capture_output=True).returncode:
        pytest.skip(f"{command[0]} cannot mount here")
    try:
        yield point
    finally:
        subprocess.run(["umount", "--lazy", point], check=True)


@contextmanager
def as_if_mounted(point, *_):
    """What a mount point answers, for machines that allow no mounts."""

    def refusing(call, code):
        def refuse(*paths):
            if str(point) in map(str, paths):
                raise OSError(code, os.strerror(code))
            call(*paths)

        return refuse

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", refusing(os.replace, errno.EBUSY))
        patch.setattr(os, "link", refusing(os.link, errno.EXDEV))
        yield point


mounts = pytest.mark.parametrize("mount", [as_if_mounted, pytest.param(mounted, marks=[linux, pytest.mark.heavy])])


@mounts
@pytest.mark.parametrize(
    ("options", "fixed"), [({}, "model.onnx"), (EXTERNAL, "model.onnx"), (EXTERNAL, "model.onnx.data")]
)
def test_a_file_that_is_a_mount_point_is_saved(tmp_path, mount, options, fixed):
    onnxsmith.save(model(), path := tmp_path / "model.onnx", **options)
    before = names(tmp_path)
    with mount(tmp_path / fixed, "mount", "--bind", tmp_path / fixed), open_model(path) as opened:
        onnxsmith.save(model(1), path, **options)
        assert loaded(path) == model(1)
        opened.save(path)
        assert (loaded(path), names(tmp_path)) == (model(0), before)


def test_a_failed_copy_into_a_mount_point_keeps_the_new_file(tmp_path, monkeypatch):
    def fill_the_disk(_, path):
        os.truncate(path, 10)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fill_the_disk)
    with (
        as_if_mounted(write(tmp_path / "model.onnx", model())) as path,
        pytest.raises(OSError, match="space") as caught,
    ):
        onnxsmith.save(model(1), path)
    [kept] = tmp_path.glob(".onnxsmith-*")
    assert kept.name in str(caught.value)
    assert loaded(kept) == model(1)


def test_a_failed_save_puts_back_the_files_that_it_overwrote(tmp_path, monkeypatch):
    path = save_external(tmp_path / "model.onnx")
    before, copy, failures = contents(tmp_path), shutil.copyfile, [OSError(errno.EIO, "injected")]

    def fail_once(original, target):
        if target.endswith(".data") and failures:
            os.truncate(target, 10)
            raise failures.pop()
        copy(original, target)

    monkeypatch.setattr(shutil, "copyfile", fail_once)
    with as_if_mounted(path), as_if_mounted(tmp_path / "model.onnx.data"), pytest.raises(OSError, match="injected"):
        save_external(path, 1)
    assert contents(tmp_path) == before


def test_a_file_system_without_links_owners_and_times(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    for name in ("link", "chmod", "chown", "utime"):
        monkeypatch.setattr(os, name, refuse, raising=False)
    for seed in (0, 1):
        assert loaded(save_external(tmp_path / "model.onnx", seed)) == model(seed)


@linux
@pytest.mark.heavy
def test_exfat_that_the_user_does_not_own(public):
    if not shutil.which("mkfs.exfat"):
        pytest.skip("needs exfatprogs")
    with open(image := public / "image", "wb") as file:
        file.truncate(1 << 24)
    subprocess.run(["mkfs.exfat", image], check=True, capture_output=True)
    (public / "drive").mkdir()
    with mounted(public / "drive", "mount", "-t", "exfat-fuse", "-o", "loop,allow_other,umask=0", image) as drive:
        for seed in (0, 1):
            without_privileges(public, lambda: save_external(drive / "model.onnx", seed))  # noqa: B023
        assert (loaded(drive / "model.onnx"), names(drive)) == (model(1), ["model.onnx", "model.onnx.data"])


def save_twice_while_open(path):
    with open_model(save_external(path)) as opened:
        for seed in (7, 8):
            opened.weights["a"] = values(seed)
            opened.save(path, location="model.onnx.data")
    assert to_array(loaded(path).graph.initializer[0]).tobytes() == values(8).tobytes()


@pytest.mark.parametrize("hidden", [".fuse_hidden0000000200000001", ".nfs000000000012d68700000001"])
def test_the_hidden_old_copy_of_an_open_model_is_no_neighbour(tmp_path, hidden):
    shutil.copy(save_external(tmp_path / "model.onnx"), tmp_path / hidden)
    save_twice_while_open(tmp_path / "model.onnx")


@linux
@pytest.mark.heavy
def test_an_open_model_is_saved_twice_on_fuse(tmp_path):
    for name in ("backing", "mounted"):
        (tmp_path / name).mkdir()
    with mounted(tmp_path / "mounted", "bindfs", tmp_path / "backing") as folder:
        save_twice_while_open(folder / "model.onnx")


@layouts
def test_a_path_from_mkstemp_is_saved(tmp_path, options):
    descriptor, name = tempfile.mkstemp(".onnx", dir=tmp_path)
    for seed in (0, 1):
        onnxsmith.save(model(seed), name, **options)
        assert loaded(name) == model(seed)
    os.close(descriptor)
    assert len(names(tmp_path)) == 1 + bool(options)


@layouts
def test_files_that_the_caller_has_open_for_reading_are_saved(tmp_path, options):
    onnxsmith.save(model(), path := tmp_path / "model.onnx", **options)
    before = names(tmp_path)
    with path.open("rb"), open(tmp_path / before[-1], "rb"):
        onnxsmith.save(model(1), path, **options)
    assert (loaded(path), names(tmp_path)) == (model(1), before)


def test_a_bare_model_is_saved_externally_in_place(tmp_path):
    path = save_external(tmp_path / "model.onnx")
    onnxsmith.save(load_bare(path), path, **EXTERNAL)
    assert (loaded(path), names(tmp_path)) == (model(), ["model.onnx", "model.onnx.data"])


@pytest.mark.parametrize("supported", [True, False])
def test_on_macos_the_drive_s_cache_is_flushed(monkeypatch, supported):
    calls = []

    def control(descriptor, command):
        calls.append(command)
        if not supported:
            raise OSError(errno.ENOTSUP, "not on this file system")

    monkeypatch.setitem(sys.modules, "fcntl", types.SimpleNamespace(fcntl=control, F_FULLFSYNC="full"))
    monkeypatch.setattr(replacing, "sys", types.SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("plain"))
    replacing.flush_to_disk(3)
    assert calls == (["full"] if supported else ["full", "plain"])


@pytest.mark.parametrize("read", [onnxsmith.load, load_bare, open_model])
def test_a_data_file_that_a_save_has_moved_aside_is_not_called_missing(tmp_path, monkeypatch, read):
    path = export(tmp_path / "model.onnx", 0)
    real = source._open_cautiously

    def open_after_a_save(name):
        monkeypatch.setattr(source, "_open_cautiously", real)
        onnxsmith.save(model(1), path)
        path.with_name("w.bin").unlink()
        return real(name)

    monkeypatch.setattr(source, "_open_cautiously", open_after_a_save)
    with pytest.raises(FileChangedError, match=r"model\.onnx changed"):
        read(path)


@pytest.fixture
def bytes_read(monkeypatch):
    """How much has been read of each file, by its name."""
    counts, read = {}, source.Source.read

    def counting(self, offset, length):
        name = os.path.basename(self.path)
        counts[name] = counts.get(name, 0) + length
        return read(self, offset, length)

    monkeypatch.setattr(source.Source, "read", counting)
    return counts


@pytest.mark.parametrize(
    ("name", "start", "filler"),
    [
        ("set.json", b"[", json.dumps({"location": "here"}).encode()),
        ("set.json", b'{"rows": [', json.dumps({"location": "here"}).encode()),
        ("frozen.pbtxt", b"# a comment\n", b'node { name: "location" }\n'),
        ("blob", b"\x08", b"\0"),
        ("blob", b"\x08", b"\x08"),
        ("blob.pb", b"\x08", bytes(range(256))),
    ],
    ids=str,
)
def test_little_is_read_of_a_neighbour_that_is_no_model(tmp_path, bytes_read, name, start, filler):
    (tmp_path / name).write_bytes(start + filler * (2_000_000 // len(filler)))
    for seed in (0, 1):
        save_external(tmp_path / "model.onnx", seed)
    assert 0 < bytes_read[name] < 100_000


def test_a_neighbour_is_read_once_until_it_changes(tmp_path, bytes_read):
    other = write(tmp_path / "other.onnx", model())
    for _ in range(2):
        save_external(tmp_path / "model.onnx")
    assert bytes_read.pop("other.onnx")
    save_external(tmp_path / "model.onnx")
    assert "other.onnx" not in bytes_read
    shutil.copyfile(tmp_path / "model.onnx", other)
    save_external(tmp_path / "model.onnx", 1)
    assert loaded(other) == model()


def test_a_file_s_checksum_is_worked_out_once_until_it_changes(tmp_path, bytes_read):
    (data := tmp_path / "w.bin").write_bytes(content := os.urandom(1 << 20))
    weight = referring("w.bin", checksum=hashlib.sha1(content).hexdigest()).graph.initializer[0]
    for _ in range(10):
        to_array(weight, tmp_path)
    assert bytes_read["w.bin"] < 2 * len(content)
    data.write_bytes(content[1:])
    with pytest.raises(ExternalDataError, match="checksum"):
        to_array(weight, tmp_path)


@pytest.mark.parametrize("location", ["w.bin/", "w.bin\\", "w.bin/.", "w.bin/x/..", "...", ".. /w.bin", "a/. .", " "])
def test_a_location_that_windows_reads_as_a_folder_or_as_outside_is_refused(tmp_path, location):
    path = export(tmp_path / "model.onnx", 0)
    before = contents(tmp_path)
    with pytest.raises(ExternalDataError, match="location"):
        save_external(path, location=location)
    assert contents(tmp_path) == before
    with pytest.raises(ExternalDataError, match="location"):
        onnxsmith.load(write(path, referring(location)))


@pytest.mark.parametrize("location", ["NUL", "con.bin", "aux/w.bin"])
def test_no_data_file_gets_the_name_of_a_windows_device(tmp_path, location):
    with pytest.raises(ExternalDataError, match="location"):
        save_external(tmp_path / "model.onnx", location=location)
    assert not names(tmp_path)
