"""Each command, called as users call it."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import onnxsmith as onnx
from onnxsmith import helper, numpy_helper
from onnxsmith._cli import main
from support import deep_model, real_model, small_model
from support.runtime import runtime_outputs

NASTY = '[red]<b>&"\x1b[2J\n\u202e'
SPELLED = r'[red]<b>&"\x1b[2J\n\u202e'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.onnx").write_bytes(small_model())
    return tmp_path


@pytest.fixture
def cli(capsys):
    def call(*words, code=0):
        try:
            result = main(list(map(str, words)))
        except SystemExit as stop:
            result = stop.code
        out, err = capsys.readouterr()
        assert result == code, out + err
        assert len(err.splitlines()) == (code == 2)
        return err if code == 2 else out

    return call


def edited(change, path="e.onnx"):
    model = onnx.load("m.onnx")
    change(model)
    onnx.save(model, path)
    return path


def nasty(model):
    model.graph.name = model.graph.node[0].name = model.graph.input[0].name = model.graph.node[0].input[0] = NASTY
    model.graph.node[2].op_type = NASTY


def process(*words, **options):
    return subprocess.run([sys.executable, "-m", "onnxsmith", *map(str, words)], text=True, **options)


def test_info_reports_inputs_operators_and_weights(cli):
    facts = json.loads(cli("info", "m.onnx", "--json"))
    assert facts["opsets"] == {"ai.onnx": 21}
    assert facts["inputs"] == [{"name": "x", "type": "float[N, 64]", "shape": ["N", 64]}]
    assert facts["operators"] == {"MatMul": 1, "Add": 1, "Relu": 1}
    assert facts["dtypes"] == {"float": {"tensors": 2, "parameters": 4160, "bytes": 16640}}
    assert [tensor["name"] for tensor in facts["largest_tensors"]] == ["w", "b"]
    assert "Weights (4,160 parameters, 16.2 KiB)" in cli("info", "m.onnx")


def test_info_needs_no_weights(cli):
    expected = cli("info", "m.onnx", "--json")
    cli("convert", "m.onnx", "x.onnx", "--external-data")
    os.remove("x.onnx.data")
    assert cli("info", "x.onnx", "--json") == expected


def test_info_counts_no_indices_and_no_impossible_dims(cli):
    def change(model):
        model.graph.initializer[0].dims[:] = [2**62] * 500
        model.graph.initializer[1].dims[:] = [-2, -32]
        values, indices = numpy_helper.from_array(np.float32([1, 2]), "s"), numpy_helper.from_array(np.int64([0, 5]))
        model.graph.sparse_initializer.append(helper.make_sparse_tensor(values, indices, [9]))

    assert "Weights (2 parameters, 24 B)" in cli("info", edited(change))


def test_tables_align_wide_characters(cli):
    text = cli("info", edited(lambda model: helper.set_model_props(model, {"描述": "a", "k": "b"})))
    assert text.endswith("  描述  a\n  k     b\n")


def test_check_reports_each_problem_and_exits_with_1(cli):
    assert "no problems" in cli("check", "m.onnx", "--full")
    assert json.loads(cli("check", "m.onnx", "--json")) == []

    def damage(model):
        model.graph.node[2].op_type = "Rlu"
        model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = 63

    [problem] = json.loads(cli("check", edited(damage), "--json", code=1))
    assert (problem["node"], problem["operator"]) == ("activate", "Rlu")
    assert "Did you mean 'Relu'" in problem["message"]
    *lines, verdict = cli("check", "e.onnx", "--full", code=1).splitlines()
    assert {line.split()[1] for line in lines} == {"'project'", "'activate'"}
    assert verdict == "e.onnx: 2 problems"


@pytest.mark.parametrize(
    ("name", "options", "files"),
    [
        ("x.json", [], []),
        ("x.txtpb", [], []),
        ("x.onnxtxt", [], []),
        ("x.onnx", ["--external-data"], ["x.onnx.data"]),
        ("x.onnxtxt", ["--location", "weights.bin"], ["weights.bin"]),
        ("x.onnx", ["--size-threshold", "9"], ["x.onnx.data"]),
        ("x.onnx", ["--file-per-tensor", "--size-threshold", "0"], ["b", "w"]),
    ],
)
def test_convert_there_and_back(cli, folder, name, options, files):
    cli("convert", "m.onnx", name, *options)
    assert sorted(os.listdir()) == sorted(["m.onnx", name, *files])
    assert cli("diff", "m.onnx", name) == "No differences\n"
    (folder / "back").mkdir()
    cli("convert", name, "back/m.onnx", "--inline")
    assert os.listdir("back") == ["m.onnx"]
    assert cli("diff", "m.onnx", "back/m.onnx") == "No differences\n"


def test_convert_in_place_with_shapes(cli):
    cli("convert", "m.onnx", "m.onnx", "--infer-shapes")
    model = onnx.load("m.onnx")
    assert [value.name for value in model.graph.value_info] == ["product", "sum"]
    assert model.graph.initializer == onnx.load_model_from_string(small_model()).graph.initializer


def test_a_dash_is_standard_output(cli):
    assert onnx.parser.parse_model(cli("convert", "m.onnx", "-")) == onnx.load("m.onnx")
    assert json.loads(cli("extract", "m.onnx", "-", "--inputs", "sum", "--to", "json"))["graph"]["node"][0][
        "input"
    ] == ["sum"]
    assert cli("draw", "m.onnx", "-o", "-").startswith("<svg")
    assert os.listdir() == ["m.onnx"]


def test_diff_goes_on_past_weights_that_it_cannot_read(capsys):
    onnx.save(onnx.load(edited(lambda model: model.graph.node.pop())), "e.onnx", save_as_external_data=True)
    os.remove("e.onnx.data")
    assert main(["diff", "m.onnx", "e.onnx"]) == 2
    out, err = capsys.readouterr()
    assert out.startswith("- graph > node 'y': Relu(sum)\n? graph > initializer 'w': ")
    assert "e.onnx.data" in out
    assert "1 tensor could not be compared" in err


def test_diff_names_each_difference(cli):
    def change(model):
        weights = numpy_helper.to_array(model.graph.initializer[0])
        weights[1, 2] += 0.25
        model.graph.initializer[0].CopyFrom(numpy_helper.from_array(weights, "w"))
        model.graph.node[2].op_type = "Elu"
        model.graph.node[2].attribute.append(helper.make_attribute("alpha", 0.5))
        model.graph.input[0].type.tensor_type.shape.dim[0].dim_value = 1
        model.opset_import[0].version = 22
        model.metadata_props.add(key="author", value="me")
        del model.graph.node[1]

    assert cli("diff", "m.onnx", edited(change), code=1).splitlines() == [
        "~ opset_import '' > version: 21 -> 22",
        "- graph > node 'sum': Add(product, b)",
        '~ graph > node \'y\' > op_type: "Relu" -> "Elu"',
        "+ graph > node 'y' > attribute 'alpha': 0.5",
        "~ graph > initializer 'w': 1 of 4,096 values differ, largest error 0.25",
        "~ graph > input 'x' > type: float[N, 64] -> float[1, 64]",
        "+ metadata_props 'author': \"me\"",
        "7 differences",
    ]


@pytest.mark.parametrize(
    ("first", "second", "detail"),
    [
        (np.float32([np.nan, 1]), np.float32([np.nan, 1]), None),
        (np.float32([0.0]), np.float32([-0.0]), "1 of 1 values differ, largest error 0"),
        (np.float32([1, 2]), np.float32([np.nan, 2]), "1 of 2 values differ, largest error nan"),
        (np.int64([2**62]), np.int64([2**62 + 1]), "largest error 1"),
        (np.int8([-128]), np.int8([127]), "largest error 255"),
        (np.float32([0.1]), np.float16([0.1]), "float[1] -> float16[1], largest error 2.44e-05"),
        (np.float32([np.nan, 1.5]), np.float16([np.nan, 1]), "largest error 0.5"),
        (np.complex128([1, 2j]), np.complex128([1, 5j]), "1 of 2 values differ, largest error 3"),
        (np.zeros((2, 3), bool), np.zeros((3, 2), bool), "bool[2, 3] -> bool[3, 2]"),
        (np.array(["a"], object), np.array(["b"], object), "the strings differ"),
    ],
)
def test_diff_compares_values_not_storage(cli, first, second, detail):
    typed = helper.make_tensor("t", helper.np_dtype_to_tensor_dtype(second.dtype), second.shape, second)
    edited(lambda model: model.graph.initializer.append(numpy_helper.from_array(first, "t")), "a.onnx")
    edited(lambda model: model.graph.initializer.insert(0, typed), "b.onnx")
    assert cli("diff", "a.onnx", "b.onnx", code=int(bool(detail))).splitlines()[0].endswith(detail or "No differences")


def test_diff_sees_order_long_lists_and_unknown_fields(cli):
    def change(model, last):
        model.graph.node[0].attribute.append(helper.make_attribute("list", [*range(99), last]))
        model.graph.input.extend(onnx.ValueInfoProto(name=name) for name in ("pq" if last else "qp"))
        model.MergeFromString(b"\xf8\x07" + bytes([last]))

    report = cli("diff", edited(lambda m: change(m, 0), "a.onnx"), edited(lambda m: change(m, 1), "b.onnx"), code=1)
    assert all(text in report for text in ("from position 99: 0 -> 1", "input: the order differs", "newer IR"))


def test_op_describes_an_operator_by_name_version_and_domain(cli):
    text = cli("op", "Softmax", "--opset", "12")
    assert all(part in text for part in ("Softmax-11", "output = Softmax(input)", "int = 1", "T gains"))
    assert "ai.onnx.ml" in cli("op", "ZipMap")
    assert "com.microsoft" in cli("op", "Attention", "--domain", "com.microsoft")
    assert cli("op", "com.microsoft.Attention") == cli("op", "Attention", "--domain", "com.microsoft")
    assert cli("op", "Softmax-11") == text
    assert "Shape: [N, C, H, W]." in cli("op", "DepthToSpace")


@pytest.mark.parametrize("name", ["Conv", "Resize"])
def test_op_fits_the_terminal(cli, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    assert 70 < max(map(len, cli("op", name).splitlines())) <= 80


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["op", "softmx"], "Did you mean 'Softmax'?"),
        (["op", "Gelu", "--opset", "9"], "from version 20"),
        (["op", "Gelu", "--opset", "99"], "newest version"),
        (["info", "missing.onnx"], "missing.onnx: No such file"),
        (["info", "."], "Is a directory"),
        (["info"], "required: MODEL"),
        (["frobnicate"], "invalid choice"),
        ([], "required: COMMAND"),
        (["check", "cut.onnx"], "truncated"),
        (["diff", "m.onnx", "cut.onnx"], "cut.onnx"),
        (["convert", "m.onnx", "m.jsno"], "no format has the extension .jsno"),
        (["convert", "m.onnx", "nowhere/m.onnx"], "nowhere"),
        (["draw", "m.onnx", "-o", "m.onnx"], "ends in .svg"),
        (["draw", "m.onnx", "-o", "m.onnx.data"], "ends in .svg"),
        (["convert", "m.onnx", "p.onnx", "--inline", "--size-threshold", "9"], "takes no --size-threshold"),
        (["extract", "m.onnx", "m.onnx.data", "--outputs", "sum"], "no format has the extension .data"),
        (["extract", "m.onnx", "p.onnx"], "say where to cut"),
        (["draw", "m.onnx", "-o", "g.svg", "--around", "shfit"], "Did you mean 'shift'?"),
        (["extract", "m.onnx", "p.onnx", "--inputs", "x", "--outputs", "summ"], "summ"),
        (["generate", "missing.yaml", "-o", "ops"], "missing.yaml"),
    ],
)
def test_a_wrong_call_gets_one_line_and_changes_nothing(cli, folder, words, message):
    (folder / "cut.onnx").write_bytes(small_model()[:999])
    assert message in cli(*words, code=2)
    assert sorted(os.listdir()) == ["cut.onnx", "m.onnx"]
    assert (folder / "m.onnx").read_bytes() == small_model()


def drawn(path):
    """The texts and the rectangle of each box."""
    groups = [g for g in ElementTree.parse(path).iterfind(".//{*}g") if g.get("class")]
    frames = [[float(g.find("{*}rect").get(key)) for key in ("x", "y", "width", "height")] for g in groups]
    return [[text.text for text in g.iterfind("{*}text")] for g in groups], frames


def test_draw_shows_inferred_shapes(cli):
    cli("draw", "m.onnx", "-o", "g.svg")
    texts, _ = drawn("g.svg")
    assert ["MatMul", "project", "input 1: float[64, 64]"] in texts
    assert texts.count(["float[N, 64]"]) == 2
    cli("draw", "m.onnx", "-o", "g.svg", "--around", "activate", "--radius", "1")
    assert [lines[0] for lines in drawn("g.svg")[0]] == ["Add", "Relu", "product", "float[N, 64]", "y"]


def test_draw_around_what_has_no_box(cli, folder):
    (folder / "e.onnxtxt").write_text(
        """<ir_version: 10, opset_import: ["": 21]> g (bool c, float unused) => (float y, float z) {
            [two] k = Constant <value_float = 2.0> ()
            z = Abs (k)
            y = If (c) <then_branch = a () => (p) { [inner] p = Neg (z) }, else_branch = b () => (q) { q = Exp (z) }>
        }"""
    )
    for name, operator in (("two", "Abs"), ("inner", "If")):
        cli("draw", "e.onnxtxt", "-o", "g.svg", "--around", name, "--radius", "0")
        assert drawn("g.svg")[0][0][0] == operator
    assert "no node reads 'unused'" in cli("draw", "e.onnxtxt", "-o", "g.svg", "--around", "unused", code=2)


def test_draw_shows_a_constant_of_another_domain_as_a_node(cli, folder):
    (folder / "e.onnxtxt").write_text(
        """<ir_version: 10, opset_import: ["": 21, "my": 1]> g () => (float y) {
            k = my.Constant <seed = 2> ()
            y = Abs (k)
        }"""
    )
    cli("draw", "e.onnxtxt", "-o", "g.svg")
    assert drawn("g.svg")[0][:2] == [["my.Constant", "seed = 2"], ["Abs"]]


def test_draw_does_not_follow_a_link_to_the_model(cli):
    os.link("m.onnx", "g.svg")
    assert "would replace it" in cli("draw", "m.onnx", "-o", "g.svg", code=2)


@pytest.mark.models
def test_no_boxes_overlap(cli):
    cli("draw", real_model("minilm"), "-o", "g.svg")
    _, frames = drawn("g.svg")
    assert len(frames) > 900
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(frames, 2):
        assert x + w <= x2 or x2 + w2 <= x or y + h <= y2 or y2 + h2 <= y


def test_too_many_nodes_are_refused_before_any_is_inferred(cli, folder, monkeypatch):
    (folder / "deep.onnx").write_bytes(deep_model(1000))
    monkeypatch.setattr("onnxsmith._cli.drawing.layout.MAX_DRAWN_CELLS", 1500)
    monkeypatch.setattr("onnxsmith._cli.draw.infer_shapes_in_place", pytest.fail)
    assert "--around" in cli("draw", "deep.onnx", "-o", "g.svg", code=2)


def test_a_drawing_past_the_limit_is_refused(cli, folder):
    (folder / "deep.onnx").write_bytes(deep_model(1000))
    model = onnx.load("deep.onnx")
    model.graph.node.append(helper.make_node("Sum", [node.output[0] for node in model.graph.node], ["total"]))
    onnx.save(model, "deep.onnx")
    assert "--around" in cli("draw", "deep.onnx", "-o", "g.svg", code=2)


def test_extract_writes_a_part_that_runs(cli):
    cli("extract", "m.onnx", "p.onnx", "--inputs", "product", "--outputs", "sum")
    [result] = runtime_outputs("p.onnx", {"product": np.zeros((1, 64), np.float32)})
    np.testing.assert_array_equal(result[0], numpy_helper.to_array(onnx.load("m.onnx").graph.initializer[1]))


def test_extract_keeps_the_end_that_is_not_named(cli):
    for option, ends in (("--outputs", ("x", "sum")), ("--inputs", ("sum", "y"))):
        cli("extract", "m.onnx", "p.onnx", option, "sum")
        graph = onnx.load("p.onnx").graph
        assert tuple(value.name for value in (*graph.input, *graph.output)) == ends


def test_names_stay_text(cli):
    path = edited(nasty)
    for text in (cli("info", path), cli("check", path, code=1), cli("diff", "m.onnx", path, code=1)):
        assert "[red]<b>" in text
        assert all(line.isprintable() for line in text.split("\n"))
    assert json.loads(cli("info", path, "--json"))["name"] == NASTY
    cli("draw", path, "-o", "g.svg")
    assert [SPELLED, "activate"] in drawn("g.svg")[0]


def test_names_that_are_not_utf8(cli, folder):
    (folder / "e.onnx").write_bytes(small_model().replace(b"dense", b"de\xffse").replace(b"shift", b"sh\xffft"))
    if onnx.ModelProto.DESCRIPTOR.__module__ == "google.protobuf.descriptor":
        pytest.skip("protobuf's pure-Python back end refuses such a file")
    assert r"de\xffse" in cli("info", "e.onnx")
    assert r"sh\xffft" in cli("diff", "m.onnx", "e.onnx", code=1)
    cli("info", "e.onnx", "--json")
    cli("draw", "e.onnx", "-o", "g.svg")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("words", "parts"),
    [(["diff", "m.onnx", "e.onnx"], [SPELLED, "\x1b[33m", "Comparing"]), (["convert", "e.onnx", "-"], [r"\x1b[2J"])],
)
def test_a_terminal_gets_styles_and_progress_but_no_markup(words, parts):
    edited(lambda model: (nasty(model), model.graph.ClearField("initializer")))
    reader, writer = os.openpty()
    environment = {"TERM": "xterm", "PATH": os.environ["PATH"], "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    process(*words, stdout=writer, stderr=writer, env=environment)
    os.close(writer)
    text = ""
    with suppress(OSError):  # how Linux ends a terminal's output
        while piece := os.read(reader, 2**16):
            text += piece.decode(errors="replace")
    assert all(part in text for part in parts), text
    assert "\x1b[2J" not in text


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    assert process("op", "Conv", stdout=writer, stderr=subprocess.PIPE).stderr == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        result = process("op", "Relu", stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)


@pytest.mark.parametrize("program", [["tool/show.py"], ["-m", "tool.show"]])
def test_run_passes_arguments_and_exit_code_under_the_alias(folder, program):
    (folder / "tool").mkdir()
    (folder / "tool/show.py").write_text("import sys, onnx\nprint(__name__, onnx.__name__, *sys.argv[1:])\nsys.exit(7)")
    result = process("run", *program, "--help", "-m", capture_output=True)
    assert (result.returncode, result.stdout) == (7, "__main__ onnxsmith --help -m\n")
    missing = process("run", *program[:-1], "nothing", capture_output=True)
    assert (missing.returncode, len(missing.stderr.splitlines())) == (2, 1)


def write(name, text, opsets='"": 18'):
    onnx.save(onnx.parser.parse_model(f"<ir_version: 9, opset_import: [{opsets}]> {text}"), name)


def test_check_shows_a_warning_and_fails_for_it_only_if_strict(cli):
    write("w.onnx", 'g (float[2] x, int64[2] p) => (float[N] y) { y = Pad <mode = "wrap"> (x, p) }')
    warning, verdict = cli("check", "w.onnx").splitlines()
    assert warning.startswith("warning: node #0 (Pad-18)")
    assert warning.endswith("Pad-19 allows it. [attribute-value-not-allowed]")
    assert verdict == "w.onnx: no problems, 1 warning"
    assert [entry["severity"] for entry in json.loads(cli("check", "w.onnx", "--strict", "--json", code=1))] == [
        "warning"
    ]
    cli("check", "m.onnx", "--strict")


def test_check_says_what_it_had_no_schemas_for(cli):
    nodes = "a = nobody.Op(x) b = com.microsoft.Novel(a) y = Abs(b)"
    write("u.onnx", f"g (float x) => (float y) {{ {nodes} }}", '"": 18, "nobody": 1, "com.microsoft": 1')
    assert "lack of schemas: domain 'nobody', operator 'Novel' of domain 'com.microsoft'." in cli("check", "u.onnx")
    assert "not checked" not in cli("check", "m.onnx")


def test_diff_can_leave_out_inferred_shapes(cli):
    cli("convert", "m.onnx", "inferred.onnx", "--infer-shapes")
    assert "value_info" in cli("diff", "m.onnx", "inferred.onnx", code=1)
    assert cli("diff", "m.onnx", "inferred.onnx", "--ignore-value-info") == "No differences\n"
    cli("extract", "m.onnx", "part.onnx", "--outputs", "sum")
    rest = cli("diff", "m.onnx", "part.onnx", "--ignore-value-info", code=1)
    assert "+ graph > output 'sum'" in rest
    assert "value_info" not in rest


def test_extract_keeps_an_old_fault_and_never_replaces_its_input(cli):
    write("f.onnx", "g (float[2] x) => (float[2] y) { a = Abs(x) y = Unheard(a) }")
    cli("extract", "f.onnx", "part.onnx", "--inputs", "a")
    assert [node.op_type for node in onnx.load("part.onnx").graph.node] == ["Unheard"]
    assert "would replace the whole model" in cli("extract", "f.onnx", "./f.onnx", "--inputs", "a", code=2)


OWN_OPERATOR = """
domain: org.lab
Boost:
  doc: Raises the values.
  since: 1
  inputs: {X: {type: float, doc: Values.}}
  outputs: {Y: {type: float, doc: Raised values.}}
  attributes: {gain: {type: float, default: 2.0, doc: The factor.}}
  shape: same_as(X)
