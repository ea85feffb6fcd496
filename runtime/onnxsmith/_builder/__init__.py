"""Build graphs node by node, each typed and checked as it is added."""

from onnxsmith._builder.draft import BuildError
from onnxsmith._builder.graph import GraphBuilder
from onnxsmith_generated.opsets.base import Value

__all__ = ["BuildError", "GraphBuilder", "Value"]
