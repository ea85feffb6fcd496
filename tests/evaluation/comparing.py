"""Running models here and in onnxruntime, and comparing values of any kind."""

import numpy as np
import onnx

import onnxsmith
from onnxsmith.reference import ReferenceEvaluator


def parsed(text, opset=21, imports=""):
    """A model from the text of its graph and functions."""
    return onnxsmith.parser.parse_model(f'<ir_version: 10, opset_import: ["" : {opset}{imports}]>\n{text}')


def evaluate(model, feeds=None, **options):
    return ReferenceEvaluator(model, **options).run(None, feeds or {})


def plain(value):
    """A value of one of onnx's operator cases, as the evaluator takes and gives it."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return None if value is None else np.asarray(value)


def case_feeds(case, data_set=0):
    names = [value.name for value in case.model.graph.input]
    return dict(zip(names, map(plain, case.data_sets[data_set][0]), strict=False))


def assert_same(actual, expected, rtol=1e-4, atol=1e-5):
    """Equal kinds, shapes and element types; floats within the tolerance, and all else equal."""
    if isinstance(expected, list):
        assert isinstance(actual, list) and len(actual) == len(expected)
        for ours, theirs in zip(actual, expected, strict=True):
            assert_same(ours, theirs, rtol, atol)
    elif isinstance(expected, dict):
        assert actual.keys() == expected.keys()
        np.testing.assert_allclose([actual[key] for key in expected], list(expected.values()), rtol, atol)
    elif expected is None:
        assert actual is None
    else:
        assert type(actual) is np.ndarray and actual.shape == expected.shape
        assert actual.dtype == (object if expected.dtype.kind == "U" else expected.dtype)
        if expected.dtype.kind in "biuOU":
            assert actual.tolist() == expected.tolist()
        else:
            wide = np.complex128 if expected.dtype.kind == "c" else np.float64
            np.testing.assert_allclose(actual.astype(wide), expected.astype(wide), rtol, atol)
