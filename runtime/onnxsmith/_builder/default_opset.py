"""The opset that a model gets when its maker names none."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress

from onnxsmith._core.errors import LimitError
from onnxsmith._core.opset_imports import DEFAULT_DOMAIN_ALIAS, imported_versions, short_domain
from onnxsmith._core.walk import all_nodes, nested_graphs
from onnxsmith._schemas.registry import find
from onnxsmith._schemas.schema import arity
from onnxsmith_generated.messages import FunctionProto, GraphProto, NodeProto
from onnxsmith_generated.versions import DEFAULT_OPSET, DOMAINS

_LATEST = DOMAINS[""].latest


def default_opset_for(graph: GraphProto, functions: Sequence[FunctionProto]) -> int:
    """Return the default opset, or the lowest later one that the graph or the functions need.

    Refuses graphs that nest past the limit.
    """
    of_functions = (imported_versions(function.opset_import).get("", 0) for function in functions)
    needed = max([DEFAULT_OPSET, *(version for version in of_functions if version <= _LATEST)])
    op_types = {node.op_type for body in (graph, *nested_graphs(graph)) for node in body.node}
    changing = {name for name in op_types if (newest := find(name, _LATEST, "")) and newest.since_version > needed}
    if not changing:
        return needed
    for node in all_nodes(graph):
        if node.op_type in changing and not short_domain(node.domain):
            needed = next((version for version in range(needed, _LATEST + 1) if _fits(node, version)), needed)
    if needed < _LATEST and (misfits := _misfits(graph, functions, needed, changing)):
        counts = {version: _misfits(graph, functions, version, changing) for version in range(needed + 1, _LATEST + 1)}
        # A mistake that no version cures is no reason to leave the default.
        return min([(misfits, needed), *((count, version) for version, count in counts.items())])[1]
    return needed


def _fits(node: NodeProto, version: int) -> bool:
    """Whether the operator exists in that opset, with the node's inputs, outputs and attributes."""
    schema = find(node.op_type, version, "")
    if schema is None:
        return False
    if len(node.input) > arity(schema.record.inputs)[1] or len(node.output) > arity(schema.record.outputs)[1]:
        return False
    choices = {attribute.name: attribute.choices for attribute in schema.record.attributes}
    for attribute in node.attribute[:]:
        if (allowed := choices.get(attribute.name)) is None:
            return False
        if allowed and attribute.s and attribute.s not in (str(choice).encode() for choice in allowed):
            return False
    return True


def _misfits(graph: GraphProto, functions: Sequence[FunctionProto], version: int, op_types: Collection[str]) -> int:
    """How many problems these operators have with the element types and shapes that reach them, in that opset."""
    from onnxsmith._inference.engine import Inference  # slow to import, and most graphs need none

    others = {name: domain.latest for name, domain in DOMAINS.items()}
    inference = Inference(others | {"": version, DEFAULT_DOMAIN_ALIAS: version}, functions)
    # Past a limit of inference, what it has found so far decides.
    with suppress(LimitError):
        inference.run_graph(graph)
    return sum(problem.place.op_type in op_types for problem in inference.problems)
