"""Protobuf's wire format, as far as is needed to step over fields without parsing them."""

from collections.abc import Iterator

from onnxsmith._files.source import Source

VARINT, FIXED64, DELIMITED, FIXED32 = 0, 1, 2, 5

LARGE = 1 << 14
"""The size from which stepping over a record's content is quicker than parsing it. Its length takes three bytes."""

_LONGEST_HEADER = 20
_WINDOW = 1 << 17
_PEEK = 1 << 9


class IrregularError(Exception):
    """Bytes that the walker will not vouch for. Protobuf's own parser then judges them."""


def varint(value: int) -> bytes:
    """The encoding of a number that is not negative."""
    encoded = bytearray()
    while value > 127:
        encoded.append(value & 127 | 128)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def tag_of(number: int) -> int:
    """The tag of the length-delimited field `number`."""
    return number << 3 | DELIMITED


def header(number: int, length: int) -> bytes:
    """What stands before `length` bytes of the field `number`."""
    if number < 16 and length < 16384:
        tag = number << 3 | DELIMITED
        return bytes((tag, length) if length < 128 else (tag, length & 127 | 128, length >> 7))
    return varint(tag_of(number)) + varint(length)


def framed(number: int, content: bytes) -> bytes:
    """`content` as the field `number`."""
    return header(number, len(content)) + content


def _read_varint(data: bytes, position: int, longest: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 7 * longest, 7):
        byte = data[position]
        position += 1
        value |= (byte & 127) << shift
        if byte < 128:
            return value, position
    raise IrregularError


def record_at(data: bytes, position: int) -> tuple[int, int, int]:
    """The tag of the record at `position`, and where its content starts and ends, which may be past `data`."""
    try:
        tag = data[position]
        position += 1
        if tag > 127:
            tag, position = _read_varint(data, position - 1, 5)
        kind = tag & 7
        if tag < 8:
            raise IrregularError
        if kind == DELIMITED:
            length = data[position]
            position += 1
            if length > 127:
                length, position = _read_varint(data, position - 1, 5)
            return tag, position, position + length
        if kind == VARINT:
            return tag, position, position + 1 if data[position] < 128 else _read_varint(data, position, 10)[1]
    except IndexError:
        raise IrregularError from None
    if kind not in (FIXED32, FIXED64):
        raise IrregularError
    return tag, position, position + (4 if kind == FIXED32 else 8)


def _end_of_run(data: bytes, position: int, stop: int, tag: int) -> int:
    """Where the records with `tag`, not large and complete before `stop`, give out."""
    last_header = stop - 3
    while position <= last_header and data[position] == tag:
        length = data[position + 1]
        if length < 128:
            end = position + 2 + length
        else:
            high = data[position + 2]
            if high > 127:
                break
            end = position + 3 + (length & 127 | high << 7)
        if end > stop:
            break
        position = end
    return position


class Walker:
    """Lists the records of a file, and reads only the neighbourhood of their headers."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._window = b""
        self._base = 0

    def records(self, start: int, stop: int) -> Iterator[tuple[int, int, int, int]]:
        """Each record's tag, start, start of content and end.

        Small records with one tag come as a single run, with the content's start at 0.
        """
        while start < stop:
            window, base = self._window, self._base
            if start < base or min(start + _LONGEST_HEADER, stop) > base + len(window):
                # After a jump the next record is likely to be large too; reading on, more small ones are.
                adjacent = base <= start <= base + len(window) + LARGE // 2
                size = min(max(4 * len(window), _PEEK), _WINDOW) if adjacent else _PEEK
                window = self._window = self.source.read(start, min(size, self.source.size - start))
                base = self._base = start
            tag, content, end = record_at(window, start - base)
            if end + base > stop:
                raise IrregularError
            if end - content >= LARGE:
                content += base
            else:
                content = 0
                if tag < 128 and tag & 7 == DELIMITED and end < len(window) and window[end] == tag:
                    end = _end_of_run(window, end, min(len(window), stop - base), tag)
            yield tag, start, content, end + base
            start = end + base

    def read(self, start: int, stop: int) -> bytes:
        """A range of the file."""
        base = self._base
        if base <= start and stop <= base + len(self._window):
            return self._window[start - base : stop - base]
        return self.source.read(start, stop - start)
