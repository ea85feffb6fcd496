"""Whatever a program loads, opens, edits and saves, in any order, each model on disk keeps its own weights."""

import copy
import os
import random
from collections import Counter
from contextlib import ExitStack

import pytest

import onnxsmith
from files.samples import contents, loaded, model, values
from onnxsmith import ExternalDataError

COUNT = 300
EXTERNAL = {"save_as_external_data": True}
LAYOUTS = [{}, {}, EXTERNAL, {**EXTERNAL, "location": "w.bin"}, {**EXTERNAL, "all_tensors_to_one_file": False}]


def play(seed, folder, cleanup):
    """Make random calls, check every model after each, and count how the saves ended."""
    rng = random.Random(seed)
    paths = [folder / place / name for place in ("a", "b") for name in ("m.onnx", "n.onnx")]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    on_disk, held, outcomes = {}, [], Counter()

    def save(given, expected, options):
        path, before = rng.choice(paths), contents(folder)
        try:
            onnxsmith.save(given, path, **options)
        except (ExternalDataError, FileExistsError) as error:
            outcomes[type(error)] += 1
            assert contents(folder) == before
        else:
            outcomes["saved"] += 1
            on_disk[path] = copy.deepcopy(expected)
        assert {path: loaded(path) for path in on_disk} == on_disk

    for step in range(40):
        action = rng.choice(["new", "load", "load", "open", "copy", "edit", "drop", "delete", *["save"] * 4])
        if action == "new" or not on_disk:
            save(fresh := model(step, count=COUNT), fresh, rng.choice(LAYOUTS[2:]))
        elif action == "delete":
            (path := rng.choice(list(on_disk))).unlink()
            del on_disk[path]
        elif action in ("load", "open") or not held:
            path = rng.choice(list(on_disk))
            if action == "open":
                given = cleanup.enter_context(onnxsmith.open_model(path)).proto
            else:
                given = onnxsmith.load(path, load_external_data=False)
            held.append((given, copy.deepcopy(on_disk[path])))
        elif action == "copy":
            held.append(copy.deepcopy(rng.choice(held)))
        elif action == "save":
            save(*rng.choice(held), rng.choice(LAYOUTS))
        else:
            for message in rng.choice(held):
                weights = message.graph.initializer
                if action == "edit":
                    weights[step % len(weights)].raw_data = values(step, COUNT).tobytes()
                elif len(weights) > 1:
                    del weights[step % 2]
    return outcomes


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 600), marks=pytest.mark.heavy)], ids=str)
def test_random_sequences_of_calls_lose_no_data(tmp_path, monkeypatch, seeds):
    monkeypatch.setattr(os, "fsync", os.fstat)
    outcomes = Counter()
    for seed in seeds:
        with ExitStack() as cleanup:
            outcomes += play(seed, tmp_path / str(seed), cleanup)
    assert outcomes["saved"] > 0.75 * outcomes.total()
