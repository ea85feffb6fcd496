"""When a node or a size leaves things as they are. The converter and `simplify` both ask."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim, Expr, at_least
from onnxsmith._inference.expressions import terms_of
from onnxsmith_generated.records import Operator


def copies_or_casts(operator: Operator) -> bool:
    """Whether an operator hands its first input on, with at most another element type."""
    if not operator.inputs or (operator.inputs[0].name, "", None) not in operator.no_op:
        return False
    is_plain = [each.option for each in (*operator.inputs, *operator.outputs)] == ["single", "single"]
    return (is_plain and not operator.attributes) or operator.inputs[0].type != operator.outputs[0].type


def is_zero_only_with(size: Dim, other: Dim) -> bool:
    """Whether `size` can be 0 only where `other` is. In a target shape, a 0 that copies `other` is then harmless."""
    if size == other or other == 0 or at_least(size, 1):
        return True
    if not isinstance(size, Expr):
        return bool(size)
    factors, *more = terms_of(size)
    return not more and all(set(factors) <= set(term) for term in terms_of(other))
