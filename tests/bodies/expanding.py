"""Put a body in the place of its operator, and run the result."""

import warnings

import numpy as np
import onnx
import onnx.reference
from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented as NoKernel

import onnxsmith
from onnxsmith import defs, helper, inliner
from onnxsmith._core.walk import all_nodes
from support.runtime import runtime_outputs

LATEST = defs.onnx_opset_version()
LATEST_IN_ONNXRUNTIME = 28
SCHEMAS = [schema for schema in defs.get_all_schemas_with_history() if schema.all_function_opset_versions]


def title(schema):
    return f"{schema.name}-{schema.since_version}"


def served_opsets(schema):
    """Each version of the default domain that a body is listed for, or at which a model can ask for it."""
    if schema.domain:
        return list(range(schema.record.body.imports[""], LATEST + 1))
    listed = schema.all_function_opset_versions
    later = range(max(listed[0], schema.since_version), LATEST + 1)
    in_force = [opset for opset in later if defs.get_schema(schema.name, opset).since_version == schema.since_version]
    return sorted({*listed, *in_force})


def expanded(model, schema, opset):
    """A model of one node, with that node replaced by the body that `schema` has for `opset`."""
    model = onnxsmith.ModelProto.FromString(model.SerializeToString())
    (node,) = model.graph.node
    types = {value.name: value.type for value in model.graph.input}
    function = schema.function_for(node, [types.get(name) for name in node.input], {"": opset})
    for name, attribute in schema.attributes.items():
        if attribute.default_value.type and all(given.name != name for given in node.attribute):
            node.attribute.append(attribute.default_value)
    node.domain = function.domain = "body"
    del model.opset_import[:], function.opset_import[:]
    function.opset_import.add(domain="", version=opset)
    model.opset_import.extend([*function.opset_import, helper.make_opsetid("body", 1)])
    model.functions.append(function)
    model = inliner.inline_local_functions(model)
    assert not model.functions
    assert all((each.op_type, each.domain) != (schema.name, schema.domain) for each in all_nodes(model.graph))
    return model


def one_node(name, inputs, outputs=1, opset=LATEST, domain="", **attributes):
    """A model of one node, and its feeds. None omits an input; `outputs` is a count or a list of names."""
    names = [f"in{position}" if value is not None else "" for position, value in enumerate(inputs)]
    feeds = {name: value for name, value in zip(names, inputs, strict=True) if name}
    results = [f"out{position}" for position in range(outputs)] if isinstance(outputs, int) else outputs
    node = helper.make_node(name, names, results, domain=domain, **attributes)
    declared = [helper.make_value_info(name, _type_of(value)) for name, value in feeds.items()]
    graph = helper.make_graph([node], name, declared, [onnxsmith.ValueInfoProto(name=each) for each in results if each])
    imports = [helper.make_opsetid(*pair) for pair in {domain: 1, "": opset}.items()]
    return helper.make_model(graph, opset_imports=imports, ir_version=11), feeds


def body_outputs(name, inputs, outputs=1, opset=LATEST, domain="", **attributes):
    model, feeds = one_node(name, inputs, outputs, opset, domain, **attributes)
    return run(expanded(model, defs.get_schema(name, opset, domain), opset), feeds)


def _type_of(value):
    if isinstance(value, list):
        item = helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(value[0].dtype), [None] * value[0].ndim)
        return helper.make_sequence_type_proto(item)
    return helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(value.dtype), value.shape)


def run(model, feeds):
    """The outputs from onnxruntime, or from onnx's evaluator for operators and types that onnxruntime lacks."""
    model = onnxsmith.ModelProto.FromString(model.SerializeToString())
    model.ir_version = 11
    default = next(entry for entry in model.opset_import if not entry.domain)
    versions = [defs.get_schema(node.op_type, default.version, node.domain) for node in all_nodes(model.graph)]
    types = [value.type.tensor_type.elem_type for value in (*model.graph.input, *model.graph.output)]
    beyond_numpy = any(code >= onnx.TensorProto.BFLOAT16 for code in types)
    if not beyond_numpy and all(schema.since_version <= LATEST_IN_ONNXRUNTIME for schema in versions):
        default.version = min(default.version, LATEST_IN_ONNXRUNTIME)
        try:
            return runtime_outputs(model, feeds)
        except NoKernel:
            pass
    return evaluate(model, feeds)


def evaluate(model, feeds):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return onnx.reference.ReferenceEvaluator(model.SerializeToString()).run(None, feeds)


def assert_close(actual, expected, rtol=1e-5, atol=0.0):
    """Compare arrays, or lists of them, in type, shape and value."""
    if isinstance(expected, list | tuple):
        for mine, theirs in zip(actual, expected, strict=True):
            assert_close(mine, theirs, rtol, atol)
        return
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind in "iubOU":
        np.testing.assert_array_equal(actual, expected)
    else:
        np.testing.assert_allclose(actual.astype(np.float64), expected.astype(np.float64), rtol, atol)
