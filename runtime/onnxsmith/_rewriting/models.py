"""What every tool needs of a model: a copy, its bodies, and changing a list without copying what stays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypeGuard

from onnxsmith._core.functions import default_graphs, refuse_deep_functions
from onnxsmith._core.messages import copy_of, is_message
from onnxsmith._core.walk import (
    captured_names,
    defined_names,
    nested_graphs,
    refuse_too_deep,
    top_graphs,
    training_graphs,
)
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, ValueInfoProto

AnyBody: TypeAlias = GraphProto | FunctionProto


def copy_of_model(model: ModelProto) -> ModelProto:
    """Return a copy. The caller has checked the main graph's depth."""
    if model.functions or model.training_info:
        refuse_deep_functions(model.functions[:])
        for graph in training_graphs(model.training_info):
            refuse_too_deep(graph.node)
    return copy_of(model, ModelProto)


def all_bodies(model: ModelProto) -> list[AnyBody]:
    """Return every graph and function, each before those inside it. Refuses nesting past the limit."""
    outermost: list[AnyBody] = [*top_graphs(model), *model.functions, *default_graphs(model.functions)]
    return [*outermost, *(graph for body in outermost for graph in nested_graphs(body))]


def training_names(model: ModelProto) -> set[str]:
    """Return the names that a model's training info reads or sets."""
    bindings = [entry for info in model.training_info for entry in (*info.initialization_binding, *info.update_binding)]
    names = captured_names(training_graphs(model.training_info))
    return names.union(*((entry.key, entry.value) for entry in bindings))


def keep_only(field: Any, kept: Sequence[object]) -> None:
    """Leave a repeated field with these of its own messages, in this order. No weight is copied."""
    ranks = {id(message): rank for rank, message in enumerate(kept)}
    if list(ranks) != list(map(id, field[:])):
        field.sort(key=lambda message: ranks.get(id(message), len(ranks)))
        del field[len(ranks) :]


def is_graph(body: AnyBody) -> TypeGuard[GraphProto]:
    """Whether a body is a graph, and no function."""
    return is_message(body, GraphProto)


def boundary_names(values: Iterable[ValueInfoProto | str]) -> list[str]:
    """Return the names of a graph's or a function's inputs or outputs."""
    return [value if isinstance(value, str | bytes) else value.name for value in values]


def own_names(body: AnyBody) -> set[str]:
    """Return the names of the values that a graph or function defines, its subgraphs aside."""
    if is_graph(body):
        return defined_names(body)
    return {*boundary_names(body.input), *(name for node in body.node for name in node.output[:])} - {""}
