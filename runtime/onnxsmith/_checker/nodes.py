"""Spares a tool that checks node after node the work on those that are like an earlier one."""

from __future__ import annotations

from collections.abc import Iterable

from onnxsmith._inference.keys import LARGEST_KEPT, NodeKey, operation_key, small_tensor_key
from onnxsmith_generated.messages import NodeProto


def lone_node_key(node: NodeProto, outer: Iterable[str]) -> NodeKey | None:
    """All that the check of a lone node depends on. None if it holds too much, or an output's name is amiss."""
    inputs, outputs = node.input[:], node.output[:]
    names = set(outputs)
    if len(names) < len(outputs) or "" in names or not names.isdisjoint(inputs) or not names.isdisjoint(outer):
        return None
    operation = operation_key(node, len(outputs), node.attribute, small_tensor_key)
    for part in operation:
        if part is None or (type(part) is bytes and len(part) > LARGEST_KEPT):
            return None
    return operation, *map(bool, inputs)
