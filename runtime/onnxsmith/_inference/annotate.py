"""Writing what inference found into a model."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from onnxsmith._core.columns import BATCH, ColumnCache
from onnxsmith._core.walk import attribute_graphs, initializer_names, inner_tensor_type, names_of
from onnxsmith._core.wire import framed, header
from onnxsmith._inference.declarations import Role
from onnxsmith._inference.dims import PLACEHOLDER_PREFIX, Expr
from onnxsmith._inference.encoding import encode_type, is_size, plain_name
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.expressions import FRESH
from onnxsmith._inference.frames import Annotation, Route
from onnxsmith._inference.merging import core_tensor, is_complete, without_shape
from onnxsmith._inference.protos import declared_type, read_type
from onnxsmith._inference.table import TypeTable
from onnxsmith._inference.values import VARIES, TensorType, ValueType
from onnxsmith_generated.messages import GraphProto, TypeProto, ValueInfoProto


def annotate(main: GraphProto, inference: Inference) -> None:
    """Complete the declarations in `main`, which is the graph that was inferred or a copy, and add the missing."""
    table = inference.table
    *subgraphs, (_, own, _) = inference.annotations

    def written() -> set[int]:
        numbers = set(_without(own, names_of(main.input[:])).values())
        return numbers.union(*(annotation.values.values() for annotation in subgraphs))

    namer = _Namer(table, written)
    writer = _Writer(table, namer)
    graphs = [
        _read(_graph_at(main, annotation.route), annotation, inference.columns, table)
        for annotation in reversed(inference.annotations)
    ]
    for encoded, number, _ in dict.fromkeys(itertools.chain.from_iterable(graph.entries for graph in graphs)):
        if number is not None:
            namer.offer(table.verdicts.placeholders(table.types[number], declared_type(encoded)))
    for graph in graphs:
        writer.write(graph)


_Entry: TypeAlias = tuple[bytes, int | None, Role]
"""A declared type, the number of the inferred one if the graph defines the value, and where it stands."""


class _Graph(NamedTuple):
    proto: GraphProto
    infos: list[ValueInfoProto]
    entries: list[_Entry]
    """One for each of `infos`."""
    undeclared: dict[str, int]


def _graph_at(graph: GraphProto, route: Route) -> GraphProto:
    for node, attribute, position in route:
        graph = attribute_graphs(graph.node[node].attribute[attribute])[position]
    return graph


def _read(graph: GraphProto, annotation: Annotation, columns: ColumnCache, table: TypeTable) -> _Graph:
    """`graph` is the annotation's, or a copy of it."""
    source, values, route = annotation
    inputs, inner, outputs = map(columns.of_declarations, (source.input, source.value_info, source.output))
    names, types = inner.names + outputs.names, inner.types + outputs.types
    infos = graph.value_info[:] + graph.output[:]
    undeclared = _without(values, ["", *names, *inputs.names, *initializer_names(graph)])
    roles: Iterable[Role] = itertools.repeat("subgraph")
    if route:
        names, types, infos = inputs.names + names, inputs.types + types, graph.input[:] + infos
    else:
        results = table.verdicts.output_values
        roles = ["output" if name in results else "value" for name in names]
    return _Graph(graph, infos, list(zip(types, map(values.get, names), roles, strict=False)), undeclared)


def _without(values: dict[str, int], names: Iterable[str]) -> dict[str, int]:
    left = values.copy()
    for name in names:
        left.pop(name, None)
    return left


class _Namer:
    """Gives each fresh dimension the placeholder that it was declared with, or one that the model does not use."""

    def __init__(self, table: TypeTable, written: Callable[[], set[int]]) -> None:
        self._table = table
        self._written = written
        self._texts: dict[str, str] = {}
        self._declared: dict[str, str] = {}
        self._claimed: set[str] = set()

    @cached_property
    def _unused(self) -> Iterator[str]:
        taken = self._table.declared_names()
        return itertools.filterfalse(taken.__contains__, (f"{PLACEHOLDER_PREFIX}{n}" for n in itertools.count()))

    @cached_property
    def _alone(self) -> set[str]:
        types = map(self._table.types.__getitem__, self._written())
        cores = filter(None, map(core_tensor, filter(is_complete, types)))
        return {dim.text for core in cores for dim in core.dims or () if isinstance(dim, Expr)}

    def offer(self, placeholders: Iterable[tuple[Expr, str]]) -> None:
        """Let dimensions keep their placeholders. One that is declared for several sizes goes to the first."""
        for dim, placeholder in placeholders:
            if dim.text not in self._declared and placeholder not in self._claimed:
                self._declared[dim.text] = placeholder
                self._claimed.add(placeholder)

    def __call__(self, dim: Expr) -> str:
        text = self._texts.get(dim.text)
        if text is None:
            text = self._texts[dim.text] = (not dim.is_fresh and self._spell(dim)) or self._placeholder(dim.text)
        return text

    def _spell(self, dim: Expr) -> str | None:
        plain = plain_name(dim)
        # A reader cannot evaluate a name that is no identifier, or that is no value's dimension.
        if plain or "'" in dim.text or '"' in dim.text or not self._alone.issuperset(FRESH.findall(dim.text)):
            return plain
        return FRESH.sub(self._name, dim.text)

    def _name(self, match: re.Match[str]) -> str:
        if match[0] not in self._texts:
            self._texts[match[0]] = self._placeholder(match[0])
        return self._texts[match[0]]

    def _placeholder(self, text: str) -> str:
        return self._declared.get(text) or next(self._unused)


