"""Real tools from start to end: under the alias with no onnx installed, and on onnx."""

import os
import shutil
import tempfile
from pathlib import Path

from alias.flows import FLOWS
from alias.launching import TINY, WITHOUT_SOURCE, run_flow, source_of, without_onnx

COLUMNS = ("flow", "input", "CPU seconds under the alias", "on onnx", "ratio")
ROUNDS = 4


def cpu_seconds(flow, source, folder, python):
    """Of the whole process, its imports included."""
    before = os.times()
    run_flow(flow, source, folder, python)
    after = os.times()
    shutil.rmtree(folder)
    return after.children_user + after.children_system - before.children_user - before.children_system


def row(flow, folder, python):
    name = None if flow in WITHOUT_SOURCE else TINY.get(flow, "minilm")
    source = source_of(name)
    rounds = [[cpu_seconds(flow, source, folder, side) for side in (python, None)] for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    return [flow, name or "", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.2f}x"]


def rows():
    with tempfile.TemporaryDirectory() as name:
        python = without_onnx(Path(name, "environment"))
        for flow in FLOWS:
            yield row(flow, Path(name, "output"), python)
