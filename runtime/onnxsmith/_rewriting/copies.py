"""The copy of a model that a tool then changes."""

from __future__ import annotations

from onnxsmith._core.functions import refuse_deep_functions
from onnxsmith._core.messages import copy_of
from onnxsmith._core.walk import refuse_too_deep, training_graphs
from onnxsmith_generated.messages import ModelProto


def copy_of_model(model: ModelProto) -> ModelProto:
    """Return a copy. The caller has checked the main graph's depth."""
    if model.functions or model.training_info:
        refuse_deep_functions(model.functions[:])
        for graph in training_graphs(model.training_info):
            refuse_too_deep(graph.node)
    return copy_of(model, ModelProto)