class _Writer:
    """Writes the types of values into graphs. Many values share a type, so each is encoded once."""

    def __init__(self, table: TypeTable, namer: _Namer) -> None:
        self._table = table
        self._namer = namer
        self._revised: dict[_Entry, bytes | None] = {}
        """What each declared type becomes; None if it stays."""

    def write(self, graph: _Graph) -> None:
        if graph.undeclared:
            self._add(graph.proto, graph.undeclared)
        revised = self._revised
        for info, entry in zip(graph.infos, graph.entries, strict=True):
            if entry not in revised:
                revised[entry] = self._revise(info.type, *entry)
            elif after := revised[entry]:
                info.type.ParseFromString(after)

    def _add(self, graph: GraphProto, values: dict[str, int]) -> None:
        """Parsing many entries at once is much quicker than adding them one by one."""
        names, numbers = iter(values), iter(values.values())
        while batch := list(itertools.islice(names, BATCH)):
            # A name that is not UTF-8 comes as bytes, and could not be written. It gets no entry.
            encoded = [name.encode() if type(name) is str else b"" for name in batch]
            frames = map(self._entry_frame, map(len, encoded), numbers)
            graph.MergeFromString(b"".join(map(bytes.join, encoded, frames)))

    @cached_property
    def _entry_frame(self) -> Callable[[int, int], tuple[bytes, ...]]:
        """Gives what stands before and after a name of some length in a `value_info` entry of some type."""
        types, namer = self._table.types, self._namer

        @cache
        def type_field(number: int) -> bytes | None:
            value = types[number]
            return framed(ValueInfoProto.TYPE_FIELD_NUMBER, encode_type(value, namer)) if is_complete(value) else None

        @cache
        def frame(name_length: int, number: int) -> tuple[bytes, ...]:
            after = type_field(number)
            return () if after is None or not name_length else (_entry_header(name_length, len(after)), after)

        return frame

    def _revise(self, proto: TypeProto, before: bytes, number: int | None, role: Role) -> bytes | None:
        """Returns the new bytes of `proto`, if it changed."""
        if number is None or not is_complete(value := self._table.types[number]):
            return None
        stated = declared_type(before)
        if type(stated) is type(value) is TensorType and stated.dtype == value.dtype:
            if stated.dims == value.dims or value.dims is None:
                return None
        else:
            proto.MergeFromString(encode_type(without_shape(value)))
            stated = read_type(proto)
        self._merge_shape(proto, stated, value, role)
        return None if (after := proto.SerializeToString()) == before else after

    def _merge_shape(self, proto: TypeProto, stated: ValueType | None, value: ValueType | None, role: Role) -> None:
        """What `proto` states stays, denotations included, unless a number overrules it or it is out of date."""
        declared = proto.tensor_type if type(stated) is TensorType else inner_tensor_type(proto)
        old, new = core_tensor(stated), core_tensor(value)
        if declared is None or old is None or new is None or new.dims is None:
            return
        if not old.dims or len(old.dims) != len(new.dims):
            declared.ClearField("shape")
            proto.MergeFromString(encode_type(value, self._namer))
            return
        entries, stays = declared.shape.dim, self._table.verdicts.stays
        for axis, dim in enumerate(new.dims):
            if dim is (claim := old.dims[axis]) or dim is VARIES:
                continue
            if isinstance(dim, int):
                if is_size(dim):
                    entries[axis].dim_value = dim
            elif claim is VARIES or not stays(claim, dim, role):
                entries[axis].dim_param = self._namer(dim)


@lru_cache(4096)
def _entry_header(name_length: int, type_length: int) -> bytes:
    before = header(ValueInfoProto.NAME_FIELD_NUMBER, name_length)
    return header(GraphProto.VALUE_INFO_FIELD_NUMBER, len(before) + name_length + type_length) + before
