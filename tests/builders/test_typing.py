"""What mypy says of a user's program."""

import re
import subprocess
import sys

import pytest

from onnxsmith_codegen.user_domain import generate_domain
from support import ROOT
from support.models import CACHE

PROGRAM = """
import numpy as np
from typing_extensions import assert_type

from onnxsmith import GraphBuilder, ModelProto, TensorProto, Value, edit, views
from onnxsmith_generated.opsets import MicrosoftOpset1, MlOpset3, Opset13, Opset21
from acme_ops.opsets import AcmeOpset1
from acme_ops.views.com_acme import Fold

g = GraphBuilder("net")
op, old, ml, ms, acme = Opset21(g), Opset13(g), MlOpset3(g), MicrosoftOpset1(g), AcmeOpset1(g)
x = g.input("x", np.float32, ["N", 4, None])
w = g.constant(np.ones((4, 4), np.float32), "w")


@g.function
def dense(x: Value, scale: float) -> Value:
    return op.Mul(op.MatMul(x, w), scale)


def step(number: Value, going: Value, total: Value) -> tuple[Value, Value]:
    return going, op.Add(total, 1)


assert_type(op.Softmax(dense(x, 0.5), axis=1), Value)
assert_type(op.Concat(x, x, np.zeros(3), [[1.0, 2.0]], axis=0), Value)
assert_type(op.Resize(x, sizes=[1, 2, 3], mode="linear"), Value)
assert_type(op.Cast(x, to=TensorProto.INT8), Value)
assert_type(op.TopK(x, [1]), tuple[Value, Value])
assert_type(op.MaxPool(x, kernel_shape=(2,)), Value)
assert_type(op.MaxPool(x, kernel_shape=[2], outputs=["Indices"]), tuple[Value, ...])
assert_type(op.Loop(3, None, x, body=step), tuple[Value, ...])
assert_type(op.If(True, then_branch=lambda: x, else_branch=lambda: [w]), tuple[Value, ...])
assert_type(old.ReduceMean(x, axes=[1]), Value)
assert_type(ml.Normalizer(ms.Gelu(acme.Fold(x, edge="wrap")), norm="L2"), Value)
assert_type(model := g.build(), ModelProto)

conv = views.find(model, views.Conv)[0]
assert_type((conv.X, conv.B, conv.group, conv.pads), tuple[str, str | None, int, tuple[int, ...] | None])
assert_type(views.find(model, views.ReduceMean)[0].keepdims, int)
assert_type(views.find(model, Fold)[0].edge, str | None)
pinned = {"N": 1}
edit.set_dims(model, pinned)
edit.set_dims(model, {"N": 1, ("x", 2): "width"})
"""

MISTAKES = {
    "op.Softmx(x)": "attr-defined",
    "old.Gelu(x)": "attr-defined",
    "op.Upsample(x, x)": "attr-defined",
    "op.Softmax(x, axes=1)": "call-arg",
    "op.Softmax(x, axis=1.5)": "arg-type",
    "op.Transpose(x, perm=1)": "arg-type",
    "op.Softmax(x, 1)": "call-arg",
    "op.Concat(x, x)": "call-arg",
    "op.Add(x)": "call-arg",
    "op.Add(x, None)": "arg-type",
    'op.Resize(x, mode="bilinear")': "arg-type",
    'op.MaxPool(x, kernel_shape=[2], auto_pad="SAME")': "call-overload",
    'op.MaxPool(x, kernel_shape=[2], outputs=["Index"])': "list-item",
    "old.Reshape(x, [1], allowzero=1)": "call-arg",
    "op.BatchNormalization(x, x, x, x, x, spatial=1)": "call-overload",
    'acme.Fold(x, edge="clamp")': "arg-type",
    "conv.groups": "attr-defined",
    "conv.group = 2": "assignment",
    'dense(x, "half")': "arg-type",
    "from onnxsmith_generated.opsets import Opset999": "attr-defined",
}

DOMAIN = """
domain: com.acme
Fold:
  doc: Folds.
  since: 1
  inputs: {X: {type: float, doc: In.}}
  outputs: {Y: {type: float, doc: Out.}}
  attributes: {edge: {type: string, choices: [wrap, zero], doc: How.}}
"""


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """The codes of mypy's errors, by file and line."""
    folder = tmp_path_factory.mktemp("typing")
    (folder / "acme.yaml").write_text(DOMAIN)
    generate_domain(folder / "acme.yaml", folder / "acme_ops")
    (folder / "right.py").write_text(PROGRAM)
    (folder / "wrong.py").write_text("\n".join(["from right import acme, conv, dense, old, op, x", *MISTAKES]))
    options = ["--strict", "--config-file", ROOT / "pyproject.toml", "--cache-dir", CACHE / "mypy"]
    files = [folder / name for name in ("right.py", "wrong.py", "acme_ops")]
    result = subprocess.run([sys.executable, "-m", "mypy", *options, *files], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1, result.stdout + result.stderr
    found = re.findall(rf"{folder.name}[/\\](\S+):(\d+): error: .*\[([\w-]+)\]$", result.stdout, re.MULTILINE)
    return {(file, int(line)): code for file, line, code in found}


def test_a_correct_program_and_a_users_package_pass(errors):
    assert [place for place in errors if place[0] != "wrong.py"] == []


@pytest.mark.parametrize(("line", "mistake"), list(enumerate(MISTAKES, 2)))
def test_a_mistake_is_flagged(errors, line, mistake):
    assert errors.get(("wrong.py", line)) == MISTAKES[mistake]
