"""Finds the tensors of a message, wherever the schema lets them stand."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from onnxsmith._files.errors import too_deep
from onnxsmith._limits import MAX_MESSAGE_DEPTH
from onnxsmith_generated.messages import AttributeProto, ModelProto, NodeProto, TensorProto

TENSOR = TensorProto.DESCRIPTOR.name
_NODE = NodeProto.DESCRIPTOR.name

Trail = tuple[Any, ...]
"""The messages around a tensor, outermost first."""


class Route(NamedTuple):
    """A field that holds tensors, directly or further down."""

    kind: str
    repeated: bool


def _reachable(descriptor: Any) -> dict[str, Any]:
    found = {descriptor.name: descriptor}
    pending = [descriptor]
    while pending:
        for field in pending.pop().fields:
            if (child := field.message_type) and child.name not in found:
                found[child.name] = child
                pending.append(child)
    return found


def _routes() -> dict[str, dict[int, Route]]:
    holders = {name: kind for name, kind in _reachable(ModelProto.DESCRIPTOR).items() if TENSOR in _reachable(kind)}
    return {
        name: {
            field.number: Route(field.message_type.name, not field.has_presence)
            for field in holder.fields
            if field.message_type and field.message_type.name in holders
        }
        for name, holder in holders.items()
    }


ROUTES = _routes()
"""For each kind of message, by field number, the ways to its tensors."""

_ONE_TENSOR = AttributeProto.TENSOR
_PLAIN_ATTRIBUTES = frozenset(
    code for name, code in AttributeProto.AttributeType.items() if code and "TENSOR" not in name and "GRAPH" not in name
)


def find_tensors(root: Any) -> list[tuple[TensorProto, Trail]]:
    """Every tensor below `root`, with its trail. Refuses graphs that nest past the depth limit."""
    found: list[tuple[TensorProto, Trail]] = []
    _search(root, root.DESCRIPTOR.name, (), found)
    return found


def _search(message: Any, kind: str, trail: Trail, found: list[tuple[TensorProto, Trail]]) -> None:
    if len(trail) > MAX_MESSAGE_DEPTH:
        raise too_deep()
    routes = ROUTES.get(kind)
    if not routes:
        return
    trail += (message,)
    for field, value in message.ListFields():
        route = routes.get(field.number)
        if route is None:
            continue
        children = value if route.repeated else (value,)
        if route.kind == TENSOR:
            found += [(tensor, trail) for tensor in children]
        elif route.kind == _NODE:
            _search_nodes(children, trail, found)
        else:
            for child in children:
                _search(child, route.kind, trail, found)


def _search_nodes(nodes: Iterable[NodeProto], trail: Trail, found: list[tuple[TensorProto, Trail]]) -> None:
    for node in nodes:
        if attributes := node.attribute:
            # A slice is much quicker to step through than a short container of protobuf's.
            for attribute in attributes[:]:
                kind = attribute.type
                if kind == _ONE_TENSOR and attribute.HasField("t"):
                    found.append((attribute.t, (*trail, node, attribute)))
                elif kind not in _PLAIN_ATTRIBUTES:
                    _search(attribute, "AttributeProto", (*trail, node), found)


def in_attribute(trail: Trail) -> bool:
    """Whether the tensor at the end of `trail` is an attribute's value, and not an initializer."""
    holder = trail[-1].DESCRIPTOR.name
    return in_attribute(trail[:-1]) if holder == "SparseTensorProto" else bool(holder == "AttributeProto")
