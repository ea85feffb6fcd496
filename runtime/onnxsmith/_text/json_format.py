"""protobuf's JSON mapping, with the field names of the `.proto`.

`json_format` defines it. The writer here gives the same text sooner. The reader converts the
usual spelling of each value itself, and leaves any other to `json_format`.
"""

from __future__ import annotations

import base64
import json
import math
import re
from collections.abc import Callable, Sequence
from functools import cache
from json.encoder import encode_basestring_ascii
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from onnxsmith._core.errors import ParseError
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._files.serializers import EXTENSIONS
from onnxsmith._text import fidelity, floats, source
from onnxsmith._text.float_fields import write_float_field
from onnxsmith._text.tree_writer import FieldLayout, Formatter, TreeWriter, write_bool

_Proto = TypeVar("_Proto", bound=Message)

_NOT_FINITE = {"nan": '"NaN"', "inf": '"Infinity"', "-inf": '"-Infinity"'}
_NOT_FINITE_TEXT = re.compile(r"nan|-?inf")
_NOT_FINITE_VALUES = {quoted.strip('"'): float(text) for text, quoted in _NOT_FINITE.items()}
# The shortest digits of the largest float32 are more than it, and json_format refuses them.
_LARGEST_SHORT = "3.4028235e+38"
_LARGEST_EXACT = repr(floats.read_float32(_LARGEST_SHORT))
_FITS_NOTHING = 400
_NOT_BASE64 = re.compile(r"[^\w\s+/=-]", re.ASCII)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


class JsonError(ParseError, json_format.ParseError):
    """Text is not JSON, or not of the expected message."""


class JsonSerializer:
    """Reads and writes any message as JSON."""

    supported_format = "json"
    file_extensions = EXTENSIONS[supported_format]

    def serialize_proto(self, proto: Message) -> bytes:
        """Return `proto` as JSON, or raise ValueError naming what the format cannot hold."""
        return fidelity.write_faithfully(proto, self.supported_format, _write, _is_plain)

    def deserialize_proto(self, serialized: bytes | str, proto: _Proto) -> _Proto:
        """Replace the contents of `proto` with the text's, and return it."""
        text = source.decode(serialized)
        proto.Clear()
        try:
            if fidelity.is_foreign(proto):
                json_format.Parse(text, proto)
            else:
                _fill(proto, _loads(text), 0)
        except RecursionError:
            # A message takes two brackets at most: an array's and its own.
            offset = source.first_too_deep(text, "[{", "}]", 2 * MAX_MESSAGE_DEPTH + 2)
            if offset is None:
                raise
            raise source.too_deep_at(text, offset) from None
        except _Misfit as misfit:
            offset = _locate(text, misfit.steps)
            if not misfit.args:
                raise source.too_deep_at(text, offset) from None
            raise JsonError.at(*source.place(text, offset), str(misfit)) from None
        except json.JSONDecodeError as error:
            raise JsonError.at(*source.place(text, error.pos), f"not valid JSON: {error.msg}") from None
        except (ValueError, json_format.ParseError) as error:
            raise JsonError(str(error)) from None
        return proto


def _is_plain(value: float) -> bool:
    return not math.isnan(value) or (math.copysign(1, value) > 0 and not floats.has_payload(value))


def _formatter(field: Any) -> Formatter:
    if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):

        def write_floats(values: Sequence[float], separator: str) -> str:
            text = write_float_field(values, single=field.type == field.TYPE_FLOAT)
            if "n" in text:
                if not all(map(_is_plain, values)):
                    raise fidelity.Unwritable
                text = _NOT_FINITE_TEXT.sub(lambda match: _NOT_FINITE[match[0]], text)
            if field.type == field.TYPE_FLOAT:
                text = text.replace(_LARGEST_SHORT, _LARGEST_EXACT)
            return text.replace(", ", separator)

        return write_floats
    by_type: dict[int, Callable[[Any], str]] = {
        field.TYPE_STRING: encode_basestring_ascii,
        field.TYPE_BYTES: lambda data: f'"{base64.b64encode(data).decode()}"',
        field.TYPE_BOOL: write_bool,
    }
    is_64_bits = field.cpp_type in (field.CPPTYPE_INT64, field.CPPTYPE_UINT64)
    write = by_type.get(field.type, '"{}"'.format if is_64_bits else str)
    if field.enum_type:
        write = {value.number: f'"{value.name}"' for value in reversed(field.enum_type.values)}.__getitem__
    return lambda values, separator: separator.join(map(write, values))


class _Writer(TreeWriter):
    @staticmethod
    def layout(field: Any, level: int) -> FieldLayout:
        formatter = None if field.message_type else _formatter(field)
        line = "\n" + "  " * (level + 1)
        if fidelity.is_repeated(field):
            return FieldLayout(f'{line}"{field.name}": [{line}  ', f",{line}  ", f"{line}],", formatter, level + 2)
        return FieldLayout(f'{line}"{field.name}": ', "", ",", formatter, level + 1)

    def fields(self, fields: Sequence[tuple[FieldDescriptor, Any]], depth: int, level: int) -> None:
        self.parts.append("{")
        super().fields(fields, depth, level)
        self.parts[-1] = f"{self.parts[-1][:-1]}\n{'  ' * level}}}" if fields else "{}"  # for the last comma


