"""Turns findings into what users get: problems as data, or one exception."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from onnxsmith._checker.attributes import MISMATCH
from onnxsmith._checker.graphs import NOT_REGISTERED, Checker, enclosing
from onnxsmith._checker.hints import Hints
from onnxsmith._core.errors import InferenceError, ValidationError, printable
from onnxsmith._inference.problems import Place, summary
from onnxsmith_generated.versions import WITHDRAWN_OPERATORS

_INFERRED_CODES = {"type": "type-mismatch", "shape": "inference-failed", "declaration": "declaration-mismatch"}
_CODES = {
    "undefined": "input-not-defined",
    "redefined": "not-ssa",
    "import": "opset-import-missing",
    "operator": NOT_REGISTERED,
    "signature": MISMATCH,
    "attribute": MISMATCH,
    **_INFERRED_CODES,
}
_SAID_TWICE = ("graph-output-not-produced", "opset-import-missing")


class Problem(NamedTuple):
    """One thing that is wrong with a model. `str()` gives the place and the message."""

    place: Place
    code: str
    """The stable name of the rule, such as `input-not-defined`."""
    message: str

    def __str__(self) -> str:
        # Names of dimensions and of opaque types come from the model unquoted.
        return printable(f"{place}: {self.message}" if (place := str(self.place)) else self.message)


class ContradictionError(ValidationError, InferenceError):
    """Types or shapes contradict each other. Programs written for onnx catch that as either base."""


def collect(checker: Checker) -> list[Problem]:
    """What `checker` found, each problem once, however many calls of a function met it."""
    if not checker.problems:
        return []
    hints = Hints(checker.bodies)
    problems: dict[Hashable, Problem] = {}
    for found in checker.problems:
        place, kind, message, subject = found.place, found.kind, found.message, found.subject
        # Exporters give an output the names of the input whatever its size, and runtimes do not mind.
        if kind == "naming":
            continue
        # An empty op_type has a problem of its own, and an early opset had operators that have no schema now.
        if kind == "operator" and (not subject or checker.opsets.get("", 0) < WITHDRAWN_OPERATORS.get(subject, 0)):
            continue
        code = _CODES.get(kind, kind)
        if kind == "undefined" and place.node_index is None:
            code = "graph-output-not-produced"
        steps = tuple((step.graph, step.node_index) for step in enclosing(place))
        # Inference and the checks around it may each say the same of one name.
        key = steps, code, subject if subject and code in _SAID_TWICE else message
        if key not in problems:
            hint = hints.explain(place, subject) if kind == "undefined" else ""
            problems[key] = Problem(place, code, message + hint)
    # A broken rule of the format comes first: the contradictions may be its consequences.
    return sorted(problems.values(), key=lambda problem: problem.code in _INFERRED_CODES.values())


def refuse(problems: Sequence[Problem], path: str | None = None) -> None:
    """Raise with the first few problems, if there are any."""
    if problems:
        kind = ContradictionError if problems[-1].code in _INFERRED_CODES.values() else ValidationError
        error = kind(summary(problems) if path is None else f"{path}: {summary(problems)}")
        error.code = problems[0].code
        raise error
