"""A user's YAML becomes a package. Each is imported in a process of its own, since that registers its operators."""

import json
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from onnxsmith_codegen.errors import SpecError, SpecWarning
from onnxsmith_codegen.user_domain import generate_domain
from support import ROOT
from support.schemas import run_python

SCALE = """
Scale:
  doc: Multiplies by a constant.
  since: 1
  inputs: {X: {type: T, doc: Any tensor.}}
  outputs: {Y: {type: T, doc: The product.}}
  types: {T: [float, double]}
  attributes:
    alpha: {type: float, default: 2, doc: The factor.}
  shape: same_as(X)
"""
PAIRS = """
Pairs:
  doc: Joins each row with the next.
  since: 2
  inputs: {X: {type: T, doc: A matrix.}}
  outputs: {Y: {type: T, doc: Twice as wide.}}
  types: {T: mine}
  attributes:
    edge: {type: string, choices: [wrap, zero], doc: What follows the last row.}
  shape: .shapes.widen(2)
"""
SHAPES = """
from onnxsmith.domains import tensor

def widen(node, times):
    rows, columns = node.shape("X", 2)
    return tensor([rows, times * columns])
"""
BODY = """{% body "Scale", fixed=[1], imports={"ai.onnx": 15} %}
factor = Constant<value_float: float = @alpha>()
typed = CastLike(factor, X)
Y = Mul(X, typed)
{% endbody %}
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_from_yaml_to_a_checked_model_that_runs(tmp_path):
    files = {
        "spec/typesets.yaml": "mine: [floats_ir4, int32]",
        "spec/ops/com.example/scale.yaml": SCALE,
        "spec/ops/com.example/pairs.yaml": PAIRS,
        "spec/functions/com.example/scale.onnxtxt": BODY,
        "project/ops/shapes.py": SHAPES,
    }
    write(tmp_path, files)
    generate_domain(tmp_path / "spec", tmp_path / "project/ops")
    run_python(
        """
import importlib, sys
import numpy as np, onnxsmith as onnx, pytest
from support.runtime import runtime_outputs

TEXT = '<ir_version: 10, opset_import: ["com.example": 2]> g (%s[N, 3] x) => (%s[N, W] y) { y = com.example.%s(x) }'
wrong_type = onnx.parser.parse_model(TEXT % ("int64", "int64", "Pairs"))
onnx.checker.check_model(wrong_type)

import project.ops
from project.ops.opsets import ExampleOpset1, ExampleOpset2
from onnxsmith_generated.opsets import Opset21
importlib.reload(project.ops)
assert not hasattr(ExampleOpset1, "Pairs") and "onnxsmith_codegen" not in sys.modules

with pytest.raises(onnx.checker.ValidationError, match="input X is int64"):
    onnx.checker.check_model(wrong_type)
with pytest.raises(onnx.checker.ValidationError, match="clamp"):
    onnx.checker.check_model(onnx.parser.parse_model(TEXT % ("float", "float", 'Pairs<edge="clamp">')))
bare = onnx.parser.parse_model(TEXT % ("int32", "int32", "Pairs"))
bare.graph.output[0].type.tensor_type.ClearField("shape")
assert onnx.shape_inference.infer_shapes(bare).graph.output[0].type.tensor_type.shape.dim[1].dim_value == 6

g = onnx.GraphBuilder("net")
op, example = Opset21(g), ExampleOpset2(g)
x = g.input("x", np.float64, ["N", 3])
g.output(example.Scale(op.Relu(example.Scale(x)), alpha=3), "y")
inlined = onnx.inliner.inline_selected_functions(g.build(), [("com.example", "Scale")], inline_schema_functions=True)
(y,) = runtime_outputs(inlined, {"x": np.array([[-1.0, 1.0, 2.0]])})
assert y.tolist() == [[0, 6, 12]]

assert g.output(example.Pairs(x), "pairs").shape == ("N", 6)
with pytest.raises(onnx.BuildError, match="Pairs-2: .*must have rank 2"):
    example.Pairs([1.0])
onnx.checker.check_model(g.build(), full_check=True, check_custom_domain=True)
""",
        tmp_path,
        ROOT / "tests",
    )


def test_text_stays_text(tmp_path):
    attack = "\"\"\"\\\nimport os; os._exit(7)\n''' \\N{x} {{ 7 * 7 }} \0 \r \u2028 é\\"
    names = ["class", "self", "outputs", "made", "default", "Value", "a b", "a-b", "1st", "ﬁ", "fi", attack]
    operator = {
        "doc": attack,
        "since": 1,
        "inputs": {name: {"type": "float", "doc": attack} for name in names},
        "outputs": {name: {"type": "float", "doc": attack, "optional": name != "class"} for name in names},
        "attributes": {name: {"type": "string", "choices": names, "default": attack, "doc": attack} for name in names},
        "changes": {2: {"note": attack}},
    }
    spec = {"domain": f"../{attack}.x", **dict.fromkeys([*names, "_node", "Opset", "__init__", "import"], operator)}
    write(tmp_path, {"import.yaml": json.dumps(spec), "expected.json": json.dumps([spec, names, attack])})
    generate_domain(tmp_path / "import.yaml", tmp_path / "odd")
    assert {path.name for path in tmp_path.iterdir()} == {"import.yaml", "expected.json", "odd"}
    run_python(
        f"""
