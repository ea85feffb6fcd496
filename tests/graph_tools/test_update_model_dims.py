"""`tools.update_model_dims`."""

import numpy as np
import onnx
import pytest
from onnx.tools import update_model_dims as theirs

from onnxsmith import checker, parser
from onnxsmith.tools.update_model_dims import update_inputs_outputs_dims
from support.runtime import runtime_outputs

RELU = "g (float[N, 3] x) => (float[N, 3] y) { y = Relu(x) }"


def model_of(graph):
    return parser.parse_model(f'<ir_version: 10, opset_import: ["" : 18]> {graph}')


@pytest.mark.parametrize("x", [[2, 3], [-1, 3], ["a", "b"], [0], []], ids=str)
def test_the_declarations_are_those_that_onnx_writes(x):
    model, outputs = model_of(RELU), {"y": ["n", -1]}
    expected = theirs.update_inputs_outputs_dims(onnx.load_from_string(model.SerializeToString()), {"x": x}, outputs)
    assert update_inputs_outputs_dims(model, {"x": x}, outputs) is model
    assert model.SerializeToString() == expected.SerializeToString()


@pytest.mark.parametrize(
    ("outputs", "error", "message"),
    [
        ({}, KeyError, "no sizes are given for 'y'"),
        ({"y": [1, 4]}, ValueError, "axis 1 of 'y' is declared as 3"),
        ({"y": [1, 3, 1]}, IndexError, "declares 2 axes"),
        ({"y": [1.0]}, TypeError, "axis 0 of 'y'"),
        ({"y": [True]}, TypeError, "axis 0 of 'y'"),
        ({"y": [2**63]}, ValueError, "a size must be"),
        ({"y": [-1, "y_0"]}, ValueError, "'y_0', which is in use"),
    ],
)
def test_an_error_leaves_the_model_as_it_was(outputs, error, message):
    model = model_of(RELU)
    with pytest.raises(error, match=message):
        update_inputs_outputs_dims(model, {"x": [1, "k"]}, outputs)
    assert model == model_of(RELU)


def test_an_invalid_model_is_refused():
    with pytest.raises(checker.ValidationError):
        update_inputs_outputs_dims(model_of(RELU.replace("Relu", "Nothing")), {"x": []}, {"y": []})


def test_an_input_with_a_default_needs_no_entry():
    model = model_of("g (float[N] x, float[1] w = {1}) => (float[N] y) { y = Add(x, w) }")
    update_inputs_outputs_dims(model, {"x": [np.int64(2)]}, {"y": [2]})
    assert model == model_of("g (float[2] x, float[1] w = {1}) => (float[2] y) { y = Add(x, w) }")


def test_the_runtime_does_not_fold_a_size_that_was_freed():
    model = model_of("g (float[2] x) => (int64[1] y) <float[2] z> { z = Relu(x)\n y = Shape(z) }")
    update_inputs_outputs_dims(model, {"x": ["n"]}, {"y": [1]})
    assert runtime_outputs(model, {"x": np.ones(5, np.float32)})[0].tolist() == [5]
