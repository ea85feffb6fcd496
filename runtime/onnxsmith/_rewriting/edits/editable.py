"""What an edit takes: a loaded model, or an open one."""

from __future__ import annotations

from typing import TypeAlias

from onnxsmith._core.messages import require
from onnxsmith._files.open_model import OpenModel
from onnxsmith_generated.messages import ModelProto

Model: TypeAlias = ModelProto | OpenModel


def message_of(model: Model) -> ModelProto:
    """Return the message to edit."""
    message = model.proto if isinstance(model, OpenModel) else require(model, ModelProto)
    if not message.HasField("graph"):
        raise ValueError("the model has no graph")
    return message
