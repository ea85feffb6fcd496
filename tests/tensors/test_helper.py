import inspect

import ml_dtypes
import numpy as np
import onnx
import pytest
from google.protobuf.message import Message

import onnxsmith
from onnxsmith import AttributeProto as A
from onnxsmith import TensorProto as T
from onnxsmith import helper
from support import operator_cases
from support.runtime import runtime_session

GRAPH = onnx.parser.parse_graph(
    """outer (float[N, 2] a, float b, bool c) => (float[?] y, seq(float) z) <float b = {1}, float[1] w = {2}> {
        y = If <then_branch = yes () => (q) { q = Neg(a) }, else_branch = no () => (r) { r = Abs(a) }> (c)
        z = SequenceConstruct(y, w)
    }"""
)
NODE, VALUE, TENSOR = GRAPH.node[0], GRAPH.input[0], GRAPH.initializer[0]
SPARSE = onnx.helper.make_sparse_tensor(GRAPH.initializer[1], onnx.helper.make_tensor("", T.INT64, [1], [0]), [3])
OPSET = onnx.helper.make_opsetid("", 17)
FUNCTION = onnx.helper.make_function("d", "F", ["a"], ["y"], [NODE], [OPSET])
SEQUENCE = onnx.helper.make_sequence("s", onnx.SequenceProto.TENSOR, [TENSOR])
ATTRIBUTE_VALUES = [
    *(0, True, np.int8(-3), 0.1, -0.0, 1e20, np.float32(2), "", "é\n'", "x" * 64, "x" * 99, b"\xffa"),
    *([1, 2], (1, 2.5), range(3), np.arange(2), np.ones(2), [np.float32(1)], ["a", b"b"]),
    *(TENSOR, GRAPH.initializer[1], GRAPH, onnx.GraphProto(), SPARSE, VALUE.type),
    *([TENSOR] * 2, [GRAPH] * 2, [SPARSE], [VALUE.type] * 2),
]


def call(function, *arguments, **options):
    return pytest.param(function, arguments, options, id=function)


