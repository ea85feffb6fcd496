"""Merging graphs and models: their descriptions, imports and functions around what `joining` does."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, TypeVar

from google.protobuf.message import Message

from onnxsmith._core.functions import function_key, refuse_deep_functions
from onnxsmith._core.messages import append_copies, copy_of, require
from onnxsmith._core.opset_imports import short_domain
from onnxsmith._core.walk import Graph, initializer_names, names_of
from onnxsmith._rewriting.arguments import pairs
from onnxsmith._rewriting.joining import Connections, Join, Names, Side
from onnxsmith._rewriting.prefixing import prefix_functions
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._rewriting.training import carry_training
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto

Item = TypeVar("Item")


def _edges(graph: Graph) -> set[str]:
    names: set[str] = set()
    for node in graph.node:
        names.update(node.input[:], node.output[:])
    return names.union(names_of(graph.input[:]))


_KINDS_OF_NAME: dict[str, Callable[[Graph], Iterable[str]]] = {
    "value_info": lambda graph: names_of(graph.value_info[:]),
    "initializer": lambda graph: names_of(graph.initializer[:]),
    "sparse_initializer": lambda graph: [sparse.values.name for sparse in graph.sparse_initializer[:]],
}


def check_overlapping_names(
    g1: GraphProto, g2: GraphProto, io_map: Connections | None = None
) -> list[tuple[str, list[str]]]:
    """Return the names that both graphs use, by kind: "edge", "value_info", "initializer", "sparse_initializer".

    The inputs of `g2` that `io_map` connects do not count, since a merge replaces them.
    """
    require(g1, GraphProto)
    require(g2, GraphProto)
    exempt = {"", *(target for _, target in pairs(io_map or (), "io_map"))}

    def shared(names: Callable[[Graph], Iterable[str]]) -> list[str]:
        return sorted(set(names(g1)).intersection(names(g2)) - exempt, key=str)

    found = {kind: shared(names) for kind, names in _KINDS_OF_NAME.items()}
    # An initializer that nothing reads counts as an edge only where no other kind reports the clash.
    only_stored = {*found["initializer"], *found["sparse_initializer"]}.difference(shared(_edges))
    edges = [
        name for name in shared(lambda graph: [*_edges(graph), *initializer_names(graph)]) if name not in only_stored
    ]
    return [(kind, names) for kind, names in {"edge": edges, **found}.items() if names]


def _joined(first: str, second: str) -> str:
    return f"{first}\n\n{second}" if first and second and first != second else first or second


def _describe(result: GraphProto, g1: GraphProto, g2: GraphProto, name: str | None, doc_string: str | None) -> None:
    result.name = f"{g1.name}_{g2.name}" if name is None else name
    if doc_string is None:
        doc_string = _joined(g1.doc_string, g2.doc_string)
    if doc_string:
        result.doc_string = doc_string
    if entries := g1.metadata_props[:] + g2.metadata_props[:]:
        keys = FreshNames(())
        for key, value in dict.fromkeys((entry.key, entry.value) for entry in entries):
            result.metadata_props.add(key=keys.like(key), value=value)


def merge_graphs(
    g1: GraphProto,
    g2: GraphProto,
    io_map: Connections,
    inputs: Names = None,
    outputs: Names = None,
    prefix1: str | None = None,
    prefix2: str | None = None,
    name: str | None = None,
    doc_string: str | None = None,
) -> GraphProto:
    """Return a new graph in which outputs of `g1` feed inputs of `g2`.

    Args:
        g1: The graph that runs first.
        g2: The graph that runs second.
        io_map: Pairs of an output of `g1` and an input of `g2`, by their names without prefixes.
        inputs: The inputs to keep, with their prefixes. By default all that are not connected.
        outputs: The outputs to keep, likewise. If either list is given, nodes that are not needed are left out.
        prefix1: Goes before every name from `g1`.
        prefix2: Goes before every name from `g2`.
        name: By default the two graphs' names, joined.
        doc_string: By default the two graphs' doc strings, joined.
    """
    require(g1, GraphProto)
    require(g2, GraphProto)
    result = GraphProto()
    Join(Side(g1, prefix1), Side(g2, prefix2), io_map, inputs, outputs).write(result)
    _describe(result, g1, g2, name, doc_string)
    return result


def _union(items: Iterable[Item], key: Callable[[Item], Any], content: Callable[[Item], Any], what: str) -> list[Item]:
    """Return one item for each key. Items that share a key must have the same content."""
    found: dict[Any, Item] = {}
    for item in items:
        earlier = found.setdefault(key(item), item)
        if earlier is not item and content(earlier) != content(item):
            raise ValueError(f"the two models differ in {what} {key(item)!r}")
    return list(found.values())


def _bytes(message: Message) -> bytes:
    return message.SerializeToString()


def merge_models(
    m1: ModelProto,
    m2: ModelProto,
    io_map: Connections,
    inputs: Names = None,
    outputs: Names = None,
    prefix1: str | None = None,
    prefix2: str | None = None,
    name: str | None = None,
    doc_string: str | None = None,
    producer_name: str | None = "onnx.compose.merge_models",
    producer_version: str | None = "1.0",
    domain: str | None = "",
    model_version: int | None = 1,
) -> ModelProto:
    """Return a new model whose graph is that of `merge_graphs`. The prefixes also go before functions' names.

    Training info and doc strings are kept. The result has the higher of the two IR versions. The models must agree on
    each opset, function and metadata key that they share.
    """
    require(m1, ModelProto)
    require(m2, ModelProto)
    result = ModelProto(
        ir_version=max(m1.ir_version, m2.ir_version),
        producer_name=producer_name,
        producer_version=producer_version,
        domain=domain,
        model_version=model_version,
    )
    for field, key, content, what in (
        ("opset_import", lambda opset: short_domain(opset.domain), attrgetter("version"), "the opset of domain"),
        ("metadata_props", attrgetter("key"), attrgetter("value"), "the metadata for"),
        ("configuration", attrgetter("name"), _bytes, "the device configuration"),
    ):
        if items := getattr(m1, field)[:] + getattr(m2, field)[:]:
            append_copies(getattr(result, field), _union(items, key, content, what))
    if model_doc := _joined(m1.doc_string, m2.doc_string):
        result.doc_string = model_doc

    merge = Join(Side(m1.graph, prefix1), Side(m2.graph, prefix2), io_map, inputs, outputs)
    functions = []
    merge.write(result.graph)
    for model, side, names in zip((m1, m2), merge.sides, merge.names, strict=True):
        refuse_deep_functions(model.functions[:])
        own = [copy_of(function, FunctionProto) for function in model.functions[:]]
        trained = carry_training(model, result, names, side.prefix)
        if side.prefix:
            prefix_functions(own, [side.part, *trained], side.prefix)
        functions += own
    append_copies(result.functions, _union(functions, function_key, _bytes, "the function"))
    _describe(result.graph, m1.graph, m2.graph, name, doc_string)
    return result
