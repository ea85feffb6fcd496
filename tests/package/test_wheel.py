"""The package as users install it: outside the checkout, with no onnx. Run by `nox -s wheel`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, real_model

pytestmark = pytest.mark.wheel

OLDEST = ["protobuf==4.25.1", "numpy==1.26.*", "ml_dtypes==0.5.1", "rich==13.0.0"]

USE = """
import importlib.util, pathlib, sys, onnxsmith
assert importlib.util.find_spec("onnx") is None and sys.prefix in onnxsmith.__file__
model = onnxsmith.load(sys.argv[1])
onnxsmith.checker.check_model(model, full_check=True)
onnxsmith.save(model, "copy.onnx")
assert pathlib.Path("copy.onnx").read_bytes() == pathlib.Path(sys.argv[1]).read_bytes()
assert onnxsmith.numpy_helper.to_array(model.graph.initializer[0]).size
"""

DOMAIN = """
domain: acme
Twice:
  doc: Doubles.
  since: 1
  inputs: {X: {type: float, doc: Values.}}
  outputs: {Y: {type: float, doc: Doubled values.}}
  shape: same_as(X)
"""


def run(*command, cwd, code=0):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == code, result.stderr
    return result.stdout + result.stderr


def uv(*arguments, cwd):
    return run(sys.executable, "-m", "uv", *arguments, cwd=cwd)


def install(folder, python, *requirements):
    uv("venv", "--python", python, "--allow-existing", "env", cwd=folder)
    uv("pip", "install", "--python", "env", *requirements, cwd=folder)
    return folder / "env" / Path(sys.executable).parent.name


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--out-dir", folder, cwd=ROOT)
    [built] = folder.glob("*-py3-none-any.whl")
    return built


@pytest.mark.models
@pytest.mark.parametrize(("python", "pins"), [("3.10", OLDEST), ("3.10", []), ("3.13", OLDEST[:1]), ("3.13", [])])
def test_loads_and_saves(wheel, tmp_path, python, pins):
    run(install(tmp_path, python, wheel, *pins) / "python", "-c", USE, real_model("minilm"), cwd=tmp_path)


@pytest.mark.models
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_every_command_works_once_installed(wheel, tmp_path, origin):
    source = wheel.as_uri() if origin == "wheel" else f"git+{ROOT.as_uri()}"
    scripts, model = install(tmp_path, sys.executable, f"onnxsmith @ {source}"), real_model("minilm")

    def cli(*words, code=0):
        return run(scripts / "onnxsmith", *words, cwd=tmp_path, code=code)

    assert "following ONNX" in cli("--version")
    assert json.loads(cli("info", model, "--json"))["nodes"] == 637
    assert "no problems" in cli("check", model, "--full")
    cli("convert", model, "m.onnxtxt", "--external-data")
    assert cli("diff", model, "m.onnxtxt") == "No differences\n"
    assert "Conv-22" in cli("op", "Conv")
    cli("draw", model, "-o", "g.svg")
    assert "sequence_length" in (tmp_path / "g.svg").read_text()
    cli("extract", model, "part.onnx", "--inputs", "attention_mask", "--outputs", "/Mul_output_0")
    assert "no problems" in cli("check", "part.onnx")

    (tmp_path / "acme.yaml").write_text(DOMAIN)
    assert "[generate]" in cli("generate", "acme.yaml", "-o", "acme_ops", code=2)
    install(tmp_path, sys.executable, f"onnxsmith[generate] @ {source}")
    cli("generate", "acme.yaml", "-o", "acme_ops")
    (tmp_path / "use.py").write_text("import onnx, acme_ops; print(onnx.defs.get_schema('Twice', 'acme').doc)")
    assert cli("run", "use.py") == "Doubles.\n"
