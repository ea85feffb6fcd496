"""Rearranging, sampling and decoding images."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import divide_evenly, expect, expect_single, positive, shape_of_rank
from onnxsmith._inference.values import TensorType, tensor


def depth_to_space(node: Node) -> TensorType:
    """Channels spread out into square blocks."""
    batch, channels, height, width = node.shape("input", 4)
    block = positive(node, "blocksize")
    channels = divide_evenly(node, channels, block * block, "the number of channels")
    return tensor((batch, channels, height * block, width * block))


def space_to_depth(node: Node) -> TensorType:
    """Square blocks stacked as channels."""
    batch, channels, height, width = node.shape("input", 4)
    block = positive(node, "blocksize")
    height, width = divide_evenly(node, height, block, "the height"), divide_evenly(node, width, block, "the width")
    return tensor((batch, channels * block * block, height, width))


def sample_grid(node: Node) -> TensorType:
    """An image's channels at each point of a grid."""
    rank = len(shape_of_rank(node, 1 if node.tensor(0).dims is None else 0, 3))
    batch, channels, *_ = node.shape(0, rank)
    grids, *sizes, coordinates = node.shape(1, rank)
    node.unify(coordinates, rank - 2, "the coordinates of a grid point and the spatial axes")
    return node.tensor(0).with_shape((node.unify(batch, grids, "the batch sizes of X and the grid"), channels, *sizes))


def affine_grid(node: Node) -> TensorType:
    """The coordinates of each point of a flat or solid image."""
    expect(node, "size", None)
    batch, axes, _ = node.shape("theta", 3)
    size = node.fresh_shape(axes + 2) if node.values("size") is None and isinstance(axes, int) else node.sizes("size")
    node.require(len(size) in (4, 5), f"size has {len(size)} elements, but must have 4 or 5")
    expect(node, "theta", None, len(size) - 2, len(size) - 1)
    return tensor((node.unify(batch, size[0], "the batch sizes of theta and size"), *size[2:], len(size) - 2))


def decode_image(node: Node) -> TensorType:
    """Pixels, with their channels last."""
    expect(node, "encoded_stream", None)
    return tensor((node.fresh(), node.fresh(), 1 if node.attribute("pixel_format") == "Grayscale" else 3))


def suppress_boxes(node: Node) -> TensorType:
    """The batch, class and box index of each box that is kept."""
    batch, boxes, _ = node.shape("boxes", 3)
    expect(node, "boxes", None, None, 4)
    expect(node, "scores", batch, None, boxes)
    expect_single(node, "max_output_boxes_per_class", "iou_threshold", "score_threshold")
    return tensor((node.fresh(), 3))
