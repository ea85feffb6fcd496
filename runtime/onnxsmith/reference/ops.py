"""Single operators, as classes that compute them."""

from onnxsmith._evaluation.op_run import load_op

__all__ = ["load_op"]
