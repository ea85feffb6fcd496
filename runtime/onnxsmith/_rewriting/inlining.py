"""Replacing calls of functions by their bodies, throughout a model."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from onnxsmith._core.depth import require_depth
from onnxsmith._core.errors import ValidationError
from onnxsmith._core.functions import FunctionKey, called_functions, default_graphs, function_key
from onnxsmith._core.limits import MAX_INLINED_NODES, MAX_MESSAGE_BYTES
from onnxsmith._core.messages import append_copies, require
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.walk import Body, Survey, names_of, refuse_too_deep, subgraphs, top_graphs
from onnxsmith._rewriting.arguments import pairs
from onnxsmith._rewriting.calls import Budget, PendingNode, PreparedBody, name_supply, pending_nodes, write_nodes
from onnxsmith._rewriting.models import copy_of_model, keep_only
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, NodeProto

if TYPE_CHECKING:
    from onnxsmith._rewriting.operator_bodies import OperatorBodies, VisibleTypes

Selection = Callable[[str, str], bool]


def inline_local_functions(model: ModelProto, convert_version: bool = False) -> ModelProto:
    """Return a copy of the model with each call of one of its own functions replaced by the function's body.

    A function that imports another version of some opset than the model stays a function. With `convert_version` it
    is converted to the model's version and inlined too; if it cannot be, that is a `ConvertError`.
    """
    return _inline(model, lambda domain, name: True, convert_version, with_operators=False)


def inline_selected_functions(
    model: ModelProto,
    function_ids: Iterable[tuple[str, str]],
    exclude: bool = False,
    inline_schema_functions: bool = False,
) -> ModelProto:
    """Return a copy of the model with some functions inlined.

    Args:
        model: The model, which is not changed.
        function_ids: The (domain, name) of the functions to inline.
        exclude: Inline all but those instead.
        inline_schema_functions: Count the operators that have bodies as functions.
    """
    listed = {(short_domain(domain), name) for domain, name in pairs(function_ids, "function_ids")}
    return _inline(
        model,
        lambda domain, name: ((short_domain(domain), name) in listed) != bool(exclude),
        convert_version=False,
        with_operators=inline_schema_functions,
    )


def _inline(model: ModelProto, selected: Selection, convert_version: bool, with_operators: bool) -> ModelProto:
    require(model, ModelProto)
    refuse_too_deep(model.graph.node)
    result = copy_of_model(model)
    if convert_version and result.functions:
        from onnxsmith._rewriting.conversion.api import convert_functions  # imports all of inference

        keep_only(result.functions, called_functions(result.functions[:], top_graphs(result)))
        convert_functions(result)
    if with_operators or result.functions:
        _Inliner(result, selected, with_operators).run()
    return result


class _Host:
    """The model or the function into which bodies go, with its opset imports."""

    def __init__(self, owner: ModelProto | FunctionProto) -> None:
        self.owner = owner
        self.opsets = imported_versions(owner.opset_import)
        self.callees: dict[FunctionKey, PreparedBody | Schema | None] = {}
        """What stands for each kind of node: a function, an operator that has bodies, or nothing."""
        self.admitted: set[PreparedBody] = set()
        """The bodies whose imports it has."""
        # A reference to one of these always has a value.
        self.defaults = set(names_of(owner.attribute_proto)) if isinstance(owner, FunctionProto) else set()

    def add_imports(self, opsets: dict[str, int]) -> None:
        for domain, version in opsets.items():
            if domain not in self.opsets:
                self.opsets[domain] = version
                self.owner.opset_import.add(domain=domain, version=version)


class _Inliner:
    """Inlines in place, in a model that nobody else holds."""

    def __init__(self, model: ModelProto, selected: Selection, with_operators: bool) -> None:
        self._model = model
        self._selected = selected
        self._budget = Budget()
        self._calls = 0
        self._declined = False
        functions = [(function_key(function), function) for function in model.functions[:]]
        self._bodies = {key: PreparedBody(function) for key, function in functions if selected(key[0], key[1])}
        self._totals = _totals(self._bodies)
        self._kept = [function for key, function in functions if key not in self._bodies]
        bodies: list[GraphProto | FunctionProto] = [*top_graphs(model), *self._kept]
        self._hosts = [(body, Survey(body)) for body in bodies]
        self._fresh = name_supply(self._hosts)
        self._operators: OperatorBodies | None = None
        if with_operators:
            from onnxsmith._rewriting import operator_bodies  # imports all of inference

            self._operators = operator_bodies.OperatorBodies()

    def run(self) -> None:
        model, host = self._model, _Host(self._model)
        for body, survey in self._hosts:
            self._expand(body, survey, _Host(body) if isinstance(body, FunctionProto) else host, ChainMap())
        # A body that depends on types may hold operators whose own bodies do.
        calls_before = -1
        while self._operators and self._operators.waiting and calls_before != self._calls:
            calls_before = self._calls
            self._operators.infer(model)
            self._expand(model.graph, Survey(model.graph), host, ChainMap())
        self._drop_uncalled()

    def _drop_uncalled(self) -> None:
        functions = self._model.functions
        needed = set(map(function_key, self._kept))
        if self._declined or self._kept:
            callers: list[Body] = [*top_graphs(self._model), *self._kept, *default_graphs(self._kept)]
            needed.update(map(function_key, called_functions(functions, callers)))
        staying = [function for function in functions if function_key(function) in needed] if needed else []
        del functions[:]
        append_copies(functions, staying)

    def _expand(self, body: GraphProto | FunctionProto, survey: Survey, host: _Host, outer: VisibleTypes) -> None:
        require_depth(graphs=len(outer.maps) - 1)
        scope = outer.new_child(self._operators.values_of(body) if self._operators else {})
        pending, done = pending_nodes(body, survey)[::-1], []
        self._refuse_excess(pending)
        callees, value_info = host.callees, body.value_info
        changed = False
        while pending:
            node = pending.pop()
            key = node.callee
            if key not in callees:
                callees[key] = self._callee(key, host)
            if (callee := callees[key]) and (prepared := self._body_for(callee, node, host, scope)):
                changed = True
                self._calls += 1
                made = prepared.instantiate(node, f"__{self._calls}", self._fresh, self._budget, value_info)
                pending += made[::-1]
                continue
            if node.holds_graphs:
                for graph in subgraphs(node.message):
                    self._expand(graph, Survey(graph), host, scope)
            done.append(node)
        if changed:
            del body.node[:]
            write_nodes(done, body.node)

    def _refuse_excess(self, nodes: list[PendingNode]) -> None:
        """Refuse calls that multiply past the limits, before anything is copied."""
        totals = [self._totals[node.callee] for node in nodes if node.callee in self._totals]
        self._budget.require(sum(count for count, _ in totals), sum(size for _, size in totals))

    def _callee(self, key: FunctionKey, host: _Host) -> PreparedBody | Schema | None:
        prepared = self._bodies.get(key)
        domain, op_type = short_domain(key[0]), key[1]
        if self._operators is None and not (prepared and registry.history(op_type, domain)):
            return prepared
        schema = registry.find(op_type, host.opsets.get(domain, 0), domain)
        # Where a function has the name of a standard operator, runtimes take the operator.
        if schema is None or (prepared and not registry.is_listed(domain)):
            return prepared
        return schema if self._operators and schema.record.body and self._selected(domain, op_type) else None

    def _body_for(
        self, callee: PreparedBody | Schema, call: PendingNode, host: _Host, scope: VisibleTypes
    ) -> PreparedBody | None:
        """The body to put in the place of `call`, or None to leave it."""
        if isinstance(callee, PreparedBody):
            prepared: PreparedBody | None = callee
        else:
            prepared = self._operators.body_for(callee, call, host.opsets, scope) if self._operators else None
        if prepared is None:
            return None
        if prepared.defaults and _may_need_default(call.message, prepared, host):
            self._declined = True
            return None
        if prepared not in host.admitted and not prepared.needs_only(host.opsets):
            used = prepared.used_opsets()
            if prepared is callee and any(host.opsets.get(domain, wanted) != wanted for domain, wanted in used.items()):
                self._declined = True
                return None
            host.add_imports(prepared.identity_opset() | used)
        host.admitted.add(prepared)
        return prepared


def _may_need_default(call: NodeProto, prepared: PreparedBody, host: _Host) -> bool:
    """Whether the call passes on an attribute that may be absent, where the callee would then use its own default."""
    return isinstance(host.owner, FunctionProto) and any(
        attribute.ref_attr_name and attribute.ref_attr_name not in host.defaults and attribute.name in prepared.defaults
        for attribute in call.attribute
    )


def _totals(bodies: dict[FunctionKey, PreparedBody]) -> dict[FunctionKey, tuple[int, int]]:
    """The nodes and bytes that a call of each function expands to. Refuses recursion."""
    totals = {key: (len(prepared.keys) + 1, prepared.size) for key, prepared in bodies.items()}
    callers = [key for key, prepared in bodies.items() if not totals.keys().isdisjoint(prepared.keys)]
    callees = {key: list(filter(totals.__contains__, bodies[key].keys)) for key in callers}
    try:
        order = list(TopologicalSorter(callees).static_order())
    except CycleError as error:
        cycle = " -> ".join(repr(name) for _, name, _ in reversed(error.args[1]))
        raise ValidationError(f"functions may not call themselves, but these do: {cycle}") from None
    for key in order:
        nodes, size = totals[key]
        for callee in callees.get(key, ()):
            nodes += totals[callee][0]
            size += totals[callee][1]
        totals[key] = min(nodes, MAX_INLINED_NODES + 1), min(size, MAX_MESSAGE_BYTES + 1)
    return totals
