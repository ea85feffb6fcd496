"""The operators that onnxruntime adds to the default domain: inference knows them, and nothing else does."""

import numpy as np
import onnx
import pytest
from onnxruntime.capi._pybind_state import get_all_operator_schema

from onnxsmith import checker, defs, shape_inference, utils
from onnxsmith_generated import operators
from onnxsmith_generated.extensions import operators as extensions
from rules.nodes import assert_as_onnxruntime, infer, one_node, spell

X, IMAGES = "float[2,3,8]", "float[2,3,8,9]"
RUNNABLE = [
    ("LayerNormalization", 14, [X, "float[3,8]", "float[3,8]"], 3, {"axis": 1}),
    ("LayerNormalization", 9, ["float16[2,8]", "float16[8]"], 3, {}),
    ("SimplifiedLayerNormalization", 21, [X, "float[8]"], 2, {}),
    ("MemcpyFromHost", 21, [X], 1, {}),
    ("MemcpyToHost", 21, [X], 1, {}),
    ("ThresholdedRelu", 9, [X], 1, {}),
    ("MeanVarianceNormalization", 8, [IMAGES], 1, {}),
    ("Affine", 9, [X], 1, {}),
    ("ParametricSoftplus", 9, [X], 1, {"alpha": 1.0, "beta": 2.0}),
    ("ScaledTanh", 9, [X], 1, {"alpha": 1.0, "beta": 2.0}),
    ("Scale", 9, [X], 1, {"scale": 2.0}),
    ("ImageScaler", 9, [IMAGES], 1, {"bias": [0.0] * 3}),
    ("Crop", 9, [IMAGES], 1, {"border": [0, 1, 2, 4]}),
    ("Crop", 9, [IMAGES], 1, {"border": [1, 1, 0, 0], "scale": [2, 5]}),
    ("DynamicSlice", 9, [X, [1], [5], [2]], 1, {}),
]


@pytest.mark.parametrize(("op_type", "opset", "inputs", "outputs", "attributes"), RUNNABLE)
def test_shapes_are_those_that_onnxruntime_computes(op_type, opset, inputs, outputs, attributes):
    assert_as_onnxruntime(one_node(op_type, inputs, attributes, outputs=outputs, opset=opset))


def test_they_are_all_that_onnxruntime_adds_and_have_its_signatures():
    def is_standard(schema):
        return schema.name in operators.INDEX[""] and schema.since_version in operators.INDEX[""][schema.name][2]

    added = [schema for schema in get_all_operator_schema() if schema.domain == "" and not is_standard(schema)]
    records = [record for name in extensions.INDEX[""] for record in extensions.history("", name)]
    assert {(each.name, each.since, each.deprecated) for each in records} == {
        (each.name, each.since_version, each.deprecated) for each in added
    }
    for schema in (each for each in added if not each.deprecated):
        record = extensions.history("", schema.name)[0]
        assert [each.name for each in record.inputs + record.outputs] == [
            each.name for each in schema.inputs + schema.outputs
        ]
        assert {each.name: (each.code, each.required) for each in record.attributes} == {
            name: (int(each.type), each.required) for name, each in schema.attributes.items()
        }
        assert {variable: set(allowed) for variable, allowed in record.types.items()} == {
            each.type_param_str: set(each.allowed_type_strs) for each in schema.type_constraints
        }


def normalizing(op_type, opset):
    return onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : {opset}]>
        g (float[B,S,8] x, float[8] gain) => (float[B,S,8] y) {{
            normal = {op_type}(x, gain)
            y = Relu(normal)
        }}""")


@pytest.mark.parametrize(("op_type", "opset"), [("SimplifiedLayerNormalization", 21), ("LayerNormalization", 14)])
def test_the_checker_refuses_them_as_onnx_does_and_defs_lacks_them(op_type, opset):
    model = normalizing(op_type, opset)
    with pytest.raises(onnx.checker.ValidationError, match=op_type):
        onnx.checker.check_model(model)
    for full_check in (False, True):
        with pytest.raises(checker.ValidationError, match=op_type):
            checker.check_model(model, full_check=full_check)
    assert not defs.has(op_type, opset)


def test_a_model_can_be_cut_after_one():
    inferred = shape_inference.infer_shapes(normalizing("SimplifiedLayerNormalization", 21))
    part = utils.Extractor(inferred).extract_model(["normal"], ["y"])
    assert spell(part.graph.input[0].type) == "float[B,S,8]"


def test_one_that_onnxruntime_has_withdrawn_is_unknown_in_later_opsets():
    [found] = infer(one_node("Scale", [X, np.ones(2)], opset=13))
    assert spell(found) == "?"


def test_a_local_function_of_the_same_name_comes_first():
    model = one_node("MemcpyToHost", [X], opset=21)
    model.functions.append(
        onnx.parser.parse_function('<domain: "", opset_import: ["" : 21]> MemcpyToHost (x) => (y) { y = Shape(x) }')
    )
    assert spell(infer(model)[0]) == "int64[3]"
