"""`python flows.py FLOW OUTPUT [SOURCE]`: make a model with a tool that imports onnx, and say which onnx that was.

A flow writes the file OUTPUT, or several models in its folder. This file runs where onnx is not installed, too.
"""

import runpy
import sys
from functools import partial
from pathlib import Path

import numpy as np
import onnx


def sample_inputs(session, seed=0):
    """Inputs for a session of onnxruntime. Each named size is 3, and `a + b` is 6."""
    random, feeds = np.random.default_rng(seed), {}
    for value in session.get_inputs():
        shape = [size if isinstance(size, int) else 3 * len((size or "").split("+")) for size in value.shape]
        if "mask" in value.name:
            feeds[value.name] = np.ones(shape, np.int64)
        elif "float" in value.type:
            feeds[value.name] = random.random(shape, np.float32) * 5
        else:
            feeds[value.name] = random.integers(0, 2, shape).astype(bool if "bool" in value.type else np.int64)
    return feeds


def torch_export(output, **options):
    import torch

    torch.manual_seed(0)
    block = torch.nn.TransformerEncoderLayer(32, 4, 64, batch_first=True)
    model = torch.nn.Sequential(torch.nn.Conv1d(8, 8, 3, padding=1), torch.nn.BatchNorm1d(8), block).eval()
    is_default = options.get("dynamo", True)
    options |= {"dynamic_shapes": ({0: "batch"},)} if is_default else {"dynamic_axes": {"x": {0: "batch"}}}
    torch.onnx.export(model, (torch.ones(2, 8, 32),), output, input_names=["x"], **options)


def optimum_export(output, source, *options):
    sys.argv = ["optimum-cli", "export", "onnx", str(Path(output).parent), "--model", source, *options]
    runpy.run_module("optimum.commands.optimum_cli", run_name="__main__")


def optimum_decoder(output, source):
    optimum_export(output, source, "--task", "text-generation-with-past")


def optimum_whisper(output, source):
    optimum_export(output, source, "--task", "automatic-speech-recognition-with-past")


def optimum_t5_optimized(output, source):
    optimum_export(output, source, "--task", "text2text-generation-with-past", "--optimize", "O2")


def quantize_dynamic(output, source):
    from onnxruntime import quantization

    quantization.quantize_dynamic(onnx.load(source), output)


def quantize_static(output, source, bits):
    from onnxruntime import InferenceSession, quantization

    session = InferenceSession(source, providers=["CPUExecutionProvider"])
    samples = (sample_inputs(session, seed) for seed in range(2))

    class Samples(quantization.CalibrationDataReader):
        def get_next(self):
            return next(samples, None)

    integers = quantization.QuantType[f"QInt{bits}"]
    quantization.quantize_static(source, output, Samples(), activation_type=integers, weight_type=integers)


def quantize_4_bits(output, source):
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    quantizer = MatMulNBitsQuantizer(onnx.load(source), block_size=32, is_symmetric=True)
    quantizer.process()
    quantizer.model.save_model_to_file(output, use_external_data_format=True)


def quant_pre_process(output, source):
    from onnxruntime.quantization import shape_inference

    shape_inference.quant_pre_process(source, output, auto_merge=True)


def transformer_optimizer(output, source):
    from onnxruntime.transformers.optimizer import optimize_model

    optimize_model(source, "bert").save_model_to_file(output)


def float16_converter(output, source):
    from onnxruntime.transformers.float16 import convert_float_to_float16

    onnx.save(convert_float_to_float16(onnx.load(source), keep_io_types=True), output)


def onnxruntime_backend(output, source):
    from onnxruntime import backend

    model = onnx.load(source)
    prepared = backend.prepare(model, "CPU")
    results = prepared.run(list(sample_inputs(prepared._session).values()))
    constants = [onnx.numpy_helper.from_array(array, f"y{number}") for number, array in enumerate(results)]
    declared = [onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims) for tensor in constants]
    model.graph.CopyFrom(onnx.helper.make_graph([], "results", [], declared, constants))
    onnx.save(model, output)


def onnxscript_optimizer(output, source):
    from onnxscript import optimizer

    onnx.save(optimizer.optimize(onnx.load(source)), output)


def ir_round_trip(output, source):
    import onnx_ir
    from onnx_ir.passes.common import CheckerPass, ShapeInferencePass

    model = onnx_ir.passes.Sequential(ShapeInferencePass(), CheckerPass())(onnx_ir.load(source)).model
    onnx_ir.save(model, output, external_data=f"{Path(output).name}.data")


def spox_inline(output, source):
    import spox
    import spox.opset.ai.onnx.v21 as op

    older = onnx.load(source)
    arguments = {value.name: spox.argument(spox.Tensor(np.int64, ("batch", "seq"))) for value in older.graph.input}
    [states] = spox.inline(older)(**arguments).values()
    onnx.save(spox.build(arguments, {"y": op.identity(op.gelu(states))}), output)


def skl2onnx_convert(output):
    from skl2onnx import to_onnx
    from sklearn.datasets import load_iris
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    features, labels = load_iris(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), RandomForestClassifier(5, random_state=0)).fit(features, labels)
    onnx.save(to_onnx(pipeline, features[:1].astype(np.float32), options={"zipmap": False}), output)


def slim(output, source):
    import onnxslim

    onnx.save(onnxslim.slim(onnx.load(source)), output)


def simplify(output, source):
    import onnxsim

    model, is_same = onnxsim.simplify(onnx.load(source))
    assert is_same
    onnx.save(model, output)


def graphsurgeon(output, source):
    import onnx_graphsurgeon

    graph = onnx_graphsurgeon.import_onnx(onnx.load(source))
    onnx.save(onnx_graphsurgeon.export_onnx(graph.fold_constants().cleanup().toposort(), ir_version=10), output)


def polygraphy_sanitize(output, source):
    from polygraphy.tools import main

    assert not main(["surgeon", "sanitize", source, "--fold-constants", "-o", output])


def olive_opset(output, source):
    from olive.model import ONNXModelHandler
    from olive.passes.olive_pass import create_pass_from_dict
    from olive.passes.onnx.conversion import OnnxOpVersionConversion

    conversion = create_pass_from_dict(OnnxOpVersionConversion, {"target_opset": 21}, disable_search=True)
    conversion.run(ONNXModelHandler(source), output)


FLOWS = {
    "torch": torch_export,
    "torch-opset-13": partial(torch_export, opset_version=13),
    "torch-opset-17": partial(torch_export, opset_version=17),
    "torchscript": partial(torch_export, dynamo=False),
    "optimum-decoder": optimum_decoder,
    "optimum-whisper": optimum_whisper,
    "optimum-t5-O2": optimum_t5_optimized,
    "quantize-dynamic": quantize_dynamic,
    "quantize-static-8": partial(quantize_static, bits=8),
    "quantize-static-16": partial(quantize_static, bits=16),
    "quantize-4": quantize_4_bits,
    "quant-pre-process": quant_pre_process,
    "transformer-optimizer": transformer_optimizer,
    "float16": float16_converter,
    "onnxruntime-backend": onnxruntime_backend,
    "onnxscript": onnxscript_optimizer,
    "onnx-ir": ir_round_trip,
    "spox": spox_inline,
    "skl2onnx": skl2onnx_convert,
    "onnxslim": slim,
    "onnxsim": simplify,
    "graphsurgeon": graphsurgeon,
    "polygraphy": polygraphy_sanitize,
    "olive": olive_opset,
}

if __name__ == "__main__":
    FLOWS[sys.argv[1]](*sys.argv[2:])
    print(f"\n{onnx.__name__}")
