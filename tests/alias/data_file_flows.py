"""`python data_file_flows.py TOOL FOLDER`: use a tool on models with data files, and check all that it writes."""

import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

WIDTH = 64
X = np.linspace(-1, 1, 2 * WIDTH, dtype=np.float32).reshape(2, WIDTH)


def weights(seed):
    return np.random.default_rng(seed).standard_normal((2, WIDTH, WIDTH), np.float32) / 8


def fine_tune(path, seed):
    """One of several models that differ only in the values in their data file."""
    model = onnx.parser.parse_model(f"""<ir_version: 10, opset_import: ["": 21]>
        g (float[2, {WIDTH}] x) => (float[2, {WIDTH}] y) {{ h = MatMul(x, w0) r = Relu(h) y = MatMul(r, w1) }}""")
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, weights(seed), ("w0", "w1")))
    path.parent.mkdir(parents=True)
    onnx.save(model, path, save_as_external_data=True, location=f"{path.name}.data")
    return path


def expect(path, seed, factor=1, tolerance=1e-5):
    first, second = weights(seed)
    [found] = onnxruntime.InferenceSession(path).run(None, {"x": X})
    np.testing.assert_allclose(found, np.maximum(X @ first, 0) @ second * factor, atol=tolerance)


def onnx_ir_edits(folder, sources):
    import onnx_ir

    (earlier := folder / "out" / "model.onnx").parent.mkdir()
    for seed, source in enumerate(sources):
        for target in (source.with_name("beside.onnx"), earlier, source):
            model = onnx_ir.load(source)
            weight = model.graph.initializers["w1"]
            weight.const_value = onnx_ir.tensor(weight.const_value.numpy() * 2, name="w1")
            onnx_ir.save(model, target, external_data=f"{target.name}.data")
            expect(target, seed, 2)
        onnx_ir.save(onnx_ir.load(source), source)
        expect(source, seed, 2)


def onnxruntime_tools(folder, sources):
    from onnxruntime import quantization
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
    from onnxruntime.quantization.shape_inference import quant_pre_process
    from onnxruntime.transformers import optimizer

    class Samples(quantization.CalibrationDataReader):
        def __init__(self):
            self.feeds = iter([{"x": X}])

        def get_next(self):
            return next(self.feeds, None)

    for seed, source in enumerate(sources):
        (out := folder / f"out{seed}").mkdir()
        quant_pre_process(source, out / "pre.onnx", save_as_external_data=True, all_tensors_to_one_file=True)
        expect(out / "pre.onnx", seed)
        quantization.quantize_dynamic(source, out / "dynamic.onnx", use_external_data_format=True)
        quantization.quantize_static(source, out / "static.onnx", Samples(), use_external_data_format=True)
        nbits = MatMulNBitsQuantizer(str(source), bits=8, block_size=32)
        nbits.process()
        nbits.model.save_model_to_file(str(out / "nbits.onnx"), use_external_data_format=True)
        for name in ("dynamic", "static", "nbits"):
            expect(out / f"{name}.onnx", seed, tolerance=0.1)
        for target in (out / "optimized.onnx", folder / "earlier.onnx", source):
            optimized = optimizer.optimize_model(str(source), opt_level=1)
            optimized.convert_float_to_float16(keep_io_types=True)
            optimized.save_model_to_file(str(target), use_external_data_format=True)
            expect(target, seed, tolerance=0.01)


def olive_passes(folder, sources):
    from olive.model import ONNXModelHandler
    from olive.passes.olive_pass import create_pass_from_dict
    from olive.passes.onnx.add_metadata import AddOliveMetadata
    from olive.passes.onnx.common import resave_model
    from olive.passes.onnx.float16_conversion import OnnxFloatToFloat16
    from olive.passes.onnx.peephole_optimizer import OnnxPeepholeOptimizer
    from olive.passes.onnx.quantization import OnnxDynamicQuantization

    external = {"save_as_external_data": True}
    passes = {
        AddOliveMetadata: {"graph_name": "named"},
        OnnxPeepholeOptimizer: external,
        OnnxFloatToFloat16: {**external, "keep_io_types": True},
        OnnxDynamicQuantization: external,
    }
    for seed, source in enumerate(sources):
        resave_model(source, resaved := folder / f"resaved{seed}" / "model.onnx")
        expect(resaved, seed)
        for kind, options in passes.items():
            step = create_pass_from_dict(kind, options, disable_search=True)
            result = step.run(ONNXModelHandler(str(source)), str(folder / f"{kind.__name__}{seed}"))
            expect(result.model_path, seed, tolerance=0.1)


def optimum_export(folder, _):
    import torch
    import transformers
    from optimum.exporters.onnx import onnx_export_from_model
    from optimum.onnxruntime import AutoOptimizationConfig, AutoQuantizationConfig, ORTOptimizer, ORTQuantizer

    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64, "num_hidden_layers": 1}
    tokens = torch.tensor([[1, 5, 7, 2]])
    feeds = {"input_ids": tokens, "attention_mask": tokens > 0, "token_type_ids": tokens * 0}

    def expect_hidden_state(model, path, tolerance):
        found = onnxruntime.InferenceSession(path).run(None, {name: fed.long().numpy() for name, fed in feeds.items()})
        np.testing.assert_allclose(found[0], model(tokens).last_hidden_state.detach(), atol=tolerance)

    for seed in (0, 1):
        torch.manual_seed(seed)
        model = transformers.BertModel(transformers.BertConfig(vocab_size=50, **sizes)).eval()
        onnx_export_from_model(model, out := folder / f"export{seed}", task="feature-extraction")
        assert (out / "model.onnx_data").exists()
        expect_hidden_state(model, out / "model.onnx", 1e-4)
        settings = AutoQuantizationConfig.avx2(is_static=False)
        ORTQuantizer.from_pretrained(out).quantize(settings, folder / f"small{seed}", use_external_data_format=True)
        expect_hidden_state(model, folder / f"small{seed}" / "model_quantized.onnx", 0.2)
        # Last, since it deletes the export's data file.
        ORTOptimizer.from_pretrained(out, ["model.onnx"]).optimize(AutoOptimizationConfig.O2(), folder / f"fused{seed}")
        expect_hidden_state(model, folder / f"fused{seed}" / "model_optimized.onnx", 1e-3)


FLOWS = {flow.__name__: flow for flow in (onnx_ir_edits, onnxruntime_tools, olive_passes, optimum_export)}

if __name__ == "__main__":
    root = Path(sys.argv[2])
    FLOWS[sys.argv[1]](root, [fine_tune(root / f"source{seed}" / "model.onnx", seed) for seed in (0, 1)])
    print(onnx.__name__)
