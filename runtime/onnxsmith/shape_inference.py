"""Type and shape inference, with symbolic dimensions."""

from onnxsmith._core.errors import InferenceError
from onnxsmith._inference.api import (
    infer_function_output_types,
    infer_node_outputs,
    infer_shapes,
    infer_shapes_in_place,
    infer_shapes_path,
)
from onnxsmith._inference.context import GraphInferencer, InferenceContext
from onnxsmith_generated.messages import IR_VERSION as IR_VERSION

__all__ = [
    "GraphInferencer",
    "InferenceContext",
    "InferenceError",
    "infer_function_output_types",
    "infer_node_outputs",
    "infer_shapes",
    "infer_shapes_in_place",
    "infer_shapes_path",
]
