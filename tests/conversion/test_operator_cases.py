"""onnx's operator cases, converted down and up: each is right, or is refused for what the target lacks."""

import re

import numpy as np
import onnx
import onnx.version_converter
import pytest

from conversion.oracles import assert_same, check_like, opset_of, outputs, reference_outputs, theirs
from onnxsmith import ModelProto
from onnxsmith.version_converter import ConvertError, convert_version
from support import operator_cases
from support.damage import with_constants

DOWN, UP = (21, 17, 13, 11), (23, 26)
REASONS = re.compile(
    "opset [0-9]+ has no|-[0-9]+ has no|does not take|known only at run time|window is dilated|antialias|aspect ratio"
    "|in training mode|two spatial axes|takes a diagonal|not of 8-bit or 16-bit integers"
)


def as_value(value):
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return value if value is None or isinstance(value, list) else np.asarray(value)


def is_right(run, model, feeds, case):
    expected = list(map(as_value, case.data_sets[0][1]))
    is_half = any(getattr(value, "itemsize", 0) == 2 and value.dtype.kind not in "iu" for value in expected)
    try:
        assert_same(run(model, feeds), expected, max(case.rtol, 1e-2 if is_half else 0), max(case.atol, 1e-5))
    except Exception:
        return False
    return True


def outcome(case, model, target):
    """`right`, `refused`, or `unjudged` where neither oracle gives the case's outputs for the model as it was."""
    try:
        converted = convert_version(model, target)
    except ConvertError as error:
        assert target < min(DOWN) or all(REASONS.search(obstacle.reason) for obstacle in error.obstacles), (
            f"{case.name}: {error}"
        )
        if target > opset_of(model):
            with pytest.raises(RuntimeError):
                onnx.version_converter.convert_version(theirs(model), target)
        return "refused"
    check_like(converted, model)
    given = dict(zip((value.name for value in case.model.graph.input), case.data_sets[0][0], strict=False))
    feeds = {value.name: as_value(given[value.name]) for value in model.graph.input if value.name in given}
    if any(is_right(run, converted, feeds, case) for run in (outputs, reference_outputs)):
        return "right"
    is_random = model.graph.node[0].op_type in ("Bernoulli", "RandomUniformLike")
    is_judged = not is_random and any(is_right(run, model, feeds, case) for run in (outputs, reference_outputs))
    assert not is_judged, f"{case.name} is wrong at opset {target}"
    return "unjudged"


def outcomes(cases, target, *, constants):
    found = []
    for case in cases:
        model = ModelProto.FromString(case.model.SerializeToString())
        source = next((entry.version for entry in model.opset_import if not entry.domain), None)
        if source and (source > target if target not in UP else source < target):
            if constants:
                with_constants(model, case)
            found.append(outcome(case, model, target))
    return found


def plain_cases():
    """The others hold the nodes of onnx's bodies, which are no cases of their own."""
    return [case for case in operator_cases() if "expanded" not in case.name]


@pytest.mark.parametrize("target", [*DOWN, *UP])
def test_a_sample_of_the_cases_converts(target):
    found = outcomes(plain_cases()[target::30], target, constants=target % 4 == 1)
    assert found.count("right") > 0.6 * len(found)


@pytest.mark.heavy
@pytest.mark.parametrize("constants", [False, True], ids=["inputs", "constants"])
@pytest.mark.parametrize("target", [10, 9, 8, 7])
def test_no_case_is_wrong_in_the_earliest_opsets(target, constants):
    found = outcomes(plain_cases(), target, constants=constants)
    assert found.count("right") > 0.3 * len(found)


@pytest.mark.heavy
@pytest.mark.parametrize("constants", [False, True], ids=["inputs", "constants"])
@pytest.mark.parametrize("target", [*DOWN, *UP])
def test_every_case_converts_or_is_refused_with_reason(target, constants):
    found = outcomes(plain_cases(), target, constants=constants)
    print({kind: found.count(kind) for kind in ("right", "refused", "unjudged")})
    assert found.count("unjudged") < 0.02 * len(found)
    assert found.count("right") > (0.6 if target in DOWN else 0.98) * len(found)