CALLS = [
    call("make_node", "Add", ["a", ""], ("b",)),
    call("make_node", "Add", [], [], "", "", "", ""),
    call("make_node", "Add", NODE.input, NODE.output, "n", "doc", "d", "o", z=1, skipped=None, b=[2.0], g=GRAPH),
    *(call("make_node", "Op", [], [], value=value) for value in ATTRIBUTE_VALUES),
    *(call("make_attribute", "a", value, "doc") for value in ATTRIBUTE_VALUES),
    *(call("make_attribute", "a", [], attr_type=kind) for kind in (A.INTS, A.STRINGS, A.GRAPHS)),
    call("make_attribute", "a", [1], attr_type=A.FLOATS),
    call("make_attribute", "a", 1, attr_type=A.INT),
    call("make_attribute_ref", "a", A.INT, "doc"),
    call("make_attribute_ref", "a", A.GRAPH, ref_attr_name="b"),
    call("make_opsetid", "", 1),
    call("make_operatorsetid", "d", 2),
    call("make_graph", [], "", [], [], doc_string=""),
    call("make_graph", GRAPH.node, "g", GRAPH.input, GRAPH.output, GRAPH.initializer, "doc", [VALUE], [SPARSE]),
    call("make_function", "", "", [], [], [], [], doc_string="", overload=""),
    call("make_function", "d", "F", ["a"], ["y"], [NODE], [OPSET], ["k"], NODE.attribute, "doc", "o", [VALUE]),
    call("make_model", onnx.GraphProto(), opset_imports=[], functions=None, producer_name="", ir_version=3),
    call("make_model", GRAPH, opset_imports=[OPSET], functions=[FUNCTION], doc_string="doc", model_version=2),
    call("make_model_gen_version", GRAPH, opset_imports=[OPSET]),
    call("make_model_gen_version", GRAPH, opset_imports=[OPSET], ir_version=9),
    call("make_training_info", onnx.GraphProto(), [("a", "b")], None, None),
    call("make_training_info", GRAPH, [], GRAPH, [("c", "d")]),
    call("make_tensor", "", T.FLOAT, [], 3.0),
    call("make_tensor", "t", T.STRING, [], "ab"),
    call("make_tensor", "t", T.INT64, np.array([1]), [np.int64(3)]),
    call("make_sparse_tensor", SPARSE.values, SPARSE.indices, [3]),
    call("make_sequence", "", onnx.SequenceProto.UNDEFINED, []),
    call("make_sequence", "s", onnx.SequenceProto.SPARSE_TENSOR, [SPARSE]),
    call("make_sequence", "s", onnx.SequenceProto.SEQUENCE, [SEQUENCE] * 2),
    call("make_map", "m", T.STRING, [b"a"], SEQUENCE),
    call("make_map", "m", T.UINT8, [1], SEQUENCE),
    call("make_optional", "", onnx.OptionalProto.UNDEFINED, None),
    call("make_optional", "o", onnx.OptionalProto.SEQUENCE, SEQUENCE),
    call("make_empty_tensor_value_info", "v"),
    call("make_value_info", "v", onnx.TypeProto()),
    call("make_value_info", "v", VALUE.type, "doc"),
    call("make_sequence_type_proto", VALUE.type),
    call("make_optional_type_proto", VALUE.type),
    call("make_map_type_proto", T.INT64, VALUE.type),
    *(
        made
        for shape, denotations in [(None, None), ([], None), ((0, -1, None, "", "N"), list("abcde"))]
        for made in (
            call("make_tensor_type_proto", T.FLOAT, shape, denotations),
            call("make_sparse_tensor_type_proto", T.FLOAT, shape, denotations),
            call("make_tensor_value_info", "v", T.UNDEFINED, shape, "doc", denotations),
            call("make_sparse_tensor_value_info", "v", T.FLOAT, shape, "", denotations),
            call("make_tensor_sequence_value_info", "v", T.FLOAT, shape, "doc", denotations),
        )
    ),
    call("find_min_ir_version_for", []),
    call("find_min_ir_version_for", [OPSET, onnx.helper.make_opsetid("ai.onnx.ml", 5)]),
    call("find_min_ir_version_for", [OPSET, onnx.helper.make_opsetid("custom", 1)], ignore_unknown=True),
    call("get_attribute_value", onnx.AttributeProto()),
    call("get_node_attr_value", NODE, "else_branch"),
    *(call("get_attribute_value", onnx.helper.make_attribute("a", value)) for value in ATTRIBUTE_VALUES),
    *(call("printable_attribute", onnx.helper.make_attribute("a", value), True) for value in ATTRIBUTE_VALUES),
    call("printable_attribute", onnx.helper.make_attribute_ref("a", A.INT)),
    *(call("printable_value_info", value) for value in (*GRAPH.input, *GRAPH.output, onnx.ValueInfoProto())),
    call("printable_type", onnx.helper.make_tensor_type_proto(T.INT8, None)),
    call("printable_tensor_proto", TENSOR),
    call("printable_node", NODE, "  ", True),
    call("printable_node", onnx.helper.make_node("Op", [], [])),
    call("printable_graph", GRAPH, "> "),
    call("printable_graph", onnx.GraphProto(name="g")),
    call("printable_graph", onnx.helper.make_graph([], "g", [GRAPH.input[1]], [], [TENSOR])),
]


def comparable(value):
    if isinstance(value, Message):
        return value.DESCRIPTOR.name, value.SerializeToString()
    return type(value)(map(comparable, value)) if isinstance(value, list | tuple) else value


def as_ours(value):
    if isinstance(value, Message):
        return getattr(onnxsmith, value.DESCRIPTOR.name).FromString(value.SerializeToString())
    return type(value)(map(as_ours, value)) if isinstance(value, list | tuple) else value


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(("function", "arguments", "options"), CALLS)
def test_results_equal_onnx_for_either_package_s_messages(function, arguments, options):
    expected = comparable(getattr(onnx.helper, function)(*arguments, **options))
    assert comparable(getattr(helper, function)(*arguments, **options)) == expected
    our_options = {key: as_ours(value) for key, value in options.items()}
    assert comparable(getattr(helper, function)(*as_ours(arguments), **our_options)) == expected


