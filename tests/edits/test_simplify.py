"""`simplify` leaves fewer nodes, and the same results for every input that the model took."""

import itertools

import numpy as np
import onnx
import pytest

import onnxsmith
from graph_tools.running import X, function, names, operators, parse, run, theirs
from onnxsmith import edit, numpy_helper
from support.runtime import runtime_session


def computing(body):
    return [name for name in operators(body) if name != "Constant"]


def constant(model, name):
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    return numpy_helper.to_array(tensors[name]).tolist()


def ramp(*shape):
    return np.arange(np.prod(shape), dtype=np.float32).reshape(shape)


def simplified(model, *feeds):
    """A simplified copy, which passes onnx's checker and agrees with the model on each of the feeds that it takes."""
    model = parse(model) if isinstance(model, str) else model
    result = onnxsmith.ModelProto.FromString(model.SerializeToString())
    edit.simplify(result)
    onnx.checker.check_model(theirs(result))
    before, after = (runtime_session(each, optimize="none") for each in (model, result))
    taken = 0
    for feed in feeds:
        feed = {name: np.asarray(value) for name, value in feed.items()}
        try:
            expected = before.run(None, feed)
        except Exception:
            continue
        taken += 1
        for ours, wanted in zip(after.run(None, feed), expected, strict=True):
            np.testing.assert_array_equal(ours, wanted, strict=True)
    assert taken or not feeds
    return result


def reshaping(target, attributes="", data="x"):
    """A model that reshapes to a list of `b`, `s`, their product `bs`, and numbers."""
    parts = [part if part[0].isalpha() else f"k{part.replace('-', 'm')}" for part in target.split()]
    return f"""g (float[B, S, 6] x) => (float[?] y)
        <int64[1] k0 = {{0}}, int64[1] k1 = {{1}}, int64[1] k2 = {{2}}, int64[1] k3 = {{3}}, int64[1] k6 = {{6}},
         int64[1] km1 = {{-1}}> {{
            shape = Shape(x)  b = Gather(shape, k0)  s = Gather(shape, k1)  bs = Mul(b, s)
            flat = Flatten<axis = 2>(x)
            target = Concat<axis = 0>({", ".join(parts)})
            y = Reshape{attributes}({data}, target)
        }}"""


GRID = [{"x": ramp(b, s, 6)} for b, s in itertools.product((0, 1, 2, 6), repeat=2)]


@pytest.mark.parametrize("attributes", ["", "<allowzero = 1>"])
@pytest.mark.parametrize(
    ("target", "expected"),
    [("b s 2 3", [0, 0, 2, 3]), ("bs 6", [-1, 6]), ("b s -1 3", [0, 0, 2, 3])],
)
def test_a_computed_target_becomes_a_constant(target, expected, attributes):
    model = simplified(reshaping(target, attributes), *GRID)
    assert operators(model.graph) == ["Reshape"]
    assert constant(model, model.graph.node[0].input[1]) == expected


@pytest.mark.parametrize(("attributes", "left"), [("", 1), ("<allowzero = 1>", 4)])
def test_a_minus_one_stays_if_no_empty_batch_passed_it(attributes, left):
    assert len(simplified(reshaping("b -1", attributes), *GRID).graph.node) == left


@pytest.mark.parametrize(("target", "data"), [("s b 6", "x"), ("b s 6", "flat"), ("b 6 s", "x")])
def test_minus_one_is_not_used_beside_a_size_that_may_be_zero(target, data):
    model = simplified(reshaping(target, data=data), *GRID)
    assert "Shape" in operators(model.graph)


@pytest.mark.parametrize("target", ["s b 6", "b 6 s", "bs -1", "s -1"])
def test_a_computed_zero_copies_a_size_and_later_nodes_see_that(target):
    text = reshaping(target).replace("y = Reshape(x, target)", "r = Reshape(x, target)  y = Shape(r)")
    simplified(text.replace("(float[?] y)", "(int64[?] y)"), *GRID)