"""


def test_ops_makes_a_generated_package_known_to_any_command(cli, folder):
    def command(*words):  # in a process of its own, since the operators stay registered
        result = subprocess.run([sys.executable, "-m", "onnxsmith", *words], capture_output=True, text=True)
        return result.returncode, result.stdout + result.stderr

    (folder / "ops.yaml").write_text(OWN_OPERATOR)
    (folder / "show.py").write_text("import onnx; print(onnx.defs.has('Boost', 'org.lab'))")
    cli("generate", "ops.yaml", "-o", "build/lab_ops")
    write("o.onnx", "g (float x) => (float y) { y = org.lab.Boost <gian = 3.0> (x) }", '"": 18, "org.lab": 1')
    assert "not checked" in cli("check", "o.onnx")
    code, text = command("check", "o.onnx", "--ops", "build.lab_ops")
    assert (code, "Did you mean 'gain'?" in text) == (1, True)
    code, text = command("op", "Boost", "--ops", "build/lab_ops/")
    assert (code, text.splitlines()[0]) == (0, "Boost-1  org.lab")
    assert command("run", "--ops", "build/lab_ops", "show.py") == (0, "True\n")
    assert "No module named 'absent'" in command("info", "o.onnx", "--ops", "absent")[1]
    assert "registers no operators" in command("info", "o.onnx", "--ops", "build")[1]
