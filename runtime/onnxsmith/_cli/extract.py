"""`onnxsmith extract`."""

from argparse import Namespace

from onnxsmith._cli.terminal import FINE, progress
from onnxsmith.utils import extract_model


def run(arguments: Namespace) -> int:
    with progress("Extracting"):
        extract_model(arguments.model, arguments.output, arguments.inputs, arguments.outputs)
    return FINE
