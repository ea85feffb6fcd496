"""Checks what a tool has made from a model, without blaming it for that model's own faults."""

from __future__ import annotations

from collections.abc import Hashable

from onnxsmith._checker.api import find_problems
from onnxsmith._checker.problems import Problem, refuse
from onnxsmith_generated.messages import ModelProto


def refuse_new_problems(result: ModelProto, source: ModelProto) -> None:
    """Raise `ValidationError` for the problems of `result` that `source` does not have."""
    if problems := find_problems(result):
        inherited = set(map(_identity, find_problems(source)))
        refuse([problem for problem in problems if _identity(problem) not in inherited])


def _identity(problem: Problem) -> Hashable:
    """What stays the same when nodes and values are taken out. Positions do not, and messages may quote them."""
    place = problem.place
    if place.node_index is None:
        return problem.code, problem.message.partition("#")[0]
    return problem.code, place.op_type, place.name
