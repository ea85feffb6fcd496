"""Shape rules. Each public function here can be named by an operator's `shape:` key."""

from onnxsmith_generated.records import Rule

_PROPAGATING_MODULES = ("constants", "elementwise", "indexing", "reduction", "reshaping")


def propagates(rule: Rule) -> bool:
    """Whether a rule computes the contents of small outputs."""
    if rule.function in ("same_as", "broadcast") or (rule.function == "reduce" and not rule.arguments):
        return False
    return rule.module.removeprefix(__name__ + ".") in _PROPAGATING_MODULES
