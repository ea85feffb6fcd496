"""Moves tensors' data between a model and its data files, step by step.

`save(..., save_as_external_data=True)` and `open_model` do the whole job in one call, all or nothing.
"""

from __future__ import annotations

import os

from onnxsmith._core.tensor_search import Trail, find_tensors
from onnxsmith._files.appending import append
from onnxsmith._files.destination import FileNames, random_name
from onnxsmith._files.folder import DataFolder, clean_location
from onnxsmith._files.loading_data import inline
from onnxsmith._files.locator import Locator
from onnxsmith._files.payloads import TYPED_FIELDS, SaveOptions, has_own_data, typed_as_raw
from onnxsmith._files.progress import Meter
from onnxsmith._files.readers import InlineRule
from onnxsmith._files.references import (
    EXTERNAL,
    ExternalDataInfo,
    clear_reference,
    external_tensors,
    set_reference,
    tensor_error,
)
from onnxsmith_generated.messages import ModelProto, TensorProto

__all__ = [
    "ExternalDataInfo",
    "convert_model_from_external_data",
    "convert_model_to_external_data",
    "load_external_data_for_model",
    "load_external_data_for_tensor",
    "remove_external_data_field",
    "save_external_data",
    "set_external_data",
    "uses_external_data",
    "write_external_data_tensors",
]

_Folder = str | os.PathLike[str]


def uses_external_data(tensor: TensorProto) -> bool:
    """Whether `tensor` is marked as having its data in another file."""
    return tensor.data_location == EXTERNAL


def set_external_data(
    tensor: TensorProto,
    location: str,
    offset: int | None = None,
    length: int | None = None,
    checksum: str | None = None,
    basepath: str | None = None,
) -> None:
    """Mark a tensor that has `raw_data` as belonging in the file `location`. Nothing is written yet."""
    if not tensor.HasField("raw_data"):
        raise tensor_error(tensor, "only a tensor with `raw_data` can be marked as external.")
    offset, length = (None if number is None else int(number) for number in (offset, length))
    set_reference(tensor, location=location, offset=offset, length=length, checksum=checksum, basepath=basepath)


def remove_external_data_field(tensor: TensorProto, field_key: str) -> None:
    """Delete the entries of `external_data` that have this key."""
    for position in reversed(range(len(tensor.external_data))):
        if tensor.external_data[position].key == field_key:
            del tensor.external_data[position]


def _load(tensors: list[TensorProto], base_dir: _Folder) -> None:
    with Locator(DataFolder(base_dir)) as locator:
        inline(tensors, list(map(locator.locate, tensors)), Meter(None), check_each=True)


def load_external_data_for_tensor(tensor: TensorProto, base_dir: _Folder) -> None:
    """Read the data of an external tensor into it. Its location is relative to `base_dir`."""
    _load([tensor], base_dir)


def load_external_data_for_model(model: ModelProto, base_dir: _Folder) -> None:
    """Read the data of all external tensors into `model`. If a reference is bad, none is read."""
    # Data that the program has put in a tensor since it was loaded is newer than the file's.
    edited: list[TensorProto] = []
    absent: list[TensorProto] = []
    for tensor in external_tensors(model):
        (edited if has_own_data(tensor) else absent).append(tensor)
    _load(absent, base_dir)
    for tensor in edited:
        clear_reference(tensor)


def convert_model_to_external_data(
    model: ModelProto,
    all_tensors_to_one_file: bool = True,
    location: str | None = None,
    size_threshold: int = 1024,
    convert_attribute: bool = False,
) -> None:
    """Mark the large tensors of `model` as external, for the next `save` to write. The arguments are `save`'s.

    Without a `location`, the one data file gets a random name, as the model's is not known yet.
    """
    one_file = clean_location(os.fspath(location)) if location else random_name()
    options = SaveOptions(size_threshold=size_threshold, convert_attribute=convert_attribute)
    names, rule = FileNames(), InlineRule(model)

    def moves_out(tensor: TensorProto, trail: Trail, length: int) -> bool:
        return options.moves_out(length, trail, False) and not rule.holds_for(tensor, trail)

    for tensor, trail in find_tensors(model):
        if tensor.HasField("raw_data"):
            length = len(tensor.raw_data)
            if not moves_out(tensor, trail, length) or not (length or has_own_data(tensor)):
                continue
        elif (data := typed_as_raw(tensor)) and moves_out(tensor, trail, len(data)):
            tensor.raw_data = data.read()
            for field in TYPED_FIELDS:
                tensor.ClearField(field)  # type: ignore[arg-type]
        else:
            continue
        set_reference(tensor, location=one_file if all_tensors_to_one_file else names.next_for(tensor.name))


def convert_model_from_external_data(model: ModelProto) -> None:
    """Take the marks off the external tensors of `model`, which must all hold their data."""
    tensors = external_tensors(model)
    for tensor in tensors:
        if not has_own_data(tensor):
            raise tensor_error(tensor, "its data is not loaded. Call `load_external_data_for_model` first.")
    for tensor in tensors:
        clear_reference(tensor)


def save_external_data(tensor: TensorProto, base_path: _Folder) -> None:
    """Append the `raw_data` of a marked tensor to its file in `base_path`, and record the offset and length."""
    append([tensor], DataFolder(base_path))


def write_external_data_tensors(model: ModelProto, filepath: _Folder) -> ModelProto:
    """Append the marked tensors of `model` to their files in the folder `filepath`, and drop their `raw_data`."""
    tensors = append(
        [tensor for tensor in external_tensors(model) if tensor.HasField("raw_data")], DataFolder(filepath)
    )
    for tensor in tensors:
        tensor.ClearField("raw_data")
    return model
