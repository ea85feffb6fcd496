"""Nodes that do nothing, by the schema's key `no_op`."""

from __future__ import annotations

import numpy as np

from onnxsmith._helper.attributes import get_attribute_value
from onnxsmith._inference.merging import is_complete, without_contents
from onnxsmith._inference.values import TensorType
from onnxsmith._rewriting.edits.simplifying.constants import elements_of
from onnxsmith._rewriting.edits.simplifying.plan import PlannedNode, Value
from onnxsmith._rewriting.no_change import copies_or_casts
from onnxsmith_generated.records import Operator


def passed_input(step: PlannedNode, operator: Operator, result: Value) -> Value | None:
    """Return the input that a node only hands on as `result`, if there is one."""
    inputs = dict(zip((parameter.name for parameter in operator.inputs), step.inputs, strict=False))
    for name, argument, number in operator.no_op:
        source = inputs.get(name)
        if source is None or not _is_like(operator, source, result):
            continue
        if not argument or _holds(step, source, inputs.get(argument), argument, number):
            return source
    return None


def _is_like(operator: Operator, source: Value, result: Value) -> bool:
    keeps_shape = copies_or_casts(operator)
    if keeps_shape and operator.inputs[0].type == operator.outputs[0].type:
        return True
    if not (isinstance(source.type, TensorType) and is_complete(source.type)):
        return False
    is_same = without_contents(source.type) == without_contents(result.type)
    return is_same and (keeps_shape or source.type.dims is not None)


def _holds(step: PlannedNode, source: Value, given: Value | None, argument: str, number: float | None) -> bool:
    attribute = next((each for each in step.node.attribute if each.name == argument), None)
    if given is None and attribute is None:
        return number is not None
    elements = elements_of(given) if given else np.asarray(attribute and get_attribute_value(attribute))
    if elements is None or elements.dtype.kind in "OSU":
        return False
    if number is None:
        return elements.size > 0 and bool(np.all(np.diff(elements.ravel()) > 0))
    wanted = np.full(elements.shape, number).astype(elements.dtype)
    if source.step and source.step.operator and source.step.operator.simplify == "sum":
        return np.array_equal(elements, wanted)
    # By bytes, because x + 0.0 loses the sign of a zero, and x + -0.0 does not.
    return elements.tobytes() == wanted.tobytes()
