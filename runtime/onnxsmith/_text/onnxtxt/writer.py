"""Writing models, graphs, functions, nodes and attributes."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from onnxsmith._helper.attributes import VALUE_FIELDS
from onnxsmith._text import fidelity, floats
from onnxsmith._text.onnxtxt import notes
from onnxsmith._text.onnxtxt.notes import Change
from onnxsmith._text.onnxtxt.scanner import FLOAT_WORDS, NOTE_MARK
from onnxsmith._text.onnxtxt.syntax import HEADER_FIELDS, SINGLE_OF, TYPE_NAMES, TYPE_WORDS
from onnxsmith._text.onnxtxt.value_writer import Place, ValueWriter, dotted, named, pairs, quoted, strings
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, ModelProto, NodeProto

_STEP = "   "
_WIDTH = 100
_SHORT_ATTRIBUTE = 1000
_NODE_FIELDS = frozenset({"input", "output", "name", "op_type", "overload", "attribute"})
_NODE_FIELDS_AND_DOMAIN = _NODE_FIELDS | {"domain"}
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
        self._attributes: dict[tuple[bytes | None, int], tuple[str, list[Change]]] = {}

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
        parts, domain, attributes = self.parts, proto.domain, proto.attribute
        text = f"{', '.join(map(named, proto.output[:]))} = "
        if proto.HasField("name"):
            text = f"[{named(proto.name)}] {text}"
        text += f"{dotted(domain)}.{named(proto.op_type)}" if domain else named(proto.op_type)
        if proto.HasField("overload"):
            text += f":{named(proto.overload)}"
        inputs = f" ({', '.join(map(named, proto.input[:]))})"
        if not attributes:
            parts.append(text + inputs)
        else:
            nests = any(item.HasField("g") or item.graphs for item in attributes)
            separator = f"\n{indent}{_STEP}" if nests else ""
            parts.append(f"{text}{inputs} <{separator}" if nests else f"{text} <")
            for index, attribute in enumerate(attributes):
                if index:
                    parts.append("," + (separator or " "))
                self._attribute(attribute, place.at("attribute", index), indent + _STEP)
            parts.append(f"\n{indent}>" if nests else ">" + inputs)
        if domain or self.sets_empty:
            place.rest(proto, _NODE_FIELDS_AND_DOMAIN, ("op_type", "domain"))
        else:
            place.rest(proto, _NODE_FIELDS, ("op_type",))
        if place.changes:
            parts.append(_trailing(place.changes))

    def _attribute(self, proto: AttributeProto, place: Place, indent: str) -> None:
        """Graphs repeat their attributes, so the text of each short one is worked out once."""
        key = (fidelity.flat_bytes(proto), place.depth)
        if key in self._attributes:
            text, changes = self._attributes[key]
            self.parts.append(text)
        else:
            start, changes = len(self.parts), []
            self._new_attribute(proto, Place(changes, "", place.depth), indent)
            if key[0] is not None and len(key[0]) < _SHORT_ATTRIBUTE:
                self._attributes[key] = ("".join(self.parts[start:]), changes)
        if changes:
            place.adopt(changes)

    def _new_attribute(self, proto: AttributeProto, place: Place, indent: str) -> None:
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


def _has_form(proto: Any, field: str, single: int) -> bool:
    """Tell whether the syntax can show the attribute's value. A missing number or string shows as its default."""
    if single in (AttributeProto.UNDEFINED, AttributeProto.SPARSE_TENSOR):
        return False
    is_one_message = single == proto.type and proto.DESCRIPTOR.fields_by_name[field].message_type
    return not is_one_message or bool(proto.HasField(field))
