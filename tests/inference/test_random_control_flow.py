"""Random programs inside branches, loops and functions, against onnxruntime."""

import random

import numpy as np
import pytest

from inference.shapes import assert_true_of
from inference.test_random_programs import Program
from onnxsmith import TensorProto, ValueInfoProto, checker, helper, shape_inference
from support.runtime import value_session

BOOL, INT64 = TensorProto.BOOL, TensorProto.INT64


class NestedProgram(Program):
    """Every name is unique, and all initializers stand in the main graph."""

    def __init__(self, rng):
        super().__init__(rng)
        self.count_of_names = 0

    def new_name(self):
        self.count_of_names += 1
        return f"n{self.count_of_names}"

    def emit(self, op_type, *inputs, count=1, **attributes):
        outputs = [self.new_name() for _ in range(count)]
        self.nodes.append(helper.make_node(op_type, list(map(self.name, inputs)), outputs, **attributes))
        return outputs[0] if count == 1 else outputs

    def subgraph(self, inputs, fill):
        outer, self.nodes = self.nodes, []
        outputs = [ValueInfoProto(name=self.emit("Identity", name)) for name in fill()]
        nodes, self.nodes = self.nodes, outer
        return helper.make_graph(nodes, self.new_name(), inputs, outputs)

    def same_rank(self, data, rank, depth):
        steps = [self.slice, self.concat, self.transpose, self.tile, self.reverse_shape, self.keep, self.compress]
        step = self.rng.choice(steps if depth == 0 else [self.branch, self.loop, self.keep])
        return step(data, rank, self.rng.randrange(rank))[0]

    def keep(self, data, rank, axis):
        return self.emit("Neg", data), rank

    def compress(self, data, rank, axis):
        return self.emit("Compress", data, self.emit("Cast", [self.rng.randint(0, 1)], to=BOOL), axis=axis), rank

    def inner(self, data, rank):
        return self.same_rank(data, rank, self.rng.random() < 0.25)

    def branch(self, data, rank, axis):
        then, otherwise = (self.subgraph([], lambda: [self.inner(data, rank)]) for _ in range(2))
        condition = self.emit("Less", self.number(1), self.number(0))
        return self.emit("If", condition, then_branch=then, else_branch=otherwise), rank

    def loop(self, data, rank, axis):
        counter, go, first, second = (self.new_name() for _ in range(4))
        inputs = [helper.make_tensor_value_info(counter, INT64, []), helper.make_tensor_value_info(go, BOOL, [])]
        inputs += [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (first, second)]

        def fill():
            on = go if self.rng.random() < 0.7 else self.emit("Less", counter, 1)
            changed = self.inner(first, rank)
            return (
                on,
                changed,
                self.rng.choice([first, second, changed]),
                self.emit("ReduceSum", self.inner(data, rank)),
            )

        trips = self.emit("Squeeze", self.emit("Min", self.number(1), [3]))
        start = self.emit("Cast", self.rng.choice([0, 1, 1, 1]), to=BOOL)
        body = self.subgraph(inputs, fill)
        # After no iteration, onnxruntime takes the shape of what is stacked from the declaration.
        body.output[-1].type.CopyFrom(helper.make_tensor_type_proto(TensorProto.FLOAT, [1] * rank))
        results = self.emit("Loop", trips, start, data, data, count=3, body=body)
        return self.rng.choice(results[:2]), rank


def check_program(seed):
    """How many runs were compared."""
    rng = random.Random(seed)
    program = NestedProgram(rng)
    for _ in range(2):
        data, rank = rng.choice(list(program.ranks.items()))
        program.ranks[rng.choice([program.branch, program.loop])(data, rank, 0)[0]] = rank
        program.step()
    model, runs = program.model(), 0
    try:
        run = value_session(model)
    except Exception:  # onnxruntime's errors have no common base
        return 0
    inferred = shape_inference.infer_shapes(model)
    for _ in range(6):
        n, m, k = (rng.choice([1, 1, 2, 3, 6]) for _ in range(3))
        feeds = {"x": np.ones((n, m), "f"), "y": np.ones((m, 1), "f"), "z": np.ones((2, n, k), "f")}
        try:
            arrays = run(feeds) | feeds
        except Exception:
            continue
        runs += 1
        assert_true_of(inferred.graph, arrays)
    if runs:
        assert shape_inference.infer_shapes(inferred) == inferred
        for each in (model, inferred):
            checker.check_model(each, full_check=True)
    return runs


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 1500), marks=pytest.mark.heavy)])
def test_no_dimension_is_false(seeds):
    assert sum(map(check_program, seeds)) > 2 * len(seeds)
