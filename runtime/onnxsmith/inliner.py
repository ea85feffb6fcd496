"""Replace calls of functions by the functions' bodies."""

from onnxsmith._rewriting.inlining import inline_local_functions, inline_selected_functions

__all__ = ["inline_local_functions", "inline_selected_functions"]
