"""The faults that users bring, and how they are reported."""

import inspect
import pickle

import onnx
import pytest

from checker.samples import calling, parse, plain
from onnxsmith import AttributeProto, LimitError, ModelProto, TensorProto, checker, helper, shape_inference
from onnxsmith.checker import Place, ValidationError, check_model, find_problems
from onnxsmith.shape_inference import InferenceError
from support import deep_model, operator_cases

BY_DEFAULT = {
    "(Add-14) in graph 'g': input B is int64, but A made T float": (
        "(float[2] a, int64[2] b) => (float[2] y) { y = Add(a, b) }"
    ),
    "(Relu-14) in graph 'g': input X is string": "(string[2] a) => (string[2] y) { y = Relu(a) }",
    "in graph 'g': attribute 'auto_pad' is 'SAME', but must be one of NOTSET, SAME_UPPER, SAME_LOWER, VALID": (
        '(float[1, 1, 4] a, float[1, 1, 1] w) => (float[1, 1, 4] y) { y = Conv <auto_pad = "SAME"> (a, w) }'
    ),
    "must be one of nearest, linear, cubic. Did you mean 'linear'?": (
        '(float[2] a, float[1] s) => (float[N] y) { y = Resize <mode = "bilinear"> (a, "", s) }'
    ),
    "node 'n' (Neg-13) in graph 'g': nodes #0 and #1 have the same name": (
        "(float a) => (float y) { [n] b = Abs(a) [n] y = Neg(b) }"
    ),
    "node #1, which needs this node's output. The graph has a cycle.": (
        "(float a) => (float y) { b = Add(a, y) y = Neg(b) }"
    ),
    "(F) in graph 'g': has 2 inputs, but function 'F' has 1": (
        '(float a) => (float y) { y = own.F(a, a) } <domain: "own", opset_import: ["": 21]> F (p) => (q) { q = Neg(p) }'
    ),
    "node #1 (Add-14) in graph 'g': input B is int64": (
        "(float a, int64 b) => (float y) { c = own.Unknown(a) y = Add(a, b) }"
    ),
    "node #2 (And-7) in graph 'g': input A is int64": (
        "(float a) => (bool y) { c = own.Unknown(a) d = Shape(c) y = And(d, d) }"
    ),
}
WITH_SHAPES = {
    "(Reshape-21)": "(float[6] a) => (float[N] y) <int64[1] s = {8}> { y = Reshape(a, s) }",
    "(Conv-11)": "(float[1, 3, 4] a, float[1, 2, 1] w) => (float[1, 1, 4] y) { y = Conv(a, w) }",
    "(Gather-13)": "(float[3] a) => (float y) <int64 i = {3}> { y = Gather(a, i) }",
    "'b' is declared float[1], but is float[8]": "(float[8] a) => (float[8] y) <float[1] b> { b = Abs(a) y = Neg(b) }",
    "'y' is declared float[5], but is float[6]": (
        "(float[2] a, float[4] b) => (float[5] y) { y = Concat <axis = 0> (a, b) }"
    ),
}


@pytest.mark.parametrize("words", BY_DEFAULT)
def test_a_default_check_says_why_it_refuses(words):
    with pytest.raises(ValidationError) as caught:
        check_model(parse(f"g {BY_DEFAULT[words]}", '"": 21, "own": 1'))
    assert words in str(caught.value)


@pytest.mark.parametrize("words", WITH_SHAPES)
def test_wrong_shapes_are_refused_only_by_a_full_check(words):
    check_model(model := parse(f"g {WITH_SHAPES[words]}"))
    with pytest.raises(InferenceError) as caught:
        check_model(model, full_check=True)
    assert isinstance(caught.value, ValidationError)
    assert words in str(caught.value)
    assert "in graph 'g'" in str(caught.value)


def test_the_lists_of_a_tree_must_be_of_one_length():
    (case,) = [case for case in operator_cases() if case.name == "test_ai_onnx_ml_tree_ensemble_single_tree"]
    for index, attribute in enumerate(case.model.graph.node[0].attribute):
        if attribute.name.startswith(("nodes_", "leaf_")):
            model = ModelProto.FromString(case.model.SerializeToString())
            changed = model.graph.node[0].attribute[index]
            (changed.ints or changed.t.dims).append(1)
            (problem,) = find_problems(model, full_check=True)
            assert attribute.name in problem.message


def test_a_negative_dimension_of_a_tensor_is_refused():
    model = plain()
    model.graph.initializer[0].dims[0] = -1
    with pytest.raises(ValidationError, match="initializer 'w': dimension -1 is negative"):
        check_model(model)


def test_an_inferred_model_passes():
    model = parse(
        """g (float[N, 4] a, float[M, 4] b) => (float[K, 4] y) <int64[1] first = {0}, int64[1] rest = {-1}> {
            both = Concat <axis = 0> (a, b)
            size = Shape(both)
            rows = Gather(size, first)
            target = Concat <axis = 0> (rows, rest)
            unknown = own.Unknown(a)
            untyped = Reshape(unknown, target)
            y = Reshape(both, target)
        }""",
        '"": 21, "own": 1',
    )
    inferred = shape_inference.infer_shapes(model, data_prop=True)
    assert inferred.graph.value_info[0].type.tensor_type.shape.dim[0].dim_param in ("N + M", "M + N")
    assert find_problems(inferred, full_check=True) == []


