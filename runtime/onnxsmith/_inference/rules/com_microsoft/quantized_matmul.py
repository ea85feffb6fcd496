"""Shape rules of com.microsoft: quantized matmul."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import (
    positive,
    shape_of_rank,
)
from onnxsmith._inference.rules.ai_onnx.linear_algebra import gemm, matmul
from onnxsmith._inference.values import TensorType, tensor
from onnxsmith_generated.messages import TensorProto


def matmul_n_bits(node: Node, *widths: str) -> list[TensorType]:
    """Rows of `K` numbers times packed matrices, whose widths the attributes `widths` give; then the rows again."""
    *rows, depth = shape = shape_of_rank(node, 0, 1)
    node.unify(depth, positive(node, "K"), "the input's last dimension and K")
    return [*(tensor((*rows, positive(node, width))) for width in widths), tensor(shape)]


def matmul_bnb4(node: Node) -> list[TensorType]:
    """`project`, where `transB=0` multiplies by the matrix as it is stored."""
    if node.attribute("transB"):
        return matmul_n_bits(node, "N")
    *rows, depth = shape_of_rank(node, "A", 1)
    node.unify(depth, positive(node, "N"), "the input's last dimension and N")
    return [tensor((*rows, positive(node, "K")))]


def matmul_block_quantized(node: Node, packed: int) -> TensorType:
    """The input times each row of B, which has `packed` weights to an element."""
    *rows, depth = shape_of_rank(node, "A", 1)
    columns, stored = node.shape("B", 2)
    node.unify(depth, stored * packed, "the inner dimensions of A and B")
    return tensor((*rows, columns))


def matmul_integer16(node: Node) -> TensorType:
    """`matmul` of 16-bit integers into 32 bits, which are unsigned only if both inputs are."""
    dtypes = {operand.dtype for operand in node.tensors()}
    if all(dtypes):
        node.set_dtype(TensorProto.UINT32 if dtypes == {TensorProto.UINT16} else TensorProto.INT32)
    return matmul(node)


def q_gemm(node: Node) -> TensorType:
    """`gemm` into the type of the output's zero point, or into float without one."""
    if dtype := node.tensor("y_zero_point").dtype if node.has("y_zero_point") else TensorProto.FLOAT:
        node.set_dtype(dtype)
    return gemm(node)
