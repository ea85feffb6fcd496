"""`save` and its relatives."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from onnxsmith._core.messages import require
from onnxsmith._files.binary import parse
from onnxsmith._files.contents import Contents
from onnxsmith._files.encoding import Piece, WrongLengthError, joined, size_of
from onnxsmith._files.errors import ExternalDataError, NameTakenError, TooLargeError
from onnxsmith._files.formats import File, is_binary, path_of, serializer_for
from onnxsmith._files.loading import load_model_from_string, naming
from onnxsmith._files.output import Output
from onnxsmith._files.payloads import SaveOptions
from onnxsmith._files.progress import Meter, Progress
from onnxsmith._files.references import EXTERNAL
from onnxsmith._files.serializers import ProtoSerializer, registry
from onnxsmith._files.stamps import without_stamps
from onnxsmith_generated.messages import ModelProto, TensorProto


def _model_file(contents: Contents, serializer: ProtoSerializer, renamed: dict[str, str]) -> Sequence[Piece]:
    if is_binary(serializer):
        return contents.encode(renamed)
    model = (
        without_stamps(contents.model) if contents.is_plain() else parse(joined(contents.encode(renamed)), ModelProto())
    )
    return [serializer.serialize_proto(model)]


def _write(
    model: ModelProto,
    output: Output,
    serializer: ProtoSerializer,
    progress: Progress | None,
    options: SaveOptions,
    *,
    can_retry: bool = True,
) -> None:
    # Only a file that is staged can be begun again, so only then are dims trusted and names taken hopefully.
    can_retry = can_retry and output.replaceable is not None
    contents = Contents(model, options, can_retry=can_retry)
    encode = partial(_model_file, contents, serializer)
    try:
        if contents.payloads and (options.external or not contents.is_plain()):
            from onnxsmith._files.saving_data import write_with_references

            write_with_references(contents, output, serializer, encode, progress)
        else:
            pieces = encode({})
            output.refuse_weights()
            output.write(pieces, Meter(progress, size_of(pieces)))
    except (WrongLengthError, TooLargeError, NameTakenError):
        if not can_retry:
            raise
        _write(model, output, serializer, progress, options, can_retry=False)


def write_model(
    model: ModelProto, f: File, format: str | None, options: SaveOptions, progress: Progress | None
) -> None:
    """Save `model`, which is not changed."""
    require(model, ModelProto)
    output = Output(f)
    serializer = serializer_for(output.name, format)
    if options.external and output.path is None:
        raise ExternalDataError("a data file needs a folder to go in: save to a path, or to a file that has one.")
    with naming(output.name):
        write = partial(_write, model, output, serializer, progress)
        try:
            return write(options)
        except TooLargeError:
            if output.path is None or options.external is False:
                raise
        with suppress(TooLargeError):
            return write(options.for_large_model())
        return write(options.for_large_model()._replace(for_all_readers=False))


def save_model(
    proto: ModelProto | bytes,
    f: File,
    format: str | None = None,
    *,
    save_as_external_data: bool = False,
    all_tensors_to_one_file: bool = True,
    location: str | None = None,
    size_threshold: int = 1024,
    convert_attribute: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write a model to a path or a file object. At a path, the old model stays whole until the new one is.

    `proto` is not changed. A model over 2 GiB gets a data file without being asked.

    Args:
        proto: The model, or its bytes.
        f: The path, or a file open for writing bytes.
        format: A format of `serialization.registry`. By default the extension decides, and else it is binary.
        save_as_external_data: Whether to put large tensors in data files beside the model.
        all_tensors_to_one_file: If false, each of them gets a file named after it.
        location: The one data file, relative to the model. By default, the model's name and `.data`.
        size_threshold: The size in bytes from which a tensor is large.
        convert_attribute: Whether tensors in attributes go too, as well as initializers.
        progress: Called now and then with the bytes written and the bytes to write. It may raise to cancel the save.
    """
    model = load_model_from_string(proto) if isinstance(proto, bytes) else proto
    external = True if save_as_external_data else None
    options = SaveOptions(external, all_tensors_to_one_file, location, size_threshold, convert_attribute)
    write_model(model, f, format, options, progress)


save = save_model


def save_tensor(proto: TensorProto, f: File, format: str | None = None) -> None:
    """Write a tensor to a path or a file object. At a path, the old file stays whole until the new one is."""
    require(proto, TensorProto)
    path = path_of(f)
    if proto.data_location == EXTERNAL:
        from onnxsmith._files.locator import with_own_data

        proto = with_own_data(proto, path)
    write_file(f, serializer_for(path, format).serialize_proto(without_stamps(proto)))


def write_file(f: File, data: bytes) -> None:
    """Write `data` to a path, all or nothing, or to a file object."""
    output = Output(f)
    # Folders of tensors are written file by file, and no data file has a format's extension.
    if output.name and not registry.get_format_from_file_extension(os.path.splitext(output.name)[1]):
        output.refuse_weights()
    output.write([data], Meter(None))
