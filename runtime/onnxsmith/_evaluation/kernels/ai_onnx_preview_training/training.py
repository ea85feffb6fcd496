"""One step of an optimiser, for any number of weights."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._tensors.dtypes import Array


def _updated(
    step: Callable[..., tuple[Array, ...]], inputs: tuple[Array, ...], states: int, decay: float, call: Call
) -> tuple[Array, ...]:
    """The inputs are all weights, all gradients and all of each state. The outputs are in that order too."""
    count, left_over = divmod(len(inputs), states + 2)
    if left_over:
        raise ValueError(f"each weight needs {states + 2} inputs, but there are {len(inputs)} after R and T")
    results = []
    for index in range(count):
        call.reserve_broadcast(*inputs[index::count])
        weight, gradient, *kept = inputs[index::count]
        results.append([np.asarray(new, weight.dtype) for new in step(weight, decay * weight + gradient, *kept)])
    return tuple(new for kind in zip(*results, strict=True) for new in kind)


def momentum(
    rate: Array, steps: Array, *inputs: Array, alpha: float, beta: float, mode: str, norm_coefficient: float, call: Call
) -> tuple[Array, ...]:
    def step(weight: Array, gradient: Array, velocity: Array) -> tuple[Array, ...]:
        velocity = alpha * velocity + (beta if steps.item() > 0 else 1) * gradient
        return weight - rate.item() * (gradient + alpha * velocity if mode == "nesterov" else velocity), velocity

    return _updated(step, inputs, 1, norm_coefficient, call)


def adagrad(
    rate: Array, steps: Array, *inputs: Array, decay_factor: float, epsilon: float, norm_coefficient: float, call: Call
) -> tuple[Array, ...]:
    def step(weight: Array, gradient: Array, squares: Array) -> tuple[Array, ...]:
        squares = squares + gradient * gradient
        return weight - rate.item() / (1 + steps.item() * decay_factor) * gradient / (
            np.sqrt(squares) + epsilon
        ), squares

    return _updated(step, inputs, 1, norm_coefficient, call)


def adam(
    rate: Array,
    steps: Array,
    *inputs: Array,
    alpha: float,
    beta: float,
    epsilon: float,
    norm_coefficient: float,
    norm_coefficient_post: float,
    call: Call,
) -> tuple[Array, ...]:
    done = float(steps.item())
    size = rate.item() * (np.sqrt(1 - beta**done) / (1 - alpha**done) if done > 0 else 1)

    def step(weight: Array, gradient: Array, average: Array, squares: Array) -> tuple[Array, ...]:
        average, squares = alpha * average + (1 - alpha) * gradient, beta * squares + (1 - beta) * gradient * gradient
        return (1 - norm_coefficient_post) * (weight - size * average / (np.sqrt(squares) + epsilon)), average, squares

    return _updated(step, inputs, 2, norm_coefficient, call)
