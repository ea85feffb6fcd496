"""Writing models, graphs, functions, nodes and attributes."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._helper.attributes import VALUE_FIELDS
from onnxsmith._text import fidelity, floats
from onnxsmith._text.onnxtxt import notes
from onnxsmith._text.onnxtxt.notes import Change
from onnxsmith._text.onnxtxt.scanner import FLOAT_WORDS, NOTE_MARK
from onnxsmith._text.onnxtxt.syntax import HEADER_FIELDS, SINGLE_OF, TYPE_NAMES, TYPE_WORDS
from onnxsmith._text.onnxtxt.value_writer import Place, ValueWriter, dotted, named, pairs, quoted, strings
from onnxsmith._text.tree_writer import flat_bytes
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, ModelProto, NodeProto

_STEP = "   "
_WIDTH = 100
_SHORT_TEXT = 1000
_NODE_FIELDS = ("input", "output", "name", "overload", "attribute")
_NOT_WORD = re.compile(r"[^A-Za-z0-9_]")


def write(proto: Any) -> str:
    """Return a model, graph, function or node as onnxtxt."""
    kind = proto.DESCRIPTOR.name
    nodes = [proto] if kind == "NodeProto" else proto.graph.node if kind == "ModelProto" else proto.node
    writer = _Writer(sets_empty=2 * sum([node.HasField("domain") for node in nodes]) >= len(nodes))
    rules: dict[str, Callable[[Any, Place, str], None]] = {
        "ModelProto": writer.model,
        "GraphProto": writer.graph,
        "FunctionProto": writer.function,
        "NodeProto": writer.node,
    }
    try:
        rules[kind](proto, Place([], "", 0), "")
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


def _value_name(name: str) -> str:
    return quoted(name) if name in TYPE_WORDS else named(name)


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
        self._attribute_lists: dict[tuple[object, ...], tuple[str, list[Change]]] = {}

    def model(self, proto: ModelProto, place: Place, indent: str) -> None:
        said = self._header(proto, place)
        place.rest(proto, (*said, "graph", "functions"), ("graph",))
        self.parts.append(_own_lines(place.changes, indent) + "\n")
        self.graph(proto.graph, place.element(), indent)
        for function in proto.functions:
            self.parts.append("\n\n")
            self.function(function, place.element(), indent)

    def _header(self, proto: Any, place: Place) -> tuple[str, ...]:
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

    def graph(self, proto: GraphProto, place: Place, indent: str) -> None:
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
            declared.append((self.tensor(initializer, own, is_initializer=True), own.changes))
        self._body(proto, declared, place, indent)

    def function(self, proto: FunctionProto, place: Place, indent: str) -> None:
        said = self._header(proto, place)
        self.parts.append(f"\n{named(proto.name)} ")
        if proto.attribute or proto.attribute_proto:
            self.parts.append("<" + ", ".join(map(named, proto.attribute)))
            for index, attribute in enumerate(proto.attribute_proto):
                self.parts.append(", " if index or proto.attribute else "")
                self._attribute(attribute, place.at("attribute_proto", index), indent + _STEP)
            self.parts.append("> ")
        inputs, outputs = (", ".join(map(_value_name, names)) for names in (proto.input, proto.output))
        self.parts.append(f"({inputs}) => ({outputs})")
        said += ("name", "input", "output", "attribute", "attribute_proto", "value_info", "node")
        place.rest(proto, said, ("name",))
        self._body(proto, [], place, indent)

    def _values(self, values: Any, place: Place) -> list[tuple[str, list[Change]]]:
        items = []
        for value in values:
            own, text = place.element(), _value_name(value.name)
            if value.HasField("type"):
                text = f"{self.type(value.type, own.at('type'))} {text}"
            own.rest(value, ("name", "type"), ("name",))
            items.append((text, own.changes))
        return items

    def _list(self, opening: str, closing: str, items: list[tuple[str, list[Change]]], indent: str) -> None:
        if opening == "(" and sum(_WIDTH if changes else len(text) for text, changes in items) < _WIDTH:
            self.parts.append(f"({', '.join(text for text, _ in items)})")
            return
        self.parts.append(opening)
        for number, (text, changes) in enumerate(items, 1):
            self.parts += (f"\n{indent}{_STEP}", text, "," * (number < len(items)) + _trailing(changes))
        self.parts.append(f"\n{indent}{closing}")

    def _body(self, proto: Any, declared: list[tuple[str, list[Change]]], place: Place, indent: str) -> None:
        if declared := declared + self._values(proto.value_info, place):
            self.parts.append(" ")
            self._list("<", ">", declared, indent)
        inner = indent + _STEP
        self.parts.append(" {" + _own_lines(place.changes, inner))
        own = place.element() if proto.node else place
        for node in proto.node:
            self.parts.append("\n" + inner)
            self.node(node, own, inner)
            own.changes.clear()
        self.parts.append(f"\n{indent}}}")

    def node(self, proto: NodeProto, place: Place, indent: str) -> None:
        fields: dict[str, Any] = {field.name: value for field, value in proto.ListFields()}
        take, parts = fields.pop, self.parts
        start = f"[{named(take('name'))}] " if "name" in fields else ""
        outputs = ", ".join(map(named, take("output", ())[:]))
        inputs = ", ".join(map(named, take("input", ())[:]))
        attributes = take("attribute", ())[:]
        domain, op_type = take("domain", None), take("op_type", None)
        operator = f"{dotted(domain)}.{named(op_type or '')}" if domain else named(op_type or "")
        if "overload" in fields:
            operator += f":{named(take('overload'))}"

        if not attributes:
            parts.append(f"{start}{outputs} = {operator} ({inputs})")
        elif None not in (wires := list(map(flat_bytes, attributes))) or not any(map(_has_graph, attributes)):
            parts.append(f"{start}{outputs} = {operator} <{self._flat(attributes, wires, place)}> ({inputs})")
        else:
            inner = indent + _STEP
            parts.append(f"{start}{outputs} = {operator} ({inputs}) <")
            for index, attribute in enumerate(attributes):
                parts.append(f"{',' * bool(index)}\n{inner}")
                self._attribute(attribute, place.at("attribute", index), inner)
            parts.append(f"\n{indent}>")

        sets_domain = bool(domain) or self.sets_empty
        if fields or op_type is None or sets_domain == (domain is None) or UnknownFieldSet(proto):
            implied = ("op_type", "domain") if sets_domain else ("op_type",)
            place.rest(proto, (*_NODE_FIELDS, *implied), implied)
        if place.changes:
            parts.append(_trailing(place.changes))

    def _flat(self, attributes: list[AttributeProto], wires: list[bytes | None], place: Place) -> str:
        """Return attributes on one line. Graphs repeat them, so each short list is worked out once."""
        key = (place.depth, *wires)
        if key in self._attribute_lists:
            text, changes = self._attribute_lists[key]
        else:
            start, changes = len(self.parts), []
            for index, attribute in enumerate(attributes):
                self.parts.append(", " if index else "")
                self._attribute(attribute, Place(changes, "", place.depth).at("attribute", index), "")
            text = "".join(self.parts[start:])
            del self.parts[start:]
            if len(text) < _SHORT_TEXT and None not in wires:
                self._attribute_lists[key] = text, changes
        place.changes.extend(changes)
        return text

    def _attribute(self, proto: AttributeProto, place: Place, indent: str) -> None:
        kind: int = proto.type
        said = ["name", "type"] if kind else ["name"]
        self.parts.append(f"{named(proto.name)}: {TYPE_NAMES[kind]} = " if kind else f"{named(proto.name)} = ")
        field, single = VALUE_FIELDS.get(kind, ""), SINGLE_OF.get(kind, kind)
        if proto.HasField("ref_attr_name") or not _has_form(proto, field, single):
            # Where there is no value to show, an empty reference stands in for it.
            self.parts.append(f"@{named(proto.ref_attr_name)}")
            place.rest(proto, (*said, "ref_attr_name"), ("name", "ref_attr_name"))
            return
        is_list = kind != single
        values = getattr(proto, field) if is_list else [getattr(proto, field)]
        self.parts.append("[" * is_list)
        exact = True
        if single == AttributeProto.INT:
            self.parts.append(", ".join(map(str, values)))
        elif single == AttributeProto.FLOAT:
            self.parts.append(text := floats.write_all(values, single=True))
            exact = "nan" not in text or not any(map(floats.has_payload, values))
        elif single == AttributeProto.STRING:
            text, exact = strings(values)
            self.parts.append(text)
        else:
            for index, value in enumerate(values):
                self.parts.append(", " if index else "")
                self._message(single, value, place.at(field, index if is_list else None), indent)
        self.parts.append("]" * is_list)
        if is_list and not exact:
            place.unset(field)
        place.rest(proto, (*said, field) if exact else said, ("name",) if is_list else ("name", field))

    def _message(self, kind: int, value: Any, place: Place, indent: str) -> None:
        if kind == AttributeProto.GRAPH:
            self.graph(value, Place([], "", place.depth), indent)
        elif kind == AttributeProto.TENSOR:
            self.parts.append(self.tensor(value, place, is_initializer=False))
        else:
            self.parts.append(self.type(value, place))


def _has_graph(proto: AttributeProto) -> bool:
    return proto.HasField("g") or bool(proto.graphs)


def _has_form(proto: Any, field: str, single: int) -> bool:
    """Tell whether the syntax can show the attribute's value. A missing number or string shows as its default."""
    if single in (AttributeProto.UNDEFINED, AttributeProto.SPARSE_TENSOR):
        return False
    is_one_message = single == proto.type and proto.DESCRIPTOR.fields_by_name[field].message_type
    return not is_one_message or bool(proto.HasField(field))
