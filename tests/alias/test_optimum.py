"""optimum's exports, which check what they write and search the errors. Run by `nox -s tools`."""

import subprocess
import sys

import pytest

from support.runtime import runtime_session

pytestmark = [pytest.mark.tools, pytest.mark.models]


@pytest.mark.parametrize(
    "arguments", [["openai/whisper-tiny"], ["google-t5/t5-small", "--optimize", "O2"]], ids=" ".join
)
def test_optimum_exports_under_the_alias(arguments, tmp_path):
    launcher = [sys.executable, "-m", "onnxsmith", "run", "-m", "optimum.commands.optimum_cli"]
    result = subprocess.run([*launcher, "export", "onnx", tmp_path, "-m", *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert runtime_session(tmp_path / "encoder_model.onnx").get_outputs()[0].name == "last_hidden_state"
    assert runtime_session(tmp_path / "decoder_model_merged.onnx").get_outputs()[0].name == "logits"
