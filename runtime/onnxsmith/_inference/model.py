"""Inferring a whole model."""

from __future__ import annotations

from collections.abc import Callable

from onnxsmith._errors import InferenceError
from onnxsmith._inference.annotate import annotate
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.problems import Kind, summary
from onnxsmith_generated.messages import ModelProto, TensorProto

_CONTRADICTIONS: set[Kind] = {"undefined", "signature", "shape", "declaration"}


def infer_model(model: ModelProto, folder: str | None, check_type: bool, strict_mode: bool, data_prop: bool) -> None:
    """Annotate `model`, or raise and leave it unchanged. `folder` is where its data files are."""
    inference = Inference(
        opset_versions(model.opset_import),
        model.functions,
        ir_version=model.ir_version,
        propagate=data_prop,
        load=None if folder is None else loader(folder),
    )
    inference.run_graph(model.graph)
    refuse(inference, check_type=check_type, strict_mode=strict_mode)
    annotate(inference)


def refuse(inference: Inference, *, check_type: bool, strict_mode: bool) -> None:
    """Raise the problems that the caller asked to hear of."""
    problems = [
        problem
        for problem in inference.problems
        if (check_type and problem.kind == "type") or (strict_mode and problem.kind in _CONTRADICTIONS)
    ]
    if problems:
        raise InferenceError(summary(problems))


def loader(folder: str) -> Callable[[TensorProto], TensorProto]:
    """What reads small external tensors for `Inference`."""
    from onnxsmith._files.external import read_external

    def load(tensor: TensorProto) -> TensorProto:
        return TensorProto(data_type=tensor.data_type, dims=tensor.dims, raw_data=read_external(tensor, folder))

    return load
