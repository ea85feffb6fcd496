"""Running models in numpy: for folding constants, for tests and for debugging."""

from onnxsmith._evaluation.errors import BoundError, EvaluationError, FeedError, MissingKernelError
from onnxsmith._evaluation.evaluator import ReferenceEvaluator
from onnxsmith.reference import op_run, ops, shape_annotation_checker

__all__ = [
    "BoundError",
    "EvaluationError",
    "FeedError",
    "MissingKernelError",
    "ReferenceEvaluator",
    "op_run",
    "ops",
    "shape_annotation_checker",
]
