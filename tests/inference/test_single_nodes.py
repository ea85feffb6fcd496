"""`infer_node_outputs`, `infer_function_output_types` and users' rules."""

import numpy as np
import onnx
import pytest

from inference.shapes import infer, spell
from onnxsmith import TensorProto, TypeProto, checker, defs, helper, numpy_helper, parser
from onnxsmith._inference.encoding import encode_type
from onnxsmith._inference.protos import read_type
from onnxsmith.defs import OpSchema
from onnxsmith.shape_inference import InferenceError, infer_function_output_types, infer_node_outputs


def floats(*dims):
    return helper.make_tensor_type_proto(TensorProto.FLOAT, dims)


def integers(*dims):
    return helper.make_tensor_type_proto(TensorProto.INT64, dims)


def outputs_of(text, types, data=None):
    node = parser.parse_node(text)
    return {
        name: spell(proto)
        for name, proto in infer_node_outputs(defs.get_schema(node.op_type), node, types, data).items()
    }


def test_an_input_of_unknown_type_is_not_taken_for_one_that_is_left_out():
    assert outputs_of("y = Add(x, u)", {"x": floats(2), "u": TypeProto()}).keys() == {"y"}
    with pytest.raises(checker.ValidationError, match="input B is required"):
        outputs_of('y = Add(x, "")', {"x": floats(2)})


def test_answers_are_not_mixed_up_between_calls():
    types = {"x": floats("N", 6), "s": integers(2)}
    for target, expected in (([-1, 2], "float[3*N,2]"), ([0, -1], "float[N,6]"), ([-1, 2], "float[3*N,2]")):
        assert outputs_of("y = Reshape(x, s)", types, {"s": numpy_helper.from_array(np.array(target))}) == {
            "y": expected
        }
    assert outputs_of("z = Reshape(x, s)", types) == {"z": "float[?,?]"}
    assert outputs_of("y = Flatten<axis = 0>(x)", types) == {"y": "float[1,6*N]"}
    assert outputs_of("y = Flatten<axis = 2>(x)", types) == {"y": "float[6*N,1]"}


def test_the_result_is_the_callers_own():
    arguments = defs.get_schema("Relu"), parser.parse_node("y = Relu(x)"), {"x": floats(2)}
    infer_node_outputs(*arguments)["y"].Clear()
    assert infer_node_outputs(*arguments) == {"y": floats(2)}


def test_a_subgraph_sees_the_types_given():
    text = "y = If(c) <then_branch = a () => (p) { p = Relu(x) }, else_branch = b () => (q) { q = Neg(x) }>"
    condition = helper.make_tensor_type_proto(TensorProto.BOOL, [])
    for size in (2, 3):
        assert outputs_of(text, {"c": condition, "x": floats(size)}) == {"y": f"float[{size}]"}


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("y = Add(a, b)", InferenceError, "do not broadcast"),
        ("y = Add(a, n)", checker.ValidationError, "input B is int64"),
        ("y = Add(a)", checker.ValidationError, "has 1 input"),
        ("y = Softmax<axes = 0>(a)", checker.ValidationError, "Did you mean 'axis'"),
        ("y = Add(a, lost)", KeyError, "lost"),
    ],
)
def test_errors_are_of_onnxs_classes(text, error, message):
    with pytest.raises(error, match=message):
        outputs_of(text, {"a": floats(2), "b": floats(3), "n": integers(2)})


def test_the_onnx_packages_objects_are_taken():
    arguments = (
        onnx.defs.get_schema("Transpose"),
        onnx.parser.parse_node("y = Transpose(x)"),
        {"x": onnx.helper.make_tensor_type_proto(1, [2, "N", None])},
    )
    assert infer_node_outputs(*arguments)["y"].SerializeToString() == floats(None, "N", 2).SerializeToString()


def test_a_functions_output_types_follow_its_inputs_and_attributes():
    function = parser.parse_function("""<domain: "local", opset_import: ["" : 21]>
        F <to> (x, low, z) => (cast, sum) { t = Clip(x, low) cast = Cast<to: int = @to>(t) sum = Add(x, z) }""")
    attributes = [helper.make_attribute("to", TensorProto.INT64)]
    inputs = [floats("N", 1), TypeProto(), floats(3)]
    assert infer_function_output_types(function, inputs, attributes) == [integers("N", 1), floats("N", 3)]
    with pytest.raises(InferenceError, match=r"\(Add-14\) in function 'F'"):
        infer_function_output_types(function, [floats(2), TypeProto(), floats(3)], attributes)


