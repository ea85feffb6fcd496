"""Small models that would run for ever or fill the memory, and folding, which is always bounded."""

import numpy as np
import pytest
from onnx import helper, numpy_helper

from evaluation.comparing import assert_same, evaluate, parsed
from onnxsmith import LimitError
from onnxsmith._evaluation.bounds import Bounds
from onnxsmith._evaluation.folding import fold_node
from onnxsmith.reference import BoundError, EvaluationError, ReferenceEvaluator
from rules.nodes import floats, one_node

HUGE = 10**6
ROW, IMAGE = np.ones(20_000, np.float32), np.ones((1, 1, 2, 2), np.float32)


def loop(start, step, outputs="y", results="next", count='""'):
    body = f"b (i, go, last) => (on, {results}) {{ on = Identity(go) {step} }}"
    return parsed(f'g () => (y) {{ {start} {outputs} = Loop<body = {body}>({count}, "", first) }}')


def calls(count, body):
    header = '<domain: "f", opset_import: ["" : 21, "f" : 1]>'
    functions = [f"{header} F{index}<g>(x) => (y) {{ {body.format(index + 1)} }}" for index in range(count)]
    text = "g () => (y) { x = Constant<value_int = 1>() y = f.F0<g = e () => () {}>(x) }"
    return parsed(
        "\n".join([text, *functions, f"{header} F{count}<g>(x) => (y) {{ y = Neg(x) }}"]), imports=', "f" : 1'
    )


def sparse_constant():
    values, indices = (numpy_helper.from_array(array) for array in (floats(1), np.array([0])))
    return one_node("Constant", [], {"sparse_value": helper.make_sparse_tensor(values, indices, [HUGE, HUGE])})


ONE, EMPTY = "first = Constant<value_ints = [1]>()", "first = SequenceEmpty()"
LARGE = "s = Constant<value_ints = [100000]>() large = ConstantOfShape(s)"
TOO_LARGE = {
    "a constant": one_node("ConstantOfShape", [[HUGE, HUGE]]),
    "a sparse tensor": sparse_constant(),
    "a range": one_node("Range", [0, HUGE**2, 1]),
    "a broadcast": one_node("Add", [ROW[:, None], ROW]),
    "a product": one_node("MatMul", [ROW[:, None], ROW[None]]),
    "a contraction": one_node("Einsum", [ROW] * 3, {"equation": "i,j,k->ijk"}),
    "a reduction of nothing": one_node("ReduceSum", [np.zeros((HUGE, HUGE, 0), np.float32), [2]]),
    "padding that a stride skips": one_node("Conv", [IMAGE, IMAGE], {"pads": [HUGE] * 4, "strides": [HUGE] * 2}),
    "a resized image": one_node("Resize", [IMAGE, None, floats(1, 1, HUGE, HUGE)]),
    "a doubling tensor": loop(ONE, "next = Concat<axis = 0>(last, last)"),
    "a doubling string": loop('first = Constant<value_string = "a">()', "next = StringConcat(last, last)"),
    "a growing sequence": loop(EMPTY, f"{LARGE} next = SequenceInsert(last, large)"),
    "a scan output": loop(ONE, f"{LARGE} next = Identity(last)", "z, y", "next, large"),
    "a doubling attribute": calls(
        30, "y = f.F{}<g = t () => () {{ a = If<then_branch: graph = @g, else_branch: graph = @g>(x) }}>(x)"
    ),
}
TOO_LONG = {
    "an endless loop": loop(ONE, "next = Identity(last)"),
    "functions that each call the next twice": calls(60, "a = f.F{0}(x) y = f.F{0}(a)"),
    "a pattern": one_node("RegexFullMatch", [np.array(["a" * 60], object)], {"pattern": "(a*)*b"}),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_what_would_fill_the_memory_is_refused(name):
    with pytest.raises(BoundError, match="max_bytes is 1,000,000"):
        evaluate(TOO_LARGE[name], max_bytes=HUGE)


@pytest.mark.parametrize("name", TOO_LONG)
def test_what_would_not_end_is_refused(name):
    with pytest.raises(LimitError, match="max_iterations"):
        evaluate(TOO_LONG[name], max_iterations=200)


def test_a_run_may_reach_its_bounds_and_the_next_starts_afresh():
    model = loop(f"{ONE} n = Constant<value_int = 5>()", "next = Add(last, last)", count="n")
    evaluator = ReferenceEvaluator(model, max_bytes=8, max_iterations=5)
    assert [evaluator.run(None, {})[0].item() for _ in range(2)] == [32, 32]
    with pytest.raises(BoundError):
        evaluate(model, max_iterations=4)


def test_recursion_is_refused_without_any_bound():
    with pytest.raises(LimitError, match="more than 100 deep"):
        evaluate(calls(1, "y = f.F0(x)"))


def fold(text, *inputs, **options):
    return fold_node(parsed(f"g () => () {{ {text} }}").graph.node[0], inputs, {"": 21}, **options)


def test_a_node_folds_with_absent_inputs_and_captured_values():
    assert_same(fold('y = Clip(x, "", m)', floats(1, 5), None, np.float32(2)), [floats(1, 2)])
    branch = "b () => (z) { z = Neg(a) }"
    assert_same(
        fold(f"y = If<then_branch = {branch}, else_branch = {branch}>(c)", np.array(True), captured={"a": ROW}), [-ROW]
    )


def test_only_a_node_that_really_draws_does_not_fold():
    assert_same(fold("y = Dropout(x)", ROW), [ROW])
    for text, inputs in ("y = Dropout(x, r, t)", [ROW, np.float32(0.5), np.array(True)]), ("y = Bernoulli(x)", [ROW]):
        with pytest.raises(EvaluationError, match="random"):
            fold(text, *inputs)


def test_folding_is_bounded_by_default():
    with pytest.raises(EvaluationError, match="max_bytes"):
        fold("y = ConstantOfShape(s)", np.array([HUGE, HUGE]))
    with pytest.raises(EvaluationError, match="max_bytes is 10"):
        fold("y = Neg(x)", ROW, bounds=Bounds(10))
