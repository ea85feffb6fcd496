"""What is the same for all nodes with one operator, attributes and element types."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from onnxsmith._core.functions import function_key
from onnxsmith._inference.frames import Attributes, Frame, domain_of
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.signature import Signature, Typing, signature_of
from onnxsmith._inference.values import ValueType
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import FunctionProto, NodeProto
from onnxsmith_generated.structure import GRAPH_HOLDERS
from onnxsmith_generated.versions import DOMAINS


class Plan:
    """How to infer a node: by a signature, by a function, or not at all."""

    def __init__(
        self,
        node: NodeProto,
        frame: Frame,
        operator: Schema | FunctionProto | None,
        attributes: Attributes,
        inputs: Sequence[ValueType | None],
        present: Sequence[bool],
        findings: list[Finding],
    ) -> None:
        """Check a node against its operator. What is wrong is added to `findings`."""
        self.attributes, self.present = attributes, present
        self.output_count = count = len(node.output)
        self.schema: Schema | None = None
        self.signature: Signature | None = None
        self.typing: Typing | None = None
        self.function: FunctionProto | None = None
        if isinstance(operator, Schema):
            self.schema, self.signature = operator, signature_of(operator)
            findings += self.signature.misfits(attributes, present, count)
            self.typing = self.signature.typing(inputs, count, findings)
        elif operator is None:
            version = frame.opsets.get(node.domain)
            findings += _unknown_operator(node.op_type, domain_of(node), version, registry.revision)
        else:
            self.function = operator
            findings += _call_misfits(operator, node, frame.calls)
            if node.domain not in frame.opsets:
                findings.append(_not_imported(node.domain))
        self.fits = not findings or all(finding.kind not in ("signature", "recursion") for finding in findings)
        """Whether the node has the inputs, outputs and attributes that the operator needs."""
        self.graphs: list[str] = []
        self.is_open = False
        """Whether it refers to the attributes of a call that is not known."""
        for name, attribute in attributes.items():
            if attribute.type in GRAPH_HOLDERS:
                self.graphs.append(name)
            if frame.bindings is None and attribute.ref_attr_name:
                self.is_open = True


def is_standard(domain: str) -> bool:
    """Whether the specification lists all the operators of a domain."""
    return domain in DOMAINS and registry.is_listed(domain)


def _call_misfits(function: FunctionProto, node: NodeProto, calls: Sequence[Hashable]) -> Iterator[Finding]:
    if calls and function_key(function) in calls:
        yield Finding("recursion", f"function {function.name!r} calls itself")
    if (given := len(node.input)) > (taken := len(function.input)):
        yield Finding("signature", f"has {given} inputs, but function {function.name!r} has {taken}")
    if (given := len(node.output)) != (taken := len(function.output)):
        counts = f"has {given} outputs, but function {function.name!r} has {taken}"
        hint = "Give an empty name to each that is not wanted."
        yield Finding("signature", counts) if given > taken else Finding("outputs", f"{counts}. {hint}")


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
