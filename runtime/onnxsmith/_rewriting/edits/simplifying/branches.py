"""Taking the branch that a known condition chooses."""

from __future__ import annotations

from onnxsmith._core.messages import copy_of
from onnxsmith._core.walk import defined_names, names_of
from onnxsmith._rewriting.renaming import Naming, Renamer
from onnxsmith_generated.messages import GraphProto, NodeProto


def branch_of(node: NodeProto, condition: object) -> GraphProto | None:
    """Return the graph that a node runs for this condition, if it fits the node."""
    name = "then_branch" if condition else "else_branch"
    graph = next((each.g for each in node.attribute if each.name == name and each.HasField("g")), None)
    return graph if graph and not graph.input and len(graph.output) == len(node.output) else None


def lifted(node: NodeProto, branch: GraphProto, value_name: Naming, node_name: Naming) -> GraphProto:
    """Return a copy of a branch that defines the node's outputs, and can stand in its place."""
    copy = copy_of(branch, GraphProto)
    computed = {name for inner in copy.node for name in inner.output}
    names: dict[str, str] = {}
    copied = []
    for result, output in zip(names_of(copy.output), node.output, strict=True):
        if output and result in computed and result not in names:
            names[result] = output
        elif output:
            copied.append((result, output))
    names |= {name: value_name(name) for name in sorted(defined_names(copy)) if name not in names}
    Renamer(dict(names), value_name, node_name).graph(copy)
    for result, output in copied:
        copy.node.add(op_type="Identity", input=[names.get(result, result)], output=[output])
    return copy
