"""Valid models, mutated as bytes and as messages, give only documented errors in check, infer, print and inline."""

import random
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["onnxsmith._checker", "onnxsmith._inference", "onnxsmith._core"]):
    from onnxsmith import LimitError, ModelProto, checker, inliner, printer, shape_inference

from google.protobuf.message import DecodeError

from support import operator_cases
from support.damage import damaged, variant
from support.fuzzing import run


def test_one_input(data):
    """The first two bytes choose damages, since most changes of bytes do not parse or only change a name."""
    try:
        model = ModelProto.FromString(data[2:])
    except DecodeError:
        return
    rng = random.Random(data[:2])
    for _ in range(rng.randrange(4)):
        # The damages are written for models that make sense.
        with suppress(Exception):
            model = damaged(model, rng)[0]
    before = model.SerializeToString()
    with suppress(LimitError):
        by_default, in_full = checker.find_problems(model), checker.find_problems(model, full_check=True)
        assert all(str(problem).isprintable() for problem in by_default + in_full)
        try:
            shape_inference.infer_shapes(model)
        except shape_inference.InferenceError:
            assert by_default  # a function that calls itself, or an opset out of range
        with suppress(shape_inference.InferenceError):
            shape_inference.infer_shapes(model, check_type=True, strict_mode=True)
        try:
            printer.to_text(model)
        except ValueError as error:
            assert "UTF-8" in str(error)
        try:
            inlined = inliner.inline_local_functions(model)
        except (ValueError, checker.ValidationError):
            assert by_default
        else:
            # A call with a stray reference is checked as if its attributes were not known.
            is_open = any(warning.code == "attribute-reference-invalid" for warning in checker.find_warnings(model))
            assert by_default or is_open or not checker.find_problems(inlined)
    assert model.SerializeToString() == before


if __name__ == "__main__":
    rng = random.Random(0)
    seeds = [variant(case, rng).SerializeToString() for case in operator_cases() if case.model.ByteSize() < 2000]
    run(test_one_input, [rng.randbytes(2) + seed for seed in seeds if len(seed) < 4000])
