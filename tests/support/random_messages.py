"""Seeded messages made from the descriptor alone, valid as protobuf and mostly nonsense as ONNX."""

import struct

import numpy as np

from onnxsmith import numpy_helper
from onnxsmith._helper.attributes import VALUE_FIELDS
from onnxsmith._tensors.dtypes import numpy_dtype
from onnxsmith._text.fidelity import is_repeated
from onnxsmith_generated.dtypes import ELEMENT_TYPES

STRINGS = [
    *("", "x", "N", "a.b", "a..b", "1", "float", "seq", "inf", "nan_1", "é∑😀", "a, b", "a b", "/l.0/Add:0"),
    *('"', "\\", 'a\\"b', "'", "# no", "#@ unset name", "x; y", "a\nb", "a\r\nb", "\0\t\x1b\x7f", "\ufeff", "(}>]"),
]
FLOATS = [0.0, -0.0, 1.0, 0.1, -2.5e-7, 1e-45, 3.4028234663852886e38, 123456792.0, np.inf, -np.inf, np.nan]


def random_array(rng, element, shape):
    """An array with any bit pattern that the element type allows."""
    count = int(np.prod(shape))
    if element.kind == "string":
        return np.array(rng.choices(STRINGS, k=count), object).reshape(shape)
    dtype = numpy_dtype(element.code)
    data = np.frombuffer(rng.randbytes(count * dtype.itemsize), np.uint8)
    bits = 1 if element.kind == "bool" else min(element.bits, 8)
    return (data & (1 << bits) - 1).view(dtype).reshape(shape)


def _scalar(rng, field):
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    if field.type == field.TYPE_STRING:
        return rng.choice(STRINGS)
    if field.type == field.TYPE_BYTES:
        return rng.choice([rng.randbytes(rng.randrange(9)), rng.choice(STRINGS).encode()])
    if field.type in (field.TYPE_FLOAT, field.TYPE_DOUBLE):
        code = "f" if field.type == field.TYPE_FLOAT else "d"
        (value,) = struct.unpack(code, rng.randbytes(struct.calcsize(code)))
        return value if np.isfinite(value) and rng.random() < 0.5 else rng.choice(FLOATS)
    extremes = {field.TYPE_INT32: [-(2**31), 2**31 - 1], field.TYPE_INT64: [-(2**63), 2**63 - 1]}
    return rng.randrange(30) if rng.random() < 0.8 else rng.choice(extremes.get(field.type, [2**64 - 1]))


def _set(rng, message, field, depth):
    value = getattr(message, field.name)
    if field.message_type:
        for child in [value.add() for _ in range(rng.randint(1, 2))] if is_repeated(field) else [value]:
            child.SetInParent()
            fill(rng, child, depth - 1)
    elif is_repeated(field):
        value.extend([_scalar(rng, field) for _ in range(rng.randint(1, 3))])
    else:
        setattr(message, field.name, _scalar(rng, field))


def fill(rng, message, depth):
    """Set some fields of `message`, down to `depth` levels below it. Returns the message."""
    chance, descriptor = rng.choice([0.15, 0.6]), message.DESCRIPTOR
    # Left to chance, a tensor's data would never fit its dims, nor an attribute's value its type.
    if descriptor.name == "TensorProto" and rng.random() < 0.7:
        shape = rng.choice([(), (0,), (1,), (3,), (2, 3)])
        message.CopyFrom(numpy_helper.from_array(random_array(rng, rng.choice([*ELEMENT_TYPES.values()]), shape)))
        chance = 0.05
    elif descriptor.name == "AttributeProto" and rng.random() < 0.7:
        message.type = rng.choice([*VALUE_FIELDS])
        _set(rng, message, descriptor.fields_by_name[VALUE_FIELDS[message.type]], depth)
        chance = 0.05
    for field in descriptor.fields:
        if not field.containing_oneof and rng.random() < chance and (depth > 0 or not field.message_type):
            _set(rng, message, field, depth)
    for oneof in descriptor.oneofs:
        if rng.random() < 0.8:
            _set(rng, message, rng.choice(oneof.fields), depth + 3)  # types are small, but deep
    return message
