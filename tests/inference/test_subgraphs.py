"""Control flow and local functions."""

import numpy as np
import pytest

from inference.shapes import STRICT, assert_true_of, infer, parse, types_in
from onnxsmith import AttributeProto, checker, helper, shape_inference
from onnxsmith._core.errors import LimitError
from onnxsmith._inference import engine
from onnxsmith.shape_inference import InferenceError
from support.runtime import value_session

BRANCHES = """g (bool unknown, float[N, 3] x) => (y) <bool yes = {1}> {
    y = If(%s) <
        then_branch = a () => (out) { t = Relu(x) out = Concat<axis = 1>(t, x) },
        else_branch = b () => (out) { t = Transpose(x) out = %s }
    >
}"""
LOOP = """g (int64 trips, float[N, 3] x) => (kept, grown, stacked) <bool yes = {1}, int64 four = {4}> {
    kept, grown, stacked = Loop(%s, yes, x, x) <
        body = b (int64 i, bool go, float[] same, float[] longer) => (bool on, float[] s, float[] l, float[] row) {
            on = %s
            s = Neg(same)
            l = Concat<axis = 0>(longer, x)
            row = Transpose(same)
        }
    >
}"""
HEADER = '<domain: "local", opset_import: ["" : 21, "local" : 1]>'


@pytest.mark.parametrize(
    ("condition", "otherwise", "expected"),
    [
        ("unknown", "Transpose(t)", "float[N,unk__0]"),
        ("unknown", "ReduceSum<keepdims = 0>(t)", "float[]"),
        ("yes", "ReduceSum<keepdims = 0>(t)", "float[N,6]"),
        ("yes", "Transpose<perm = [0, 1, 2]>(t)", "float[N,6]"),
    ],
)
def test_if_gives_the_type_that_its_branches_allow(condition, otherwise, expected):
    assert infer(BRANCHES % (condition, otherwise))["y"] == expected


def test_each_branch_has_its_own_values():
    graph = shape_inference.infer_shapes(parse(BRANCHES % ("unknown", "Neg(t)"))).graph
    assert [types_in(attribute.g)["t"] for attribute in graph.node[0].attribute] == ["float[N,3]", "float[3,N]"]
    assert "t" not in types_in(graph)


def test_a_name_defined_twice_in_a_branch_stays_inside_it():
    assert "t" not in infer(BRANCHES % ("unknown", "Neg(t) t = Neg(x)"), strict_mode=False)


def test_a_branch_may_not_misdeclare_an_outer_value():
    text = (BRANCHES % ("unknown", "Neg(t)")).replace("a () => (out)", "a () => (out) <float[N, 4] x>")
    with pytest.raises(InferenceError, match=r"then_branch of node #0 .*'x' is declared float\[N, 4\]"):
        infer(text)
    graph = shape_inference.infer_shapes(parse(text)).graph
    assert types_in(graph.node[0].attribute[0].g)["x"] == "float[N,3]"


def test_element_types_count_even_in_a_branch_that_never_runs():
    text = (BRANCHES % ("yes", "Neg(t)")).replace("b () => (out)", "b () => (%s out)")
    assert infer(text % "float[7]")["y"] == "float[N,6]"
    with pytest.raises(InferenceError, match="'out' is declared int64"):
        infer(text % "int64[]")


def test_a_call_may_not_leave_out_what_the_body_needs():
    with pytest.raises(InferenceError, match="input B is required"):
        infer(f"g (float[3] x) => (y) {{ y = local.F(x) }} {HEADER} F (p, q) => (r) {{ r = Add(p, q) }}")


def test_an_error_gives_the_way_into_the_subgraph():
    with pytest.raises(InferenceError, match=r"#1 \(Transpose-21\) in else_branch of node #0 \(If-21\) in graph 'g'"):
        infer(BRANCHES % ("unknown", "Transpose<perm = [0, 1, 2]>(t)"))
    with pytest.raises(InferenceError, match=r"tensor\(float\) and tensor\(int64\) must be the same"):
        infer(BRANCHES % ("unknown", "Shape(t)"))


