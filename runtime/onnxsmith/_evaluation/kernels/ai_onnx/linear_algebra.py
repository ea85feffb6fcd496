"""Products and other operators on matrices."""

from __future__ import annotations

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import zero_of
from onnxsmith._evaluation.kernels._products import matrix_product
from onnxsmith._evaluation.precision import widened
from onnxsmith._tensors.dtypes import Array


@widened
def mat_mul(a: Array, b: Array, *, call: Call) -> Array:
    return matrix_product(a, b, call)


@widened
def gemm(
    a: Array, b: Array, c: Array | None, *, alpha: float, beta: float, transA: int, transB: int, call: Call
) -> Array:
    if b.ndim != 2:
        raise ValueError(f"B has rank {b.ndim}, but must be a matrix")
    y = matrix_product(a.swapaxes(-1, -2) if transA and a.ndim > 1 else a, b.T if transB else b, call)
    if alpha != 1:
        y = y * alpha
    if c is None or beta == 0:
        return y
    if beta == 1 and y.dtype == c.dtype:
        y += c
        return y
    return y + np.broadcast_to(c * beta, y.shape)


@widened
def einsum(*inputs: Array, equation: str, call: Call) -> Array:
    equation = equation.replace(" ", "")
    if call.bounds.max_bytes is not None:
        call.reserve(_label_sizes(equation, inputs), inputs[0].itemsize)
    return np.asarray(np.einsum(equation, *inputs, optimize=len(inputs) > 1))


def _label_sizes(equation: str, inputs: tuple[Array, ...]) -> list[int]:
    """The size of each distinct axis. No order of contraction takes more steps or room than their product."""
    sizes: dict[str | int, int] = {}
    for term, array in zip(equation.partition("->")[0].split(","), inputs, strict=True):
        front, _, back = term.partition("...")
        labels = [*front, *range(len(front) + len(back) - array.ndim, 0), *back]
        for label, size in zip(labels, array.shape, strict=True):
            sizes[label] = max(size, sizes.get(label, 0))
    return list(sizes.values())


def trilu(x: Array, k: Array | None, *, upper: int) -> Array:
    rows, columns = x.shape[-2:]
    diagonals, shift = np.arange(columns) - np.arange(rows)[:, None], 0 if k is None else k.item()
    return np.where(diagonals >= shift if upper else diagonals <= shift, x, np.array(zero_of(x.dtype), x.dtype))
