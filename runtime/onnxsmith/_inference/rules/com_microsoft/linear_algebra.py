"""Shape rules of com.microsoft: linear algebra."""

from __future__ import annotations

from onnxsmith._inference.node import Node
from onnxsmith._inference.rules._checks import shape_of_rank
from onnxsmith._inference.rules._products import matrix_product, transposed
from onnxsmith._inference.values import Shape, TensorType, tensor


def fused_matmul(node: Node) -> TensorType:
    """`matmul` of inputs whose matrix and batch axes may be reordered first."""

    def operand(name: str) -> Shape:
        shape = shape_of_rank(node, name, 1)
        if node.attribute(f"transBatch{name}") and len(shape) > 2:
            shape = (*shape[1:-1], shape[0], shape[-1])
        return transposed(node, name, shape)

    return tensor(matrix_product(node, operand("A"), operand("B")))