@pytest.mark.parametrize(
    ("trips", "condition", "count"),
    [("four", "Identity(go)", "4"), ("trips", "Identity(go)", "unk__1"), ("four", "Less(i, trips)", "unk__1")],
)
def test_loop_shapes_follow_the_trip_count_and_hold_at_run_time(trips, condition, count):
    text = LOOP % (trips, condition)
    types = infer(text)
    assert [types[name] for name in ("kept", "grown", "stacked")] == [
        "float[N,3]",
        "float[unk__0,3]",
        f"float[{count},3,N]",
    ]
    inferred = shape_inference.infer_shapes(parse(text), **STRICT)
    assert types_in(inferred.graph.node[0].attribute[0].g)["l"] == f"float[unk__{1 if count == '4' else 2} + N,3]"
    feeds = {"trips": np.array(2), "x": np.ones((5, 3), "f")}
    assert_true_of(inferred.graph, value_session(inferred)(feeds) | feeds)


def test_a_change_that_takes_iterations_to_arrive_is_seen():
    types = infer("""g (int64 trips, float[2] x) => (a, b, c) {
        a, b, c = Loop(trips, , x, x, x) <body = b (i, go, p, q, r) => (go, longer, p, q) {
            longer = Concat<axis = 0>(p, x)
        }>
    }""")
    assert [types[name] for name in "abc"] == ["float[unk__0]", "float[unk__1]", "float[unk__2]"]


def test_scan_follows_its_input_and_output_axes():
    types = infer("""g (float[2] start, float[2, T] x) => (last, each) {
        last, each = Scan(start, x) <
            num_scan_inputs = 1, scan_input_axes = [-1], scan_output_axes = [1],
            body = b (sum, item) => (next, twice) { next = Add(sum, item) twice = Concat<axis = 0>(item, next) }
        >
    }""")
    assert (types["last"], types["each"]) == ("float[2]", "float[4,T]")


def test_scan_of_opset_8_keeps_its_batch_axis():
    text = """g (float[B, 2] start, float[B, T, 2] x) => (last, each) {
        last, each = Scan(, start, x) <
            num_scan_inputs = 1, body = b (sum, item) => (next, item) { next = Add(sum, item) }
        >
    }"""
    types = infer(text, opset=8)
    assert (types["last"], types["each"]) == ("float[B,2]", "float[B,T,2]")


def test_sizes_that_differ_between_items_get_no_name():
    types = infer("""g (seq(float[?, C]) items) => (doubled, found) <int64 zero = {0}> {
        doubled, found = SequenceMap(items) <body = b (item) => (two, where) {
            two = Concat<axis = 1>(item, item)
            where = NonZero(item)
        }>
        first = SequenceAt(doubled, zero)
    }""")
    assert (types["doubled"], types["found"]) == ("seq(float[?,2*C])", "seq(int64[2,?])")
    assert types["first"] == "float[unk__0,2*C]"


def test_functions_with_attributes_defaults_and_missing_inputs():
    types = infer(f"""g (float[N, 3] x) => (a, b, c, d) {{
        a = local.Twice(x)
        b = local.Twice<along = 1>(x)
        c = local.Outer<way = 1>(x)
        d = local.Outer(x)
    }}
    {HEADER} Twice <along: int = 0> (p, low) => (q) {{ t = Clip(p, low) q = Concat<axis: int = @along>(t, p) }}
    {HEADER} Outer <way> (p) => (q) {{ q = local.Twice<along: int = @way>(p) }}""")
    assert [types[name] for name in "abcd"] == ["float[2*N,3]", "float[N,6]", "float[N,6]", "float[2*N,3]"]


