"""Shape rules of ai.onnx: pooling."""

from __future__ import annotations

from collections.abc import Callable

from onnxsmith._inference.dims import Dim, ceil_div, differ, minimum
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect
from onnxsmith._inference.rules._windows import Window, join_image, pads_to_same, split_image, windows
from onnxsmith._inference.values import TensorType, tensor


def pool(node: Node, channels_last: int = 0) -> list[TensorType]:
    """One value for each position of a window, and where it came from."""
    return _pooled(node, node.attribute("channels_last", channels_last), _positions)


def pool_with_overhang(node: Node) -> list[TensorType]:
    """`pool` in versions whose `ceil_mode` counts a window that starts past the input. Runtimes drop it."""

    def undisputed(node: Node, window: Window, size: Dim) -> Dim:
        kept = _positions(node, window, size)
        counted = ceil_div(window.room(size), window.stride) + 1
        disputed = node.attribute("ceil_mode") == 1 and not pads_to_same(node) and differ(kept, counted)
        return node.fresh() if disputed else kept

    return _pooled(node, 0, undisputed)


def max_unpool(node: Node) -> TensorType:
    """The input of the pooling that would give X."""
    kernel = node.attribute("kernel_shape")
    batch, channels, *sizes = shape = node.shape("X", len(kernel) + 2)
    expect(node, "I", *shape)
    slides = windows(node, kernel)
    if not node.has("output_shape"):
        return tensor((batch, channels, *map(node.size, map(Window.reach, slides, sizes))))
    expect(node, "output_shape", len(shape))
    return tensor(node.fresh_shape(len(shape)) if node.values("output_shape") is None else node.sizes("output_shape"))


def _pooled(node: Node, channels_last: int, positions: Callable[[Node, Window, Dim], Dim]) -> list[TensorType]:
    kernel = node.attribute("kernel_shape")
    node.require(bool(kernel), "kernel_shape is missing")
    batch, channels, sizes = split_image(node, node.shape(0, len(kernel) + 2), channels_last)
    pooled = [positions(node, slide, size) for slide, size in zip(windows(node, kernel), sizes, strict=True)]
    return [tensor(join_image(batch, channels, pooled, channels_last))] * 2


def _positions(node: Node, window: Window, size: Dim) -> Dim:
    if pads_to_same(node):
        return ceil_div(size, window.stride)
    room = window.room(size)
    if node.attribute("ceil_mode") == 1:
        # The last window may hang over the end, but not start in the padding there.
        return node.size(ceil_div(minimum(room + window.stride, size + window.before), window.stride))
    if isinstance(room, int) and room < 0:
        # Runtimes round towards zero, so a window that is a little too large still gives a value.
        return node.size(ceil_div(room, window.stride) + 1)
    return window.positions(size)
