"""Real exports and public models give in onnxruntime after a conversion what they gave before."""

import numpy as np
import pytest

import onnxsmith
from conversion.oracles import assert_same, check_like, opset_of
from onnxsmith.version_converter import convert_version
from support import real_model
from support.architectures import EXPORTS, exported, feeds
from support.runtime import runtime_session


@pytest.mark.heavy
@pytest.mark.parametrize(("name", "variant"), EXPORTS)
def test_an_export_converts_down_and_up(name, variant):
    model = onnxsmith.load(exported(name, variant))
    session = runtime_session(model, optimize="none")
    runs = [(given, session.run(None, given)) for given in feeds(name)]
    for target in {21, 17, 13, 11} - {opset_of(model)}:
        converted = convert_version(model, target)
        check_like(converted, model)
        session = runtime_session(converted, optimize="none")
        for given, expected in runs:
            assert_same(session.run(None, given), expected, 1e-3, 1e-4)


@pytest.mark.models
@pytest.mark.parametrize("target", [10, 21])
def test_minilm_converts(target):
    model = onnxsmith.load(real_model("minilm"))
    ids = np.arange(14).reshape(2, 7) + 1000
    given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    converted, expected = (runtime_session(each).run(None, given) for each in (convert_version(model, target), model))
    assert_same(converted, expected, 1e-3, 1e-4)
