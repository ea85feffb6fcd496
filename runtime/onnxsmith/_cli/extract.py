"""`onnxsmith extract`."""

from argparse import Namespace

from onnxsmith._checker.inherited import refuse_new_problems
from onnxsmith._cli.outputs import destination, model_format
from onnxsmith._cli.terminal import FINE, UsageError, progress
from onnxsmith._core.walk import initializer_names, names_of
from onnxsmith._files.open_model import open_model
from onnxsmith._inference.api import infer_shapes_in_place
from onnxsmith._rewriting.extraction import Extractor, refuse_replacing


def run(arguments: Namespace) -> int:
    inputs, outputs = arguments.inputs, arguments.outputs
    if inputs is None and outputs is None:
        raise UsageError("say where to cut, with --inputs, --outputs or both.")
    form = model_format(arguments.output, arguments.target_format)
    with (
        destination(arguments.output) as output,
        progress("Extracting") as report,
        open_model(arguments.model) as model,
    ):
        if isinstance(output, str):
            refuse_replacing(arguments.model, output)
        graph = model.proto.graph
        if inputs is None:
            defaults = set(initializer_names(graph))
            inputs = [name for name in names_of(graph.input) if name not in defaults]
        infer_shapes_in_place(model.proto)
        part = Extractor(model.proto).extract_model(inputs, outputs or names_of(graph.output))
        refuse_new_problems(part, model.proto)
        model.proto = part
        model.save(output, form, progress=report)
    return FINE
