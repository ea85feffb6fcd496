"""Protobuf's wire format, as far as is needed to step over fields without parsing them."""

VARINT, FIXED64, DELIMITED, FIXED32 = 0, 1, 2, 5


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
