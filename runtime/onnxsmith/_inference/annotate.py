"""Writing what inference found into a model."""

from __future__ import annotations

import itertools
import re

from onnxsmith._graph.walk import attribute_graphs, initializer_names
from onnxsmith._inference.dims import Expr
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.protos import plain_name, write_type
from onnxsmith._inference.table import TypeTable
from onnxsmith._inference.values import type_text
from onnxsmith_generated.messages import GraphProto, TypeProto


def annotate(inference: Inference, main: GraphProto) -> None:
    """Complete the declarations in `main`, which is the graph that was inferred or a copy, and add the missing."""
    writer = _Writer(inference.table)
    for annotation in reversed(inference.annotations):
        graph = main
        for node, attribute, position in annotation.route:
            graph = attribute_graphs(graph.node[node].attribute[attribute])[position]
        writer.write(graph, annotation.values, is_main=not annotation.route)


class _Namer:
    """Gives each fresh dimension a name that the model does not use."""

    def __init__(self, taken: set[str]) -> None:
        self._unused = (name for number in itertools.count() if (name := f"unk__{number}") not in taken)
        self._names: dict[str, str] = {}

    def __call__(self, dim: Expr) -> str:
        if dim.is_fresh:
            return self._name(dim.text)
        plain = plain_name(dim)
        if plain is not None:
            return plain
        # A name that is no identifier cannot stand in Python text, so the whole expression gets a name.
        if "'" in dim.text or '"' in dim.text:
            return self._name(dim.text)
        return re.sub(r"\?\w+", lambda match: self._name(match[0]), dim.text)

    def _name(self, text: str) -> str:
        if text not in self._names:
            self._names[text] = next(self._unused)
        return self._names[text]


class _Writer:
    def __init__(self, table: TypeTable) -> None:
        self._table = table
        self._namer = _Namer(table.declared_names())
        self._updated: dict[tuple[bytes, int], bytes] = {}
        self._new: dict[int, TypeProto | None] = {}

    def write(self, graph: GraphProto, values: dict[str, int], *, is_main: bool) -> None:
        left = dict(values)
        for info in itertools.chain(() if is_main else graph.input, graph.output, graph.value_info):
            name = info.name
            if name in values:
                self._update(info.type, values[name])
                left.pop(name, None)
        for name in [info.name for info in graph.input] + initializer_names(graph):
            left.pop(name, None)
        add, new = graph.value_info.add, self._new
        for name, number in left.items():
            proto = new[number] if number in new else self._make(number)
            if proto is not None and isinstance(name, str):  # a name that is not UTF-8 comes as bytes
                add(name=name, type=proto)

    def _is_writable(self, number: int) -> bool:
        """A type with no element type is not valid in a model."""
        return "?" not in type_text(self._table.types[number])

    def _make(self, number: int) -> TypeProto | None:
        value = self._table.types[number]
        proto = self._new[number] = write_type(TypeProto(), value, self._namer) if self._is_writable(number) else None
        return proto

    def _update(self, proto: TypeProto, number: int) -> None:
        before = proto.SerializeToString()
        after = self._updated.get((before, number))
        if after is None:
            if before or self._is_writable(number):
                write_type(proto, self._table.types[number], self._namer)
            self._updated[before, number] = proto.SerializeToString()
        elif after != before:
            proto.ParseFromString(after)
