"""Whatever a program does with models and their files, in any order, each tensor keeps its values or a call raises."""

import copy
import os
import pickle
import random
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, suppress

import pytest

import onnxsmith
from files.samples import all_tensors, contents, in_another_process, load_bare, loaded, model, values
from onnxsmith import ExternalDataError, FileChangedError, ModelProto, helper
from onnxsmith.numpy_helper import to_array
from support import ROOT

COUNT = 300
EXTERNAL = {"save_as_external_data": True}
LAYOUTS = [{}, {}, {}, EXTERNAL, {**EXTERNAL, "location": "w.bin"}, {**EXTERNAL, "all_tensors_to_one_file": False}]
REFUSALS = ExternalDataError, FileExistsError, FileChangedError
REBUILDS = [
    copy.copy,
    copy.deepcopy,
    lambda given: pickle.loads(pickle.dumps(given)),
    lambda given: helper.make_model(given.graph),
    lambda given: ModelProto.FromString(given.SerializeToString()),
]


def weights_at(path):
    return [weight.raw_data for weight in loaded(path).graph.initializer]


def files_of(path):
    tensors = all_tensors(ModelProto.FromString(path.read_bytes()))
    return {path.name} | {entry.value for found in tensors for entry in found.external_data if entry.key == "location"}


class Game:
    """Random steps, beside an oracle: for each model in memory or on disk, the list of its tensors' bytes."""

    def __init__(self, seed, folder, cleanup):
        self.rng, self.folder, self.cleanup = random.Random(seed), folder, cleanup
        self.paths = [folder / place / name for place in ("a", "b") for name in ("m.onnx", "n.onnx")]
        for path in self.paths:
            path.parent.mkdir(parents=True, exist_ok=True)
        self.on_disk, self.held, self.outcomes = {}, [], Counter()

    def play(self):
        steps = [self.new, self.delete, self.copy_files, self.open, self.rebuild, self.move, self.edit, self.drop]
        steps += [self.load, self.load, self.read, self.fill, *[self.save] * 5]
        if hasattr(os, "fork"):
            steps += [self.load_in_a_worker, self.save_in_a_worker]
        for _ in range(40):
            (self.rng.choice(steps) if self.held and self.on_disk else self.load if self.on_disk else self.new)()
            assert {path: weights_at(path) for path in self.on_disk} == self.on_disk
        return self.outcomes

    def stored(self):
        return self.rng.choice(list(self.on_disk))

    def recent(self):
        return self.rng.choice(self.held[-4:])

    def hold(self, read):
        path = self.stored()
        self.held.append((read(path), list(self.on_disk[path])))

    def write(self, given, expected, options, call=lambda action: action()):
        path, before = self.rng.choice(self.paths), contents(self.folder)
        try:
            call(lambda: onnxsmith.save(given, path, **options))
        except REFUSALS:
            self.outcomes["refused"] += 1
            assert contents(self.folder) == before
        else:
            self.outcomes["saved"] += 1
            self.on_disk[path] = list(expected)

    def new(self):
        fresh = model(self.rng.getrandbits(32), count=COUNT)
        self.write(fresh, [weight.raw_data for weight in fresh.graph.initializer], self.rng.choice(LAYOUTS[3:]))

    def save(self):
        self.write(*self.recent(), self.rng.choice(LAYOUTS))

    def save_in_a_worker(self):
        self.write(*self.recent(), self.rng.choice(LAYOUTS), in_another_process)

    def load(self):
        self.hold(load_bare)

    def load_in_a_worker(self):
        self.hold(lambda path: in_another_process(load_bare, path))

    def open(self):
        self.hold(lambda path: self.cleanup.enter_context(onnxsmith.open_model(path)).proto)

    def delete(self):
        with suppress(PermissionError):  # Windows keeps an open model's file
            (path := self.stored()).unlink()
            del self.on_disk[path]

    def copy_files(self):
        """As `cp` or `mv` would bring a model to the other folder. What that does to models there is not our doing."""
        path = self.stored()
        folder = next(other.parent for other in self.paths if other.parent != path.parent)
        carry = self.rng.choice([shutil.copyfile, shutil.copy2, os.replace])
        if os.name == "nt" and carry is os.replace:
            return
        expected = self.on_disk[path]
        files = files_of(path)
        for other in list(self.on_disk):
            if files_of(other) & files and (other.parent == folder or carry is os.replace):
                del self.on_disk[other]
        for name in files:
            carry(path.with_name(name), folder / name)
        self.on_disk[folder / path.name] = expected

    def rebuild(self):
        given, expected = self.recent()
        self.held.append((self.rng.choice(REBUILDS)(given), list(expected)))

    def move(self):
        (target, ours), (source, theirs) = self.recent(), self.recent()
        to, of = self.rng.randrange(len(ours)), self.rng.randrange(len(theirs))
        if target is not source:
            target.graph.initializer[to].CopyFrom(source.graph.initializer[of])
            ours[to] = theirs[of]

    def edit(self):
        given, expected = self.recent()
        index = self.rng.randrange(len(expected))
        given.graph.initializer[index].raw_data = expected[index] = values(self.rng.getrandbits(32), COUNT).tobytes()

    def drop(self):
        given, expected = self.recent()
        if len(expected) > 1:
            del given.graph.initializer[index := self.rng.randrange(2)], expected[index]

    def read(self):
        given, expected = self.recent()
        folder = self.rng.choice([None, self.paths[0].parent, self.paths[-1].parent])
        try:
            assert [to_array(weight, folder).tobytes() for weight in given.graph.initializer] == expected
            self.outcomes["read"] += 1
        except REFUSALS:
            self.outcomes["not read"] += 1

    def fill(self):
        given, expected = self.recent()
        try:
            onnxsmith.load_external_data_for_model(given, self.rng.choice(self.paths).parent)
            assert [weight.raw_data for weight in given.graph.initializer] == expected
            self.outcomes["read"] += 1
        except REFUSALS:
            self.outcomes["not read"] += 1


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 1000), marks=pytest.mark.heavy)], ids=str)
def test_random_sequences_of_calls_lose_no_data(tmp_path, monkeypatch, seeds):
    monkeypatch.setattr(os, "fsync", os.fstat)
    outcomes = Counter()
    for seed in seeds:
        with ExitStack() as cleanup:
            outcomes += Game(seed, tmp_path / str(seed), cleanup).play()
        shutil.rmtree(tmp_path / str(seed))
    print(outcomes)
    assert outcomes["saved"] > 3 * outcomes["refused"]
    assert outcomes["read"] > outcomes["not read"]


