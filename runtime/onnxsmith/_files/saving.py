"""`save` and its relatives."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial

from onnxsmith._core.messages import require
from onnxsmith._core.tensor_search import Trail, find_tensors
from onnxsmith._files import origins
from onnxsmith._files.binary import parse
from onnxsmith._files.commit import Transaction
from onnxsmith._files.encoding import Piece, WrongLengthError, joined, size_of
from onnxsmith._files.errors import ExternalDataError, TooLargeError
from onnxsmith._files.external import Meter, Progress, inline, locate
from onnxsmith._files.formats import File, is_binary, path_of, serializer_for
from onnxsmith._files.layout import Layout, Options
from onnxsmith._files.left_out import is_left_out
from onnxsmith._files.loading import load_model_from_string, naming
from onnxsmith._files.output import Output
from onnxsmith._files.payloads import has_own_data
from onnxsmith._files.references import clear_reference
from onnxsmith._files.serializers import ProtoSerializer
from onnxsmith_generated.messages import ModelProto, TensorProto


def _model_file(layout: Layout, serializer: ProtoSerializer, renamed: dict[str, str]) -> Sequence[Piece]:
    if is_binary(serializer):
        return layout.encode(renamed)
    model = layout.model if layout.is_plain() else parse(joined(layout.encode(renamed)), ModelProto())
    return [serializer.serialize_proto(model)]


def _write_with_data(
    layout: Layout, pieces: Sequence[Piece], serializer: ProtoSerializer, output: Output, meter: Meter
) -> None:
    destination = layout.destination
    assert destination is not None
    files = {location: (destination.paths[location], content) for location, content in layout.files.items()}
    meter.total += sum(map(size_of, layout.files.values()))
    encode_bridge = partial(_model_file, layout, serializer)
    with destination.replacing():
        with Transaction(output.replaceable or destination.target, meter) as transaction:
            transaction.replace_all(files, pieces if output.replaceable else None, encode_bridge)
        if not output.replaceable:
            output.write(pieces, meter)


def _write(
    model: ModelProto,
    tensors: list[tuple[TensorProto, Trail]],
    output: Output,
    serializer: ProtoSerializer,
    progress: Progress | None,
    options: Options,
    *,
    trust_dims: bool,
) -> None:
    with ExitStack() as cleanup:

        def plan(options: Options) -> tuple[Layout, Sequence[Piece]]:
            layout = Layout(model, options, output.path, serializer, trust_dims=trust_dims)
            layout.arrange(tensors, cleanup)
            return layout, _model_file(layout, serializer, {})

        try:
            layout, pieces = plan(options)
        except TooLargeError:
            if output.path is None or options.external is False:
                raise
            layout, pieces = plan(options.roomy())
        meter = Meter(progress, size_of(pieces))
        if layout.files:
            _write_with_data(layout, pieces, serializer, output, meter)
        else:
            output.write(pieces, meter)
        if layout.kept_at_home and layout.destination:
            origins.remember(model, layout.destination.folder, layout.kept_at_home, output.replaceable)


def write_model(model: ModelProto, f: File, format: str | None, options: Options, progress: Progress | None) -> None:
    """Save `model`, which is not changed."""
    require(model, ModelProto)
    output = Output(f)
    serializer = serializer_for(output.name, format)
    if options.external and output.path is None:
        raise ExternalDataError("a data file needs a folder to go in: save to a path, or to a file that has one.")
    with naming(output.name):
        write = partial(_write, model, find_tensors(model), output, serializer, progress)
        # Only a file that is staged can be begun again, for a tensor whose size is not what its dims say.
        if output.replaceable:
            with suppress(WrongLengthError, TooLargeError):
                return write(options, trust_dims=True)
        return write(options, trust_dims=False)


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
    options = Options(external, all_tensors_to_one_file, location, size_threshold, convert_attribute)
    write_model(model, f, format, options, progress)


save = save_model


def save_tensor(proto: TensorProto, f: File, format: str | None = None) -> None:
    """Write a tensor to a path or a file object. At a path, the old file stays whole until the new one is."""
    require(proto, TensorProto)
    if is_left_out(proto):
        proto = TensorProto.FromString(proto.SerializeToString())
        if has_own_data(proto):
            clear_reference(proto)
        else:
            inline([proto], [locate(proto, None, verify=True)], Meter(None))
    write_file(f, serializer_for(path_of(f), format).serialize_proto(proto))


def write_file(f: File, data: bytes) -> None:
    """Write `data` to a path, all or nothing, or to a file object."""
    Output(f).write([data], Meter(None))
