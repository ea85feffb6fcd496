"""Tools that read and write data files keep each model's weights under the alias. Run by `nox -s tools`."""

import os
import subprocess
import sys

import pytest

from alias import data_file_flows

pytestmark = pytest.mark.tools

# Olive sends a heartbeat before it looks at its own switch, but nothing where it sees CI.
SETTINGS = {"CI": "1", "OLIVE_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1", "FORCE_ONNX_EXTERNAL_DATA": "1"}


@pytest.mark.parametrize("flow", data_file_flows.FLOWS)
def test_a_tool_writes_the_right_weights_under_the_alias(flow, tmp_path):
    command = [sys.executable, "-m", "onnxsmith", "run", data_file_flows.__file__, flow, tmp_path]
    result = subprocess.run(command, env={**os.environ, **SETTINGS}, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.split()[-1] == "onnxsmith"
