import pytest

from rules.nodes import infer, one_node, spell
from rules.samples import SAMPLES


def model_of(sample, version, inputs):
    outputs = len(sample.expected)
    return one_node(sample.op_type, inputs, sample.attributes, outputs=outputs, opset=version, domain=sample.domain)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.op_type)
def test_each_version_gives_the_expected_types(sample):
    for version in sample.versions:
        found = [spell(output) for output in infer(model_of(sample, version, sample.inputs))]
        assert found == sample.expected, version
