"""Converts graphs and functions. A graph's changes are first only planned, so that a refusal leaves it whole."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from onnxsmith._core.errors import LimitError, ValidationError
from onnxsmith._core.functions import FunctionKey, call_key, default_graphs, function_key
from onnxsmith._core.limits import MAX_MESSAGE_DEPTH
from onnxsmith._core.messages import copy_of
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.walk import Survey, subgraphs
from onnxsmith._inference.frames import Attributes
from onnxsmith._inference.plans import is_standard
from onnxsmith._rewriting.analysis import Analysis, ValueTypes
from onnxsmith._rewriting.calls import Budget, NameSupply, name_supply
from onnxsmith._rewriting.conversion.casting import takes_all_types_of
from onnxsmith._rewriting.conversion.changes import Changes
from onnxsmith._rewriting.conversion.errors import HelperRefusal, Obstacle
from onnxsmith._rewriting.conversion.replacements import Replacement, Replacements
from onnxsmith._rewriting.conversion.scopes import BodyScope, Opsets
from onnxsmith._rewriting.models import AnyBody
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import FunctionProto, ModelProto, NodeProto
from onnxsmith_generated.records import Operator
from onnxsmith_generated.versions import WITHDRAWN_OPERATORS

_DEFAULT_DOMAIN_IF_NEW = 13
"""The opset that a model without the default domain imports for the nodes that it gains: one that runtimes share."""

_Callee = Operator | FunctionProto | str | None
"""What a kind of node calls, if it may have to change; or why no such node can be converted."""


@dataclass
class _Versions:
    """The converted forms of one function. Calls whose types or attributes differ may need different ones."""

    by_call: dict[Hashable, str] = field(default_factory=dict)
    by_content: dict[bytes, FunctionProto] = field(default_factory=dict)


class ConversionPlan:
    """The conversion of a model's domains in `targets`, in its graphs and in its functions."""

    def __init__(self, model: ModelProto, analysis: Analysis, sources: Opsets, targets: Opsets) -> None:
        self._model, self._analysis, self._sources, self._targets = model, analysis, sources, targets
        self._functions = {function_key(function): function for function in model.functions[:]}
        self._versions: dict[FunctionKey, _Versions] = {}
        self._function_names = FreshNames(function.name for function in self._functions.values())
        self._calling: list[FunctionKey] = []
        self._replacements: dict[Hashable, Replacements] = {}
        self._operators: dict[Hashable, dict[FunctionKey, _Callee]] = {}
        self._budget = Budget()
        self._obstacles: dict[Obstacle, None] = {}
        self.changes = Changes(self._opsets_after(sources))
        """What is to change in the model's own graphs."""

        main = BodyScope(analysis, model.graph, sources)
        self._plan(main, self.changes, f"graph {model.graph.name!r}")
        for info in model.training_info:
            for graph, outer in (info.initialization, None), (info.algorithm, main):
                self._plan(BodyScope(analysis, graph, sources, outer), self.changes, f"training graph {graph.name!r}")
        for key, function in self._functions.items():
            if key not in self._versions:
                self._function_for(function, dict.fromkeys(function.input), None)

    @property
    def obstacles(self) -> list[Obstacle]:
        return list(self._obstacles)

    @property
    def functions(self) -> Iterator[FunctionProto]:
        """The model's functions as they become."""
        return (function for key in self._functions for function in self._versions[key].by_content.values())

    def _opsets_after(self, before: Opsets) -> dict[str, int]:
        return {"": _DEFAULT_DOMAIN_IF_NEW, **before, **self._targets}

    def _plan(self, scope: BodyScope, changes: Changes, place: str) -> None:
        key = frozenset(changes.opsets.items())
        if key not in self._replacements:
            self._replacements[key] = Replacements(
                changes.opsets, lambda inner, fresh: self._now(inner, changes, fresh)
            )
        replacements = self._replacements[key]
        operators = self._operators.setdefault((frozenset(scope.opsets.items()), key), {})
        replaced: dict[int, Replacement] = {}
        holders = Survey(scope.body).holders
        for position, node in enumerate(scope.body.node[:]):
            if position in holders:
                for graph in subgraphs(node):
                    inner = BodyScope(self._analysis, graph, scope.opsets, scope)
                    self._plan(inner, changes, f"subgraph {graph.name!r} of {place}")
            if (callee := call_key(node)) not in operators:
                operators[callee] = self._operator(callee, scope.opsets, changes.opsets)
            if (operator := operators[callee]) is None:
                continue
            if isinstance(operator, FunctionProto):
                self._call(node, operator, scope, changes)
                continue
            outcome = operator if isinstance(operator, str) else replacements.of(node, operator, scope)
            if isinstance(outcome, Replacement) and outcome.initializers and isinstance(scope.body, FunctionProto):
                outcome = f"in a function, opset {changes.opsets['']} has constants of floats only"
            if isinstance(outcome, str):
                label = node.name or next(iter(node.output), "")
                self._obstacles[Obstacle(place, label, node.op_type, outcome)] = None
            elif outcome:
                replaced[position] = outcome
        if replaced:
            changes.replace(scope, replaced)

    def _operator(self, callee: FunctionKey, before: Opsets, after: Opsets) -> _Callee:
        domain, op_type = short_domain(callee[0]), callee[1]
        source, target = before.get(domain), after.get(domain)
        schema = None if source is None else registry.find(op_type, source, domain)
        # Where a function has the name of a standard operator, runtimes take the operator.
        if callee in self._functions and (schema is None or not is_standard(domain)):
            return self._functions[callee]
        if source is None or target is None or source == target:
            return None
        if schema is not None:
            return None if _suits_every_node(schema.record, source, target) else schema.record
        if extension := registry.find_extension(op_type, source, domain):
            return _extension_at(extension.record, target)
        if not domain and (withdrawn := WITHDRAWN_OPERATORS.get(op_type)):
            return None if target < withdrawn else f"it was withdrawn in opset {withdrawn}"
        return f"opset {source} has no such operator, so its meaning in opset {target} is not known"

    def _now(self, scope: BodyScope, around: Changes, fresh: NameSupply) -> None:
        """Convert a subgraph that a template has written."""
        changes, earlier = Changes(around.opsets), self._obstacles
        self._obstacles = {}
        try:
            self._plan(scope, changes, "")
            for obstacle in self._obstacles:
                raise HelperRefusal(f"{obstacle.op_type}, and {obstacle.reason}")
        finally:
            self._obstacles = earlier
        changes.apply(fresh, self._budget)
        changes.drop_orphans_of(scope.body)

    def _call(self, node: NodeProto, function: FunctionProto, scope: BodyScope, changes: Changes) -> None:
        given = zip(function.input, node.input, strict=False)
        arguments = {formal: scope.type(name) for formal, name in given if name and name not in scope.absent}
        bindings = {attribute.name: attribute for attribute in function.attribute_proto}
        bindings |= {each.name: value for each in node.attribute if (value := scope.resolved(each)) is not None}
        name = self._function_for(function, arguments, bindings)
        if name != node.op_type:
            changes.calls.append((node, name))

    def _function_for(self, function: FunctionProto, arguments: ValueTypes, bindings: Attributes | None) -> str:
        """The name of the function that serves such a call after the conversion."""
        key = function_key(function)
        if key in self._calling:
            raise ValidationError(f"functions may not call themselves, but {function.name!r} does")
        if len(self._calling) > MAX_MESSAGE_DEPTH:
            raise LimitError(f"function calls nest more than {MAX_MESSAGE_DEPTH} deep")
        versions = self._versions.setdefault(key, _Versions())
        attributes = bindings and tuple((name, value.SerializeToString()) for name, value in bindings.items())
        call = tuple(arguments.items()), attributes or bindings is None
        if call not in versions.by_call:
            self._calling.append(key)
            converted = self._converted(function, arguments, bindings)
            self._calling.pop()
            content = converted.SerializeToString(deterministic=True)
            if content not in versions.by_content:
                if versions.by_content:
                    converted.name = self._function_names.like(function.name)
                versions.by_content[content] = converted
            versions.by_call[call] = versions.by_content[content].name
        return versions.by_call[call]

    def _converted(self, function: FunctionProto, arguments: ValueTypes, bindings: Attributes | None) -> FunctionProto:
        self._budget.spend(len(function.node) + 1, 0)
        copy = copy_of(function, FunctionProto)
        before = {**self._sources, **imported_versions(function.opset_import)}
        changes, place = Changes(self._opsets_after(before)), f"function {function.name!r}"
        scope = BodyScope(self._analysis, copy, before, None, bindings, arguments)
        for graph in default_graphs([copy]):
            self._plan(BodyScope(self._analysis, graph, before, scope), changes, place)
        self._plan(scope, changes, place)
        bodies: list[AnyBody] = [copy, *default_graphs([copy])]
        changes.apply(name_supply([(body, Survey(body)) for body in bodies]), self._budget)
        changes.drop_orphans_of(copy)
        changes.set_imports(copy, self._targets)
        return copy


