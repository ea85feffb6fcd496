"""`import onnx` under `install_as_onnx()`. Each test is a process, since the alias cannot be undone."""

import multiprocessing
import subprocess
import sys

import onnx  # noqa: F401
import pytest

import onnxsmith
from support.schemas import run_python

INSTALL = "import sys, onnxsmith; onnxsmith.install_as_onnx()\n"


def test_the_name_and_its_submodules_are_ours():
    run_python(
        INSTALL
        + """
import importlib.util, pytest
import onnx, onnx.helper, onnx.onnx_ml_pb2, onnx.onnx_cpp2py_export.defs as native, onnx.version_converter
from onnx import onnx_pb, shape_inference, version
from onnx._mapping import TENSOR_TYPE_MAP
from onnx.helper import TensorProto
from onnx.onnx_cpp2py_export.checker import CheckerContext
from onnx.onnx_data_pb2 import SequenceProto
from onnx.onnx_operators_pb import OperatorSetProto

onnxsmith.install_as_onnx()
assert onnx is onnxsmith and onnx.__version__ == version.version == "1.24.0"
assert onnx_pb.DESCRIPTOR.message_types_by_name["TensorProto"] is TensorProto.DESCRIPTOR
assert sys.modules["onnx.helper"] is sys.modules["onnxsmith.helper"] is onnx.helper
assert onnx.helper.__spec__.name == "onnxsmith.helper"
assert TensorProto is onnx_pb.TensorProto is onnx.onnx_ml_pb2.TensorProto is onnxsmith.TensorProto
assert onnx.defs.C is native and native.SchemaError is onnx.defs.SchemaError and onnx.defs.onnx is onnx
assert native.schema_version_map()[""] == (1, 29) and "com.microsoft" not in native.schema_version_map()
assert onnx.checker.C.CheckerContext is CheckerContext
assert importlib.util.find_spec("onnx.onnx_pb") and not importlib.util.find_spec("onnx.nothing")
with pytest.raises(NotImplementedError, match="not available"):
    onnx.version_converter.convert_version(onnx.ModelProto(), 20)
"""
    )


def test_an_initializer_that_is_an_input_is_a_constant_as_tools_expect():
    script = """
import onnx
graph = onnx.parser.parse_graph("g (float[6] x, int64[2] s = {3, 2}) => (float[] y) { y = Reshape(x, s) }")
[y] = onnx.shape_inference.infer_shapes(onnx.helper.make_model(graph)).graph.output
print(*(dim.dim_value for dim in y.type.tensor_type.shape.dim))
"""
    assert run_python(INSTALL + script) == "3 2\n"


def test_refused_once_the_real_package_is_imported():
    with pytest.raises(RuntimeError, match="already imported"):
        onnxsmith.install_as_onnx()


def test_what_we_lack_is_named_when_onnx_is_not_installed():
    run_python(
        """
import sys, pytest
sys.path[:] = [path for path in sys.path if "site-packages" not in path]
"""
        + INSTALL
        + """
for statement in ("import onnx.model_container", "from onnx import tools", "from onnx.backend.base import Backend"):
    with pytest.raises(ImportError, match="not part of onnxsmith. Install the onnx package"):
        exec(statement)
"""
    )


def test_what_we_lack_is_borrowed_and_runs_on_our_messages(tmp_path):
    run_python(
        INSTALL
        + f"""
import numpy as np, onnx, onnx.backend.base, onnx.bin.checker
from onnx import model_container
from onnx.reference import ReferenceEvaluator
from onnx.tools.update_model_dims import update_inputs_outputs_dims

model = onnx.parser.parse_model('''<ir_version: 10, opset_import: ["" : 21]>
    g (float[N] x) => (float[N] y) {{ shifted = Add(x, w)\\n y = HardSwish(shifted) }}''')
large = model_container.make_large_tensor_proto("#w", "w", onnx.TensorProto.FLOAT, (2,))
model.graph.initializer.append(large)
container = model_container.make_large_model(
    model.graph, {{"#w": np.array([1, -9], np.float32)}}, opset_imports=model.opset_import
)
path = {str(tmp_path / "large.onnx")!r}
container.save(path, all_tensors_to_one_file=True)
reloaded = model_container.ModelContainer()
reloaded.load(path)
for source in (reloaded, onnx.load(path)):
    [y] = ReferenceEvaluator(source).run(None, {{"x": np.array([3, 1], np.float32)}})
    assert y.tolist() == [4, 0]
fixed = update_inputs_outputs_dims(onnx.load(path), {{"x": [2]}}, {{"y": [2]}})
assert type(fixed) is onnxsmith.ModelProto and fixed.graph.input[0].type.tensor_type.shape.dim[0].dim_value == 2
"""
    )


def test_the_evaluator_is_ours_and_nothing_of_the_installed_one_is_imported():
    run_python(
        INSTALL
        + """
import sys, numpy as np, pytest, onnx.reference.ops
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun

assert ReferenceEvaluator is onnxsmith.reference.ReferenceEvaluator and OpRun is onnxsmith.reference.op_run.OpRun
assert onnx.reference.ops.load_op("", "Neg", 13).eval(np.array([2])).tolist() == [-2]
for missing in ("onnx.reference.ops.op_neg", "onnx.reference.ops_optimized"):
    with pytest.raises(ModuleNotFoundError):
        __import__(missing)
assert not [module for module in sys.modules.values() if "/onnx/reference" in str(getattr(module, "__file__", ""))]
"""
    )


def run_script(folder, text, *arguments):
    (folder / "script.py").write_text(text)
    command = [sys.executable, "-m", "onnxsmith", "run", "script.py", *arguments]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True, timeout=60).stdout


def test_a_script_finds_its_source_from_another_folder(tmp_path):
    script = "import inspect, os\ndef f(): pass\nos.chdir('..')\nprint(inspect.getsource(f), end='')"
    assert run_script(tmp_path, script) == "def f(): pass\n"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_run_reaches_workers_and_their_workers(tmp_path, method):
    script = """
import multiprocessing, sys, onnx
from concurrent.futures import ProcessPoolExecutor

def ask(node, depth):
    if not depth:
        return onnx.__name__, isinstance(node, onnx.NodeProto), node.op_type
    with ProcessPoolExecutor(1, multiprocessing.get_context(sys.argv[1])) as pool:
        return pool.submit(ask, node, depth - 1).result()

if __name__ == "__main__":
    print(*ask(onnx.NodeProto(op_type="Relu"), 2))
"""
    assert run_script(tmp_path, script, method) == "onnxsmith True Relu\n"
