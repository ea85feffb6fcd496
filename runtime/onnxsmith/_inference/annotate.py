"""Writing what inference found into a model."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from onnxsmith._files.wire import framed, header
from onnxsmith._graph.walk import attribute_graphs, initializer_names
from onnxsmith._inference.dims import FRESH, Expr
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.merging import core_tensor
from onnxsmith._inference.protos import encode_type, plain_name, write_type
from onnxsmith._inference.table import TypeTable
from onnxsmith._inference.values import TensorType, ValueType, type_text
from onnxsmith_generated.messages import GraphProto, TypeProto, ValueInfoProto


def annotate(inference: Inference, main: GraphProto) -> None:
    """Complete the declarations in `main`, which is the graph that was inferred or a copy, and add the missing."""
    table = inference.table
    inputs = {info.name for info in main.input}
    written = {
        number for _, values, _ in inference.annotations for name, number in values.items() if name not in inputs
    }
    writer = _Writer(table, _Namer(table.declared_names(), (table.types[number] for number in written)))
    for annotation in reversed(inference.annotations):
        graph = main
        for node, attribute, position in annotation.route:
            graph = attribute_graphs(graph.node[node].attribute[attribute])[position]
        writer.write(graph, annotation.values, is_main=not annotation.route)


class _Namer:
    """Gives each fresh dimension a name that the model does not use."""

    def __init__(self, taken: set[str], written: Iterable[ValueType | None]) -> None:
        self._unused = (name for number in itertools.count() if (name := f"unk__{number}") not in taken)
        self._names: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        cores = filter(None, map(core_tensor, written))
        self._alone = {dim.text for core in cores for dim in core.dims or () if isinstance(dim, Expr)}

    def __call__(self, dim: Expr) -> str:
        text = self._texts.get(dim.text)
        if text is None:
            text = self._texts[dim.text] = self._spell(dim)
        return text

    def _spell(self, dim: Expr) -> str:
        if dim.is_fresh:
            return self._name(dim.text)
        plain = plain_name(dim)
        if plain is not None:
            return plain
        # A reader cannot evaluate a name that is no identifier, or that is no value's dimension.
        if "'" in dim.text or '"' in dim.text or not self._alone.issuperset(FRESH.findall(dim.text)):
            return self._name(dim.text)
        return FRESH.sub(lambda match: self._name(match[0]), dim.text)

    def _name(self, text: str) -> str:
        if text not in self._names:
            self._names[text] = next(self._unused)
        return self._names[text]


class _Writer:
    def __init__(self, table: TypeTable, namer: _Namer) -> None:
        self._table = table
        self._namer = namer
        self._updated: dict[tuple[bytes, int], bytes] = {}
        self._encoded: dict[int, bytes] = {}
        self._frames: dict[tuple[int, int], tuple[bytes, bytes]] = {}

    def write(self, graph: GraphProto, values: dict[str, int], *, is_main: bool) -> None:
        left = dict(values)
        for info in itertools.chain(() if is_main else graph.input, graph.output, graph.value_info):
            name = info.name
            if name in values:
                self._update(info.type, values[name])
                left.pop(name, None)
        for name in [info.name for info in graph.input] + initializer_names(graph):
            left.pop(name, None)
        # One parse of all the entries is much quicker than adding them one by one.
        records: list[bytes] = []
        for name, number in left.items():
            if isinstance(name, str):  # a name that is not UTF-8 comes as bytes, and could not be written
                encoded = name.encode()
                before, after = self._frames.get((len(encoded), number)) or self._frame(len(encoded), number)
                if after:
                    records += (before, encoded, after)
        graph.MergeFromString(b"".join(records))

    def _frame(self, length: int, number: int) -> tuple[bytes, bytes]:
        """What stands before and after a name of `length` bytes in a `value_info` entry."""
        if number not in self._encoded:
            encoded = encode_type(self._table.types[number], self._namer) if self._is_writable(number) else b""
            self._encoded[number] = encoded and framed(ValueInfoProto.TYPE_FIELD_NUMBER, encoded)
        before, after = header(ValueInfoProto.NAME_FIELD_NUMBER, length), self._encoded[number]
        before = header(GraphProto.VALUE_INFO_FIELD_NUMBER, len(before) + length + len(after)) + before
        self._frames[length, number] = before, after
        return before, after

    def _is_writable(self, number: int) -> bool:
        """A type with no element type is not valid in a model."""
        value = self._table.types[number]
        return bool(value.dtype) if isinstance(value, TensorType) else "?" not in type_text(value)

    def _update(self, proto: TypeProto, number: int) -> None:
        before = proto.SerializeToString()
        after = self._updated.get((before, number))
        if after is None:
            if self._is_writable(number):
                write_type(proto, self._table.types[number], self._namer)
            self._updated[before, number] = proto.SerializeToString()
        elif after != before:
            proto.ParseFromString(after)
