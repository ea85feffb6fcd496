"""The geometry of a window that slides over spatial axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from onnxsmith._inference.dims import Dim
from onnxsmith._inference.node import Node
from onnxsmith._inference.values import Shape

_SAME = ("SAME_UPPER", "SAME_LOWER")


class Window(NamedTuple):
    """A window along one axis."""

    span: Dim
    """From the kernel's first element to its last, dilation included."""
    stride: int
    before: int
    after: int

    def room(self, size: Dim) -> Dim:
        """How far the window can move along a padded axis; negative if it does not fit."""
        return size + (self.before + self.after) - self.span

    def positions(self, size: Dim) -> Dim:
        """How many times the whole window fits."""
        return self.room(size) // self.stride + 1

    def reach(self, positions: Dim) -> Dim:
        """The unpadded length that so many positions cover."""
        return (positions - 1) * self.stride + self.span - (self.before + self.after)


def windows(node: Node, kernel: Sequence[Dim]) -> list[Window]:
    """The node's window on each axis of `kernel`. With `auto_pad`, `pads` does not count."""
    count = len(kernel)
    for size in kernel:
        if isinstance(size, int) and size < 1:
            node.fail(f"the kernel {list(kernel)} must have positive sizes")
    strides, dilations = per_axis(node, "strides", count, 1), per_axis(node, "dilations", count, 1)
    pads = per_axis(node, "pads", 2 * count, 0)
    if node.attribute("auto_pad") in (*_SAME, "VALID"):
        pads = (0,) * 2 * count
    return [
        Window((size - 1) * dilations[axis] + 1, strides[axis], pads[axis], pads[count + axis])
        for axis, size in enumerate(kernel)
    ]


def pads_to_same(node: Node) -> bool:
    """Whether the node pads so that only the stride changes an axis's size."""
    return node.attribute("auto_pad") in _SAME


def per_axis(node: Node, name: str, count: int, least: int) -> tuple[int, ...]:
    """An attribute of `count` numbers, which are `least` by default and never lower."""
    values: tuple[int, ...] = node.attribute(name) or (least,) * count
    if len(values) != count or min(values, default=least) < least:
        node.fail(f"{name} is {list(values)}, but must be {count} numbers of at least {least}")
    return values


def split_image(node: Node, shape: Shape, channels_last: int) -> tuple[Dim, Dim, Shape]:
    """The batch size, the channels and the spatial sizes."""
    if not len(shape) >= 2:
        node.fail(f"the input's shape {list(shape)} lacks a batch or a channel axis")
    return (shape[0], shape[-1], shape[1:-1]) if channels_last else (shape[0], shape[1], shape[2:])


def join_image(batch: Dim, channels: Dim, sizes: Sequence[Dim], channels_last: int) -> Shape:
    """The reverse of `split_image`."""
    return (batch, *sizes, channels) if channels_last else (batch, channels, *sizes)
