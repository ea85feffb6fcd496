"""The edits on models whose weights are on disk, and as a command."""

import numpy as np
import pytest

import onnxsmith
from graph_tools.running import names, operators, parse, run
from onnxsmith import edit, numpy_helper
from onnxsmith._cli import main
from onnxsmith._rewriting.edits.simplifying import constants

WEIGHT = np.arange(600 * 600, dtype=np.float32).reshape(600, 600) % 7
FEED = np.ones((2, 600), np.float32)


@pytest.fixture
def path(tmp_path):
    model = parse("""g (float[N, 600] x) => (float[N, 2, 300] y) <int64[2] rest = {2, 300}> {
        t = Transpose(w)  a = MatMul(x, t)  n = Shape<end = 1>(a)  target = Concat<axis = 0>(n, rest)
        y = Reshape(a, target)  dead = Neg(unused) }""")
    model.graph.initializer.extend(numpy_helper.from_array(WEIGHT + k, name) for k, name in enumerate(["w", "unused"]))
    onnxsmith.save(model, tmp_path / "model.onnx", save_as_external_data=True)
    return tmp_path / "model.onnx"


def edit_all(model):
    edit.sort(model)
    edit.set_dims(model, {"N": "batch"})
    edit.add_outputs(model, ["a"])
    edit.rename(model, {"w": "weight"})
    edit.simplify(model)


def assert_edited(path):
    model = onnxsmith.load(path)
    assert operators(model.graph) == ["Transpose", "MatMul", "Reshape"]
    assert names(model.graph.initializer) == ["weight", "y_shape"]
    assert run(model, x=FEED)["a"] == (FEED @ WEIGHT.T).tolist()


def test_an_open_model_is_edited_without_reading_large_weights(path, monkeypatch):
    read = []
    monkeypatch.setattr(constants, "to_array", lambda tensor: read.append(tensor.name) or numpy_helper.to_array(tensor))
    with onnxsmith.open_model(path) as model:
        edit_all(model)
        model.save(path)
    assert read == ["rest"]
    assert_edited(path)


def test_a_bare_model_is_edited_while_its_data_file_is_away(path):
    model = onnxsmith.load(path, load_external_data=False)
    (data,) = set(path.parent.iterdir()) - {path}
    away = data.rename(path.with_name("away"))
    edit_all(model)
    away.rename(data)
    path.write_bytes(model.SerializeToString())
    assert_edited(path)


def test_the_command_makes_each_edit_and_prints_what_changed(path, capsys):
    output = path.with_name("edited.onnx")
    options = "--sort --set-dims x:0=batch --add-outputs a --rename w=weight --simplify"
    assert main(["edit", str(path), str(output), *options.split()]) == 0
    assert_edited(output)
    assert capsys.readouterr().out.splitlines() == [
        "input x: float[N, 600] -> float[batch, 600]",
        "output y: float[N, 2, 300] -> float[batch, 2, 300]",
        "new output a: float[batch, 600]",
        "renamed: w -> weight",
        "nodes: 6 -> 3",
        "  Shape: 1 -> 0",
        "  Concat: 1 -> 0",
        "  Neg: 1 -> 0",
        "initializers: 3 -> 2",
        "opset imports: 2 -> 1",
    ]
    assert main(["edit", str(output), str(output), "--prune", "--sort"]) == 0
    assert capsys.readouterr().out == "Nothing changed.\n"


def test_the_report_stays_out_of_a_piped_model(tmp_path, capsys):
    onnxsmith.save(parse("g (float x) => (float y) { y = Neg(a)  a = Abs(x) }"), path := tmp_path / "model.onnx")
    assert main(["edit", str(path), "-", "--sort"]) == 0
    printed = capsys.readouterr()
    assert operators(onnxsmith.parser.parse_model(printed.out).graph) == ["Abs", "Neg"]
    assert printed.err == "sorted: 2 nodes in a new place\n"


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("", "say what to do"),
        ("--set-dims n=1", "Did you mean 'N'"),
        ("--set-dims x:1=C", "cannot be freed from 600"),
        ("--rename x", "expected OLD=NEW"),
        ("--rename x=a --rename x=b", "given twice"),
    ],
)
def test_the_command_writes_nothing_after_an_error(path, capsys, options, problem):
    assert main(["edit", str(path), str(output := path.with_name("edited.onnx")), *options.split()]) == 2
    assert problem in capsys.readouterr().err
    assert not output.exists()
