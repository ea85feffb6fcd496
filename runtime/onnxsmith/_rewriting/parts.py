"""Parts of graphs: choosing what some outputs need, and copying it once."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from onnxsmith._core.messages import append_copies
from onnxsmith._core.walk import Graph, captured_names, held_graphs, initializer_names, names_of
from onnxsmith._rewriting.arguments import quoted
from onnxsmith_generated.messages import (
    GraphProto,
    NodeProto,
    SparseTensorProto,
    TensorAnnotation,
    TensorProto,
    ValueInfoProto,
)


class Part(NamedTuple):
    """Lists of messages that belong to some graph. Changing a list does not change that graph."""

    node: Sequence[NodeProto]
    input: Sequence[ValueInfoProto]
    output: Sequence[ValueInfoProto]
    value_info: Sequence[ValueInfoProto]
    initializer: Sequence[TensorProto]
    sparse_initializer: Sequence[SparseTensorProto]
    quantization_annotation: Sequence[TensorAnnotation]

    @classmethod
    def whole(cls, graph: GraphProto) -> Part:
        """Return all of a graph."""
        return cls._make([getattr(graph, field)[:] for field in cls._fields])

    def without(self, names: Collection[str]) -> Part:
        """Return the part without the inputs, initializers and declarations of these values."""
        return self._replace(
            input=[value for value in self.input if value.name not in names],
            value_info=[value for value in self.value_info if value.name not in names],
            initializer=[tensor for tensor in self.initializer if tensor.name not in names],
            sparse_initializer=[sparse for sparse in self.sparse_initializer if sparse.values.name not in names],
        )

    def append_to(self, graph: GraphProto) -> None:
        """Append copies of the messages to `graph`."""
        for field, messages in zip(self._fields, self, strict=True):
            if messages:
                append_copies(getattr(graph, field), messages)

    def copies_in(self, graph: GraphProto) -> Part:
        """Return the copies that `append_to` has just made."""
        sizes = zip(self._fields, map(len, self), strict=True)
        return Part._make([getattr(graph, field)[-size:] if size else () for field, size in sizes])


def producers(nodes: Iterable[NodeProto]) -> dict[str, int]:
    """Return the position of the node that computes each value."""
    positions = {name: position for position, node in enumerate(nodes) for name in node.output[:]}
    positions.pop("", None)
    return positions


def select(
    graph: Graph, produced_by: dict[str, int], inputs: Sequence[ValueInfoProto], outputs: Sequence[ValueInfoProto]
) -> Part:
    """Return the least part of `graph` that computes `outputs` from `inputs`, in the graph's order."""
    given, nodes = set(names_of(inputs)), graph.node
    needed = {"", *given}
    pending = names_of(outputs)
    kept = [False] * len(nodes)
    leaves = set()
    while pending:
        reached = []
        for name in pending:
            if name not in needed:
                needed.add(name)
                position = produced_by.get(name)
                if position is None:
                    leaves.add(name)
                elif not kept[position]:
                    kept[position] = True
                    reached.append(node := nodes[position])
                    pending += node.input[:]
        pending = list(captured_names(held_graphs(reached)))
    if missing := leaves.difference(initializer_names(graph)):
        raise ValueError(f"the outputs depend on {quoted(missing)}, which the given inputs do not include")

    def is_present(name: str) -> bool:
        return name in needed or (name in produced_by and kept[produced_by[name]])

    annotations = [entry for entry in graph.quantization_annotation if is_present(entry.tensor_name)]
    needed.update(entry.value for annotation in annotations for entry in annotation.quant_parameter_tensor_names)
    boundary = given.union(names_of(outputs))
    return Part(
        list(compress(nodes, kept)),
        inputs,
        outputs,
        [value for value in graph.value_info if (name := value.name) not in boundary and is_present(name)],
        [tensor for tensor in graph.initializer if tensor.name in needed],
        [sparse for sparse in graph.sparse_initializer if sparse.values.name in needed],
        annotations,
    )
