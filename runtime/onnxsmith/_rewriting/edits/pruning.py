"""Removing what nothing needs."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import compress
from typing import Any

from onnxsmith._core.functions import called_functions, default_graphs
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.walk import Body, all_nodes, captured_names, held_graphs, initializer_names, names_of, top_graphs
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith._rewriting.models import AnyBody, all_bodies, boundary_names, is_graph, keep_only, training_names
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import ModelProto


def prune(model: Model) -> None:
    """Remove the nodes, weights, functions and opset imports that no output needs.

    Inputs stay, with their defaults, and so do the default domain's import and all that training info uses.
    """
    message = message_of(model)
    all_bodies(message)  # refuses deep nesting while the model is still whole
    remove_unused_values(message)
    keep_only(message.functions, called_functions(message.functions[:], top_graphs(message)))
    domains = _domains(top_graphs(message))
    for function in message.functions:
        own = _domains([function, *default_graphs([function])])
        keep_only(function.opset_import, [each for each in function.opset_import if short_domain(each.domain) in own])
        domains |= own
    if imports := [each for each in message.opset_import if short_domain(each.domain) in domains]:
        keep_only(message.opset_import, imports)


def remove_unused_values(model: ModelProto, only: Collection[str] | None = None) -> None:
    """Remove unused nodes and initializers from every graph and function. With `only`, just values of these names."""
    lists_weights = model.ir_version < ir_features.INITIALIZERS_WITHOUT_INPUTS
    _prune(model.graph, training_names(model), only, with_inputs=lists_weights)
    for function in model.functions:
        _prune(function, captured_names(default_graphs([function])), only)


def remove_unused_in(body: AnyBody, only: Collection[str] | None = None) -> None:
    """The same for one graph or function, whose inputs all stay."""
    _prune(body, (), only)


def _domains(bodies: Iterable[Body]) -> set[str]:
    return {"", *(short_domain(node.domain) for body in bodies for node in all_nodes(body))}


def _prune(body: AnyBody, wanted: Iterable[str], only: Collection[str] | None, with_inputs: bool = False) -> set[str]:
    """Returns the names that the body still takes from around it. `with_inputs` lets a weight's input go with it."""
    graph = body if is_graph(body) else None
    nodes = body.node[:]
    outputs = [node.output[:] for node in nodes]
    producers: dict[str, list[int]] = {}
    for position, names in enumerate(outputs):
        for name in filter(None, names):
            producers.setdefault(name, []).append(position)
    stored = initializer_names(graph) if graph else []
    inputs = boundary_names(body.input)
    pending = [*wanted, *boundary_names(body.output)]
    pending += set(inputs).difference(stored) if with_inputs else inputs
    parameters: dict[str, list[str]] = {}
    for annotation in graph.quantization_annotation if graph else ():
        entries = annotation.quant_parameter_tensor_names
        parameters.setdefault(annotation.tensor_name, []).extend(entry.value for entry in entries)

    needed: set[str] = set()
    kept = [False] * len(nodes)

    def keep(position: int) -> None:
        if not kept[position]:
            kept[position] = True
            pending.extend((*nodes[position].input[:], *outputs[position]))
            for inner in held_graphs((nodes[position],)):
                pending.extend(_prune(inner, (), only))

    if only is not None:
        pending += (name for name in stored if name not in only)
        for position, names in enumerate(outputs):
            if not any(names) or any(name and name not in only for name in names):
                keep(position)
    while pending:
        if (name := pending.pop()) not in needed:
            needed.add(name)
            pending += parameters.get(name, ())
            for position in producers.get(name, ()):
                keep(position)

    defined = {*inputs, *stored, *producers}
    keep_only(body.node, list(compress(nodes, kept)))
    forget(body, defined - needed)
    return needed - defined


def forget(body: AnyBody, names: Collection[str]) -> None:
    """Remove the initializers of these values, and all that a body declares of them."""
    if not names:
        return
    fields: list[Any] = [body.value_info]
    if is_graph(body):
        fields += [body.input, body.initializer]
        keep_only(body.sparse_initializer, [each for each in body.sparse_initializer if each.values.name not in names])
        annotations = body.quantization_annotation
        keep_only(annotations, [each for each in annotations if each.tensor_name not in names])
    for field in fields:
        entries = field[:]
        keep_only(field, [each for each, name in zip(entries, names_of(entries), strict=True) if name not in names])
