"""The generator as a whole: what it writes, and what it leaves."""

from pathlib import Path

import pytest

from onnxsmith_codegen.__main__ import main
from onnxsmith_codegen.emit.rendering import HEADER
from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.output import write_package
from support import ROOT
from support.schemas import copy_schema, edit, run_python


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def generate(schema, output, *options):
    return main(["--schema", str(schema), "--output", str(output), *options])


def test_generates_the_committed_files_without_importing_them(tmp_path):
    run_python(
        f"""
import sys
sys.modules["onnxsmith_generated"] = None
from onnxsmith_codegen.__main__ import main
assert main(["--schema", {str(ROOT / "schema")!r}, "--output", {str(tmp_path)!r}]) == 0
assert "onnxsmith" not in sys.modules
""",
        PYTHONHASHSEED="7",
    )
    assert contents(tmp_path) == contents(ROOT / "generated")


def test_a_field_a_dtype_and_an_operator_version_need_only_data(tmp_path):
    schema = copy_schema(tmp_path)
    edit(
        schema / "proto/ir.proto", "message NodeProto {", "message NodeProto {\n  // Hint.\n  optional int64 cost = 99;"
    )
    with (schema / "dtypes.yaml").open("a") as table:
        table.write(
            "float8e3m4: {code: 99, kind: float, bits: 8, numpy: ml_dtypes.float8_e3m4, field: int32_data, ir: 14}\n"
        )
    text = (schema / "ops/ai.onnx/activations.yaml").read_text()
    end = text.index("\n\n", text.index("\nRelu:\n"))
    change = """
    30:
      note: Takes a ceiling.
      convert: {was: {ceiling: .inf}}
      bodiless: true
      types: {T: [float, float8e3m4]}
      attributes:
        ceiling: {type: float, default: 6, doc: The largest result.}"""
    (schema / "ops/ai.onnx/activations.yaml").write_text(text[:end] + change + text[end:])

    assert generate(schema, tmp_path / "generated") == 0
    assert "cost: int" in (tmp_path / "generated/onnxsmith_generated/messages.pyi").read_text()
    run_python(
        """
import io, ml_dtypes, numpy as np, onnxsmith as onnx
from onnxsmith_generated.opsets import Opset30

g = onnx.GraphBuilder("new")
values = np.array([-1.5, 0.25], ml_dtypes.float8_e3m4)
g.output(Opset30(g).Relu(values, ceiling=2.0), "y")
model = g.build()
model.graph.node[0].cost = 5
onnx.checker.check_model(model, full_check=True)

for format in ("protobuf", "json", "textproto", "onnxtxt"):
    onnx.save(model, file := io.BytesIO(), format)
    loaded = onnx.load(io.BytesIO(file.getvalue()), format)
    assert loaded.graph.node[0].cost == 5
    assert loaded.graph.output[0].type.tensor_type.elem_type == onnx.TensorProto.FLOAT8E3M4 == 99
    assert onnx.numpy_helper.to_array(loaded.graph.initializer[0]).tobytes() == values.tobytes()

schema = onnx.defs.get_schema("Relu")
assert schema.since_version == onnx.defs.onnx_opset_version() == 30
assert schema.attributes["ceiling"].default_value.f == 6
assert schema.inputs[0].types == {"tensor(float)", "tensor(float8e3m4)"}
assert "ceiling" not in onnx.defs.get_schema("Relu", 29).attributes
""",
        tmp_path / "generated",
    )


