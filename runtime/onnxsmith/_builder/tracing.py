"""Subgraphs from Python callables: each is called with values, and the nodes that it adds are kept."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

from onnxsmith._builder.draft import Block, Draft, DraftValue
from onnxsmith._builder.operands import CONVERSION_ERRORS, as_value
from onnxsmith._core.walk import defined_names, graphs_within
from onnxsmith._inference.dims import fresh
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.merging import instantiate
from onnxsmith._inference.protos import read_type
from onnxsmith._inference.values import Contradiction, NotKnown, ValueType
from onnxsmith_generated.messages import GraphProto, TensorProto


def set_results(draft: Draft, results: object, what: str) -> None:
    """Make what a callable returned the outputs of the current block."""
    block = draft.space.block
    inputs = set(block.inputs)
    for result in results if isinstance(results, tuple | list) else [results]:
        try:
            value = as_value(draft, result)
        except CONVERSION_ERRORS as error:
            raise Contradiction(f"a result of {what}: {error}") from None
        # Runtimes want each output made by a node of the block itself.
        if value.block is not block or value in block.outputs or value in inputs:
            value = draft.add_standard("Identity", [value], {})
        block.outputs[value] = None


class TraceError(Exception):
    """Carries its cause, an error in tracing a callable, past the rule and the engine, which would handle it."""


class _Counted(Exception):
    """Ends a rule at its first subgraph."""


class Tracer:
    """The surroundings of one new node, as its shape rule uses them."""

    def __init__(self, draft: Draft, inputs: Sequence[DraftValue], attributes: Mapping[str, Any]) -> None:
        self._draft, self._inputs, self._attributes = draft, inputs, attributes
        self.graphs = {name: value for name, value in attributes.items() if callable(value) or _is_graph(value)}
        self._traces: dict[str, tuple[list[ValueType | None], Block, list[str]]] = {}
        """For each callable: the types that it last got, the block that it made, and the names that it chose."""
        self._counting = False

    def constant(self, position: int) -> TensorProto | None:
        return self._inputs[position].tensor

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> list[ValueType | None]:
        graph = self.graphs.get(name)
        if graph is None:
            raise NotKnown
        if isinstance(graph, GraphProto):
            results = [instantiate(read_type(output.type), fresh) for output in graph.output]
        else:
            try:
                results = [value.known for value in self._trace(name, list(inputs), dead=dead).outputs]
            except (ArithmeticError, IndexError, Contradiction) as error:
                raise TraceError from error
        if self._counting:
            raise _Counted(len(results))
        return results

    def count_results(self, run_rule: Callable[[], object]) -> int | None:
        """How many results the first subgraph has. Only the rule can say what it takes, so that runs up to there."""
        self._counting = True
        try:
            run_rule()
        except _Counted as counted:
            return int(counted.args[0])
        finally:
            self._counting = False
        return None

    def finish(self) -> dict[str, Block] | None:
        """The block of each callable. One that no rule ran gets no arguments, and declares its own inputs."""
        for name, graph in self.graphs.items():
            if name not in self._traces and callable(graph):
                self._trace(name, [], open_inputs=True)
        for value in self._attributes.values():
            if _is_graph(value) or (isinstance(value, list) and value and _is_graph(value[0])):
                self._draft.holds_messages = True
                for graph in value if isinstance(value, list) else [value]:
                    self._draft.space.names.update(*map(defined_names, graphs_within([graph])))
        return {name: block for name, (_, block, _) in self._traces.items()} or None

    def discard(self) -> None:
        """Forget the traces of a node that is refused."""
        for _, _, chosen in self._traces.values():
            self._release(chosen)

    def _release(self, chosen: list[str]) -> None:
        self._draft.space.release(chosen)
        self._draft.revised |= bool(chosen)  # the callable may have kept a constant that has one of these names

    def _trace(
        self, name: str, types: list[ValueType | None], *, dead: bool = False, open_inputs: bool = False
    ) -> Block:
        space, body = self._draft.space, self.graphs[name]
        if name in self._traces:
            earlier, block, chosen = self._traces[name]
            if earlier == types:
                return block
            self._release(chosen)  # a loop changes the shapes that it carries, so that trace assumed too much
        try:
            inspect.signature(body).bind(*types)
        except TypeError as error:
            given = ", ".join(map(describe, types))
            raise Contradiction(f"{name} is called with {len(types)} values ({given}): {error}") from None
        block, chosen, before = Block(space.block, open_inputs=open_inputs), [], len(space.chosen)
        block.inputs = [DraftValue(space.new_name(f"{name}_input"), known, block) for known in types]
        self._traces[name] = types, block, chosen
        try:
            with self._draft.inside(space, block, dead=dead):
                set_results(self._draft, body(*block.inputs), name)
        finally:
            chosen += islice(reversed(space.chosen), len(space.chosen) - before)
        return block


def _is_graph(value: object) -> bool:
    return type(value) is GraphProto
