"""Reading types and tensors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._text.onnxtxt import lines, notes
from onnxsmith._text.onnxtxt.scanner import QUOTED, Scanner
from onnxsmith._text.onnxtxt.syntax import ELEMENT_CODES, TYPE_WORDS
from onnxsmith._text.source import too_deep_at
from onnxsmith_generated.messages import TensorProto, TypeProto

_STRING_PAIR = re.compile(rf"\[\s*{QUOTED}\s*:", re.DOTALL)
_COMMENT_OR_END = re.compile(r"#[^\n]*|\}")


class ValueReader(Scanner):
    """The part of the grammar that graphs, functions and attributes share."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        defaults = notes.read_defaults(self)
        self.raw_by_default = notes.RAW in defaults
        self.sets_empty = notes.UNSET not in defaults
        self.depth = self.deepest = 0

    @contextmanager
    def nested(self, messages: int) -> Iterator[None]:
        self.depth += messages
        self.deepest = max(self.deepest, self.depth)
        if self.depth > MAX_MESSAGE_DEPTH:
            raise too_deep_at(self.text, self.start)
        yield
        self.depth -= messages

    def apply(self, changes: list[notes.Change], element: Any) -> None:
        if changes:
            self.deepest = max(self.deepest, self.depth + max(change.reach for change in changes))
            notes.apply(changes, element, self)

    def element_code(self) -> int:
        if self.token not in ELEMENT_CODES:
            self.expected("an element type, such as float or int64")
        return ELEMENT_CODES[self.take()]

    def type(self, proto: TypeProto) -> None:
        if self.token in ELEMENT_CODES:
            self._tensor_type(proto.tensor_type)
            return
        if self.token not in TYPE_WORDS:
            self.expected("a type")
        word = self.take()
        self.expect("(")
        if word == "sparse_tensor":
            self._tensor_type(proto.sparse_tensor_type)
        elif word == "opaque":
            self._opaque_type(proto.opaque_type)
        elif word == "map":
            if key := self.element_code():
                proto.map_type.key_type = key
            self.expect(",")
            self._inner_type(proto.map_type.value_type)
        else:
            holder = proto.sequence_type if word == "seq" else proto.optional_type
            self._inner_type(holder.elem_type)
        self.expect(")")

    def _inner_type(self, proto: TypeProto) -> None:
        proto.SetInParent()
        if self.token != ")":
            with self.nested(2):
                self.type(proto)

    def _opaque_type(self, proto: TypeProto.Opaque) -> None:
        proto.SetInParent()
        if self.token != ")":
            name = ".".join(self.dotted_name("a name"))
            if self.accept(","):
                proto.domain = name
                name = "" if self.token == ")" else ".".join(self.dotted_name("a name"))
            proto.name = name

    def _tensor_type(self, proto: TypeProto.Tensor | TypeProto.SparseTensor) -> None:
        proto.SetInParent()
        if code := self.element_code():
            proto.elem_type = code
        if self.token != "[" or _STRING_PAIR.match(self.text, self.start):
            proto.shape.SetInParent()
            return
        for _ in self.items("[", "]"):
            if self.at_name:
                proto.shape.dim.add().dim_param = self.name()
            elif self.accept("?"):
                proto.shape.dim.add()
            else:
                proto.shape.dim.add().dim_value = self.integer("a number, a name or '?'")

    def tensor(self, proto: TensorProto, declared: TypeProto, name: str, start: int) -> None:
        """Read the data of a tensor whose type, at `start`, and name are read already."""
        shape = declared.tensor_type.shape
        if not declared.tensor_type.HasField("shape") or not all(dim.HasField("dim_value") for dim in shape.dim):
            self.fail("expected a tensor type with a number for each dimension", start)
        proto.dims.extend([dim.dim_value for dim in shape.dim])
        proto.data_type = declared.tensor_type.elem_type
        self._data(proto, name)

    def plain_initializer(self, initializers: Any) -> TensorProto | None:
        """Read an initializer if its type and name are written plainly, without the tokens of those."""
        line = lines.INITIALIZER.match(self.text, self.start)
        if line is None or line[1] not in ELEMENT_CODES:
            return None
        proto: TensorProto = initializers.add()
        proto.dims.extend([int(size) for size in line[2].split(", ")])
        proto.data_type = ELEMENT_CODES[line[1]]
        self.seek(line.end())
        self._data(proto, line[3])
        return proto

    def _data(self, proto: TensorProto, name: str) -> None:
        if name or self.sets_empty:
            proto.name = name
        if self.token == "[":
            proto.data_location = TensorProto.EXTERNAL
            self.string_pairs(proto.external_data)
        elif self.token == ".":
            self.fail("expected the tensor's values, but what wrote this text left them out")
        elif self.token != "{":
            self.expected("'{' and values, or '[' and external data")
        elif proto.data_type == TensorProto.STRING:
            proto.string_data.extend([self.string().encode() for _ in self.items("{", "}")])
        else:
            self._numbers(proto)

    def _numbers(self, proto: TensorProto) -> None:
        start = self.end
        end = self.text.find("}", start)
        listed = self.text[start:end]
        if end >= 0 and "#" in listed:
            found = _COMMENT_OR_END.finditer(self.text, start)
            end = next((match.start() for match in found if match[0] == "}"), -1)
            listed = _COMMENT_OR_END.sub(lambda match: " " * len(match[0]), self.text[start:end])
        if end < 0:
            self.fail("expected a '}' to close this '{'")
        if listed := listed.rstrip().removesuffix(","):
            from onnxsmith._text.onnxtxt import tensor_data  # imports numpy

            try:
                tensor_data.fill(proto, listed, raw=self.raw_by_default)
            except tensor_data.NumberError as error:
                self.fail(str(error), start + error.offset)
            except ValueError as error:
                self.fail(str(error))
        self.seek(end + 1)

    def string_pairs(self, entries: Any) -> None:
        for _ in self.items("[", "]"):
            key = self.string()
            self.expect(":")
            entries.add(key=key, value=self.string())
