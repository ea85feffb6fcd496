"""`tools.replace_constants`."""

import numpy as np
import onnx
import pytest
from onnx.tools import replace_constants as theirs

from onnxsmith import checker, parser
from onnxsmith.tools.replace_constants import replace_initializer_by_constant_of_shape as replace
from support.runtime import runtime_outputs

EVERYWHERE = """
g (bool c) => (float[2, 2] w, float[3] small, float16[4] half, int64[4] listed, float[4] chosen, float[4] called)
    <float[2, 2] w = {1, 2, 3, 4}, float[3] small = {1, 2, 3}, int64[1] w__SHAPE = {9}> {
    half = Constant<value = float16[4] {0, 0, 0, 0}>()
    listed = Constant<value_ints = [5, 6, 7, 8]>()
    chosen = If<then_branch = a () => (float[4] u) <float[4] v = {1, 2, 3, 4}> { u = Neg(v) },
                else_branch = b () => (float[4] t) { t = Constant<value_floats = [1., 2., 3., 4.]>() }>(c)
    called = local.F()
}
<domain: "local", opset_import: ["" : 18]> F () => (k) { k = Constant<value = float[4] {1, 2, 3, 4}>() }
"""
WEIGHTED = "g (float[2, 2] x, float[2, 2] w = {1, 2, 3, 4}) => (float[2, 2] y) { y = MatMul(x, w) }"
ONES = {"x": np.ones((2, 2), np.float32)}


def model_of(graph, ir_version=10, opset=18):
    return parser.parse_model(f'<ir_version: {ir_version}, opset_import: ["" : {opset}, "local" : 1]> {graph}')


def results(model, feeds):
    checker.check_model(model, full_check=True)
    return [array.ravel().tolist() for array in runtime_outputs(model, feeds, optimize="none")]


def test_large_constants_are_replaced_wherever_they_stand():
    model = model_of(EVERYWHERE)
    replaced = replace(model, 3, value_constant_of_shape=2)
    assert results(replaced, {"c": np.array(True)}) == [[2] * 4, [1, 2, 3], [2] * 4, [2] * 4, [-2] * 4, [2] * 4]
    assert results(replaced, {"c": np.array(False)})[4] == [2] * 4
    assert model == model_of(EVERYWHERE)


@pytest.mark.parametrize("twice", [False, True])
def test_use_range_gives_rising_values(twice):
    model, rising = model_of(EVERYWHERE), [0, 0.25, 0.5, 0.75]
    replaced = replace(replace(model, 3) if twice else model, 3, use_range=True)
    assert results(replaced, {"c": np.array(False)}) == [rising, [1, 2, 3], rising, [0] * 4, rising, rising]


@pytest.mark.parametrize(("ir_version", "opset", "use_range"), [(3, 9, False), (10, 18, False), (10, 18, True)])
def test_the_result_computes_what_that_of_onnx_does(ir_version, opset, use_range):
    model = model_of(WEIGHTED, ir_version, opset)
    expected = theirs.replace_initializer_by_constant_of_shape(
        onnx.load_from_string(model.SerializeToString()), 3, use_range=use_range
    )
    replaced = replace(model, 3, use_range=use_range)
    assert results(replaced, ONES) == results(expected, ONES)
    assert [value.name for value in replaced.graph.input] == ["x"]


def test_a_graph_and_a_function_are_taken_alone():
    model = model_of(EVERYWHERE)
    whole = replace(model, 3)
    assert (replace(model.graph, 3), replace(model.functions[0], 3)) == (whole.graph, whole.functions[0])


def test_what_is_not_replaced_is_kept():
    model = model_of(
        'g () => (string[4] s, float[4] w) <string[4] s = {"a", "b", "c", "d"}, float[4] w = {1, 2, 3, 4}> {}'
    )
    model.training_info.add().update_binding.add(key="w", value="next")
    model.graph.metadata_props.add(key="k", value="v")
    assert replace(model, 3) == model


@pytest.mark.parametrize(("opset", "use_range", "needed"), [(8, False, "ConstantOfShape"), (10, True, "Range")])
def test_an_opset_without_the_operator_is_refused(opset, use_range, needed):
    with pytest.raises(RuntimeError, match=f"need {needed}"):
        replace(model_of(WEIGHTED, 4, opset), 3, use_range=use_range)


def test_a_message_of_onnx_gives_one_of_ours():
    model = model_of(EVERYWHERE)
    assert replace(onnx.load_from_string(model.SerializeToString()), 3) == replace(model, 3)


def test_rising_values_fill_an_empty_shape():
    model = model_of("g (int64[2] shape) => (float[?, ?] y) { y = ConstantOfShape(shape) }")
    [result] = runtime_outputs(replace(model, use_range=True), {"shape": np.array([3, 0])})
    assert result.shape == (3, 0)


def test_constants_of_one_name_do_not_become_nodes_of_one_name():
    nodes = " ".join(f"[{name}] {y} = Constant<value_floats = [1., 2.]>()" for name, y in ("ta", "tb", "uc"))
    replaced = replace(model_of(f"g () => (float[2] a, float[2] b, float[2] c) {{ {nodes} }}"), 1)
    assert results(replaced, {}) == [[0.5, 0.5]] * 3
    assert [node.name for node in replaced.graph.node if node.name] == ["u"]


def test_a_fill_of_no_known_type_stays():
    model = model_of("g (int64[2] shape) => (float[?, ?] y) { y = ConstantOfShape<value = 1>(shape) }")
    assert replace(model) == model
