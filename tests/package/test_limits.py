"""Past each limit comes a clear refusal, within a cap on memory and processor time."""

import re

import pytest

from onnxsmith._core import limits as _limits
from onnxsmith_codegen import limits
from support import ROOT
from support.schemas import run_python

pytest.importorskip("resource")

PRELUDE = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
import io, pathlib, pytest, onnxsmith as onnx
from onnxsmith import LimitError, helper

def refused(error, match, *calls):
    for call in calls:
        with pytest.raises(error, match=match):
            call()
"""

CASES = {
    "nesting in memory": """
model = onnx.ModelProto(ir_version=10, opset_import=[{"version": 21}])
graph = model.graph
for _ in range(30_000):
    graph = graph.node.add(op_type="If").attribute.add(name="then_branch", type="GRAPH").g
    graph.name = "g"
refused(
    LimitError, "nest",
    *(lambda f=f: onnx.save(model, io.BytesIO(), f) for f in ("protobuf", "json", "textproto", "onnxtxt")),
    lambda: onnx.checker.check_model(model),
    lambda: onnx.shape_inference.infer_shapes(model),
    lambda: onnx.inliner.inline_local_functions(model),
    lambda: onnx.compose.add_prefix(model, "p"),
    lambda: helper.make_model(model.graph),
)
import os; os._exit(0)  # freeing it overflows the stack of protobuf's pure-Python back end
""",
    "nesting in files": """
from onnxsmith._core.wire import header
heads, size = [], 0
for number in [6, 5, 1] * 30_000 + [7]:
    heads.append(header(number, size))
    size += len(heads[-1])
files = {
    "m.onnx": b"".join(reversed(heads)),
    "m.json": b'{"graph":' + b'{"node":[{"attribute":[{"g":' * 30_000 + b"{}" + b"}]}]}" * 30_000 + b"}",
    "m.txtpb": b"graph {" + b"node { attribute { g {\\n" * 30_000 + b"}}}" * 30_000 + b"}",
    "m.onnxtxt": b"g () => () {" + b" y = If<b = g () => () {" * 30_000 + b"}>(c)" * 30_000 + b"}",
}
for name, data in files.items():
    pathlib.Path(name).write_bytes(data)
    refused(LimitError, "nest", lambda: onnx.load(name), lambda: onnx.open_model(name))
""",
    "function expansion": """
header = '<domain: "f", opset_import: ["" : 21, "f" : 1]>'
step = "F{0} (x) => (y) {{ t = f.F{1}(x)\\n y = f.F{1}(t) }}"
functions = [f"{header} {step.format(i, i + 1)}" for i in range(40)] + [f"{header} F40 (x) => (y) {{ y = Unique(x) }}"]
main = '<ir_version: 10, opset_import: ["" : 21, "f" : 1]> g (float[N] x) => (float[M] y) { y = f.F0(x) }'
model = onnx.parser.parse_model("\\n".join([main, *functions]))
refused(
    LimitError, "2,000,000",
    lambda: onnx.inliner.inline_local_functions(model),
    lambda: onnx.shape_inference.infer_shapes(model),
)
""",
    "tensor size": """
tensor = onnx.TensorProto(name="w", data_type=1, dims=[2**20, 2**20], raw_data=b"1234")
refused(ValueError, "'w'", lambda: onnx.numpy_helper.to_array(tensor))
refused(onnx.checker.ValidationError, "'w'", lambda: onnx.checker.check_tensor(tensor))
""",
    "reused data": """
pathlib.Path("data").write_bytes(bytes(2**20))
reference = {"data_location": "EXTERNAL", "external_data": [{"key": "location", "value": "data"}]}
tensors = [{"name": f"w{i}", "data_type": 2, "dims": [2**20], **reference} for i in range(5000)]
pathlib.Path("m.onnx").write_bytes(onnx.ModelProto(ir_version=10, graph={"initializer": tensors}).SerializeToString())
refused(LimitError, "64 times", lambda: onnx.load("m.onnx"))
""",
    "expressions and ranks": """
step = 'c{0} = Concat<axis = 0>(v{0}, u)  m{0} = Einsum<equation = "i,j->ij">(c{0}, c{0})  v{1} = Reshape(m{0}, flat) '
steps = "".join(step.format(i, i + 1) for i in range(60))
model = onnx.parser.parse_model(f'''<ir_version: 10, opset_import: ["" : 21]>
    g (float[N] v0, float[M] u, int64[1000000000] huge) => (float[] v60, float[] y) <int64[1] flat = {{-1}}> {{
        {steps} y = Reshape(u, huge) }}''')
last, unranked = (v.type.tensor_type for v in onnx.shape_inference.infer_shapes(model, data_prop=True).graph.output)
assert len(last.shape.dim[0].dim_param) in range(1, 401) and not unranked.HasField("shape")
""",
    "outputs of a node": """
from onnxsmith_generated.opsets import Opset21
g = onnx.GraphBuilder("g")
refused(onnx.BuildError, "1,000,000", lambda: Opset21(g).Split(g.input("x", "float32", ["N"]), num_outputs=2**40))
""",
    "aliases in YAML": """
from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.user_domain import generate_domain
levels = [f"l{i + 1}: &l{i + 1} [{', '.join([f'*l{i}'] * 9)}]" for i in range(12)]
(spec := pathlib.Path("com.example.yaml")).write_text("\\n".join(["l0: &l0 [a]", *levels]))
refused(SpecError, "100,000", lambda: generate_domain(spec, pathlib.Path("out")))
""",
}


@pytest.mark.parametrize("case", CASES)
def test_refused_within_the_caps(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_python(PRELUDE + CASES[case], OPENBLAS_NUM_THREADS="1")


def test_the_manual_states_every_limit():
    stated = re.findall(
        r"^\| `(MAX_\w+)` \| ([\d,]+) ", (ROOT / "docs/limits.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    actual = {name: value for module in (_limits, limits) for name, value in vars(module).items() if name.isupper()}
    assert {name: int(value.replace(",", "")) for name, value in stated} == actual
