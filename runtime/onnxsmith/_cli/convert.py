"""`onnxsmith convert`."""

from argparse import Namespace

from onnxsmith._cli.outputs import destination, model_format
from onnxsmith._cli.terminal import FINE, UsageError, progress
from onnxsmith._files.open_model import open_model


def run(arguments: Namespace) -> int:
    form = model_format(arguments.output, arguments.target_format)
    threshold = {} if arguments.size_threshold is None else {"size_threshold": arguments.size_threshold}
    if threshold and arguments.inline:
        raise UsageError("--inline moves weights of every size, so it takes no --size-threshold.")
    if arguments.domain and arguments.opset is None:
        raise UsageError("--domain says whose opset to convert to, so it needs --opset.")
    with (
        destination(arguments.output) as output,
        progress("Converting") as report,
        open_model(arguments.input, arguments.source_format) as model,
    ):
        if arguments.opset is not None:
            from onnxsmith._rewriting.conversion.api import convert_in_place

            convert_in_place(model.proto, arguments.opset, domain=arguments.domain)
        if arguments.infer_shapes:
            from onnxsmith._inference.api import infer_shapes_in_place

            infer_shapes_in_place(model.proto)
        model.save(
            output,
            form,
            save_as_external_data=True if arguments.external_data or threshold else False if arguments.inline else None,
            all_tensors_to_one_file=not arguments.file_per_tensor,
            location=arguments.location,
            progress=report,
            **threshold,
        )
    return FINE
