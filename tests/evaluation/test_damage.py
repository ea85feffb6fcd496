"""Whatever a model holds, a run under bounds ends soon, with a result or a documented error."""

import random

import pytest

from evaluation.makers import MAKERS
from inference.test_mutations import FLOATS, MUTATIONS, NUMBERS
from onnxsmith import ModelProto, numpy_helper
from support import operator_cases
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
    if rng.random() < 0.25:
        return damaged(model, rng)[0]
    for change in rng.choices([*MUTATIONS, *[change_one_number, change_one_element] * 6], k=rng.randint(1, 2)):
        change(rng, model, rng.choice(model.graph.node))
    return model


@pytest.mark.parametrize("seeds", [range(0, 2228, 7), pytest.param(range(40_000), marks=pytest.mark.heavy)])
def test_a_damaged_model_runs_or_gets_a_documented_error_in_little_memory(seeds):
    ran = sum(run_within_bounds(mutant(seed)) for seed in seeds)
    assert 0.2 < ran / len(seeds) < 0.9
