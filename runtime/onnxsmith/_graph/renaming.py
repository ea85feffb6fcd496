"""The one renamer: it gives values new names wherever they are mentioned, and respects scopes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from onnxsmith._files.errors import too_deep
from onnxsmith._graph.walk import MAX_GRAPH_DEPTH, Graph, defined_names, held_graphs
from onnxsmith_generated.messages import NodeProto, ValueInfoProto

Naming = Callable[[str], str]


def with_prefix(prefix: str, name: str) -> str:
    """Return `name` after `prefix`."""
    try:
        return prefix + name
    except TypeError:
        # Protobuf gives bytes for a string that is not UTF-8.
        raise ValueError(f"the name {name!r} and the prefix {prefix!r} must both be UTF-8 text") from None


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
        values: New names for the values of the outermost graph or function.
        inner_value: Gives the new name of each value that a subgraph defines. By default they keep their names.
        node: Gives the new name of each named node, at any depth.
    """

    def __init__(
        self, values: Mapping[str, str], inner_value: Naming | None = None, node: Naming | None = None
    ) -> None:
        self._names = dict(values)
        self._inner_value = inner_value
        self._node = node
        self._depth = 0
        self.tensor_names: dict[str, str] = {}
        """The new name of each initializer that has got one, at any depth."""

    def graph(self, graph: Graph) -> None:
        """Rename throughout a graph."""
        names = self._names
        for values in graph.input, graph.output, graph.value_info:
            self.declarations(values)
        for tensor in (*graph.initializer, *(sparse.values for sparse in graph.sparse_initializer)):
            if (name := tensor.name) in names:
                tensor.name = self.tensor_names[name] = names[name]
        for annotation in graph.quantization_annotation:
            annotation.tensor_name = names.get(annotation.tensor_name, annotation.tensor_name)
            for entry in annotation.quant_parameter_tensor_names:
                entry.value = names.get(entry.value, entry.value)
        self.nodes(graph.node[:])

    def declarations(self, values: Iterable[ValueInfoProto]) -> None:
        """Rename these declared values."""
        for value in values:
            if (name := self._names.get(value.name)) is not None:
                value.name = name

    def nodes(self, nodes: Sequence[NodeProto]) -> None:
        """Rename throughout these nodes."""
        names, node_name = self._names, self._node
        for node in nodes:
            for field in node.input, node.output:
                position = 0
                for name in field[:]:
                    if name in names:
                        field[position] = names[name]
                    position += 1  # noqa: SIM113 - enumerate costs more than this on so short a list
            if node_name and (name := node.name):
                node.name = node_name(name)
            if node.device_configurations:
                for configuration in node.device_configurations:
                    for spec in configuration.sharding_spec:
                        spec.tensor_name = names.get(spec.tensor_name, spec.tensor_name)
        for graph in held_graphs(nodes):
            self._subgraph(graph)

    def _subgraph(self, graph: Graph) -> None:
        if self._depth == MAX_GRAPH_DEPTH:
            raise too_deep()
        # Only what the subgraph hides is set aside, since a copy of the table for each would take quadratic time.
        own = sorted(defined_names(graph), key=str)
        hidden = {name: self._names.pop(name) for name in own if name in self._names}
        if self._inner_value:
            self._names.update(zip(own, map(self._inner_value, own), strict=True))
        self._depth += 1
        self.graph(graph)
        self._depth -= 1
        for name in own:
            self._names.pop(name, None)
        self._names.update(hidden)
