"""Checks of dense and sparse tensors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from onnxsmith._checker.fields import about, missing
from onnxsmith._checker.storage import find_stored, with_data
from onnxsmith._checker.types import check_element_type
from onnxsmith._core.messages import copy_of
from onnxsmith._core.type_text import dtype_text
from onnxsmith._files.folder import DataFolder
from onnxsmith._files.references import EXTERNAL
from onnxsmith._files.source import Span
from onnxsmith._inference.problems import Finding
from onnxsmith._tensors import layout
from onnxsmith_generated.dtypes import ELEMENT_TYPES, ElementType
from onnxsmith_generated.messages import SparseTensorProto, TensorProto

_RAW = "raw_data"
_DATA_FIELDS = {
    TensorProto.DESCRIPTOR.fields_by_name[name].number: name
    for name in (_RAW, *(element.field for element in ELEMENT_TYPES.values()))
}
# Types whose elements straddle bytes. The specification wants their spare bits to be zero.
_PADDED = {code for code, element in ELEMENT_TYPES.items() if 0 < element.bits < 8 and 8 % element.bits}
_DIMS = TensorProto.DIMS_FIELD_NUMBER
_DATA_TYPE = TensorProto.DATA_TYPE_FIELD_NUMBER
_SEGMENT = TensorProto.SEGMENT_FIELD_NUMBER
_DATA_LOCATION = TensorProto.DATA_LOCATION_FIELD_NUMBER
_INVALID = "tensor-data-invalid"


class Setting(NamedTuple):
    """What the check of a tensor must know of its model."""

    ir_version: int
    folder: DataFolder | None = None
    """Where the data files are; None leaves them unchecked."""
    in_memory: bool = True
    """Whether the model was given as a message or bytes, and not as a path."""


def check_tensor(tensor: TensorProto, setting: Setting) -> Sequence[Finding]:
    """The type must be known, and the data be in one place and fill the dims exactly."""
    dims: tuple[int, ...] = ()
    dtype, external, segment = 0, False, None
    sizes = []
    # Protobuf tells the length of `raw_data` only by copying it. The copy goes before the next tensor's is made.
    for field, value in tensor.ListFields():
        number = field.number
        if number in _DATA_FIELDS:
            data = value
            sizes.append((number, len(value)))
        elif number == _DATA_TYPE:
            dtype = value
        elif number == _DIMS:
            dims = tuple(value[:])
        elif number == _DATA_LOCATION:
            external = value == EXTERNAL
        elif number == _SEGMENT:
            segment = value
    if not dtype and not tensor.HasField("data_type"):
        return [missing("the element type")]
    if segment is not None:
        if finding := _check_segment(segment, dims):
            return [finding]
        dims = (segment.end - segment.begin,)
    if external:
        if sizes and any(size for _, size in sizes):
            problem = "it is marked as external, but holds data too. Saving the model moves the data out."
            return [Finding("external-data-entry-invalid", problem)]
        if segment is not None:
            # A reference without a length takes what the segment needs.
            tensor = copy_of(tensor, TensorProto)
            tensor.dims[:] = dims
        return _check_external(tensor, dtype, dims, setting)
    findings = _check_sizes(dtype, dims, tuple(sizes), setting.ir_version)
    if dtype in _PADDED and sizes and not findings:
        return _check_spare_bits(ELEMENT_TYPES[dtype], dims, data)
    return findings


def is_judged_by_contents(tensor: TensorProto) -> bool:
    """Whether the check of an external tensor reads its data."""
    return tensor.data_type in _PADDED or any(entry.key == "checksum" for entry in tensor.external_data[:])


def _check_segment(segment: TensorProto.Segment, dims: Sequence[int]) -> Finding | None:
    if not segment.HasField("begin") or not segment.HasField("end"):
        return missing("the begin or end of its segment")
    try:
        if 0 <= segment.begin <= segment.end <= layout.element_count(dims):
            return None
    except ValueError as error:
        return Finding(_INVALID, str(error))
    return Finding(_INVALID, f"the segment from {segment.begin} to {segment.end} is not within the dims {list(dims)}")


@lru_cache(1024)
def _check_sizes(
    dtype: int, dims: tuple[int, ...], sizes: tuple[tuple[int, int], ...], ir_version: int
) -> Sequence[Finding]:
    """`sizes` has the number and length of each data field that is set."""
    if findings := tuple(check_element_type(dtype, ir_version)):
        return findings
    element = ELEMENT_TYPES[dtype]
    lengths = {_DATA_FIELDS[number]: length for number, length in sizes}
    if len(lengths) > 1:
        return (Finding(_INVALID, f"it has {' and '.join(lengths)}, but may have only one of them"),)
    name, length = lengths.popitem() if lengths else (element.field, 0)
    if name not in (_RAW, element.field):
        return (Finding(_INVALID, f"{element.text} is stored in {element.field}, not in {name}"),)
    try:
        (layout.check_byte_count if name == _RAW and length else layout.check_field_count)(element, dims, length)
    except ValueError as error:
        return (Finding(_INVALID, str(error)),)
    return ()


def _check_external(tensor: TensorProto, dtype: int, dims: tuple[int, ...], setting: Setting) -> Sequence[Finding]:
    stored = find_stored(tensor, setting.folder, in_memory=setting.in_memory)
    if isinstance(stored, Finding):
        return [stored]
    findings = _check_stored_length(dtype, dims, stored.length, stored.field, setting.ir_version)
    if dtype in _PADDED and not findings and (span := stored.span):
        last = Span(span.source, span.offset + span.length - 1, 1)
        return _check_spare_bits(ELEMENT_TYPES[dtype], dims, last.read())
    return findings


@lru_cache(1024)
def _check_stored_length(
    dtype: int, dims: tuple[int, ...], length: int | None, field: int | None, ir_version: int
) -> Sequence[Finding]:
    if findings := tuple(check_element_type(dtype, ir_version)):
        return findings
    element = ELEMENT_TYPES[dtype]
    if field is not None and _DATA_FIELDS[field] not in (_RAW, element.field):
        return _check_sizes(dtype, dims, ((field, 1),), ir_version)
    try:
        needed = layout.byte_count(element, layout.element_count(dims))
        layout.check_byte_count(element, dims, needed if length is None else length)
    except ValueError as error:
        return (Finding(_INVALID if field or not length else "external-data-out-of-range", str(error)),)
    return ()


def _check_spare_bits(element: ElementType, dims: Sequence[int], data: Any) -> Sequence[Finding]:
    """`data` is the typed field, or the end of the raw bytes."""
    if isinstance(data, bytes):
        used = layout.element_count(dims) * element.bits % 8
        spare = used and data[-1] >> used
    else:
        spare = any(entry >> element.bits for entry in data)
    problem = f"an element of {element.text} has {element.bits} bits, and the bits left over must be zero"
    return [Finding(_INVALID, problem)] if spare else ()


def check_sparse_tensor(sparse: SparseTensorProto, setting: Setting) -> Iterator[Finding]:
    """The values must be a vector, with ascending indices that lie within the dims."""
    if not sparse.HasField("values"):
        yield missing("the tensor of values")
        return
    findings = [*about("values", check_tensor(sparse.values, setting))]
    if sparse.HasField("indices"):
        findings += about("indices", check_tensor(sparse.indices, setting))
    if not findings and (problem := _sparse_problem(sparse, setting)):
        findings.append(Finding("sparse-tensor-invalid", problem))
    yield from findings


def _sparse_problem(sparse: SparseTensorProto, setting: Setting) -> str | None:
    dims, shape, indices = sparse.dims[:], sparse.values.dims[:], sparse.indices
    if not dims or min(dims) <= 0:
        return f"its dims are {dims}, but must be one or more positive numbers"
    if len(shape) != 1:
        return f"its values have the shape {shape}, but must be a vector"
    if not sparse.HasField("indices"):
        return "it has values, but no indices" if shape[0] else None
    if indices.data_type != TensorProto.INT64:
        return f"its indices are {dtype_text(indices.data_type)}, but must be int64"
    if indices.dims[:] not in (shape, [*shape, len(dims)]):
        return f"indices of shape {indices.dims[:]} do not fit values of shape {shape}"
    if shape[0] > layout.capped_count(dims):
        return f"it has {shape[0]} values, which is more than the dims {dims} hold"
    if indices.data_location == EXTERNAL:
        indices = with_data(indices, setting.folder)
        if indices.data_location == EXTERNAL:
            return None

    from onnxsmith._tensors.codec import decode
    from onnxsmith._tensors.sparse import check_bounds, first_descent

    try:
        check_bounds(positions := decode(indices), dims)
    except ValueError as error:
        return str(error)
    descent = first_descent(positions)
    return None if descent is None else f"its indices must ascend, but #{descent} does not"
