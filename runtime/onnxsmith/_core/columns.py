"""Many nodes, declarations or tensors as a few flat lists.

Reading one field of one message from Python costs more than protobuf takes to serialize a whole node. So the nodes'
bytes are joined, and parsed as one message whose fields are lists of names. What that message does not know, it keeps
in order: each node's operator and attributes.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from google.protobuf.message import EncodeError

from onnxsmith._core.walk import type_levels
from onnxsmith._core.wire import framed
from onnxsmith_generated.columns import (
    EncodedNames,
    GraphParts,
    ModelParts,
    Names,
    NamesAndEntries,
    NamesAndNotes,
    NamesAndTypes,
)
from onnxsmith_generated.messages import AttributeProto, GraphProto, NodeProto, ValueInfoProto
from onnxsmith_generated.structure import TYPE_HOLDERS

# Python shares the strings of one character, so the first is cheaper. No model has the second as a name.
_SHORT_END, _RANDOM_END = "\0", f"\0{os.urandom(8).hex()}"
_BOUNDARY = framed(2047, os.urandom(8))  # a field that no node or tensor has
_NO_MESSAGE = b"\0"  # none starts so
FEW_NODES = 12
BATCH = 512  # messages, whose copies then stay in the processor's cache
_LARGEST_NODE = 1 << 16
# Protobuf crashes on serializing what nests too deep, and a subgraph may hold weights.
_MAY_NEST = TYPE_HOLDERS | {AttributeProto.UNDEFINED}


class NodeColumns:
    """A node that is large, or holds graphs or types, may have only its names here. The rest is in its message.

    So has each of very few nodes, which are read sooner than they are parsed again.
    """

    __slots__ = ("end", "inputs", "names", "operations", "outputs")

    end: str
    """Stands after each node's inputs and after its outputs, and is none of them."""
    inputs: list[str]
    outputs: list[str]
    names: list[str]
    """The own names of the nodes that have one, if they were asked for."""
    operations: list[bytes]
    """Each node's operator and attributes, serialized. Empty for one that has only its names here."""

    def __init__(
        self, nodes: Sequence[Any], *, serialized: bool = False, with_names: bool = False, with_notes: bool = False
    ) -> None:
        """`nodes` are messages, unless they are `serialized`. `with_notes`, `operations` has all but the names."""
        if len(nodes) <= FEW_NODES and not serialized:
            self._read(nodes[:], with_names)
            return
        for end in (_SHORT_END, _RANDOM_END):
            self._parse(_batches(nodes, serialized), Names if with_notes else NamesAndNotes, end, with_names)
            if self.inputs.count(end) + self.outputs.count(end) == 2 * len(nodes):
                break

    def _read(self, nodes: Sequence[NodeProto], with_names: bool) -> None:
        end = self.end = _RANDOM_END
        self.inputs, self.outputs, self.names, self.operations = [], [], [], [b""] * len(nodes)
        for node in nodes:
            self.inputs += node.input[:]
            self.inputs.append(end)
            self.outputs += node.output[:]
            self.outputs.append(end)
            if with_names and node.HasField("name"):
                self.names.append(node.name)

    def _parse(self, batches: Iterable[Sequence[bytes]], kind: Any, end: str, with_names: bool) -> None:
        after_each = Names(input=[end], output=[end]).SerializeToString() + _BOUNDARY
        self.end, self.inputs, self.outputs, self.names, self.operations = end, [], [], [], []
        for batch in batches:
            flat = kind.FromString(after_each.join([*batch, b""]))
            self.inputs += flat.input[:]
            self.outputs += flat.output[:]
            if with_names:
                self.names += flat.name[:]
            self.operations += _unknown_parts(flat)


def _batches(nodes: Sequence[Any], serialized: bool) -> Iterator[Sequence[bytes]]:
    messages = iter(nodes)
    for start in range(0, len(nodes), BATCH):
        yield nodes[start : start + BATCH] if serialized else _serialized(islice(messages, BATCH), type(nodes[0]))


def _serialized(nodes: Iterable[NodeProto], kind: type[NodeProto]) -> list[bytes]:
    serialize = kind.SerializeToString  # found sooner than on each message
    records = []
    for node in nodes:
        for attribute in attributes[:] if (attributes := node.attribute) else ():
            if attribute.type in _MAY_NEST:
                records.append(_names_only(node))
                break
        else:
            try:
                record = serialize(node)
                records.append(record if len(record) <= _LARGEST_NODE else _names_only(node))
            except (EncodeError, ValueError):  # a node of over 2 GiB
                records.append(_names_only(node))
    return records


def _names_only(node: NodeProto) -> bytes:
    # As bytes, since a name that is not UTF-8 cannot be assigned to a field of text.
    fields = {"input": node.input[:], "output": node.output[:], "name": [node.name] * node.HasField("name")}
    encoded = {
        key: [name.encode() if isinstance(name, str) else name for name in names] for key, names in fields.items()
    }
    record: bytes = EncodedNames(**encoded).SerializeToString()
    return record