def _suits_every_node(operator: Operator, source: int, target: int) -> bool:
    """Whether the target has this version, or a later one that differs only by taking more types."""
    versions = [schema.record for schema in registry.history(operator.name, operator.domain)]
    if (lowering := versions[0].step) and target < min(source, lowering.below):
        return False
    crossed = [version for version in versions if operator.since < version.since <= target]
    return operator.since <= target and all(
        version.step is not None
        and not (version.step.up or version.step.was or version.step.renamed)
        and _signature(version) == _signature(operator)
        and takes_all_types_of(version, operator)
        for version in crossed
    )


def _signature(operator: Operator) -> Hashable:
    sides = [
        tuple((each.name, each.option, each.min_arity) for each in side) for side in (operator.inputs, operator.outputs)
    ]
    return *sides, tuple(each._replace(doc="") for each in operator.attributes), operator.output_counts


def _extension_at(extension: Operator, target: int) -> Operator | str | None:
    """What `ConversionPlan._operator` gives for an operator that a runtime has added to the default domain."""
    if registry.find(extension.name, target, extension.domain) is None:
        is_kept = registry.find_extension(extension.name, target, extension.domain)
        return None if is_kept else f"it was withdrawn before opset {target}"
    adopted = registry.history(extension.name, extension.domain)[0].record
    defaults = [{each.name: each.default for each in operator.attributes} for operator in (extension, adopted)]
    return adopted if defaults[0] == defaults[1] else f"the standard's {extension.name} is another operator"
