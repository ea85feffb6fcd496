"""Seeded random nodes, on which kernels, function bodies, shape rules and onnxruntime must all agree."""

import random

import numpy as np
import onnx
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

import onnxsmith
from evaluation.comparing import assert_same, case_feeds, evaluate
from evaluation.makers import MAKERS
from onnxsmith._schemas import registry
from onnxsmith.reference.op_run import OpRunExpand
from rules import test_random as for_rules
from rules.nodes import assert_fits, dims_of, infer
from support import operator_cases
from support.runtime import runtime_outputs

ALL_MAKERS = {f"rules.{each.id}": each.values[0] for each in for_rules.MAKERS} | {
    each.__name__: each for each in MAKERS
}


def random_feeds(model, seed):
    rng, feeds = np.random.default_rng(seed), {}
    for value in model.graph.input:
        shape, dtype = (
            dims_of(value.type.tensor_type),
            onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type),
        )
        feeds[value.name] = np.asarray(
            rng.standard_normal(shape) if dtype.kind == "f" else rng.integers(0, 4, shape), dtype
        )
    return feeds


def has_kernel_and_body(model):
    [node, *others], opsets = model.graph.node, {each.domain: each.version for each in model.opset_import}
    schema = registry.find(node.op_type, opsets[node.domain], node.domain)
    return bool(not others and schema and schema.record.kernel and schema.record.body)


def through_body(model, feeds):
    node = model.graph.node[0]
    return evaluate(model, feeds, new_ops=[type(node.op_type, (OpRunExpand,), {"op_domain": node.domain})])


def is_disputed(model):
    """Whether this is one of the nodes that docs/evaluator.md lists as computed otherwise by onnxruntime."""
    node = model.graph.node[0]
    given = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
    if given.get("auto_pad", b"").startswith(b"SAME") and node.op_type != "ConvTranspose":
        kernel = given.get("kernel_shape") or dims_of(model.graph.input[1].type.tensor_type)[2:]
        return any(stride > size + 1 for stride, size in zip(given.get("strides", ()), kernel, strict=False))
    return bool(given.get("inverse") and given.get("onesided") and any(node.input[1:2]))


def tolerance(model):
    """onnxruntime stops early in coupling the probabilities of a support vector machine."""
    return 5e-3 if any(attribute.name == "prob_a" for attribute in model.graph.node[0].attribute) else 1e-4


@pytest.mark.parametrize("rounds", [15, pytest.param(600, marks=pytest.mark.heavy)])
@pytest.mark.parametrize("name", ALL_MAKERS)
def test_a_kernel_agrees_with_its_shape_rule_its_body_and_onnxruntime(name, rounds):
    rng, compared = random.Random(name), 0
    for seed in range(rounds):
        model = ALL_MAKERS[name](rng)
        feeds = random_feeds(model, seed)
        try:
            expected = runtime_outputs(model, feeds, optimize="none")
        except (Fail, InvalidArgument, RuntimeException):
            continue
        try:
            outputs = evaluate(model, feeds)
            if not is_disputed(model):
                assert_same(outputs, expected, 1e-3, tolerance(model))
            for output, inferred in zip(outputs, infer(model), strict=True):
                assert_fits(inferred, output)
            if has_kernel_and_body(model):
                assert_same(through_body(model, feeds), outputs, 1e-3)
        except Exception as error:
            raise AssertionError(onnxsmith.printer.to_text(model)) from error
        compared += 1
    assert compared > rounds / 3


def test_every_operator_with_both_a_kernel_and_a_body_gives_one_result_on_random_values():
    rng, compared = np.random.default_rng(0), set()
    for case in operator_cases():
        feeds = case_feeds(case)
        is_plain = all(
            not isinstance(value, np.ndarray) or value.dtype.name in ("float32", "float64", "int64", "uint8")
            for value in feeds.values()
        )
        if is_plain and has_kernel_and_body(case.model):
            for name, value in feeds.items():
                if isinstance(value, np.ndarray) and value.dtype.kind == "f":
                    feeds[name] = np.asarray(value * rng.uniform(0.5, 1.5, value.shape), value.dtype)
            assert_same(through_body(case.model, feeds), evaluate(case.model, feeds), 1e-3)
            compared.add(case.model.graph.node[0].op_type)
    versions = (schema.record for history in registry.histories(include_unlisted=False) for schema in history)
    assert compared == {record.name for record in versions if record.kernel and record.body}
