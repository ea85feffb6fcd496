"""The first check or inference of a new process.

The public modules are imported beforehand. What the call itself imports, such as the operators' records, is timed.
"""

import os
import statistics
import subprocess
import sys

from run import duration
from workloads import with_data_files

COLUMNS = ("first call", "input", "onnxsmith", "onnx", "ratio")
ROUNDS = 5
SCRIPT = """
import sys, time
import {package} as package
from {package}.checker import check_model
from {package}.shape_inference import infer_shapes
path = sys.argv[1]
{setup}
start = time.perf_counter()
result = {call}
print(time.perf_counter() - start)
"""
CALLS = {"check_model(path)": "", "infer_shapes(model)": "model = package.load(path, load_external_data=False)"}


def first_call(package, call, path):
    """Bytecode is cached, as it is for installed packages."""
    script = SCRIPT.format(package=package, setup=CALLS[call], call=call)
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    return float(subprocess.check_output([sys.executable, "-c", script, path], env=environment))


def rows():
    for label, path in with_data_files():
        for call in CALLS:
            first_call("onnxsmith", call, path)  # writes the bytecode
            samples = [[first_call(package, call, path) for package in ("onnxsmith", "onnx")] for _ in range(ROUNDS)]
            ours, theirs = map(statistics.median, zip(*samples, strict=True))
            yield [call, label, duration(ours), duration(theirs), f"{theirs / ours:.2f}x"]