@pytest.fixture
def register():
    def register_rule(rule):
        many = {"param_option": OpSchema.FormalParameterOption.Variadic, "is_homogeneous": False}
        schema = OpSchema(
            "Mine",
            "ruled",
            1,
            inputs=[OpSchema.FormalParameter("inputs", "T", **many)],
            outputs=[OpSchema.FormalParameter("outputs", "T", **many)],
            type_constraints=[("T", ["tensor(float)", "tensor(int64)"], "")],
            attributes=[
                OpSchema.Attribute("extra", OpSchema.AttrType.INT, required=False),
                OpSchema.Attribute("body", OpSchema.AttrType.GRAPH, required=False),
            ],
        )
        defs.register_schema(schema.set_type_and_shape_inference_function(rule))

    yield register_rule
    defs.deregister_schema("Mine", 1, "ruled")


def test_a_users_rule_keeps_expressions(register):
    def rule(context):
        assert (context.get_num_inputs(), context.has_input(1), context.get_attribute("body")) == (1, False, None)
        result = context.get_input_type(0)
        result.tensor_type.shape.dim.add(dim_value=context.get_attribute("extra").i)
        context.set_output_type(0, result)

    register(rule)
    text = "g (float[N] x) => (y) { t = Concat<axis = 0>(x, x) u = ruled.Mine<extra = 3>(t) y = Flatten<axis = 0>(u) }"
    assert infer(text)["y"] == "float[1,6*N]"


def test_a_users_rule_reads_constants(register):
    def rule(context):
        assert context.get_input_data(2) is None
        shape = context.get_symbolic_input(2).dim[0].dim_param
        sums = [int(numpy_helper.to_array(context.get_input_data(index)).sum()) for index in range(2)]
        context.set_output_type(0, floats(*sums, shape))

    register(rule)
    ones, twos = (", ".join([digit] * 100) for digit in "12")
    types = infer(f"""g (float[N] x) => (a, b) <float[100] ones = {{{ones}}}, int64 five = {{5}}> {{
        twos = Constant<value = float[100] {{{twos}}}>()
        ten = Add(five, five)
        s = Shape(x)
        a = ruled.Mine(ones, ten, s)
        b = ruled.Mine(twos, ten, s)
    }}""")
    assert (types["a"], types["b"]) == ("float[100,10,N]", "float[200,10,N]")


def test_a_users_rule_runs_a_subgraph(register):
    def rule(context):
        inferencer = context.get_graph_attribute_inferencer("body")
        context.set_output_type(0, inferencer.do_inferencing([context.get_input_type(0)], [None])[0])

    register(rule)
    assert (
        infer("g (float[N, 2] x) => (y) { y = ruled.Mine(x) <body = b (p) => (q) { q = Transpose(p) }> }")["y"]
        == "float[2,N]"
    )


def test_a_users_rule_may_be_a_standard_one_and_may_refuse(register):
    register(defs.get_schema("MatMul").get_type_and_shape_inference_function())
    text = "g (float[N, 2] a, float[%d, 5] b) => (y) { [mine] y = ruled.Mine(a, b) }"
    assert infer(text % 2)["y"] == "float[N,5]"
    assert infer(text % 3, strict_mode=False)["y"] is None
    with pytest.raises(InferenceError, match=r"node 'mine' \(Mine-1\).*2 and 3"):
        infer(text % 3)


@pytest.mark.parametrize("dims", [None, (), (0, 300, "N", None, 2**63 - 1), ("é" * 200,)])
def test_the_quick_encoding_is_protobufs(dims):
    proto = helper.make_tensor_type_proto(TensorProto.FLOAT, dims)
    assert encode_type(read_type(proto)) == proto.SerializeToString()


def test_every_operator_that_propagates_data_in_onnx_does_here():
    for theirs in onnx.defs.get_all_schemas():
        if theirs.has_data_propagation_function:
            assert defs.get_schema(theirs.name).has_data_propagation_function
    assert not any(defs.get_schema(name).has_data_propagation_function for name in ("Relu", "Conv", "ReduceMean"))


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("A", "B", "A + B"),
        ("Z", "Y", "Y + Z"),
        ("A", "A", "2*A"),
        ("A", None, "?"),
        (None, None, "?"),
        ("a-b", "B", "?"),
    ],
)
def test_nodes_that_differ_in_names_get_their_own_answers(first, second, joined):
    types = {"a": floats(first, "C"), "b": floats(second, "C")}
    assert outputs_of("y = Concat<axis = 0>(a, b)", types) == {"y": f"float[{joined},C]"}
    assert outputs_of("y = Transpose(b)", types) == {"y": f"float[C,{second or '?'}]"}


def test_a_long_expression_in_stand_ins_gets_the_node_s_own_names():
    types = {"x": floats("M", 2), "y": floats("N", 2)}
    assert outputs_of("z = Add(x, y)", types) == {"z": "float[max(M, N)*min(1, M, N),2]"}
