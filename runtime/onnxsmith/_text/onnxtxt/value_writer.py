"""Writing types and tensors.

Each method returns what the syntax can say about a message, and adds the rest to `changes`. The
rest is found by listing the message's fields, so a field that no code here knows is kept too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._core.depth import require_depth
from onnxsmith._core.walk import refuse_deep_messages
from onnxsmith._files.stamps import stamps_of, tensors_of
from onnxsmith._text import fidelity, textproto
from onnxsmith._text.onnxtxt import notes
from onnxsmith._text.onnxtxt.notes import Change
from onnxsmith._text.onnxtxt.syntax import ELEMENT_WORDS
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import TensorProto, TypeProto

_NO_TYPE = "undefined[]"


class Stamped(Exception):
    """A tensor has a stamp, which would show as an unknown field."""


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def named(name: str) -> str:
    """Return a name bare if it can be, or else in quotes."""
    if name.isidentifier() and name.isascii():
        return name
    return quoted(name) if '"' in name or "\\" in name else f'"{name}"'


def dotted(name: str) -> str:
    return name if all(named(part) == part for part in name.split(".")) else quoted(name)


def strings(values: Iterable[bytes]) -> tuple[str, bool]:
    """Return byte strings as text, and whether that is exact: it is not where they are not UTF-8."""
    texts = [(value.decode(errors="replace"), value) for value in values]
    return ", ".join(quoted(text) for text, _ in texts), all(text.encode() == value for text, value in texts)


class FieldPath(NamedTuple):
    """Where a message is: its `path` from the element whose note gets the `changes`, and its `depth` overall."""

    changes: list[Change]
    path: str
    depth: int

    def at(self, field: str, index: int | None = None) -> FieldPath:
        require_depth(self.depth + 1)
        step = f".{field}" if index is None else f".{field}[{index}]"
        return FieldPath(self.changes, self.path + step, self.depth + 1)

    def element(self) -> FieldPath:
        """Return the place of an element below this one that has a note of its own."""
        return FieldPath([], "", self.at("").depth)

    def change(self, action: str) -> None:
        self.changes.append(Change(self.path, action))

    def unset(self, field: str) -> None:
        self.change(f"{notes.UNSET} {field}")

    def rest(self, message: Any, said: Collection[str], implied: Iterable[str] = ()) -> None:
        """Note the fields that were not `said`, and the `implied` ones that a reader would set wrongly."""
        for name in implied:
            if not message.HasField(name):
                self.unset(name)
        for field, value in message.ListFields():
            if field.name not in said:
                try:
                    self.change(textproto.write_field(field, value, self.depth))
                except fidelity.Unwritable:
                    self._wire(message, field.name)
        if UnknownFieldSet(message):
            self._wire(message, None)

    def _wire(self, message: Any, keep: str | None) -> None:
        """Note the bytes of one field or, with None, of the unknown fields."""
        refuse_deep_messages(message, self.depth)
        part = type(message)()
        part.CopyFrom(message)
        for field, _ in part.ListFields():
            if field.name != keep:
                part.ClearField(field.name)
        if any(map(stamps_of, tensors_of(part))):
            raise Stamped
        wire = part.SerializeToString()
        if keep is not None:  # the unknown fields come last, and get a change of their own
            part.ClearField(keep)
            wire = wire[: len(wire) - part.ByteSize()]
        self.change(f"{notes.WIRE} {wire.hex()}")


def pairs(message: Any, field: str, place: FieldPath) -> str:
    """Return a list of opsets, or of keys and values."""
    texts = []
    for index, entry in enumerate(getattr(message, field)):
        names = ("domain", "version") if field == "opset_import" else ("key", "value")
        key, value = (getattr(entry, name) for name in names)
        texts.append(f"{quoted(key)}: {value if isinstance(value, int) else quoted(value)}")
        place.at(field, index).rest(entry, names, names)
    return f"[{', '.join(texts)}]"


class ValueWriter:
    """The part of the grammar that graphs, functions and attributes share."""

    def __init__(self, *, sets_empty: bool) -> None:
        self.sets_empty = sets_empty
        self.raw_by_default: bool | None = None

    def type(self, proto: TypeProto, place: FieldPath) -> str:
        kind = proto.WhichOneof("value")
        if kind in ("tensor_type", "sparse_tensor_type"):
            text = _tensor_type(getattr(proto, kind), place.at(kind))
            text = text if kind == "tensor_type" else f"sparse_tensor({text})"
        elif kind in ("sequence_type", "optional_type"):
            inner = self._inner_type(getattr(proto, kind), "elem_type", place.at(kind), ())
            text = f"{'seq' if kind == 'sequence_type' else 'optional'}({inner})"
        elif kind == "map_type":
            key, said = _element_word(proto.map_type, "key_type")
            text = f"map({key}, {self._inner_type(proto.map_type, 'value_type', place.at(kind), said)})"
        elif kind == "opaque_type":
            opaque = proto.opaque_type
            said = ("domain", "name") if opaque.domain else ("name",) if opaque.name else ()
            text = f"opaque({', '.join(dotted(getattr(opaque, name)) for name in said)})"
            place.at(kind).rest(opaque, said, said)
        else:
            text, kind = _NO_TYPE, "tensor_type"
            place.unset(kind)
        place.rest(proto, (kind,))
        return text

    def _inner_type(self, holder: Any, field: str, place: FieldPath, said: tuple[str, ...]) -> str:
        text = self.type(getattr(holder, field), place.at(field)) if holder.HasField(field) else _NO_TYPE
        place.rest(holder, (field, *said), (field,))
        return text

    def tensor(self, proto: TensorProto, place: FieldPath, *, is_initializer: bool) -> str:
        word, said = _element_word(proto, "data_type")
        text = f"{word}[{', '.join(map(str, proto.dims))}]" if proto.dims else word
        name = proto.name
        # onnx reads a name in quotes only on an initializer.
        shows_name = is_initializer or named(name) == name
        if shows_name:
            text += f" {named(name)} ="
        sets_name = self.sets_empty or (shows_name and bool(name))
        if sets_name and (shows_name or not name):
            said += ("name",)
        if proto.data_location == TensorProto.EXTERNAL and proto.external_data:
            text += f"{'' if shows_name else ' ='} {pairs(proto, 'external_data', place)}"
            said += ("data_location", "external_data")
        else:
            listed, holder = self._data(proto, place)
            text = f"{text} {{{listed}}}"
            said += holder
        place.rest(proto, ("dims", *said), ("data_type", "name") if sets_name else ("data_type",))
        return text

    def _data(self, proto: TensorProto, place: FieldPath) -> tuple[str, tuple[str, ...]]:
        """Return the values as text, and the field that this says in full, if any."""
        element = ELEMENT_TYPES.get(proto.data_type)
        raw = proto.HasField("raw_data")
        if element is None or not (raw or getattr(proto, element.field)):
            return "", ()
        if element.kind == "string":
            listed, exact = strings(proto.string_data)
            raw = read_raw = False
        else:
            from onnxsmith._text.onnxtxt import tensor_data  # imports numpy

            listed, exact = tensor_data.listing(proto, raw=raw)
            if self.raw_by_default is None:
                self.raw_by_default = raw
            read_raw = self.raw_by_default
        if not listed:
            return "", ()
        if not exact:
            place.unset("raw_data" if read_raw else element.field)
            return listed, ()
        if raw != read_raw:
            place.change(notes.RAW if raw else notes.TYPED)
        return listed, ("raw_data" if raw else element.field,)


def _element_word(message: Any, field: str) -> tuple[str, tuple[str, ...]]:
    """Return the word for an element type, and the field if that word says it."""
    code = getattr(message, field)
    return (ELEMENT_WORDS[code], (field,)) if code in ELEMENT_TYPES else (ELEMENT_WORDS[TensorProto.UNDEFINED], ())


def _tensor_type(proto: Any, place: FieldPath) -> str:
    text, said = _element_word(proto, "elem_type")
    place.rest(proto, ("shape", *said))
    if not proto.HasField("shape"):
        return f"{text}[]"
    shape, dims = place.at("shape"), []
    shape.rest(proto.shape, ("dim",))
    for index, dim in enumerate(proto.shape.dim[:]):
        require_depth(shape.depth + 1)
        kind = dim.WhichOneof("value")
        dims.append("?" if kind is None else str(dim.dim_value) if kind == "dim_value" else named(dim.dim_param))
        if len(dim.ListFields()) > bool(kind) or UnknownFieldSet(dim):
            shape.at("dim", index).rest(dim, ("dim_value", "dim_param"))
    return f"{text}[{', '.join(dims)}]" if dims else text
