"""Joining two graphs or models, with outputs of the first feeding inputs of the second."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from google.protobuf.message import Message

from onnxsmith._errors import did_you_mean
from onnxsmith._files import origins
from onnxsmith._graph.functions import function_key
from onnxsmith._graph.imports import short_domain
from onnxsmith._graph.parts import Part, producers, quoted, select
from onnxsmith._graph.prefixing import prefix_functions
from onnxsmith._graph.renaming import FreshNames, Naming, Renamer, prefixed, with_prefix
from onnxsmith._graph.training import carry_training
from onnxsmith._graph.walk import Graph, Survey, defined_names, initializer_names, names_of, used_names
from onnxsmith._helper.copying import append_copies, copy_of, refuse_deep_functions, require
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, ValueInfoProto

Connections = Sequence[tuple[str, str]]
Names = Sequence[str] | None
Item = TypeVar("Item")


def _edges(graph: Graph) -> set[str]:
    names: set[str] = set()
    for node in graph.node:
        names.update(node.input[:], node.output[:])
    return names.union(names_of(graph.input[:]), initializer_names(graph))


_KINDS_OF_NAME: dict[str, Callable[[Graph], Iterable[str]]] = {
    "edge": _edges,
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
    exempt = {"", *(target for _, target in io_map or ())}
    shared = {kind: set(names(g1)).intersection(names(g2)) - exempt for kind, names in _KINDS_OF_NAME.items()}
    return [(kind, sorted(names, key=str)) for kind, names in shared.items() if names]


def _pick(values: Sequence[ValueInfoProto], names: Sequence[str], what: str) -> list[ValueInfoProto]:
    by_name = {value.name: value for value in values}
    for name in names:
        if name not in by_name:
            raise ValueError(f"{name!r} is not {what}.{did_you_mean(name, by_name)}")
    return [by_name[name] for name in names]


def _type_name(value: ValueInfoProto) -> str | None:
    """The kind of value, or for a tensor its element type; None if it is not declared."""
    kind = value.type.WhichOneof("value")
    if kind != "tensor_type":
        return kind and kind.removesuffix("_type")
    element = ELEMENT_TYPES.get(value.type.tensor_type.elem_type)
    return element.text if element else None


def _check_connections(g1: Graph, g2: Graph, io_map: Connections) -> None:
    sources = _pick(g1.output, [source for source, _ in io_map], "an output of the first graph")
    targets = _pick(g2.input, [target for _, target in io_map], "an input of the second graph")
    fed = set()
    for source, target in zip(sources, targets, strict=True):
        if target.name in fed:
            raise ValueError(f"io_map connects the input {target.name!r} twice")
        fed.add(target.name)
        given, wanted = _type_name(source), _type_name(target)
        if given and wanted and given != wanted:
            raise ValueError(f"the output {source.name!r} is {given}, but the input {target.name!r} is {wanted}")


class _Side:
    """One of the two graphs, as it is being cut down to what the merge keeps. Once renamed, its part is the copy."""

    def __init__(self, graph: GraphProto, prefix: str | None) -> None:
        self.part = Part.whole(graph)
        self.prefix = prefix or ""
        self.tensor_names: dict[str, str] = {}
        """The initializers that the merge has renamed."""

    def prefixed(self, names: Collection[str]) -> set[str]:
        return set(prefixed(self.prefix, names))

    def prune(self, inputs: Collection[str], outputs: Collection[str]) -> None:
        """Keep what computes these outputs from these inputs, both by their prefixed names."""
        part = self.part
        given = [value for value in part.input if with_prefix(self.prefix, value.name) in inputs]
        wanted = [value for value in part.output if with_prefix(self.prefix, value.name) in outputs]
        kept = select(part, producers(part.node), given, wanted)
        # An input with a default stays one for as long as it is used.
        still_inputs = {*names_of(given), *initializer_names(kept)}
        self.part = kept._replace(input=[value for value in part.input if value.name in still_inputs])


def _chosen(names: Sequence[str] | None, known: set[str], role: str) -> set[str]:
    for name in names or ():
        if name not in known:
            raise ValueError(f"{name!r} is not an {role} of either graph.{did_you_mean(name, known)}")
    return set(names or known)


class _Merge:
    """The merge of two graphs, which copies each once. The constructor refuses what cannot be merged."""

    def __init__(self, first: _Side, second: _Side, io_map: Connections, inputs: Names, outputs: Names) -> None:
        _check_connections(first.part, second.part, io_map)
        self.sides = first, second
        if inputs or outputs:
            self._prune(io_map, inputs, outputs)
        feeds = {target: with_prefix(first.prefix, source) for source, target in io_map}
        self._hide_sources(set(feeds.values()), outputs or ())

        # A connected input that is also an output keeps its name, through an Identity node.
        passed = [name for name in names_of(second.part.output) if name in feeds]
        self.bridges = {name: feeds[name] for name in passed if feeds[name] != with_prefix(second.prefix, name)}
        second.part = second.part.without(feeds)
        self.surveys = surveys = Survey(first.part), Survey(second.part)
        own = [defined_names(first.part, surveys[0]), defined_names(second.part, surveys[1]).union(self.bridges)]
        self.names = [
            dict(zip(names, prefixed(side.prefix, names), strict=True))
            for side, names in zip(self.sides, own, strict=True)
        ]
        # What a graph takes from an outer scope keeps its name, and must not meet a value of the other graph.
        used = used_names(first.part), used_names(second.part)
        outer = used[0].difference(own[0]), used[1].difference(own[1], feeds)
        self.mentioned = [free.union(renamed.values()) for free, renamed in zip(outer, self.names, strict=True)]
        if shared := self.mentioned[0] & self.mentioned[1]:
            raise ValueError(f"both graphs have values named {quoted(shared)}. Give one of them a prefix.")
        self.names[1] = feeds | self.names[1]

    def _prune(self, io_map: Connections, inputs: Names, outputs: Names) -> None:
        first, second = self.sides
        given, wanted = (
            _chosen(
                names, {with_prefix(side.prefix, v.name) for side in self.sides for v in getattr(side.part, role)}, role
            )
            for names, role in ((inputs, "input"), (outputs, "output"))
        )
        first.prune(given, wanted | first.prefixed([source for source, _ in io_map]))
        second.prune(given | second.prefixed([target for _, target in io_map]), wanted)

    def _hide_sources(self, sources: set[str], outputs: Sequence[str]) -> None:
        """Turn the connected outputs into inner values, unless they were asked for."""
        first, second = self.sides
        hidden = sources - (set(outputs) - second.prefixed(names_of(second.part.output)))
        part = first.part
        declared = {*names_of(part.value_info), *names_of(part.input)}
        moved = {v.name: v for v in part.output if with_prefix(first.prefix, v.name) in hidden}
        first.part = part._replace(
            output=[value for value in part.output if value.name not in moved],
            value_info=[*part.value_info, *(value for name, value in moved.items() if name not in declared)],
        )

    def write(self, result: GraphProto) -> None:
        """Fill `result`."""
        first, second = self.sides
        sides = list(zip(self.sides, self.surveys, strict=True))
        nested = [side.prefixed(survey.nested_names()) for side, survey in sides]
        fresh_values = FreshNames(chain(*self.mentioned, *nested) if any(nested) else ())
        taken, later = (side.prefixed(survey.node_names) - {side.prefix} for side, survey in sides)
        clashing = taken & later
        fresh_nodes = FreshNames(taken | later if clashing else ())

        for (side, survey), names, inner, others in zip(sides, self.names, nested, self.mentioned[::-1], strict=True):
            if side is second:
                for name, source in self.bridges.items():
                    result.node.add(op_type="Identity", input=[source], output=[names[name]])
            # Left-over declarations could describe a value of the other graph.
            part = side.part._replace(value_info=[value for value in side.part.value_info if value.name in names])
            part.append_to(result)
            # A subgraph may not define a name that the other graph brings into the scope around it.
            if side.prefix or side is second or not others.isdisjoint(inner):
                renamer = Renamer(
                    names if side.prefix else {old: new for old, new in names.items() if old != new},
                    _avoiding(others, side.prefix, fresh_values),
                    _avoiding(set() if side is first else clashing, side.prefix, fresh_nodes),
                )
                side.part = part.copies_in(result)
                renamer.graph(side.part, survey)
                side.tensor_names = renamer.tensor_names


def _avoiding(taken: set[str], prefix: str, fresh: FreshNames) -> Naming:
    if not taken:
        return partial(with_prefix, prefix)
    return lambda name: fresh.like(new) if (new := with_prefix(prefix, name)) in taken else new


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
    _Merge(_Side(g1, prefix1), _Side(g2, prefix2), io_map, inputs, outputs).write(result)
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

    The models must have the same IR version, and agree on each opset, function and metadata key that they share.
    """
    require(m1, ModelProto)
    require(m2, ModelProto)
    if m1.ir_version != m2.ir_version:
        raise ValueError(f"the two models differ in their IR version: {m1.ir_version} and {m2.ir_version}")
    result = ModelProto(
        ir_version=m1.ir_version,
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

    merge = _Merge(_Side(m1.graph, prefix1), _Side(m2.graph, prefix2), io_map, inputs, outputs)
    functions = []
    merge.write(result.graph)
    for model, side, names in zip((m1, m2), merge.sides, merge.names, strict=True):
        refuse_deep_functions(model.functions[:])
        own = [copy_of(function, FunctionProto) for function in model.functions[:]]
        trained = carry_training(model, result, names, side.prefix, side.tensor_names)
        if side.prefix:
            prefix_functions(own, [side.part, *trained], side.prefix)
        functions += own
        origins.inherit(result, model, side.tensor_names)
    append_copies(result.functions, _union(functions, function_key, _bytes, "the function"))
    _describe(result.graph, m1.graph, m2.graph, name, doc_string)
    return result
