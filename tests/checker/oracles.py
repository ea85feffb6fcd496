"""What onnx's checker and onnxruntime's loader make of a model."""

import onnx
import onnxruntime

OPTIONS = onnxruntime.SessionOptions()
OPTIONS.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
OPTIONS.intra_op_num_threads = 1
OPTIONS.log_severity_level = 4


def refusal(call, *arguments):
    """The message of what the call raises, or None."""
    try:
        call(*arguments)
    except Exception as error:
        return str(error) or repr(error)
    return None


def onnx_refusal(model, full_check=False):
    return refusal(onnx.checker.check_model, model.SerializeToString(), full_check)


def session(model):
    return onnxruntime.InferenceSession(model.SerializeToString(), OPTIONS, enable_fallback=False)


def runtime_refusal(model):
    return refusal(session, model)
