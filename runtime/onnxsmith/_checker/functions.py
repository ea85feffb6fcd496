"""Checks of a function that hold for every call."""

from __future__ import annotations

from collections.abc import Iterator

from onnxsmith._checker.defaults import check_defaults
from onnxsmith._checker.fields import check_text, empty, repeated
from onnxsmith._checker.graphs import Checker, enclosing, function_place, place_of
from onnxsmith._checker.opsets import check_imports
from onnxsmith._checker.types import check_declarations
from onnxsmith._core.depth import require_depth
from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.functions import function_key
from onnxsmith._core.walk import Body, attribute_graphs, names_of
from onnxsmith._inference.frames import domain_of, opset_versions
from onnxsmith._inference.problems import Finding, Place, subgraph_place
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import FunctionProto, NodeProto

_INVALID = "function-invalid"


def check_function(checker: Checker, function: FunctionProto, shared_opsets: dict[str, int]) -> None:
    """Check a function, whose operators must be the same as under `shared_opsets`. Its new domains join those."""
    place = function_place(function)
    checker.report(place, _check_signature(checker, function))
    imports = function.opset_import[:]
    checker.report(place, check_imports(imports))
    opsets, agreed = opset_versions(imports), set()
    for domain, version in opsets.items():
        if shared_opsets.setdefault(domain, version) == version:
            agreed.add(domain)
    checker.check_body(function, place, opsets)
    declared = set(function.attribute[:])
    if defaults := function.attribute_proto:
        check_defaults(checker, function, place, opsets)
        declared.update(names_of(defaults))
    # A call has shown all that a run without one would, but for the attributes that it left out.
    if declared or function_key(function) not in checker.called:
        checker.run_function(function)
    pending: list[tuple[Body, Place]] = [(function, place)]
    for body, place in pending:
        for index, node in enumerate(body.node[:]):
            findings = [] if node.domain in agreed else _check_opset(node, opsets, shared_opsets)
            for attribute in node.attribute[:]:
                if (target := attribute.ref_attr_name) and target not in declared:
                    problem = f"attribute {attribute.name!r} refers to {target!r}, which the function does not have."
                    findings.append(Finding("attribute-reference-invalid", problem + did_you_mean(target, declared)))
                for graph in attribute_graphs(attribute)[:]:
                    require_depth(graphs=len(enclosing(place)))
                    pending.append((graph, subgraph_place(attribute.name, place_of(place, node, index, opsets))))
            if findings:
                checker.report(place_of(place, node, index, opsets), findings)


def _check_signature(checker: Checker, function: FunctionProto) -> Iterator[Finding]:
    if not function.name:
        yield empty("the function's name")
    inputs, outputs = function.input[:], function.output[:]
    values = {*inputs, *outputs}
    if "" in values or len(values) < len(inputs) + len(outputs):
        yield from _check_parameters(inputs, outputs)
    if (required := function.attribute) or function.attribute_proto:
        for name in repeated([*required, *names_of(function.attribute_proto)]):
            yield Finding(_INVALID, f"two attributes are named {name!r}")
    yield from check_text("the name", [function.name, function.domain, function.overload, *inputs, *outputs])
    if infos := function.value_info:
        yield from check_declarations("value_info", infos[:], checker.ir_version)


def _check_parameters(inputs: list[str], outputs: list[str]) -> Iterator[Finding]:
    for role, names in (("input", inputs), ("output", outputs)):
        if "" in names:
            yield empty(f"the name of {role} #{names.index('')}")
    for name in repeated(inputs):
        yield Finding("not-ssa", f"two inputs are named {name!r}")
    for name in repeated(outputs):
        yield Finding(_INVALID, f"two outputs are named {name!r}")
    for name in filter(set(inputs).__contains__, outputs):
        yield Finding(_INVALID, f"output {name!r} is an input. It must pass through a node, such as Identity.")


def _check_opset(node: NodeProto, opsets: dict[str, int], shared_opsets: dict[str, int]) -> list[Finding]:
    domain = node.domain
    if domain not in opsets:
        return [Finding("opset-import-missing", f"domain {domain!r} is not among the function's opset imports", domain)]
    own, shared = opsets[domain], shared_opsets[domain]
    schemas = [registry.find(node.op_type, version, domain_of(node)) for version in (own, shared)]
    if schemas[0] is schemas[1]:
        return []
    problem = (
        f"the function imports version {own} of domain {domain!r} and the model version {shared}, "
        "and this operator differs between them"
    )
    return [Finding("opset-import-incompatible", problem)]
