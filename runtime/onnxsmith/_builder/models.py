"""`make_model`. It stands above inference, which it asks when it has to choose the opset."""

from __future__ import annotations

from typing import Any

from onnxsmith._builder.default_opset import default_opset_for
from onnxsmith._core.functions import refuse_deep_functions
from onnxsmith._core.messages import append_copies, copy_all, copy_into, require
from onnxsmith._core.walk import refuse_too_deep
from onnxsmith._helper.opsets import find_min_ir_version_for
from onnxsmith_generated.messages import IR_VERSION, GraphProto, ModelProto


def make_model(graph: GraphProto, **kwargs: Any) -> ModelProto:
    """Make a model from a copy of `graph`.

    Takes `opset_imports`, `functions` and any scalar field of `ModelProto` by keyword. Without `opset_imports`
    the model imports the default opset, or the lowest later one that its nodes, with the types and shapes of
    their inputs, need.
    """
    require(graph, GraphProto)
    model = ModelProto(ir_version=IR_VERSION)
    if functions := list(kwargs.pop("functions", None) or ()):
        refuse_deep_functions(functions)
        functions = copy_all(model.functions, functions)
    if (imports := kwargs.pop("opset_imports", None)) is None:
        model.opset_import.add(version=default_opset_for(graph, functions))
    else:
        refuse_too_deep(graph.node)
        append_copies(model.opset_import, imports)
    copy_into(model.graph, graph)
    for field, value in kwargs.items():
        setattr(model, field, value)
    return model


def make_model_gen_version(graph: GraphProto, **kwargs: Any) -> ModelProto:
    """Make a model as `make_model` does, by default with the lowest IR version that its opsets allow."""
    model = make_model(graph, **kwargs)
    if "ir_version" not in kwargs:
        model.ir_version = find_min_ir_version_for(model.opset_import)
    return model
