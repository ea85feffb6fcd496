"""On mutated models the converter raises only its documented errors, and keeps a valid model valid."""

import random

import atheris

with atheris.instrument_imports(include=["onnxsmith._rewriting", "onnxsmith_generated.functions"]):
    from conversion.oracles import convert_or_refuse
    from onnxsmith import ModelProto

from google.protobuf.message import DecodeError

from support import operator_cases
from support.damage import variant
from support.fuzzing import run


def test_one_input(data):
    try:
        model = ModelProto.FromString(data)
    except DecodeError:
        return
    for target in (9, 13, 29):
        convert_or_refuse(model, target)


if __name__ == "__main__":
    rng = random.Random(0)
    seeds = [variant(case, rng).SerializeToString() for case in operator_cases() if case.model.ByteSize() < 1500]
    run(test_one_input, seeds)
