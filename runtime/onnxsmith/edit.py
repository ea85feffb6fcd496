"""Everyday edits. Each changes a model or an open model in place, and leaves it as it was after an error."""

from onnxsmith._rewriting.edits.names import rename
from onnxsmith._rewriting.edits.outputs import add_outputs
from onnxsmith._rewriting.edits.pruning import prune
from onnxsmith._rewriting.edits.simplifying.simplify import simplify
from onnxsmith._rewriting.edits.sizes import set_dims
from onnxsmith._rewriting.edits.sorting import sort

__all__ = ["add_outputs", "prune", "rename", "set_dims", "simplify", "sort"]