def test_new_files_messages_domains_and_narrow_types_need_only_data(tmp_path):
    schema = copy_schema(tmp_path, operators=False)
    (schema / "proto/more").mkdir()
    (schema / "proto/more/hints.proto").write_text("""
        syntax = "proto2";
        package onnx;
        enum Device { HOST = 0; CARD = 1; }
        message Hint { optional Device device = 1; optional bool pinned = 2; repeated double costs = 3; }
    """)
    edit(schema / "proto/ir.proto", "package onnx;", 'package onnx; import "more/hints.proto";')
    fields = "repeated Hint hints = 90; optional bytes blob = 91; optional sint32 offset = 92;"
    for name in ("Model", "Graph", "Node", "Attribute", "Tensor", "ValueInfo", "Type"):
        edit(schema / "proto/ir.proto", f"message {name}Proto {{", f"message {name}Proto {{ {fields}")
    with (schema / "dtypes.yaml").open("a") as table:
        table.write("nibble: {code: 99, kind: uint, bits: 4, numpy: ml_dtypes.uint4, field: int32_data, ir: 14}\n")
    for domain, name, since in [("ai.onnx", "Twist", 30), ("ai.onnx.audio", "Echo", 1)]:
        (schema / "ops" / domain).mkdir(parents=True)
        (schema / "ops" / domain / "new.yaml").write_text(f"""
{name}:
  doc: Does something.
  since: {since}
  inputs: {{X: {{type: T, doc: Before.}}}}
  outputs: {{Y: {{type: T, doc: After.}}}}
  types: {{T: [float, nibble]}}
  attributes: {{times: {{type: int, doc: How often.}}}}
  shape: identity
""")

    assert generate(schema, tmp_path / "generated") == 0
    run_python(
        """
import io, ml_dtypes, numpy as np, onnxsmith as onnx
from onnxsmith_generated.opsets import AudioOpset1, Opset30

g = onnx.GraphBuilder()
g.output(AudioOpset1(g).Echo(Opset30(g).Twist(np.ones(3, np.float32), times=2)), "y")
g.output(Opset30(g).Twist(g.constant([1, 15, 2], dtype="nibble")), "narrow")
model = g.build()
assert model.ir_version == onnx.IR_VERSION == onnx.helper.find_min_ir_version_for(model.opset_import[:1])
graph = model.graph
assert (graph.initializer[1].data_type, graph.initializer[1].raw_data) == (onnx.TensorProto.NIBBLE, b"\\xf1\\x02")
assert onnx.numpy_helper.from_array(np.ones(1, ml_dtypes.uint4)).data_type == onnx.TensorProto.UINT4
node, output = graph.node[0], graph.output[0]
for message in (model, graph, node, node.attribute[0], graph.initializer[0], output, output.type):
    message.hints.append(onnx.Hint(device=onnx.CARD, pinned=True, costs=[0.1]))
    message.blob, message.offset = b"\\xff", -1
onnx.checker.check_model(model, full_check=True)
for format in ("protobuf", "json", "textproto", "onnxtxt"):
    onnx.save(model, file := io.BytesIO(), format)
    assert onnx.load(io.BytesIO(file.getvalue()), format) == model, format
""",
        tmp_path / "generated",
    )


def test_stale_files_go_and_check_reports_them(tmp_path, capsys):
    schema, output = copy_schema(tmp_path, operators=False), tmp_path / "out"
    assert generate(schema, output) == 0
    clean = contents(output)
    assert generate(schema, output, "--check") == 0

    (output / "onnxsmith_generated/stale.py").write_text("")
    (output / "onnxsmith_generated/dtypes.py").write_text("")
    (output / "onnxsmith_generated/versions.py").unlink()
    damaged = contents(output)
    assert generate(schema, output, "--check") == 1
    assert "dtypes.py, stale.py, versions.py" in capsys.readouterr().err
    assert contents(output) == damaged

    assert generate(schema, output) == 0
    assert contents(output) == clean


def test_a_mistake_leaves_the_output_whole(tmp_path, capsys):
    schema, output = copy_schema(tmp_path, operators=False), tmp_path / "out"
    generate(schema, output)
    before = contents(output)
    line = edit(schema / "dtypes.yaml", "bits: 64", "bist: 64")
    assert generate(schema, output) == 2
    assert capsys.readouterr().err == f"{schema / 'dtypes.yaml'}:{line}: unknown key 'bist'. Did you mean 'bits'?\n"
    assert contents(output) == before


@pytest.mark.parametrize(("step", "failing_call"), [("write_bytes", 2), ("rename", 1), ("rename", 2)])
def test_a_failed_write_leaves_the_output_whole(tmp_path, monkeypatch, step, failing_call):
    write_package({"a.py": HEADER}, tmp_path / "package")
    real, calls = getattr(Path, step), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == failing_call:
            raise OSError("disk full")
        return real(*arguments)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(OSError, match="disk full"):
        write_package({"a.py": "new", "b.py": "new"}, tmp_path / "package")
    assert contents(tmp_path) == {"package/a.py": HEADER.encode()}


def test_a_folder_of_other_work_is_not_replaced(tmp_path):
    (tmp_path / "mine.py").write_text("precious")
    with pytest.raises(SpecError, match="not generated"):
        write_package({"a.py": HEADER}, tmp_path)
    assert contents(tmp_path) == {"mine.py": b"precious"}


def test_a_folder_that_only_holds_a_generated_one_is_not_replaced(tmp_path):
    write_package({"a.py": HEADER}, tmp_path / "operators")
    (tmp_path / "manual.md").write_text("precious")
    with pytest.raises(SpecError, match="not generated"):
        write_package({"a.py": HEADER}, tmp_path)
    assert (tmp_path / "manual.md").read_text() == "precious"
