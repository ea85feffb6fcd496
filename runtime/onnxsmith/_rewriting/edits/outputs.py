"""Making values outputs."""

from __future__ import annotations

from collections.abc import Iterable

from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.messages import append_copies
from onnxsmith._core.order import node_label
from onnxsmith._core.walk import attribute_graphs, defined_names, graphs_within, names_of
from onnxsmith._helper.types import make_tensor_value_info
from onnxsmith._rewriting.arguments import require_text
from onnxsmith._rewriting.edits.declarations import inferred_declarations
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith._rewriting.models import keep_only, own_names
from onnxsmith_generated.messages import ModelProto


def add_outputs(model: Model, names: Iterable[str]) -> None:
    """Make values of the main graph outputs, with their inferred types. One that is an output already stays as it is.

    Raises:
        ValueError: The main graph has no such value, or its type is neither declared nor inferable.
    """
    message = message_of(model)
    if isinstance(names, str):
        raise TypeError(f"the names must be a list, not the string {names!r}")
    graph, listed = message.graph, list(names)
    require_text(listed)
    present, defined = set(names_of(graph.output)), defined_names(graph)
    wanted = dict.fromkeys(name for name in listed if name not in present)
    for name in wanted:
        if name not in defined:
            raise ValueError(_explain_missing(message, name))
    if not wanted:
        return
    stored = [(tensor, tensor.dims) for tensor in graph.initializer]
    stored += [(sparse.values, sparse.dims) for sparse in graph.sparse_initializer]
    declared = {t.name: make_tensor_value_info(t.name, t.data_type, dims) for t, dims in stored if t.name in wanted}
    declared |= {name: value for name, value in inferred_declarations(message).items() if value.type.ListFields()}
    for name in wanted:
        if name not in declared:
            raise ValueError(f"the type of {name!r} cannot be inferred. Declare it in the graph's value_info.")
    append_copies(graph.output, [declared[name] for name in wanted])
    keep_only(graph.value_info, [value for value in graph.value_info if value.name not in wanted])


def _explain_missing(model: ModelProto, name: str) -> str:
    for node in model.graph.node:
        for attribute in node.attribute:
            if any(name in defined_names(graph) for graph in graphs_within(attribute_graphs(attribute))):
                return f"{name!r} is inside {attribute.name!r} of {node_label(node)}, and does not exist outside it"
    for function in model.functions:
        if name in own_names(function):
            return f"{name!r} is inside function {function.name!r}, and has a value in each call. Inline it first."
    return f"the model has no value {name!r}.{did_you_mean(name, map(str, defined_names(model.graph)))}"
