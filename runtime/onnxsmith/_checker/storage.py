"""Finds the data of tensors that do not hold it, without reading it."""

from __future__ import annotations

from dataclasses import dataclass

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.folder import DataFolder, clean_location
from onnxsmith._files.references import ExternalDataInfo, implied_length, span_in, tensor_error
from onnxsmith._files.source import Span
from onnxsmith._files.stand_ins import FIELD_KEY, store_of
from onnxsmith._inference.problems import Finding
from onnxsmith_generated.messages import TensorProto

_IN_MEMORY = "#"  # how the locations start that a `ModelContainer` holds arrays for
_LARGEST_FILE = 2**63 - 1


@dataclass(slots=True)
class Stored:
    """The data that a reference leads to."""

    span: Span | None
    """None if the files are not at hand."""
    length: int | None
    field: int | None = None
    """If `open_model` left it in the model file, the field that it has there."""


def find_stored(tensor: TensorProto, folder: DataFolder | None, *, in_memory: bool = False) -> Stored | Finding:
    """Follow a tensor's reference, as far as there is a `folder` to look in. Reads only to verify a checksum."""
    code = "external-data-entry-invalid"
    try:
        info = ExternalDataInfo(tensor)
        entries = info.entries
        if "location" not in entries:
            return Finding(code, "it is marked as external, but has no location")
        code = "external-data-file-missing"
        if store := store_of(tensor, info):
            span = store.span(tensor, info, verify=True)
            field = None if store.location else int(entries.get(FIELD_KEY, TensorProto.RAW_DATA_FIELD_NUMBER))
            return Stored(span, span.length, field)
        code = "external-data-location-invalid"
        location = clean_location(info.location)
        if folder is None:
            if in_memory and location.startswith(_IN_MEMORY):
                return Stored(None, None)
            end = (info.offset or 0) + (info.length or implied_length(tensor) or 0)
            if end > _LARGEST_FILE:
                return Finding("external-data-out-of-range", f"its data would end at byte {end:,}, which no file has")
            return Stored(None, info.length)
        file = folder.source(info.location).whole()
        code = "external-data-out-of-range"
        span = span_in(file, tensor, info, verify=False)
        if info.checksum:
            code = "external-data-checksum-mismatch"
            span_in(file, tensor, info, verify=True)
        return Stored(span, span.length)
    except ExternalDataError as error:
        if isinstance(error.__cause__, FileNotFoundError):
            code = "external-data-file-missing"
        return Finding(code, str(error).removeprefix(str(tensor_error(tensor, ""))))


def with_data(tensor: TensorProto, folder: DataFolder | None) -> TensorProto:
    """A copy of an external tensor with its data in it; the tensor itself if that cannot be had."""
    stored = find_stored(tensor, folder)
    if isinstance(stored, Finding) or stored.span is None or stored.length != implied_length(tensor):
        return tensor
    return TensorProto(data_type=tensor.data_type, dims=tensor.dims, raw_data=stored.span.read())
