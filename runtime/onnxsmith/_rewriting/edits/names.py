"""Giving values the names that a user asks for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.functions import default_graphs
from onnxsmith._core.walk import nested_graphs, top_graphs
from onnxsmith._rewriting.arguments import quoted, require_text
from onnxsmith._rewriting.edits.editable import Model, message_of
from onnxsmith._rewriting.models import AnyBody, own_names
from onnxsmith._rewriting.parts import Part
from onnxsmith._rewriting.renaming import Renamer


def rename(model: Model, names: Mapping[str, str]) -> None:
    """Rename values wherever they are mentioned. All get their new names at once, so two can swap.

    A name is looked for in the graph and its subgraphs, and only if they lack it, in the functions.

    Raises:
        ValueError: No value has an old name, or a new name is taken.
    """
    message = message_of(model)
    if not isinstance(names, Mapping):
        raise TypeError(f"expected a mapping from old names to new ones, got {type(names).__name__}")
    require_text([*names, *names.values()])
    if "" in names.values():
        raise ValueError("a new name cannot be empty")
    graphs, functions = top_graphs(message), message.functions[:]
    in_graphs = _names_within(graphs)
    in_functions = [_names_within([function, *default_graphs([function])]) for function in functions]
    known = in_graphs.union(*in_functions)
    require_text(known)
    for name in names:
        if name not in known:
            raise ValueError(f"the model has no value {name!r}.{did_you_mean(name, known)}")
    rest = {old: new for old, new in names.items() if old not in in_graphs}
    renamer, *local_renamers = [_renamer(names, in_graphs), *(_renamer(rest, own) for own in in_functions)]

    for graph in graphs:
        renamer.graph(graph)
    renamer.bindings(message.training_info)
    for function, local, own in zip(functions, local_renamers, in_functions, strict=True):
        if not own.isdisjoint(rest):
            local.graph(Part(function.node, (), (), function.value_info, (), (), ()))
            for graph in default_graphs([function]):
                local.subgraph(graph)
            for field in function.input, function.output:
                for position, name in enumerate(field[:]):
                    if name in own and name in rest:
                        field[position] = rest[name]


def _names_within(bodies: Iterable[AnyBody]) -> set[str]:
    return {name for body in bodies for each in (body, *nested_graphs(body)) for name in own_names(each)}


def _renamer(names: Mapping[str, str], present: set[str]) -> Renamer:
    """The renamer for one space of names, in which no two values may end up with one name."""
    chosen = {old: new for old, new in names.items() if old in present}
    counts = Counter(chosen.values())
    if taken := [new for new, count in counts.items() if count > 1 or (new in present and new not in chosen)]:
        raise ValueError(f"two values would be called {quoted(taken)}")
    return Renamer(dict(chosen), lambda name: chosen.get(name, name))
