"""Many nodes or declarations as a few flat lists.

Reading one field of one message from Python costs more than protobuf takes to serialize a whole node. So the nodes'
bytes are joined, and parsed as one message whose fields are lists of names. What that message does not know, it keeps
in order: each node's operator and attributes.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import attrgetter
from typing import Any, NamedTuple

from google.protobuf.message import EncodeError

from onnxsmith._core.walk import names_of, type_levels
from onnxsmith._core.wire import framed
from onnxsmith_generated.columns import EncodedNames, GraphParts, ModelParts, Names, NamesAndNotes, NamesAndTypes
from onnxsmith_generated.messages import AttributeProto, GraphProto, NodeProto, ValueInfoProto
from onnxsmith_generated.structure import TYPE_HOLDERS

# Python shares the strings of one character, so the first is cheaper. No model has the second as a name.
_SHORT_END, _RANDOM_END = "\0", f"\0{os.urandom(8).hex()}"
_BOUNDARY = framed(2047, os.urandom(8))  # a field that no node has
_TYPE = attrgetter("type")
FEW_NODES = 12
_BATCH = 512  # nodes, whose copies then stay in the processor's cache
_LARGEST_NODE = 1 << 16
# Protobuf crashes on serializing what nests too deep, and a subgraph may hold weights.
_MAY_NEST = TYPE_HOLDERS | {AttributeProto.UNDEFINED}


class NodeColumns:
    """A node that is large, or holds graphs or types, may have only its names here. The rest is in its message.

    So has each of very few nodes, which are read sooner than they are parsed again.
    """

    __slots__ = ("end", "inputs", "names", "nodes", "operations", "outputs")

    end: str
    """Stands after each node's inputs and after its outputs, and is none of them."""
    inputs: list[str]
    outputs: list[str]
    names: list[str]
    """The own names of the nodes that have one, if they were asked for."""
    operations: list[bytes]
    """Each node's operator and attributes, serialized. Empty for one that has only its names here."""

    def __init__(
        self,
        nodes: Sequence[NodeProto],
        records: list[bytes] | None = None,
        *,
        with_names: bool = False,
        with_notes: bool = False,
    ) -> None:
        """`records` are the nodes' bytes, if they are at hand. `with_notes`, `operations` has all but the names."""
        self.nodes = nodes
        if len(nodes) <= FEW_NODES:
            self._read(nodes[:], with_names)
            return
        records = records or _serialized(nodes)
        kind = Names if with_notes else NamesAndNotes
        self._parse(records, kind, _SHORT_END, with_names)
        if self.inputs.count(self.end) + self.outputs.count(self.end) > 2 * len(nodes):
            self._parse(records, kind, _RANDOM_END, with_names)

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

    def _parse(self, records: list[bytes], kind: Any, end: str, with_names: bool) -> None:
        after_each = Names(input=[end], output=[end]).SerializeToString() + _BOUNDARY
        self.end, self.inputs, self.outputs, self.names, self.operations = end, [], [], [], []
        for start in range(0, len(records), _BATCH):
            flat = kind.FromString(after_each.join([*records[start : start + _BATCH], b""]))
            self.inputs += flat.input[:]
            self.outputs += flat.output[:]
            if with_names:
                self.names += flat.name[:]
            for field in kind.DESCRIPTOR.fields:
                flat.ClearField(field.name)
            self.operations += flat.SerializeToString().split(_BOUNDARY)[:-1]


class DeclarationColumns(NamedTuple):
    """The name and the serialized type of each of some declarations."""

    names: list[str]
    types: list[bytes]


_NO_DECLARATIONS = DeclarationColumns([], [])


def declaration_columns(infos: Sequence[ValueInfoProto], records: list[bytes] | None = None) -> DeclarationColumns:
    """Read declarations, from their bytes if those are at hand. Refuses types that nest past the limit."""
    if records:
        no_type = b"\0"  # no message starts so
        after_each = NamesAndTypes(name=[_SHORT_END], type=[no_type]).SerializeToString()
        flat = NamesAndTypes.FromString(after_each.join([*records, b""]))
        names, types = flat.name[:], flat.type[:]
        if _alternates(names, _SHORT_END, len(records)) and _alternates(types, no_type, len(records)):
            return DeclarationColumns(names[::2], types[::2])
    if not (infos := infos[:]):
        return _NO_DECLARATIONS
    protos = list(map(_TYPE, infos))
    kind = type(protos[0])
    if not all(map(kind.HasField, protos, repeat("tensor_type"))):
        for proto in protos:
            type_levels(proto)
    return DeclarationColumns(names_of(infos), list(map(kind.SerializeToString, protos)))


def _alternates(column: list[Any], end: object, count: int) -> bool:
    """Whether each of `count` messages has one value in a column."""
    return len(column) == 2 * count and column[1::2].count(end) == count and end not in column[::2]


class Records(NamedTuple):
    """The bytes of each node and `value_info` of a graph."""

    nodes: list[bytes]
    value_info: list[bytes]


def graph_records(graph: bytes) -> Records:
    """Cut up a serialized graph."""
    parts = GraphParts.FromString(graph)
    return Records(parts.node[:], parts.value_info[:])


def main_graph_records(model: bytes) -> Records:
    """Cut up the main graph of a serialized model."""
    parts = ModelParts.FromString(model).graph
    return Records(parts.node[:], parts.value_info[:])


class ColumnCache:
    """The columns of one model's graphs and functions, each read once however often it is visited."""

    def __init__(self, *, with_names: bool) -> None:
        self._with_names = with_names
        # By the id of a repeated field, which its entry keeps alive.
        self._nodes: dict[int, NodeColumns] = {}
        self._value_info: dict[int, tuple[object, DeclarationColumns]] = {}

    def read(self, graph: GraphProto, records: Records) -> None:
        """Take a graph's columns from the bytes that it was parsed from, which is quicker than from its messages."""
        nodes, infos = graph.node, graph.value_info
        self._nodes[id(nodes)] = NodeColumns(nodes, records.nodes, with_names=self._with_names)
        self._value_info[id(infos)] = infos, declaration_columns(infos, records.value_info)

    def of_nodes(self, nodes: Sequence[NodeProto]) -> NodeColumns:
        """The columns of a graph's or function's nodes."""
        columns = self._nodes.get(id(nodes))
        if columns is None:
            columns = self._nodes[id(nodes)] = NodeColumns(nodes, with_names=self._with_names)
        return columns

    def of_value_info(self, graph: GraphProto) -> DeclarationColumns:
        """The columns of a graph's `value_info`."""
        if not (infos := graph.value_info):
            return _NO_DECLARATIONS
        if id(infos) not in self._value_info:
            self._value_info[id(infos)] = infos, declaration_columns(infos)
        return self._value_info[id(infos)][1]


def _serialized(nodes: Sequence[NodeProto]) -> list[bytes]:
    serialize = type(nodes[0]).SerializeToString
    records = []
    for node in nodes:  # quicker than a slice, which would keep an object alive for each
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