def test_axes_that_only_share_a_name_may_differ():
    model = simplified(
        "g (float[N, M] x, float[N, M] z) => (float[?, ?] y) { s = Shape(z)  y = Reshape(x, s) }",
        {"x": ramp(2, 3), "z": ramp(3, 2)},
    )
    assert operators(model.graph) == ["Shape", "Reshape"]


def test_shapes_that_the_runtime_does_not_check_are_no_facts():
    model = simplified("g (float x) => (int64[?] y) { y = Shape(x) }", {"x": X})
    assert operators(model.graph) == ["Shape"]
    model = simplified("g (seq(float[2]) s, int64 i) => (int64[1] y) { x = SequenceAt(s, i)  y = Shape(x) }")
    assert runtime_session(model, optimize="none").run(None, {"s": [X], "i": np.array(0)})[0].tolist() == [3]


def test_a_declared_size_of_a_computed_value_is_no_fact():
    model = simplified(
        "g (float[N] x) => (int64[2] y) <int64[1, 1] found> { found = NonZero(x)  y = Shape(found) }", {"x": X}
    )
    assert operators(model.graph) == ["NonZero", "Shape"]


def test_expand_and_slice_get_constants_too():
    model = simplified(
        """g (float[B, 1, S] x) => (float[?, ?, ?] y) <int64[1] k1 = {1}, int64[1] k2 = {2}> {
            b = Shape<end = 1>(x)  s = Shape<start = 2>(x)  target = Concat<axis = 0>(b, k2, s)
            wide = Expand(x, target)  y = Slice(wide, k1, s, k2) }""",
        *({"x": ramp(b, 1, s)} for b, s in itertools.product((0, 1, 3), repeat=2)),
    )
    assert operators(model.graph) == ["Expand", "Slice"]


def test_constants_are_folded_and_equal_values_shared():
    model = simplified(
        """g (float[3] x) => (float[3] y) <float[3] w = {1, 4, 9}, float[3] v = {1, 2, 3}> {
            root = Sqrt(w)  a = Mul(x, root)  b = Mul(x, v)  y = Add(a, b) }""",
        {"x": X},
    )
    assert (operators(model.graph), names(model.graph.initializer)) == (["Mul", "Add"], ["v"])


@pytest.mark.parametrize(
    ("node", "is_dropped"),
    [
        ("Identity(a)", True),
        ("Cast<to = 1>(a)", True),
        ("Dropout(a)", True),
        ("Mul(one, a)", True),
        ("Sub(a, zero)", True),
        ("Transpose<perm = [0, 1]>(a)", True),
        ("Slice(a, first, far)", True),
        ("Pad(a, no_pads)", True),
        ("Concat<axis = 0>(a)", True),
        ("Where(yes, a, zero)", True),
        ("Add(a, zero)", False),  # -0.0 + 0.0 is 0.0
        ("Div(one, a)", False),
        ("Transpose(a)", False),
        ("Slice(a, last, near, first, last)", False),
        ("Pad(a, shift)", False),
        ("Dropout(a, zero, yes)", False),
    ],
)
def test_a_node_is_dropped_only_if_it_does_nothing(node, is_dropped):
    model = simplified(
        f"""g (float[2, 2] x) => (float[2, 2] y) <float one = {{1}}, float zero = {{0}}, bool yes = {{1}},
            int64[1] first = {{0}}, int64[1] last = {{-1}}, int64[1] far = {{99}}, int64[1] near = {{-99}},
            int64[4] no_pads = {{0, 0, 0, 0}}, int64[4] shift = {{1, 0, -1, 0}}> {{ a = Neg(x)  y = {node} }}""",
        {"x": ramp(2, 2)},
    )
    assert len(model.graph.node) == 2 - is_dropped


def test_a_zero_bias_is_dropped():
    model = simplified(
        "g (float[2, 2] x) => (float[2, 2] y) <float[2] b = {0, 0}> { p = MatMul(x, x)  y = Add(b, p) }",
        {"x": ramp(2, 2)},
    )
    assert operators(model.graph) == ["MatMul"]


