import random

import pytest

from onnxsmith.shape_inference import InferenceError
from rules.mutations import mutated
from rules.nodes import infer, one_node, spell
from rules.samples import SAMPLES


def model_of(sample, version):
    options = {"outputs": len(sample.expected), "opset": version, "domain": sample.domain}
    return one_node(sample.op_type, sample.inputs, sample.attributes, **options)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.op_type)
def test_each_version_gives_the_expected_types(sample):
    for version in sample.versions:
        found = [spell(output) for output in infer(model_of(sample, version))]
        assert found == sample.expected, version


def test_an_odd_node_is_inferred_or_refused_and_never_crashes_its_rule():
    rng = random.Random(0)
    outcomes = []
    for sample in SAMPLES:
        model = model_of(sample, sample.versions[-1])
        for _ in range(8):
            try:
                outcomes.append(bool(infer(mutated(mutated(model, rng), rng))))
            except InferenceError:
                outcomes.append(False)
    assert 0.2 < sum(outcomes) / len(outcomes) < 0.8
