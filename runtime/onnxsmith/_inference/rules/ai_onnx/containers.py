"""Shape rules of ai.onnx: containers."""

from __future__ import annotations

from functools import reduce

from onnxsmith._inference.dims import Dim, at_least, ceil_div, total
from onnxsmith._inference.merging import common_type, core_tensor, without_contents
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect_single, positive_input, replaced, shape_of_rank
from onnxsmith._inference.values import VARIES, OptionalType, SequenceType, TensorType, ValueType, tensor
from onnxsmith_generated.dtypes import ELEMENT_TYPES
from onnxsmith_generated.messages import TensorProto


def sequence_empty(node: Node) -> SequenceType:
    """A sequence for tensors of any shape."""
    dtype = node.attribute("dtype", TensorProto.FLOAT)
    node.require(dtype in ELEMENT_TYPES, f"{dtype} is not an element type")
    return SequenceType(tensor(None, dtype), 0)


def sequence_construct(node: Node) -> SequenceType:
    """A sequence of the inputs."""
    return SequenceType(reduce(common_type, map(without_contents, node.tensors())), len(node.inputs))


def sequence_insert(node: Node) -> ValueType | None:
    """A sequence with one more tensor."""
    expect_single(node, "position")
    added = SequenceType(without_contents(node.tensor("tensor")), 1)
    sequence = node.input("input_sequence")
    joined = common_type(sequence if isinstance(sequence, SequenceType) else None, added)
    return _with_length(joined, _length(node, 1))


def sequence_erase(node: Node) -> ValueType | None:
    """A sequence with one tensor fewer."""
    expect_single(node, "position")
    return _with_length(node.input("input_sequence"), _length(node, -1))


def sequence_at(node: Node) -> ValueType | None:
    """One tensor of a sequence."""
    expect_single(node, "position")
    return node.item("input_sequence")


def sequence_length(node: Node) -> TensorType:
    """The number of tensors."""
    return TensorType(TensorProto.INT64, (), (_length(node),))


def split_to_sequence(node: Node) -> SequenceType:
    """The parts of a tensor along one axis."""
    whole = node.tensor("input")
    if whole.dims is None:
        return SequenceType(whole.with_shape(None))
    axis = node.axis(node.attribute("axis"), whole.rank)
    part = (_part_size(node, whole.shape[axis]),) if node.has("split") else (1,) * bool(node.attribute("keepdims"))
    return SequenceType(whole.with_shape(replaced(whole.shape, axis, *part)), _part_count(node, whole.shape[axis]))


def concat_from_sequence(node: Node) -> ValueType | None:
    """A sequence's tensors joined along an old axis or a new one."""
    item = node.item("input_sequence")
    if not isinstance(item, TensorType) or item.dims is None:
        return item
    stacked = bool(node.attribute("new_axis"))
    axis = node.axis(node.attribute("axis"), item.rank + stacked)
    count, each = _length(node), 1 if stacked else item.shape[axis]
    shared = core_tensor(node.input("input_sequence"))
    is_even = stacked or (shared is not None and shared.shape[axis] is not VARIES)
    size = count * each if count is not None and is_even else node.fresh()
    return item.with_shape((*item.shape[:axis], size, *item.shape[axis + (not stacked) :]))


def optional(node: Node) -> OptionalType:
    """An optional that holds the input, or an empty one of a stated type."""
    node.require(node.has("input") or node.has("type"), "either the input or the attribute type must be given")
    return OptionalType(without_contents(node.input("input")) if node.has("input") else node.attribute("type"))


def optional_get_element(node: Node) -> ValueType | None:
    """What an optional holds. Any other value passes through."""
    value = node.input("input")
    return value.element if isinstance(value, OptionalType) else value


def _length(node: Node, change: int = 0) -> Dim | None:
    """The length of the input sequence, with `change` added."""
    sequence = node.input("input_sequence")
    return sequence.length + change if isinstance(sequence, SequenceType) and sequence.length is not None else None


def _with_length(sequence: ValueType | None, length: Dim | None) -> ValueType | None:
    return SequenceType(sequence.element, length) if isinstance(sequence, SequenceType) else sequence


def _part_count(node: Node, size: Dim) -> Dim | None:
    """Into how many parts an axis is split."""
    if not node.has("split"):
        return size
    if lengths := node.tensor("split").dims:
        return lengths[0]
    chunk = node.scalar("split")
    return ceil_div(size, chunk) if lengths == () and isinstance(chunk, Dim) else None


def _part_size(node: Node, size: Dim) -> Dim:
    """The size that all parts of an axis have, or `VARIES`."""
    lengths = node.values("split")
    if lengths is None or None in lengths:
        return VARIES
    if not shape_of_rank(node, "split", 0, 1):
        chunk = positive_input(node, "split")
        if size % chunk == 0:
            return chunk
        return size if at_least(chunk, size) else VARIES
    sizes = node.sizes("split")
    node.unify(total(sizes), size, "the sum of split and the size of the axis")
    return sizes[0] if len(set(sizes)) == 1 else VARIES
