"""What departs from the specification, but passes onnx's checker and runs in onnxruntime, is a warning."""

import numpy as np
import pytest
from onnxruntime import OrtValue

from checker.oracles import onnx_refusal, runtime_refusal
from checker.samples import branching, calling, parse, plain, then_branch
from onnxsmith import TensorProto, helper
from onnxsmith._checker.api import check_strictly
from onnxsmith._checker.departures import Departures
from onnxsmith.checker import ValidationError, check_model, find_problems, find_warnings
from onnxsmith_generated.departures import DEPARTURES
from support import ROOT
from support.runtime import runtime_session

CHOICE, DECLARATION = "attribute-value-not-allowed", "declaration-mismatch"


def vector(nodes, opset=21, stored=""):
    return parse(f"g (float[2] x) => (float[N] y) <{stored}> {{ {nodes} }}", f'"": {opset}')


def loss(op_type):
    nodes = f'y = {op_type} <reduction = "avg"> (x, t)'
    return parse(f"g (float[1, 2] x) => (float y) <int64[1] t = {{1}}> {{ {nodes} }}")


def loop(inputs):
    body = f"step (int64 i, bool go, {inputs}) => (bool on, float[2] z) {{ on = Identity(go) z = Neg(w) }}"
    return vector(f'y = Loop(n, "", x) <body = {body}>', stored="int64 n = {2}")


def changed(model, change):
    change(model)
    return model


def declare(graph, name, dtype):
    graph.value_info.append(helper.make_tensor_value_info(name, dtype, None))


def add_uncalled(model):
    model.functions.append(model.functions[0])
    model.functions[1].name = "Spare"
    model.functions[1].node.extend([helper.make_node("Shape", ["a"], ["s"]), helper.make_node("Not", ["s"], ["n"])])


RESIZE = 'y = Resize <{}> (x, "", s)'
WARNED = {
    "constants with one name": (
        "node-name-duplicate",
        vector("[c] a = Constant <value_float = 1.0> () [c] b = Constant <value_float = 2.0> () [c] y = Sum(x, a, b)"),
    ),
    "a mode that Resize has dropped": (
        CHOICE,
        vector(RESIZE.format('coordinate_transformation_mode = "tf_half_pixel_for_nn"'), 15, "float[1] s = {2}"),
    ),
    "a mode that Pad has later": (CHOICE, vector('y = Pad <mode = "wrap"> (x, p)', 18, "int64[2] p = {1, 1}")),
    "a reduction that ScatterElements has later": (
        CHOICE,
        vector('y = ScatterElements <reduction = "max"> (x, i, x)', 16, "int64[2] i = {0, 0}"),
    ),
    "an empty nearest_mode": (CHOICE, vector(RESIZE.format('nearest_mode = ""'), 19, "float[1] s = {2}")),
    "an unknown reduction of ScatterND": (
        CHOICE,
        vector('y = ScatterND <reduction = "avg"> (x, i, x)', 18, "int64[2, 1] i = {0, 1}"),
    ),
    "an unknown reduction of a likelihood": (CHOICE, loss("NegativeLogLikelihoodLoss")),
    "an unknown reduction of a cross entropy": (CHOICE, loss("SoftmaxCrossEntropyLoss")),
    "a type that Cast gives later": (
        "type-mismatch",
        parse("g (float[2] x) => (bfloat16[2] y) { y = Cast <to = 16> (x) }", '"": 9'),
    ),
    "an int64 constant before opset 9": (
        "type-mismatch",
        vector("s = Constant <value = int64[1] {2}> () y = Reshape(x, s)", 8),
    ),
    "a string constant before opset 9": (
        "type-mismatch",
        parse('g () => (string[1] y) { y = Constant <value = string[1] {"a"}> () }', '"": 7'),
    ),
    "a reference in the main graph": (
        "attribute-reference-invalid",
        changed(plain(), lambda m: setattr(m.graph.node[1].attribute[0], "ref_attr_name", "k")),
    ),
    "an undefined type for an input": ("data-type-invalid", changed(plain(), lambda m: declare(m.graph, "x", 0))),
    "training info": (
        "training-info-invalid",
        changed(plain(), lambda m: m.training_info.add().update_binding.add(key="a", value="b")),
    ),
    "a device configuration": (
        "device-configuration-invalid",
        changed(plain(), lambda m: m.configuration.add(name="none", num_devices=0)),
    ),
    "types in a function that nothing calls": ("type-mismatch", changed(calling(), add_uncalled)),
}
WARNED_UNLESS_IN_FULL = {
    "a constant of another type": (DECLARATION, vector("y = Constant <value = int32[2] {1, 2}> ()")),
    "an initializer of another type": (DECLARATION, vector("", stored="int32[2] y = {1, 2}")),
    "value_info against an input": (DECLARATION, changed(plain(), lambda m: declare(m.graph, "x", TensorProto.INT8))),
    "value_info against an output": (DECLARATION, changed(plain(), lambda m: declare(m.graph, "y", TensorProto.INT8))),
    "value_info of an unused outer value": (
        DECLARATION,
        changed(branching(), lambda m: declare(then_branch(m), "c", TensorProto.INT8)),
    ),
    "a body's extra input with an initializer": (
        "subgraph-input-has-initializer",
        loop("float[2] v, float[2] w = {1, 2}"),
    ),
}
REFUSED = {
    "two other nodes beside a constant": (
        "node-name-duplicate",
        vector("[c] a = Constant <value_float = 1.0> () [c] b = Abs(a) [c] y = Add(x, b)"),
    ),
    "a mode that no version has": (CHOICE, vector('y = Pad <mode = "warp"> (x, p)', 18, "int64[2] p = {1, 1}")),
    "a computed output of another type": (DECLARATION, vector("y = Shape(x)")),
    "value_info of a computed value": (DECLARATION, changed(plain(), lambda m: declare(m.graph, "sum", 3))),
    "a body's fed input with an initializer": ("subgraph-input-has-initializer", loop("float[2] w = {1, 2}")),
}


