"""Replacing calls of functions by their bodies, throughout a model."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from onnxsmith._defs import registry
from onnxsmith._errors import ValidationError
from onnxsmith._files import origins
from onnxsmith._files.errors import too_deep
from onnxsmith._graph.calls import Budget, Template
from onnxsmith._graph.functions import FunctionKey, call_key, called_functions, function_key
from onnxsmith._graph.renaming import FreshNames
from onnxsmith._graph.walk import (
    MAX_GRAPH_DEPTH,
    Body,
    all_nodes,
    defined_names,
    names_of,
    nested_graphs,
    subgraphs,
    top_graphs,
)
from onnxsmith._helper.copying import copy_all, copy_of, require
from onnxsmith._helper.opsets import imported_versions, short_domain
from onnxsmith._limits import MAX_INLINED_NODES, MAX_MESSAGE_BYTES
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, NodeProto

if TYPE_CHECKING:
    from onnxsmith._graph.operator_bodies import OperatorBodies, Scope

Selection = Callable[[str, str], bool]


def inline_local_functions(model: ModelProto, convert_version: bool = False) -> ModelProto:
    """Return a copy of the model with each call of one of its own functions replaced by the function's body.

    A function that imports another version of some opset than the model stays a function. With `convert_version` it
    is inlined too if its operators mean the same in the model's version, and is a ValueError if not.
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
    listed = {(short_domain(domain), name) for domain, name in function_ids}
    return _inline(
        model,
        lambda domain, name: ((short_domain(domain), name) in listed) != bool(exclude),
        convert_version=False,
        with_operators=inline_schema_functions,
    )


def _inline(model: ModelProto, selected: Selection, convert_version: bool, with_operators: bool) -> ModelProto:
    require(model, ModelProto)
    # Before the copy, since this walk is what refuses graphs that nest too deep to be copied.
    values, nodes = _names_in(model)
    result = copy_of(model, ModelProto)
    _Inliner(result, selected, convert_version, with_operators, values, nodes).run()
    origins.inherit(result, model)
    return result


def _names_in(model: ModelProto) -> tuple[FreshNames, FreshNames]:
    """New names for values and for nodes, which differ from all that the model has."""
    values: set[str] = set()
    nodes: set[str] = set()
    graphs = top_graphs(model)
    bodies: list[Body] = [*graphs, *model.functions]
    graphs += [graph for body in bodies for graph in nested_graphs(body)]
    for graph in graphs:
        values.update(defined_names(graph), names_of(graph.value_info))
        nodes.update(node.name for node in graph.node)
    for function in model.functions:
        values.update(function.input, *(node.output[:] for node in function.node))
        nodes.update(node.name for node in function.node)
    return FreshNames(values), FreshNames(nodes)


class _Host:
    """The model or the function into which bodies go, with its opset imports."""

    def __init__(self, owner: ModelProto | FunctionProto) -> None:
        self.owner = owner
        self.opsets = imported_versions(owner.opset_import)
        self.accepted: dict[Template, bool] = {}
        # A reference to one of these always has a value.
        self.defaults = set(names_of(owner.attribute_proto)) if isinstance(owner, FunctionProto) else set()

    def add_imports(self, opsets: dict[str, int]) -> None:
        for domain, version in opsets.items():
            if domain not in self.opsets:
                self.opsets[domain] = version
                self.owner.opset_import.add(domain=domain, version=version)


