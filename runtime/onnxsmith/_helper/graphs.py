"""Making nodes, graphs and functions."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from onnxsmith._core.messages import append_copies, copy_into, require
from onnxsmith._core.walk import attribute_graphs, refuse_too_deep
from onnxsmith._helper.attributes import set_value
from onnxsmith_generated.messages import (
    AttributeProto,
    FunctionProto,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
    TrainingInfoProto,
    ValueInfoProto,
)

AssignmentBindingType = list[tuple[str, str]]


def make_node(
    op_type: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    name: str | None = None,
    doc_string: str | None = None,
    domain: str | None = None,
    overload: str | None = None,
    **kwargs: Any,
) -> NodeProto:
    """Make a node. Further keyword arguments become its attributes, sorted by name, unless they are None."""
    # The constructor skips None, but takes time over each keyword, and most nodes have none of these.
    is_plain = domain is None and overload is None and not doc_string
    node = NodeProto() if is_plain else NodeProto(domain=domain, overload=overload, doc_string=doc_string or None)
    node.op_type = op_type
    try:
        node.input.extend(inputs)
        node.output.extend(outputs)
    except TypeError:
        raise TypeError(
            f'the inputs and outputs of a {op_type} node are lists of names, with "" for one that is left out, '
            f"not {reprlib.repr(inputs)} and {reprlib.repr(outputs)}"
        ) from None
    if name:
        node.name = name
    if kwargs:
        add = node.attribute.add
        for key in sorted(kwargs):
            if (value := kwargs[key]) is not None:
                set_value(add(name=key), value)
    return node


def _copy_nodes(body: GraphProto | FunctionProto, nodes: Iterable[NodeProto]) -> None:
    listed = list(nodes)
    try:
        refuse_too_deep(listed)
    except AttributeError:
        for node in listed:
            require(node, NodeProto)
        raise
    append_copies(body.node, listed)


def make_graph(
    nodes: Sequence[NodeProto],
    name: str,
    inputs: Sequence[ValueInfoProto],
    outputs: Sequence[ValueInfoProto],
    initializer: Sequence[TensorProto] | None = None,
    doc_string: str | None = None,
    value_info: Sequence[ValueInfoProto] | None = None,
    sparse_initializer: Sequence[SparseTensorProto] | None = None,
) -> GraphProto:
    """Make a graph from copies of its parts."""
    graph = GraphProto(name=name, doc_string=doc_string or None)
    _copy_nodes(graph, nodes)
    append_copies(graph.input, inputs)
    append_copies(graph.output, outputs)
    append_copies(graph.initializer, initializer)
    append_copies(graph.value_info, value_info)
    append_copies(graph.sparse_initializer, sparse_initializer)
    return graph


def make_function(
    domain: str,
    fname: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    nodes: Sequence[NodeProto],
    opset_imports: Sequence[OperatorSetIdProto],
    attributes: Sequence[str] | None = None,
    attribute_protos: Sequence[AttributeProto] | None = None,
    doc_string: str | None = None,
    overload: str | None = None,
    value_info: Sequence[ValueInfoProto] | None = None,
) -> FunctionProto:
    """Make a function. `attributes` names those without a default, `attribute_protos` gives those with one."""
    function = FunctionProto(
        domain=domain,
        name=fname,
        input=inputs,
        output=outputs,
        attribute=attributes,
        doc_string=doc_string or None,
        overload=overload,
    )
    _copy_nodes(function, nodes)
    append_copies(function.opset_import, opset_imports)
    refuse_too_deep(
        node for default in attribute_protos or () for graph in attribute_graphs(default) for node in graph.node
    )
    append_copies(function.attribute_proto, attribute_protos)
    append_copies(function.value_info, value_info)
    return function


def make_training_info(
    algorithm: GraphProto,
    algorithm_bindings: AssignmentBindingType,
    initialization: GraphProto | None,
    initialization_bindings: AssignmentBindingType | None,
) -> TrainingInfoProto:
    """Make training info. A binding pairs an initializer with the graph output that is assigned to it."""
    training = TrainingInfoProto()
    for target, graph in (training.algorithm, algorithm), (training.initialization, initialization):
        if graph is not None:
            refuse_too_deep(graph.node)
            copy_into(target, graph)
    for key, value in algorithm_bindings:
        training.update_binding.add(key=key, value=value)
    for key, value in initialization_bindings or ():
        training.initialization_binding.add(key=key, value=value)
    return training


def set_metadata_props(
    proto: ModelProto | GraphProto | FunctionProto | NodeProto | TensorProto | ValueInfoProto,
    dict_value: Mapping[str, str],
) -> None:
    """Replace all the metadata of a message. If an entry is not text, the old metadata stays."""
    entries = proto.metadata_props
    old = len(entries)
    try:
        for key, value in dict_value.items():
            entry = entries.add()
            entry.key, entry.value = key, value
    except (TypeError, ValueError):
        del entries[old:]
        raise
    del entries[:old]


def set_model_props(model: ModelProto, dict_value: Mapping[str, str]) -> None:
    """Replace all the metadata of a model."""
    set_metadata_props(model, dict_value)


@cache
def _documented_fields(descriptor: Descriptor) -> list[str]:
    """The fields of a message that hold messages with a doc string."""
    return [field.name for field in descriptor.fields if field.message_type and _can_hold_docs(field.message_type, ())]


def _can_hold_docs(descriptor: Descriptor, within: tuple[Descriptor, ...]) -> bool:
    return "doc_string" in descriptor.fields_by_name or any(
        _can_hold_docs(field.message_type, (*within, descriptor))
        for field in descriptor.fields
        if field.message_type and field.message_type not in within
    )


def strip_doc_string(proto: Message) -> None:
    """Remove the doc string of a message and of every message in it."""
    require(proto, Message)
    pending: list[Any] = [proto]
    while pending:
        message = pending.pop()
        if getattr(message, "doc_string", None) is not None:
            message.ClearField("doc_string")
        for field in _documented_fields(message.DESCRIPTOR):
            value = getattr(message, field)
            if not isinstance(value, Message):
                pending += value[:]
            elif message.HasField(field):
                pending.append(value)
