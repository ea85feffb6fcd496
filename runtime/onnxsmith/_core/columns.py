"""Many nodes as a few flat lists.

Reading one field of one message from Python costs more than protobuf takes to serialize a whole node. So the nodes are
serialized, and their bytes are parsed once more, through descriptors that put each kind of field into one list.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import compress, count, repeat
from operator import attrgetter, eq, methodcaller, sub
from typing import Any, cast

from google.protobuf.message import EncodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith_generated.columns import KnownFields, Nameless, Names, Operations, Records
from onnxsmith_generated.messages import AttributeProto, GraphProto, NodeProto
from onnxsmith_generated.structure import TYPE_HOLDERS

END = f"_{os.urandom(8).hex()}"
"""Stands in a column after the names of each node. It is random, so that no model has it as a name."""

_ENDS = Names(input=[END], output=[END], name=[END]).SerializeToString()
_ATTRIBUTES, _SERIALIZE = attrgetter("attribute"), methodcaller("SerializeToString")
_FEW = 12
_LARGEST_NODE = 1 << 16
# Protobuf crashes on serializing what nests too deep, and a subgraph may hold weights.
_MAY_NEST = TYPE_HOLDERS | {AttributeProto.UNDEFINED}


class NodeColumns:
    """A node that is large, or holds graphs or types, has only its names here. The rest is read from its message.

    So has each of very few nodes, which are read sooner than they are parsed again.
    """

    inputs: list[str]
    outputs: list[str]
    names: list[str]
    """The nodes' own names. One that has none has only its `END`."""

    def __init__(self, nodes: Sequence[NodeProto], parsed: GraphProto | None = None) -> None:
        """`parsed` is the nodes' graph, if it was read without its weights. It is then safe to serialize it whole."""
        self.nodes = nodes
        self._records: list[bytes] = []
        if len(nodes) > _FEW:
            self._records = Records.FromString(parsed.SerializeToString()).item[:] if parsed else _serialized(nodes)
            flat = Names.FromString(_ENDS.join([*self._records, b""]))
            self.inputs, self.outputs, self.names = flat.input[:], flat.output[:], flat.name[:]
            return
        self.inputs, self.outputs, self.names = [], [], []
        for node in nodes[:]:
            self.inputs += *node.input[:], END
            self.outputs += *node.output[:], END
            self.names += (node.name, END) if node.HasField("name") else (END,)

    def output_counts(self) -> list[int]:
        """How many outputs each node has."""
        outputs, nodes = self.outputs, len(self.nodes)
        if len(outputs) == 2 * nodes and outputs[1::2].count(END) == nodes:
            return [1] * nodes
        ends = list(compress(count(), map(eq, outputs, repeat(END))))
        return list(map(sub, ends, [0, *map((1).__add__, ends)]))

    def operations(self) -> list[bytes]:
        """Each node's operator and attributes, serialized. Empty for one that has only its names here."""
        return self._only(Operations)

    def nameless(self) -> list[bytes]:
        """Like `operations`, with all else but the names. All are empty if some node has a field that is unknown."""
        has_unknown = self._records and UnknownFieldSet(KnownFields.FromString(b"".join(self._records)))
        return [b""] * len(self.nodes) if has_unknown else self._only(Nameless)

    def _only(self, kind: Any) -> list[bytes]:
        if not self._records:
            return [b""] * len(self.nodes)
        parts = kind.FromString(Records(item=self._records).SerializeToString())
        parts.DiscardUnknownFields()
        items: list[bytes] = Records.FromString(parts.SerializeToString()).item[:]
        return items


def _serialized(nodes: Sequence[NodeProto]) -> list[bytes]:
    light: Sequence[Any] = nodes
    if _may_nest(nodes):
        light = [_names_only(node) if _may_nest([node]) else node for node in nodes]
    try:
        # One at a time, so that a large node's bytes are soon dropped.
        records = [record if len(record) <= _LARGEST_NODE else None for record in map(_SERIALIZE, light)]
    except (EncodeError, ValueError):  # a node of over 2 GiB
        records = [None] * len(nodes)
    if None in records:
        return [record or _SERIALIZE(_names_only(node)) for record, node in zip(records, nodes, strict=True)]
    return cast(list[bytes], records)


def _may_nest(nodes: Iterable[NodeProto]) -> bool:
    held = filter(None, map(_ATTRIBUTES, nodes))
    return not _MAY_NEST.isdisjoint([attribute.type for attributes in held for attribute in attributes[:]])


def _names_only(node: NodeProto) -> Any:
    # As bytes, since a name that is not UTF-8 cannot be assigned to a field of text.
    fields = {"input": node.input[:], "output": node.output[:], "name": [node.name] * node.HasField("name")}
    encoded = {
        key: [name.encode() if isinstance(name, str) else name for name in names] for key, names in fields.items()
    }
    return KnownFields(**encoded)
