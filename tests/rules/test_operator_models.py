"""Inference on the operator test models of the onnx package."""

from collections import defaultdict

import numpy as np
import onnx
from onnx import numpy_helper

from onnxsmith import defs
from onnxsmith.shape_inference import InferenceError
from rules.nodes import assert_fits, dims_of, infer, named_dims
from rules.samples import SAMPLES
from support import operator_cases

# Their outputs' sizes depend on more than the small constants that inference follows.
DATA_DEPENDENT = {
    *("Compress", "NonZero", "Unique", "NonMaxSuppression", "ImageDecoder", "StringNormalizer", "StringSplit"),
    *("If", "Loop", "Scan", "SequenceMap", "SequenceInsert", "SplitToSequence"),
}


def erased(case):
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    del model.graph.value_info[:]
    for output in model.graph.output:
        output.ClearField("type")
    if case.name == "test_loop16_seq_none":
        # Its body declares a sequence of scalars but appends vectors, and declarations are believed.
        model.graph.node[0].attribute[0].g.output[1].ClearField("type")
    return model


def as_value(data):
    if isinstance(data, onnx.TensorProto):
        return numpy_helper.to_array(data)
    return np.asarray(data) if isinstance(data, np.generic) else data


def with_constants(case):
    """The model with its small numeric inputs made initializers, so that rules see their values."""
    model = erased(case)
    for declared, data in zip(list(model.graph.input), map(as_value, case.data_sets[0][0]), strict=True):
        if declared.type.HasField("tensor_type") and data.size <= 16 and data.dtype.kind in "iufb":
            model.graph.initializer.append(numpy_helper.from_array(data, declared.name))
            model.graph.input.remove(declared)
    return model


def assert_holds(value_type, data, sizes=None):
    kind = value_type.WhichOneof("value")
    if kind == "optional_type":
        if data is not None:
            assert_holds(value_type.optional_type.elem_type, data, sizes)
    elif kind == "sequence_type":
        for item in data:
            assert_holds(value_type.sequence_type.elem_type, item, sizes)
    else:
        assert_fits(value_type, as_value(data), sizes)


def assert_says_as_much(ours, theirs):
    kind = theirs.WhichOneof("value")
    if kind is None:
        return
    assert ours.WhichOneof("value") == kind
    if kind != "tensor_type":
        assert_says_as_much(getattr(ours, kind).elem_type, getattr(theirs, kind).elem_type)
        return
    assert theirs.tensor_type.elem_type in (0, ours.tensor_type.elem_type)
    known, found = dims_of(theirs.tensor_type), dims_of(ours.tensor_type)
    if known is not None:
        assert found is not None
        for dim, mine in zip(known, found, strict=True):
            assert dim is None or dim == mine or (isinstance(dim, str) and mine is not None)


def holds(value_type, data):
    try:
        assert_holds(value_type, data)
    except AssertionError:
        return False
    return True


def failures(check, cases):
    found = {}
    for case in cases:
        try:
            check(case)
        except (AssertionError, ValueError, InferenceError) as error:
            found[case.name] = str(error)[:200]
    return found


def test_all_that_onnx_knows_is_known():
    def check(case):
        model = erased(case)
        theirs = onnx.shape_inference.infer_shapes(model, data_prop=True).graph.output
        for ours, output, data in zip(infer(model), theirs, case.data_sets[0][1], strict=True):
            assert_holds(ours, data)
            if output.type.WhichOneof("value") and not holds(output.type, data):
                wrong_in_onnx.append(case.name)
            else:
                assert_says_as_much(ours, output.type)

    wrong_in_onnx = []
    assert len(operator_cases()) > 2000
    assert failures(check, operator_cases()) == {}
    assert wrong_in_onnx == ["test_loop13_seq"]


def test_shapes_from_constants_are_true():
    def check(case):
        for ours, data in zip(infer(with_constants(case)), case.data_sets[0][1], strict=True):
            assert_holds(ours, data)

    assert failures(check, operator_cases()) == {}


def test_shapes_over_names_are_true():
    def check(case):
        model, sizes = named_dims(with_constants(case))
        for ours, data in zip(infer(model), case.data_sets[0][1], strict=True):
            assert_holds(ours, data, sizes)

    assert failures(check, operator_cases()) == {}


def cases_by_operator():
    found = defaultdict(list)
    for case in operator_cases():
        nodes = case.model.graph.node
        if len(nodes) == 1 and nodes[0].op_type not in DATA_DEPENDENT:
            found[nodes[0].domain, nodes[0].op_type].append(case)
    return found


def retargeted(case, schema):
    """The case's model in the opset of `schema`; None unless onnx finds its node valid there."""
    model = with_constants(case)
    del model.opset_import[:]
    model.opset_import.add(domain=schema.domain, version=schema.since_version)
    theirs = onnx.defs.get_schema(schema.name, schema.since_version, schema.domain)
    node = model.graph.node[0]
    types = {value.name: value.type for value in case.model.graph.input}
    try:
        onnx.shape_inference.infer_node_outputs(theirs, node, types, opset_imports=list(model.opset_import))
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return None
    return model


def test_every_operator_version_gives_a_checked_result():
    """Each version has a sample of its own, or infers the exact outputs of a test model that is valid in it."""
    cases = cases_by_operator()
    sampled = {(sample.domain, sample.op_type, version) for sample in SAMPLES for version in sample.versions}
    missed = []
    for schema in defs.get_all_schemas_with_history():
        assert schema.shape_rule, schema.name
        if (schema.domain, schema.name, schema.since_version) in sampled:
            continue
        for case in cases[schema.domain, schema.name]:
            if (model := retargeted(case, schema)) is not None:
                for ours, data in zip(infer(model), case.data_sets[0][1], strict=True):
                    assert_fits(ours, as_value(data), exact=True)
                break
        else:
            missed.append(f"{schema.name}-{schema.since_version}")
    assert missed == []