@pytest.mark.parametrize("module", ["helper", "numpy_helper", "compose", "utils", "inliner"])
def test_every_public_callable_of_onnx_exists_with_its_parameters(module):
    ours, theirs = (pytest.importorskip(f"{package}.{module}") for package in ("onnxsmith", "onnx"))

    def parameters(function):
        return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]

    names = [n for n, v in vars(theirs).items() if getattr(v, "__module__", "") == theirs.__name__ and n[0] != "_"]
    assert names
    for name in names:
        assert name in ours.__all__
        assert parameters(getattr(ours, name)) == parameters(getattr(theirs, name)), name


def test_tables_equal_onnx():
    assert helper.VERSION_TABLE == onnx.helper.VERSION_TABLE
    assert helper.OP_SET_ID_VERSION_MAP == onnx.helper.OP_SET_ID_VERSION_MAP
    assert set(helper.get_all_tensor_dtypes()) == set(onnx.helper.get_all_tensor_dtypes())
    for code in helper.get_all_tensor_dtypes():
        for target in "np_dtype", "storage_tensor_dtype", "string", "field":
            name = f"tensor_dtype_to_{target}"
            assert getattr(helper, name)(code) == getattr(onnx.helper, name)(code)
        assert helper.np_dtype_to_tensor_dtype(onnx.helper.tensor_dtype_to_np_dtype(code)) == code


def test_nodes_of_the_operator_models_are_rebuilt_exactly():
    for case in operator_cases()[::7]:
        for node in case.model.graph.node:
            for attribute in node.attribute:
                rebuilt = helper.make_attribute(
                    attribute.name, helper.get_attribute_value(attribute), None, attribute.type
                )
                assert rebuilt.SerializeToString() == attribute.SerializeToString()


def model_of(*nodes, **options):
    x, y = (helper.make_tensor_value_info(name, T.FLOAT, [2]) for name in "xy")
    return helper.make_model(helper.make_graph(nodes, "g", [x], [y]), **options)


def test_a_default_model_runs_in_onnxruntime():
    model = model_of(helper.make_node("Neg", ["x"], ["y"]))
    assert [(opset.domain, opset.version) for opset in model.opset_import] == [("", 28)]
    session = runtime_session(model)
    assert session.run(None, {"x": np.float32([1, 2])})[0].tolist() == [-1, -2]


@pytest.mark.parametrize(
    ("node", "opset"),
    [
        (helper.make_node("Log1p", ["x"], ["y"]), 29),
        (helper.make_node("Log1p", ["x"], ["y"], domain="custom"), 28),
        (helper.make_node("Unheard", ["x"], ["y"]), 28),
        (helper.make_node("MeanVarianceNormalization", ["x"], ["y"], axes=[0]), 28),
        (helper.make_node("MeanVarianceNormalization", ["x"], ["y"], epsilon=0.1), 29),
        (helper.make_node("If", ["x"], ["y"], then_branch=model_of(helper.make_node("Expm1", ["x"], ["y"])).graph), 29),
    ],
)
def test_the_default_opset_rises_only_as_needed(node, opset):
    assert model_of(node).opset_import[0].version == opset


@pytest.mark.parametrize(
    ("inputs", "nodes", "opset"),
    [
        ("float[4, 4] a, int64[2, 1] b", "y = GatherND(a, b)", 28),
        ("float[4, 4] a, int32[2, 1] b", "y = GatherND(a, b)", 29),
        ("float[4, 4] a, int64[2, 1] b", "i = Cast <to = 6> (b) y = GatherND(a, i)", 29),
        ("float[4, 4] a, float[2, 1] b", "y = GatherND(a, b)", 28),
        ("float[2, 4] a, float[4, 4] b", "y = Gemm(a, b)", 28),
        ("float[3, 2, 4] a, float[4, 4] b", "y = Gemm(a, b)", 29),
    ],
)
def test_the_default_opset_goes_by_types_and_shapes(inputs, nodes, opset):
    graph = onnx.parser.parse_graph(f"g ({inputs}) => (y) {{ {nodes} }}")
    assert helper.make_model(graph).opset_import[0].version == opset


