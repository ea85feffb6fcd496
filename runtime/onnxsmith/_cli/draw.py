"""`onnxsmith draw`."""

import os
from argparse import Namespace

from onnxsmith._cli.drawing.layout import arrange
from onnxsmith._cli.drawing.picture import picture_of
from onnxsmith._cli.drawing.svg import render, size_of
from onnxsmith._cli.terminal import FINE, UsageError, progress
from onnxsmith._files.open_model import open_model
from onnxsmith._files.saving import write_file
from onnxsmith.serialization import registry
from onnxsmith.shape_inference import infer_shapes_in_place


def run(arguments: Namespace) -> int:
    output = arguments.output
    overwrites_model = os.path.exists(output) and os.path.samefile(output, arguments.model)
    if overwrites_model or registry.get_format_from_file_extension(os.path.splitext(output)[1]):
        raise UsageError(f"{output} is a model's name, and the drawing would replace it. Choose an .svg file.")
    with progress("Drawing"), open_model(arguments.model) as model:
        infer_shapes_in_place(model.proto, data_prop=True)
        picture = picture_of(model.proto.graph, arguments.around, arguments.radius)
        layout = arrange([size_of(box) for box in picture.boxes], picture.edges)
        write_file(output, render(picture, layout).encode())
    return FINE
