"""Real tools give, under the alias and with no onnx installed, what they give on onnx. Run by `nox -s tools`."""

import os
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest

import onnxsmith
from alias.flows import sample_inputs
from alias.launching import ON_ENCODERS, PUBLIC, TINY, WITHOUT_SOURCE, run_flow, source_of, without_onnx
from onnxsmith._core.walk import all_nodes
from support.architectures import exported, feeds
from support.runtime import runtime_outputs, runtime_session

pytestmark = pytest.mark.tools

OFFLINE = [*((flow, None) for flow in WITHOUT_SOURCE), *TINY.items(), *((flow, "bert") for flow in ON_ENCODERS)]
DOWNLOADED = [*PUBLIC.items(), *((flow, "minilm") for flow in ON_ENCODERS)]
CASES = [*OFFLINE, *(pytest.param(*case, marks=pytest.mark.models) for case in DOWNLOADED)]

TARGET_OPSETS = {"torch-opset-13": 13, "torch-opset-17": 17, "quantize-static-16": 21, "spox": 21, "olive": 21}

# From minilm's opset 11, onnx's converter makes nodes of new constants, and flattens around each Softmax.
_CONVERTED = {"Constant", "Flatten", "Reshape", "Shape"}
MORE_ON_ONNX = {
    ("quantize-static-16", "minilm"): {*_CONVERTED, "QuantizeLinear", "DequantizeLinear"},
    ("spox", "minilm"): _CONVERTED,
    ("olive", "minilm"): _CONVERTED,
}


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    return without_onnx(tmp_path_factory.mktemp("environment"))


def operators(path):
    return Counter(node.op_type for node in all_nodes(onnx.load(path, load_external_data=False).graph))


def opsets(path):
    return {opset.domain: opset.version for opset in onnx.load(path, load_external_data=False).opset_import}


def assert_same_outputs(ours, theirs):
    # Where it is told more shapes, the runtime fuses other nodes, and so rounds otherwise.
    for optimize, tolerance in (("none", 1e-6), ("all", 1e-4)):
        sessions = [runtime_session(path, optimize=optimize) for path in (ours, theirs)]
        inputs = sample_inputs(sessions[1])
        for found, expected in zip(*(session.run(None, inputs) for session in sessions), strict=True):
            np.testing.assert_allclose(found, expected, rtol=1e-5, atol=tolerance)


def models_made(flow, source, folder, python):
    """Each model that a flow writes under the alias, with the one that it writes on onnx."""
    run_flow(flow, source, folder / "ours", python)
    run_flow(flow, source, folder / "theirs")
    ours, theirs = (sorted((folder / side).glob("*.onnx")) for side in ("ours", "theirs"))
    assert ours and [path.name for path in ours] == [path.name for path in theirs]
    return list(zip(ours, theirs, strict=True))


def test_the_environment_has_no_onnx(python):
    script = "from importlib import metadata, util; print(util.find_spec('onnx'), *metadata.distributions(name='onnx'))"
    assert subprocess.check_output([python, "-c", script], text=True) == "None\n"


@pytest.mark.parametrize(("flow", "source"), CASES)
def test_a_tool_makes_the_same_model_under_the_alias(flow, source, tmp_path, python):
    for ours, theirs in models_made(flow, source_of(source), tmp_path, python):
        assert_same_outputs(ours, theirs)
        if flow in TARGET_OPSETS:
            assert opsets(ours)[""] == TARGET_OPSETS[flow]
        if flow == "torch-opset-13":
            # onnx cannot convert LayerNormalization, so the exporter keeps its own opset.
            assert opsets(theirs)[""] == 18
            continue
        assert opsets(ours) == opsets(theirs)
        assert not operators(ours) - operators(theirs)
        assert set(operators(theirs) - operators(ours)) == MORE_ON_ONNX.get((flow, source), set())


@pytest.mark.parametrize("opset", [13, 17])
def test_the_exporter_s_optimiser_leaves_a_converted_model_valid_and_right(opset, tmp_path, python):
    # The first three cut tensors into equal parts, and YOLOS normalises rows of zeros with an epsilon of 1e-12.
    names = ["gpt2", "gpt_neox", "wavlm", "yolos", "bert", "llama", "t5", "swin", "convnext"]
    script = Path(__file__).with_name("older_opsets.py")
    paths = os.pathsep.join([str(script.parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])])
    command = [python, "-m", "onnxsmith", "run", script, tmp_path, str(opset), *names]
    subprocess.run(command, env={**os.environ, "PYTHONPATH": paths}, check=True)
    for name in names:
        ours, newest = tmp_path / f"{name}.onnx", exported(name, "dynamo")
        assert opsets(ours)[""] == opset
        for inputs in feeds(name):
            for found, expected in zip(runtime_outputs(ours, inputs), runtime_outputs(newest, inputs), strict=True):
                np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-5, err_msg=name)


@pytest.mark.models
def test_a_fused_model_is_quantised_only_where_its_types_are_known(tmp_path, python):
    run_flow("transformer-optimizer", source_of("minilm"), tmp_path / "fused")
    fused, typed = tmp_path / "fused/model.onnx", tmp_path / "typed.onnx"
    [(ours, theirs)] = models_made("quantize-static-8", fused, tmp_path, python)
    assert (operators(ours)["QuantizeLinear"], operators(theirs)["QuantizeLinear"]) == (37, 0)

    onnxsmith.shape_inference.infer_shapes_path(fused, typed)
    run_flow("quantize-static-8", typed, tmp_path / "told")
    assert operators(tmp_path / "told/model.onnx") == operators(ours)
    assert_same_outputs(ours, tmp_path / "told/model.onnx")
