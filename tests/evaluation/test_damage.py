"""Whatever a model holds, a run under bounds ends soon, with a result or a documented error."""

import random
from contextlib import suppress

import pytest
from google.protobuf.message import DecodeError

from evaluation.makers import MAKERS
from inference.test_mutations import FLOATS, MUTATIONS, NUMBERS
from onnxsmith import ModelProto, load, numpy_helper
from support import operator_cases
from support.architectures import EXPORTS, exported, feeds
from support.damage import damaged, variant
from support.evaluating import run_within_bounds

LARGE = [10**4, 10**5, 10**7, 10**9]


def change_one_number(rng, model, node):
    """The rest stays valid, so that the kernel gets as far as using the number."""
    fields = [values for attribute in node.attribute for values in (attribute.ints, attribute.floats) if values]
    for values in rng.sample(fields, min(len(fields), 1)):
        values[rng.randrange(len(values))] = rng.choice(NUMBERS + LARGE)
    for attribute in rng.sample(list(node.attribute), min(len(node.attribute), not fields)):
        attribute.i = rng.choice(LARGE)


def change_one_element(rng, model, node):
    for tensor in rng.sample(list(model.graph.initializer), min(len(model.graph.initializer), 1)):
        array = numpy_helper.to_array(tensor)
        if array.size and array.dtype.name in ("int64", "float32"):
            array.flat[rng.randrange(array.size)] = rng.choice(LARGE + (FLOATS if array.dtype.kind == "f" else NUMBERS))
            tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def mutant(seed):
    rng, cases = random.Random(seed), operator_cases()
    if rng.random() < 0.2:
        model = ModelProto.FromString(rng.choice(MAKERS)(rng).SerializeToString())
    else:
        model = variant(cases[seed % len(cases)], rng)
    return mutated(model, rng)


def with_another_byte(model, rng):
    """This reaches what no setter allows, such as a name that is not UTF-8."""
    while True:
        data = bytearray(model.SerializeToString())
        data[rng.randrange(min(len(data), 50_000))] = rng.randrange(256)
        with suppress(DecodeError, UnicodeDecodeError):
            return ModelProto.FromString(bytes(data))


def mutated(model, rng):
    if (choice := rng.random()) < 0.4:
        return damaged(model, rng)[0] if choice < 0.25 else with_another_byte(model, rng)
    for change in rng.choices([*MUTATIONS, *[change_one_number, change_one_element] * 6], k=rng.randint(1, 2)):
        change(rng, model, rng.choice(model.graph.node))
    return model


@pytest.mark.parametrize("seeds", [range(0, 2228, 7), pytest.param(range(40_000), marks=pytest.mark.heavy)])
def test_a_damaged_model_runs_or_gets_a_documented_error_in_little_memory(seeds):
    ran = sum(run_within_bounds(mutant(seed)) for seed in seeds)
    assert 0.2 < ran / len(seeds) < 0.9


def damaged_export(seed):
    name, kind = EXPORTS[seed % len(EXPORTS)]
    return mutated(load(exported(name, kind)), random.Random(seed)), feeds(name)[0]


@pytest.mark.heavy
def test_a_damaged_export_runs_or_gets_a_documented_error_in_little_memory():
    ran = sum(run_within_bounds(*damaged_export(seed)) for seed in range(2000))
    assert 200 < ran < 1800