RACE = """
import sys, time
import onnxsmith
from files.samples import load_bare, loaded, model

path, role, seconds = sys.argv[1:]
saves = loads = 0
deadline = time.monotonic() + float(seconds)
while time.monotonic() < deadline or not (saves and loads):
    try:
        if role == "whole":
            # The order of the weights, and so their offsets, differs between saves.
            given = model(saves)
            if saves % 2:
                given.graph.initializer.reverse()
            onnxsmith.save(given, path, save_as_external_data=True, location="w.bin")
        else:
            onnxsmith.save(load_bare(path), path)
        saves += 1
    except (onnxsmith.FileChangedError, onnxsmith.ExternalDataError):
        pass
    try:
        found = loaded(path)
    except onnxsmith.FileChangedError:
        continue
    expected = model(int(found.doc_string.split()[1]))
    assert sorted(found.graph.initializer, key=lambda weight: weight.name) == expected.graph.initializer[:]
    loads += 1
print(role, saves, "saves", loads, "loads")
"""


@pytest.mark.skipif(os.name == "nt", reason="a file that the other process reads is overwritten, not replaced")
@pytest.mark.parametrize("seconds", [0.5, pytest.param(60, marks=pytest.mark.heavy)])
def test_two_processes_that_save_and_load_one_path_never_see_a_mixed_model(tmp_path, seconds):
    onnxsmith.save(model(), path := tmp_path / "model.onnx", save_as_external_data=True, location="w.bin")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), *sys.path])}
    commands = [[sys.executable, "-c", RACE, path, role, str(seconds)] for role in ("whole", "graph")]
    racers = [subprocess.Popen(command, env=environment) for command in commands]
    assert [racer.wait() for racer in racers] == [0, 0]
    assert not list(tmp_path.glob(".*"))