def test_a_one_that_broadcasts_does_something():
    model = simplified("g (float[N] x) => (float[2] y) <float[2] w = {1, 1}> { y = Mul(x, w) }", {"x": ramp(1)})
    assert operators(model.graph) == ["Mul"]


def test_every_output_keeps_its_name():
    model = simplified(
        """g (float[3] x) => (float[3] a, float[3] b, float[3] c, float[3] d, int64[1] e, int64[1] f, bool[3] m) {
            n = Neg(x)  a = Identity(n)  b = Identity(n)  c = Identity(x)  d, m = Dropout(n)
            e = Shape(x)  f = Shape(n) }""",
        {"x": X},
    )
    assert operators(model.graph) == ["Neg", "Identity", "Identity", "Dropout"]


def test_random_values_are_neither_folded_nor_shared():
    model = simplified(
        """g () => (float[3] y) { a = RandomNormal<shape = [3]>()  b = RandomNormal<shape = [3]>()
            c = local.Draw()  d = local.Draw()  y = Sum(a, b, c, d) }"""
        + function("Draw () => (o) { o = RandomUniform<shape = [3]>() }")
    )
    assert len(model.graph.node) == 5


def test_an_inputs_default_is_not_folded():
    model = simplified(
        "g (float[3] x, float k) => (float[3] y) <float k = {1}> { m = Abs(k)  y = Mul(x, m) }", {"x": X, "k": X[1]}
    )
    assert operators(model.graph) == ["Abs", "Mul"]


def test_weights_stay_quantized():
    model = simplified(
        """g (float[2] x) => (float[2] y) <int8[2] q = {1, 2}, float scale = {0.5}> {
            w = DequantizeLinear(q, scale)  y = Mul(x, w) }""",
        {"x": ramp(2)},
    )
    assert operators(model.graph) == ["DequantizeLinear", "Mul"]


def test_trainable_and_annotated_values_stay():
    model = parse("""g (float x) => (float y) <float w = {2}, float s = {2}> {
        a = Neg(w)  b = Identity(x)  y = Mul(a, b) }""")
    model.training_info.add().initialization_binding.add(key="w", value="fresh")
    model.graph.quantization_annotation.add(tensor_name="b").quant_parameter_tensor_names.add(value="s")
    before = model.graph.SerializeToString()
    edit.simplify(model)
    assert model.graph.SerializeToString() == before


def test_the_file_does_not_grow_much():
    fills = " ".join(
        f"c{k} = ConstantOfShape<value = float[1] {{{k}}}>(n)  v{k + 1} = Max(v{k}, c{k})" for k in range(50)
    )
    model = parse(f"g (float[500] v0) => (float[500] v50) <int64[1] n = {{500}}> {{ {fills} }}")
    assert simplified(model, {"v0": ramp(500)}).ByteSize() < model.ByteSize() + 5000


@pytest.mark.parametrize(("other", "left"), [("x", ["MatMul"] * 2), ("w", ["Transpose", "MatMul", "MatMul"])])
def test_a_weight_is_transposed_only_if_the_original_then_goes(other, left):
    model = parse(
        f"g (float[99, 99] x) => (float[99, 99] y) {{ t = Transpose(w)  a = MatMul(x, t)  y = MatMul(a, {other}) }}"
    )
    model.graph.initializer.append(numpy_helper.from_array(ramp(99, 99), "w"))
    assert operators(simplified(model, {"x": ramp(99, 99)}).graph) == left


def test_a_huge_constant_is_not_computed():
    model = simplified("g () => (float[?, ?] y) <int64[2] n = {1000000, 1000000}> { y = ConstantOfShape(n) }")
    assert operators(model.graph) == ["ConstantOfShape"]


