"""What every edit needs of a model: its message, its bodies, and changing a list without copying what stays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypeGuard

from onnxsmith._core.functions import default_graphs
from onnxsmith._core.messages import is_message, require
from onnxsmith._core.walk import captured_names, defined_names, nested_graphs, top_graphs, training_graphs
from onnxsmith._files.open_model import OpenModel
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, ValueInfoProto

Model: TypeAlias = ModelProto | OpenModel
AnyBody: TypeAlias = GraphProto | FunctionProto


def message_of(model: Model) -> ModelProto:
    """Return the message to edit."""
    message = model.proto if isinstance(model, OpenModel) else require(model, ModelProto)
    if not message.HasField("graph"):
        raise ValueError("the model has no graph")
    return message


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


def require_text(names: Iterable[object]) -> None:
    """Refuse names that could not be written. Protobuf gives bytes for one that is not UTF-8."""
    for name in names:
        if isinstance(name, bytes) or (isinstance(name, str) and name != name.encode(errors="ignore").decode()):
            raise ValueError(f"the name {name!r} is not UTF-8 text")
        if not isinstance(name, str):
            raise TypeError(f"a name must be a string, not {name!r}")
