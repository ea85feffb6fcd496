"""Turns findings into what users get: problems as data, or one exception."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from onnxsmith._checker.attributes import (
    BARE_REFERENCE,
    CHOICE_OF_ANOTHER_VERSION,
    EMPTY_CHOICE,
    MISMATCH,
    UNKNOWN_CHOICE,
)
from onnxsmith._checker.departures import Departures
from onnxsmith._checker.graphs import FED_INPUT, NOT_REGISTERED, UNFED_INPUT, UNUSED_DECLARATION, Checker, enclosing
from onnxsmith._checker.hints import Hints
from onnxsmith._core.errors import ContradictionError, ValidationError, printable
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
    "recursion": MISMATCH,
    "outputs": MISMATCH,
    BARE_REFERENCE: "attribute-reference-invalid",
    UNUSED_DECLARATION: "data-type-invalid",
    **dict.fromkeys((UNKNOWN_CHOICE, EMPTY_CHOICE, CHOICE_OF_ANOTHER_VERSION), "attribute-value-not-allowed"),
    **dict.fromkeys((FED_INPUT, UNFED_INPUT), "subgraph-input-has-initializer"),
    **_INFERRED_CODES,
}
# onnx's checker leaves some faults of each of these kinds to its inference, whose error programs then catch.
_FOUND_BY_ONNX_IN_INFERENCE = {
    *_INFERRED_CODES.values(),
    "attribute-value-not-allowed",
    "data-type-invalid",
    "subgraph-input-has-initializer",
    "tensor-data-invalid",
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


class Report(NamedTuple):
    """All that one check found."""

    problems: Sequence[Problem]
    warnings: Sequence[Problem]
    """The departures from the specification that runtimes accept."""
    unchecked: Sequence[str]
    """What has neither a schema nor a function, such as `domain 'com.example'`."""


class UnreadableError(ValidationError, ValueError):
    """What was to be checked is no model. Programs written for onnx catch that as either base."""


def collect(checker: Checker) -> Report:
    """What `checker` found, each problem once, however many calls of a function met it."""
    unchecked = sorted(checker.unchecked)
    if not checker.problems:
        return Report((), (), unchecked)
    hints, departures = Hints(checker.bodies), Departures(checker)
    problems: dict[Hashable, Problem] = {}
    warnings: dict[Hashable, Problem] = {}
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
        kept = warnings if departures.include(found, code) else problems
        if key not in kept:
            hint = hints.explain(place, subject) if kind == "undefined" else ""
            kept[key] = Problem(place, code, message + hint)
    # A broken rule of the format comes first: the contradictions may be its consequences.
    ordered = sorted(problems.values(), key=lambda problem: problem.code in _INFERRED_CODES.values())
    return Report(ordered, [warning for key, warning in warnings.items() if key not in problems], unchecked)


def refuse(problems: Sequence[Problem], path: str | None = None) -> None:
    """Raise with the first few problems, if there are any."""
    if problems:
        is_inferred = any(problem.code in _FOUND_BY_ONNX_IN_INFERENCE for problem in problems)
        text = summary(problems) + _phrases_for_tools(problems)
        error = (ContradictionError if is_inferred else ValidationError)(text if path is None else f"{path}: {text}")
        error.code = problems[0].code
        raise error


def _phrases_for_tools(problems: Sequence[Problem]) -> str:
    """A last line with the words that tools written for onnx search an error for."""
    at_nodes = [problem for problem in problems if problem.place.node_index is not None]
    if not at_nodes:
        return ""
    unknown = [problem for problem in at_nodes if problem.code == NOT_REGISTERED]
    place = (unknown or at_nodes)[0].place
    name, op_type = printable(place.name), printable(place.op_type)
    missing = f"No Op registered for {op_type}. " if unknown else ""
    return f"\n({missing}Bad node spec for node. Name: {name} OpType: {op_type})"
