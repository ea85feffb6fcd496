"""Sizes that follow from earlier nodes, from arithmetic on floats and truth values, and from sequences."""

import itertools

import numpy as np
import pytest

from inference.shapes import STRICT, assert_true_of, dims_of, infer, is_named, parse, types_in
from onnxsmith import checker, helper, shape_inference
from onnxsmith._inference import engine
from support.runtime import value_session

NUMBERS = ", ".join(f"int64[1] {name} = {{{value}}}" for name, value in {
    "zero": 0, "one": 1, "two": 2, "eight": 8, "minus": -1, "c199": 199, "c200": 200, "c399": 399, "far": 2**63 - 1
}.items())  # fmt: skip
CONVOLUTION = """
    front = Concat<axis = 0>(one, one) line = Concat<axis = 0>(front, s) image = ConstantOfShape(line)
    shape = Concat<axis = 0>(front, one) w = ConstantOfShape(shape) c = Conv(image, w)"""
STRIDED = "less = Sub(s, one) part = Div(less, eight) n = Add(part, one) y = ConstantOfShape(n)"


def graph(nodes):
    return f"g (float[S] x) => (y) <{NUMBERS}> {{ s = Shape(x) {nodes} }}"


def checked_size(nodes, sizes=(0, 1, 2, 3, 9, 17), *, refused=()):
    """The length of `y`, after every dimension has been compared with onnxruntime's at each size."""
    model = parse(graph(nodes))
    inferred, run = shape_inference.infer_shapes(model, **STRICT).graph, value_session(model)
    for size in sizes:
        feeds = {"x": np.ones(size, np.float32)}
        if size in refused:
            with pytest.raises(Exception, match="ONNXRuntimeError"):
                run(feeds)
        else:
            assert_true_of(inferred, run(feeds) | feeds)
    (length,) = dims_of(inferred.output[0].type.tensor_type)
    assert is_named([length], "S")
    return length


@pytest.mark.parametrize("nodes", [f"{CONVOLUTION} {STRIDED}", f"{STRIDED} {CONVOLUTION}"])
def test_a_convolution_shows_that_its_input_is_not_empty(nodes):
    assert checked_size(nodes, refused=[0]) == "(S + 7)//8"


def test_what_one_model_shows_does_not_hold_of_the_next():
    assert checked_size(f"{CONVOLUTION} {STRIDED}", [1]) != checked_size(STRIDED)


@pytest.mark.parametrize(
    "holder",
    [
        "r = If(flag) <then_branch = a () => (float[] inner_y) {{ {} }}, else_branch = b () => (e) {{ e = Neg(x) }}>",
        "r = Loop(one, flag, x) <body = a (int64 i, bool[1] go, old) => (on, inner_y) {{ on = Identity(go) {} }}>",
    ],
)
def test_what_a_subgraph_shows_holds_only_inside_it(holder):
    inner = "l = Sub(s, one) p = Div(l, eight) m = Add(p, one) inner_y = ConstantOfShape(m)"
    nodes = f"flag = Greater(s, two) {holder.format(f'{CONVOLUTION} {inner}')} {STRIDED}"
    assert checked_size(nodes) == checked_size(STRIDED)
    inferred = shape_inference.infer_shapes(parse(graph(nodes)))
    assert types_in(inferred.graph.node[2].attribute[0].g)["inner_y"] == "float[(S + 7)//8]"


def test_a_slice_of_a_table_of_positions_that_is_added_shows_that_the_table_is_long_enough():
    nodes = "table = ConstantOfShape(eight) y = Slice(table, zero, s)"
    assert checked_size(nodes) == "min(8, S)"
    assert checked_size(f"{nodes} sum = Add(x, y)", refused=[9, 17]) == "S"


@pytest.mark.parametrize(
    ("nodes", "length"),
    [
        ("end = Sub(s, one) y = Slice(x, zero, end)", "max(0, S - 1)"),
        ("start = Neg(s) y = Slice(x, start, far)", "S"),
        ("f = Cast<to = 1>(s) by = Constant<value_float = 4.0>() q = Div(f, by) r = Ceil(q) {size}", "(S + 3)//4"),
        ("f = Cast<to = 1>(s) by = Constant<value_float = 3.0>() q = Div(f, by) r = Floor(q) {size}", "S//3"),
        ("f = Cast<to = 1>(s) by = Constant<value_float = 1.5>() r = Mul(f, by) {size}", "S + S//2"),
        ("f = Constant<value_floats = [16.0]>() by = Constant<value_float = 0.5>() r = Pow(f, by) {size}", 4),
        ("f = Constant<value_floats = [16.0]>() r = Sqrt(f) {size}", 4),
        ("r = Pow(s, two) {size}", "S*S"),
    ],
)
def test_a_computed_size_has_its_short_form(nodes, length):
    assert checked_size(nodes.format(size="n = Cast<to = 7>(r) y = ConstantOfShape(n)")) == length


def test_a_rounded_quotient_is_not_multiplied_back():
    nodes = """f = Cast<to = 1>(s) by = Constant<value_float = 41.0>() q = Div(f, by) r = Mul(q, by)
        n = Cast<to = 7>(r) y = ConstantOfShape(n)"""
    assert value_session(parse(graph(nodes)))({"x": np.ones(1, np.float32)})["y"].shape == (0,)
    assert infer(graph(nodes))["y"] == "float[unk__0]"


