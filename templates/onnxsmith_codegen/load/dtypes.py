"""Read the tables of element types and of block formats."""

import re
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto, FieldDescriptorProto

from onnxsmith_codegen.errors import SpecError
from onnxsmith_codegen.load.document import Entry, read_document
from onnxsmith_codegen.model import BlockFormat, ElementType

_KINDS = ("float", "int", "uint", "bool", "complex", "string")


def read_dtypes(path: Path, tensor: DescriptorProto, enum: EnumDescriptorProto) -> tuple[ElementType, ...]:
    """Read the rows, and add those that it lacks to `enum`."""
    rows = read_document(path).mapping()
    records = {text: row.record(["code", "kind", "bits", "numpy", "field", "ir"]) for text, row in rows.items()}
    codes = {text: record["code"].integer(minimum=1, maximum=2**31 - 1) for text, record in records.items()}
    for text, code in codes.items():
        _declare(tensor, enum, text, code, rows[text])
    for value in enum.value:
        if value.number and value.name.lower() not in rows:
            raise SpecError(path, f"{tensor.name}.{value.name} needs a row named {value.name.lower()!r}.")

    storage = {field.name: codes[_held_by(field)] for field in tensor.field if _held_by(field) in codes}
    dtypes = []
    for text, record in records.items():
        scalar = re.fullmatch(r"(?:(numpy|ml_dtypes)\.)?(\w+)", record["numpy"].finished())
        if scalar is None:
            raise record["numpy"].error("expected a scalar type such as float32 or ml_dtypes.int4.")
        field = record["field"].choice("storage field", storage)
        kind, bits = record["kind"].choice("kind", _KINDS), record["bits"].integer(minimum=0)
        if (bits == 0) != (kind == "string") or (bits > 8 and bits % 8):
            raise record["bits"].error("expected 1 to 8 bits or a whole number of bytes, or 0 for strings.")
        dtypes.append(
            ElementType(
                code=codes[text],
                text=text,
                kind=kind,
                bits=bits,
                numpy=scalar[2],
                library=scalar[1] or "numpy",
                field=field,
                storage=storage[field],
                since_ir=record["ir"].integer(minimum=1),
            )
        )
    return tuple(sorted(dtypes, key=lambda dtype: dtype.code))


def read_block_formats(path: Path) -> tuple[BlockFormat, ...]:
    """Read the rows."""
    records = {name: row.record(["elements", "bytes"]) for name, row in read_document(path).mapping().items()}
    return tuple(
        BlockFormat(name, row["elements"].integer(1), row["bytes"].integer(1)) for name, row in records.items()
    )


def _held_by(field: FieldDescriptorProto) -> str:
    """A storage field is named after the element type that it holds."""
    return field.name.removesuffix("_data")


def _declare(tensor: DescriptorProto, enum: EnumDescriptorProto, text: str, code: int, row: Entry) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", text):
        raise row.error(f"{text!r} is no valid name: use lower-case letters, digits and underscores.")
    for value in enum.value:
        if (value.name, value.number) == (text.upper(), code):
            return
        if value.name == text.upper() or value.number == code:
            raise row.error(f"{text} has code {code} here, but {value.name} is already {value.number}.")
    if any(value.name == text.upper() for other in tensor.enum_type for value in other.value):
        raise row.error(f"{tensor.name}.{text.upper()} already means something else. Choose another name.")
    enum.value.add(name=text.upper(), number=code)
