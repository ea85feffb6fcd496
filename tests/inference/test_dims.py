import itertools
import operator
import random

import pytest

from onnxsmith._core.limits import MAX_EXPRESSION_LENGTH
from onnxsmith._inference import dims
from onnxsmith._inference.dims import at_least, broadcast_dim, ceil_div, differ, maximum, minimum, named

N, M, S = map(named, "NMS")
POINTS = [{"N": n, "M": m} for n, m in itertools.product((0, 1, 2, 3, 7, 12), repeat=2)]
OPERATIONS = [
    *((function, function) for function in (operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod)),
    (minimum, min),
    (maximum, max),
    (ceil_div, lambda a, b: -(-a // b)),
]


def draw(rng, depth):
    """A dimension, and its value at each point as Python computes it; None where that divides by 0."""
    if depth == 0 or rng.random() < 0.2:
        leaf = rng.choice([N, N, M, rng.randint(1, 6), rng.randint(-4, 9)])
        return leaf, [point.get(str(leaf), leaf) for point in POINTS]
    ours, python = rng.choice(OPERATIONS)
    (left, lefts), (right, rights) = draw(rng, depth - 1), draw(rng, depth - 1)
    if right == 0:
        return left, lefts

    def value(a, b):
        try:
            return None if None in (a, b) else python(a, b)
        except ZeroDivisionError:
            return None

    return ours(left, right), list(map(value, lefts, rights))


def test_expressions_and_proofs_agree_with_python():
    rng = random.Random(0)
    proofs = 0
    for _ in range(1500):
        (left, lefts), (right, rights) = draw(rng, 3), draw(rng, 2)
        if "?" in str(left):
            continue
        code = compile(str(left), "dim", "eval")
        ordered, different = at_least(left, right), differ(left, right)
        proofs += ordered
        for point, a, b in zip(POINTS, lefts, rights, strict=True):
            if a is not None:
                assert eval(code, {}, point) == a, (left, point)
            if None not in (a, b):
                assert a >= b or not ordered, (left, right, point)
                assert a != b or not different, (left, right, point)
    assert proofs > 150


def test_broadcasting_holds_for_sizes_0_and_1():
    rng = random.Random(1)
    for _ in range(1000):
        (left, lefts), (right, rights) = draw(rng, 2), draw(rng, 2)
        code = compile(str(broadcast_dim(left, right)), "dim", "eval")
        for point, a, b in zip(POINTS, lefts, rights, strict=True):
            if None not in (a, b) and min(a, b) >= 0 and (a == b or 1 in (a, b)):
                assert eval(code, {}, point) == (b if a == 1 else a), (left, right, point)


@pytest.mark.parametrize(
    ("dim", "text"),
    [
        ((N * S * 384) // (N * S), "384"),
        (M + N - M, "N"),
        ((N + 1) * (N - 1) // (N + 1), "N - 1"),
        (6 * S * (N + 1) // (4 * (N + 1)), "S + S//2"),
        (N * M * 2 // (M * S * 2), "N//S"),
        (N // 2 // 3, "N//6"),
        (((N - 1) // 2 + 1 - 1) // 2 + 1, "(N + 3)//4"),
        (ceil_div(N, 2), "(N + 1)//2"),
        (N // 2 * 2 + N % 2, "N"),
        (4 * N % 2, "0"),
        (minimum(N + 1, N, minimum(N, 512)), "min(512, N)"),
        (maximum(N - N // 2, 0), "N - N//2"),
        (broadcast_dim(minimum(N, 512), N), "N"),
        (broadcast_dim(N, 2 * M), "2*M"),
        (broadcast_dim(N + 1, M + 1), "max(M + 1, N + 1)"),
        (broadcast_dim(broadcast_dim(N, M), N), "max(M, N)*min(1, M, N)"),
    ],
)
def test_expressions_print_in_canonical_form(dim, text):
    assert str(dim) == text


def test_fresh_dimensions_stay_apart_inside_expressions():
    first, second = dims.fresh(), dims.fresh()
    assert (first + 1) // 2 != (second + 1) // 2
    assert f"{first + 1}" == "? + 1"


def test_a_name_is_not_the_expression_that_it_looks_like():
    assert named("M + N") != M + N
    assert named("3") != 3


@pytest.mark.parametrize(
    "step", [lambda dim, new: dim * dim + 1, lambda dim, new: (dim + new) // 2 * 3, minimum, broadcast_dim]
)
def test_expressions_stay_short(step):
    dim = N
    for index in range(300):
        dim = step(dim, named(f"n{index}"))
        assert len(str(dim)) <= MAX_EXPRESSION_LENGTH
