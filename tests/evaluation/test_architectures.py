"""Real exports give onnxruntime's results."""

from functools import partial

import numpy as np
import pytest

from evaluation.comparing import assert_same, evaluate
from onnxsmith import load
from onnxsmith.reference import ReferenceEvaluator
from support import real_model
from support.architectures import EXPORTS, exported, feeds
from support.runtime import runtime_session
from support.ties import unless_at_a_tie


@pytest.mark.heavy
@pytest.mark.parametrize(("name", "variant"), [export for export in EXPORTS if export[1] != "optimized"])
def test_an_export_with_standard_operators_gives_onnxruntime_s_results(name, variant):
    path = exported(name, variant)
    session = runtime_session(str(path), optimize="none")
    model, evaluator = load(path), ReferenceEvaluator(path)
    for inputs in feeds(name):
        all_values = partial(evaluator.run, None, inputs, intermediate=True)
        with unless_at_a_tie(model, inputs, all_values, 1e-3, 1e-4):
            assert_same(evaluate(path, inputs), session.run(None, inputs), 1e-3, 1e-4)


@pytest.mark.models
def test_minilm_gives_onnxruntime_s_results():
    ids = np.random.default_rng(0).integers(1000, 20000, (2, 24))
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    path = real_model("minilm")
    assert_same(evaluate(path, inputs), runtime_session(str(path)).run(None, inputs), 1e-3, 1e-4)
