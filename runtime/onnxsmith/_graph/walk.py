"""The walk through a graph and its subgraphs. Nothing here recurses, and all take the onnx package's messages too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, NodeProto

Body = GraphProto | FunctionProto

# The first IR versions did not state an attribute's type.
_MAY_HOLD_GRAPHS = frozenset({AttributeProto.GRAPH, AttributeProto.GRAPHS, AttributeProto.UNDEFINED})


def attribute_graphs(attribute: AttributeProto) -> Sequence[GraphProto]:
    """Return the graphs that an attribute holds."""
    return (attribute.g,) if attribute.HasField("g") else attribute.graphs


def subgraphs(node: NodeProto) -> list[GraphProto]:
    """Return the graphs in a node's own attributes."""
    found: list[GraphProto] = []
    # Slicing a repeated field is faster than iterating over it, which ends by raising IndexError.
    for attribute in node.attribute[:]:
        if attribute.type in _MAY_HOLD_GRAPHS:
            found += attribute_graphs(attribute)
    return found


def all_nodes(body: Body) -> Iterator[NodeProto]:
    """Yield the nodes of a graph or function, then those of its subgraphs at any depth."""
    pending = [body]
    for current in pending:
        for node in current.node:
            yield node
            pending += subgraphs(node)


def nested_graphs(body: Body) -> list[GraphProto]:
    """Return the subgraphs at any depth, each after the graph that holds it."""
    found = [graph for node in body.node for graph in subgraphs(node)]
    for graph in found:
        for node in graph.node:
            found += subgraphs(node)
    return found


def initializer_names(graph: GraphProto) -> list[str]:
    """Return the names of the dense and the sparse initializers."""
    return [tensor.name for tensor in graph.initializer] + [sparse.values.name for sparse in graph.sparse_initializer]


def defined_names(graph: GraphProto) -> set[str]:
    """Return the names of a graph's own values: its inputs, its initializers and its nodes' outputs."""
    names = {value.name for value in graph.input}
    names.update(initializer_names(graph))
    for node in graph.node:
        names.update(node.output[:])
    names.discard("")
    return names
