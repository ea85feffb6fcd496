"""Lazy imports and caches hold when threads meet them for the first time together."""

import pytest

from support import small_model
from support.schemas import run_python

SCRIPT = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
import onnxsmith as onnx

def built():
    from onnxsmith_generated.opsets import Opset21
    g = onnx.GraphBuilder("g")
    g.output(Opset21(g).NonZero(g.input("x", "float32", ["N"])), "y")
    return g.build()

def round_trip(extension):
    path = f"{threading.get_ident()}.{extension}"
    onnx.save(onnx.load("model.onnx"), path, save_as_external_data=True)
    return onnx.numpy_helper.to_array(onnx.load(path).graph.initializer[0]).tobytes()

JOBS = [
    built,
    lambda: round_trip("onnx"),
    lambda: round_trip("json"),
    lambda: round_trip("txtpb"),
    lambda: round_trip("onnxtxt"),
    lambda: onnx.checker.find_problems("model.onnx", True),
    lambda: onnx.shape_inference.infer_shapes(onnx.load("model.onnx"), data_prop=True),
    lambda: onnx.compose.add_prefix(onnx.load("model.onnx"), "p"),
    lambda: onnx.inliner.inline_selected_functions(onnx.load("model.onnx"), [("", "Relu")], False, True),
    lambda: onnx.defs.get_schema("Mish").function_body,
    lambda: onnx.helper.make_tensor("t", onnx.TensorProto.INT4, [3], [1, 2, 3]),
    lambda: onnx.open_model("model.onnx").weights["w"].tobytes(),
]
start = threading.Barrier(len(JOBS))

def all_jobs(first):
    start.wait()
    results = [job() for job in JOBS[first:] + JOBS[:first]]
    return results[len(JOBS) - first :] + results[: len(JOBS) - first]

sys.setswitchinterval(INTERVAL)
with ThreadPoolExecutor(len(JOBS)) as pool:
    found = list(pool.map(all_jobs, range(len(JOBS))))
assert found == [[job() for job in JOBS]] * len(JOBS)
"""


@pytest.mark.parametrize("interval", [1e-5, 1e-3])
def test_threads_get_what_one_thread_gets(interval, tmp_path, monkeypatch):
    (tmp_path / "model.onnx").write_bytes(small_model())
    monkeypatch.chdir(tmp_path)
    run_python(SCRIPT.replace("INTERVAL", str(interval)))
