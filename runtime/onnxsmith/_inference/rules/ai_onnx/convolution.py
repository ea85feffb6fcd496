"""Shape rules of ai.onnx: convolution."""

from __future__ import annotations

from onnxsmith._inference.dims import Dim, at_least, ceil_div, minimum, product
from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.rules._checks import divide_evenly, expect, positive, shape_of_rank
from onnxsmith._inference.rules._windows import Window, join_image, pads_to_same, per_axis, split_image, windows
from onnxsmith._inference.values import Shape, TensorType, tensor


def conv(node: Node, weights: Key = "W", channels_last: int = 0) -> TensorType:
    """The first input convolved with the filters in `weights`."""
    return _convolved(node, *_operands(node, weights), node.attribute("channels_last", channels_last))


def nhwc_conv(node: Node) -> TensorType:
    """`conv` where the filters, too, have their channels last."""
    image, filters = _operands(node, "W")
    return _convolved(node, image, (filters[0], filters[-1], *filters[1:-1]), channels_last=1)


def deform_conv(node: Node) -> TensorType:
    """`conv`, with an offset and a weight for each sample that is taken."""
    result = conv(node)
    batch, _, *sizes = result.shape
    samples = positive(node, "offset_group") * product(node.shape("W", result.rank)[2:])
    expect(node, "offset", batch, samples * len(sizes), *sizes)
    expect(node, "mask", batch, samples, *sizes)
    return result


def conv_transpose(node: Node) -> TensorType:
    """The input of the convolution that would give X."""
    (batch, channels, *sizes), (inputs, per_group, *kernel) = _operands(node, "W")
    group = positive(node, "group")
    divide_evenly(node, node.unify(channels, inputs, "the channels of X and W"), group, "the number of channels")
    expect(node, "B", per_group * group)
    slides = windows(node, _kernel(node, tuple(kernel)))
    is_padded_once = not node.has("pads") or node.attribute("auto_pad") in ("NOTSET", "")
    node.object_unless(is_padded_once, "pads and auto_pad exclude each other")
    extras = per_axis(node, "output_padding", len(sizes), 0)
    wanted = node.attribute("output_shape")
    if wanted:
        # Some exporters put the batch and the channels in front.
        node.require(len(wanted) - len(sizes) in (0, 2), f"output_shape {list(wanted)} must have {len(sizes)} sizes")
        grown = list(wanted[-len(sizes) :])
    else:
        grown = [slide.reach(size) + extra for slide, size, extra in zip(slides, sizes, extras, strict=True)]
        if pads_to_same(node):
            grown = [minimum(full, size * slide.stride) for full, size, slide in zip(grown, sizes, slides, strict=True)]
    return tensor((batch, per_group * group, *map(node.size, grown)))


def col2im(node: Node) -> TensorType:
    """Blocks, one to a column, put back where a window took them."""
    for name in ("image_shape", "block_shape"):
        expect(node, name, None)
    batch, depth, blocks = node.shape("input", 3)
    sizes, block = node.sizes("image_shape"), node.sizes("block_shape")
    node.require(len(sizes) == len(block), f"image_shape has {len(sizes)} sizes, but block_shape has {len(block)}")
    positions = product(map(Window.positions, windows(node, block), sizes))
    node.unify(blocks, positions, "the number of columns and of blocks in the image")
    return tensor((batch, divide_evenly(node, depth, product(block), "the length of a column"), *sizes))


def _operands(node: Node, weights: Key) -> tuple[Shape, Shape]:
    """The shapes of the image and the filters. Either one gives the other's rank."""
    rank = len(shape_of_rank(node, weights if node.tensor(0).dims is None else 0, 3))
    return node.shape(0, rank), node.shape(weights, rank)


def _kernel(node: Node, stored: Shape) -> Shape:
    return node.unify_shapes(node.attribute("kernel_shape") or stored, stored, "kernel_shape and the filters' sizes")


def _convolved(node: Node, image: Shape, filters: Shape, channels_last: int) -> TensorType:
    batch, channels, sizes = split_image(node, image, channels_last)
    group = positive(node, "group")
    node.unify(channels, filters[1] * group, "the channels of the input and of the filters (times group)")
    divide_evenly(node, filters[0], group, "the number of filters")
    expect(node, "B", filters[0])
    slides = windows(node, _kernel(node, filters[2:]))
    shrunk = [_positions(node, slide, size) for slide, size in zip(slides, sizes, strict=True)]
    return tensor(join_image(batch, filters[0], shrunk, channels_last))


def _positions(node: Node, window: Window, size: Dim) -> Dim:
    if pads_to_same(node):
        return ceil_div(size, window.stride)
    room = window.room(size)
    if at_least(-1, room):
        node.fail(f"a kernel that spans {window.span} does not fit an axis of {size} and its padding")
    node.assume(room, 0)
    return window.positions(size)
