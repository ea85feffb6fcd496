"""On mutated models the graph tools raise only ValueError, change no argument, and keep a valid model valid."""

import random
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["onnxsmith._rewriting", "onnxsmith._core"]):
    from onnxsmith import ModelProto, checker, compose, helper, inliner, utils

from google.protobuf.message import DecodeError

from support import operator_cases
from support.damage import variant
from support.fuzzing import run


def names(values):
    return [value.name for value in values]


def in_series(model):
    io_map = list(zip(names(model.graph.output)[:1], names(model.graph.input), strict=False))
    return compose.merge_models(model, model, io_map, prefix2="b/")


KEEPING_VALID = [
    lambda model: compose.add_prefix(model, "p/"),
    lambda model: compose.add_prefix(model, "p/", rename_inputs=False, rename_edges=False),
    lambda model: compose.expand_out_dim(model, 0),
    lambda model: utils.Extractor(model).extract_model(names(model.graph.input), names(model.graph.output)[:1]),
    lambda model: inliner.inline_local_functions(model, convert_version=True),
    in_series,
]


def test_one_input(data):
    try:
        model = ModelProto.FromString(data)
    except DecodeError:
        return
    before = model.SerializeToString()
    with suppress(ValueError, checker.ValidationError):
        helper.make_model(model.graph, functions=model.functions)
        inliner.inline_selected_functions(model, [], exclude=True, inline_schema_functions=True)
    for tool in KEEPING_VALID:
        with suppress(ValueError, checker.ValidationError):
            problems = checker.find_problems(tool(model))
            assert not problems or checker.find_problems(model), problems[0]
    assert model.SerializeToString() == before


if __name__ == "__main__":
    rng = random.Random(0)
    seeds = [variant(case, rng).SerializeToString() for case in operator_cases() if case.model.ByteSize() < 1500]
    run(test_one_input, seeds)
