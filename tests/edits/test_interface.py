"""`set_dims`, `rename` and `add_outputs` change what a model takes and gives, and nothing that it computes."""

import numpy as np
import pytest

from graph_tools.running import X, function, names, parse, run
from onnxsmith import edit


def shape(value):
    return [
        dim.dim_param or (dim.dim_value if dim.HasField("dim_value") else None)
        for dim in value.type.tensor_type.shape.dim
    ]


def refused(model, call, argument, problem, error=ValueError):
    before = model.SerializeToString()
    with pytest.raises(error, match=problem):
        call(model, argument)
    assert model.SerializeToString() == before


BRANCHING = """g (float[N, 3] x, bool c) => (float[N, 3] y, float["2*N", 3] twice) <float[3] w = {1, 2, 3}> {
    a = local.F(x)  twice = Concat<axis = 0>(a, a)
    y = If(c) <then_branch = t () => (float[N, 3] p) { inner = Mul(a, w)  p = Neg(inner) },
               else_branch = e () => (float[N, 3] q) { q = Abs(x) }>
}""" + function("F (x) => (result) { a = Relu(x)  result = Exp(a) }")


@pytest.mark.parametrize(
    ("sizes", "size", "doubled"), [({"N": 4}, 4, 8), ({"N": "batch"}, "batch", "2*batch"), ({("x", -2): 0}, 0, 0)]
)
def test_a_size_reaches_outputs_and_branches(sizes, size, doubled):
    edit.set_dims(model := parse(BRANCHING), sizes)
    branch = model.graph.node[2].attribute[0].g
    assert [shape(value) for value in (model.graph.input[0], *model.graph.output, *branch.output)] == [
        [size, 3],
        [size, 3],
        [doubled, 3],
        [size, 3],
    ]


def test_a_pinned_size_can_be_freed_again():
    edit.set_dims(model := parse(BRANCHING), {"N": np.int64(1)})
    edit.set_dims(model, {("x", 0): "B"})
    assert [shape(value) for value in model.graph.output] == [["B", 3], ["2*B", 3]]
    assert len(run(model, x=[X, X], c=True)["twice"]) == 4


def test_no_stale_size_survives_past_an_unknown_operator():
    model = parse("g (float[1] x, float[5] z) => (float[1] y, float[5] u) { y = local.A(x)  u = local.A(z) }")
    edit.set_dims(model, {("x", 0): "N"})
    assert 1 not in shape(model.graph.output[0])
    assert shape(model.graph.output[1]) == [5]


@pytest.mark.parametrize(
    ("constant", "node"),
    [
        ("int64[3] k = {2, -1, 2}", "Reshape(x, k)"),
        ("float[2, 1, 1] k = {1, 2}", "Add(x, k)"),
        ("float[2, 1, 4] k = {1, 2, 3, 4, 5, 6, 7, 8}", "Concat<axis = 1>(x, k)"),
    ],
)
def test_a_size_that_a_constant_fixes_is_not_freed(constant, node):
    model = parse(f"g (float[2, S, 4] x) => (float[] y) <{constant}> {{ [fixer] y = {node} }}")
    refused(model, edit.set_dims, {("x", 0): "N"}, "axis 0 of 'x' cannot be freed from 2: node 'fixer'")
    refused(model, edit.set_dims, {("x", 0): 5}, "do not fit the graph: node 'fixer'")


@pytest.mark.parametrize("target", ["int64[2] k = {-1, 2}", "int64[2] k = {0, -1}", "int64[3] k = {1, -1, 4}"])
def test_a_constant_target_that_leaves_the_size_open_is_no_obstacle(target):
    model = parse(f"g (float[1, 4] x) => (float[] y) <{target}> {{ y = Reshape(x, k) }}")
    edit.set_dims(model, {("x", 0): "N"})
    assert np.size(run(model, x=np.ones((3, 4), np.float32))["y"]) == 12


def test_a_size_with_an_upper_bound_or_a_partner_is_freed():
    model = parse("""g (float[4] x, float[4] z) => (float[4] y) <float[4] table = {1, 2, 3, 4}, int64[1] zero = {0}> {
        n = Shape(x)  part = Slice(table, zero, n)  y = Sum(x, z, part) }""")
    refused(model, edit.set_dims, {("x", 0): "N"}, "cannot be freed")
    edit.set_dims(model, {("x", 0): "N", ("z", 0): "M"})
    assert run(model, x=X, z=X)["y"] == [3, -2, 9]


@pytest.mark.parametrize(
    ("sizes", "problem"),
    [
        ({"n": 1}, "no dimension 'n'. Did you mean 'N'"),
        ({("X", 0): 1}, "no input 'X'. Did you mean 'x'"),
        ({("x", 2): 1}, "has no axis 2"),
        ({"N": -1}, "from 0 up, not -1"),
        ({"N": 1.0}, "from 0 up, not 1.0"),
        ({"N": ""}, "from 0 up, not ''"),
        ({"2*N": 4}, "cannot be pinned"),
    ],
)
def test_wrong_sizes_are_refused(sizes, problem):
    refused(parse(BRANCHING), edit.set_dims, sizes, problem)


def test_rename_reaches_every_mention():
    model = parse(BRANCHING)
    expected = run(model, x=[X], c=True)
    edit.rename(model, {"x": "c", "c": "x", "y": "out", "w": "weight", "a": "i", "inner": "within", "result": "r"})
    assert run(model, c=[X], x=True) == {"out": expected["y"], "twice": expected["twice"]}
    assert model.graph.node[2].attribute[0].g.node[0].input == ["i", "weight"]
    assert model.graph.node[2].attribute[0].g.node[0].output == ["within"]
    assert (model.functions[0].input, model.functions[0].output) == (["x"], ["r"])


@pytest.mark.parametrize(
    ("new", "problem"),
    [
        ({"x": "z", "twise": "b"}, "no value 'twise'. Did you mean 'twice'"),
        ({"x": "inner"}, "two values would be called 'inner'"),
        ({"x": "z", "y": "z"}, "two values would be called 'z'"),
        ({"y": "z", "result": "a"}, "two values would be called 'a'"),
        ({"x": ""}, "cannot be empty"),
        ({"y": "z", "x": "\ud800"}, "not UTF-8"),
    ],
)
def test_wrong_names_are_refused(new, problem):
    refused(parse(BRANCHING), edit.rename, new, problem)


def test_added_outputs_have_their_types_and_nothing_else_is_declared():
    edit.add_outputs(model := parse(BRANCHING), ["a", "w", "y", "a"])
    assert names(model.graph.output) == ["y", "twice", "a", "w"]
    assert [shape(value) for value in model.graph.output[2:]] == [["N", 3], [3]]
    assert not model.graph.value_info
    assert run(model, x=[X], c=True)["w"] == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("twise", "Did you mean 'twice'"),
        ("inner", "inside then_branch of the If node that gives 'y'"),
        ("result", "inside function 'F'"),
    ],
)
def test_only_values_of_the_main_graph_become_outputs(name, problem):
    refused(parse(BRANCHING), edit.add_outputs, ["a", name], problem)


def test_an_output_needs_a_type():
    model = parse("g (float x) => (float y) { a = local.A(x)  y = local.A(a) }")
    refused(model, edit.add_outputs, ["a"], "the type of 'a' cannot be inferred")
    refused(model, edit.add_outputs, "a", "must be a list", TypeError)