def _unknown_parts(flat: Any) -> list[bytes]:
    """What is left of each message without the fields that `flat` lists."""
    for field in flat.DESCRIPTOR.fields:
        flat.ClearField(field.name)
    parts: list[bytes] = flat.SerializeToString().split(_BOUNDARY)
    return parts[:-1]


class DeclarationColumns(NamedTuple):
    """The name and the serialized type of each of some declarations."""

    names: list[str]
    types: list[bytes]


_NO_DECLARATIONS = DeclarationColumns([], [])


def declaration_columns(infos: Sequence[ValueInfoProto]) -> DeclarationColumns:
    """Read declarations. Refuses types that nest past the limit."""
    names, types = [], []
    for info in infos[:]:
        kind = type(proto := info.type)
        if not kind.HasField(proto, "tensor_type"):
            type_levels(proto)
        names.append(info.name)
        types.append(kind.SerializeToString(proto))
    return DeclarationColumns(names, types)


def parse_declarations(records: Sequence[bytes]) -> DeclarationColumns:
    """The same from their bytes."""
    after_each = NamesAndTypes(name=[_SHORT_END], type=[_NO_MESSAGE]).SerializeToString()
    flat = NamesAndTypes.FromString(after_each.join([*records, b""]))
    names, types = flat.name[:], flat.type[:]
    if _alternates(names, _SHORT_END, len(records)) and _alternates(types, _NO_MESSAGE, len(records)):
        return DeclarationColumns(names[::2], types[::2])
    return declaration_columns(list(map(ValueInfoProto.FromString, records)))


def _alternates(column: list[Any], end: object, count: int) -> bool:
    """Whether each of `count` messages has one value in a column."""
    return len(column) == 2 * count and column[1::2] == [end] * count and end not in column[::2]


class TensorColumns(NamedTuple):
    """Some tensors, without their names."""

    entries: list[bytes]
    """Their `external_data`, serialized, with `end` after each tensor's."""
    fields: list[bytes]
    """The rest of each, serialized."""
    end: bytes = _NO_MESSAGE


def tensor_columns(records: Iterable[bytes]) -> TensorColumns:
    """Read tensors from their bytes."""
    after_each = NamesAndEntries(external_data=[_NO_MESSAGE]).SerializeToString() + _BOUNDARY
    flat = NamesAndEntries.FromString(after_each.join([*records, b""]))
    return TensorColumns(flat.external_data[:], _unknown_parts(flat))


class GraphColumns(NamedTuple):
    """What the bytes of a graph give sooner than its messages do."""

    nodes: NodeColumns
    value_info: DeclarationColumns
    initializers: list[bytes]


def graph_columns(graph: bytes) -> GraphColumns:
    """Read a serialized graph."""
    return _of_parts(GraphParts.FromString(graph))


def main_graph_columns(model: bytes) -> GraphColumns:
    """Read the main graph of a serialized model."""
    return _of_parts(ModelParts.FromString(model).graph)


def _of_parts(parts: Any) -> GraphColumns:
    nodes = NodeColumns(parts.node, serialized=True, with_names=True)
    return GraphColumns(nodes, parse_declarations(parts.value_info[:]), parts.initializer[:])


class ColumnCache:
    """The columns of one model's graphs and functions, each read once however often it is visited."""

    def __init__(self, *, with_names: bool) -> None:
        self._with_names = with_names
        # By the id of a repeated field, which its entry keeps alive.
        self._nodes: dict[int, tuple[object, NodeColumns]] = {}
        self._declarations: dict[int, tuple[object, DeclarationColumns]] = {}

    def add(self, graph: GraphProto, columns: GraphColumns) -> None:
        """Take the columns of the bytes that a graph was parsed from."""
        nodes, infos = graph.node, graph.value_info
        self._nodes[id(nodes)], self._declarations[id(infos)] = (nodes, columns.nodes), (infos, columns.value_info)

    def of_nodes(self, nodes: Sequence[NodeProto]) -> NodeColumns:
        """The columns of a graph's or function's nodes."""
        if id(nodes) not in self._nodes:
            self._nodes[id(nodes)] = nodes, NodeColumns(nodes, with_names=self._with_names)
        return self._nodes[id(nodes)][1]

    def of_declarations(self, infos: Sequence[ValueInfoProto]) -> DeclarationColumns:
        """The columns of a graph's inputs, outputs or `value_info`."""
        if not infos:
            return _NO_DECLARATIONS
        if id(infos) not in self._declarations:
            self._declarations[id(infos)] = infos, declaration_columns(infos)
        return self._declarations[id(infos)][1]
