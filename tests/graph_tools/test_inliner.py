import numpy as np
import onnx
import onnx.inliner
import pytest

from graph_tools.running import X, function, names, operators, parse, run, theirs
from onnxsmith import helper
from onnxsmith._core.errors import LimitError, ValidationError
from onnxsmith._core.walk import all_nodes
from onnxsmith._rewriting import calls
from onnxsmith.inliner import inline_local_functions, inline_selected_functions

SQUARE = function("Square (p) => (q) <float[K] t> { [copy] t = Identity(p) [times] q = Mul(t, t) }")
FOURTH = function("Fourth (p) => (q) { t = local.Square(p) q = local.Square(t) }")


def main(nodes, *functions, inputs="", **options):
    return parse(f"g (float[3] x {inputs}) => (float[3] y) {{ {nodes} }}" + "".join(functions), **options)


def all_operators(model):
    return {node.op_type for node in all_nodes(model.graph)}


def test_nested_calls_equal_onnx():
    model = main("t = local.Fourth(x) y = local.Square(t)", SQUARE.replace("<float[K] t>", ""), FOURTH)
    before = model.SerializeToString()
    inlined = inline_local_functions(model)
    assert theirs(inlined) == onnx.inliner.inline_local_functions(theirs(model))
    assert inlined == inline_local_functions(theirs(model))
    assert run(inlined, x=X) == {"y": (X**8).tolist()}
    assert model.SerializeToString() == before


def test_new_names_avoid_those_of_the_model():
    model = main("[copy__1] t__1 = Neg(x) s = local.Square(x) y = Add(s, t__1)", SQUARE)
    assert run(inline_local_functions(model), x=X) == {"y": (X * X - X).tolist()}


def test_declarations_follow_without_tying_calls_together():
    inlined = inline_local_functions(main("t = local.Square(x) y = local.Square(t)", SQUARE))
    declared = map(helper.printable_value_info, inlined.graph.value_info)
    assert list(declared) == ["%t__1[FLOAT, ?]", "%t__2[FLOAT, ?]"]


@pytest.mark.parametrize(
    ("signature", "given", "slope"),
    [
        ("<k>", "<k = 0.5>", 0.5),
        ("<k: float = 0.25>", "", 0.25),
        ("<k: float = 0.25>", "<k = 2.0>", 2),
        ("<k>", "", 0.01),
    ],
)
def test_attributes_come_from_the_call_then_the_default(signature, given, slope):
    inner = function("Inner <j> (p) => (q) { q = LeakyRelu <alpha: float = @j> (p) }")
    outer = function(f"Outer {signature} (p) => (q) {{ q = local.Inner <j: float = @k> (p) }}")
    inlined = inline_local_functions(main(f"y = local.Outer {given} (x)", inner, outer))
    assert run(inlined, x=X)["y"] == pytest.approx([1, -2 * slope, 3])


@pytest.mark.parametrize("call", ["y = local.F(x)", 'y, "" = local.F(x, "")'])
def test_inputs_and_outputs_may_be_left_out(call):
    body = function("F (p, low) => (q, r) { r = Neg(p) q = Clip(r, low) }")
    assert run(inline_local_functions(main(call, body)), x=X) == {"y": (-X).tolist()}


def test_outputs_may_repeat_an_input_or_each_other():
    body = function("F (p) => (p, q, q) { q = Abs(p) }")
    inlined = inline_local_functions(main("a, b, c = local.F(x) y = Sum(a, b, c)", body))
    assert run(inlined, x=X) == {"y": [3, 2, 9]}


def test_calls_in_subgraphs_and_subgraphs_in_functions():
    choose = function("""Choose (c, p) => (q) {
        x = Neg(p)
        q = If(c) <then_branch = a () => (float[3] y) { y = local.Square(x) },
                   else_branch = b () => (float[3] e) { e = Identity(x) }> }""")
    nodes = """y = If(c) <then_branch = a () => (float[3] r) { r = local.Choose(d, x) },
                          else_branch = b () => (float[3] s) { s = local.Square(x) }>"""
    inlined = inline_local_functions(main(nodes, choose, SQUARE, inputs=", bool c, bool d"))
    assert all_operators(inlined) == {"If", "Neg", "Identity", "Mul"}
    assert run(inlined, x=X, c=True, d=False) == {"y": (-X).tolist()}
    assert run(inlined, x=X, c=True, d=True) == {"y": (X * X).tolist()}


