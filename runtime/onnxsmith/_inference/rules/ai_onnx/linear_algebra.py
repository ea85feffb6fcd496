"""Shape rules of ai.onnx: linear algebra."""

from __future__ import annotations

import re
from collections import Counter

from onnxsmith._inference.dims import Dim, broadcast_dim, differ, simpler
from onnxsmith._inference.encoding import describe
from onnxsmith._inference.node import Key, Node
from onnxsmith._inference.rules._checks import expect_broadcast, shape_of_rank
from onnxsmith._inference.rules._products import matrix_product, transposed
from onnxsmith._inference.values import Shape, TensorType, tensor

_TERM = re.compile(r"([A-Za-z]*)(?:(\.\.\.)([A-Za-z]*))?")


def einsum(node: Node) -> TensorType:
    """The axes that the equation keeps. A size of 1 stretches to what other operands give its letter."""
    operands, arrow, result = node.attribute("equation").replace(" ", "").partition("->")
    terms = operands.split(",")
    node.require(len(terms) == len(node.inputs), f"the equation has {len(terms)} terms for {len(node.inputs)} inputs")
    sizes: dict[str, Dim] = {}
    batches = []
    for position, term in enumerate(terms):
        letters, batch = _bind(node, position, term)
        batches.append(batch)
        for letter, size in letters.items():
            known = sizes.get(letter, 1)
            if differ(known, size) and differ(known, 1) and differ(size, 1):
                node.fail(f"the sizes of subscript {letter} differ: {known} and {size}")
            sizes[letter] = broadcast_dim(known, size)
    ranks = sorted({len(batch) for term, batch in zip(terms, batches, strict=True) if "..." in term})
    node.require(len(ranks) < 2, f"each '...' must stand for the same number of axes, but they stand for {ranks}")
    if not arrow:
        counts = Counter(operands)
        result = "..." + "".join(sorted(letter for letter in sizes if counts[letter] == 1))
    before, ellipsis, after = _parse(node, result)
    kept = before + after
    node.require(len(set(kept)) == len(kept), f"the result {result!r} repeats a subscript")
    node.require(set(kept) <= set(sizes), f"the result {result!r} has a subscript that no input has")
    middle = node.broadcast(*batches) if ellipsis else ()
    return tensor((*(sizes[letter] for letter in before), *middle, *(sizes[letter] for letter in after)))


def _parse(node: Node, term: str) -> tuple[str, ...]:
    match = _TERM.fullmatch(term)
    if match is None:
        node.fail(f"the equation's term {term!r} must be letters with at most one '...'")
    return match.groups("")


def _bind(node: Node, position: int, term: str) -> tuple[dict[str, Dim], Shape]:
    """The size of each letter of an operand, and the axes under its ellipsis."""
    before, ellipsis, after = _parse(node, term)
    letters = before + after
    operand = node.tensor(position)
    shape = node.fresh_shape(len(letters)) if operand.dims is None and not ellipsis else operand.shape
    if len(shape) < len(letters) or (len(shape) > len(letters) and not ellipsis):
        node.fail(f"input {position} is {describe(operand)}, which the term {term!r} does not fit")
    start, end = len(before), len(shape) - len(after)
    sizes: dict[str, Dim] = {}
    for letter, size in zip(letters, shape[:start] + shape[end:], strict=True):
        sizes[letter] = node.unify(sizes.get(letter, size), size, f"the sizes of subscript {letter}")
    return sizes, shape[start:end]


def matmul(node: Node, left: Key = 0, right: Key = 1) -> TensorType:
    """numpy's `matmul` of two inputs."""
    return tensor(matrix_product(node, shape_of_rank(node, left, 1), shape_of_rank(node, right, 1)))


def gemm(node: Node) -> TensorType:
    """The product of two matrices, either transposed, plus a bias."""
    return _biased_product(node, node.shape("A", 2))


def batched_gemm(node: Node) -> TensorType:
    """`gemm` where A may have any axes before its last."""
    return _biased_product(node, shape_of_rank(node, "A", 1))


def _biased_product(node: Node, left: Shape) -> TensorType:
    shape = matrix_product(node, transposed(node, "A", left), transposed(node, "B", node.shape("B", 2)))
    expect_broadcast(node, "C", shape)
    # Where the early versions do not broadcast, C has the result's shape.
    if node.attribute("broadcast") == 0 and len(bias := node.tensor("C").dims or ()) == len(shape):
        shape = tuple(size if given == 1 else simpler(size, given) for size, given in zip(shape, bias, strict=True))
    return tensor(shape)
