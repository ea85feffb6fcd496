"""Trying out changes to what a model declares, without a copy of its nodes or weights."""

from __future__ import annotations

from typing import Any

from onnxsmith._core.errors import InferenceError
from onnxsmith._inference.api import infer_shapes_in_place
from onnxsmith._rewriting.models import all_bodies, is_graph
from onnxsmith_generated.messages import ModelProto, ValueInfoProto


class SavedDeclarations:
    """The inputs, outputs and `value_info` of all bodies of a model, as they are now."""

    def __init__(self, model: ModelProto) -> None:
        fields: list[Any] = []
        for body in all_bodies(model):
            fields += [body.input, body.output, body.value_info] if is_graph(body) else [body.value_info]
        self._saved = [(field, [value.SerializeToString() for value in field[:]]) for field in fields]

    def restore(self) -> None:
        """Make them so again."""
        for field, saved in self._saved:
            del field[len(saved) :]
            for position, encoded in enumerate(saved):
                (field[position] if position < len(field) else field.add()).ParseFromString(encoded)


def infer(model: ModelProto) -> None:
    """Declare the model's shapes. A fault that stops inference is a ValueError, like any other of an edit."""
    try:
        infer_shapes_in_place(model)
    except InferenceError as error:
        raise ValueError(f"the model's shapes cannot be inferred: {error}") from error


def inferred_declarations(model: ModelProto) -> dict[str, ValueInfoProto]:
    """Return what inference would declare in the main graph. The model stays as it is."""
    graph, before = model.graph, SavedDeclarations(model)
    try:
        infer(model)
        values = (*graph.value_info, *graph.output, *graph.input)
        return {value.name: ValueInfoProto.FromString(value.SerializeToString()) for value in values}
    finally:
        before.restore()
