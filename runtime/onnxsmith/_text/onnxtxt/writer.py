"""Writing models, graphs, functions, nodes and attributes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from onnxsmith._core.columns import NodeColumns
from onnxsmith._core.walk import attribute_graphs, names_of
from onnxsmith._core.wire import record_at
from onnxsmith._text import fidelity, floats
from onnxsmith._text.float_fields import write_float_field
from onnxsmith._text.onnxtxt import notes
from onnxsmith._text.onnxtxt.notes import Change
from onnxsmith._text.onnxtxt.scanner import FLOAT_WORDS, NOTE_MARK
from onnxsmith._text.onnxtxt.syntax import HEADER_FIELDS, SINGLE_OF, TYPE_NAMES, TYPE_WORDS
from onnxsmith._text.onnxtxt.value_writer import (
    FieldPath,
    ValueWriter,
    dotted,
    named,
    pairs,
    quoted,
    strings,
)
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, ModelProto, NodeProto
from onnxsmith_generated.structure import VALUE_FIELDS

_STEP = "   "
_WIDTH = 100
_SMALL_NODE = 1000
_BATCH = 256  # nodes, whose columns then stay in the processor's cache
_SAMPLED_NODES = 256
_NOT_WORD = re.compile(r"[^A-Za-z0-9_]")

_Item = tuple[str, str]
"""A declaration or an initializer as text, and the note that follows its comma."""


def write(proto: Any) -> str:
    """Return a model, graph, function or node as onnxtxt."""
    kind = proto.DESCRIPTOR.name
    nodes = [proto] if kind == "NodeProto" else proto.graph.node if kind == "ModelProto" else proto.node
    sample = nodes[:: len(nodes) // _SAMPLED_NODES + 1]
    writer = _Writer(sets_empty=2 * sum([node.HasField("domain") for node in sample]) >= len(sample))
    rules: dict[str, Callable[[Any, FieldPath, str], None]] = {
        "ModelProto": writer.model,
        "GraphProto": writer.graph,
        "FunctionProto": writer.function,
        "NodeProto": writer.node,
    }
    try:
        rules[kind](proto, FieldPath([], "", 0), "")
    except (TypeError, AttributeError):
        fidelity.refuse_broken_strings(proto, "onnxtxt")
        raise
    defaults = [notes.RAW] * bool(writer.raw_by_default) + [notes.UNSET] * (not writer.sets_empty)
    first = f"{NOTE_MARK}{notes.DEFAULTS} {' '.join(defaults)}\n" if defaults else ""
    return "".join([first, *writer.parts, "\n"])


def _trailing(changes: list[Change]) -> str:
    return f"  {NOTE_MARK}{'; '.join(map(str, changes))}" if changes else ""


def _own_lines(changes: list[Change], indent: str) -> str:
    return "".join([f"\n{indent}{NOTE_MARK}{change}" for change in changes])


def _value_names(names: list[str]) -> list[str]:
    return [quoted(name) if name in TYPE_WORDS else name for name in _all_named(names)]


def _without_name(declaration: bytes) -> bytes:
    """The name is the first field."""
    return declaration[record_at(declaration, 0)[2] :]


def _all_named(names: list[str]) -> list[str]:
    """Like `named` for each, without a call for each."""
    letters = "".join(names)
    if not letters.isascii() or '"' in letters or "\\" in letters:
        return list(map(named, names))
    return [name if name.isidentifier() else f'"{name}"' for name in names]


def _listed(column: list[str], end: str, nodes: int) -> list[str]:
    """Return the names of each of so many `nodes` in a column, with commas between them."""
    if len(column) == 2 * nodes and column[1::2].count(end) == nodes:
        return _all_named(column[::2])
    listed = ", ".join(_all_named(column)).split(named(end))[:-1]
    if len(listed) == nodes:  # unless a name has `end` in it
        return [names.strip(", ") for names in listed]
    rest = iter(column)
    return [", ".join(map(named, iter(rest.__next__, end))) for _ in range(nodes)]


def _subgraph_name(name: str) -> str:
    """Return a stand-in for a name that onnx would take for a string, a type or a number."""
    word = _NOT_WORD.sub("_", name)
    misread = word in TYPE_WORDS or word.partition("_")[0].lower() in FLOAT_WORDS
    return f"_{word}" if misread or not word.isidentifier() else word


class _Writer(ValueWriter):
    """Each element is added to `parts` from where the line has got to, and without a last newline."""

    def __init__(self, *, sets_empty: bool) -> None:
        super().__init__(sets_empty=sets_empty)
        self.parts: list[str] = []
        # By depth and bytes without names. Graphs repeat themselves, so each is worked out once.
        self._calls: defaultdict[int, dict[bytes, tuple[str, str]]] = defaultdict(dict)
        self._declarations: dict[tuple[int, bytes] | None, _Item] = {}

    def model(self, proto: ModelProto, place: FieldPath, indent: str) -> None:
        said = self._header(proto, place)
        place.rest(proto, (*said, "graph", "functions"), ("graph",))
        self.parts.append(_own_lines(place.changes, indent) + "\n")
        self.graph(proto.graph, place.element(), indent)
        for function in proto.functions:
            self.parts.append("\n\n")
            self.function(function, place.element(), indent)

    def _header(self, proto: Any, place: FieldPath) -> tuple[str, ...]:
        fields, lines = HEADER_FIELDS[proto.DESCRIPTOR.name], []
        for field in fields:
            value = getattr(proto, field)
            if not fidelity.is_repeated(proto.DESCRIPTOR.fields_by_name[field]):
                if proto.HasField(field):
                    lines.append(f"{field}: {value if type(value) is int else quoted(value)}")
            elif value or field == "opset_import":  # onnx refuses an empty header
                lines.append(f"{field}: {pairs(proto, field, place)}")
        self.parts.append(f"<\n{_STEP}" + f",\n{_STEP}".join(lines) + "\n>")
        return fields

    def graph(self, proto: GraphProto, place: FieldPath, indent: str) -> None:
        name = _subgraph_name(proto.name) if indent else proto.name
        said = ("node", "input", "output", "value_info", "initializer")
        place.rest(proto, (*said, "name") if name == proto.name else said, ("name",))
        self.parts.append(f"{named(name)} ")
        self._list("(", ")", self._values(proto.input, place), indent)
        self.parts.append(" => ")
        self._list("(", ")", self._values(proto.output, place), indent)
        declared = []
        for initializer in proto.initializer:
            own = place.element()
            declared.append((self.tensor(initializer, own, is_initializer=True), _trailing(own.changes)))
        self._body(proto, declared, place, indent)

    def function(self, proto: FunctionProto, place: FieldPath, indent: str) -> None:
        said = self._header(proto, place)
        self.parts.append(f"\n{named(proto.name)} ")
        if proto.attribute or proto.attribute_proto:
            texts = list(map(named, proto.attribute))
            for index, attribute in enumerate(proto.attribute_proto):
                texts.append(self._attribute(attribute, place.at("attribute_proto", index), indent + _STEP))
            self.parts.append(f"<{', '.join(texts)}> ")
        inputs, outputs = (", ".join(_value_names(names[:])) for names in (proto.input, proto.output))
        self.parts.append(f"({inputs}) => ({outputs})")
        said += ("name", "input", "output", "attribute", "attribute_proto", "value_info", "node")
        place.rest(proto, said, ("name",))
        self._body(proto, [], place, indent)

    def _values(self, values: Any, place: FieldPath) -> list[_Item]:
        items, known, values = [], self._declarations, values[:]
        for value, name in zip(values, _value_names(names_of(values)), strict=True):
            is_plain = name != '""' and value.type.HasField("tensor_type")
            key = (place.depth, _without_name(value.SerializeToString())) if is_plain else None
            if key is None or key not in known:
                own = place.element()
                text = f"{self.type(value.type, own.at('type'))} " if value.HasField("type") else ""
                own.rest(value, ("name", "type"), ("name",))
                known[key] = text, _trailing(own.changes)
            text, note = known[key]
            items.append((text + name, note))
        return items

    def _list(self, opening: str, closing: str, items: list[_Item], indent: str) -> None:
        if opening == "(" and sum(_WIDTH if note else len(text) for text, note in items) < _WIDTH:
            self.parts.append(f"({', '.join(text for text, _ in items)})")
            return
        before, (last, last_note) = f"\n{indent}{_STEP}", items[-1]
        self.parts.append(opening)
        self.parts += [f"{before}{text},{note}" for text, note in items[:-1]]
        self.parts.append(f"{before}{last}{last_note}\n{indent}{closing}")

    def _body(self, proto: Any, declared: list[_Item], place: FieldPath, indent: str) -> None:
        if declared := declared + self._values(proto.value_info, place):
            self.parts.append(" ")
            self._list("<", ">", declared, indent)
        inner = indent + _STEP
        self.parts.append(" {" + _own_lines(place.changes, inner))
        nodes = proto.node
        for start in range(0, len(nodes), _BATCH):
            self._nodes(nodes[start : start + _BATCH], place.element(), inner, "\n" + inner)
        self.parts.append(f"\n{indent}}}")

    def node(self, proto: NodeProto, place: FieldPath, indent: str) -> None:
        self._nodes([proto], place, indent, "")

    def _nodes(self, nodes: Sequence[NodeProto], place: FieldPath, indent: str, before: str) -> None:
        columns = NodeColumns(nodes, with_names=True, with_notes=True)
        if len(columns.names) == len(nodes):
            names = _all_named(columns.names)
        elif columns.names:
            names = [named(node.name) if node.HasField("name") else "" for node in nodes[:]]
        else:
            names = [""] * len(nodes)
        all_inputs, all_outputs = (_listed(side, columns.end, len(nodes)) for side in (columns.inputs, columns.outputs))
        calls, add = self._calls[place.depth], self.parts.append
        for index, name, outputs, rest, inputs in zip(count(), names, all_outputs, columns.operations, all_inputs):
            if (call := calls.get(rest)) is None:
                node = nodes[index]
                call = self._call(node, node.attribute[:], FieldPath([], "", place.depth), indent)
                if 0 < len(rest) < _SMALL_NODE and "\n" not in call[1]:
                    calls[rest] = call
            if name:
                add(f"{before}[{name}] {outputs} = {call[0]} ({inputs}){call[1]}")
            else:
                add(f"{before}{outputs} = {call[0]} ({inputs}){call[1]}")

    def _call(
        self, node: NodeProto, attributes: list[AttributeProto], place: FieldPath, indent: str
    ) -> tuple[str, str]:
        """Return what stands between a node's outputs and its inputs, and what follows them."""
        operator = f"{dotted(node.domain)}.{named(node.op_type)}" if node.domain else named(node.op_type)
        if node.HasField("overload"):
            operator += f":{named(node.overload)}"
        inner, after = indent + _STEP, ""
        texts = [self._attribute(each, place.at("attribute", index), inner) for index, each in enumerate(attributes)]
        if any(map(attribute_graphs, attributes)):
            after = f" <\n{inner}" + f",\n{inner}".join(texts) + f"\n{indent}>"
        elif texts:
            operator += f" <{', '.join(texts)}>"
        implied = ("op_type", "domain") if node.domain or self.sets_empty else ("op_type",)
        place.rest(node, ("name", "input", "output", "overload", "attribute", *implied), implied)
        return operator, after + _trailing(place.changes)

    def _attribute(self, proto: AttributeProto, place: FieldPath, indent: str) -> str:
        kind: int = proto.type
        said = ["name", "type"] if kind else ["name"]
        start = f"{named(proto.name)}: {TYPE_NAMES[kind]} = " if kind else f"{named(proto.name)} = "
        field, single = VALUE_FIELDS.get(kind, ""), SINGLE_OF.get(kind, kind)
        if proto.HasField("ref_attr_name") or not _has_form(proto, field, single):
            # Where there is no value to show, an empty reference stands in for it.
            place.rest(proto, (*said, "ref_attr_name"), ("name", "ref_attr_name"))
            return f"{start}@{named(proto.ref_attr_name)}"
        is_list = kind != single
        values = getattr(proto, field)[:] if is_list else [getattr(proto, field)]
        exact = True
        if single == AttributeProto.INT:
            text = ", ".join(map(str, values))
        elif single == AttributeProto.FLOAT:
            text = write_float_field(values, single=True)
            exact = "nan" not in text or not any(map(floats.has_payload, values))
        elif single == AttributeProto.STRING:
            text, exact = strings(values)
        else:
            places = (place.at(field, index if is_list else None) for index in range(len(values)))
            text = ", ".join([self._message(single, *pair, indent) for pair in zip(values, places, strict=True)])
        if is_list and not exact:
            place.unset(field)
        place.rest(proto, (*said, field) if exact else said, ("name",) if is_list else ("name", field))
        return f"{start}[{text}]" if is_list else start + text

    def _message(self, kind: int, value: Any, place: FieldPath, indent: str) -> str:
        if kind == AttributeProto.TENSOR:
            return self.tensor(value, place, is_initializer=False)
        if kind == AttributeProto.TYPE_PROTO:
            return self.type(value, place)
        start = len(self.parts)
        self.graph(value, FieldPath([], "", place.depth), indent)
        text = "".join(self.parts[start:])
        del self.parts[start:]
        return text


def _has_form(proto: Any, field: str, single: int) -> bool:
    """Tell whether the syntax can show the attribute's value. A missing number or string shows as its default."""
    if single in (AttributeProto.UNDEFINED, AttributeProto.SPARSE_TENSOR):
        return False
    is_one_message = single == proto.type and proto.DESCRIPTOR.fields_by_name[field].message_type
    return not is_one_message or bool(proto.HasField(field))
