"""Shrinks a model to its structure, for a test or a bug report."""

from onnxsmith._rewriting.dummy_weights import replace_initializer_by_constant_of_shape

__all__ = ["replace_initializer_by_constant_of_shape"]
