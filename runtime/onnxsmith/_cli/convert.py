"""`onnxsmith convert`."""

import os
from argparse import Namespace

from onnxsmith._cli.terminal import FINE, UsageError, progress
from onnxsmith._files.open_model import open_model
from onnxsmith.serialization import EXTENSIONS, registry


def run(arguments: Namespace) -> int:
    extension = os.path.splitext(arguments.output)[1]
    if extension and not arguments.target_format and not registry.get_format_from_file_extension(extension):
        known = " ".join(sorted(set().union(*EXTENSIONS.values())))
        raise UsageError(f"{arguments.output}: no format has the extension {extension}. Pass --to, or use: {known}")
    with progress("Converting") as report, open_model(arguments.input, arguments.source_format) as model:
        if arguments.infer_shapes:
            from onnxsmith.shape_inference import infer_shapes_in_place

            infer_shapes_in_place(model.proto, data_prop=True)
        model.save(
            arguments.output,
            arguments.target_format,
            save_as_external_data=True if arguments.external_data else False if arguments.inline else None,
            all_tensors_to_one_file=not arguments.file_per_tensor,
            location=arguments.location,
            size_threshold=arguments.size_threshold,
            progress=report,
        )
    return FINE
