"""Starts the flows: on onnx, or under the alias in an environment that has everything but onnx."""

import os
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

from alias.flows import FLOWS
from support import real_model
from support.architectures import ARCHITECTURES, exported
from support.models import cached_file

# Olive sends a first event before it reads its own switch, but none where `CI` is set.
NO_TELEMETRY = ("CI", "OLIVE_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")

TINY = {"optimum-decoder": "llama", "optimum-whisper": "whisper", "optimum-t5-O2": "t5"}
PUBLIC = {"optimum-whisper": "openai/whisper-tiny", "optimum-t5-O2": "google-t5/t5-small"}
WITHOUT_SOURCE = [*(flow for flow in FLOWS if flow.startswith("torch")), "skl2onnx"]
ON_ENCODERS = [flow for flow in FLOWS if flow not in (*TINY, *WITHOUT_SOURCE)]


def without_onnx(folder):
    """Make an environment with links to all installed packages but onnx, and return its Python."""
    venv.create(folder, symlinks=True)
    installed = Path(sysconfig.get_path("purelib"))
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    of_onnx = {file.parts[0] for file in metadata.files("onnx")}
    for entry in installed.iterdir():
        if entry.name not in of_onnx:
            (packages / entry.name).symlink_to(entry)
    return Path(sysconfig.get_path("scripts", vars={"base": folder})) / "python"


def checkpoint(name):
    """A folder that holds a tiny model of transformers, with random weights."""

    def write(path):
        import torch
        import transformers

        torch.manual_seed(0)
        model_class = getattr(transformers, ARCHITECTURES[name].model_class)
        # optimum always feeds Whisper 3,000 frames.
        config = ARCHITECTURES[name].config | ({"max_source_positions": 1500} if name == "whisper" else {})
        model_class(model_class.config_class(**config)).save_pretrained(path)

    return cached_file(f"{name}-checkpoint", write)


def source_of(name):
    """What a flow is given for the name of a model: a file, a folder, or a name on the hub."""
    if name is None or name in PUBLIC.values():
        return name
    if name in TINY.values():
        return checkpoint(name)
    return real_model(name) if name == "minilm" else exported(name)


def run_flow(flow, source, folder, python_without_onnx=None):
    """Run a flow in a new process that writes to `folder`: under the alias if given a Python, and else on onnx."""
    launcher = [python_without_onnx, "-m", "onnxsmith", "run"] if python_without_onnx else [sys.executable]
    arguments = [flow, folder / "model.onnx", *([source] if source else [])]
    folder.mkdir(exist_ok=True)
    result = subprocess.run(
        [*launcher, Path(__file__).with_name("flows.py"), *arguments],
        cwd=folder,
        env={**os.environ, **dict.fromkeys(NO_TELEMETRY, "1"), "PYTHONDONTWRITEBYTECODE": ""},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.split()[-1] == ("onnxsmith" if python_without_onnx else "onnx")
    return result
