"""Feeding any model to the evaluator under its bounds, for the seeded test and the fuzzer."""

import io
import tracemalloc
from contextlib import redirect_stdout, suppress

import numpy as np

from onnxsmith import LimitError, helper
from onnxsmith.reference import EvaluationError, ReferenceEvaluator
from onnxsmith.reference.shape_annotation_checker import ShapeAnnotationError
from onnxsmith_generated.dtypes import ELEMENT_TYPES

MAX_BYTES, MAX_ITERATIONS = 1 << 20, 50
MOST_MEMORY = 64 * MAX_BYTES
"""A run holds several values at once, and a kernel several arrays of the largest size."""


def sample_feed(declared, rng):
    """A small value of the declared type, or of something like it."""
    if declared.HasField("sequence_type"):
        return [sample_feed(declared.sequence_type.elem_type, rng) for _ in range(2)]
    if declared.HasField("optional_type"):
        return sample_feed(declared.optional_type.elem_type, rng)
    tensor = declared.tensor_type
    shape = [dim.dim_value if dim.HasField("dim_value") else 2 for dim in tensor.shape.dim[:8]]
    if min(shape, default=0) < 0 or np.prod(np.maximum(shape, 1.0)) > 50_000 or tensor.elem_type not in ELEMENT_TYPES:
        return np.zeros(1)
    numbers = np.asarray(rng.integers(0, 3, shape))
    dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    with np.errstate(invalid="ignore"):
        return numbers.astype(str) if dtype.kind == "O" else numbers.astype(np.float32).astype(dtype)


def run_within_bounds(model, feeds=None):
    """Whether the model runs. Only a documented error may stop it, and the memory stays near the bound."""
    rng = np.random.default_rng(0)
    feeds = feeds or {value.name: sample_feed(value.type, rng) for value in model.graph.input}
    tracemalloc.start()
    try:
        evaluator = ReferenceEvaluator(model, max_bytes=MAX_BYTES, max_iterations=MAX_ITERATIONS)
        evaluator.run(None, feeds)
        evaluator.verbose = 3
        with redirect_stdout(io.StringIO()), suppress(ShapeAnnotationError):
            evaluator.run([*evaluator.output_names, *evaluator.input_names], feeds, check_shape_annotations=True)
    except (EvaluationError, LimitError) as error:
        cause = error
        while cause := cause.__cause__:
            assert not isinstance(cause, MemoryError), "an array was not reserved"
        return False
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < MOST_MEMORY
    return True
