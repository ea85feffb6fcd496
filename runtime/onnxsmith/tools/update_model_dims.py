"""Declares the sizes of a model's inputs and outputs. `edit.set_dims` also infers the shapes between them."""

from onnxsmith._rewriting.edits.declared_sizes import update_inputs_outputs_dims

__all__ = ["update_inputs_outputs_dims"]