import inspect, json, pathlib, onnxsmith as onnx
from odd import opsets

spec, names, attack = json.loads(pathlib.Path({str(tmp_path / "expected.json")!r}).read_text())
domain = spec.pop("domain")
g = onnx.GraphBuilder()
op = getattr(opsets, opsets.__all__[-1])(g)
for method in (getattr(op, name) for name in dir(op) if not name.startswith("_")):
    assert "os._exit(7)" in method.__doc__ and "{{{{ 7 * 7 }}}}" in method.__doc__
    keywords = [it.name for it in inspect.signature(method).parameters.values() if it.kind is it.KEYWORD_ONLY][:-1]
    (made,) = method(*range(len(names)), **dict(zip(keywords, names, strict=True)), outputs=[attack])
g.output(made, shape=[])
model = g.build()
onnx.checker.check_model(model, full_check=True)
assert sorted((node.domain, node.op_type) for node in model.graph.node) == sorted((domain, name) for name in spec)
assert {{each.name: each.s.decode() for each in model.graph.node[0].attribute}} == dict(zip(names, names))
assert onnx.defs.get_schema(attack, domain).doc == attack
""",
        tmp_path,
    )


@pytest.mark.parametrize(
    ("spec", "files"),
    [
        ("scale.yaml", {"scale.yaml": "domain: com.example" + SCALE}),
        ("com.example.yml", {"com.example.yml": SCALE}),
        ("com.example", {"com.example/scale.yaml": SCALE}),
        ("spec", {"spec/scale.yaml": "domain: com.example" + SCALE, "spec/empty.yaml": "# Nothing yet."}),
        ("spec", {"spec/ops/com.example/scale.yaml": SCALE}),
    ],
)
def test_each_way_to_name_the_domain_generates_its_opset(tmp_path, spec, files):
    write(tmp_path, files)
    assert "opsets/com_example/v1.py" in generate_domain(tmp_path / spec, tmp_path / "out")
    assert generate_domain(tmp_path / spec, tmp_path / "out") == []


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.yaml": SCALE}, r"a.yaml:2: say which domain"),
        ({"a.yaml": "domain: ai.onnx" + SCALE}, r"a.yaml:1: ai.onnx is a domain of the standard"),
        ({"a.yaml": "domain: a.b" + PAIRS}, r"a.yaml:7: unknown type or type set 'mine'"),
        ({"a.yaml": "domain: a.b\ntypesets: {floats_ir4: float}" + SCALE}, r"a.yaml:2: 'floats_ir4' already names"),
        ({"a.b.yaml": SCALE, "functions/a.b/f.onnxtxt": BODY.replace("Mul", "Mull")}, "f.onnxtxt:4: .*'Mul'"),
        ({"a.b.yaml": SCALE, "f.onnxtxt": BODY}, "go in the folder functions/a.b"),
        ({"a.b.yaml": SCALE.replace("same_as(X)", "same_as(x)")}, "a.b.yaml:10: unknown input 'x'. Did you mean 'X'"),
        ({"notes.txt": ""}, "there are no operators here"),
    ],
)
def test_a_mistake_is_placed_and_nothing_is_written(tmp_path, files, message):
    write(tmp_path / "spec", files)
    with pytest.raises(SpecError, match=message):
        generate_domain(tmp_path / "spec", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_package_needs_a_name_that_python_can_import(tmp_path):
    with pytest.raises(SpecError, match="cannot import one called 'my-ops'"):
        generate_domain(tmp_path / "a.b.yaml", tmp_path / "my-ops")


def test_the_users_files_stay(tmp_path):
    spec, out = tmp_path / "spec", tmp_path / "out"
    write(spec, {"a.b.yaml": SCALE, "c.d.yaml": SCALE})
    generate_domain(spec, out)
    generated = (out / "opsets/c_d/v1.py").read_text()
    mine = {"shapes.py": "mine", "opsets/c_d/copy.py": generated, "operators/c_d/c_d.py": "# taken over"}
    write(out, mine)
    write(tmp_path, {"outside.py": generated})
    with (out / "generated.txt").open("a") as manifest:
        manifest.write("../outside.py\n")
    (spec / "c.d.yaml").unlink()
    assert "opsets/c_d/v1.py" in generate_domain(spec, out)
    generate_domain(spec, tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh") | {name: text.encode() for name, text in mine.items()}
    assert (tmp_path / "outside.py").exists()


@pytest.mark.parametrize("name", ["__init__.py", "opsets/a_b/v1.py", "opsets.py", "generated.txt"])
def test_a_users_file_in_the_way_stops_the_run(tmp_path, name):
    write(tmp_path, {"a.b.yaml": SCALE, f"out/{name}": "mine"})
    with pytest.raises(SpecError, match="was not generated"):
        generate_domain(tmp_path / "a.b.yaml", tmp_path / "out")
    assert contents(tmp_path / "out") == {name: b"mine"}


def test_a_full_disk_leaves_the_old_package(tmp_path, monkeypatch):
    write(tmp_path, {"a.b.yaml": SCALE})
    generate_domain(tmp_path / "a.b.yaml", tmp_path / "out")
    before, write_bytes = contents(tmp_path / "out"), Path.write_bytes
    write(tmp_path, {"a.b.yaml": SCALE.replace("Scale", "Stretch")})

    def failing(path, data):
        if b"class BOpset1" in data:
            raise OSError("disk full")
        write_bytes(path, data)

    monkeypatch.setattr(Path, "write_bytes", failing)
    with pytest.raises(OSError, match="disk full"):
        generate_domain(tmp_path / "a.b.yaml", tmp_path / "out")
    assert contents(tmp_path / "out") == before


@pytest.mark.heavy
def test_an_installed_wheel_generates_a_working_package(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__"))
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    python = tmp_path / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    subprocess.run([python, "-m", "pip", "install", "--quiet", f"{source}[generate]"], check=True)
    shutil.rmtree(source)
    write(tmp_path, {"spec/com.example.yaml": SCALE, "spec/functions/com.example/scale.onnxtxt": BODY})
    script = """
