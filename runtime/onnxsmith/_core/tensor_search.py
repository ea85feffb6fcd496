"""Finds the tensors of a message, wherever the schema lets them stand."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from onnxsmith._core.depth import require_depth
from onnxsmith_generated.messages import AttributeProto, NodeProto, TensorProto
from onnxsmith_generated.structure import ROUTES, TENSOR_HOLDERS

TENSOR = TensorProto.DESCRIPTOR.name
_NODE = NodeProto.DESCRIPTOR.name

Trail = tuple[Any, ...]
"""The messages around a tensor, outermost first."""

Visitor = Callable[[Iterable[TensorProto], Trail], object]

_ONE_TENSOR = AttributeProto.TENSOR

BULKY_KINDS = TENSOR_HOLDERS | {AttributeProto.UNDEFINED}
"""The kinds of attribute that may hold tensors or graphs. The first IR version did not state the kind."""


def find_tensors(root: Any) -> list[tuple[TensorProto, Trail]]:
    """Every tensor below `root`, with its trail. Refuses graphs that nest past the depth limit."""
    found: list[tuple[TensorProto, Trail]] = []

    def collect(tensors: Iterable[TensorProto], trail: Trail) -> None:
        for tensor in tensors:
            found.append((tensor, trail))

    visit_tensors(root, collect)
    return found


def visit_tensors(root: Any, visit: Visitor) -> None:
    """Like `find_tensors`, but shows them to `visit` and holds none."""
    _search(root, root.DESCRIPTOR.name, (), visit)


def _search(message: Any, kind: str, trail: Trail, visit: Visitor) -> None:
    require_depth(len(trail))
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
            visit(children, trail)
        elif route.kind == _NODE:
            _search_nodes(children, trail, visit)
        else:
            for child in children:
                _search(child, route.kind, trail, visit)


def _search_nodes(nodes: Iterable[NodeProto], trail: Trail, visit: Visitor) -> None:
    for node in nodes:
        if attributes := node.attribute:
            # A slice is much quicker to step through than a short container of protobuf's.
            for attribute in attributes[:]:
                kind = attribute.type
                if kind == _ONE_TENSOR and attribute.HasField("t"):
                    visit((attribute.t,), (*trail, node, attribute))
                elif kind in BULKY_KINDS:
                    _search(attribute, "AttributeProto", (*trail, node), visit)


def in_attribute(trail: Trail) -> bool:
    """Whether the tensor at the end of `trail` is an attribute's value, and not an initializer."""
    holder = trail[-1].DESCRIPTOR.name
    return in_attribute(trail[:-1]) if holder == "SparseTensorProto" else bool(holder == "AttributeProto")
