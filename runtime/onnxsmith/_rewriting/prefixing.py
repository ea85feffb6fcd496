"""Putting a prefix before the names in a graph or a model."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from onnxsmith._core.functions import default_graphs
from onnxsmith._core.messages import copy_of, require
from onnxsmith._core.walk import Body, Graph, Survey, all_nodes, defined_names, initializer_names, names_of, top_graphs
from onnxsmith._rewriting.arguments import quoted
from onnxsmith._rewriting.models import copy_of_model
from onnxsmith._rewriting.renaming import Renamer, prefixed, with_prefix
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto


class _Choice(NamedTuple):
    """Which kinds of name get the prefix."""

    nodes: bool | None
    edges: bool | None
    inputs: bool | None
    outputs: bool | None
    initializers: bool | None
    value_infos: bool | None


def _chosen_values(graph: Graph, own: set[str], choice: _Choice) -> set[str]:
    if all(choice):
        return own.union(names_of(graph.output), names_of(graph.value_info)) - {""}
    roles = [
        (choice.inputs, names_of(graph.input)),
        (choice.outputs, names_of(graph.output)),
        (choice.initializers, initializer_names(graph)),
    ]
    between = (own if choice.edges else set()).union(names_of(graph.value_info) if choice.value_infos else ())
    between.difference_update(*(names for _, names in roles))
    return between.union(*(names for chosen, names in roles if chosen)) - {""}


def _plan(
    graphs: Iterable[tuple[Graph, Survey]], prefix: str, choice: _Choice, given: Mapping[str, str]
) -> dict[str, str]:
    """Return the new names of the values of graphs that share one scope. Refuses to make two values one."""
    names = dict(given)
    own: set[str] = set()
    inner: set[str] = set()
    for graph, survey in graphs:
        defined = defined_names(graph, survey)
        chosen = _chosen_values(graph, defined, choice)
        names.update(zip(chosen, prefixed(prefix, chosen), strict=True))
        if choice.nodes:  # a name that is not text must fail before anything is renamed in place
            prefixed(prefix, survey.node_names + [node.name for held in survey.nested for node in held.node])
        own |= defined
        inner |= survey.nested_names()
    kept = own.difference(names).union(() if choice.edges else inner)
    if not kept:
        return names
    made = {new for old, new in names.items() if new != old and old in own}
    if prefix and choice.edges:
        made.update(prefixed(prefix, inner))
    if clashes := kept & made:
        raise ValueError(f"the prefix {prefix!r} would give two values each of the names {quoted(clashes)}")
    return names


def _renamer(names: dict[str, str], prefix: str, choice: _Choice) -> Renamer:
    naming = partial(with_prefix, prefix)
    return Renamer(names, naming if choice.edges else None, naming if choice.nodes else None)


def prefix_functions(functions: Collection[FunctionProto], callers: Iterable[Body], prefix: str) -> None:
    """Rename functions, and the calls to them in `callers` and in each other."""
    if not functions:
        return
    called = {(function.domain, function.name) for function in functions}
    for body in (*callers, *functions, *default_graphs(functions)):
        for node in all_nodes(body):
            if (node.domain, node.op_type) in called:
                node.op_type = with_prefix(prefix, node.op_type)
    for function in functions:
        function.name = with_prefix(prefix, function.name)


def add_prefix_graph(
    graph: GraphProto,
    prefix: str,
    rename_nodes: bool | None = True,
    rename_edges: bool | None = True,
    rename_inputs: bool | None = True,
    rename_outputs: bool | None = True,
    rename_initializers: bool | None = True,
    rename_value_infos: bool | None = True,
    inplace: bool | None = False,
    name_map: dict[str, str] | None = None,
) -> GraphProto:
    """Return the graph with `prefix` before the chosen kinds of name. Empty names stay empty.

    Edges are the values that are not inputs, outputs or initializers, and all values that subgraphs define.
    `name_map` gives new names for further values, and receives those that are made here.
    """
    choice = _Choice(rename_nodes, rename_edges, rename_inputs, rename_outputs, rename_initializers, rename_value_infos)
    require(graph, GraphProto)
    survey = Survey(graph)
    names = _plan([(graph, survey)], prefix, choice, name_map or {})
    result = graph if inplace else copy_of(graph, GraphProto)
    _renamer(names, prefix, choice).graph(result, survey)
    if name_map is not None:
        name_map.update(names)
    return result


def add_prefix(
    model: ModelProto,
    prefix: str,
    rename_nodes: bool | None = True,
    rename_edges: bool | None = True,
    rename_inputs: bool | None = True,
    rename_outputs: bool | None = True,
    rename_initializers: bool | None = True,
    rename_value_infos: bool | None = True,
    rename_functions: bool | None = True,
    inplace: bool | None = False,
) -> ModelProto:
    """Return the model with `prefix` before the names in its graphs, as `add_prefix_graph`, and of its functions."""
    choice = _Choice(rename_nodes, rename_edges, rename_inputs, rename_outputs, rename_initializers, rename_value_infos)
    require(model, ModelProto)
    graphs = [(graph, Survey(graph)) for graph in top_graphs(model)]
    names = _plan(graphs, prefix, choice, {})
    result = model if inplace else copy_of_model(model)
    renamer = _renamer(names, prefix, choice)
    copies = top_graphs(result)
    for copy, (_, survey) in zip(copies, graphs, strict=True):
        renamer.graph(copy, survey)
    renamer.bindings(result.training_info[:])
    if rename_functions:
        prefix_functions(result.functions, copies, prefix)
    return result
