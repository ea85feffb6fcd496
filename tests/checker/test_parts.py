"""The checks of single tensors, attributes, nodes, graphs and functions."""

import random

import numpy as np
import onnx
import pytest

from checker.samples import branching, calling, plain, sparse, then_branch
from onnxsmith import AttributeProto, NodeProto, TensorProto, checker, helper, numpy_helper
from onnxsmith.checker import CheckerContext, LexicalScopeContext, ValidationError
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from support.random_messages import random_array

FLOAT, FLOAT6 = TensorProto.FLOAT, TensorProto.FLOAT6E2M3


@pytest.mark.parametrize("element", ELEMENT_TYPES.values(), ids=lambda element: element.text)
def test_tensors_of_every_type_must_fill_their_dims(element):
    for shape in ((), (0,), (3,), (2, 5)):
        array = random_array(random.Random(0), element, shape)
        values = array.ravel() if element.kind == "string" else np.ones(array.size, array.dtype)
        for tensor in (numpy_helper.from_array(array), onnx.helper.make_tensor("t", element.code, shape, values)):
            checker.check_tensor(tensor)
            tensor.dims[:] = [array.size + 8]
            with pytest.raises(ValidationError, match="takes"):
                checker.check_tensor(tensor)


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"raw_data": bytes(4), "data_type": 0}, "UNDEFINED"),
        ({"raw_data": bytes(5)}, "takes 4 bytes, but the data has 5"),
        ({"float_data": [1, 2]}, "takes 1 entries of float_data, but there are 2"),
        ({"float_data": [1], "raw_data": b""}, "has float_data and raw_data"),
        ({"int64_data": [1]}, "stored in float_data, not in int64_data"),
        ({"raw_data": b"a", "data_type": TensorProto.STRING}, "never as raw bytes"),
        ({"raw_data": bytes(4), "dims": [2**40]}, "takes 4398046511104 bytes"),
        ({"raw_data": bytes(4), "dims": [2**40] * 2}, "multiply to more than"),
        ({"raw_data": b"\x40", "data_type": FLOAT6}, "left over must be zero"),
        ({"int32_data": [64], "data_type": FLOAT6}, "left over must be zero"),
        ({"float_data": [1], "segment": {"begin": 0}}, "the begin or end of its segment"),
        ({"float_data": [1], "dims": [2], "segment": {"begin": 2, "end": 3}}, "not within the dims"),
        ({"float_data": [1], "dims": [-2], "segment": {"begin": 0, "end": 1}}, "negative"),
    ],
)
def test_a_bad_tensor_is_refused_by_name(fields, text):
    with pytest.raises(ValidationError, match=f"^tensor 't': .*{text}"):
        checker.check_tensor(TensorProto(**{"name": "t", "data_type": FLOAT, **fields}))


def test_a_segment_holds_only_its_own_elements():
    checker.check_tensor(TensorProto(data_type=FLOAT, dims=[9], float_data=[1], segment={"begin": 2, "end": 3}))


def without(message, field):
    message.ClearField(field)
    return message


@pytest.mark.parametrize(
    ("tensor", "text"),
    [
        (sparse([1, 2], [0, 5], [2, 3]), None),
        (sparse([1, 2], [[0, 2], [1, 0]], [2, 3]), None),
        (without(sparse([], [], [2]), "indices"), None),
        (without(sparse([1], [0], [2]), "indices"), "no indices"),
        (without(sparse([1], [0], [2]), "values"), "values is missing"),
        (sparse([1, 2], [1, 1], [2]), "must ascend, but #1"),
        (sparse([1, 2], [[1, 0], [0, 2]], [2, 3]), "must ascend"),
        (sparse([1], [[0, 3]], [2, 3]), "outside the dims"),
        (sparse([1], [-1], [2]), "outside the dims"),
        (sparse([1], [0, 1], [2]), "do not fit"),
        (sparse([[1]], [0], [2]), "must be a vector"),
        (sparse([1], [0], []), "one or more positive"),
        (sparse([1], [0], [2], index_type=np.int32), "are int32, but must be int64"),
    ],
)
def test_sparse_tensors_get_the_verdict_of_onnx(tensor, text):
    theirs = onnx.SparseTensorProto.FromString(tensor.SerializeToString())
    for library, message in ((checker, tensor), (checker, theirs), (onnx.checker, theirs)):
        if text is None:
            library.check_sparse_tensor(message)
        else:
            with pytest.raises(library.ValidationError, match=text if library is checker else None):
                library.check_sparse_tensor(message)


