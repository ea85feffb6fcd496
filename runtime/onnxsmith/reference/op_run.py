"""The base classes of operators that you implement for `ReferenceEvaluator`, and onnx's names for its errors."""

from onnxsmith._evaluation.errors import EvaluationError as RuntimeContextError
from onnxsmith._evaluation.errors import EvaluationError as RuntimeTypeError
from onnxsmith._evaluation.errors import MissingKernelError as RuntimeImplementationError
from onnxsmith._evaluation.op_run import OpRun, OpRunExpand

__all__ = ["OpRun", "OpRunExpand", "RuntimeContextError", "RuntimeImplementationError", "RuntimeTypeError"]
