"""Shape rules of ai.onnx: quantization."""

from __future__ import annotations

from math import prod

from onnxsmith._core.type_text import dtype_text
from onnxsmith._inference.dims import Dim, ceil_div, differ, product
from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import expect, positive, replaced
from onnxsmith._inference.values import TensorType, tensor
from onnxsmith_generated.dtypes import BLOCK_FORMATS, ELEMENT_TYPES
from onnxsmith_generated.messages import TensorProto


def quantize_linear(node: Node) -> TensorType:
    """The input in the type of the zero point, else of `output_dtype`, else in uint8."""
    wanted, offset = node.attribute("output_dtype"), node.tensor(2).dtype
    if wanted and offset and wanted != offset:
        node.fail(f"output_dtype is {dtype_text(wanted)}, but the zero point is {dtype_text(offset)}")
    if wanted or not node.has(2):
        node.set_dtype(wanted or TensorProto.UINT8)
    return _scaled(node)


def dequantize_linear(node: Node) -> TensorType:
    """The input in the type `output_dtype`, else in the scale's."""
    if dtype := node.attribute("output_dtype") or node.tensor(1).dtype:
        node.set_dtype(dtype)
    return _scaled(node)


def dequantize_packed(node: Node) -> TensorType:
    """The tensor that a run of bytes encodes."""
    node.set_dtype(node.attribute("output_dtype"))
    expect(node, "x", None)
    node.require(bool(shape := node.attribute("shape")), "shape may not be empty")
    result, name = tensor(node.sizes("shape")), node.attribute("format")
    node.require(name in BLOCK_FORMATS, f"the format {name!r} is not known")
    elements, size = BLOCK_FORMATS[name]
    node.require(shape[-1] % elements == 0, f"the last size is {shape[-1]}, but a block of {name} holds {elements}")
    node.require(prod(shape) < 2**63, f"the elements of {list(shape)} are too many for int64")
    expect(node, "x", prod(shape) // elements * size)
    return result


def pack(node: Node) -> TensorType:
    """Codes along one axis packed into words."""
    dtype = node.attribute("output_type")
    node.set_dtype(dtype)
    shape = node.shape("X")
    axis = node.axis(node.attribute("axis"), len(shape))
    return tensor(replaced(shape, axis, _words(node, shape[axis], dtype)))


def unpack(node: Node) -> TensorType:
    """The reverse of `pack`."""
    expect(node, "count")
    words = node.tensor("X")
    axis = node.axis(node.attribute("axis"), words.rank)
    count = node.size(node.scalar("count"))
    if words.dtype in ELEMENT_TYPES:
        needed = _words(node, count, words.dtype)
        given = node.unify(words.shape[axis], needed, f"the words given and those of {count} codes")
        count = given if needed == count else count
    return tensor(replaced(words.shape, axis, count))


def _scaled(node: Node) -> TensorType:
    """The input's shape, after checking that there is a scale for all of it, each slice or each block."""
    shape, scale, offset = node.shape(0), node.tensor(1).dims, node.tensor(2).dims
    if scale is not None and offset is not None:
        node.unify(product(scale), product(offset), "the numbers of scales and zero points")
    if scale is not None and differ(product(scale), 1):
        axis = node.axis(node.attribute("axis", 1), len(shape))
        block = node.attribute("block_size") and positive(node, "block_size")
        wanted = replaced(shape, axis, ceil_div(shape[axis], block)) if block else (shape[axis],)
        node.unify_shapes(scale, wanted, f"the scale's shape and what axis {axis} of {list(shape)} needs")
    return tensor(shape)


def _words(node: Node, codes: Dim, dtype: int) -> Dim:
    grouped = node.has("radix") or node.has("group_size")
    node.require(grouped != node.has("bits"), "give either bits, or radix and group_size")
    if grouped:
        radix, group = positive(node, "radix"), positive(node, "group_size")
        fits = 2 <= radix <= 256 and group < 63 and radix**group < 2**63
        node.require(fits, f"radix {radix} must be 2 to 256, and its power {group} must fit int64")
        width = (radix**group - 1).bit_length()
    else:
        group, width = 1, node.attribute("bits")
        node.require(1 <= width <= 8, f"bits is {width}, but must be 1 to 8")
    node.require(ELEMENT_TYPES[dtype].kind == "uint", f"words cannot be {dtype_text(dtype)}")
    return ceil_div(ceil_div(codes, group) * width, ELEMENT_TYPES[dtype].bits)
