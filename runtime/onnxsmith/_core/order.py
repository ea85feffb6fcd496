"""The order in which a body's nodes can run."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from onnxsmith._core.walk import captured_names, subgraphs
from onnxsmith_generated.messages import NodeProto


class CycleError(ValueError):
    """Some nodes need each other's outputs."""


def node_label(node: NodeProto) -> str:
    """Return how an error speaks of a node: by its name, or else by an output."""
    operator = repr(node.op_type)[1:-1]
    if node.name or not node.output:
        return f"node {node.name!r} ({operator})"
    return f"the {operator} node that gives {node.output[0]!r}"


def topological_order(nodes: Sequence[NodeProto], given: Collection[str] = ()) -> list[int]:
    """Return the nodes' positions, each after those that it or its subgraphs read from. Raises CycleError.

    A node moves only if an earlier one needs it, and then to just before that. `given` names values that exist before
    any node runs. A name that nothing defines is no error here.
    """
    producers: dict[str, int] = {}
    for position, node in enumerate(nodes):
        for name in node.output[:]:
            if name and name not in given:
                producers.setdefault(name, position)

    def needs(position: int) -> list[int]:
        node = nodes[position]
        names = [*node.input[:], *captured_names(subgraphs(node))] if node.attribute else node.input[:]
        return sorted((producers[name] for name in names if name in producers), reverse=True)

    placed: dict[int, None] = {}
    for start in range(len(nodes)):
        if start in placed:
            continue
        path, waiting = [start], {start: needs(start)}
        while path:
            if not (pending := waiting[path[-1]]):
                del waiting[path[-1]]
                placed[path.pop()] = None
            elif (needed := pending.pop()) in waiting:
                raise _cycle([nodes[position] for position in path[path.index(needed) :]])
            elif needed not in placed:
                path.append(needed)
                waiting[needed] = needs(needed)
    return list(placed)


def _cycle(nodes: Sequence[NodeProto]) -> CycleError:
    first, *others = map(node_label, nodes[:8])
    if len(nodes) > 8:
        others.append(f"a chain of {len(nodes) - 8:,} more")
    return CycleError(f"the nodes form a cycle: {first} needs {', which needs '.join([*others, first])}")
