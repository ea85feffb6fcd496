"""A quantiser turns a difference in the last digit into one of a whole code. Where that happens depends on the CPU."""

from contextlib import contextmanager

import numpy as np

from support.runtime import value_session


def parts_at_a_tie(model, found, expected, rtol, atol):
    """Whether the first value that differs is a quantiser's, by one code in at most two elements or one in 1,000."""
    for node in model.graph.node:
        for name in filter(found.__contains__, node.output):
            if not np.allclose(found[name], expected[name], rtol, atol, equal_nan=True):
                errors = np.abs(found[name].astype(float) - expected[name])
                is_slight = errors.max() == 1 and np.count_nonzero(errors) <= max(2, errors.size // 1000)
                return node.op_type == "DynamicQuantizeLinear" and name == node.output[0] and is_slight
    return False


@contextmanager
def unless_at_a_tie(model, feeds, our_values, rtol, atol):
    """Let a comparison fail only if `our_values()` follow onnxruntime's run of `model` until they part at a tie."""
    try:
        yield
    except AssertionError:
        if not parts_at_a_tie(model, our_values(), value_session(model)(feeds), rtol, atol):
            raise
