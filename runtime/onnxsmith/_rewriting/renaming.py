"""The one renamer: it gives values new names wherever they are mentioned, and respects scopes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from onnxsmith._core.walk import Graph, Survey, defined_names, subgraphs
from onnxsmith_generated.messages import NodeProto, TrainingInfoProto

Naming = Callable[[str], str]


def with_prefix(prefix: str, name: str) -> str:
    """Return `name` after `prefix`."""
    try:
        return prefix + name
    except TypeError:
        # Protobuf gives bytes for a string that is not UTF-8.
        raise ValueError(f"the name {name!r} and the prefix {prefix!r} must both be UTF-8 text") from None


def prefixed(prefix: str, names: Collection[str]) -> list[str]:
    """Return each name after `prefix`."""
    try:
        return [prefix + name for name in names] if prefix else list(names)
    except TypeError:
        return [with_prefix(prefix, name) for name in names]  # raises, with the name


class FreshNames:
    """Hands out names that are not in use."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._last_number: dict[str, int] = {}

    def like(self, wanted: str) -> str:
        """Return `wanted`, with a number after it if it is taken."""
        name = wanted
        while name in self._taken:
            number = self._last_number[wanted] = self._last_number.get(wanted, 0) + 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name


class Renamer:
    """Renames in place.

    Args:
        values: New names for the values of the outermost graph or function. Entries come and go during a call.
        inner_value: Gives the new name of each value that a subgraph defines. By default they keep their names.
        node: Gives the new name of each named node, at any depth.
    """

    def __init__(self, values: dict[str, str], inner_value: Naming | None = None, node: Naming | None = None) -> None:
        self._names = values
        self._inner_value = inner_value
        self._node = node

    def graph(self, graph: Graph, survey: Survey | None = None) -> None:
        """Rename throughout a graph. `survey` is that of the graph, or of the one that it is a copy of."""
        names = self._names
        for value in (*graph.input[:], *graph.output[:], *graph.value_info[:]):
            if (name := value.name) in names:
                value.name = names[name]
        for tensor in (*graph.initializer[:], *[sparse.values for sparse in graph.sparse_initializer[:]]):
            if (name := tensor.name) in names:
                tensor.name = names[name]
        for annotation in graph.quantization_annotation[:]:
            self._field(annotation, "tensor_name")
            for entry in annotation.quant_parameter_tensor_names:
                self._field(entry, "value")
        self._nodes(graph, survey or Survey(graph))

    def _nodes(self, graph: Graph, survey: Survey) -> None:
        nodes, names, node_name = graph.node, self._names, self._node
        for node in nodes:
            is_touched = False
            for field in node.input, node.output:
                position = 0
                for name in field[:]:
                    if name in names:
                        field[position] = names[name]
                        is_touched = True
                    position += 1  # noqa: SIM113 - enumerate costs more than this on so short a list
            if is_touched and node.device_configurations:
                self.sharding(node)
            if node_name and (name := node.name):
                node.name = node_name(name)
        for position in survey.holders:
            for inner in subgraphs(nodes[position]):
                self.subgraph(inner)

    def sharding(self, node: NodeProto) -> None:
        """Rename in a node's sharding specs."""
        for configuration in node.device_configurations:
            for spec in configuration.sharding_spec:
                self._field(spec, "tensor_name")

    def bindings(self, infos: Iterable[TrainingInfoProto]) -> None:
        """Rename in the bindings of some training info."""
        for info in infos:
            for binding in (*info.initialization_binding, *info.update_binding):
                self._field(binding, "key")
                self._field(binding, "value")

    def _field(self, message: object, field: str) -> None:
        if (name := getattr(message, field)) in self._names:
            setattr(message, field, self._names[name])

    def subgraph(self, graph: Graph) -> None:
        """Rename throughout a graph that has a scope of its own."""
        survey = Survey(graph)
        # Only what the subgraph hides is set aside, since a copy of the table for each would take quadratic time.
        own = sorted(defined_names(graph, survey), key=str)
        hidden = {name: self._names.pop(name) for name in own if name in self._names}
        if self._inner_value:
            self._names.update(zip(own, map(self._inner_value, own), strict=True))
        self.graph(graph, survey)
        for name in own:
            self._names.pop(name, None)
        self._names.update(hidden)