class _Inliner:
    """Inlines in place, in a model that nobody else holds."""

    def __init__(
        self,
        model: ModelProto,
        selected: Selection,
        convert_version: bool,
        with_operators: bool,
        values: FreshNames,
        nodes: FreshNames,
    ) -> None:
        self._model = model
        self._selected = selected
        self._convert_version = convert_version
        self._values, self._nodes = values, nodes
        self._budget = Budget()
        self._calls = 0
        self._declined = False
        self._templates = {
            function_key(function): Template(function, function.attribute_proto)
            for function in model.functions
            if selected(function.domain, function.name)
        }
        self._operators: OperatorBodies | None = None
        if with_operators:
            from onnxsmith._graph import operator_bodies  # imports all of inference

            self._operators = operator_bodies.OperatorBodies()

    def run(self) -> None:
        model, host = self._model, _Host(self._model)
        kept = [function for function in model.functions if function_key(function) not in self._templates]
        _refuse_endless(self._templates, [*top_graphs(model), *kept])
        for graph in top_graphs(model):
            self._expand(graph, host, ChainMap())
        # A body that depends on types may hold operators whose own bodies do.
        calls_before = -1
        while self._operators and self._operators.waiting and calls_before != self._calls:
            calls_before = self._calls
            self._operators.infer(model)
            self._expand(model.graph, host, ChainMap())
        for function in kept:
            self._expand(function, _Host(function), ChainMap())
        self._drop_uncalled(kept)

    def _drop_uncalled(self, kept: list[FunctionProto]) -> None:
        functions = self._model.functions
        needed = set(map(function_key, kept))
        if self._declined:
            needed.update(map(function_key, called_functions(functions, [*top_graphs(self._model), *kept])))
        staying = [function for function in functions if function_key(function) in needed]
        del functions[:]
        copy_all(functions, staying)

    def _expand(self, body: GraphProto | FunctionProto, host: _Host, outer: Scope) -> None:
        if len(outer.maps) > MAX_GRAPH_DEPTH + 1:
            raise too_deep()
        scope = outer.new_child(self._operators.values_of(body) if self._operators else {})
        pending, done = body.node[::-1], []
        changed = False
        while pending:
            node = pending.pop()
            template = self._template(node, host, scope)
            if template is None:
                for graph in subgraphs(node):
                    self._expand(graph, host, scope)
                done.append(node)
                continue
            changed = True
            self._calls += 1
            made, declared = template.instantiate(node, f"__{self._calls}", self._values, self._nodes, self._budget)
            pending += reversed(made)
            copy_all(body.value_info, declared)
        if changed:
            del body.node[:]
            copy_all(body.node, done)

    def _template(self, node: NodeProto, host: _Host, scope: Scope) -> Template | None:
        """The body to put in the place of `node`, or None to leave it."""
        key = domain, op_type, _ = call_key(node)
        template = self._templates.get(key)
        if template is None and self._operators is None:
            return None
        schema = registry.find(op_type, host.opsets.get(domain := short_domain(domain), 0), domain)
        # Where a function has the name of a standard operator, runtimes take the operator.
        if schema is not None and (template is None or registry.is_listed(domain)):
            if not (self._operators and schema.record.body and self._selected(domain, op_type)):
                return None
            template = self._operators.template(schema, node, host.opsets, scope)
        else:
            schema = None
        if template is None:
            return None
        if template not in host.accepted:
            host.accepted[template] = schema is not None or self._fits_opsets(template, host)
        if not host.accepted[template] or _may_need_default(node, template, host):
            self._declined = True
            return None
        host.add_imports(template.fallback_opsets | template.opsets)
        return template

    def _fits_opsets(self, template: Template, host: _Host) -> bool:
        differing = {d for d, version in template.opsets.items() if host.opsets.get(d, version) != version}
        if differing and self._convert_version:
            for node in all_nodes(template.body):
                if (domain := short_domain(node.domain)) in differing and call_key(node) not in self._templates:
                    _require_same_meaning(template, node.op_type, domain, host.opsets[domain])
        return self._convert_version or not differing


def _may_need_default(call: NodeProto, template: Template, host: _Host) -> bool:
    """Whether the call passes on an attribute that may be absent, where the callee would then use its own default."""
    return isinstance(host.owner, FunctionProto) and any(
        attribute.ref_attr_name and attribute.ref_attr_name not in host.defaults and attribute.name in template.defaults
        for attribute in call.attribute
    )


def _require_same_meaning(template: Template, op_type: str, domain: str, wanted: int) -> None:
    """Pass if the operator is the same at `wanted`, or has only come to take more types by then."""
    written = template.opsets[domain]
    old, new = registry.find(op_type, written, domain), registry.find(op_type, wanted, domain)
    if old and new and old.since_version <= new.since_version:
        steps = (schema.record for schema in registry.history(op_type, domain))
        if not any(step.note for step in steps if old.since_version < step.since <= new.since_version) and all(
            set(allowed) <= set(new.record.types.get(variable, ())) for variable, allowed in old.record.types.items()
        ):
            return
    raise ValueError(
        f"function {template.name!r} uses {op_type} from version {written} of domain {domain!r}, and it is not known "
        f"to mean the same in the model's version {wanted}. Without convert_version the function is kept."
    )


def _refuse_endless(templates: dict[FunctionKey, Template], roots: Iterable[Body]) -> None:
    """Refuse recursion, and calls that multiply past the limits, before anything is copied."""
    if not templates:
        return
    callees = {
        key: [callee for node in all_nodes(template.body) if (callee := call_key(node)) in templates]
        for key, template in templates.items()
    }
    try:
        order = list(TopologicalSorter(callees).static_order())
    except CycleError as error:
        cycle = " -> ".join(repr(name) for _, name, _ in reversed(error.args[1]))
        raise ValidationError(f"functions may not call themselves, but these do: {cycle}") from None
    totals: dict[FunctionKey, tuple[int, int]] = {}
    for key in order:
        nodes = templates[key].node_count + sum(totals[callee][0] for callee in callees[key])
        size = templates[key].size + sum(totals[callee][1] for callee in callees[key])
        totals[key] = min(nodes, MAX_INLINED_NODES + 1), min(size, MAX_MESSAGE_BYTES + 1)
    budget = Budget()
    for root in roots:
        for node in all_nodes(root):
            if total := totals.get(call_key(node)):
                budget.spend(*total)
