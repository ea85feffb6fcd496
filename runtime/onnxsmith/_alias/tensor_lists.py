"""A model's tensors, as tools ask onnx for them in order to find or move its data files."""

from __future__ import annotations

from collections.abc import Iterator

from onnxsmith._core.tensor_search import find_tensors, in_attribute
from onnxsmith_generated.messages import ModelProto, TensorProto


def all_tensors(model: ModelProto) -> Iterator[TensorProto]:
    """Yield the initializers of all graphs, and then the tensors in attributes."""
    return (tensor for tensor, _ in sorted(find_tensors(model), key=lambda found: in_attribute(found[1])))


def initializer_tensors(model: ModelProto) -> Iterator[TensorProto]:
    """Yield the initializers of all graphs."""
    return (tensor for tensor, trail in find_tensors(model) if not in_attribute(trail))
