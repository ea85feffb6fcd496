"""A user's operator runs from its expression, its kernel or its body, and the generator refuses a wrong expression."""

import pytest

from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.user_domain import generate_domain
from support.schemas import run_python

UNARY = """
  doc: Does something.
  since: 1
  inputs:
    X: {type: T, doc: In.}
  outputs:
    Y: {type: T, doc: Out.}
  types: {T: floats_ir4}
  attributes:
    lambda: {type: float, default: 2.0, doc: A factor.}
    order: {type: int, default: 1, choices: [1, 2], doc: Unused.}
"""
SPEC = f"""domain: com.example
Scale:{UNARY}  expression: lambda_ * np.abs(X)
  changes:
    2: {{doc: Does the same., note: Reworded.}}
    3: {{expression: null, kernel: .kernels.repeat}}
Double:{UNARY}
"""
KERNELS = """
import numpy as np

def repeat(x, *, lambda_, call):
    call.reserve([x.size * int(lambda_)], x.itemsize)
    return np.repeat(x, int(lambda_)).astype(np.float64)
"""
USE = """
import numpy as np, pytest, own_ops
from onnxsmith.reference import BoundError, EvaluationError, ReferenceEvaluator
from onnxsmith.helper import make_node

def run(op_type, version, attributes={}, **bounds):
    node = make_node(op_type, ["x"], ["y"], domain="com.example", **attributes)
    [y] = ReferenceEvaluator(node, {"com.example": version}, **bounds).run(None, {"x": np.float16([-3])})
    assert y.dtype == np.float16
    return y.tolist()

assert run("Scale", 1) == [6] and run("Scale", 2, {"lambda": 5.0, "order": 2}) == [15]
assert run("Scale", 3) == [-3, -3] and run("Double", 1) == [-6]
with pytest.raises(EvaluationError, match="none of"):
    run("Scale", 1, {"order": 3})
with pytest.raises(BoundError):
    run("Scale", 3, {"lambda": 1e12}, max_bytes=100)
"""


def test_an_operator_runs_from_its_expression_until_a_kernel_replaces_it_or_from_its_body(tmp_path):
    (bodies := tmp_path / "spec/functions/com.example").mkdir(parents=True)
    (bodies / "double.onnxtxt").write_text(
        '{% body "Double", fixed=[1], imports={"ai.onnx": 15} %}\nY = Add(X, X)\n{% endbody %}\n'
    )
    (tmp_path / "spec/example.yaml").write_text(SPEC)
    generate_domain(tmp_path / "spec", tmp_path / "own_ops")
    (tmp_path / "own_ops/kernels.py").write_text(KERNELS)
    run_python(f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{USE}")
    assert "onnxsmith._" not in "".join(path.read_text() for path in (tmp_path / "own_ops").rglob("*.py"))


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ("expression: x + 1", "unknown name 'x'. Did you mean 'X'"),
        ("expression: np.tanhh(X)", "Did you mean 'tanh'"),
        ("expression: X +", "no Python expression"),
        ("expression: X) + (X", "no Python expression"),
        ("expression: np.load(X)", "unknown numpy function 'load'"),
        ("expression: X.__class__", "unknown member of an array"),
        ("expression: open(X)", "unknown name 'open'"),
        ("expression: (np,)[0]", "unknown name 'np'"),
        ("expression: '[x for x in X]'", "cannot hold"),
        (f"expression: {'-' * 30}X", "nested deeper"),
        ("kernel: softmax", "expected a function with its module"),
        ("kernel: .a.b\n  expression: X", "not both"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, lines, problem):
    (spec := tmp_path / "example.yaml").write_text(text := f"domain: com.example\nScale:{UNARY}  {lines}\n")
    with pytest.raises(SpecError, match=f"example.yaml:{text.count(chr(10))}: .*{problem}"):
        generate_domain(spec, tmp_path / "own_ops")