def test_a_graph_that_is_passed_in_keeps_to_the_caller_s_values():
    body = function("""F <branch> (c, p) => (q) {
        t = Neg(p)
        q = If(c) <then_branch: graph = @branch, else_branch = b () => (float[3] e) { e = Identity(t) }> }""")
    nodes = "t = Abs(x) y = local.F <branch = a () => (float[3] r) { r = local.Square(t) }> (c, x)"
    inlined = inline_local_functions(main(nodes.replace("local.Square(t)", "Add(t, t)"), body, inputs=", bool c"))
    assert run(inlined, x=X, c=True) == {"y": [2, 4, 6]}
    assert "Square" not in all_operators(inline_local_functions(main(nodes, body, SQUARE, inputs=", bool c")))


def test_overloads_are_told_apart():
    model = main(
        "t = local.F(x) y = local.F(t)", *(function(f"F (p) => (q) {{ q = {op}(p) }}") for op in ("Abs", "Neg"))
    )
    model.functions[1].overload = model.graph.node[1].overload = "negative"
    assert operators(inline_local_functions(model).graph) == ["Abs", "Neg"]


@pytest.mark.parametrize(
    ("listed", "exclude", "nodes", "functions"),
    [
        ([], False, ["Fourth"], {"Square": ["Identity", "Mul"], "Fourth": ["Square", "Square"]}),
        (["Square"], False, ["Fourth"], {"Fourth": ["Identity", "Mul"] * 2}),
        (["Square"], True, ["Square", "Square"], {"Square": ["Identity", "Mul"]}),
        ([], True, ["Identity", "Mul"] * 2, {}),
    ],
)
def test_only_the_selected_functions_are_inlined(listed, exclude, nodes, functions):
    model = main("y = local.Fourth(x)", SQUARE, FOURTH)
    inlined = inline_selected_functions(model, [("local", name) for name in listed], exclude)
    assert operators(inlined.graph) == nodes
    assert {kept.name: operators(kept) for kept in inlined.functions} == functions
    assert run(inlined, x=X) == {"y": (X**4).tolist()}


def test_a_call_stays_where_inlining_would_lose_its_default():
    inner = function("Inner <j: float = 0.5> (p) => (q) { q = LeakyRelu <alpha: float = @j> (p) }")
    outer = function("Outer <k> (p) => (q) { q = local.Inner <j: float = @k> (p) }")
    partly = inline_selected_functions(main("y = local.Outer(x)", inner, outer), [("local", "Inner")])
    assert names(partly.functions) == ["Inner", "Outer"]
    assert run(inline_local_functions(partly), x=X) == {"y": [1, -1, 3]}


def test_a_function_stays_if_the_default_graph_of_a_kept_one_calls_it():
    model = main(
        "y = local.F(x)",
        SQUARE,
        function("F <g: graph = d () => (r) { r = local.Square(p) }> (p) => (q) { q = Neg(p) }"),
    )
    assert names(inline_selected_functions(model, [("local", "Square")]).functions) == ["Square", "F"]


def test_sharding_specs_follow_each_call():
    model = main("t = local.Square(x) y = local.Square(t)", SQUARE)
    model.functions[0].node[1].device_configurations.add().sharding_spec.add(tensor_name="t")
    sharded = inline_local_functions(model).graph.node[1::2]
    assert [node.device_configurations[0].sharding_spec[0].tensor_name for node in sharded] == ["t__1", "t__2"]


def test_the_model_imports_what_the_bodies_need():
    body = (
        '<domain: "local", opset_import: ["ai.onnx.ml" : 1, "idle" : 1]> F (p) => (q) { q = ai.onnx.ml.Binarizer(p) }'
    )
    inlined = inline_local_functions(main("y = local.F(x)", body))
    assert [opset.domain for opset in inlined.opset_import] == ["", "local", "ai.onnx.ml"]
    assert run(inlined, x=X) == {"y": [1, 0, 1]}


def test_a_function_of_another_opset_stays_unless_it_converts():
    older = function("F (p) => (q) { t = local.Square(p) q = Relu(t) }", opset=13)
    model = main("y = local.F(x)", SQUARE, older)
    assert inline_local_functions(model) == model
    assert operators(inline_local_functions(model, convert_version=True).graph) == ["Identity", "Mul", "Relu"]
    changed = main("y = local.F(x)", function("F (p) => (q) { q = ReduceSum<axes = [0]>(p) }", opset=11))
    assert operators(inline_local_functions(changed, convert_version=True).graph) == ["Constant", "ReduceSum"]
    newer = main("y = local.F(x)", function("F (p) => (q) { q = BitCast<to = 1>(p) }", opset=26))
    with pytest.raises(ValueError, match="BitCast 'q' in function 'F'"):
        inline_local_functions(newer, convert_version=True)


