"""Spares a tool that checks node after node the work on those that are like an earlier one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from onnxsmith._inference.engine import BULKY_KINDS
from onnxsmith._inference.protos import small_attribute
from onnxsmith_generated.messages import AttributeProto, NodeProto

_LONGEST_ATTRIBUTE = 1024  # bytes; a tree ensemble's would keep megabytes alive


def node_key(node: NodeProto, outer: Iterable[str]) -> Hashable:
    """All that the check of a lone node depends on. None if it holds too much, or an output's name is amiss."""
    inputs, outputs = node.input[:], node.output[:]
    names = set(outputs)
    if len(names) < len(outputs) or "" in names or not names.isdisjoint(inputs) or not names.isdisjoint(outer):
        return None
    parts: list[Hashable] = [node.op_type, node.domain, len(outputs), *map(bool, inputs)]
    for attribute in node.attribute[:]:
        kind = attribute.type
        if kind in BULKY_KINDS:
            encoded = small_attribute(attribute) if kind == AttributeProto.TENSOR else None
        else:
            encoded = attribute.SerializeToString()
        if encoded is None or len(encoded) > _LONGEST_ATTRIBUTE:
            return None
        parts.append(encoded)
    return tuple(parts)
