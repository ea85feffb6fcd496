"""Carrying a model's training info into a merged model."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from onnxsmith._core.messages import copy_all
from onnxsmith._core.walk import Survey, all_value_names, captured_names, defined_names, names_of, training_graphs
from onnxsmith._rewriting.arguments import quoted
from onnxsmith._rewriting.renaming import FreshNames, Renamer, with_prefix
from onnxsmith_generated.messages import GraphProto, ModelProto


def carry_training(source: ModelProto, result: ModelProto, names: Mapping[str, str], prefix: str) -> list[GraphProto]:
    """Append the training info of `source` to that of `result`, whose graph is complete. Returns the new graphs.

    `names` has what the values of the source's graph are called in the result.
    """
    if not source.training_info:
        return []
    graphs = training_graphs(source.training_info)
    used = captured_names(graphs)
    own = set().union(*map(defined_names, graphs))
    _require_kept(source, result, names, used, own)

    # The algorithm runs in one scope with the main graph, so its names must differ from all that the result has.
    present = [result.graph, *training_graphs(result.training_info)]
    fresh = FreshNames(name for graph in present for name in all_value_names(graph, Survey(graph)))
    new_names = {name: fresh.like(with_prefix(prefix, name)) for name in sorted(own.difference(names), key=str)}
    renamer = Renamer(
        {**names, **new_names}, lambda name: fresh.like(with_prefix(prefix, name)), partial(with_prefix, prefix)
    )
    infos = copy_all(result.training_info, source.training_info)
    copies = training_graphs(infos)
    for graph in copies:
        renamer.graph(graph)
    renamer.bindings(infos)
    return copies


def _require_kept(
    source: ModelProto, result: ModelProto, names: Mapping[str, str], used: set[str], own: set[str]
) -> None:
    """Refuse a merge that takes away a value that training reads, an initializer that it sets, or a new value."""
    lost = used.difference(names, own)
    initializers, outputs = set(names_of(result.graph.initializer)), set(names_of(result.graph.output))
    for info in source.training_info:
        for binding in (*info.initialization_binding, *info.update_binding):
            for name, kept in (binding.key, initializers), (binding.value, outputs):
                if name not in own and names.get(name) not in kept:
                    lost.add(name)
    if lost:
        raise ValueError(
            f"the training info of graph {source.graph.name!r} needs {quoted(lost)}, which the merge does not keep. "
            "Change `inputs`, `outputs` or `io_map`, or clear the model's training_info."
        )
