"""Checks of the default values of a function's attributes."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping

from onnxsmith._checker.attributes import check_attribute
from onnxsmith._checker.fields import about
from onnxsmith._checker.graphs import Checker, enclosing, place_of
from onnxsmith._core.depth import require_depth
from onnxsmith._core.walk import Body, all_nodes, attribute_graphs, captured_names, initializer_names, names_of
from onnxsmith._inference.problems import Finding, Place, subgraph_place
from onnxsmith_generated.messages import AttributeProto, FunctionProto

_REFERENCE = "attribute-reference-invalid"
_kind_name = AttributeProto.AttributeType.Name


def check_defaults(checker: Checker, function: FunctionProto, place: Place, opsets: dict[str, int]) -> None:
    """Each default must be valid, and fit wherever the function refers to it."""
    defaults = {attribute.name: attribute for attribute in function.attribute_proto}
    captures = {name: captured_names(attribute_graphs(attribute)) for name, attribute in defaults.items()}
    for attribute in function.attribute_proto:
        checker.report(place, about("a default", check_attribute(attribute, checker.setting)))
        checker.report(place, _check_no_reference(attribute))
        for graph in attribute_graphs(attribute):
            checker.run_default_graph(graph, place, opsets, captures[attribute.name])

    def check_uses(body: Body, body_place: Place, visible: ChainMap[str, None]) -> None:
        require_depth(graphs=len(enclosing(body_place)) - 1)
        for index, node in enumerate(body.node):
            for attribute in node.attribute[:]:
                if (name := attribute.ref_attr_name) in defaults:
                    findings = _check_use(attribute, defaults[name], captures[name], visible)
                    checker.report(place_of(body_place, node, index, opsets), findings)
                for graph in attribute_graphs(attribute):
                    sources = dict.fromkeys([*names_of(graph.input), *initializer_names(graph)])
                    inner = subgraph_place(attribute.name, place_of(body_place, node, index, opsets))
                    check_uses(graph, inner, visible.new_child(sources))
            visible.update(dict.fromkeys(node.output[:]))

    check_uses(function, place, ChainMap(dict.fromkeys(function.input)))


def _check_no_reference(default: AttributeProto) -> Iterator[Finding]:
    """Nothing would bind it when the default takes the place of a reference."""
    if default.ref_attr_name:
        yield Finding(_REFERENCE, f"the default of {default.name!r} is itself a reference")
    for graph in attribute_graphs(default):
        for node in all_nodes(graph):
            for target in filter(None, [attribute.ref_attr_name for attribute in node.attribute]):
                yield Finding(_REFERENCE, f"the default of {default.name!r} holds a reference, to {target!r}")


def _check_use(
    reference: AttributeProto, default: AttributeProto, captured: set[str], visible: Mapping[str, None]
) -> Iterator[Finding]:
    if reference.type != default.type:
        kinds = f"{_kind_name(reference.type)}, but the default of {default.name!r} is {_kind_name(default.type)}"
        yield Finding("function-invalid", f"attribute {reference.name!r} is {kinds}")
    for name in sorted((name for name in captured if name not in visible), key=str):
        problem = f"the default of {default.name!r} uses {name!r}, which is not defined before this node"
        yield Finding("undefined", problem, name)
