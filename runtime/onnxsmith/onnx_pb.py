"""The messages, under the name that onnx has for their module."""

from onnxsmith_generated.messages import *  # noqa: F403
from onnxsmith_generated.messages import ModelProto

DESCRIPTOR = ModelProto.DESCRIPTOR.file
