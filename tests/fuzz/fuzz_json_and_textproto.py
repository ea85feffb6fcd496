"""Any text is read or refused with a documented error, and what protobuf reads too, it reads the same."""

import random
import warnings

import atheris
from google.protobuf import json_format, text_format

with atheris.instrument_imports(include=["onnxsmith._text"]):
    from onnxsmith import GraphProto
    from onnxsmith._core.errors import LimitError, ParseError
    from onnxsmith._text.json_format import JsonSerializer
    from onnxsmith._text.textproto import TextprotoSerializer

from support.fuzzing import run
from support.random_messages import fill

SIDES = [(JsonSerializer(), json_format), (TextprotoSerializer(), text_format)]


def test_one_input(data):
    for serializer, library in SIDES:
        try:
            ours = serializer.deserialize_proto(data, GraphProto())
        except (ParseError, LimitError):
            continue
        try:
            theirs = library.Parse(data.decode("utf-8-sig"), GraphProto())
        except json_format.ParseError as error:
            assert "Float value too" in str(error)  # the largest float32
        else:
            assert ours.SerializeToString() == theirs.SerializeToString()


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "invalid .*escape")
    rng = random.Random(0)
    graphs = [fill(rng, GraphProto(), 3) for _ in range(60)]
    run(test_one_input, [serializer.serialize_proto(graph) for graph in graphs for serializer, _ in SIDES])
