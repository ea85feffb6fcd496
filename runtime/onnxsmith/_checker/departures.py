"""Tells the problems that runtimes accept from those that they refuse. `schema/departures.yaml` lists the former."""

from __future__ import annotations

from functools import cached_property

from onnxsmith._checker.attributes import BARE_REFERENCE, CHOICE_OF_ANOTHER_VERSION, EMPTY_CHOICE
from onnxsmith._checker.graphs import UNFED_INPUT, UNUSED_DECLARATION, Checker, enclosing, function_place, is_function
from onnxsmith._core.functions import called_functions
from onnxsmith._core.walk import captured_names, defined_names, held_graphs, initializer_names, used_names
from onnxsmith._inference.merging import same_kind
from onnxsmith._inference.problems import Place, Problem
from onnxsmith._inference.protos import read_type
from onnxsmith._schemas import registry
from onnxsmith_generated.departures import DEPARTURES
from onnxsmith_generated.messages import GraphProto


class Departures:
    """Judges the problems of one check. Each method after the first is a `when` of the table."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._overruled: dict[Place, set[str]] = {}

    def include(self, problem: Problem, code: str) -> bool:
        """Whether `problem` is only a warning."""
        return any(
            (not departure.codes or code in departure.codes)
            and code not in departure.excluded_codes
            and (not departure.operators or problem.place.op_type in departure.operators)
            and (not departure.attributes or problem.subject in departure.attributes)
            and (departure.passes_full_check or not self._checker.shapes)
            and (not departure.when or getattr(self, departure.when)(problem))
            for departure in DEPARTURES
        )

    def another_version_allows_it(self, problem: Problem) -> bool:
        return problem.kind == CHOICE_OF_ANOTHER_VERSION

    def another_version_gives_it(self, problem: Problem) -> bool:
        """Only a problem with an output's type has that type as its subject."""
        records = [schema.record for schema in registry.history(problem.place.op_type, "")]
        return any(problem.subject in each.types.get(output.type, ()) for each in records for output in each.outputs)

    def string_is_empty(self, problem: Problem) -> bool:
        return problem.kind == EMPTY_CHOICE

    def declaration_is_unused(self, problem: Problem) -> bool:
        return problem.kind == UNUSED_DECLARATION

    def input_is_not_fed(self, problem: Problem) -> bool:
        return problem.kind == UNFED_INPUT

    def reference_is_ignored(self, problem: Problem) -> bool:
        place = problem.place
        in_main_graph = place.node_index is not None and place.parent is None and not is_function(place)
        return in_main_graph or problem.kind == BARE_REFERENCE

    def in_training_info(self, problem: Problem) -> bool:
        return id(problem) in self._checker.of_training

    def in_device_configuration(self, problem: Problem) -> bool:
        return id(problem) in self._checker.of_devices

    def in_uncalled_function(self, problem: Problem) -> bool:
        outermost = problem.place
        while outermost.parent is not None:
            outermost = outermost.parent
        return outermost.graph in self._uncalled

    def declaration_is_overruled(self, problem: Problem) -> bool:
        """Runtimes take a value's type from its initializer, or from the graph's inputs and outputs.

        They ignore what a subgraph says of an outer value that it does not use.
        """
        body = Place(problem.place.graph, problem.place.parent)
        if body not in self._overruled:
            graph = self._checker.bodies.get(body)
            self._overruled[body] = self._settled_names(graph, body) if isinstance(graph, GraphProto) else set()
        return problem.subject in self._overruled[body]

    def _settled_names(self, graph: GraphProto, place: Place) -> set[str]:
        types, values = self._checker.table.types, self._values.get(id(graph), {})
        mentioned = defined_names(graph) | used_names(graph) | captured_names(held_graphs(graph.node))
        names = {*initializer_names(graph), *(info.name for info in graph.value_info if info.name not in mentioned)}
        for infos in (graph.output, graph.input):
            for info in infos:
                if info.name in values and same_kind(read_type(info.type), types[values[info.name]]):
                    names.add(info.name)
                elif infos is graph.input or len(enclosing(place)) > 1:
                    names.discard(info.name)
        return names

    @cached_property
    def _values(self) -> dict[int, dict[str, int]]:
        return {id(annotation.graph): annotation.values for annotation in self._checker.annotations}

    @cached_property
    def _uncalled(self) -> set[str]:
        main, functions = self._checker.main_graph, list(self._checker.functions.values())
        if main is None:
            return set()
        called = called_functions(functions, [main])
        return {function_place(each).graph for each in functions} - {function_place(each).graph for each in called}
