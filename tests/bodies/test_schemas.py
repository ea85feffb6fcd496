import onnx
import pytest

import onnxsmith
from bodies.expanding import LATEST, SCHEMAS, title
from onnxsmith import FunctionProto, TensorProto, defs, helper

FACTS = [
    "has_function",
    "has_context_dependent_function",
    "function_opset_versions",
    "context_dependent_function_opset_versions",
    "all_function_opset_versions",
]
MATRIX = helper.make_tensor_type_proto(TensorProto.FLOAT, [2, 3])


def signature(function):
    imports = [(entry.domain, entry.version) for entry in function.opset_import]
    names = list(function.input), list(function.output), sorted(function.attribute)
    return function.name, function.domain, imports, *names, len(function.node) > 0


def test_the_same_versions_have_bodies_as_in_onnx():
    for theirs in onnx.defs.get_all_schemas_with_history():
        ours = defs.get_schema(theirs.name, theirs.since_version, theirs.domain)
        assert [getattr(ours, fact) for fact in FACTS] == [getattr(theirs, fact) for fact in FACTS], title(ours)
        assert signature(ours.function_body) == signature(theirs.function_body), title(ours)
    assert len(SCHEMAS) == 86
    assert sorted(map(title, defs.get_function_ops())) == sorted(map(title, onnx.defs.get_function_ops()))


@pytest.mark.parametrize("name", ["Add", "Relu", "Elu", "Softmax", "LayerNormalization"])
def test_getters_give_bytes_where_onnx_does(name):
    node = helper.make_node(name, ["a", "b"], ["y"]).SerializeToString()
    types = [MATRIX.SerializeToString()] * 2

    def answers(schema):
        found = [schema.get_context_dependent_function(node, types)]
        for opset in (1, 13, 17, 18, LATEST):
            found.append(schema.get_function_with_opset_version(opset))
            found.append(schema.get_context_dependent_function_with_opset_version(opset, node, types))
        return [FunctionProto.FromString(serialized).name for serialized in found]

    assert answers(defs.get_schema(name)) == answers(onnx.defs.get_schema(name))


@pytest.mark.parametrize(("asked", "imported"), [(18, 18), (22, 22), (2**31 - 1, LATEST)])
def test_a_body_imports_the_opset_that_was_asked_for(asked, imported):
    function = FunctionProto.FromString(defs.get_schema("Relu").get_function_with_opset_version(asked))
    assert list(function.opset_import) == [helper.make_opsetid("", imported)]


def test_a_body_of_another_domain_imports_the_default_one():
    schema = defs.get_schema("FlexAttention", "ai.onnx.preview")
    node = helper.make_node("FlexAttention", ["q", "k", "v"], ["y"])
    for opsets, expected in (({}, 16), ({"": 23}, 23)):
        function = schema.function_for(node, [MATRIX] * 3, opsets)
        assert {entry.domain: entry.version for entry in function.opset_import} == {"ai.onnx.preview": 1, "": expected}


def test_each_call_gives_a_function_of_its_own():
    schema = defs.get_schema("Relu")
    del schema.function_body.node[:]
    assert schema.function_body.node


def test_onnx_messages_are_taken():
    ours, theirs = (
        defs.get_schema("Softmax").function_for(
            library.helper.make_node("Softmax", ["x"], ["y"], axis=0),
            [library.helper.make_tensor_type_proto(TensorProto.FLOAT16, [2])],
            {"": 18},
        )
        for library in (onnxsmith, onnx)
    )
    assert ours == theirs


@pytest.mark.parametrize(
    ("name", "attributes", "types", "reason"),
    [
        ("Add", {}, [], "not defined as a function"),
        ("CastLike", {}, [MATRIX, None], "element type of input target_type is not known"),
        ("RotaryEmbedding", {}, [helper.make_tensor_type_proto(1, None)], "rank of input X is not known"),
        ("SequenceMap", {}, [], "element type of output 0 of 'body'"),
        ("GroupNormalization", {}, [MATRIX], "'num_groups' is missing"),
        ("GroupNormalization", {"num_groups": 0}, [MATRIX], "must be positive"),
        ("Softmax", {"axis": "1]>() stray = Neg(input"}, [MATRIX], "'axis' must be int"),
        ("Gelu", {"approximate": b"\xff"}, [MATRIX], "must be one of"),
        ("Pack", {"radix": 3, "group_size": 2**62}, [MATRIX], "fit in int64"),
        ("Pack", {"bits": 2, "radix": 3}, [MATRIX], "excludes"),
        ("Pack", {"bits": 2, "axis": 2}, [MATRIX], "out of range"),
        ("LinearAttention", {"q_num_heads": 1, "kv_num_heads": 0}, [], "must be positive"),
    ],
)
def test_a_node_without_a_body_is_told_why(name, attributes, types, reason):
    schema, node = defs.get_schema(name), helper.make_node(name, ["a", "b"], ["y"], **attributes)
    with pytest.raises(ValueError, match=reason):
        schema.function_for(node, types, {"": LATEST})
    serialized = [each.SerializeToString() if each else b"" for each in types]
    assert schema.get_context_dependent_function(node.SerializeToString(), serialized) == b""


def test_an_attribute_of_an_enclosing_function_is_not_read_as_zero():
    node = helper.make_node("Softmax", ["x"], ["y"])
    node.attribute.append(helper.make_attribute_ref("axis", onnxsmith.AttributeProto.INT, ref_attr_name="outer"))
    with pytest.raises(ValueError, match="enclosing function"):
        defs.get_schema("Softmax").function_for(node, [MATRIX], {"": 18})


def test_an_opset_before_the_first_is_refused():
    with pytest.raises(ValueError, match="needs version 18"):
        defs.get_schema("Relu").function_for(helper.make_node("Relu", ["x"], ["y"]), [], {"": 14})


def test_a_reference_passes_through_a_body_that_can_hand_it_on():
    node = helper.make_node("GeGLU", ["a", "b"], ["y"])
    node.attribute.add(name="approximate", type=onnx.AttributeProto.STRING, ref_attr_name="how")
    gate, *_ = (each for each in defs.get_schema("GeGLU").function_for(node, [MATRIX] * 2, {}).node if each.attribute)
    assert (gate.op_type, gate.attribute[0].ref_attr_name) == ("Gelu", "approximate")
    node.op_type = "Gelu"
    with pytest.raises(ValueError, match="enclosing function"):
        defs.get_schema("Gelu").function_for(node, [MATRIX], {})


def test_the_body_of_a_normalization_needs_no_epsilon_from_a_node_that_has_none():
    node = helper.make_node("MeanVarianceNormalization", ["x"], ["y"], axes=[0])
    body = defs.get_schema(node.op_type, 29).function_for(node, [MATRIX], {})
    attributes = [attribute for each in body.node for attribute in each.attribute]
    assert "epsilon" not in {attribute.ref_attr_name for attribute in attributes}
    assert pytest.approx(1e-9) in [attribute.f for attribute in attributes]