def test_a_slice_whose_start_changes_sign_is_right_on_both_sides():
    nodes = "table = ConstantOfShape(c399) start = Sub(c200, s) end = Add(c199, s) y = Slice(table, start, end)"
    checked_size(nodes, (0, 1, 7, 199, 200, 201, 300, 598, 599, 700))


def test_a_roll_keeps_the_length():
    nodes = """shift = Mod(two, s) cut = Neg(shift) tail = Slice(x, cut, far) head = Slice(x, zero, cut)
        y = Concat<axis = 0>(tail, head)"""
    assert checked_size(nodes, (1, 2, 3, 9)) == "S"


def test_a_size_that_may_be_minus_one_is_followed_through_where():
    checked_size("""size = Sub(s, one) keeps = Equal(size, minus) n = Where(keeps, one, size)
        single = ConstantOfShape(one) y = Expand(single, n)""")


def test_a_branch_on_a_symbolic_condition_takes_neither_for_granted():
    branches = "then_branch = a () => (p) { p = Neg(x) }, else_branch = b () => (q) { q = ConstantOfShape(two) }"
    assert infer(graph(f"flag = Greater(s, two) y = If(flag) <{branches}>"))["y"] == "float[unk__0]"


FILLED = """g (float[T, N] x) => (y) <int64 first = {{0}}, bool go = {{1}}> {{
    shape = Shape(x) trips = Gather(shape, first) empty = SequenceEmpty()
    rows = Loop(trips, go, empty) <body = b (int64 i, bool on, seq(float[]) old) => (bool still, seq(float[]) new) {{
        still = Identity(on) row = Gather(x, i) {}
    }}>
    y = ConcatFromSequence<axis = 0, new_axis = {}>(rows)
}}"""


@pytest.mark.parametrize(
    ("body", "stacks", "expected"),
    [
        ("new = SequenceInsert(old, row)", 1, "float[T,N]"),
        ("new = SequenceInsert(old, row)", 0, "float[N*T]"),
        ("more = SequenceInsert(old, row) new = SequenceInsert(more, row)", 1, "float[2*T,N]"),
        ("new = SequenceConstruct(row)", 1, "float[unk__0,N]"),
        ("part = Range(first, i, trips) f = Cast<to = 1>(part) new = SequenceInsert(old, f)", 0, "float[unk__0]"),
    ],
)
def test_a_sequence_that_a_loop_fills_has_a_length(body, stacks, expected):
    text = FILLED.format(body, stacks)
    assert infer(text)["y"] == expected
    graph, run = shape_inference.infer_shapes(parse(text)).graph, value_session(parse(text))
    for shape in ((1, 3), (4, 2), (2, 0)):
        feeds = {"x": np.ones(shape, np.float32)}
        assert_true_of(graph, {"y": run(feeds)["y"]} | feeds)


@pytest.mark.parametrize(
    ("nodes", "length"),
    [
        ("parts = SplitToSequence(x)", "S"),
        ("by = Squeeze(two) parts = SplitToSequence(x, by)", "(S + 1)//2"),
        ("three = SequenceConstruct(x, x, x) parts = SequenceErase(three)", 2),
    ],
)
def test_the_length_of_a_sequence_is_a_size(nodes, length):
    model = parse(graph(f"{nodes} count = SequenceLength(parts) n = Unsqueeze(count, zero) y = ConstantOfShape(n)"))
    assert types_in(shape_inference.infer_shapes(model).graph)["y"] == f"float[{length}]"
    assert value_session(model)({"x": np.ones(5, np.float32)})["y"].shape == (eval(str(length), {"S": 5}),)


def test_nodes_in_any_order_are_all_inferred_and_stay_where_they_are():
    nodes = [
        "t = Concat<axis = 0>(x, x)",
        "u = If(flag) <then_branch = a () => (p) { p = Neg(q) q = Abs(t) }, else_branch = b () => (t) {}>",
        "y = Relu(u)",
    ]
    for order in itertools.permutations(nodes):
        model = parse(f"g (float[N] x, bool flag) => (float[?] y) {{ {' '.join(order)} }}")
        inferred = shape_inference.infer_shapes(model, **STRICT)
        assert [types_in(inferred.graph)[name] for name in "tuy"] == ["float[2*N]"] * 3
        assert [node.op_type for node in inferred.graph.node] == [node.op_type for node in model.graph.node]
        with pytest.raises(checker.ValidationError):
            checker.check_model(model)


def test_nodes_in_a_cycle_are_a_contradiction():
    with pytest.raises(shape_inference.InferenceError, match="'u' is not defined before"):
        infer("g (float[N] x) => (y) { y = Add(x, u) u = Neg(y) }")


def test_a_call_does_not_copy_the_imports_of_the_model():
    domains = [f"d{index}" for index in range(50)]
    relu = [helper.make_node("Relu", ["a"], ["b"])]
    functions = [helper.make_function(name, "F", ["a"], ["b"], relu, [helper.make_opsetid("", 14)]) for name in domains]
    model = parse("g (float[N] x) => () {}")
    model.graph.node.extend(helper.make_node("F", ["x"], [name], domain=name) for name in domains)
    inference = engine.Inference({"": 21} | dict.fromkeys(domains, 1), functions)
    inference.run_graph(model.graph)
    assert not inference.problems
    assert {domain for imports, _ in inference._caches for domain, _ in imports} == {"", "ai.onnx"}
