"""Builds a model of any size whose large weights stay in arrays until it is saved."""

from onnxsmith._builder.container import ModelContainer, make_large_model, make_large_tensor_proto

__all__ = ["ModelContainer", "make_large_model", "make_large_tensor_proto"]
