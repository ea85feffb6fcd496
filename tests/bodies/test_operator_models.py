"""Bodies against the expected outputs of onnx's operator test models."""

from collections import defaultdict
from functools import cache

import numpy as np
import onnx
import pytest

import onnxsmith
from bodies.expanding import SCHEMAS, assert_close, expanded, one_node, run, served_opsets, title
from onnxsmith import defs, helper, inliner
from onnxsmith._core.walk import all_nodes
from support import operator_cases

# For versions that have no test model, since a later one takes other shapes. test_against_kernels.py runs them.
SAMPLES = {
    "GroupNormalization-18": one_node("GroupNormalization", [np.ones((1, 4)), *np.ones((2, 2))], num_groups=2)[0]
}


@cache
def cases_by_operator():
    found = defaultdict(list)
    for case in operator_cases():
        if "expanded" not in case.name and len(case.model.graph.node) == 1:
            found[case.model.graph.node[0].op_type].append(case)
    return found


def own_schema(model):
    node = model.graph.node[0]
    version = next(entry.version for entry in model.opset_import if entry.domain == node.domain)
    return defs.get_schema(node.op_type, version, node.domain)


def allowed_types(schema, parameter):
    return schema.record.types.get(parameter.type, (parameter.type,))


def fits(case, schema):
    """Whether a model that may be of another version of the operator means the same in this one."""
    graph, own = case.model.graph, own_schema(case.model)
    if own.since_version == schema.since_version:
        return True
    node, record = graph.node[0], schema.record
    if own.name == "HammingWindow" or {attribute.name for attribute in node.attribute} - schema.attributes.keys():
        return False
    if len(node.input) > len(record.inputs) or len(node.output) > len(record.outputs):
        return False
    types = {value.name: value.type.tensor_type.elem_type for value in graph.input}
    return all(
        f"tensor({onnx.TensorProto.DataType.Name(types[name]).lower()})" in allowed_types(schema, parameter)
        for name, parameter in zip(node.input, record.inputs, strict=False)
        if name
    )


def cases_of(schema):
    return [case for case in cases_by_operator()[schema.name] if fits(case, schema)]


def as_array(value):
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return value if isinstance(value, list) else np.asarray(value)


def assert_expected(model, case, rtol):
    for inputs, expected in case.data_sets:
        feeds = {value.name: as_array(given) for value, given in zip(model.graph.input, inputs, strict=True)}
        actual, expected = run(model, feeds), list(map(as_array, expected))
        if case.model.graph.node[0].op_type == "Bernoulli":  # random; test_numerics.py checks the distribution
            assert (actual[0].dtype, actual[0].shape) == (expected[0].dtype, expected[0].shape)
        else:
            assert_close(actual, expected, rtol, case.atol)


def main_opsets(schema):
    """Those that the body is listed for, and the last that it serves."""
    served = served_opsets(schema)
    return sorted({*(served[:1] if schema.domain else schema.all_function_opset_versions), served[-1]})


at_opsets = pytest.mark.parametrize("opsets", [main_opsets, pytest.param(served_opsets, marks=pytest.mark.heavy)])
WITH_CASES = [schema for schema in SCHEMAS if title(schema) not in SAMPLES]


@at_opsets
@pytest.mark.parametrize("schema", WITH_CASES, ids=title)
def test_bodies_give_the_expected_outputs(schema, opsets):
    assert cases_of(schema)
    for opset in opsets(schema):
        for case in cases_of(schema):
            print(case.name, opset)
            model = expanded(case.model, schema, opset)
            onnx.checker.check_model(model.SerializeToString(), full_check=True)
            assert_expected(model, case, case.rtol)


@pytest.mark.heavy
@pytest.mark.parametrize("name", sorted({schema.name for schema in SCHEMAS}))
def test_inlined_operators_give_the_expected_outputs(name):
    assert cases_by_operator()[name]
    for case in cases_by_operator()[name]:
        print(case.name)
        model = onnxsmith.ModelProto.FromString(case.model.SerializeToString())
        default = next(entry for entry in model.opset_import if not entry.domain)
        default.version = max(default.version, served_opsets(own_schema(model))[0])
        model = inliner.inline_selected_functions(model, [], exclude=True, inline_schema_functions=True)
        assert name not in {node.op_type for node in all_nodes(model.graph)}
        # The Softmax inside is inlined too, and works in float, where these expected values were rounded at each step.
        rounded = name == "Attention" and model.graph.input[0].type.tensor_type.elem_type == onnx.TensorProto.BFLOAT16
        assert_expected(model, case, 2**-6 if rounded else case.rtol)


def with_type(model, schema, variable, code):
    """The model with another element type for one type variable, and with no types on its outputs."""
    model = onnxsmith.ModelProto.FromString(model.SerializeToString())
    parameters = dict(zip(model.graph.node[0].input, schema.record.inputs, strict=False))
    for value in model.graph.input:
        if parameters[value.name].type == variable:
            value.type.tensor_type.elem_type = code
    for value in model.graph.output:
        value.ClearField("type")
    return model


def output_types(library, model):
    inferred = library.shape_inference.infer_shapes(model.SerializeToString(), check_type=True, strict_mode=True)
    return [value.type.tensor_type.elem_type for value in inferred.graph.output]


@at_opsets
@pytest.mark.parametrize("schema", [schema for schema in SCHEMAS if schema.name != "SequenceMap"], ids=title)
def test_bodies_give_the_right_output_types_for_every_element_type(schema, opsets):
    sample = SAMPLES.get(title(schema)) or cases_of(schema)[0].model
    for variable in {parameter.type for parameter in schema.record.inputs} & schema.record.types.keys():
        for allowed in schema.record.types[variable]:
            model = with_type(sample, schema, variable, onnx.TensorProto.DataType.Value(allowed[7:-1].upper()))
            del model.opset_import[:]
            model.opset_import.append(helper.make_opsetid(schema.domain, schema.since_version))
            expected = output_types(onnxsmith, model)
            assert all(expected)
            for opset in opsets(schema):
                # Until opset 14 no operator adds int16, and until 15 none casts to a type that is not named.
                if (schema.name, allowed) != ("Range", "tensor(int16)") or opset >= 15:
                    print(variable, allowed, opset)
                    assert output_types(onnx, expanded(model, schema, opset)) == expected
