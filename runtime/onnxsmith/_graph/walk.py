"""The walk through a graph and its subgraphs. Nothing here recurses, and all take the onnx package's messages too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from onnxsmith._files.errors import too_deep
from onnxsmith._limits import MAX_MESSAGE_DEPTH
from onnxsmith_generated.messages import (
    AttributeProto,
    GraphProto,
    ModelProto,
    NodeProto,
    SparseTensorProto,
    TensorAnnotation,
    TensorProto,
    ValueInfoProto,
)

# A subgraph lies three messages below its parent: node, attribute, graph.
MAX_GRAPH_DEPTH = MAX_MESSAGE_DEPTH // 3

# The first IR versions did not state an attribute's type.
_MAY_HOLD_GRAPHS = frozenset({AttributeProto.GRAPH, AttributeProto.GRAPHS, AttributeProto.UNDEFINED})


class Body(Protocol):
    """A graph, a part of one, or a function."""

    @property
    def node(self) -> Sequence[NodeProto]: ...


class Graph(Body, Protocol):
    """A graph, or a part of one."""

    @property
    def input(self) -> Sequence[ValueInfoProto]: ...
    @property
    def output(self) -> Sequence[ValueInfoProto]: ...
    @property
    def value_info(self) -> Sequence[ValueInfoProto]: ...
    @property
    def initializer(self) -> Sequence[TensorProto]: ...
    @property
    def sparse_initializer(self) -> Sequence[SparseTensorProto]: ...
    @property
    def quantization_annotation(self) -> Sequence[TensorAnnotation]: ...


def attribute_graphs(attribute: AttributeProto) -> Sequence[GraphProto]:
    """Return the graphs that an attribute holds."""
    return (attribute.g,) if attribute.HasField("g") else attribute.graphs


def subgraphs(node: NodeProto) -> list[GraphProto]:
    """Return the graphs in a node's own attributes."""
    return held_graphs((node,))


def held_graphs(nodes: Iterable[NodeProto]) -> list[GraphProto]:
    """Return the graphs in these nodes' own attributes, without the cost of a call for each node."""
    return [
        graph
        for node in nodes
        for attribute in node.attribute[:]  # a slice is quicker to step through than protobuf's container
        if attribute.type in _MAY_HOLD_GRAPHS
        for graph in attribute_graphs(attribute)
    ]


def graphs_within(graphs: Iterable[GraphProto]) -> list[GraphProto]:
    """Return these subgraphs and theirs at any depth, outer ones first. Refuses nesting past the limit."""
    found: list[GraphProto] = []
    level = list(graphs)
    for _ in range(MAX_GRAPH_DEPTH):
        if not level:
            break
        found += level
        level = held_graphs(node for graph in level for node in graph.node)
    if level:
        raise too_deep()
    return found


def nested_graphs(body: Body) -> list[GraphProto]:
    """Return the subgraphs of a graph or function at any depth, outer ones first."""
    return graphs_within(held_graphs(body.node))


def all_nodes(body: Body) -> Iterator[NodeProto]:
    """Yield the nodes of a graph or function, then those of its subgraphs at any depth."""
    nodes = body.node[:]
    yield from nodes
    for graph in graphs_within(held_graphs(nodes)):
        yield from graph.node


def names_of(values: Iterable[ValueInfoProto | TensorProto | AttributeProto]) -> list[str]:
    """Return the names of these messages."""
    return [value.name for value in values]


def initializer_names(graph: Graph) -> list[str]:
    """Return the names of the dense and the sparse initializers."""
    return names_of(graph.initializer) + [sparse.values.name for sparse in graph.sparse_initializer]


def defined_names(graph: Graph) -> set[str]:
    """Return the names of a graph's own values: its inputs, its initializers and its nodes' outputs."""
    names = {name for node in graph.node for name in node.output[:]}
    names.update(names_of(graph.input), initializer_names(graph))
    names.discard("")
    return names


def captured_names(graphs: Sequence[GraphProto]) -> set[str]:
    """Return the values that these subgraphs, or theirs, take from the graphs around them."""
    free: dict[int, set[str]] = {}
    # The list keeps each message alive, so its id stays its own. Inner graphs come first.
    ordered = graphs_within(graphs)
    for graph in reversed(ordered):
        used = set(names_of(graph.output))
        for node in graph.node:
            used.update(node.input[:])
        used.update(*(free[id(inner)] for inner in held_graphs(graph.node)))
        free[id(graph)] = used - defined_names(graph) - {""}
    return set().union(*(free[id(graph)] for graph in graphs))


def nested_names(body: Body) -> set[str]:
    """Return the names of the values that subgraphs at any depth define."""
    return set().union(*map(defined_names, nested_graphs(body)))


def all_value_names(graph: Graph) -> set[str]:
    """Return the name of every value that a graph, or a subgraph at any depth, defines."""
    return defined_names(graph) | nested_names(graph)


def top_graphs(model: ModelProto) -> list[GraphProto]:
    """Return a model's main graph and the graphs of its training info."""
    training = [(info, field) for info in model.training_info for field in ("initialization", "algorithm")]
    return [model.graph, *(getattr(info, field) for info, field in training if info.HasField(field))]  # type: ignore[arg-type]
