"""What a tensor's `external_data` says, and the bytes that it leads to."""

from __future__ import annotations

from onnxsmith._core.tensor_search import find_tensors
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.source import Span
from onnxsmith._files.stamps import remove_stamps
from onnxsmith._tensors.layout import byte_count, element_count, element_type
from onnxsmith_generated.messages import ModelProto, TensorProto

EXTERNAL = TensorProto.EXTERNAL

LOCATION_KEY = b"location"
"""Bytes without this in them refer to no data file, which spares a walk over their nodes."""


def tensor_error(tensor: TensorProto, problem: object) -> ExternalDataError:
    """An error that names the tensor."""
    return ExternalDataError(f"tensor {tensor.name!r}: {problem}")


class ExternalDataInfo:
    """The entries of a tensor's `external_data`. Keys that the specification does not define are ignored."""

    # `vars` gives the same as for onnx's class.
    __slots__ = ("__dict__", "entries")

    def __init__(self, tensor: TensorProto) -> None:
        self.entries = entries = {entry.key: entry.value for entry in tensor.external_data[:]}
        self.location: str = entries.get("location", "")
        self.offset = self._number(tensor, entries, "offset")
        self.length = self._number(tensor, entries, "length")
        self.checksum = entries.get("checksum")
        self.basepath: str = entries.get("basepath", "")
        # Protobuf gives bytes for a string that is not UTF-8.
        if not isinstance(self.location, str):
            raise tensor_error(tensor, f"the location {self.location!r} is not UTF-8 text.")

    def _number(self, tensor: TensorProto, entries: dict[str, str], key: str) -> int | None:
        if key not in entries:
            return None
        try:
            if (number := int(entries[key])) >= 0:
                return number
        except ValueError:
            pass
        problem = f"the {key} in {self.location!r} must be a whole, non-negative number, not {entries[key]!r}."
        raise tensor_error(tensor, problem)


def set_reference(tensor: TensorProto, **entries: object) -> None:
    """Make `tensor` external, with the entries that are not None."""
    remove_stamps(tensor)
    del tensor.external_data[:]
    for key, value in entries.items():
        if value is not None:
            tensor.external_data.add(key=key, value=str(value))
    tensor.data_location = EXTERNAL


def external_tensors(model: ModelProto) -> list[TensorProto]:
    """The tensors of `model` that are marked as external."""
    return [tensor for tensor, _ in find_tensors(model) if tensor.data_location == EXTERNAL]


def external_initializers(model: ModelProto) -> list[TensorProto]:
    """Those of the external tensors that can be found without a search of the nodes."""
    return [tensor for tensor in model.graph.initializer[:] if tensor.data_location == EXTERNAL]


def clear_reference(tensor: TensorProto) -> None:
    """Make `tensor` inline."""
    remove_stamps(tensor)
    del tensor.external_data[:]
    tensor.data_location = TensorProto.DEFAULT


def implied_length(tensor: TensorProto) -> int | None:
    """The bytes that the type and dims of `tensor` call for, if they make sense."""
    try:
        return byte_count(element_type(tensor.data_type), element_count(tensor.dims))
    except ValueError:
        return None


def span_in(file: Span, tensor: TensorProto, info: ExternalDataInfo, *, verify: bool) -> Span:
    """The range of a data file that `info` names. Nothing is read, unless there is a checksum to `verify`."""
    offset = info.offset or 0
    length = info.length
    if length is None:
        length = implied_length(tensor)
    if length is None:
        length = max(file.length - offset, 0)
    if offset + length > file.length:
        raise tensor_error(
            tensor,
            f"offset {offset:,} plus length {length:,} exceeds the {file.length:,} bytes of {file.source.path!r}. "
            "The data file is truncated, or belongs to another model.",
        )
    span = Span(file.source, file.offset + offset, length)
    # The specification's checksum is the whole file's; some writers give the tensor's own.
    if verify and info.checksum and not any(part.sha1() == info.checksum.strip().lower() for part in (file, span)):
        raise tensor_error(
            tensor, f"the checksum {info.checksum!r} does not match {file.source.path!r}. Fetch the data file again."
        )
    return span
