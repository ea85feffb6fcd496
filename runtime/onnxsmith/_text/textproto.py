"""protobuf's text format.

`text_format` defines it. The writer here gives the same text sooner. The reader takes only that
layout, one field a line, and leaves any other text, and every error, to `text_format`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from google.protobuf import text_encoding, text_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from onnxsmith._core.errors import ParseError
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._files.serializers import EXTENSIONS
from onnxsmith._text import fidelity, floats, source
from onnxsmith._text.float_fields import write_float_field
from onnxsmith._text.tree_writer import FieldLayout, Formatter, TreeWriter, write_bool

_Proto = TypeVar("_Proto", bound=Message)

_ESCAPES = [text_encoding.CEscape(bytes([byte]), False) for byte in range(256)]
_ESCAPE_COLUMNS = [bytes(ord(escape.ljust(4, "\0")[column]) for escape in _ESCAPES) for column in range(4)]
_NEEDS_ESCAPE = re.compile(r"""[\x00-\x1f"'\\\x7f]""")
_UNICODE_AS_U = bytes(ord("u") if byte in b"UN" or byte > 0x7F else byte for byte in range(256))
_DECIMAL = re.compile(r"-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e[-+][0-9]+)?|inf|nan)")
_LIBRARY_PLACE = re.compile(r"^[0-9:]+ : (?:'.*': )?", re.DOTALL)


class TextprotoError(ParseError, text_format.ParseError):
    """Text is not protobuf's text format, or not of the expected message."""


class TextprotoSerializer:
    """Reads and writes any message in protobuf's text format."""

    supported_format = "textproto"
    file_extensions = EXTENSIONS[supported_format]

    def serialize_proto(self, proto: Message) -> bytes:
        """Return `proto` as UTF-8 text, or raise ValueError naming what the format cannot hold."""
        return fidelity.write_faithfully(proto, self.supported_format, _write, lambda nan: not floats.has_payload(nan))

    def deserialize_proto(self, serialized: bytes | str, proto: _Proto) -> _Proto:
        """Replace the contents of `proto` with the text's, and return it."""
        text = source.decode(serialized)
        proto.Clear()
        try:
            _read_lines(text, proto)
        except (ValueError, LookupError, OverflowError):
            proto.Clear()
            _use_library(text_format.Parse, text, proto)
        return proto


def merge(text: str, message: Message) -> None:
    """Merge the fields in `text` into `message`."""
    _use_library(text_format.Merge, text, message)


def _use_library(parse: Callable[[str, Message], object], text: str, message: Message) -> None:
    if text.count("{") + text.count("<") > MAX_MESSAGE_DEPTH:
        offset = source.first_too_deep(text, "{<", ">}", MAX_MESSAGE_DEPTH)
        if offset is not None:
            raise source.too_deep_at(text, offset)
    try:
        parse(text, message)
    except text_format.ParseError as error:
        problem = source.shorten(_LIBRARY_PLACE.sub("", str(error)))
        line, column = error.GetLine(), error.GetColumn()
        where = (line, column) if line and column else source.place(text, len(text))
        raise TextprotoError.at(*where, problem) from None


def _escape_bytes(data: bytes) -> str:
    # Each byte becomes four, filled up with NULs, which no escape contains.
    padded = bytearray(4 * len(data))
    for column, table in enumerate(_ESCAPE_COLUMNS):
        padded[column::4] = data.translate(table)
    return padded.translate(None, b"\0").decode()


def _write_strings(texts: Sequence[str], separator: str) -> str:
    if _NEEDS_ESCAPE.search("".join(texts)):
        texts = [_NEEDS_ESCAPE.sub(lambda match: _ESCAPES[ord(match[0])], text) for text in texts]
    return separator.join(texts)


def _formatter(field: Any) -> Formatter:
    if field.type == field.TYPE_STRING:
        return _write_strings
    if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):

        def write_floats(values: Sequence[float], separator: str) -> str:
            text = write_float_field(values, single=field.type == field.TYPE_FLOAT)
            if "nan" in text and any(map(floats.has_payload, values)):
                raise fidelity.Unwritable
            return text.replace(", ", separator)

        return write_floats
    by_type: dict[int, Callable[[Any], str]] = {field.TYPE_BYTES: _escape_bytes, field.TYPE_BOOL: write_bool}
    write = by_type.get(field.type, str)
    if field.enum_type:
        write = {value.number: value.name for value in reversed(field.enum_type.values)}.__getitem__
    return lambda values, separator: separator.join(map(write, values))


