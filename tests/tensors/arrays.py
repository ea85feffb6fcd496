"""Arrays of every element type, with dtypes that come from onnx rather than from the code under test."""

import math

import numpy as np
import onnx

from onnxsmith_generated.dtypes import ELEMENT_TYPES

ALL = list(ELEMENT_TYPES.values())
NUMERIC = [element for element in ALL if element.kind != "string"]
WORDS = ["", "a", "naïve", "日本語", "two words", "nul\0inside", "\n"]


def name_of(element):
    return element.name


def random_array(element, shape, random):
    """Any bit pattern of the type may come up, NaNs included."""
    count = math.prod(shape)
    dtype = onnx.helper.tensor_dtype_to_np_dtype(element.code)
    if element.kind == "string":
        return np.array([WORDS[i] for i in random.integers(len(WORDS), size=count)], object).reshape(shape)
    bits = 1 if element.kind == "bool" else min(element.bits, 8)
    return random.integers(1 << bits, size=count * dtype.itemsize, dtype=np.uint8).view(dtype).reshape(shape)


def finite_array(element, shape, random):
    array = random_array(element, shape, random)
    if element.kind in ("float", "complex"):
        with np.errstate(invalid="ignore"):
            array[~np.isfinite(array)] = 1
    return array


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if actual.dtype == object:
        assert actual.tolist() == expected.tolist()
    else:
        assert actual.tobytes() == expected.tobytes()