@pytest.mark.parametrize("name", WARNED | WARNED_UNLESS_IN_FULL)
def test_a_departure_that_runs_is_a_warning(name):
    code, model = (WARNED | WARNED_UNLESS_IN_FULL)[name]
    assert onnx_refusal(model) is None
    session = runtime_session(model, optimize="none")
    ones = {each.name: np.ones(each.shape, bool if "bool" in each.type else "f") for each in session.get_inputs()}
    session.run_with_ort_values(None, {name: OrtValue.ortvalue_from_numpy(array) for name, array in ones.items()})
    check_model(model)
    assert {warning.code for warning in find_warnings(model)} == {code}
    assert {problem.code for problem in find_problems(model, full_check=True)} == (set() if name in WARNED else {code})
    with pytest.raises(ValidationError):
        check_strictly(model)


@pytest.mark.parametrize("name", REFUSED)
def test_a_like_fault_that_onnxruntime_refuses_is_an_error(name):
    code, model = REFUSED[name]
    assert runtime_refusal(model)
    assert [problem.code for problem in find_problems(model)] == [code]


def test_corrupt_data_is_an_error_where_runtimes_do_not_look():
    model = plain()
    model.training_info.add().algorithm.name = "step"
    model.training_info[0].algorithm.initializer.add(name="t", data_type=TensorProto.FLOAT, raw_data=b"abc")
    assert [problem.code for problem in find_problems(model)] == ["tensor-data-invalid"]


def test_the_table_names_only_tests_and_codes_that_exist():
    manual = (ROOT / "docs/checker.md").read_text(encoding="utf-8")
    for departure in DEPARTURES:
        assert not departure.when or hasattr(Departures, departure.when)
        assert all(f"`{code}`" in manual for code in (*departure.codes, *departure.excluded_codes))
