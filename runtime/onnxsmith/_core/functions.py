"""A model's local functions, and who calls them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

from onnxsmith._core.messages import copy_into
from onnxsmith._core.walk import Body, all_nodes, attribute_graphs, refuse_too_deep
from onnxsmith_generated.messages import AttributeProto, FunctionProto, GraphProto, NodeProto

FunctionKey = tuple[str, str, str]


def function_key(function: FunctionProto) -> FunctionKey:
    """Return what identifies a function."""
    return function.domain, function.name, function.overload


def call_key(node: NodeProto) -> FunctionKey:
    """Return the key of the function that a node would call."""
    return node.domain, node.op_type, node.overload


def called_functions(functions: Sequence[FunctionProto], callers: Iterable[Body]) -> list[FunctionProto]:
    """Return those of `functions` that the graphs or functions in `callers` call, directly or not."""
    uncalled = {function_key(function): function for function in functions}
    pending = list(callers)
    while pending and uncalled:
        for node in all_nodes(pending.pop()):
            if (function := uncalled.pop(call_key(node), None)) is not None:
                pending += [function, *default_graphs([function])]
    return [function for function in functions if function_key(function) not in uncalled]


def bind_references(
    node: NodeProto, arguments: Mapping[str, AttributeProto], before_copy: Callable[[AttributeProto], object]
) -> bool:
    """Replace a node's references by the call's attributes, and drop those left out. Tells if that brought a graph.

    A graph that each function passes on twice doubles with each call, so `before_copy` gets the chance to refuse.
    """
    brought = False
    for position, attribute in reversed(list(enumerate(node.attribute[:]))):
        if reference := attribute.ref_attr_name:
            if (argument := arguments.get(reference)) is None:
                del node.attribute[position]
                continue
            before_copy(argument)
            brought |= bool(attribute_graphs(argument))
            name = attribute.name
            copy_into(attribute, argument)
            attribute.name = name
    return brought


def default_graphs(functions: Iterable[FunctionProto]) -> list[GraphProto]:
    """Return the graphs that are default values of these functions' attributes."""
    defaults = (attribute for function in functions for attribute in function.attribute_proto[:])
    return [graph for attribute in defaults for graph in attribute_graphs(attribute)]


def refuse_deep_functions(functions: Sequence[FunctionProto]) -> None:
    """Raise LimitError if graphs nest past the limit in one of these functions."""
    bodies: list[Body] = [*functions, *default_graphs(functions)]
    refuse_too_deep(chain.from_iterable(body.node[:] for body in bodies))
