"""The edits on the operators' test models, damaged."""

import random

import pytest

from edits.editing import assert_edits_are_safe
from support import operator_cases
from support.damage import damaged, variant


@pytest.mark.parametrize("count", [100, pytest.param(3000, marks=pytest.mark.heavy)])
def test_damaged_models_get_only_documented_errors(count):
    rng = random.Random(count)
    cases = [case for case in operator_cases() if case.model.ByteSize() < 3000]
    for case in rng.choices(cases, k=count):
        assert_edits_are_safe(model := variant(case, rng))
        assert_edits_are_safe(damaged(model, rng)[0])
