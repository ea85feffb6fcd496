"""`simplify` on random graphs that compute shapes, against onnxruntime at sizes that include 0 and 1."""

import random

import numpy as np
import pytest

from inference.test_random_programs import Program
from onnxsmith import edit
from support.runtime import runtime_session


class Reshaping(Program):
    """Adds the steps that `simplify` rewrites, with targets that may come to 0."""

    def dim(self, data, axis):
        return self.emit("Gather", self.emit("Shape", data), [axis])

    def regroup(self, data, rank, axis):
        sizes = [self.dim(data, each) for each in range(rank)]
        if self.rng.random() < 0.4:
            self.rng.shuffle(sizes)
        if rank > 1 and self.rng.random() < 0.5:
            start = self.rng.randrange(rank - 1)
            sizes[start : start + 2] = [self.emit("Mul", *sizes[start : start + 2])]
        # The specification has no -1 beside a real 0, and onnxruntime makes up a size for it.
        allowzero = self.rng.randint(0, 1)
        if not allowzero and self.rng.random() < 0.4:
            sizes[self.rng.randrange(len(sizes))] = self.rng.choice([[-1], self.number(1)])
        if self.rng.random() < 0.3:
            sizes.insert(self.rng.randint(0, len(sizes)), [1])
        return self.emit("Reshape", data, self.emit("Concat", *sizes, axis=0), allowzero=allowzero), len(sizes)

    def widen(self, data, rank, axis):
        other, other_rank = self.rng.choice(list(self.ranks.items()))
        target = self.emit("Concat", [self.rng.randint(1, 2)], self.emit("Shape", other), axis=0)
        return self.emit("Expand", data, target), max(rank, other_rank + 1)

    def cut(self, data, rank, axis):
        end = self.emit("Add", self.dim(data, axis), [self.rng.randint(-2, 1)])
        return self.emit("Slice", data, [self.rng.randint(0, 1)], end, [axis]), rank

    def step(self):
        if self.rng.random() < 0.3:
            return super().step()
        data, rank = self.rng.choice(list(self.ranks.items())[-3:])
        kind = self.rng.choice([self.regroup, self.regroup, self.regroup, self.widen, self.cut])
        result, rank = kind(data, rank, self.rng.randrange(-rank, rank))
        if rank < 5:
            self.ranks[result] = rank
        return None


def compared_runs(seed):
    rng = random.Random(seed)
    program = Reshaping(rng)
    for _ in range(4):
        program.step()
    results = [*list(program.ranks)[3:], *(program.emit("Shape", name) for name in list(program.ranks)[-2:])]
    model = program.model()
    model.graph.output.extend(type(model.graph.input[0])(name=name) for name in results)
    try:
        before = runtime_session(model, optimize="none")
    except Exception:  # onnxruntime's errors have no common base
        return 0
    edit.simplify(model)
    after, runs = None, 0
    for _ in range(12):
        n, m, k, other = (rng.choice([0, 1, 1, 2, 3, 6]) for _ in range(4))
        shapes = {"x": (n, m), "y": (rng.choice([m, other]), 1), "z": (2, rng.choice([n, other]), k)}
        feeds = {name: np.arange(np.prod(shape), dtype="f").reshape(shape) for name, shape in shapes.items()}
        try:
            expected = before.run(None, feeds)
        except Exception:
            continue
        runs += 1
        after = after or runtime_session(model, optimize="none")  # a model that never ran need not load
        for ours, theirs in zip(after.run(None, feeds), expected, strict=True):
            np.testing.assert_array_equal(ours, theirs, f"seed {seed}, {shapes}", strict=True)
    return runs


@pytest.mark.parametrize("seeds", [range(80), pytest.param(range(80, 3000), marks=pytest.mark.heavy)])
def test_the_results_stay_the_same(seeds):
    assert sum(map(compared_runs, seeds)) > 5 * len(seeds)
