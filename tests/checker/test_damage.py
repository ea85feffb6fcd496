"""Damage valid models, and compare our verdict with those of onnx's checker and onnxruntime's loader."""

import random
import re
from functools import cache

from checker.oracles import onnx_refusal, runtime_refusal
from onnxsmith._core.walk import all_nodes, nested_graphs
from onnxsmith.checker import find_problems, find_warnings
from support import operator_cases
from support.damage import DAMAGES, damaged, variant

# What onnxruntime says of a model that is valid, but that it cannot run: it lacks a kernel or a custom operator, or a
# kernel rejects its attributes.
NOT_ABOUT_VALIDITY = re.compile(
    r"NOT_IMPLEMENTED|during initialization|not currently registered|(local|other):\w*\(-1\) is not a registered"
)
# onnxruntime loads these, and fails or crashes only when it runs them.
FAILS_WHEN_RUN = re.compile(r"may have an empty name|0 is not an element type|attribute 'approximate' is")


@cache
def small_cases():
    cases = [case for case in operator_cases() if len(case.model.graph.node) < 20]
    return [case for case in cases if sum(getattr(value, "nbytes", 0) for value in case.data_sets[0][0]) < 100_000]


def has_negative_dimension(model):
    """onnx takes it for a length. Exporters mean an open dimension, and so do we."""
    infos = [info for graph in (model.graph, *nested_graphs(model.graph)) for info in (*graph.input, *graph.output)]
    return any("dim_value: -" in str(info) for info in infos)


def has_attribute_without_value(model):
    """We read it as onnxruntime does: a number as zero, a list as the default. onnx's inference does neither."""
    attributes = [
        item for body in (model.graph, *model.functions) for node in all_nodes(body) for item in node.attribute
    ]
    return any({field.name for field, _ in item.ListFields()} == {"name", "type"} for item in attributes)


def disagreement(model, *, onnx_in_full, in_runtime):
    """How our verdict differs from the oracles', of which some may be unable to handle the undamaged model."""
    by_default, in_full = find_problems(model), find_problems(model, full_check=True)
    assert in_full or not by_default
    assert all(problem.place.graph and problem.message for problem in in_full)
    if refusal := onnx_refusal(model):
        return None if by_default else f"onnx refuses it by default: {refusal}"
    if not by_default and (in_full or find_warnings(model)):
        return None
    if by_default and FAILS_WHEN_RUN.search(by_default[0].message):
        return None
    if by_default:
        return f"only we refuse it: {by_default[0]}" if in_runtime and not runtime_refusal(model) else None
    comparable = onnx_in_full and not has_negative_dimension(model) and not has_attribute_without_value(model)
    refusal = comparable and onnx_refusal(model, full_check=True)
    if not refusal and in_runtime:
        refusal = runtime_refusal(model)
    return f"only we pass it: {refusal}" if refusal and not NOT_ABOUT_VALIDITY.search(refusal) else None


def compare(seeds):
    found, refused = [], set()
    for seed in seeds:
        rng = random.Random(seed)
        model = variant(case := rng.choice(small_cases()), rng)
        if onnx_refusal(model):
            continue
        assert find_problems(model, full_check=True) == [], (seed, case.name)
        able = {"onnx_in_full": not onnx_refusal(model, full_check=True), "in_runtime": not runtime_refusal(model)}
        for _ in range(10):
            copy, name = damaged(model, rng)
            if verdict := disagreement(copy, **able):
                found.append((seed, case.name, name, verdict))
            elif name not in refused and (find_problems(copy, full_check=True) or find_warnings(copy)):
                refused.add(name)
    return found, refused


def test_what_an_oracle_refuses_we_refuse():
    found, refused = compare(range(200))
    assert found == []
    assert len(refused) > 0.9 * len(DAMAGES)
