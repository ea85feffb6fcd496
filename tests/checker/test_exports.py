"""What today's exporters and quantisers write must pass. Run by `nox -s tools`."""

import numpy as np
import pytest

from checker.oracles import onnx_refusal
from onnxsmith import load
from onnxsmith.checker import find_problems, find_warnings
from support.runtime import runtime_outputs

pytestmark = [pytest.mark.tools, pytest.mark.filterwarnings("ignore")]

IMAGE = np.random.default_rng(0).random((2, 4, 8, 8), np.float32)


def assert_passes(path, feed, codes_in_full=()):
    model = load(path)
    assert onnx_refusal(model) is None
    runtime_outputs(str(path), {model.graph.input[0].name: feed}, optimize="none")
    assert find_problems(path) == []
    in_full = {problem.code for problem in find_problems(path, full_check=True)}
    assert in_full == set(codes_in_full) or onnx_refusal(model, full_check=True)
    return model


def export(path, *, opset, dynamo, unusual):
    import torch
    from torch import nn

    class Mixed(nn.Module):
        def __init__(self):
            super().__init__()
            self.conv = nn.Conv2d(4, 8, 3, padding=1, padding_mode="circular" if unusual else "reflect")
            self.norm, self.head = nn.GroupNorm(2, 8), nn.Linear(8, 32)
            self.block = nn.TransformerEncoderLayer(32, 4, 32, 0.0, "gelu", batch_first=True)

        def forward(self, x):
            maps = nn.functional.interpolate(self.norm(self.conv(x)), scale_factor=0.5, mode="bilinear")
            tokens = self.block(self.head(maps.flatten(2).transpose(1, 2)))
            best, where = tokens.cumsum(1).topk(3)
            return tokens.scatter_reduce(2, where, best, "amax") if unusual else tokens.gather(2, where)

    torch.manual_seed(0)
    shapes = {"dynamic_shapes": ({0: "batch"},)} if dynamo else {"dynamic_axes": {"x": {0: "batch"}}}
    example = (torch.from_numpy(IMAGE),)
    torch.onnx.export(Mixed().eval(), example, path, input_names=["x"], opset_version=opset, dynamo=dynamo, **shapes)


@pytest.mark.parametrize("opset", range(16, 24))
@pytest.mark.parametrize("dynamo", [False, True], ids=["torchscript", "dynamo"])
def test_exports_of_torch_pass(dynamo, opset, tmp_path):
    export(path := tmp_path / "model.onnx", opset=opset, dynamo=dynamo, unusual=True)
    # The older exporter declares a false rank for the If that it writes for scatter_reduce.
    assert_passes(path, IMAGE, () if dynamo else ["declaration-mismatch"])
    assert {warning.code for warning in find_warnings(path)} <= {"attribute-value-not-allowed"}


@pytest.mark.parametrize(
    "name",
    [
        "ensemble.GradientBoostingClassifier",
        "ensemble.IsolationForest",
        "ensemble.RandomForestRegressor",
        "cluster.KMeans",
        "decomposition.PCA",
        "gaussian_process.GaussianProcessRegressor",
        "linear_model.LogisticRegression",
        "naive_bayes.GaussianNB",
        "neighbors.KNeighborsClassifier",
        "neural_network.MLPClassifier",
        "preprocessing.KBinsDiscretizer",
        "svm.SVC",
    ],
)
def test_conversions_of_skl2onnx_pass(name, tmp_path):
    from pkgutil import resolve_name

    from skl2onnx import to_onnx

    features, labels = IMAGE.reshape(-1, 8), np.arange(64) % 3
    options = {"encode": "ordinal"} if "KBins" in name else {}
    estimator = resolve_name(f"sklearn.{name}")(**options).fit(features, labels)
    model = to_onnx(estimator, features[:1], target_opset={"": 18, "ai.onnx.ml": 3})
    (path := tmp_path / "model.onnx").write_bytes(model.SerializeToString())
    assert_passes(path, features)


@pytest.mark.parametrize(
    ("way", "operator"),
    [("dynamic", "MatMulInteger"), ("QDQ", "QuantizeLinear"), ("QOperator", "QLinearConv"), ("4 bits", "MatMulNBits")],
)
def test_models_that_onnxruntime_quantises_pass(way, operator, tmp_path):
    from onnxruntime import quantization
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    class Samples(quantization.CalibrationDataReader):
        feeds = iter([{"x": IMAGE}])

        def get_next(self):
            return next(self.feeds, None)

    source, path = tmp_path / "float.onnx", tmp_path / "quantised.onnx"
    export(source, opset=19, dynamo=False, unusual=False)
    if way == "dynamic":
        quantization.quantize_dynamic(source, path, weight_type=quantization.QuantType.QUInt8)
    elif way == "4 bits":
        (quantiser := MatMulNBitsQuantizer(str(source), block_size=16)).process()
        quantiser.model.save_model_to_file(str(path))
    else:
        quantization.quantize_static(source, path, Samples(), quant_format=quantization.QuantFormat[way])
    assert operator in {node.op_type for node in assert_passes(path, IMAGE).graph.node}
