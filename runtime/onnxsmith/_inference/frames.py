"""Where the pass stands: in which call and graph, and at which node."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from onnxsmith._core.opset_imports import DEFAULT_DOMAIN_ALIAS, imported_versions, short_domain
from onnxsmith._inference.facts import NO_FACTS, Facts
from onnxsmith._inference.keys import NodeKey
from onnxsmith._inference.problems import Place
from onnxsmith._inference.table import TypeTable
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import (
    AttributeProto,
    GraphProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
)

Attributes: TypeAlias = dict[str, AttributeProto]
Stored: TypeAlias = TensorProto | SparseTensorProto

SubgraphStep: TypeAlias = tuple[int, int, int]
"""The way into a subgraph: the position of the node, of its attribute, and of the graph in that."""
Route: TypeAlias = tuple[SubgraphStep, ...]


def opset_versions(imports: Iterable[OperatorSetIdProto]) -> dict[str, int]:
    """The version of each domain. The default domain is there under both of its names."""
    versions = imported_versions(imports)
    if "" in versions:
        versions[DEFAULT_DOMAIN_ALIAS] = versions[""]
    return versions


def domain_of(node: NodeProto) -> str:
    """A node's domain, as the registry spells it."""
    return short_domain(node.domain)


class Annotation(NamedTuple):
    """The values that a graph defines, with their numbers in the `TypeTable`."""

    graph: GraphProto
    values: dict[str, int]
    route: Route


@dataclass(slots=True)
class NodeCache:
    """What is known of the nodes met so far. Faulty ones are not kept, so that each is reported."""

    outputs: dict[NodeKey, Sequence[int]] = field(default_factory=dict)
    """By the operation and the inputs' types."""
    plans: dict[NodeKey, Any] = field(default_factory=dict)
    """By the operation and the inputs' types without shapes: a `Plan`, which is all the work but the rule."""
    simplified: dict[int, int] = field(default_factory=dict)
    """What the frame's facts make of each type."""


@dataclass
class Frame:
    """One graph or function body that is being inferred."""

    place: Place
    opsets: Mapping[str, int]
    cache: NodeCache
    """Shared by the frames in which equal nodes mean the same."""
    scope: dict[str, int]
    """The type of each visible value. Subgraphs share it, and take their own names out when they end."""
    graph: GraphProto | None = None
    outer: Frame | None = None
    route: Route = ()
    bindings: Mapping[str, AttributeProto] | None = None
    """The attributes of the call; None outside functions, and in one that is checked on its own."""
    calls: tuple[Hashable, ...] = ()
    depth: int = 0
    trials: int = 0
    """How many of the graphs around here are being tried out, and so leave no trace."""
    dead: bool = False
    declared: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The types that the graph states for its values."""
    facts: Facts = NO_FACTS
    own_opsets: frozenset[tuple[str, int]] = frozenset()
    """The imports of the functions around here that are not the model's."""

    def learn(self, facts: Facts) -> None:
        """Take up new facts. Answers that use them hold only here, so they get a cache of their own."""
        self.facts, self.cache = facts, NodeCache(plans=self.cache.plans)

    def simplified(self, numbers: Sequence[int], table: TypeTable) -> Sequence[int]:
        """Types, in the light of the facts."""
        undecided, known = table.undecided, self.cache.simplified
        if self.facts is NO_FACTS or undecided.keys().isdisjoint(numbers):
            return numbers
        for number in numbers:
            if number in undecided and number not in known:
                known[number] = table.number(self.facts.applied(undecided[number]))
        return tuple(map(known.get, numbers, numbers))

    def schema(self, node: NodeProto) -> Schema | None:
        """The version of a node's operator that the opsets select."""
        version = self.opsets.get(domain := node.domain)
        return None if version is None else registry.find(node.op_type, version, domain and short_domain(domain))

    def place_of(self, node: NodeProto, index: int, schema: Schema | None = None) -> Place:
        """The place of one of this frame's nodes."""
        schema = schema or self.schema(node)
        version = None if schema is None else schema.since_version
        return Place(self.place.graph, self.place.parent, index, node.name, node.op_type, version)

    def attributes_of(self, node: NodeProto) -> list[AttributeProto]:
        """A node's attributes, and after each reference what the call gives for it."""
        found = []
        for attribute in node.attribute[:]:
            found.append(attribute)
            if self.bindings and (name := attribute.ref_attr_name) and name in self.bindings:
                found.append(self.bindings[name])
        return found

    def inside(self, graph: GraphProto, place: Place, step: SubgraphStep, *, trial: bool, dead: bool) -> Frame:
        """The frame of a subgraph."""
        return Frame(
            place,
            self.opsets,
            self.cache,
            self.scope,
            graph,
            outer=self,
            route=(*self.route, step),
            bindings=self.bindings,
            calls=self.calls,
            depth=self.depth + 1,
            trials=self.trials + trial,
            dead=self.dead or dead,
            facts=self.facts,
            own_opsets=self.own_opsets,
        )

    def constant(self, name: str) -> Stored | None:
        """The tensor that the model stores for a value, if any."""
        if name in self.constants or self.outer is None:
            return self.constants.get(name)
        return self.outer.constant(name)

    @cached_property
    def constants(self) -> dict[str, Stored | None]:
        """The graph's stored tensors, and None for its other sources. Only users' rules ask for them."""
        if self.graph is None:
            return {}
        found: dict[str, Stored | None] = dict.fromkeys(info.name for info in self.graph.input)
        found |= {tensor.name: tensor for tensor in self.graph.initializer}
        found |= {sparse.values.name: sparse for sparse in self.graph.sparse_initializer}
        for node in self.graph.node:
            if not node.input and node.output and not domain_of(node):
                for attribute in node.attribute:
                    if attribute.type == AttributeProto.TENSOR:
                        found[node.output[0]] = attribute.t
                    elif attribute.type == AttributeProto.SPARSE_TENSOR:
                        found[node.output[0]] = attribute.sparse_tensor
        return found
