"""`import onnx` under `install_as_onnx()`. Each test is a process, since the alias cannot be undone."""

import importlib
import multiprocessing
import os
import subprocess
import sys

import onnx
import pytest

import onnxsmith
from onnxsmith._alias.private_names import PRIVATE_NAMES
from support import ROOT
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
with pytest.raises(onnx.version_converter.ConvertError, match="does not import"):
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


def test_nothing_of_an_installed_onnx_is_loaded():
    run_python(
        INSTALL
        + f"""
import importlib, pytest
import onnx.backend.base, onnx.bin.checker, onnx.model_container, onnx.tools.replace_constants, onnx.edit
import onnx.tools.update_model_dims, onnx.reference.reference_evaluator, onnxruntime.backend

assert onnx.tools.update_model_dims is sys.modules["onnxsmith.tools.update_model_dims"]
assert sys.modules["onnx.edit"] is sys.modules["onnxsmith.edit"]
assert issubclass(onnxruntime.backend.backend.OnnxRuntimeBackend, onnxsmith.backend.base.Backend)
with pytest.raises(ModuleNotFoundError, match="run it without the alias"):
    import onnx.backend.test.case.node
for missing in ("gen_proto", "frontend", "_deprecated", "backend.sample", "defs.gen_doc"):
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("onnx." + missing)
assert not hasattr(onnx.external_data_helper, "_is_valid_filename")
del sys.modules["onnx"]
assert importlib.import_module("onnx") is onnxsmith
files = [str(getattr(module, "__file__", "")) for module in list(sys.modules.values())]
assert [file for file in files if file.startswith({onnx.__path__[0] + os.sep!r})] == []
"""
    )


def test_tools_that_ask_whether_onnx_is_installed_get_an_answer():
    checkout = [str(ROOT / "runtime"), str(ROOT / "generated")]
    run_python(
        f"""
import sys, pytest
from importlib import metadata, util
sys.path[:] = [path for path in sys.path if "site-packages" not in path] + {checkout!r}
assert util.find_spec("onnx") is None
with pytest.raises(metadata.PackageNotFoundError):
    metadata.version("onnx")
"""
        + INSTALL
        + """
assert util.find_spec("onnx").origin == onnxsmith.__file__ and util.find_spec("onnx.tools.update_model_dims")
assert metadata.version("onnx") == metadata.version("ONNX") == onnxsmith.__version__
assert [found.name for found in metadata.distributions()].count("onnx") == 1
assert metadata.packages_distributions()["onnx"] == ["onnx"]
assert not metadata.requires("onnx") and not metadata.distribution("onnx").entry_points
with pytest.raises(metadata.PackageNotFoundError):
    metadata.version("onnxruntime")
"""
    )


def test_each_private_name_is_one_of_onnxs_and_only_the_alias_has_it():
    for entry in PRIVATE_NAMES:
        assert hasattr(importlib.import_module(f"onnx.{entry.module}"), entry.name), entry
    assert not hasattr(onnxsmith.external_data_helper, "_get_all_tensors")
    run_python(INSTALL + "".join(f"from onnx.{entry.module} import {entry.name}\n" for entry in PRIVATE_NAMES))


def test_the_private_lists_of_tensors_are_those_of_onnx():
    script = """
import onnx
from onnx.external_data_helper import _get_all_tensors, _get_initializer_tensors
model = onnx.parser.parse_model('''<ir_version: 10, opset_import: ["" : 21]>
    g (bool c) => (float[1] y) <float[1] w = {1}> {
        k = Constant<value = float[1] held {2}>()
        y = If<then_branch = a () => (float[1] v) <float[1] v = {3}> {},
               else_branch = b () => (float[1] u) { u = Constant<value = float[1] inner {4}>() }>(c)
    }''')
for tensors in (_get_all_tensors, _get_initializer_tensors):
    print(*sorted(tensor.name for tensor in tensors(model)))
"""
    assert run_python(INSTALL + script) == run_python(script) == "held inner v w\nv w\n"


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
