"""Writing two graphs into one, with outputs of the first feeding inputs of the second."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain
from operator import ne

from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.walk import Graph, Survey, defined_names, initializer_names, names_of, type_levels, used_names
from onnxsmith._rewriting.arguments import pairs, quoted
from onnxsmith._rewriting.parts import Part, producers, select
from onnxsmith._rewriting.renaming import FreshNames, Naming, Renamer, prefixed, with_prefix
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import GraphProto, TypeProto, ValueInfoProto

Connections = Sequence[tuple[str, str]]
Names = Sequence[str] | None


def _pick(values: Sequence[ValueInfoProto], names: Sequence[str], what: str) -> list[ValueInfoProto]:
    by_name = {value.name: value for value in values}
    for name in names:
        if name not in by_name:
            raise ValueError(f"{name!r} is not {what}.{did_you_mean(name, by_name)}")
    return [by_name[name] for name in names]


def _type_words(declared: TypeProto) -> list[str]:
    """What a type says apart from shapes, from the outside in, as in ["sequence", "tensor", "float"]."""
    words = []
    for level in type_levels(declared):
        if kind := level.WhichOneof("value"):
            words.append(kind.removesuffix("_type"))
    if kind in ("tensor_type", "sparse_tensor_type") and (element := ELEMENT_TYPES.get(getattr(level, kind).elem_type)):
        words.append(element.text)
    return words


def _check_connections(g1: Graph, g2: Graph, io_map: Connections) -> None:
    sources = _pick(g1.output, [source for source, _ in io_map], "an output of the first graph")
    targets = _pick(g2.input, [target for _, target in io_map], "an input of the second graph")
    fed = set()
    for source, target in zip(sources, targets, strict=True):
        if target.name in fed:
            raise ValueError(f"io_map connects the input {target.name!r} twice")
        fed.add(target.name)
        given, wanted = _type_words(source.type), _type_words(target.type)
        if any(map(ne, given, wanted)):
            given_text, wanted_text = (" of ".join(words).removeprefix("tensor of ") for words in (given, wanted))
            raise ValueError(
                f"the output {source.name!r} is {given_text}, but the input {target.name!r} is {wanted_text}"
            )


class Side:
    """One of the two graphs, as it is being cut down to what the merge keeps. Once renamed, its part is the copy."""

    def __init__(self, graph: GraphProto, prefix: str | None) -> None:
        self.part = Part.whole(graph)
        self.prefix = prefix or ""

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


class Join:
    """The merge of two graphs, which copies each once. The constructor refuses what cannot be merged."""

    def __init__(self, first: Side, second: Side, io_map: Connections, inputs: Names, outputs: Names) -> None:
        io_map = pairs(io_map, "io_map")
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


def _avoiding(taken: set[str], prefix: str, fresh: FreshNames) -> Naming:
    if not taken:
        return partial(with_prefix, prefix)
    return lambda name: fresh.like(new) if (new := with_prefix(prefix, name)) in taken else new
