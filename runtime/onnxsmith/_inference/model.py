"""Inferring a whole model."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from onnxsmith._core.errors import ContradictionError, InferenceError
from onnxsmith._core.opset_imports import LARGEST_VERSION
from onnxsmith._inference.annotate import annotate
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.problems import Problem, summary
from onnxsmith._inference.reading import with_stored_data
from onnxsmith_generated.messages import FunctionProto, ModelProto

_CONTRADICTIONS = {"undefined", "import", "signature", "outputs", "shape", "declaration", "naming"}


class Options(NamedTuple):
    """The arguments of `infer_shapes`."""

    check_type: bool = False
    strict_mode: bool = False
    constant_defaults: bool = False


def infer_model(model: ModelProto, folder: str | None, options: Options) -> None:
    """Annotate `model`, or raise and leave it unchanged. `folder` is where its data files are."""
    annotate(model.graph, inference_of(model, folder, options))


def inference_of(model: ModelProto, folder: str | None, options: Options) -> Inference:
    """The finished inference of `model`, which is not changed."""
    functions = model.functions[:]
    refuse_opsets_out_of_range([model, *functions])
    inference = Inference(
        opset_versions(model.opset_import[:]),
        functions,
        ir_version=model.ir_version,
        constant_defaults=options.constant_defaults,
        load=partial(with_stored_data, folder=folder),
    )
    inference.run_graph(model.graph)
    refuse(inference, check_type=options.check_type, strict_mode=options.strict_mode)
    return inference


def refuse_opsets_out_of_range(owners: Iterable[ModelProto | FunctionProto]) -> None:
    """Raise for a version that no operator can have, whatever the mode."""
    for owner in owners:
        for entry in owner.opset_import[:]:
            if not 0 <= entry.version <= LARGEST_VERSION:
                raise InferenceError(f"version {entry.version} of domain {entry.domain!r} is out of range")


def refuse(inference: Inference, *, check_type: bool, strict_mode: bool) -> None:
    """Raise the problems that the caller asked to hear of."""
    if not inference.problems:
        return
    if recursions := [problem for problem in inference.problems if problem.kind == "recursion"]:
        raise ContradictionError(summary(recursions))
    problems = [
        problem
        for problem in inference.problems
        if (check_type and _prevents_typing(problem)) or (strict_mode and problem.kind in _CONTRADICTIONS)
    ]
    if problems:
        raise InferenceError(summary(problems))


def _prevents_typing(problem: Problem) -> bool:
    """A wrong type, or values that the signature has no place for. A problem with an attribute has a subject."""
    return problem.kind == "type" or (problem.kind == "signature" and not problem.subject)
