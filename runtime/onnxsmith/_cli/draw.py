"""`onnxsmith draw`."""

import os
from argparse import Namespace

from onnxsmith._cli.drawing.layout import arrange, require_drawable
from onnxsmith._cli.drawing.picture import box_counts, picture_of
from onnxsmith._cli.drawing.svg import render, size_of
from onnxsmith._cli.outputs import STANDARD_OUTPUT, destination
from onnxsmith._cli.terminal import FINE, UsageError, progress
from onnxsmith._files.open_model import open_model
from onnxsmith._files.saving import write_file
from onnxsmith._inference.api import infer_shapes_in_place


def run(arguments: Namespace) -> int:
    name = arguments.output
    if name != STANDARD_OUTPUT and not name.lower().endswith(".svg"):
        raise UsageError(f"{name}: a drawing is SVG. Choose a name that ends in .svg, or - for standard output.")
    if os.path.exists(name) and os.path.samefile(name, arguments.model):
        raise UsageError(f"{name} is the model, and the drawing would replace it.")
    with destination(name) as output, progress("Drawing"), open_model(arguments.model) as model:
        if arguments.around is None:
            for count in box_counts(model.proto.graph):
                require_drawable(count)
        infer_shapes_in_place(model.proto)
        picture = picture_of(model.proto.graph, arguments.around, arguments.radius)
        layout = arrange([size_of(box) for box in picture.boxes], picture.edges)
        write_file(output, render(picture, layout).encode())
    return FINE
