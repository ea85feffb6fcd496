"""Putting nodes in order."""

from __future__ import annotations

from onnxsmith._core.order import topological_order
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith._rewriting.models import all_bodies, keep_only


def sort(model: Model) -> None:
    """Put each node after those that it reads from, in every graph and function. Nodes that are in order stay so.

    Raises:
        ValueError: The nodes form a cycle, which the message names.
    """
    orders = []
    for body in all_bodies(message_of(model)):
        nodes = body.node[:]
        orders.append((body, [nodes[position] for position in topological_order(nodes)]))
    for body, nodes in orders:
        keep_only(body.node, nodes)
