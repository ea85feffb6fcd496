"""The edits, and `simplify` beside onnxslim with its fusions off."""

import onnx
import onnxslim

import onnxsmith
from harness import Job
from onnxsmith import edit
from support import deep_model
from support.architectures import EXPORTS, exported


def slimmed(data):
    return onnxslim.slim(onnx.ModelProto.FromString(data), skip_optimizations=["graph_fusion"])


def edited(data, call=edit.simplify):
    call(model := onnxsmith.ModelProto.FromString(data))
    return model


def simplify(name, variant):
    data = exported(name, variant).read_bytes()
    return Job("simplify", f"{name}, {variant}", lambda: edited(data), lambda: slimmed(data), 3, peer="onnxslim")


def jobs():
    for export in (("llama_32_layers", "torchscript"), *EXPORTS):
        yield simplify(*export)
    for nodes in 5000, 50_000:
        data = deep_model(nodes)
        for call in edit.prune, edit.sort, edit.simplify:
            yield Job(call.__name__, f"{nodes:,} nodes", lambda data=data, call=call: edited(data, call))
