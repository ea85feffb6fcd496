"""A model of one node gets from its template what the whole pass gives it."""

import random

import pytest

from inference.shapes import spell
from onnxsmith import ModelProto, parser, shape_inference
from onnxsmith._inference.one_node_models import annotated_by_template
from support import operator_cases
from support.damage import damaged

NAMES = ["N", "M", "N", "unk__0", "2*N", "a-b"]


def undeclared(case, rng):
    """The case without its outputs' types, and with names for some of its inputs' sizes."""
    model = ModelProto.FromString(case.model.SerializeToString())
    for value in model.graph.output:
        value.ClearField("type")
    names = {}
    for value in model.graph.input:
        for dim in value.type.tensor_type.shape.dim:
            if (name := names.setdefault(dim.dim_value, rng.choice([*NAMES, *[None] * 4]))) and rng.random() < 0.9:
                dim.dim_param = name
    return model


@pytest.mark.parametrize("rounds", [2, pytest.param(40, marks=pytest.mark.heavy)])
def test_the_template_gives_what_the_pass_does(rounds):
    rng, compared = random.Random(0), 0
    cases = [case for case in operator_cases() if len(case.model.graph.node) == 1 and case.model.ByteSize() < 5000]
    for turn in range(rounds):
        for case in cases:
            model = undeclared(case, rng)
            model = damaged(model, rng)[0] if turn % 2 else model
            if (quick := annotated_by_template(model)) is not None:
                shape_inference.infer_shapes_in_place(model, check_type=True, strict_mode=True)
                assert quick == model, case.name
                compared += 1
    assert compared > 400 * rounds


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        ("(float[N, 3] a) => (y) { y = Transpose(a) }", "float[3,N]"),
        ("(float[?, 3] a) => (y) { y = Transpose(a) }", "float[3,unk__0]"),
        ("(float[N, 3] a) => (y) { y = Flatten<axis = 0>(a) }", "float[1,3*N]"),
        ("(float[N, 3] a) => (float[3, batch] y) { y = Transpose(a) }", "float[3,batch]"),
    ],
)
def test_the_argument_stays_as_it_is(graph, expected):
    text = f'<ir_version: 10, opset_import: ["": 21]> g {graph}'
    inferred = shape_inference.infer_shapes(model := parser.parse_model(text))
    assert spell(inferred.graph.output[0].type) == expected
    assert model == parser.parse_model(text)