import onnxsmith
from example_ops.opsets import ExampleOpset1
g = onnxsmith.GraphBuilder()
assert g.output(ExampleOpset1(g).Scale(g.input("x", "float32", [3]))).shape == (3,)
onnxsmith.checker.check_model(g.build(), full_check=True, check_custom_domain=True)
assert onnxsmith.defs.get_schema("Scale", "com.example").function_body.node
"""
    for arguments in (["-m", "onnxsmith", "generate", "spec", "-o", "example_ops"], ["-c", script]):
        subprocess.run([python, "-E", *arguments], cwd=tmp_path, check=True)


TWICE = """
domain: com.example
Twice:
  doc: Repeats along one axis.
  since: 1
  inputs: {X: {type: float, doc: Any tensor.}}
  outputs:
    Y: {type: float, doc: Twice as long.}
    where: {type: int64, doc: Where it is not zero.}
  attributes:
    axis: {type: int, default: 0, choices: [-1, 0], doc: The axis.}
"""
TWICE_BODY = """{% body "Twice", fixed=[1], imports={"ai.onnx": 13} %}
Y = Concat<axis: int = @axis>(X, X)
where = NonZero(X)
{% endbody %}
"""


def generate_twice(folder, more=""):
    write(folder, {"spec/ops.yaml": TWICE + more, "spec/functions/com.example/twice.onnxtxt": TWICE_BODY})
    generate_domain(folder / "spec", folder / "twice_ops")


def test_a_builder_infers_through_a_body_and_integers_have_choices(tmp_path):
    generate_twice(tmp_path)
    script = """
import onnxsmith, pytest
from twice_ops.opsets import ExampleOpset1
g = onnxsmith.GraphBuilder()
op, x = ExampleOpset1(g), g.input("x", "float32", ["N", 3])
(y, where), (_, again), (wide, _) = op.Twice(x), op.Twice(x), op.Twice(x, axis=-1)
assert (y.shape, wide.shape, where.shape[0]) == (("2*N", 3), ("N", 6), 2)
assert where.known.dims[1] != again.known.dims[1]
with pytest.raises(onnxsmith.BuildError, match="1 is not one of -1, 0"):
    op.Twice(x, axis=1)
g.output(wide, "wide")
model = g.build()
onnxsmith.checker.check_model(model, full_check=True)
model.graph.node[-1].attribute[0].i = 1
with pytest.raises(onnxsmith.checker.ValidationError, match="'axis' is 1, but must be one of -1, 0"):
    onnxsmith.checker.check_model(model)
"""
    run_python(script, tmp_path)
    assert "axis: Literal[-1, 0]" in (tmp_path / "twice_ops/opsets/com_example/_ops.py").read_text()


def test_the_generator_warns_of_a_version_that_has_lost_its_body(tmp_path):
    with pytest.warns(SpecWarning, match="Twice-1 has a function body, but version 2 has none") as caught:
        generate_twice(tmp_path, "  changes:\n    2: {note: Quicker.}\n")
    assert (Path(caught[0].filename).name, caught[0].lineno) == ("ops.yaml", 13)
    command = [sys.executable, "-m", "onnxsmith", "generate", tmp_path / "spec", "-o", tmp_path / "twice_ops"]
    assert "ops.yaml:13: Twice-1 has a function body" in subprocess.check_output(command, text=True)
    with warnings.catch_warnings(action="error"):
        generate_twice(tmp_path, "  changes:\n    2: {note: Quicker., bodiless: true}\n")


def test_the_generator_warns_of_a_rule_that_the_users_module_lacks(tmp_path):
    write(tmp_path, {"twice_ops/shapes.py": SHAPES})
    with pytest.warns(SpecWarning, match="shapes.py has no function 'widden'"):
        generate_twice(tmp_path, "  shape: .shapes.widden(2)\n")
