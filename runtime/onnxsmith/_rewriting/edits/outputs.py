"""Making values outputs."""

from __future__ import annotations

from collections.abc import Iterable

from onnxsmith._core.messages import append_copies
from onnxsmith._core.walk import defined_names, names_of
from onnxsmith._rewriting.arguments import require_text
from onnxsmith._rewriting.edits.declarations import inferred_declarations
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith._rewriting.models import keep_only
from onnxsmith._rewriting.named_values import explain_missing, stored_declarations


def add_outputs(model: Model, names: Iterable[str]) -> None:
    """Make values of the main graph outputs, with their inferred types. One that is an output already stays as it is.

    Raises:
        ValueError: The main graph has no such value, or its type is neither declared nor inferable.
    """
    message = message_of(model)
    if isinstance(names, str):
        raise TypeError(f"the names must be a list, not the string {names!r}")
    graph, listed = message.graph, list(names)
    require_text(listed)
    present, defined = set(names_of(graph.output)), defined_names(graph)
    wanted = dict.fromkeys(name for name in listed if name not in present)
    for name in wanted:
        if name not in defined:
            raise ValueError(explain_missing(message, name))
    if not wanted:
        return
    declared = stored_declarations(graph, wanted)
    declared |= {name: value for name, value in inferred_declarations(message).items() if value.type.ListFields()}
    for name in wanted:
        if name not in declared:
            raise ValueError(f"the type of {name!r} cannot be inferred. Declare it in the graph's value_info.")
    append_copies(graph.output, [declared[name] for name in wanted])
    keep_only(graph.value_info, [value for value in graph.value_info if value.name not in wanted])