def _write(message: Message) -> str:
    if fidelity.is_foreign(message):
        fidelity.refuse_unknown_fields(message, JsonSerializer.supported_format)
        return json_format.MessageToJson(message, preserving_proto_field_name=True)
    writer = _Writer()
    writer.message(message, 0, 0)
    return "".join(writer.parts)


class _Misfit(Exception):
    """A value does not fit its message, or with no argument, is nested too deep.

    `steps` leads to it: at each level, how many keys and values of the object or array precede it.
    """

    def __init__(self, *problem: str) -> None:
        super().__init__(*problem)
        self.steps: list[int] = []

    def inside(self, step: int) -> _Misfit:
        self.steps.insert(0, step)
        return self


def _locate(text: str, steps: list[int]) -> int:
    def next_value(offset: int) -> int:
        return match.end() if (match := _BETWEEN_VALUES.match(text, offset)) else offset

    offset, decoder = next_value(0), json.JSONDecoder(parse_int=len)
    for step in steps:
        offset = next_value(offset + 1)
        for _ in range(step):
            offset = next_value(decoder.raw_decode(text, offset)[1])
    return offset


def _read_integer(value: Any) -> int:
    if str(number := int(value)) != str(value):
        raise ValueError
    return number


def _read_bytes(text: Any) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        if stray := _NOT_BASE64.search(text):  # json_format would skip it, and give other bytes
            raise _Misfit(f"expected base64, found {stray[0]!r} in it") from None
        raise


def _read_double(value: Any) -> float:
    return float(value) if type(value) in (float, int) and math.isfinite(value) else _NOT_FINITE_VALUES[value]


@cache
def _readers(descriptor: Descriptor) -> dict[str, tuple[str, str, bool, Callable[[Any], Any] | None]]:
    """Map each key to its field, the oneof or field that it fills, whether it repeats, and what reads it."""
    by_type: dict[int, Callable[[Any], Any]] = {
        FieldDescriptor.TYPE_STRING: str,  # never called: protobuf checks that a value is one
        FieldDescriptor.TYPE_BYTES: _read_bytes,
        FieldDescriptor.TYPE_DOUBLE: _read_double,
        FieldDescriptor.TYPE_FLOAT: lambda value: floats.narrow(_read_double(value)),
    }
    readers = {}
    for field in descriptor.fields:
        read = None if field.message_type else by_type.get(field.type, _read_integer)
        if field.enum_type:
            read = {value.name: value.number for value in field.enum_type.values}.__getitem__
        slot = (field.containing_oneof or field).name
        readers[field.name] = readers[field.json_name] = (field.name, slot, fidelity.is_repeated(field), read)
    return readers


def _object(pairs: list[tuple[str, Any]]) -> object:
    """Return a dict, or the pairs if a dict would hide one of them."""
    members = dict(pairs)
    return members if len(members) == len(pairs) else tuple(pairs)


def _loads(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError:
        raise
    except ValueError:
        # Python refuses an integer of thousands of digits. Cut short, it still fits no field, and gets its place.
        return json.loads(text, object_pairs_hook=_object, parse_int=lambda digits: int(digits[:_FITS_NOTHING]))


def _fill(message: Any, members: Any, depth: int) -> None:
    if type(members) is dict:
        members = members.items()
    elif type(members) is not tuple:
        raise _Misfit(f"expected an object, for a {message.DESCRIPTOR.name}")
    if depth > MAX_MESSAGE_DEPTH:
        raise _Misfit
    readers, filled = _readers(message.DESCRIPTOR), set()
    for position, (key, value) in enumerate(members):
        if key not in readers:
            raise _Misfit(f"{message.DESCRIPTOR.name} has no field {source.excerpt(key)}").inside(2 * position)
        if value is None:
            continue
        name, slot, repeated, read = readers[key]
        if slot in filled:
            raise _Misfit(f"{slot!r} is given twice").inside(2 * position)
        filled.add(slot)
        try:
            if repeated and type(value) is not list:
                raise _Misfit(f"expected an array, for {key!r}")
            if read is None:
                _fill_messages(getattr(message, name), value, repeated, depth + 1)
            elif repeated:
                getattr(message, name).extend(value if read is str else list(map(read, value)))
            else:
                setattr(message, name, value if read is str else read(value))
        except _Misfit as misfit:
            raise misfit.inside(2 * position + 1) from None
        except (ValueError, TypeError, KeyError, OverflowError):
            # Looking such text up among an enum's names would be a SystemError in protobuf.
            if isinstance(value, str) and source.SURROGATE.search(value):
                raise _Misfit(f"{source.excerpt(value)} has an unpaired surrogate").inside(2 * position + 1) from None
            try:
                json_format.ParseDict({key: value}, message)
            except (json_format.ParseError, OverflowError) as error:
                raise _Misfit(source.shorten(str(error))).inside(2 * position + 1) from None


def _fill_messages(target: Any, value: Any, repeated: bool, depth: int) -> None:
    if not repeated:
        target.SetInParent()
        _fill(target, value, depth)
        return
    for index, item in enumerate(value):
        try:
            _fill(target.add(), item, depth)
        except _Misfit as misfit:
            raise misfit.inside(index) from None
