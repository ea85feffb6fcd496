"""`python tool_runs.py TOOL OUTPUT`: make a model with a tool that imports onnx, and say which onnx that was."""

import sys
from pathlib import Path

import numpy as np
import onnx

from support import real_model


def torch_export(output):
    import torch

    torch.manual_seed(0)
    block = torch.nn.TransformerEncoderLayer(32, 4, 64, batch_first=True)
    model = torch.nn.Sequential(torch.nn.Conv1d(8, 8, 3, padding=1), torch.nn.BatchNorm1d(8), block).eval()
    torch.onnx.export(model, (torch.ones(2, 8, 32),), output, dynamo=True, dynamic_shapes=({0: "batch"},))


def skl2onnx_convert(output):
    from skl2onnx import to_onnx
    from sklearn.datasets import load_iris
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    features, labels = load_iris(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), RandomForestClassifier(5, random_state=0)).fit(features, labels)
    onnx.save(to_onnx(pipeline, features[:1].astype(np.float32), options={"zipmap": False}), output)


def quantize(output):
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(onnx.load(real_model("minilm")), output)


def slim(output):
    import onnxslim

    onnx.save(onnxslim.slim(onnx.load(real_model("minilm"))), output)


def graphsurgeon(output):
    import onnx_graphsurgeon

    graph = onnx_graphsurgeon.import_onnx(onnx.load(real_model("minilm")))
    onnx.save(onnx_graphsurgeon.export_onnx(graph.fold_constants().cleanup().toposort(), ir_version=10), output)


def ir_round_trip(output):
    import onnx_ir

    onnx_ir.save(onnx_ir.load(real_model("minilm")), output, external_data=f"{Path(output).name}.data")


TOOLS = {tool.__name__: tool for tool in (torch_export, skl2onnx_convert, quantize, slim, graphsurgeon, ir_round_trip)}

if __name__ == "__main__":
    TOOLS[sys.argv[1]](sys.argv[2])
    print(onnx.__name__)
