"""Shape rules of ai.onnx: slicing."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from onnxsmith._inference.contents import small_shape
from onnxsmith._inference.dims import (
    Dim,
    Expr,
    at_least,
    ceil_div,
    differ,
    maximum,
    minimum,
    simpler,
    total,
)
from onnxsmith._inference.encoding import INT64_MAX
from onnxsmith._inference.facts import tidied_size
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._axes import elements_for_axes, input_shape, selection, with_axes
from onnxsmith._inference.rules._checks import expect, expect_single, replaced, shape_of_rank
from onnxsmith._inference.values import Contents, Element, NotKnown, Quotient, Shape, TensorType, tensor

_INT32_MAX = 2**31 - 1


def slice_(node: Node) -> TensorType:
    """Takes every `step`th element from `start` up to `end` on some axes."""
    data = node.tensor("data")
    lists = {key: node.values(key) for key in ("starts", "ends", "axes", "steps") if node.has(key)}
    lengths = {len(values) for values in lists.values() if values is not None}
    if len(lengths) >= 2:
        node.fail(f"{', '.join(lists)} must have one length, not {sorted(lengths)}")
    count = max(lengths, default=0)
    axes = node.ints("axes") if "axes" in lists else range(count)
    if axes is None or not lengths:
        return data.with_shape(node.fresh_shape(data.rank))
    starts, ends, steps = (lists.get(key, (1,) * count) or (None,) * count for key in ("starts", "ends", "steps"))
    node.require(0 not in steps, "a step is 0")
    dims = list(data.shape)
    positions = {}
    for axis, start, end, step in zip(node.axes(axes, data.rank), starts, ends, steps, strict=True):
        first, length = _span(node, dims[axis], start, end, step)
        dims[axis] = node.fresh() if length is None else length
        if isinstance(first, int) and isinstance(length, int) and isinstance(step, int):
            positions[axis] = range(first, first + length * step, step)
    return selection(data, tuple(dims), positions) if len(positions) == count else data.with_shape(dims)


def _span(node: Node, size: Dim, start: Element, end: Element, step: Element) -> tuple[Dim | None, Dim | None]:
    """The first position and the number of elements of a slice."""
    if not (isinstance(start, int | Expr) and isinstance(end, int | Expr) and isinstance(step, int)):
        return None, None
    if step < 0 and isinstance(end, int) and end >= _INT32_MAX:
        return None, None  # empty by the specification, but onnxruntime runs to the front
    if isinstance(size, Expr) and size.atom is None:
        node.assume(size, 0)  # an axis of 2*N - 1 shows that N - 1 is not negative
    low, high = (0, size) if step > 0 else (-1, size - 1)
    first, last = _position(node, start, size, 0, high), _position(node, end, size, low, high)
    distance = last - first if step > 0 else first - last
    # A size is never negative, though its expression may not show it.
    ordered = distance == size or (step > 0 and (first == 0 or last == size))
    length = ceil_div(distance if ordered else maximum(distance, 0), abs(step))
    return first, length if isinstance(start, int) and isinstance(end, int) else tidied_size(length)


def _is_far(index: int) -> bool:
    """Whether a bound is an extreme of int32 or int64, which exporters write for "to the end"."""
    return abs(index) in (_INT32_MAX, _INT32_MAX + 1) or abs(index) >= 2**62


def _position(node: Node, index: Dim, size: Dim, low: int, high: Dim) -> Dim:
    """`index` counted from the front and clamped."""
    if isinstance(index, int) and isinstance(size, Expr) and _is_far(index):
        if index > 0:
            return high
        return low if low < 0 or high == size else minimum(low, high)
    if index == 0 and high == size:
        return 0
    if index == size or node.facts.at_least(index, 0):
        return minimum(index, high)
    if not node.facts.at_least(-1, index):
        is_negative = minimum(1, maximum(0, -index))
        return minimum(maximum(index + is_negative * size, low), high)
    position = maximum(index + size, low)
    return position if low < 0 or high == size else minimum(position, high)


def concat(node: Node, start: int = 0, step: int = 1) -> TensorType:
    """Joins tensors along one axis: every `step`th input from `start` on."""
    parts = node.tensors(start)[::step]
    shapes = [part.dims for part in parts if part.dims is not None]
    if not shapes:
        raise NotKnown
    axis = node.axis(node.attribute("axis", 1), len(shapes[0]))
    others = replaced(shapes[0], axis)
    for shape in shapes[1:]:
        rest = replaced(shape, axis)
        if rest != others or len(shape) != len(shapes[0]):
            if len(shape) != len(shapes[0]) or any(map(differ, others, rest)):
                node.fail(f"shapes {list(shapes[0])} and {list(shape)} may differ only on axis {axis}")
            others = tuple(map(simpler, others, rest))
    length = total(shape[axis] for shape in shapes) if len(shapes) == len(parts) else node.fresh()
    dims = (*others[:axis], length, *others[axis:])
    return TensorType(parts[0].dtype, dims, _joined(parts, dims, axis))


def _joined(parts: Sequence[TensorType], dims: Shape, axis: int) -> Contents | None:
    if (sizes := small_shape(dims)) is None or all(part.contents is None for part in parts):
        return None
    if any(part.dtype != parts[0].dtype for part in parts):
        return None
    rows, inner = math.prod(sizes[:axis]), math.prod(sizes[axis + 1 :])
    elements: list[Element | Quotient] = []
    for row, part in itertools.product(range(rows), parts):
        width = part.shape[axis] * inner
        if not isinstance(width, int):
            return None
        elements += part.contents[row * width : (row + 1) * width] if part.contents else [None] * width
    return tuple(elements)


def split(node: Node) -> list[TensorType]:
    """Cuts one axis into the lengths given, or into equal parts."""
    data = node.tensor(0)
    count = node.output_count
    given = node.has("split")
    if node.has("num_outputs"):
        node.require(not given, "split and num_outputs exclude each other")
        node.unify(node.attribute("num_outputs"), count, "num_outputs and the number of outputs")
    else:
        node.require(given or "num_outputs" not in node.signature.kinds, "split or num_outputs must be given")
    axis = node.axis(node.attribute("axis", 0), data.rank)
    size = data.shape[axis]
    if given and node.values("split") != ():
        lengths = node.fresh_shape(count) if node.values("split") is None else node.sizes("split")
        node.unify(len(lengths), count, "the length of split and the number of outputs")
        node.unify(total(lengths), size, f"the sum of split and the size of axis {axis}")
    elif node.has("num_outputs"):
        most = ceil_div(size, count)
        last = size - most * (count - 1)
        # The standard's own function bodies have such a split, in a branch that is then not taken.
        lengths = (most,) * (count - 1) + (node.fresh() if at_least(-1, last) else last,)
    else:
        node.require(not differ(size % count, 0), f"size {size} of axis {axis} does not split into {count} equal parts")
        lengths = (size // count,) * count
    parts = [data.with_shape(replaced(data.shape, axis, length)) for length in lengths]
    if data.contents is None:
        return parts
    numbers = [length for length in lengths if isinstance(length, int)]
    if len(numbers) != count:
        return parts
    edges = itertools.pairwise(itertools.accumulate(numbers, initial=0))
    return [selection(data, part.shape, {axis: range(*edge)}) for part, edge in zip(parts, edges, strict=True)]


def reverse_sequence(node: Node) -> TensorType:
    """A batch of sequences, each reversed up to its own length."""
    axes = node.attribute("batch_axis"), node.attribute("time_axis")
    node.require(sorted(axes) == [0, 1], f"batch_axis and time_axis are {list(axes)}, but must be 0 and 1 in any order")
    shape = shape_of_rank(node, "input", 2)
    expect(node, "sequence_lens", shape[axes[0]])
    return tensor(shape)


def pad(node: Node, key: str = "pads") -> TensorType:
    """An input grown, or cropped, at both ends of its axes by the amounts in `key`."""
    expect_single(node, "constant_value")
    shape = input_shape(node, key, 2)
    listed = node.ints("axes") if node.has("axes") else range(len(shape))
    if listed is None:
        return tensor(node.fresh_shape(len(shape)))
    axes = node.axes(listed, len(shape))
    amounts = elements_for_axes(node, key, 2 * len(axes))
    for before, after in zip(amounts, amounts[len(axes) :], strict=False):
        if isinstance(before, int) and isinstance(after, int) and before + after > INT64_MAX:
            node.fail(f"padding by {before} and {after} overflows int64")
    padded = [
        node.size(shape[axis] + before + after if isinstance(before, Dim) and isinstance(after, Dim) else None)
        for axis, before, after in zip(axes, amounts, amounts[len(axes) :], strict=False)
    ]
    return with_axes(shape, axes, padded)


def center_crop_pad(node: Node) -> TensorType:
    """An input brought to given sizes, on all axes or on some."""
    shape = input_shape(node, "shape", 1)
    axes = node.axes(node.attribute("axes") or range(len(shape)), len(shape))
    return with_axes(shape, axes, [node.size(size) for size in elements_for_axes(node, "shape", len(axes))])


def compress(node: Node) -> TensorType:
    """The slices along an axis, or else the elements, for which a condition holds."""
    expect(node, "condition", None)
    if not node.has("axis"):
        return tensor((node.fresh(),))
    shape = node.shape("input")
    return tensor(replaced(shape, node.axis(node.attribute("axis"), len(shape)), node.fresh()))
