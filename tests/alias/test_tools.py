"""Real tools give under the alias what they give on onnx. Run by `nox -s tools`."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest

from alias.tool_runs import TOOLS
from support import ROOT
from support.runtime import runtime_session

pytestmark = pytest.mark.tools

ON_MINILM = {"quantize", "slim", "graphsurgeon", "ir_round_trip"}


def made_by(tool, package, folder):
    launcher = ["-m", "onnxsmith", "run"] if package == "onnxsmith" else []
    output = folder / f"{package}.onnx"
    command = [sys.executable, *launcher, Path(__file__).with_name("tool_runs.py"), tool, output]
    result = subprocess.run(
        command, env={**os.environ, "PYTHONPATH": str(ROOT / "tests")}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.split()[-1] == package
    return output


def outline(path):
    model = onnx.load(path, load_external_data=False)
    return Counter(node.op_type for node in model.graph.node), {o.domain: o.version for o in model.opset_import}


def outputs(path):
    session, random = runtime_session(path), np.random.default_rng(0)
    feeds = {}
    for value in session.get_inputs():
        shape = [size if isinstance(size, int) else 3 for size in value.shape]
        feeds[value.name] = (
            random.integers(0, 2, shape) if "int64" in value.type else random.random(shape, np.float32) * 5
        )
    return session.run(None, feeds)


@pytest.mark.parametrize(
    "tool", [pytest.param(tool, marks=pytest.mark.models) if tool in ON_MINILM else tool for tool in TOOLS]
)
def test_a_tool_makes_the_same_model_under_the_alias(tool, tmp_path):
    ours, theirs = (made_by(tool, package, tmp_path) for package in ("onnxsmith", "onnx"))
    assert outline(ours) == outline(theirs)
    for found, expected in zip(outputs(ours), outputs(theirs), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-6)
