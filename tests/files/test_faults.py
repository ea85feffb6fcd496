"""A save that fails or is killed at any step leaves the old model or the new one, whole."""

import errno
import os
import shutil
import sys
from itertools import count

import pytest

import onnxsmith
from files.samples import contents, loaded, model, names, run, save_external, values, write
from support import ROOT
from support.schemas import run_python

VISIBLE_STEPS = {"chmod", "link", "replace", "unlink", "mkdir"}
STEPS = {*VISIBLE_STEPS, "open", "write", "flush"}
EXTERNAL = {"save_as_external_data": True}
EACH = {**EXTERNAL, "all_tensors_to_one_file": False}
CHANGES = {
    "inline": ({}, {}),
    "one data file": (EXTERNAL, EXTERNAL),
    "a file each": (EACH, EACH),
    "to a subfolder": ({}, {**EXTERNAL, "location": "sub/w.bin"}),
    "new": (None, EXTERNAL),
}


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", os.fstat)


def at_step(number, event, fault, action, steps=STEPS):
    """Call `fault` around the system call `number` of `action`. False if there are fewer."""
    seen = count()
    reached = []

    def watch(frame, kind, function):
        # Paths on Windows are handled with `str.replace`, which is no system call.
        is_step = kind == event and function.__name__ in steps and not isinstance(function.__self__, str)
        if is_step and next(seen) == number:
            reached.append(True)
            fault()

    sys.setprofile(watch)
    try:
        action()
    finally:
        sys.setprofile(None)
    return bool(reached)


def prepare(folder, options):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if options is not None:
        onnxsmith.save(model(0), folder / "model.onnx", **options)
    return folder / "model.onnx"


def refuse_links(*_):
    raise OSError(errno.EPERM, "no hard links here")


@pytest.mark.parametrize("links", [True, False], ids=["", "no hard links"])
@pytest.mark.parametrize(("event", "error"), [("c_call", OSError), ("c_return", KeyboardInterrupt)])
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_an_error_at_any_step_leaves_the_old_files_or_the_new(tmp_path, monkeypatch, change, event, error, links):
    old, new = CHANGES[change]
    if not links:
        monkeypatch.setattr(os, "link", refuse_links)

    def fail():
        raise error(errno.EIO, "injected")

    onnxsmith.save(model(1), path := prepare(tmp_path / "in", old), **new)
    after = contents(path.parent)
    failures = 0
    for step in count():
        before = contents(prepare(path.parent, old).parent)
        try:
            if not at_step(step, event, fail, lambda: onnxsmith.save(model(1), path, **new)):
                break
            assert loaded(path) == model(1)
        except error:
            failures += 1
            # An interrupt may come after the last step, or in the middle of tidying up.
            now = contents(path.parent)
            assert now == before or (error is KeyboardInterrupt and now.items() >= after.items()), step
    assert failures >= 3


def test_a_failed_way_back_leaves_the_new_model(tmp_path, monkeypatch):
    path = save_external(tmp_path / "model.onnx")
    replace, calls = os.replace, count()

    def failing_from_the_third(*paths):
        if next(calls) >= 2:
            raise OSError(errno.EIO, "injected")
        replace(*paths)

    monkeypatch.setattr(os, "replace", failing_from_the_third)
    with pytest.raises(OSError, match="injected"):
        save_external(path, 1)
    assert loaded(path) == model(1)


KILL_AT_EACH_STEP = """
import os, signal, sys, itertools, pathlib
sys.path.insert(0, {tests!r})
import onnxsmith
from files.samples import model
from files.test_faults import CHANGES, VISIBLE_STEPS, at_step, prepare

os.fsync = os.fstat
for change, (old, new) in CHANGES.items():
    for step in itertools.count():
        path = prepare(pathlib.Path({folder!r}) / f"{{change}} {{step}}", old)
        if not (child := os.fork()):
            kill = lambda: os.kill(os.getpid(), signal.SIGKILL)
            at_step(step, "c_call", kill, lambda: onnxsmith.save(model(1), path, **new), VISIBLE_STEPS)
            os._exit(0)
        if not os.waitpid(child, 0)[1]:
            break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_step_leaves_the_old_model_or_the_new(tmp_path):
    run_python(KILL_AT_EACH_STEP.format(tests=str(ROOT / "tests"), folder=str(tmp_path)))
    for change, (old, new) in CHANGES.items():
        seen = set()
        for folder in tmp_path.glob(f"{change} *"):
            path = folder / "model.onnx"
            found = loaded(path) if path.exists() else None
            assert found in (None if old is None else model(0), model(1))
            seen.add(found == model(1))
            if found == model(1):
                assert run(path).tobytes() == (values([1, 0]) + values([1, 1])).tobytes()
            onnxsmith.save(model(2), path, **new)
            assert loaded(path) == model(2)
        assert seen == {False, True}


@pytest.mark.parametrize("opened", [False, True])
def test_the_next_save_takes_a_model_off_its_temporary_files(tmp_path, opened):
    path = save_external(tmp_path / "model.onnx", location=".onnxsmith-0.tmp")
    if opened:
        with onnxsmith.open_model(path) as bridge:
            bridge.save(path)
    else:
        onnxsmith.save(onnxsmith.load(path, load_external_data=False), path)
    assert names(tmp_path) == ["model.onnx", "model.onnx.data"]
    assert loaded(path) == model()


def test_data_reaches_the_disk_before_it_replaces_anything(tmp_path, monkeypatch):
    path = save_external(tmp_path / "model.onnx")
    flushed, replace = set(), os.replace

    def replace_if_flushed(source, target):
        assert target.endswith(".tmp") or os.stat(source).st_ino in flushed
        replace(source, target)

    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(os, "replace", replace_if_flushed)
    assert loaded(save_external(path, 1)) == model(1)


@pytest.mark.parametrize("change", CHANGES)
def test_a_full_disk_leaves_the_old_files(tmp_path, change):
    resource = pytest.importorskip("resource")
    old, new = CHANGES[change]
    path = prepare(tmp_path / "in", old)
    before, limits = contents(path.parent), resource.getrlimit(resource.RLIMIT_FSIZE)
    wordy = model(1)
    wordy.doc_string = "x" * 200_000
    with onnxsmith.open_model(write(tmp_path / "source.onnx", model(1, count=400_000))) as streamed:
        for given, limit in ((model(1), 0), (model(1), 20_000), (wordy, 100_000), (streamed.proto, 1_000_000)):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limits[1]))
            try:
                with pytest.raises(OSError, match="File too large"):
                    onnxsmith.save(given, path, **new)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            assert contents(path.parent) == before


def test_a_progress_callback_can_cancel(tmp_path):
    path = save_external(tmp_path / "model.onnx")

    def cancel(done, total):
        if done == total:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        save_external(path, 1, progress=cancel)
    assert loaded(path) == model(0)
    assert names(tmp_path) == ["model.onnx", "model.onnx.data"]
