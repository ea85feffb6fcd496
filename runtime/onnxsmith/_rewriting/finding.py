"""Finding an operator's nodes, as typed views."""

from __future__ import annotations

from typing import TypeVar

from onnxsmith._core.functions import default_graphs
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.order import node_label
from onnxsmith._core.walk import Body, all_nodes, top_graphs
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith_generated.views.base import View, Views

_V = TypeVar("_V", bound=View)


def find(model: Model, operator: Views[_V]) -> list[_V]:
    """Return a view of each node of an operator: those of the graph, then of its subgraphs, then of functions.

    Each view is that of the operator's version in the opset that the model, or the function, imports.
    """
    if not isinstance(operator, Views):
        raise TypeError(f"expected an operator's views, such as views.Conv, got {operator!r}")
    message = message_of(model)
    opsets = imported_versions(message.opset_import)
    bodies: list[tuple[Body, dict[str, int]]] = [(graph, opsets) for graph in top_graphs(message)]
    for function in message.functions:
        own = opsets | imported_versions(function.opset_import)
        bodies += [(function, own), *((graph, own) for graph in default_graphs([function]))]
    found: list[_V] = []
    for body, versions in bodies:
        nodes = [node for node in all_nodes(body) if node.op_type == operator.op_type]
        if nodes := [node for node in nodes if short_domain(node.domain) == operator.domain]:
            if operator.domain not in versions:
                raise ValueError(f"{node_label(nodes[0])} is in domain {operator.domain!r}, which is not imported")
            found += map(operator.at(versions[operator.domain]), nodes)
    return found
