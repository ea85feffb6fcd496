"""What onnx's checker and onnxruntime's loader make of a model."""

import onnx

from support.runtime import runtime_session


def refusal(call, *arguments):
    """The message of what the call raises, or None."""
    try:
        call(*arguments)
    except Exception as error:
        return str(error) or repr(error)
    return None


def onnx_refusal(model, full_check=False):
    return refusal(onnx.checker.check_model, model.SerializeToString(), full_check)


def runtime_refusal(model):
    return refusal(lambda: runtime_session(model, optimize="none"))
