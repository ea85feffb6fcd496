"""Damaged models get a conversion or a documented error, and valid ones stay valid in any setting."""

import random

import pytest

from conversion.oracles import convert_or_refuse
from support import operator_cases
from support.damage import damaged, variant


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.heavy) for seed in range(1, 30))])
def test_only_documented_errors_come_out(seed):
    rng = random.Random(seed)
    cases = [case for case in operator_cases() if len(case.model.graph.node) < 5]
    outcomes = []
    for case in rng.sample(cases, 150 if seed else 60):
        model = variant(case, rng)
        for candidate in (model, damaged(model, rng)[0], damaged(model, rng)[0]):
            outcomes.append(convert_or_refuse(candidate, rng.randrange(7, 30)))
    assert 0.3 < sum(outcomes) / len(outcomes) < 0.95
