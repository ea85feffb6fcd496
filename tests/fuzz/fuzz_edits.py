"""On mutated models the edits raise only ValueError, change nothing when they do, and keep a valid model valid."""

import random

import atheris

with atheris.instrument_imports(include=["onnxsmith._rewriting", "onnxsmith._core"]):
    from edits.editing import assert_edits_are_safe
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
    assert_edits_are_safe(model)


if __name__ == "__main__":
    rng = random.Random(0)
    seeds = [variant(case, rng).SerializeToString() for case in operator_cases() if case.model.ByteSize() < 1500]
    run(test_one_input, seeds)