def test_two_calls_do_not_share_a_size_that_depends_on_data():
    types = infer(f"""g (float[3] x, float[3] y) => (a, b) {{ a = local.Find(x) b = local.Find(y) }}
    {HEADER} Find (p) => (q) {{ q = NonZero(p) }}""")
    assert (types["a"], types["b"]) == ("int64[1,unk__0]", "int64[1,unk__1]")


def test_overloads_are_told_apart():
    model = parse(f"""g (float[3] x) => (a, b) {{ a = local.F(x) b = local.F(x) }}
    {HEADER} F (p) => (q) {{ q = Relu(p) }}
    {HEADER} F (p) => (q) {{ q = Size(p) }}""")
    model.functions[1].overload = model.graph.node[1].overload = "count"
    types = types_in(shape_inference.infer_shapes(model, **STRICT).graph)
    assert (types["a"], types["b"]) == ("float[3]", "int64")


def test_recursion_is_refused():
    text = f"g (float[3] x) => (y) {{ y = local.F(x) }} {HEADER} F (p) => (q) {{ q = local.F(p) }}"
    for strict_mode in (False, True):
        with pytest.raises(InferenceError, match="function 'F' calls itself"):
            infer(text, strict_mode=strict_mode)


def doubling_calls(levels, leaf):
    functions = [f"F{n} (p) => (q) {{ t = local.F{n + 1}(p) q = local.F{n + 1}(t) }}" for n in range(levels)]
    functions.append(f"F{levels} (p) => (q) {{ q = {leaf}(p) }}")
    return "g (int64[3, 2] x) => (y) { y = local.F0(x) }" + "".join(HEADER + function for function in functions)


def test_equal_calls_are_inferred_once():
    assert infer(doubling_calls(90, "Neg"))["y"] == "int64[3,2]"


def test_calls_that_nest_or_expand_too_far_are_refused(monkeypatch):
    with pytest.raises(LimitError, match="nest more than 100 deep"):
        infer(doubling_calls(200, "Neg"))
    monkeypatch.setattr(engine, "MAX_INFERRED_NODES", 1000)
    with pytest.raises(LimitError, match="expand to more than 1,000 nodes"):
        infer(doubling_calls(60, "NonZero"))


def test_nested_loops_take_no_exponential_time():
    body = "out0 = Concat<axis = 0>(v0, v0)"
    for n in range(25):
        body = f"out{n + 1} = Loop(trips, , v{n + 1}) <body = b (i{n}, go{n}, v{n}) => (go{n}, out{n}) {{ {body} }}>"
    assert infer(f"g (int64 trips, float[1] v25) => (out25) {{ {body} }}")["out25"] == "float[]"


def test_very_deep_nesting_is_refused_before_the_copy():
    model = parse("g (bool c) => () {}")
    graph = model.graph
    for _ in range(30_000):
        graph = graph.node.add(op_type="If", input=["c"]).attribute.add(name="then_branch", type=AttributeProto.GRAPH).g
    with pytest.raises(LimitError):
        shape_inference.infer_shapes(model)


def test_containers_do_not_nest_without_end():
    model = parse("g (float v0) => () {}")
    model.graph.node.extend(helper.make_node("Optional", [f"v{n}"], [f"v{n + 1}"]) for n in range(2000))
    assert types_in(shape_inference.infer_shapes(model).graph)["v1"] == "optional(float)"


def test_a_value_that_is_only_declared_has_that_type_but_fails_the_checker():
    text = """g (bool c) => (float[?] y) { y = If(c) <
        then_branch = a () => (p) <float[3] u> { p = Relu(u) }, else_branch = b () => (q) <float[%d] u> { q = Relu(u) }
    > }"""
    assert (infer(text % 3)["y"], infer(text % 4)["y"]) == ("float[3]", "float[unk__0]")
    with pytest.raises(checker.ValidationError, match="input 'u' is not defined"):
        checker.check_model(parse(text % 3))
