"""Says why a value is not defined: a cycle, the order of the nodes, or a slip in its name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from onnxsmith._checker.graphs import enclosing, is_function
from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.walk import Body, initializer_names, names_of
from onnxsmith._inference.problems import Place

# A search takes time in proportion to the graph, so only the first problems get one.
_SEARCHES = 10
_CANDIDATES = 200


class _Index:
    """The names in one graph or function."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.nodes = body.node[:]
        self.producers = {name: index for index, node in enumerate(self.nodes) for name in node.output[:] if name}

    @cached_property
    def sources(self) -> list[str]:
        body: Any = self.body
        return names_of(body.input) + initializer_names(body) if hasattr(body, "initializer") else body.input[:]

    def depends(self, start: int, target: int) -> bool:
        """Whether the node at `start` needs the outputs of the one at `target`."""
        seen, pending = {start}, [start]
        while pending and target not in seen:
            found = {self.producers[name] for name in self.nodes[pending.pop()].input if name in self.producers}
            pending += found - seen
            seen |= found
        return target in seen

    def candidates(self, position: int) -> Iterator[str]:
        """The names that a node most likely meant: those that nothing reads, and the latest."""
        read = {name for node in self.nodes for name in node.input[:]}
        visible = [*self.sources, *(name for name, index in self.producers.items() if index < position)]
        yield from islice((name for name in reversed(visible) if name not in read), _CANDIDATES)
        yield from visible[-_CANDIDATES:]


class Hints:
    """Explains the undefined values of one check."""

    def __init__(self, bodies: Mapping[Place, Body]) -> None:
        self._bodies = bodies
        self._indexes: dict[Place, _Index] = {}
        self._searches = 0

    def explain(self, place: Place, name: str) -> str:
        """The end of the message about `name`, which is used at `place`."""
        self._searches += 1
        scopes = list(self._scopes(place))
        for index, position in scopes:
            producer = index.producers.get(name)
            if producer is None or producer < position:
                continue
            label = repr(index.nodes[producer].name) if index.nodes[producer].name else f"#{producer}"
            if self._searches <= _SEARCHES and index.depends(producer, position):
                return f": it comes from node {label}, which needs this node's output. The graph has a cycle."
            return f": it comes from node {label}, which stands later. Nodes must be in topological order."
        if self._searches > _SEARCHES:
            return "."
        return "." + did_you_mean(name, (known for index, position in scopes for known in index.candidates(position)))

    def _scopes(self, place: Place) -> Iterator[tuple[_Index, int]]:
        """Each body that `place` can see, with the position from which it sees it."""
        for step in enclosing(place):
            key = Place(step.graph, None if is_function(step) else step.parent)
            if key in self._bodies:
                if key not in self._indexes:
                    self._indexes[key] = _Index(self._bodies[key])
                index = self._indexes[key]
                yield index, len(index.nodes) if step.node_index is None else step.node_index
