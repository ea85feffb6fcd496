"""`prune` removes only what no output needs, and `sort` moves only what is out of order."""

import random

import numpy as np
import pytest

import onnxsmith
from graph_tools.running import X, add_sparse, function, names, nested_ifs, operators, parse, run, theirs
from onnxsmith._rewriting.edits.pruning import remove_unused_values
from onnxsmith.edit import prune, sort

WASTEFUL = """
    g (float[3] x, bool c, float[3] spare, float[3] tuned) => (float[3] y)
    <float[3] w = {1, 2, 3}, float[3] dead_w = {4, 5, 6}, float[3] tuned = {0, 0, 0}, float[3] dead, float[3] a> {
        a = local.Used(x)
        dead = local.Unused(dead_w)
        only_for_dead = Neg(x)
        y = If(c) <
            then_branch = t () => (float[3] p) { q = Abs(only_for_dead)  p = Add(a, w) },
            else_branch = e () => (float[3] r) <float[1] inner_w = {1}> { r = Neg(x) }>
    }"""
FUNCTIONS = function("Used (i) => (o) { o = Relu(i)  n = local.Unused(i) }") + function(
    "Unused (i) => (o) {o = Exp(i)}"
)


@pytest.mark.parametrize("convert", [lambda model: model, theirs])
def test_prune_reaches_into_branches_and_functions(convert):
    model = parse(WASTEFUL + FUNCTIONS)
    model.opset_import.add(domain="ai.onnx.ml", version=3)
    add_sparse(model.graph, "sparse")
    expected = run(model, x=X, c=True, spare=X)
    prune(model := convert(model))
    assert operators(model.graph) == ["Used", "If"]
    assert [operators(each.g) for each in model.graph.node[1].attribute] == [["Add"], ["Neg"]]
    assert not model.graph.node[1].attribute[1].g.initializer
    assert not model.graph.sparse_initializer
    assert names(model.graph.initializer) == ["w", "tuned"]
    assert names(model.graph.input) == ["x", "c", "spare", "tuned"]
    assert "dead" not in names(model.graph.value_info)
    assert [(each.name, operators(each), len(each.opset_import)) for each in model.functions] == [("Used", ["Relu"], 1)]
    assert [each.domain for each in model.opset_import] == ["", "local"]
    assert run(model, x=X, c=True, spare=X) == expected


def test_only_the_named_values_go_if_names_are_given():
    model = parse(WASTEFUL + FUNCTIONS)
    remove_unused_values(model, only={"inner_w", "w", "dead_w", "q"})
    assert operators(model.graph) == ["Used", "Unused", "Neg", "If"]
    assert names(model.graph.initializer) == ["w", "dead_w", "tuned"]
    then, otherwise = (each.g for each in model.graph.node[3].attribute)
    assert (operators(then), len(otherwise.initializer)) == (["Add"], 0)


def test_before_ir_4_a_weight_takes_its_input_along():
    model = parse("g (float[3] x, float[1] w) => (float[3] y) <float[1] w = {1}> { y = Neg(x) }", 8, 3)
    prune(model)
    assert (names(model.graph.input), len(model.graph.initializer)) == (["x"], 0)


def test_prune_keeps_what_training_and_annotations_use():
    model = parse("""g (float[3] x) => (float[3] y) <float s = {1}, float t = {1}, float rate = {1}> {
        y = Neg(x)  loss = Abs(x)  dead = Exp(x) }""")
    for value, scale in ("y", "s"), ("dead", "t"):
        model.graph.quantization_annotation.add(tensor_name=value).quant_parameter_tensor_names.add(value=scale)
    info = model.training_info.add()
    info.algorithm.node.add(op_type="Neg", input=["loss"], output=["step"])
    info.update_binding.add(key="rate", value="step")
    prune(model)
    assert (operators(model.graph), names(model.graph.initializer)) == (["Neg", "Abs"], ["s", "rate"])
    assert len(model.graph.quantization_annotation) == 1


def test_messages_that_stay_are_not_copied():
    model = parse(WASTEFUL + FUNCTIONS)
    weight = model.graph.initializer[2]
    prune(model)
    weight.doc_string = "still mine"
    assert model.graph.initializer[1].doc_string == "still mine"


@pytest.mark.parametrize("seed", range(5))
def test_sort_orders_graphs_branches_and_functions(seed):
    model = parse(
        """g (float[3] x, bool c) => (float[3] y) { a = local.F(x)  b = Neg(a)  z = If(c) <
            then_branch = t () => (float[3] q) { p = Abs(b)  q = Add(p, a) },
            else_branch = e () => (float[3] r) { r = Neg(x) }>  y = Exp(z) }"""
        + function("F (i) => (o) { m = Relu(i)  n = Neg(m)  o = Exp(n) }")
    )
    before, rng = model.SerializeToString(), random.Random(seed)
    for body in model.graph.node[2].attribute[0].g, model.graph, model.functions[0]:
        body.node.sort(key=lambda _: rng.random())
    sort(model)
    assert model.SerializeToString() == before


def test_sort_moves_only_what_is_late():
    model = parse("g (float x) => (float a) { a = Neg(x)  b = Abs(d)  c = Exp(x)  d = Cos(x)  e = Sin(x) }")
    sort(model)
    assert [node.output[0] for node in model.graph.node] == list("adbce")


def test_sort_takes_a_long_chain_backwards():
    model = onnxsmith.ModelProto()
    for index in reversed(range(5000)):
        model.graph.node.add(op_type="Neg", input=[f"v{index}"], output=[f"v{index + 1}"])
    sort(model)
    assert np.all(np.diff([int(node.output[0][1:]) for node in model.graph.node]) == 1)


def test_sort_names_a_cycle_and_changes_nothing():
    model = parse(
        "g (float x) => (float y) { y = Neg(a)  a = local.F(x) }"
        + function("F (i) => (o) { o = Neg(m)  m = Add(i, n)  [back] n = Abs(m) }")
    )
    before = model.SerializeToString()
    with pytest.raises(ValueError, match=r"the Add node that gives 'm' needs node 'back' \(Abs\), which needs the Add"):
        sort(model)
    assert model.SerializeToString() == before


@pytest.mark.parametrize("edit", [prune, sort])
def test_nesting_past_the_limit_is_refused(edit):
    with pytest.raises(onnxsmith.LimitError):
        edit(nested_ifs(200))
