"""What is valid, and runs, must pass."""

import pytest

import onnxsmith
from checker.samples import branching, calling, parse, plain, sparse, then_branch, weight
from onnxsmith import TensorProto, helper
from onnxsmith.checker import find_problems
from support import operator_cases, real_model
from support.runtime import runtime_session

HABITS = []


def habit(function):
    HABITS.append(function)
    return function


@habit
def the_default_domain_by_its_long_name():
    model = plain()
    model.opset_import[0].domain = model.graph.node[0].domain = "ai.onnx"
    return model


@habit
def repeated_and_unused_imports():
    model = plain()
    for domain, version in (("", 21), ("ai.onnx.ml", 1), ("ai.onnx.training", 1), ("org.pytorch.aten", 1)):
        model.opset_import.add(domain=domain, version=version)
    return model


@habit
def minus_one_for_an_open_dimension():
    return parse("g (float[-1, 2] a, float[5, 2] b) => (float[-1, 2] y) { y = Add(a, b) }")


@habit
def ir_version_3():
    return parse("g (float[2] x, float[2] w = {1, 2}) => (float[2] y) { y = Add(x, w) }", '"": 8', 3)


@habit
def an_experimental_operator_of_an_early_opset():
    return parse("g (float[2] x) => (float[2] y) { y = Affine <alpha = 2.0, beta = 0.0> (x) }", '"": 8', 3)


@habit
def an_empty_auto_pad():
    return parse('g (float[1, 1, 4] x) => (float[1, 1, 4] y) { y = MaxPool <kernel_shape = [1], auto_pad = ""> (x) }')


@habit
def attributes_that_the_specification_leaves_open():
    return parse("g (float[2] x) => (float[2] y) { n = LayerNormalization <own = 1> (x, x) y = Abs <__mark = 1> (n) }")


@habit
def values_that_equal_the_default_left_out():
    model = plain()
    model.graph.node[1].attribute[0].ClearField("f")
    return model


@habit
def optional_inputs_and_outputs_left_empty():
    return parse('g (float[2] x, float top) => (float[2] y) { c = Clip(x, "", top) y, "" = Dropout(c, "") }')


@habit
def outputs_that_are_inputs_weights_or_repeats():
    model = plain()
    model.graph.output.extend([*model.graph.input, *model.graph.output])
    model.graph.output.append(helper.make_tensor_value_info("w", TensorProto.FLOAT, [2]))
    return model


@habit
def value_info_of_values_that_are_gone_or_have_no_type():
    model = plain()
    model.graph.value_info.append(helper.make_tensor_value_info("gone", TensorProto.INT64, [3]))
    model.graph.value_info.add(name="sum")
    return model


@habit
def a_sparse_initializer_used_as_a_dense_one():
    model = plain()
    del model.graph.initializer[:]
    model.graph.sparse_initializer.append(sparse([1], [0], [2], "w"))
    return model


@habit
def names_that_return_in_a_subgraph():
    branch = then_branch(model := branching())
    branch.node[0].name, branch.node[0].output[0] = "choose", "q"
    branch.output[0].name = "q"
    branch.output[0].ClearField("type")
    branch.initializer.append(weight("outer"))
    return model


@habit
def a_loop_body_that_returns_its_input():
    return parse(
        """g (int64 n, float[2] x) => (float[2] y) {
            y = Loop(n, "", x) <body = step (int64 i, bool go, float[2] x) => (bool go, float[2] z) { z = Neg(x) }>
        }"""
    )


@habit
def a_function_with_an_older_opset_and_an_attribute_left_out():
    model = calling()
    model.functions[0].opset_import[0].version = 13
    del model.graph.node[0].attribute[:]
    return model


@habit
def a_model_that_imports_only_its_functions():
    model = calling()
    del model.opset_import[0]
    return model


@habit
def operators_of_onnxruntime():
    return parse("g (float[2] x) => (float[2] y) { y = com.microsoft.Gelu(x) }", '"": 21, "com.microsoft": 1')


@pytest.mark.parametrize("make", HABITS)
def test_habits_of_exporters_load_in_onnxruntime_and_pass(make):
    runtime_session(model := make(), optimize="none")
    assert find_problems(model) == find_problems(model, full_check=True) == []


def test_unknown_domains_and_models_older_than_opsets_pass():
    unknown = parse("g (float x) => (int64 y) { a = own.Op <k = 1> (x) y = Abs(a) }", '"": 21, "own": 7')
    before_opsets = parse("g (float x) => (float y) { y = Relu(x) }", "", 2)
    assert find_problems(unknown, full_check=True) == find_problems(before_opsets, full_check=True) == []


def test_every_operator_model_passes_in_full():
    cases = operator_cases()
    assert len(cases) == 2228
    assert [(case.name, problem) for case in cases for problem in find_problems(case.model, full_check=True)] == []


@pytest.mark.models
@pytest.mark.parametrize("name", ["minilm", "piper", "kokoro", "john"])
def test_real_models_pass_in_full(name):
    assert find_problems(real_model(name)) == find_problems(real_model(name), full_check=True) == []


@pytest.mark.models
@pytest.mark.heavy
@pytest.mark.parametrize("name", ["minilm", "piper"])
def test_optimised_models_pass_but_for_an_operator_that_their_opset_lacks(name, tmp_path):
    runtime_session(real_model(name), save_to=(path := str(tmp_path / "optimised.onnx")))
    assert any(node.domain == "com.microsoft" for node in onnxsmith.load(path).graph.node)
    # It puts LayerNormalization into minilm's opset 11, which does not have it. onnx refuses that too.
    found = {(problem.code, problem.place.op_type) for problem in find_problems(path, full_check=True)}
    assert found == ({("operator-not-registered", "LayerNormalization")} if name == "minilm" else set())


@pytest.mark.models
@pytest.mark.heavy
def test_a_model_that_onnxruntime_quantised_passes(tmp_path):
    from onnxruntime.quantization import quantize_dynamic

    onnxsmith.save(onnxsmith.load(real_model("minilm")), source := tmp_path / "float.onnx")
    quantize_dynamic(source, path := tmp_path / "quantised.onnx")
    assert any(node.op_type == "MatMulInteger" for node in onnxsmith.load(path).graph.node)
    assert find_problems(path, full_check=True) == []
