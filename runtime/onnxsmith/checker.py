"""Finds what is wrong with a model or a part of one, and says where."""

import sys

from onnxsmith._checker.api import (
    DEFAULT_CONTEXT,
    LEXICAL_SCOPE_CONTEXT,
    MAXIMUM_PROTOBUF,
    CheckerContext,
    LexicalScopeContext,
    check_attribute,
    check_function,
    check_graph,
    check_model,
    check_model_path,
    check_node,
    check_sparse_tensor,
    check_tensor,
    check_value_info,
    find_problems,
    find_warnings,
)
from onnxsmith._checker.problems import Problem
from onnxsmith._core.errors import ValidationError
from onnxsmith._inference.problems import Place
from onnxsmith_generated.messages import IR_VERSION as IR_VERSION

__all__ = [
    "DEFAULT_CONTEXT",
    "LEXICAL_SCOPE_CONTEXT",
    "MAXIMUM_PROTOBUF",
    "CheckerContext",
    "LexicalScopeContext",
    "Place",
    "Problem",
    "ValidationError",
    "check_attribute",
    "check_function",
    "check_graph",
    "check_model",
    "check_model_path",
    "check_node",
    "check_sparse_tensor",
    "check_tensor",
    "check_value_info",
    "find_problems",
    "find_warnings",
]


C = sys.modules[__name__]
"""onnx keeps the context classes in its native module, which has this name."""
