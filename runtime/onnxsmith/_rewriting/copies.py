"""The copy of a model that a tool then changes."""

from __future__ import annotations

from onnxsmith._core.functions import refuse_deep_functions
from onnxsmith._core.messages import copy_of
from onnxsmith._core.walk import refuse_too_deep, training_graphs
from onnxsmith._files import origins
from onnxsmith_generated.messages import ModelProto


def copy_of_model(model: ModelProto) -> ModelProto:
    """Return a copy that knows where the unloaded weights are. The caller has checked the main graph's depth."""
    if model.functions or model.training_info:
        refuse_deep_functions(model.functions[:])
        for graph in training_graphs(model.training_info):
            refuse_too_deep(graph.node)
    result = copy_of(model, ModelProto)
    origins.inherit(result, model)
    return result