def test_recursion_is_refused():
    functions = function("F (p) => (q) { q = local.G(p) }"), function("G (p) => (q) { q = local.F(p) }")
    with pytest.raises(ValidationError, match=r"'F' -> 'G'|'G' -> 'F'"):
        inline_local_functions(main("y = local.F(x)", *functions))


def test_too_many_inputs_are_refused():
    with pytest.raises(ValidationError, match="node 'n' has 2 inputs, but function 'Square' has 1"):
        inline_local_functions(main("[n] y = local.Square(x, x)", SQUARE))


def tower(levels, step, bottom="q = Neg(p)", attributes=""):
    bodies = [bottom, *(step.replace("Below", f"local.F{level}") for level in range(levels))]
    return [function(f"F{level} {attributes} (p) => (q) {{ {body} }}") for level, body in enumerate(bodies)]


def test_a_long_chain_of_calls_needs_no_recursion():
    model = main("y = local.F2000(x)", *tower(2000, "q = Below(p)"))
    assert run(inline_local_functions(model), x=X) == {"y": (-X).tolist()}


def test_calls_that_multiply_are_refused_at_once():
    with pytest.raises(LimitError, match="nodes"):
        inline_local_functions(main("y = local.F60(x)", *tower(60, "t = Below(p) q = Below(t)")))
    heavy = main("y = local.F12(x)", *tower(12, "t = Below(p) q = Below(t)"))
    heavy.functions[0].node[0].attribute.append(helper.make_attribute("blob", bytes(1 << 20)))
    with pytest.raises(LimitError, match="bytes"):
        inline_local_functions(heavy)


def test_graphs_that_multiply_are_refused(monkeypatch):
    monkeypatch.setattr(calls, "MAX_INLINED_NODES", 5000)
    both = "If(p) <then_branch: graph = @g, else_branch: graph = @g>"
    functions = tower(25, f"q = Below <g = d () => (r) {{ r = {both} }}> (p)", f"q = {both}", "<g>")
    with pytest.raises(LimitError, match="nodes"):
        inline_local_functions(main("y = local.F25 <g = e () => (s) { s = Neg(x) }> (x)", *functions))


def test_nesting_that_inlining_would_make_is_refused():
    step = "q = If(p) <then_branch = a () => (r) { r = Below(p) }>"
    with pytest.raises(LimitError, match="nested"):
        inline_local_functions(main("y = local.F50(x)", *tower(50, step)))


def test_operators_are_inlined_only_when_asked():
    model = main("t = HardSwish(x) y = Softmax(t)")
    assert inline_selected_functions(model, [("", "HardSwish")]) == model
    inlined = inline_selected_functions(model, [("ai.onnx", "HardSwish")], inline_schema_functions=True)
    assert "HardSwish" not in operators(inlined.graph)
    assert operators(inlined.graph)[-1] == "Softmax"
    assert run(inlined, x=X)["y"] == pytest.approx(run(model, x=X)["y"])


def test_operators_are_inlined_all_the_way_down_with_defaults_and_types():
    body = function("F (p) => (q) { t = Selu(p) q = Gelu(t) }")
    nodes = """s = local.F(x)
        y = Loop(n, "", s) <body = step (int64 i, bool go, float[3] carried) => (bool go_on, float[3] next) {
            go_on = Identity(go)
            t = HardSwish(carried)
            next = LogSoftmax(t) }>"""
    model = main(nodes, body, inputs=", int64 n")
    inlined = inline_selected_functions(model, [], exclude=True, inline_schema_functions=True)
    assert all_operators(inlined).isdisjoint(
        {"F", "Selu", "Gelu", "HardSwish", "HardSigmoid", "LogSoftmax", "CastLike"}
    )
    np.testing.assert_allclose(run(inlined, x=X, n=2)["y"], run(model, x=X, n=2)["y"], rtol=1e-5)


def test_an_operator_whose_types_are_unknown_stays():
    model = main("t = local.Unknown(x) y = CastLike(x, t)")
    assert inline_selected_functions(model, [], exclude=True, inline_schema_functions=True) == model


def test_an_operator_whose_body_needs_a_later_opset_is_an_error():
    model = main("y = Relu(x)")
    next(entry for entry in model.opset_import if not entry.domain).version = 14
    with pytest.raises(ValueError, match="the body of Relu-14 needs version 18 of domain '', not 14"):
        inline_selected_functions(model, [("", "Relu")], inline_schema_functions=True)
    assert inline_selected_functions(model, [("", "Relu")], exclude=True, inline_schema_functions=True) == model