def test_all_problems_come_as_data_and_the_first_few_as_the_error():
    model = ModelProto.FromString(deep_model(70))
    for node in model.graph.node[1::7]:
        node.op_type = "Relu6"
    before = model.SerializeToString()
    problems = find_problems(model)
    assert [problem.place.node_index for problem in problems] == list(range(1, 70, 7))
    assert problems[0][:2] == (Place("graph 'deep'", None, 1, "n1", "Relu6"), "operator-not-registered")
    with pytest.raises(ValidationError) as caught:
        check_model(model)
    assert str(caught.value).splitlines()[:-1] == [*map(str, problems[:5]), "... and 5 more"]
    assert not isinstance(caught.value, InferenceError)
    assert pickle.loads(pickle.dumps(caught.value)).code == "operator-not-registered"
    assert model.SerializeToString() == before


def test_a_fault_in_a_function_is_reported_once_with_its_first_call():
    model = calling()
    model.graph.node.append(helper.make_node("Act", ["y"], ["z"], domain="local", k=2.0))
    model.functions[0].node[0].op_type = "Eluu"
    (problem,) = find_problems(model)
    assert (problem.place.graph, problem.place.parent.name) == ("function 'Act'", "call")


def test_each_node_of_a_reversed_graph_is_explained():
    model = ModelProto.FromString(deep_model(3_000))
    model.graph.node.reverse()
    problems = find_problems(model)
    assert len(problems) > 3_000
    assert all("stands later" in problem.message for problem in problems)


def test_names_cannot_steer_a_terminal():
    model = plain()
    node = model.graph.node[1]
    node.name = node.op_type = node.input[0] = node.attribute[0].name = model.graph.name = "\x1b[2J\n"
    node.attribute[0].i = 1
    problems = find_problems(model)
    assert len(problems) == 3
    assert all(str(problem).isprintable() for problem in problems)


def test_options_skip_opset_compatibility_and_check_custom_domains():
    model = calling()
    model.functions[0].opset_import[0].version = 22
    assert find_problems(model) != []
    assert find_problems(model, skip_opset_compatibility_check=True, check_custom_domain=True) == []
    model = calling()
    model.graph.node[0].op_type = "Acts"
    assert find_problems(model) == []
    (problem,) = find_problems(model, check_custom_domain=True)
    assert problem.message.endswith("Did you mean 'Act'?")


def nested_ifs(depth):
    """Built in place: protobuf cannot copy what nests this deep."""
    model = parse("g (bool c) => (bool y0) {}")
    graph = model.graph
    for level in range(depth):
        node = graph.node.add(op_type="If", input=["c"], output=[f"y{level}"])
        node.attribute.append(helper.make_attribute("else_branch", parse("e () => (bool n) { n = Not(c) }").graph))
        graph = node.attribute.add(name="then_branch", type=AttributeProto.GRAPH).g
        graph.name = "inner"
        graph.output.add(name=f"y{level + 1}").type.tensor_type.elem_type = TensorProto.BOOL
        graph.output[0].type.tensor_type.shape.SetInParent()
    graph.node.add(op_type="Not", input=["c"], output=[f"y{depth}"])
    return model


def test_nesting_passes_as_far_as_it_loads():
    check_model(nested_ifs(31), full_check=True)
    ModelProto.FromString(nested_ifs(31).SerializeToString())
    for depth in (32, 34, 500):
        with pytest.raises(LimitError, match="nested more than 100"):
            check_model(nested_ifs(depth))


def test_a_type_that_nests_past_the_limit():
    model = plain()
    proto = model.graph.input.add(name="u").type
    for _ in range(60):
        proto = proto.sequence_type.elem_type
    proto.tensor_type.elem_type = 1
    with pytest.raises(LimitError, match="nested more than 100"):
        check_model(model)


def test_the_names_and_arguments_are_those_of_onnx():
    def arguments(function):
        parameters = inspect.signature(function).parameters.values()
        return [
            (p.name, p.default if isinstance(p.default, bool | None) else type(p.default).__name__) for p in parameters
        ]

    for name in onnx.checker.__all__:
        ours, theirs = getattr(checker, name), getattr(onnx.checker, name)
        if inspect.isfunction(theirs):
            assert arguments(ours) == arguments(theirs)
    assert {name for name in dir(onnx.checker.C) if name[0] != "_"} <= set(dir(checker.C))
    assert checker.MAXIMUM_PROTOBUF == onnx.checker.MAXIMUM_PROTOBUF
    for ours, theirs in (
        (checker.DEFAULT_CONTEXT, onnx.checker.DEFAULT_CONTEXT),
        (checker.C.CheckerContext(), onnx.checker.C.CheckerContext()),
    ):
        assert (ours.ir_version, ours.opset_imports) == (theirs.ir_version, theirs.opset_imports)


def test_faulty_declarations_are_reported_in_the_order_of_their_initializers():
    names = [f"w{index}" for index in range(20)]
    graph = helper.make_graph(
        [],
        "g",
        [],
        [],
        [helper.make_tensor(name, TensorProto.INT32, [], [0]) for name in names],
        value_info=[helper.make_tensor_value_info(name, TensorProto.FLOAT, []) for name in names],
    )
    warnings = checker.find_warnings(helper.make_model(graph))
    assert [warning.message.split("'")[1] for warning in warnings] == names


def test_a_full_check_finds_what_is_wrong_with_any_shapes_in_a_branch_that_never_runs():
    model = parse("""g (float[2] a) => (float[2] y) <bool taken = {1}> {
        y = If(taken) <
            then_branch = first () => (float[2] p) { p = Relu(a) },
            else_branch = second () => (float[2] q) { t = Cast<to = 0>(a) q = Neg(a) }
        > }""")
    (problem,) = find_problems(model)
    assert find_problems(model, full_check=True) == [problem]