def _layout(field: Any, level: int, indent: str, end: str) -> FieldLayout:
    if field.message_type:
        before, after = f"{indent}{field.name} {{{end}", f"{indent}}}{end}"
        return FieldLayout(before, after + before, after, None, level + 1)
    quote = '"' if field.type in (field.TYPE_STRING, field.TYPE_BYTES) else ""
    before, after = f"{indent}{field.name}: {quote}", quote + end
    return FieldLayout(before, after + before, after, _formatter(field), level)


class _Writer(TreeWriter):
    @staticmethod
    def layout(field: Any, level: int) -> FieldLayout:
        return _layout(field, level, "  " * level, "\n")


class _LineWriter(TreeWriter):
    @staticmethod
    def layout(field: Any, level: int) -> FieldLayout:
        return _layout(field, level, "", " ")


def _write(message: Message) -> str:
    if fidelity.is_foreign(message):
        fidelity.refuse_unknown_fields(message, TextprotoSerializer.supported_format)
        return text_format.MessageToString(message, as_utf8=True)
    writer = _Writer()
    writer.message(message, 0, 0)
    return "".join(writer.parts)


def write_field(field: FieldDescriptor, value: Any, depth: int) -> str:
    """Return one field of a message at `depth`, on one line."""
    writer = _LineWriter()
    writer.fields([(field, value)], depth, 0)
    return "".join(writer.parts).rstrip()


def _escaped(text: bytes, character: bytes) -> list[int]:
    """For each `character` in `text`, return 1 if a backslash escapes it and 0 if not."""
    return [(len(before) - len(before.rstrip(b"\\"))) % 2 for before in text.split(character)[:-1]]


def _read_bytes(literal: str) -> bytes:
    if len(literal) < 2 or literal[0] != '"' or literal[-1] != '"':
        raise ValueError
    escaped = literal[1:-1].encode()
    # A bare quote ends the string, and Python has its own reading of a backslash before u, U, N or non-ASCII.
    if 0 in _escaped(escaped, b'"') or 1 in _escaped(escaped.translate(_UNICODE_AS_U), b"u"):
        raise ValueError
    return escaped.decode("unicode_escape").encode("latin-1")


def _read_string(literal: str) -> str:
    content = literal[1:-1]
    if "\\" not in content and '"' not in content and literal == f'"{content}"':
        return content
    return _read_bytes(literal).decode()


def _read_integer(literal: str) -> int:
    if str(value := int(literal)) != literal:
        raise ValueError
    return value


def _read_double(literal: str) -> float:
    if not _DECIMAL.fullmatch(literal):
        raise ValueError
    return float(literal)


@cache
def _readers(descriptor: Descriptor) -> dict[str, tuple[Any, bool, Callable[[str], Any] | None]]:
    """Map how a line starts to its field, whether that is repeated, and what reads its value."""
    by_type: dict[int, Callable[[str], Any]] = {
        FieldDescriptor.TYPE_STRING: _read_string,
        FieldDescriptor.TYPE_BYTES: _read_bytes,
        FieldDescriptor.TYPE_DOUBLE: _read_double,
        FieldDescriptor.TYPE_FLOAT: lambda literal: floats.narrow(_read_double(literal)),
    }
    readers: dict[str, tuple[Any, bool, Callable[[str], Any] | None]] = {}
    for field in descriptor.fields:
        read = by_type.get(field.type, _read_integer)
        if field.enum_type:
            read = {value.name: value.number for value in field.enum_type.values}.__getitem__
        if field.message_type:
            readers[field.name] = (field, fidelity.is_repeated(field), None)
        else:
            readers[f"{field.name}:"] = (field, fidelity.is_repeated(field), read)
    return readers


def _read_lines(text: str, message: Any) -> None:
    """Read text in the written layout. Any exception means "not in that layout"."""
    readers = {} if fidelity.is_foreign(message) else _readers(message.DESCRIPTOR)
    outer: list[tuple[Any, Any]] = []
    for line in text.split("\n"):
        start, _, literal = line.strip().partition(" ")
        if start == "}" and not literal:
            message, readers = outer.pop()
        elif start and start[0] != "#":
            field, repeated, read = readers[start]
            name = field.name
            if not repeated and message.HasField(field.containing_oneof.name if field.containing_oneof else name):
                raise ValueError
            if read is None:
                if literal != "{" or len(outer) == MAX_MESSAGE_DEPTH:
                    raise ValueError
                outer.append((message, readers))
                message = getattr(message, name).add() if repeated else getattr(message, name)
                message.SetInParent()
                readers = _readers(field.message_type)
            elif repeated:
                getattr(message, name).append(read(literal))
            else:
                setattr(message, name, read(literal))
    if outer:
        raise ValueError