def test_branches_and_functions_are_simplified():
    model = simplified(
        """g (float[3] x, bool c) => (float[3] y) <float two = {2}> { n = Neg(x)  same = Identity(n)  z = If(c) <
            then_branch = t () => (float[3] p) { again = Neg(x)  four = Mul(two, two)  q = Add(again, same)
                p = Mul(q, four) },
            else_branch = e () => (float[3] r) { s = Shape(x)  r = ConstantOfShape(s) }>  y = local.F(z) }"""
        + function("F (i) => (o) { k = Constant<value_float = 3.0>()  m = Neg(k)  t = Mul(i, m)  o = Identity(t) }"),
        {"x": X, "c": True},
        {"x": X, "c": False},
    )
    assert operators(model.graph) == ["Neg", "If", "F"]
    assert [operators(each.g) for each in model.graph.node[1].attribute] == [["Add", "Mul"], []]
    assert computing(model.functions[0]) == ["Mul"]


def test_a_known_condition_takes_its_branch():
    def choice(output):
        return f"""{output}, {output}2 = If(c) <
            then_branch = t () => (float[3] p, float[3] p) <float k = {{2}}> {{
                [n] q = Mul(x, k)  p = Add(q, {output}0) }},
            else_branch = e () => (float[3] p, float[3] q) {{ p = Abs(x)  q = Exp(x) }}>"""

    model = simplified(
        f"""g (float[3] x) => (float[3] b, float[3] b2) <int64 three = {{3}}> {{
            [n] a0 = Neg(x)  size = Size(x)  c = Equal(size, three)  {choice("a")}  b0 = Abs(a2)  {choice("b")} }}"""
    )
    assert run(model, x=X) == {"b": [3, -2, 9], "b2": [3, -2, 9]}
    assert operators(model.graph) == ["Neg", "Mul", "Add", "Abs", "Add", "Identity"]


def test_a_loop_that_hides_a_name_is_not_given_that_name():
    model = parse("""g (float[3] x, int64 n) => (float[3] y) { a = Identity(x)  b = Neg(x)
        y = Loop(n, , b) <body = l (int64 i, bool go, float[3] x) => (bool on, float[3] next) {
            on = Identity(go)  next = Add(x, a) }> }""")
    edit.simplify(model)
    assert model.graph.node[-1].attribute[0].g.node[1].input == ["x", "a"]


def test_before_ir_4_a_new_weight_is_an_input_too():
    model = simplified(
        parse("g (float[3] x, float[1] w) => (float[3] y) <float[1] w = {2}> { v = Neg(w)  y = Mul(x, v) }", 8, 3),
        {"x": X},
    )
    assert (names(model.graph.input), operators(model.graph)) == (["x", "v"], ["Mul"])


def test_a_message_of_the_onnx_package_is_edited_in_place():
    model = theirs(parse(reshaping("b s 2 3")))
    edit.simplify(model)
    assert operators(model.graph) == ["Reshape"]


@pytest.mark.parametrize(
    ("nodes", "problem"),
    [
        ("y = Neg(valeu)", "needs 'valeu', which is not defined. Did you mean 'value'"),
        ("y = Neg(x)  y = Abs(x)", "'y' is defined twice"),
        ("y = Neg(z)  z = Abs(y)", "cycle"),
    ],
)
def test_a_broken_graph_is_refused_and_unchanged(nodes, problem):
    model = parse(f"g (float x) => (float y) {{ value = Identity(x)  {nodes} }}")
    before = model.SerializeToString()
    with pytest.raises(ValueError, match=problem):
        edit.simplify(model)
    assert model.SerializeToString() == before


def test_a_branch_that_cannot_run_does_not_stop_the_model_from_loading():
    simplified(
        """g (float[3] x, bool c) => (float[?] y) <int64[1] six = {6}> { n = Shape(x)  y = If(c) <
            then_branch = t () => (float[?] p) { size = Sub(n, six)  p = Reshape(x, size) },
            else_branch = e () => (float[?] q) { q = Neg(x) }> }""",
        {"x": X, "c": False},
    )
