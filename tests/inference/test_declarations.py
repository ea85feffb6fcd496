"""Which declared dimensions stay."""

import pytest

from inference.shapes import dims_of, parse
from onnxsmith import helper, shape_inference
from onnxsmith._inference.formulas import read_formula

CONSTANTS = "int64[1] zero = {0}, int64[1] one = {1}, int64[1] cap = {512}, float[1] odd = {0.7}"
JOINED = "t = Concat<axis = 0>(a, b)"
CAPPED = "n = Shape(a) table = ConstantOfShape(cap) t = Slice(table, zero, n)"
FOUND = "i = NonZero(a) f = Cast<to = 1>(i) t = Squeeze(f, zero)"
SCALED = "t = Resize(a, , odd)"
QUOTIENT = "n = Shape(b) m = Shape(a) q = Div(m, n) t = ConstantOfShape(q)"


def inferred(nodes, inputs=("N", "M", "total"), **declared):
    """The length of each vector. `y` is the output, and follows `t`."""
    model = parse(f"g (float[?] a, float[?] b, float[?] c) => (y) <{CONSTANTS}> {{ {nodes} y = Neg(t) }}")
    for info, axis in zip(model.graph.input, inputs, strict=True):
        info.CopyFrom(helper.make_tensor_value_info(info.name, 1, [axis]))
    for name, dim in declared.items():
        info = model.graph.output[0] if name == "y" else model.graph.value_info.add()
        info.CopyFrom(helper.make_tensor_value_info(name, 1, [dim]))
    result = shape_inference.infer_shapes(model)
    assert shape_inference.infer_shapes(result) == result
    infos = (*result.graph.value_info, *result.graph.output)
    return {info.name: dims[0] for info in infos if (dims := dims_of(info.type.tensor_type))}


@pytest.mark.parametrize("value", ["t", "y"])
@pytest.mark.parametrize(
    ("nodes", "stated"),
    [
        (JOINED, "N + M"),
        (JOINED, "((2*N + 2*M - 1)//2) + 1"),
        (JOINED, "joined"),
        (JOINED, "joined-length"),
        (JOINED, "number of rows"),
        (JOINED, "hidden_dim_0"),
        (CAPPED, "Min(512, N)"),
        (CAPPED, "N"),
        ("t = Add(a, b)", "Max(M, N)"),
        ("t = Slice(a, zero, one)", 1),
        (QUOTIENT, 4),
        (SCALED, "(((N - 1)//8)) + 1"),
        (SCALED, 70),
        (FOUND, "u0"),
        (FOUND, "unk__7"),
        (FOUND, "Negy_dim_0"),
    ],
)
def test_what_may_be_true_stays(nodes, stated, value):
    assert inferred(nodes, **{value: stated})[value] == stated


@pytest.mark.parametrize("value", ["t", "y"])
@pytest.mark.parametrize(
    ("nodes", "stated", "expected"),
    [
        (JOINED, "Concaty_dim_0", "M + N"),
        (JOINED, "unk__3", "M + N"),
        (JOINED, "2*unk__3", "M + N"),
        (JOINED, "p2o.DynamicDimension.1", "M + N"),
        (JOINED, "Concat_0_o0_d0", "M + N"),
        (JOINED, 7, "M + N"),
        (JOINED, "N", "M + N"),
        (JOINED, "N + M + 1", "M + N"),
        (JOINED, "floor(N/2) + M", "M + N"),
        (JOINED, "old + M", "M + N"),
        ("t = Relu(b)", "N", "M"),
        (JOINED, "old//3", "M + N"),
        (CAPPED, 512, "min(512, N)"),
        (CAPPED, "min(256, N)", "min(512, N)"),
        ("t = Max(a, b)", "N + M", "max(M, N)*min(1, M, N)"),
    ],
)
def test_a_placeholder_or_a_stale_size_gives_way(nodes, stated, expected, value):
    assert inferred(nodes, **{value: stated})[value] == expected


@pytest.mark.parametrize(("nodes", "stated"), [(SCALED, 70), (SCALED, "N//2"), (QUOTIENT, 4), (CAPPED, "N")])
def test_after_one_stale_size_the_doubtful_ones_go_too(nodes, stated):
    nodes = f"first = Relu(a) {nodes}"
    assert inferred(nodes, first=100, t=stated, y=stated) == inferred(nodes)


def test_a_number_gives_way_to_an_axis_that_an_input_leaves_open():
    assert inferred("t = Relu(a)", (None, 2, 2), t=1, y=1) == {"t": "unk__0", "y": "unk__0"}


def test_a_label_outlives_an_edit():
    assert inferred(f"first = Relu(a) {FOUND}", first=100, t="found", y=3)["y"] == "found"


def test_a_label_stays_on_any_number_of_values():
    labels = dict.fromkeys(["p", "q", "r", "t"], "rows")
    assert inferred("p = Neg(a) q = Neg(p) r = Neg(q) t = Neg(r)", **labels) == labels | {"y": "N"}


def test_an_output_keeps_the_name_of_an_input_that_it_is_said_to_be_as_long_as():
    assert inferred(JOINED, y="total")["y"] == "total"


def test_a_declared_formula_flows_on_as_a_size():
    assert inferred("u = Resize(a, , odd) t = Concat<axis = 0>(u, u)", u="floor(N/2)")["y"] == "2*(N//2)"


def test_one_placeholder_for_two_sizes_is_not_taken_for_an_equation():
    lengths = inferred(f"u = Resize(b, , odd) {SCALED}", u="Resizey_dim_0", y="Resizey_dim_0")
    assert lengths["u"] != lengths["y"]


def test_a_placeholder_ties_the_outputs_of_unknown_operators():
    lengths = inferred("p = local.A(a) q = local.B(a) t = Add(p, q)", p="unk__4", q="unk__4")
    assert set(lengths.values()) == {"unk__4"}


def test_a_number_in_a_branch_may_be_true_there_and_is_no_sign_of_an_edit():
    branches = "then_branch = p () => (float[1] r) { r = Neg(a) }, else_branch = q () => (s) { s = Abs(a) }"
    model = parse(f"""g (float[N] a, bool flag) => (float[70] y) <{CONSTANTS}> {{
        t = If(flag) <{branches}> y = Resize(t, , odd) }}""")
    graph = shape_inference.infer_shapes(model).graph
    assert (graph.output, graph.node[0].attribute[0].g) == (model.graph.output, model.graph.node[0].attribute[0].g)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("(((H - 1)//8)) + 1", "(H + 7)//8"),
        ("floor(H/2 - 1/2) + 1", "(H + 1)//2"),
        ("CeilToInt(IntTrueDiv(H, 4))", "(H + 3)//4"),
        ("PythonMod(H, 2)", "H - 2*(H//2)"),
        ("Max(1, H**2)", "max(1, H*H)"),
    ],
)
def test_formulas_are_read_as_their_tools_mean_them(text, size):
    assert str(read_formula(text)) == size


@pytest.mark.parametrize(
    "text", ["H", "", "a b", "H//0", "9**9**9", "exit()", "min()", "H.real", "1.5*H", "(" * 500, "-" * 1500 + "H", "\0"]
)
def test_other_text_is_no_formula(text):
    assert read_formula(text) is None
