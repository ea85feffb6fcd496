"""Short, lossy descriptions of messages. `onnxsmith.printer` writes text that can be read back."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

from onnxsmith._core.walk import attribute_graphs
from onnxsmith._core.walk import subgraphs as graphs_of
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import (
    AttributeProto,
    GraphProto,
    NodeProto,
    TensorProto,
    TensorShapeProto,
    TypeProto,
    ValueInfoProto,
)
from onnxsmith_generated.structure import LIST_TYPES, VALUE_FIELDS

_LONGEST_STRING = 64


def _string(data: bytes) -> str:
    text = data.decode(errors="ignore")
    if len(text) >= _LONGEST_STRING:
        text = f"{text[:_LONGEST_STRING]}...<+len={len(text) - _LONGEST_STRING}>"
    return repr(text)


def _tensor(tensor: TensorProto) -> str:
    if tensor.dims or tensor.data_type not in ELEMENT_TYPES:
        return "<Tensor>"
    return f"<Scalar Tensor {getattr(tensor, ELEMENT_TYPES[tensor.data_type].field)[:]}>"


_FORMATS: dict[int, Any] = {
    AttributeProto.FLOAT: "{:.15g}".format,
    AttributeProto.INT: str,
    AttributeProto.STRING: _string,
    AttributeProto.TENSOR: _tensor,
    AttributeProto.SPARSE_TENSOR: lambda _: "<Sparse Tensor>",
    AttributeProto.GRAPH: "<graph {.name}>".format,
    AttributeProto.TYPE_PROTO: "<Type Proto {}>".format,
}


def _attribute_value(attribute: Any) -> str:
    for single, plural in LIST_TYPES.items():
        if attribute.HasField(VALUE_FIELDS[single]):
            return str(_FORMATS[single](getattr(attribute, VALUE_FIELDS[single])))
        if values := getattr(attribute, VALUE_FIELDS[plural]):
            if single in (AttributeProto.TENSOR, AttributeProto.SPARSE_TENSOR):
                return "[<Tensor>, ...]" if single == AttributeProto.TENSOR else "[<Sparse Tensor>, ...]"
            items = ", ".join(map(_FORMATS[single], values))
            return f"[ {items} ]" if single in (AttributeProto.GRAPH, AttributeProto.TYPE_PROTO) else f"[{items}]"
    return "<Unknown>"


def printable_attribute(attr: AttributeProto, subgraphs: bool = False) -> str | tuple[str, list[GraphProto]]:
    """Describe an attribute. With `subgraphs`, also return the graphs that it holds."""
    text = f"{attr.name} = {_attribute_value(attr)}"
    return (text, list(attribute_graphs(attr))) if subgraphs else text


def printable_dim(dim: TensorShapeProto.Dimension) -> str:
    """Describe a dimension: its size, its name, or "?"."""
    field = dim.WhichOneof("value")
    return str(getattr(dim, field)) if field else "?"


def _shaped(elem_type: int, dims: Iterable[str]) -> str:
    return f"{TensorProto.DataType.Name(elem_type)}, {'x'.join(dims) or 'scalar'}"


def printable_type(t: TypeProto) -> str:
    """Describe a tensor type, as in "FLOAT, Nx3"."""
    kind = t.WhichOneof("value")
    if kind != "tensor_type":
        return f"Unknown type {kind}" if kind else ""
    if not t.tensor_type.HasField("shape"):
        return TensorProto.DataType.Name(t.tensor_type.elem_type)
    return _shaped(t.tensor_type.elem_type, map(printable_dim, t.tensor_type.shape.dim))


def printable_value_info(v: ValueInfoProto) -> str:
    """Describe a declared value, as in "%x[FLOAT, Nx3]"."""
    return f"%{v.name}[{printable_type(v.type)}]"


def printable_tensor_proto(t: TensorProto) -> str:
    """Describe a tensor without its values, as in "%w[FLOAT, 3x3]"."""
    return f"%{t.name}[{_shaped(t.data_type, map(str, t.dims))}]"


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"%{name}" for name in names)


def printable_node(node: NodeProto, prefix: str = "", subgraphs: bool = False) -> str | tuple[str, list[GraphProto]]:
    """Describe a node on one line. With `subgraphs`, also return the graphs that it holds."""
    assigned = f"{_names(node.output)} = " if node.output else ""
    attributes = ", ".join(sorted(str(printable_attribute(attribute)) for attribute in node.attribute))
    text = f"{prefix}{assigned}{node.op_type}{attributes and f'[{attributes}]'}({_names(node.input)})"
    return (text, graphs_of(node)) if subgraphs else text


def printable_graph(graph: GraphProto, prefix: str = "") -> str:
    """Describe a graph, and after it each of its subgraphs. Deprecated: use `onnxsmith.printer.to_text`."""
    warnings.warn("printable_graph is deprecated; use printer.to_text", DeprecationWarning, stacklevel=2)
    return _graph(graph, prefix)


def _graph(graph: GraphProto, prefix: str) -> str:
    def block(lines: list[str]) -> str:
        return "(\n" + "".join(f"{prefix}  {line}\n" for line in lines) + f"{prefix})" if lines else "( )"

    head = [f"{prefix}graph", graph.name]
    if graph.input:
        inputs = {value.name for value in graph.input}
        stored = {tensor.name for tensor in graph.initializer}
        head.append(block([printable_value_info(value) for value in graph.input if value.name not in stored]))
        if defaulted := [printable_value_info(value) for value in graph.input if value.name in stored]:
            head += "optional inputs with matching initializers", block(defaulted)
        if constants := [printable_tensor_proto(tensor) for tensor in graph.initializer if tensor.name not in inputs]:
            head += "initializers", block(constants)
    lines = [" ".join([*head, "{"])]
    lines += (str(printable_node(node, f"{prefix}  ")) for node in graph.node)
    lines += f"{prefix}  return {_names(value.name for value in graph.output)}".rstrip(" "), f"{prefix}}}"
    lines += (f"\n{_graph(inner, '')}" for node in graph.node for inner in graphs_of(node))
    return "\n".join(lines)
