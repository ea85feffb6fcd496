"""Reading models, graphs, functions, nodes and attributes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from onnxsmith._core.errors import ParseError
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._core.opset_imports import LARGEST_VERSION, imported_versions, short_domain
from onnxsmith._core.walk import refuse_deep_messages
from onnxsmith._schemas import registry
from onnxsmith._text import source
from onnxsmith._text.onnxtxt import lines, notes
from onnxsmith._text.onnxtxt.syntax import (
    ATTRIBUTE_TYPES,
    HEADER_FIELDS,
    SINGLE_OF,
    TYPE_NAMES,
    TYPE_WORDS,
)
from onnxsmith._text.onnxtxt.value_reader import ValueReader
from onnxsmith_generated.messages import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    TypeProto,
)
from onnxsmith_generated.structure import LIST_TYPES, VALUE_FIELDS

_Proto = TypeVar("_Proto", ModelProto, GraphProto, FunctionProto, NodeProto)


def read(serialized: bytes | str, proto: _Proto) -> _Proto:
    """Fill the empty `proto` from onnxtxt, and return it."""
    text = source.decode(serialized)
    # A carriage return inside a string counts, unless every line of the text ends with one.
    if "\r" in text and text.count("\r\n") == text.count("\n"):
        text = text.replace("\r\n", "\n")
    reader = _Reader(text)
    if not text.isascii() and (surrogate := source.SURROGATE.search(text)):
        reader.fail("expected a character, found half of a surrogate pair", surrogate.start())
    rules: dict[type, Callable[[Any], None]] = {
        ModelProto: reader.model,
        GraphProto: reader.graph,
        FunctionProto: reader.function,
        NodeProto: reader.node,
    }
    rules[type(proto)](proto)
    if reader.kind != "end":
        reader.expected("the end of the text")
    # The reader counts only what recurs. Near the limit, the rest matters too.
    if reader.deepest > MAX_MESSAGE_DEPTH // 2:
        refuse_deep_messages(proto)
    return proto


class _Reader(ValueReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._opsets: dict[str, int] = {}
        self._calls: lines.Known = {}
        self._types: lines.Known = {}

    def model(self, proto: ModelProto) -> None:
        self._header(proto)
        changes = notes.read(self)
        self.graph(proto.graph)
        while self.kind != "end":
            self.function(proto.functions.add())
        self.apply(changes, proto)

    def _header(self, proto: ModelProto | FunctionProto) -> None:
        known = HEADER_FIELDS[proto.DESCRIPTOR.name]
        for _ in self.items("<", ">") if self.token == "<" else ():
            if self.token not in known:
                self.expected(f"one of {', '.join(known)}")
            field = self.take()
            self.expect(":")
            if field == "opset_import":
                for _ in self.items("[", "]"):
                    domain = self.string("a domain in double quotes")
                    self.expect(":")
                    proto.opset_import.add(domain=domain, version=self.integer("a version"))
            elif field == "metadata_props":
                self.string_pairs(proto.metadata_props)
            else:
                is_text = isinstance(getattr(proto, field), str)
                setattr(proto, field, self.string() if is_text else self.integer())
        opsets = imported_versions(proto.opset_import)
        if opsets != self._opsets:
            self._opsets, self._calls = opsets, {}

    def graph(self, proto: GraphProto) -> None:
        proto.name = self.name("the name of a graph")
        if self.token != "=>":
            self._values("(", ")", proto, "input", proto.initializer)
        self.expect("=>")
        self._values("(", ")", proto, "output")
        if self.token == "<":
            self._values("<", ">", proto, "value_info", proto.initializer)
        self._body(proto)

    def function(self, proto: FunctionProto) -> None:
        self._header(proto)
        proto.name = self.name("the name of a function")
        for _ in self.items("<", ">") if self.token == "<" else ():
            if self.peek() in (":", "="):
                self._attribute(proto.attribute_proto.add(), None)
            else:
                proto.attribute.append(self.name("the name of an attribute"))
        self._parameters(proto.input, proto)
        self.expect("=>")
        self._parameters(proto.output, proto)
        if self.token == "<":
            self._values("<", ">", proto, "value_info")
        self._body(proto)

    def _parameters(self, names: Any, function: FunctionProto) -> None:
        for _ in self.items("(", ")"):
            if self.token in TYPE_WORDS:
                value = function.value_info.add()
                self.type(value.type)
                value.name = self.name()
                names.append(value.name)
            else:
                names.append(self.name("a name or a type"))

    def _values(self, opening: str, closing: str, body: Any, field: str, initializers: Any = None) -> None:
        self.expect(opening)
        values = getattr(body, field)
        while not self.accept(closing):
            element = self.plain_initializer(initializers) if opening == "<" and initializers is not None else None
            if element is None:
                if self.skip_to(lines.read_declarations(self.text, self.start, body, field, self._types)):
                    continue
                element = self._value(values, initializers, closing)
            more = self.accept(",")
            self.apply(notes.read(self), element)
            if not more:
                self.end_item(closing)

    def _value(self, values: Any, initializers: Any, closing: str) -> Any:
        """Read a declaration or an initializer, and return it."""
        start, value = self.start, values.add()
        if self.token in TYPE_WORDS:
            self.type(value.type)
            value.name = "" if self.token == "=" else self.name()
        else:
            value.name = self.name(f"a type, a name or {closing!r}")
            if self.at_name or self.token == "[":
                self.seek(start)
                self.expected("a type")
        if initializers is None or not self.accept("="):
            return value
        self.tensor(tensor := initializers.add(), value.type, value.name, start)
        if closing == ">":  # only an input is declared as well as given
            del values[-1]
        return tensor

    def _body(self, proto: GraphProto | FunctionProto) -> None:
        self.expect("{")
        changes = notes.read(self)
        while not self.accept("}"):
            if self.kind == "end":
                self.expected("a node or '}'")
            if not self.skip_to(lines.read_nodes(self.text, self.start, proto, self._calls, self._call_alone)):
                self.node(proto.node.add())
        self.apply(changes, proto)

    def node(self, proto: NodeProto) -> None:
        if self.accept("["):
            proto.name = "" if self.token == "]" else self.name("the name of the node")
            self.expect("]")
        self._names(proto.output, "=")
        self._call(proto)
        self.expect("(")
        self._names(proto.input, ")")
        if not proto.attribute:
            self._attributes(proto)
        self.apply(notes.read(self), proto)

    def _call(self, proto: NodeProto) -> None:
        """Read an operator, and the attributes that stand before the inputs."""
        self.accept(".")  # after an empty domain
        *domain, proto.op_type = self.dotted_name("an operator")
        if domain or self.sets_empty:
            proto.domain = ".".join(domain)
        if self.accept(":"):
            proto.overload = self.name("the name of an overload")
        self._attributes(proto)

    def _call_alone(self, text: str) -> NodeProto | None:
        """Return a node without names if the text is just a call. Otherwise `node` will read it in its place."""
        node, whole, position = NodeProto(), self.text, self.previous
        self.text = text + "("  # which a comment would hide
        try:
            self.seek(0)
            self._call(node)
            return node if self.start == len(text) else None
        except ParseError:
            return None
        finally:
            self.text = whole
            self.seek(position)

    def _names(self, names: Any, closing: str) -> None:
        while not self.accept(closing):
            names.append("" if self.token == "," else self.name(f"a name or {closing!r}"))
            self.end_item(closing)

    def _attributes(self, node: NodeProto) -> None:
        for _ in self.items("<", ">") if self.token == "<" else ():
            self._attribute(node.attribute.add(), node)

    def _attribute(self, proto: AttributeProto, node: NodeProto | None) -> None:
        proto.name = self.name("the name of an attribute")
        kind = None
        if self.accept(":"):
            if self.token not in ATTRIBUTE_TYPES:
                self.expected("an attribute type, such as int or floats")
            kind = ATTRIBUTE_TYPES[self.take()]
        self.expect("=")
        if self.accept("@"):
            proto.ref_attr_name = self.name("the name of an attribute")
        elif kind in SINGLE_OF or (kind is None and self.token == "["):
            kind = kind or self._list_type(proto.name, node)
            values = getattr(proto, VALUE_FIELDS[kind])
            for _ in self.items("[", "]"):
                if hasattr(values, "add"):
                    self._message(SINGLE_OF[kind], values.add())
                else:
                    values.append(self._scalar(SINGLE_OF[kind]))
        else:
            kind = kind or self._apparent_type(proto.name, node)
            if kind in (AttributeProto.INT, AttributeProto.FLOAT, AttributeProto.STRING):
                setattr(proto, VALUE_FIELDS[kind], self._scalar(kind))
            else:
                self._message(kind, getattr(proto, VALUE_FIELDS[kind]))
        if kind is not None:
            proto.type = kind

    def _scalar(self, kind: int) -> int | float | bytes:
        if kind == AttributeProto.INT:
            return self.integer()
        return self.float32() if kind == AttributeProto.FLOAT else self.string().encode()

    def _message(self, kind: int, proto: Any) -> None:
        if kind == AttributeProto.GRAPH:
            with self.nested(3):
                self.graph(proto)
        elif kind == AttributeProto.TYPE_PROTO:
            self.type(proto)
        elif kind == AttributeProto.TENSOR:
            start, declared = self.start, TypeProto()
            self.type(declared)
            name = self.name() if self.at_name else ""
            self.accept("=")
            self.tensor(proto, declared, name, start)
        else:
            self.fail(f"the syntax has no form for a {TYPE_NAMES[kind]} value")

    def _apparent_type(self, name: str, node: NodeProto | None) -> int:
        """Return the type of the value at the cursor, without moving past it."""
        if self.kind == "integer":
            is_float = self._schema_type(name, node) in (AttributeProto.FLOAT, AttributeProto.FLOATS)
            return AttributeProto.FLOAT if is_float else AttributeProto.INT
        if self.token in TYPE_WORDS:
            start = self.start
            self.type(TypeProto())
            has_data = self.at_name or self.token in ("=", "{", "[", ".")
            self.seek(start)
            return AttributeProto.TENSOR if has_data else AttributeProto.TYPE_PROTO
        if self.at_name and self.peek() in ("(", "=>"):
            return AttributeProto.GRAPH
        if self.at_number:
            return AttributeProto.FLOAT
        if self.kind != "string":
            self.expected("a number, a string in double quotes, a list, a tensor, a type or a graph")
        return AttributeProto.STRING

    def _list_type(self, name: str, node: NodeProto | None) -> int:
        """Return the type of the list at the cursor, without moving past it."""
        start = self.start
        self.take()
        if self.token == "]":
            kind = self._schema_type(name, node)
            if kind not in SINGLE_OF:
                self.fail("an empty list needs a type, as in 'axes: ints = []'", start)
        else:
            kind = LIST_TYPES[self._apparent_type(name, node)]
            if kind == AttributeProto.INTS:
                while self.kind == "integer" or self.token == ",":
                    self.take()
                kind = AttributeProto.FLOATS if self.at_number else kind
        self.seek(start)
        return kind

    def _schema_type(self, name: str, node: NodeProto | None) -> int:
        if node is not None:
            domain = short_domain(node.domain)
            schema = registry.find(node.op_type, self._opsets.get(domain, LARGEST_VERSION), domain)
            for attribute in schema.record.attributes if schema else ():
                if attribute.name == name:
                    return ATTRIBUTE_TYPES[attribute.kind]
        return AttributeProto.UNDEFINED
