"""What is the same for all nodes with one operator, attributes and element types."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from onnxsmith._defs import registry
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._inference.dims import Expr
from onnxsmith._inference.frames import Attributes, Frame, domain_of
from onnxsmith._inference.node import NOWHERE, Node
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.signature import Signature, Typing, signature_of
from onnxsmith._inference.table import TypeTable
from onnxsmith._inference.templates import Template, make_template, with_stand_ins
from onnxsmith._inference.values import ValueType
from onnxsmith_generated.messages import AttributeProto, FunctionProto, NodeProto
from onnxsmith_generated.versions import DOMAINS

_GRAPH_KINDS = (AttributeProto.GRAPH, AttributeProto.GRAPHS)


class Plan(NamedTuple):
    """How to infer a node: by a signature, by a function, or not at all."""

    signature: Signature | None
    function: FunctionProto | None
    attributes: Attributes
    present: Sequence[bool]
    output_count: int
    typing: Typing | None
    graphs: list[str]
    fits: bool
    """Whether the node has the inputs, outputs and attributes that the operator needs."""
    is_open: bool
    """Whether it refers to the attributes of a call that is not known."""
    schema: OpSchema | None
    templates: dict[Hashable, Template | None]

    def by_template(self, numbers: Sequence[int], table: TypeTable) -> tuple[Sequence[int], bool] | None:
        """The outputs for inputs that have open dimensions, and whether they hold for each node with these inputs."""
        signature = self.signature
        if signature is None or not signature.is_pure or self.is_open or self.graphs:
            return None
        forms: list[Hashable] = []
        distinct: dict[str, int] = {}
        dims: list[Expr] = []
        for number in numbers:
            form, open_dims = table.form(number)
            forms.append(form)
            for dim in open_dims:
                forms.append(index := distinct.setdefault(dim.text, len(dims)))
                if index == len(dims):
                    dims.append(dim)
        if not dims:
            return None
        pattern = tuple(forms)
        template = self.templates.get(pattern)
        if template is None and pattern not in self.templates:
            inputs = [with_stand_ins(table.types[number], distinct) for number in numbers]
            view = Node(signature, self.attributes, inputs, self.present, self.output_count, NOWHERE)
            template = self.templates[pattern] = make_template(view, self.typing, len(dims))
        if template is None:
            return None
        if template.same_as is not None:
            return (numbers[template.same_as],), True
        return tuple(map(table.number, template.filled(dims))), not template.made


def make_plan(
    node: NodeProto,
    frame: Frame,
    operator: OpSchema | FunctionProto | None,
    attributes: Attributes,
    inputs: Sequence[ValueType | None],
    present: Sequence[bool],
    findings: list[Finding],
) -> Plan:
    """Check a node against its operator. What is wrong is added to `findings`."""
    count = len(node.output)
    schema = signature = function = typing = None
    if operator is None:
        findings += _unknown_operator(node.op_type, domain_of(node), frame.opsets.get(node.domain), registry.revision)
    elif isinstance(operator, OpSchema):
        schema, signature = operator, signature_of(operator)
        findings += signature.misfits(attributes, present, count)
        typing = signature.typing(inputs, count, findings)
    else:
        function = operator
        findings += _call_misfits(function, node, frame.calls)
        if node.domain not in frame.opsets:
            findings.append(_not_imported(node.domain))
    graphs, is_open = [], False
    for name, attribute in attributes.items():
        if attribute.type in _GRAPH_KINDS:
            graphs.append(name)
        if frame.bindings is None and attribute.ref_attr_name:
            is_open = True
    fits = not findings or all(finding.kind != "signature" for finding in findings)
    return Plan(signature, function, attributes, present, count, typing, graphs, fits, is_open, schema, {})


def is_standard(domain: str) -> bool:
    """Whether the specification lists all the operators of a domain."""
    return domain in DOMAINS and registry.is_listed(domain)


def _call_misfits(function: FunctionProto, node: NodeProto, calls: Sequence[Hashable]) -> Iterator[Finding]:
    if (function.domain, function.name, function.overload) in calls:
        yield Finding("signature", f"function {function.name!r} calls itself")
    for what, given, taken in (("inputs", node.input, function.input), ("outputs", node.output, function.output)):
        if len(given) > len(taken):
            yield Finding("signature", f"has {len(given)} {what}, but function {function.name!r} has {len(taken)}")


def _not_imported(domain: str) -> Finding:
    return Finding("import", f"domain {domain!r} is not among the opset imports", domain)


@lru_cache(256)
def _unknown_operator(op_type: str, domain: str, version: int | None, revision: int) -> tuple[Finding, ...]:
    """Nothing is wrong with an operator of a domain that only some runtime knows. `revision` keys the cache."""
    if version is None:
        return (_not_imported(domain),)
    if not is_standard(domain):
        return ()
    return (Finding("operator", registry.explain_missing(str(op_type), version, domain), op_type),)
