"""onnxruntime's fused and quantised layers, attention aside."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    divide_evenly,
    expect,
    expect_broadcast,
    positive,
    replaced,
    shape_of_rank,
)
from onnxsmith._inference.rules._windows import split_image
from onnxsmith._inference.rules.linear_algebra import gemm, matmul
from onnxsmith._inference.values import TensorType, tensor
from onnxsmith_generated.messages import TensorProto


def broadcast_of(node: Node, *keys: str) -> TensorType:
    """The inputs `keys` broadcast against each other. The others are scales and zero points."""
    return tensor(node.broadcast(*map(node.shape, keys)))


def with_features(node: Node, *keys: str) -> TensorType:
    """The first input's shape. Each input in `keys` has one value for each position of its last axis."""
    shape = node.shape(0)
    for key in filter(node.has, keys):
        expect(node, key, shape_of_rank(node, 0, 1)[-1])
    return tensor(shape)


def gate_halves(node: Node) -> TensorType:
    """One half of the last axis gated by the other, unless the input `up` is that other."""
    *outer, width = shape = shape_of_rank(node, 0, 1)
    expect(node, "bias", width)
    expect(node, "up", *shape)
    return tensor(shape if node.has("up") else (*outer, divide_evenly(node, width, 2, "the last dimension")))


def normalize_sum(node: Node) -> list[TensorType]:
    """The normalised sum of an input and a residual, two statistics, and the sum itself."""
    shape = with_features(node, "gamma", "beta", "bias").shape
    expect_broadcast(node, "skip", shape)
    statistics = tensor((*shape[:-1], 1))
    return [tensor(shape), statistics, statistics, tensor(shape)]


def normalize_image_groups(node: Node) -> list[TensorType]:
    """Images normalised by groups of channels, and their sum with a residual."""
    shape = node.shape("X", 4)
    _, channels, _ = split_image(node, shape, node.attribute("channels_last"))
    divide_evenly(node, channels, positive(node, "groups"), "the number of channels")
    for name in ("gamma", "beta", "bias"):
        expect(node, name, channels)
    return [tensor(shape)] * 2


def embed_and_normalize(node: Node) -> list[TensorType]:
    """The normalised sum of each token's embeddings, each sequence's length, and the sum itself."""
    batch, length = node.shape("input_ids", 2)
    width = node.unify(node.shape(2, 2)[1], node.shape(3, 2)[1], "the widths of word and position embeddings")
    expect(node, "segment_ids", batch, length)
    expect(node, "segment_embedding", None, width)
    expect(node, "mask", batch, length)
    embedded = tensor((batch, length, width))
    return [embedded, tensor((batch,)), embedded]


def project(node: Node, *widths: str) -> list[TensorType]:
    """Rows of `K` numbers times packed matrices, whose widths the attributes `widths` give; then the rows again."""
    *rows, depth = shape = shape_of_rank(node, 0, 1)
    node.unify(depth, positive(node, "K"), "the input's last dimension and K")
    return [*(tensor((*rows, positive(node, width))) for width in widths), tensor(shape)]


def project_either_way(node: Node) -> list[TensorType]:
    """`project`, where `transB=0` multiplies by the matrix as it is stored."""
    if node.attribute("transB"):
        return project(node, "N")
    *rows, depth = shape_of_rank(node, "A", 1)
    node.unify(depth, positive(node, "N"), "the input's last dimension and N")
    return [tensor((*rows, positive(node, "K")))]


def project_by_rows(node: Node, packed: int) -> TensorType:
    """The input times each row of B, which has `packed` weights to an element."""
    *rows, depth = shape_of_rank(node, "A", 1)
    columns, stored = node.shape("B", 2)
    node.unify(depth, stored * packed, "the inner dimensions of A and B")
    return tensor((*rows, columns))


def matmul_widened(node: Node) -> TensorType:
    """`matmul` of 16-bit integers into 32 bits, which are unsigned only if both inputs are."""
    dtypes = {operand.dtype for operand in node.tensors()}
    if all(dtypes):
        node.set_dtype(TensorProto.UINT32 if dtypes == {TensorProto.UINT16} else TensorProto.INT32)
    return matmul(node)


def gemm_quantized(node: Node) -> TensorType:
    """`gemm` into the type of the output's zero point, or into float without one."""
    if dtype := node.tensor("y_zero_point").dtype if node.has("y_zero_point") else TensorProto.FLOAT:
        node.set_dtype(dtype)
    return gemm(node)


def gemm_typed(node: Node) -> TensorType:
    """`gemm` into the element type `dtype`."""
    node.set_dtype(node.attribute("dtype"))
    return gemm(node)


def dequantize_to(node: Node) -> TensorType:
    """The first input's shape in the element type `to`."""
    node.set_dtype(node.attribute("to"))
    return tensor(node.shape(0))


def gather_quantized(node: Node) -> TensorType:
    """Slices of a table, dequantised. In uint8, each element of its last axis packs several."""
    data = node.tensor("data")
    shape = shape_of_rank(node, "data", 1)
    if data.dtype in (0, TensorProto.UINT8):
        shape = (*shape[:-1], shape[-1] * (8 // positive(node, "bits")) if data.dtype else node.fresh())
    return tensor(replaced(shape, node.axis(node.attribute("gather_axis"), len(shape)), *node.shape("indices")))


def distances(node: Node) -> TensorType:
    """The distance between each row of A and each row of B."""
    (rows, left), (columns, right) = node.shape("A", 2), node.shape("B", 2)
    node.unify(left, right, "the widths of A and B")
    return tensor((rows, columns))
