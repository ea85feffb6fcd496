"""onnx's operator cases, and what they leave out: older versions, other formats, and that no operator is missing."""

import inspect
import re
import sys

import numpy as np
import onnx.reference
import pytest

from evaluation.comparing import assert_same, case_feeds, evaluate, plain
from onnxsmith._evaluation.computations import load_kernel
from onnxsmith._schemas import registry
from onnxsmith.reference import MissingKernelError
from rules.nodes import one_node
from support import operator_cases
from support.runtime import runtime_outputs

RANDOM = "test_bernoulli"
AS_ONNXRUNTIME = (
    "test_attention_4d_causal_fp16",
    "test_attention_4d_causal_fp16_expanded",
    "test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True",
)
"""The cases where we differ on purpose. docs/evaluator.md says why."""
STANDARD = ("", "ai.onnx.ml", "ai.onnx.preview", "ai.onnx.preview.training")


def passes(case, run):
    try:
        for index, (_, outputs) in enumerate(case.data_sets):
            expected = plain(list(outputs))
            # Two roundings of a bfloat16, as onnx's own runner allows.
            is_coarse = any(getattr(value, "dtype", np.dtype(bool)).name == "bfloat16" for value in expected)
            assert_same(run(case.model, case_feeds(case, index)), expected, max(case.rtol, is_coarse / 64), case.atol)
    except AssertionError:
        return False
    return True


def test_every_case_passes_that_onnx_s_evaluator_passes():
    def theirs(model, feeds):
        return [*map(np.asarray, onnx.reference.ReferenceEvaluator(model).run(None, feeds))]

    failed = [case for case in operator_cases() if not case.name.startswith(RANDOM) and not passes(case, evaluate)]
    assert len(failed) < 25
    assert tuple(case.name for case in failed if passes(case, theirs)) == AS_ONNXRUNTIME


def test_where_we_differ_from_a_case_we_agree_with_onnxruntime():
    for case in operator_cases():
        if case.name in AS_ONNXRUNTIME:
            feeds = case_feeds(case)
            assert_same(evaluate(case.model, feeds), runtime_outputs(case.model, feeds), case.rtol, case.atol)


def versions_from_opset_7():
    for history in registry.histories(include_unlisted=False):
        for schema, later in zip(history, [*history[1:], None], strict=True):
            if schema.record.domain in STANDARD and (schema.record.domain or not later or later.since_version > 7):
                yield schema


def test_every_version_from_opset_7_can_run_but_gradient():
    lacking = {
        schema.record.name for schema in versions_from_opset_7() if not (schema.record.kernel or schema.record.body)
    }
    assert lacking == {"Gradient"}


def test_a_kernel_overlooks_only_attributes_that_do_not_change_the_values():
    """A new version's attribute must reach the kernel that the version inherits."""
    overlooked = set()
    for schema in versions_from_opset_7():
        if schema.record.kernel:
            taken = load_kernel(schema).defaults
            overlooked |= {
                f"{schema.record.name}.{each.name}" for each in schema.record.attributes if each.name not in taken
            }
    assert overlooked == {
        *("Conv.kernel_shape", "ConvInteger.kernel_shape", "ConvTranspose.kernel_shape", "DeformConv.kernel_shape"),
        *("BatchNormalization.spatial", "LinearClassifier.multi_class", "TreeEnsemble.nodes_hitrates", "TopK.sorted"),
        *("Optional.type", "SequenceEmpty.dtype", "Range.stash_type", "StringNormalizer.locale"),
    }


def test_every_kernel_takes_the_inputs_of_each_of_its_versions():
    for schema in versions_from_opset_7():
        if schema.record.kernel:
            kernel = load_kernel(schema)
            inspect.signature(kernel.function).bind(
                *schema.record.inputs, **kernel.defaults, **({"call": None} if kernel.takes_call else {})
            )


def packed_formats():
    rows = re.findall(r"\| (gguf:\w+) \| \w+ \| (\d+) \| (\d+) \|", onnx.defs.get_schema("DequantizePacked").doc)
    return [(name, int(elements), int(size)) for name, elements, size in rows]


@pytest.mark.parametrize(("name", "elements", "size"), packed_formats())
def test_each_packed_format_decodes_random_bytes_exactly_as_onnx_does(name, elements, size):
    data = np.random.default_rng(0).integers(0, 256, 6 * size, np.uint8)
    model = one_node("DequantizePacked", [data], {"format": name, "shape": [3, 2 * elements]}, opset=29)
    with np.errstate(all="ignore"):
        assert_same(evaluate(model), onnx.reference.ReferenceEvaluator(model).run(None, {}), 0, 0)


def test_an_optional_package_is_asked_for_by_name(monkeypatch):
    monkeypatch.setitem(sys.modules, "gguf", None)
    monkeypatch.setitem(sys.modules, "PIL", None)
    data = np.zeros(66, np.uint8)
    with pytest.raises(MissingKernelError, match="pip install gguf"):
        evaluate(one_node("DequantizePacked", [data], {"format": "gguf:iq2_xxs", "shape": [256]}, opset=29))
    with pytest.raises(MissingKernelError, match="pip install pillow"):
        evaluate(one_node("ImageDecoder", [data]))
