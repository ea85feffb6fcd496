"""The main calls on models of many builds, most of which nothing was tuned on."""

import tempfile
from functools import partial
from pathlib import Path

import onnx
import onnx.inliner
import onnx_ir

import onnxsmith
from caches import forget
from harness import Job
from workloads import MODELS, calls, remove_saved

ANALYSES = ("check_model", "infer_shapes")


def jobs():
    for name, build in MODELS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder, data = Path(scratch), build()
            ours, theirs = (calls(package, data, folder) for package in (onnxsmith, onnx))
            has_weights = bool(ours["to_array, all weights"]())
            for call in ours:
                if has_weights or not call.startswith("to_array"):
                    reset = (
                        partial(remove_saved, folder)
                        if call == "save"
                        else forget
                        if call.startswith(ANALYSES)
                        else None
                    )
                    yield Job(call, name, ours[call], theirs[call], reset=reset)
            yield Job("load", name, ours["load"], partial(onnx_ir.load, folder / "model.onnx"), peer="onnx-ir")
