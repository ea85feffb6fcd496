"""A model that is inferred, edited and inferred again."""

import pytest

from inference.shapes import STRICT, infer, parse, types_in
from onnxsmith import checker, shape_inference

BODY = """g (float[%s] a, float[%s] b) => (y) <int64[1] rest = {-1}> {
    t = Relu(a)
    u = Neg(b)
    both = Concat<axis = 0>(t, u)
    rows = Shape<end = 1>(both)
    target = Concat<axis = 0>(rows, rest)
    again = Reshape(both, target)
    y = Abs(again)
}"""


def edited(before, after, **options):
    """`after`, with all that was inferred for `before`."""
    old, model = shape_inference.infer_shapes(parse(before), **options), parse(after)
    model.graph.value_info.extend(old.graph.value_info)
    model.graph.output[0].CopyFrom(old.graph.output[0])
    return model


@pytest.mark.parametrize("data_prop", [False, True])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("1, 4", "1, 4"), ("N, 4", "N, 4")),
        (("N, 4", "N, 4"), ("batch, 4", "batch, 4")),
        (("N, 4", "N, 4"), ("A, 4", "B, 4")),
        (("N, 4", "N, 4"), ("N, 4", "M, 4")),
        (("N, 4", "M, 4"), ("M, 4", "N, 4")),
        (("N, 4", "M, 4"), ("2, 4", "3, 4")),
        (("N, 4", "M, 4"), ("N, 8", "M, 8")),
        (("2, 4", "3, 4"), ("5, 4", "3, 4")),
    ],
)
def test_changed_inputs_give_the_shapes_of_a_fresh_model(before, after, data_prop):
    model = edited(BODY % before, BODY % after, data_prop=True)
    inferred = shape_inference.infer_shapes(model, data_prop=data_prop)
    assert types_in(inferred.graph) == infer(BODY % after)
    assert shape_inference.infer_shapes(inferred, data_prop=data_prop) == inferred
    checker.check_model(inferred, full_check=True)


@pytest.mark.parametrize("before", [("1, 4", "1, 4"), ("M, 4", "N, 4"), ("K, 4", "K, 4")])
def test_what_is_merely_out_of_date_is_not_refused(before):
    model = edited(BODY % before, BODY % ("N, 4", "M, 4"), data_prop=True)
    checker.check_model(model, full_check=True)
    assert types_in(shape_inference.infer_shapes(model, **STRICT).graph)["y"] == "float[M + N,4]"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("t = Neg(a) y = Concat<axis = 0>(t, a)", "t = Neg(a) y = Concat<axis = 0>(t, a, a)"),
        ("t = Concat<axis = 0>(a, b) y = Neg(t)", "t = Relu(a) y = Neg(t)"),
        ("t = Relu(a) y = Neg(t)", "t = Relu(b) y = Neg(t)"),
        ("t = NonZero(a) u = Neg(t) y = Neg(u)", "t = NonZero(a) u = NonZero(b) y = Neg(u)"),
        ("t = NonZero(a) u = NonZero(b) y = Neg(u)", "t = NonZero(a) u = NonZero(b) y = Neg(t)"),
    ],
)
@pytest.mark.parametrize("data_prop", [False, True])
def test_changed_nodes_give_the_shapes_of_a_fresh_model(before, after, data_prop):
    before, after = (f"g (float[N] a, float[M] b) => (y) {{ {nodes} }}" for nodes in (before, after))
    assert types_in(shape_inference.infer_shapes(edited(before, after), True, True, data_prop).graph) == infer(after)


def test_a_renamed_dimension_is_renamed_throughout():
    text = "g (float[%s] a) => (y) { t = Neg(a) u = Abs(t) v = Relu(u) y = Neg(v) }"
    assert set(types_in(shape_inference.infer_shapes(edited(text % "N", text % "B")).graph).values()) == {"float[B]"}


def test_placeholders_give_way_to_what_data_prop_finds():
    text = BODY % ("N, 4", "M, 4")
    assert types_in(shape_inference.infer_shapes(edited(text, text), **STRICT).graph) == infer(text)


def test_a_weaker_inference_loses_nothing():
    text = BODY % ("N, 4", "M, 4")
    model = edited(text, text, data_prop=True)
    assert shape_inference.infer_shapes(model) == model


@pytest.mark.parametrize("stated", ["N", "total", "N + M", "a-b"])
def test_what_an_author_states_of_an_output_stays(stated):
    model = parse("g (float[N] a, float[M] b) => (float[7] y) { y = Concat<axis = 0>(a, b) }")
    if stated == "N":
        model.graph.node[0].CopyFrom(parse("g () => () { y = Add(a, b) }").graph.node[0])
    model.graph.output[0].type.tensor_type.shape.dim[0].dim_param = stated
    assert shape_inference.infer_shapes(model, **STRICT) == model


def test_an_output_that_reuses_the_names_of_the_input_is_corrected_but_passes_the_checker():
    model = parse("g (float[h, w] x) => (float[h, w] y) <float[2] by = {2, 2}> { y = Resize(x, , by) }")
    checker.check_model(model, full_check=True)
    assert types_in(shape_inference.infer_shapes(model).graph)["y"] == "float[2*h,2*w]"


def test_the_declaration_of_an_unknown_operator_outlives_an_edit():
    types = infer("""g (float[N] x) => (y) <float[1] t, float[5, K] told> {
        t = Relu(x) told = local.Unknown(t) y = Neg(told)
    }""")
    assert (types["t"], types["y"]) == ("float[N]", "float[5,K]")
