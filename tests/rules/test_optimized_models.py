"""minilm as onnxruntime's quantiser and transformer optimiser leave it."""

import numpy as np
import onnx
import pytest

from onnxsmith import checker, shape_inference
from rules.nodes import assert_fits
from support import real_model
from support.runtime import runtime_session

pytestmark = [pytest.mark.heavy, pytest.mark.models]


def quantize(source, target):
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(source, target, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})


def optimize(source, target):
    from onnxruntime.transformers.optimizer import optimize_model

    # The optimiser's default level is this first step, for which it would import torch.
    simplified = target.with_name("simplified.onnx")
    runtime_session(source, optimize="basic", save_to=simplified)
    optimize_model(str(simplified), "bert", num_heads=12, hidden_size=384, opt_level=0).save_model_to_file(str(target))


def fuse(source, target):
    # These two would put operators into the standard domain that its opset lacks, which no checker accepts.
    disabled = ["LayerNormFusionL2", "SimplifiedLayerNormFusion"]
    runtime_session(source, optimize="extended", save_to=target, disabled_optimizers=disabled)


RECIPES = {
    "quantized": ([quantize], "DynamicQuantizeLinear"),
    "optimized": ([optimize], "SkipLayerNormalization"),
    "optimized_and_quantized": ([optimize, quantize], "SkipLayerNormalization"),
    "quantized_and_fused": ([quantize, fuse], "DynamicQuantizeMatMul"),
}


@pytest.fixture(scope="module", params=RECIPES)
def path(request, tmp_path_factory):
    steps, typical = RECIPES[request.param]
    source = real_model("minilm")
    for step in steps:
        target = tmp_path_factory.mktemp(step.__name__) / "model.onnx"
        step(source, target)
        source = target
    assert typical in {node.op_type for node in onnx.load(source).graph.node}
    return source


def test_it_passes_the_full_check(path):
    checker.check_model(path, full_check=True)


def test_nearly_every_value_gets_a_rank_and_each_shape_is_true(path):
    model = onnx.load(path)
    del model.graph.value_info[:]
    for output in model.graph.output:
        output.ClearField("type")
    graph = shape_inference.infer_shapes(model, check_type=True, strict_mode=True, data_prop=True).graph
    ranked = {v.name: v.type for v in (*graph.value_info, *graph.output) if v.type.tensor_type.HasField("shape")}
    names = [name for node in graph.node for name in node.output if name]
    assert len(ranked.keys() & names) >= 0.95 * len(names)

    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in ranked)
    session = runtime_session(model, optimize="none")
    arrays = session.run(None, {value.name: np.ones((2, 7), np.int64) for value in graph.input})
    for value_type, array in zip(ranked.values(), arrays, strict=True):
        assert_fits(value_type, array, {"batch_size": 2, "sequence_length": 7})
