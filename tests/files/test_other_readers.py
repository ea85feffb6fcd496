"""onnxruntime infers shapes before it reads data files, so the tensors that decide shapes stay in the model."""

import warnings

import numpy as np
import pytest

import onnxsmith
from files.samples import references
from onnxsmith import numpy_helper, parser
from support.runtime import runtime_outputs, runtime_session

HEADER = '<ir_version: 10, opset_import: ["": 21, "local": 1]>'
PARTS = 200
MODELS = {
    "Reshape": "g (float[6] x) => (float[?, ?] y) <int64[2] s = {2, 3}> { y = Reshape(x, s) }",
    "Constant": "g (float[6] x) => (float[?, ?] y) { s = Constant<value = int64[2] {2, 3}>() y = Reshape(x, s) }",
    "Identity": "g (float[6] x) => (float[?, ?] y) <int64[2] s = {2, 3}> { t = Identity(s) y = Reshape(x, t) }",
    "Resize": 'g (float[6] x) => (float[?] y) <float[1] s = {2}> { y = Resize(x, "", s) }',
    "Range": "g (float[6] x) => (float[?] y) <float a = {0}, float b = {4}, float c = {1}> { y = Range(a, b, c) }",
    "Split": f"""g (float[6] x) => (float[?] y0) <int64[{PARTS}] s = {{6{", 0" * (PARTS - 1)}}}>
        {{ {", ".join(f"y{index}" for index in range(PARTS))} = Split(x, s) }}""",
    "If": """g (float[6] x) => (float[?] y) <bool c = {1}> { y = If(c) <
        then_branch = t () => (float[?] a) { a = Neg(x) }, else_branch = e () => (float[?] b) { b = Abs(x) }> }""",
    "function": """g (float[6] x) => (float[?, ?] y) <int64[2] s = {2, 3}> { y = local.f(x, s) }
        <domain: "local", opset_import: ["": 21]> f (a, b) => (c) { c = Reshape(a, b) }""",
}
EVERYTHING = {"size_threshold": 0, "convert_attribute": True}


@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("name", MODELS)
def test_onnxruntime_runs_a_model_whose_shapes_come_from_tensors(tmp_path, name, raw, marked):
    given, feeds = parser.parse_model(HEADER + MODELS[name]), {"x": np.arange(6, dtype=np.float32)}
    for weight in given.graph.initializer if raw else ():
        weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight), weight.name))
    given.graph.initializer.append(numpy_helper.from_array([1, 2], "unrelated"))
    expected = runtime_outputs(given, feeds)[0]
    if marked:
        onnxsmith.convert_model_to_external_data(given, **EVERYTHING)
    onnxsmith.save(given, path := tmp_path / "model.onnx", save_as_external_data=not marked, **EVERYTHING)
    np.testing.assert_array_equal(runtime_outputs(path, feeds)[0], expected)
    assert list(references(path)) == ["unrelated"]


def opens(model):
    try:
        return bool(runtime_session(model))
    except Exception:
        return False


@pytest.mark.heavy
def test_onnxruntime_opens_each_of_onnx_s_cases_with_every_input_in_a_data_file(tmp_path):
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = [case for case in collect_testcases(None) if "_expanded" not in case.name]
    tried, refused = 0, []
    for case in cases:
        given, inputs = onnxsmith.load_from_string(case.model.SerializeToString()), case.data_sets[0][0]
        if all(isinstance(value, np.ndarray | np.generic) for value in inputs):
            given.graph.initializer.extend(map(numpy_helper.from_array, inputs, [v.name for v in given.graph.input]))
            del given.graph.input[:]
            if opens(given):
                tried += 1
                onnxsmith.save(given, path := tmp_path / "model.onnx", save_as_external_data=True, **EVERYTHING)
                refused += [] if opens(path) else [case.name]
    assert tried > 500
    assert refused == []
