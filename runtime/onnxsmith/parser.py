"""Read ONNX's textual syntax. Each function raises `ParseError` with the line and column of a mistake."""

from onnxsmith._core.errors import ParseError
from onnxsmith._text.onnxtxt.reader import read
from onnxsmith_generated.messages import FunctionProto, GraphProto, ModelProto, NodeProto

__all__ = ["ParseError", "parse_function", "parse_graph", "parse_model", "parse_node"]


def parse_model(model_text: str) -> ModelProto:
    """Return the model written as an optional header, a graph and any functions."""
    return read(model_text, ModelProto())


def parse_graph(graph_text: str) -> GraphProto:
    """Return the graph written as `name (inputs) => (outputs) { nodes }`."""
    return read(graph_text, GraphProto())


def parse_function(function_text: str) -> FunctionProto:
    """Return the function written as an optional header, then `name <attributes> (inputs) => (outputs) { nodes }`."""
    return read(function_text, FunctionProto())


def parse_node(node_text: str) -> NodeProto:
    """Return the node written as `outputs = Operator <attributes> (inputs)`."""
    return read(node_text, NodeProto())
