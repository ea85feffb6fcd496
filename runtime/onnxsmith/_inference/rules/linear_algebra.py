"""Products of matrices, and operators on square or triangular ones."""

from __future__ import annotations

from onnxsmith._inference.dims import differ
from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.rules._checks import expect, expect_broadcast, expect_single, shape_of_rank
from onnxsmith._inference.values import Shape, TensorType, tensor


def matmul(node: Node, left: Key = 0, right: Key = 1) -> TensorType:
    """numpy's `matmul` of two inputs."""
    return tensor(_product(node, shape_of_rank(node, left, 1), shape_of_rank(node, right, 1)))


def transposed_matmul(node: Node) -> TensorType:
    """`matmul` of inputs whose matrix and batch axes may be reordered first."""

    def operand(name: str) -> Shape:
        shape = shape_of_rank(node, name, 1)
        if node.attribute(f"transBatch{name}") and len(shape) > 2:
            shape = (*shape[1:-1], shape[0], shape[-1])
        return _transposed(node, name, shape)

    return tensor(_product(node, operand("A"), operand("B")))


def gemm(node: Node) -> TensorType:
    """The product of two matrices, either transposed, plus a bias."""
    return _biased_product(node, node.shape("A", 2))


def gemm_batched(node: Node) -> TensorType:
    """`gemm` where A may have any axes before its last."""
    return _biased_product(node, shape_of_rank(node, "A", 1))


def grouped_matmul(node: Node) -> TensorType:
    """Each row times the matrices that it selects from a stack."""
    rows, depth = node.shape("input", 2)
    groups, *matrix = node.shape("weights", 3)
    inner, columns = matrix[::-1] if node.attribute("transB") else matrix
    tokens, selections = node.shape("group_indices", 2)
    node.unify(depth, inner, "the inner dimensions of input and weights")
    expect(node, "bias", groups, columns)
    return tensor((node.unify(rows, tokens, "the rows of input and group_indices"), selections, columns))


def determinant(node: Node) -> TensorType:
    """One number for each square matrix."""
    *batch, rows, columns = shape_of_rank(node, "X", 2)
    node.unify(rows, columns, "the last two dimensions of X")
    return tensor(batch)


def triangle(node: Node) -> TensorType:
    """Matrices with one side of a diagonal cleared."""
    expect_single(node, "k")
    return tensor(shape_of_rank(node, 0, 2))


def _transposed(node: Node, name: str, shape: Shape) -> Shape:
    return (*shape[:-2], *shape[-2:][::-1]) if node.attribute(f"trans{name}") else shape


def _biased_product(node: Node, left: Shape) -> TensorType:
    shape = _product(node, _transposed(node, "A", left), _transposed(node, "B", node.shape("B", 2)))
    expect_broadcast(node, "C", shape)
    return tensor(shape)


def _product(node: Node, left: Shape, right: Shape) -> Shape:
    inner, columns = (right[0], ()) if len(right) == 1 else (right[-2], right[-1:])
    if differ(left[-1], inner):
        node.fail(f"the inner dimensions of {list(left)} and {list(right)} differ: {left[-1]} and {inner}")
    return (*node.broadcast(left[:-2], right[:-2]), *left[-2:-1], *columns)