def test_attributes_are_checked_down_to_what_they_hold():
    checker.check_attribute(AttributeProto(name="a", type=AttributeProto.INTS))
    checker.check_attribute(AttributeProto(name="a", type=AttributeProto.TENSOR, ref_attr_name="b"))
    checker.check_attribute(AttributeProto(name="a", i=1), CheckerContext(1))
    for value, text in (
        ([TensorProto(data_type=FLOAT, float_data=[1]), TensorProto(data_type=FLOAT)], "tensor #1"),
        (sparse([1], [2], [2]), "outside the dims"),
        ([sparse([1], [2], [2])], "sparse tensor #0"),
        (helper.make_tensor_type_proto(99, []), "99 is unknown"),
    ):
        with pytest.raises(ValidationError, match=f"^attribute 'a': .*{text}"):
            checker.check_attribute(helper.make_attribute("a", value))


def test_outer_values_come_from_the_lexical_context():
    model = branching()
    node = model.graph.node[-1]
    for check, part in (
        (checker.check_node, node),
        (checker.check_attribute, node.attribute[0]),
        (checker.check_graph, then_branch(model)),
    ):
        check(part, lexical_scope_ctx=LexicalScopeContext(["x", "outer"]))
        with pytest.raises(ValidationError, match="input 'outer' is not defined"):
            check(part)


def test_a_node_is_checked_under_the_opsets_of_the_context():
    node = helper.make_node("Squeeze", ["x"], ["y"], axes=[0])
    theirs = onnx.checker.C.CheckerContext()
    theirs.ir_version, theirs.opset_imports = 7, {"": 11}
    for context in (CheckerContext(7, {"ai.onnx": 11}), theirs):
        checker.check_node(node, context, onnx.checker.LEXICAL_SCOPE_CONTEXT)
    with pytest.raises(ValidationError, match=r"^node #0 \(Squeeze-\d+\): has no attribute 'axes'"):
        checker.check_node(node)
    with pytest.raises(ValidationError, match="output Y is required"):
        checker.check_node(helper.make_node("Relu", ["x"], [""]))
    checker.check_node(calling().functions[0].node[0])


def test_a_function_is_compared_with_the_context_if_there_is_one():
    checker.check_function(function := calling().functions[0])
    checker.check_function(function, CheckerContext(10, {"": 13}))
    with pytest.raises(ValidationError, match="differs between them"):
        checker.check_function(function, checker.DEFAULT_CONTEXT)


def test_a_value_info_needs_a_name_a_type_and_a_rank():
    checker.check_value_info(helper.make_tensor_value_info("v", FLOAT, [None, "N"]))
    checker.check_value_info(helper.make_tensor_sequence_value_info("v", FLOAT, None))
    for name, shape, text in (("", [], "its name is empty"), ("v", None, "value 'v': the shape is missing")):
        with pytest.raises(ValidationError, match=text):
            checker.check_value_info(helper.make_tensor_value_info(name, FLOAT, shape))


@pytest.mark.parametrize("name", [name for name in checker.__all__ if name.startswith(("check_", "find_"))])
def test_another_kind_of_message_is_a_type_error(name):
    with pytest.raises(TypeError, match="expected a"):
        getattr(checker, name)(plain() if name == "check_node" else NodeProto())


@pytest.mark.parametrize(
    ("inputs", "outputs", "axis", "opset"),
    [
        (["x", ""], ["y"], 0, 21),
        (["x", "i"], ["x"], 0, 21),
        (["x", "i"], [""], 0, 21),
        (["x"], ["y"], 0, 21),
        (["x", "i"], ["y"], 0.5, 21),
        (["x", "i"], ["y"], 0, 10),
    ],
)
def test_a_sound_node_does_not_excuse_a_similar_one(inputs, outputs, axis, opset):
    checker.check_node(
        helper.make_node("GatherElements", ["x", "i"], ["y"], axis=0), checker.CheckerContext(10, {"": 21})
    )
    node = helper.make_node("GatherElements", inputs, outputs, axis=axis)
    with pytest.raises(checker.ValidationError):
        checker.check_node(node, checker.CheckerContext(10, {"": opset}))
