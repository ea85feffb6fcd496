"""The values of a main graph that a caller names: what declares a stored one, and why another is not there."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from onnxsmith._core.depth import require_depth
from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.order import node_label
from onnxsmith._core.walk import Graph, attribute_graphs, defined_names
from onnxsmith._helper.types import make_tensor_value_info
from onnxsmith._rewriting.models import own_names
from onnxsmith_generated.messages import ModelProto, NodeProto, ValueInfoProto


def stored_declarations(graph: Graph, names: Collection[str]) -> dict[str, ValueInfoProto]:
    """Return a declaration for each of these names that is a dense or sparse initializer."""
    stored = [(tensor, tensor.dims) for tensor in graph.initializer if tensor.name in names]
    stored += [(sparse.values, sparse.dims) for sparse in graph.sparse_initializer if sparse.values.name in names]
    return {tensor.name: make_tensor_value_info(tensor.name, tensor.data_type, dims) for tensor, dims in stored}


def explain_missing(model: ModelProto, name: str) -> str:
    """Say why the main graph has no value of this name."""
    if scope := _subgraph_with(name, model.graph.node):
        return f"{name!r} is inside {scope}, and does not exist outside it"
    for function in model.functions:
        if name in own_names(function):
            return f"{name!r} is inside function {function.name!r}, and has a value in each call. Inline it first."
    return (
        f"graph {model.graph.name!r} has no value {name!r}.{did_you_mean(name, map(str, defined_names(model.graph)))}"
    )


def _subgraph_with(name: str, nodes: Sequence[NodeProto], depth: int = 0) -> str | None:
    """Says which subgraph of these nodes defines a value, if any does."""
    require_depth(graphs=depth)
    for node in nodes:
        for attribute in node.attribute:
            for graph in attribute_graphs(attribute):
                scope = f"{attribute.name} of {node_label(node)}"
                if name in defined_names(graph):
                    return scope
                if inner := _subgraph_with(name, graph.node, depth + 1):
                    return f"{inner} in {scope}"
    return None