@pytest.mark.parametrize(
    ("value", "expected"),
    [([True, False], [1, 0]), (np.True_, 1), (np.array(3), 3), (np.array(0.5), 0.5), (ml_dtypes.bfloat16(1.5), 1.5)],
)
def test_attributes_take_booleans_and_numpy_s_scalars(value, expected):
    assert helper.make_attribute("a", value) == helper.make_attribute("a", expected)


def test_types_nest_only_as_deep_as_can_be_read():
    nested = helper.make_tensor_type_proto(T.FLOAT, None)
    for _ in range(49):
        nested = helper.make_sequence_type_proto(nested)
    assert onnxsmith.TypeProto.FromString(nested.SerializeToString()) == nested
    with pytest.raises(ValueError, match="nested"):
        helper.make_value_info("v", helper.make_optional_type_proto(nested))


def test_the_default_opset_covers_the_functions():
    function = helper.make_function("d", "F", [], [], [], [helper.make_opsetid("", 29)])
    assert model_of(functions=[function]).opset_import[0].version == 29


def test_gen_version_goes_by_the_default_opset():
    assert helper.make_model_gen_version(onnxsmith.GraphProto()).ir_version == 14


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda: helper.make_node("Op", [], [], axes=[]), ValueError, "'axes' is an empty list"),
        (lambda: helper.make_node("Clip", ["x", None], ["y"]), TypeError, "a Clip node .* left out, not .'x', None."),
        (lambda: helper.make_attribute("a", ["x", 1]), ValueError, "'a' cannot be a list of int, str"),
        (lambda: helper.make_attribute("a", None), TypeError, "'a' cannot hold .* NoneType"),
        (lambda: helper.make_attribute("a", NODE), TypeError, "NodeProto"),
        (lambda: helper.make_attribute("a", 1, attr_type=A.FLOAT), TypeError, "is to be FLOAT"),
        (lambda: helper.make_attribute("a", [], attr_type=A.INT), TypeError, "is to be INT"),
        (lambda: helper.make_attribute_ref("a", A.INT, ref_attr_name=""), ValueError, "has a name"),
        (lambda: helper.get_attribute_value(helper.make_attribute_ref("a", A.INT)), ValueError, "refers to"),
        (lambda: helper.get_node_attr_value(NODE, "axis"), ValueError, "no attributes named 'axis'"),
        (lambda: helper.make_graph([VALUE], "g", [], []), TypeError, "expected a NodeProto"),
        (lambda: helper.make_tensor_value_info("v", 1, [1.0]), ValueError, "not 1.0"),
        (lambda: helper.make_tensor_value_info("v", 1, [1], "", ["a", "b"]), ValueError, "2 denotations"),
        (lambda: helper.make_map("m", T.FLOAT, [1.0], SEQUENCE), TypeError, "not FLOAT"),
        (lambda: helper.make_sequence("s", 0, [TENSOR]), TypeError, "not a kind"),
        (lambda: helper.find_min_ir_version_for([helper.make_opsetid("", 99)]), ValueError, "opset 99"),
    ],
)
def test_bad_arguments_are_refused(attempt, error, message):
    with pytest.raises(error, match=message):
        attempt()


@pytest.mark.parametrize("package", [onnx, onnxsmith])
def test_metadata_is_replaced_or_left_whole(package):
    model = package.ModelProto(metadata_props=[{"key": "old", "value": "1"}])
    helper.set_model_props(model, {"a": "2"})
    with pytest.raises(TypeError):
        helper.set_metadata_props(model, {"b": "3", "c": 4})
    assert [(entry.key, entry.value) for entry in model.metadata_props] == [("a", "2")]


@pytest.mark.parametrize("package", [onnx, onnxsmith])
def test_strip_doc_string_reaches_every_message(package):
    def model(doc):
        tensor = {"name": "t", **doc}
        attributes = [{"name": "g", "g": {"name": "inner", **doc}, **doc}, {"sparse_tensors": [{"values": tensor}]}]
        graph = {"node": [{"attribute": attributes, **doc}], "input": [doc], "initializer": [tensor], **doc}
        return package.ModelProto(graph=graph, functions=[doc], training_info=[{"algorithm": graph}], **doc)

    documented = model({"doc_string": "text"})
    helper.strip_doc_string(documented)
    assert documented == model({})
