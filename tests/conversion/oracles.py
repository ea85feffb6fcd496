"""Judging a converted model: onnx's full check, and a run in onnxruntime or else in onnx's reference."""

import warnings

import numpy as np
import onnx
import onnx.reference
import pytest

from onnxsmith import LimitError, checker, parser
from onnxsmith.version_converter import ConvertError, convert_version
from support.runtime import runtime_outputs


def model_at(opset, text, *, ml=None, ir_version=10):
    imports = f'"": {opset}' + (f', "ai.onnx.ml": {ml}' if ml else "") + (', "local": 1' if "local." in text else "")
    return parser.parse_model(f"<ir_version: {ir_version}, opset_import: [{imports}]> g {text}")


def theirs(model):
    return onnx.ModelProto.FromString(model.SerializeToString())


def check(model):
    onnx.checker.check_model(theirs(model), full_check=True)


def check_like(converted, source):
    """What onnx refuses in the source, such as unsorted nodes, it may refuse after the conversion too."""
    try:
        check(converted)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        with pytest.raises((onnx.checker.ValidationError, onnx.shape_inference.InferenceError)):
            check(source)


def opset_of(model, domain=""):
    return next(entry.version for entry in model.opset_import if entry.domain == domain)


def op_types(body):
    return [node.op_type for node in getattr(body, "graph", body).node]


def reference_outputs(model, feeds):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return onnx.reference.ReferenceEvaluator(theirs(model)).run(None, feeds)


def outputs(model, feeds):
    """onnxruntime lacks kernels for many types, and takes only numpy's own."""
    try:
        results = runtime_outputs(model, feeds, optimize="none")
    except Exception as error:
        reasons = (
            "NOT_IMPLEMENTED",
            "Numpy_type",
            "No corresponding Numpy type",
            "Unsupported model IR",
            "is under development",
        )
        if not any(reason in str(error) for reason in reasons):
            raise
        return reference_outputs(model, feeds)
    return results


def assert_same(actual, expected, rtol=1e-5, atol=1e-6):
    if isinstance(expected, list | tuple):
        assert len(actual) == len(expected)
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair, rtol, atol)
        return
    if expected is None or isinstance(expected, dict):
        assert actual == pytest.approx(expected)
        return
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape
    if expected.dtype.kind in "OUS":
        assert actual.tolist() == expected.tolist()
        return
    assert actual.dtype == expected.dtype
    if expected.dtype.kind in "biu":
        np.testing.assert_array_equal(actual, expected)
    else:
        np.testing.assert_allclose(actual.astype(np.complex128), expected.astype(np.complex128), rtol, atol)


def seeded_feeds(model, open_size=3):
    """Normal floats, small integers and booleans, in the inputs' declared shapes."""
    random, stored, feeds = np.random.default_rng(0), {tensor.name for tensor in model.graph.initializer}, {}
    for value in (value for value in model.graph.input if value.name not in stored):
        tensor = value.type.tensor_type
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        shape = [dim.dim_value if dim.HasField("dim_value") else open_size for dim in tensor.shape.dim]
        numbers = (
            random.standard_normal(shape)
            if dtype.kind == "f"
            else random.integers(0, 2 if dtype.kind == "b" else 7, shape)
        )
        feeds[value.name] = np.asarray(numbers).astype(dtype)
    return feeds


def convert_or_refuse(model, target):
    """Whether the model converts. It is never changed, and if it is valid then so is the result."""
    before = model.SerializeToString()
    try:
        converted = convert_version(model, target)
    except (ConvertError, LimitError, checker.ValidationError):
        converted = None
    assert model.SerializeToString() == before
    # The full check could find in a spelled-out node a wrong index that it does not see in the node itself.
    problems = converted and checker.find_problems(converted)
    was_faulty = problems and (checker.find_problems(model) or checker.find_problems(model, full_check=True))
    assert not problems or was_faulty, f"to {target}: {problems[0]}"
    return converted is not None
