"""The walks through graphs and types. All of it keeps the depth limit, and takes onnx's messages too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, Literal, Protocol

from google.protobuf.message import Message

from onnxsmith._core.depth import MAX_GRAPH_DEPTH, TYPE_LEVELS, require_depth, too_deep
from onnxsmith_generated.messages import (
    AttributeProto,
    GraphProto,
    ModelProto,
    NodeProto,
    SparseTensorProto,
    TensorAnnotation,
    TensorProto,
    TrainingInfoProto,
    TypeProto,
    ValueInfoProto,
)
from onnxsmith_generated.structure import GRAPH_HOLDERS

# The first IR version did not state an attribute's type.
_MAY_HOLD_GRAPHS = GRAPH_HOLDERS | {AttributeProto.UNDEFINED}
_TYPE = attrgetter("type")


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


def may_hold_graphs(attributes: Iterable[AttributeProto]) -> bool:
    """Tell by their types whether some of these attributes may hold graphs."""
    return not _MAY_HOLD_GRAPHS.isdisjoint(map(_TYPE, attributes))


def subgraphs(node: NodeProto) -> list[GraphProto]:
    """Return the graphs in a node's own attributes."""
    return held_graphs((node,))


def held_graphs(nodes: Iterable[NodeProto]) -> list[GraphProto]:
    """Return the graphs in these nodes' own attributes, without the cost of a call for each node."""
    return [
        graph
        for node in nodes
        if (attributes := node.attribute)
        for attribute in attributes[:]  # a slice is quicker to step through than protobuf's container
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
        level = held_graphs(node for graph in level for node in graph.node[:])
    if level:
        raise too_deep()
    return found


def refuse_too_deep(nodes: Iterable[NodeProto]) -> None:
    """Raise LimitError if the nodes' subgraphs nest past the limit. Protobuf's copy would overflow the stack."""
    if graphs := held_graphs(nodes):
        graphs_within(graphs)


class Survey:
    """What one pass over a body's nodes finds, which holds for a copy too. Refuses nesting past the limit."""

    def __init__(self, body: Body) -> None:
        outputs: list[str] = []
        names, holders = [], {}
        for position, node in enumerate(body.node):
            outputs += node.output[:]
            names.append(node.name)
            if attributes := node.attribute:
                for attribute in attributes[:]:
                    if attribute.type in _MAY_HOLD_GRAPHS:
                        holders[position] = node
        self.outputs = outputs
        self.node_names: list[str] = names
        self.holders = holders.keys()
        """The positions of the nodes that have subgraphs."""
        self.nested = graphs_within(held_graphs(holders.values())) if holders else []
        """The subgraphs at any depth."""

    def nested_names(self) -> set[str]:
        """Return the names of the values that subgraphs at any depth define."""
        return set().union(*map(defined_names, self.nested))


def nested_graphs(body: Body) -> list[GraphProto]:
    """Return the subgraphs of a graph or function at any depth, outer ones first."""
    return graphs_within(held_graphs(body.node))


def all_nodes(body: Body) -> Iterator[NodeProto]:
    """Yield the nodes of a graph or function, then those of its subgraphs at any depth."""
    nodes = body.node[:]
    yield from nodes
    for graph in graphs_within(held_graphs(nodes)):
        yield from graph.node


def names_of(values: Iterable[ValueInfoProto | TensorProto | AttributeProto | NodeProto]) -> list[str]:
    """Return the names of these messages."""
    return [value.name for value in values]


def initializer_names(graph: Graph) -> list[str]:
    """Return the names of the dense and the sparse initializers."""
    return names_of(graph.initializer[:]) + [sparse.values.name for sparse in graph.sparse_initializer[:]]


def defined_names(graph: Graph, survey: Survey | None = None) -> set[str]:
    """Return the names of a graph's own values: its inputs, its initializers and its nodes' outputs."""
    names = set(survey.outputs if survey else [name for node in graph.node[:] for name in node.output[:]])
    names.update(names_of(graph.input[:]), initializer_names(graph))
    names.discard("")
    return names


def used_names(body: Body) -> set[str]:
    """Return the inputs of a body's own nodes."""
    return {name for node in body.node for name in node.input[:] if name}


def captured_names(graphs: Sequence[GraphProto]) -> set[str]:
    """Return the values that these subgraphs, or theirs, take from the graphs around them."""
    if not graphs:
        return set()
    free: dict[int, set[str]] = {}
    # The list keeps each message alive, so its id stays its own. Inner graphs come first.
    ordered = graphs_within(graphs)
    for graph in reversed(ordered):
        used = used_names(graph).union(names_of(graph.output))
        used.update(*(free[id(inner)] for inner in held_graphs(graph.node)))
        free[id(graph)] = used - defined_names(graph) - {""}
    return set().union(*(free[id(graph)] for graph in graphs))


def all_value_names(graph: Graph, survey: Survey) -> set[str]:
    """Return the name of every value that a graph, or a subgraph at any depth, defines."""
    return defined_names(graph, survey) | survey.nested_names()


def training_graphs(infos: Iterable[TrainingInfoProto]) -> list[GraphProto]:
    """Return the graphs of some training info."""
    fields: tuple[Literal["initialization", "algorithm"], ...] = "initialization", "algorithm"
    return [getattr(info, field) for info in infos for field in fields if info.HasField(field)]


def top_graphs(model: ModelProto) -> list[GraphProto]:
    """Return a model's main graph and the graphs of its training info."""
    return [model.graph, *training_graphs(model.training_info[:])]


def type_levels(outer: TypeProto) -> list[TypeProto]:
    """Return a type, and those inside its sequences, optionals and maps. Refuses nesting past the limit."""
    levels = [outer]
    while (kind := outer.WhichOneof("value")) in ("sequence_type", "optional_type", "map_type"):
        outer = outer.map_type.value_type if kind == "map_type" else getattr(outer, kind).elem_type
        levels.append(outer)
        require_depth(len(levels) * TYPE_LEVELS)
    return levels


def inner_tensor_type(outer: TypeProto) -> TypeProto.Tensor | TypeProto.SparseTensor | None:
    """Return the dense or sparse tensor type inside any containers."""
    inner = type_levels(outer)[-1]
    kind = inner.WhichOneof("value")
    return (
        inner.tensor_type
        if kind == "tensor_type"
        else inner.sparse_tensor_type
        if kind == "sparse_tensor_type"
        else None
    )


def all_messages(message: Message, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Yield a message and all below it, each with its path. Refuses nesting past the limit."""
    require_depth(depth)
    yield path, message
    for field, value in message.ListFields():
        if isinstance(value, Message):
            yield from all_messages(value, f"{path}.{field.name}", depth + 1)
        elif field.message_type:
            for index, item in enumerate(value):
                yield from all_messages(item, f"{path}.{field.name}[{index}]", depth + 1)


def refuse_deep_messages(message: Message, depth: int = 0) -> None:
    """Raise LimitError if messages of any kind nest past the limit. It visits every one, so it is slow."""
    for _ in all_messages(message, depth=depth):
        pass
