"""Whatever a model holds, inference ends with a result or a documented error."""

import random
from contextlib import suppress

import numpy as np
import pytest

from onnxsmith import AttributeProto, ModelProto, numpy_helper, shape_inference
from onnxsmith._core.errors import LimitError
from support import operator_cases

NUMBERS = [-(2**63), -7, -2, -1, 0, 0, 1, 1, 2, 3, 5, 1000, 2**31, 2**63 - 1]
FLOATS = [0.0, -1.0, 0.5, 1e-45, 3e38, float("inf"), float("nan")]


def numbers(rng):
    return rng.choices(NUMBERS, k=rng.randrange(5))


def change_attribute(rng, model, node):
    for attribute in rng.sample(list(node.attribute), min(len(node.attribute), 1)):
        attribute.i, attribute.f, attribute.ints[:] = rng.choice(NUMBERS), rng.choice(FLOATS), numbers(rng)
        if rng.random() < 0.2:
            attribute.type = rng.choice(AttributeProto.AttributeType.values())


def change_arity(rng, model, node):
    names = rng.choice([node.input, node.output])
    names[:] = rng.choice([names[1:], names[:-1], [*names, *names[:1]], ["", *names[1:]], names[::-1]])


def change_shape(rng, model, node):
    for info in rng.sample(list(model.graph.input), min(len(model.graph.input), 2)):
        declared = info.type.tensor_type
        rank = rng.choice([len(declared.shape.dim)] * 3 + [0, 1, 5])
        declared.ClearField("shape")
        for _ in range(rank):
            declared.shape.dim.add(**rng.choice([{"dim_value": rng.choice(NUMBERS)}, {"dim_param": rng.choice("NM")}]))


def make_constant(rng, model, node):
    if model.graph.input:
        info = model.graph.input.pop(rng.randrange(len(model.graph.input)))
        count = rng.choice([dim.dim_value % 9 for dim in info.type.tensor_type.shape.dim[:1]] * 3 + [None, 0, 2])
        pool, dtype = rng.choice([(NUMBERS, np.int64), (NUMBERS, np.int64), (FLOATS, np.float32)])
        values = rng.choice(pool) if count is None else rng.choices(pool, k=count)
        model.graph.initializer.append(numpy_helper.from_array(np.array(values, dtype), info.name))


def change_opset(rng, model, node):
    model.opset_import[0].version = rng.randrange(30)


MUTATIONS = [change_attribute, change_attribute, change_arity, change_shape, make_constant, make_constant, change_opset]


def check_mutant(seed):
    rng = random.Random(seed)
    cases = operator_cases()
    model = ModelProto.FromString(cases[seed % len(cases)].model.SerializeToString())
    for mutation in rng.choices(MUTATIONS, k=rng.randint(1, 4)):
        mutation(rng, model, rng.choice(model.graph.node))
    with suppress(LimitError):
        once = shape_inference.infer_shapes(model, data_prop=True)
        assert shape_inference.infer_shapes(once, data_prop=True) == once


@pytest.mark.parametrize("seeds", [range(0, 2228, 3), pytest.param(range(40_000), marks=pytest.mark.heavy)])
def test_damaged_models_are_inferred_and_a_second_time_changes_nothing(seeds):
    for seed in seeds:
        check_mutant(seed)
