"""Shape rules of ai.onnx: indexing."""

from __future__ import annotations

from onnxsmith._inference.dims import (
    Dim,
    at_least,
)
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._axes import selection
from onnxsmith._inference.rules._checks import expect, expect_single, replaced, shape_of_rank
from onnxsmith._inference.values import NotKnown, Shape, TensorType, tensor
from onnxsmith_generated.dtypes import ELEMENT_TYPES

_NEGATIVE_CLASSES = 11


def gather(node: Node) -> TensorType:
    """Replaces one axis by the shape of the indices."""
    data, indices = node.tensors()
    axis = node.axis(node.attribute("axis"), data.rank)
    size = data.shape[axis]
    dims = replaced(data.shape, axis, *indices.shape)
    chosen = node.ints(1)
    if chosen is None or not isinstance(size, int):
        return data.with_shape(dims)
    for index in chosen:
        if not -size <= index < size:
            node.fail(f"index {index} is out of range for axis {axis} of size {size}")
    return selection(data, dims, {axis: [index % size for index in chosen]})


def gather_elements(node: Node) -> TensorType:
    """One element for each index."""
    return tensor(_element_operands(node)[1])


def scatter_elements(node: Node) -> TensorType:
    """The data, with one update for each index."""
    _check_reduction(node)
    data, indices = _element_operands(node)
    expect(node, "updates", *indices)
    return tensor(data)


def gather_nd(node: Node) -> TensorType:
    """One slice for each tuple of indices."""
    shape = _slices(node)
    if shape is None:
        raise NotKnown
    node.object_unless(node.shape("indices")[-1] != 0, "the last axis of indices is 0, so its tuples are empty")
    return tensor(shape)


def scatter_nd(node: Node) -> TensorType:
    """The data, with one slice updated for each tuple of indices."""
    _check_reduction(node)
    if node.tensor("indices").dims is not None and (updates := _slices(node)) is not None:
        expect(node, "updates", *updates)
    return tensor(node.shape("data"))


def one_hot(node: Node) -> TensorType:
    """The indices, with a new axis of classes."""
    expect_single(node, "depth")
    expect(node, "values", 2)
    shape = node.shape("indices")
    axis = node.axis(node.attribute("axis"), len(shape) + 1)
    if node.version < _NEGATIVE_CLASSES and min(node.ints("indices") or (0,)) < 0:
        node.fail(f"indices may be negative only from opset {_NEGATIVE_CLASSES}")
    depth = node.scalar("depth")
    return tensor((*shape[:axis], node.size(depth // 1 if isinstance(depth, float) else depth), *shape[axis:]))


def _check_reduction(node: Node) -> None:
    """Runtimes take any string for the reduction of the versions that have no mean."""
    choices = [choice for attribute in node.signature.record.attributes for choice in attribute.choices]
    if "mean" in choices:
        reduction, element = node.attribute("reduction"), ELEMENT_TYPES.get(node.tensor("data").dtype)
        node.require(reduction in choices, f"reduction is {reduction!r}, but must be one of {', '.join(choices)}")
        if reduction == "mean" and element and element.kind not in ("float", "int", "uint"):
            node.fail(f"there is no mean of {element.text}")


def _element_operands(node: Node) -> tuple[Shape, Shape]:
    """The shapes of data and indices. Either one gives the other's rank."""
    rank = len(node.shape("indices" if node.tensor("data").dims is None else "data"))
    data, indices = node.shape("data", rank), node.shape("indices", rank)
    axis = node.axis(node.attribute("axis"), rank)
    for other, (size, count) in enumerate(zip(data, indices, strict=True)):
        if other != axis and count != size and at_least(count, size + 1):
            node.fail(f"indices {list(indices)} are larger than data {list(data)} on axis {other}")
    for index in node.ints("indices") or ():
        _check_index(node, index, data[axis])
    return data, indices


def _slices(node: Node) -> Shape | None:
    """The shape of all slices that the indices pick; None if the length of a tuple is unknown."""
    data = shape_of_rank(node, "data", 1)
    *picks, depth = shape_of_rank(node, "indices", 1)
    shared = node.attribute("batch_dims", 0)
    node.require(0 <= shared <= min(len(data) - 1, len(picks)), f"batch_dims {shared} leaves no axis to index")
    if not isinstance(depth, int):
        return None
    if shared + depth > len(data):
        node.fail(f"tuples of {depth} indices are too long for data {list(data)}")
    for position, index in enumerate(node.ints("indices") or ()):
        _check_index(node, index, data[shared + position % depth])
    return (*picks, *data[shared + depth :])


def _check_index(node: Node, index: int, size: Dim) -> None:
    if isinstance(size, int) and not -size <= index < size:
        node.fail(f"index {index} is out of range for an axis of {size}")
