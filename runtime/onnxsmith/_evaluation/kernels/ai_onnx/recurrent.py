"""Recurrent layers: one loop over time, and a step for each kind of cell."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.computations import load_kernel
from onnxsmith._evaluation.kernels._arguments import Floats, Strings
from onnxsmith._evaluation.kernels._products import matrix_product
from onnxsmith._evaluation.kernels.ai_onnx.slicing import reverse_sequence
from onnxsmith._evaluation.precision import widened
from onnxsmith._schemas import registry
from onnxsmith._tensors.dtypes import Array

_Activation = Callable[[Array], Array]

_OPERATORS = ("Elu", "HardSigmoid", "LeakyRelu", "Relu", "Sigmoid", "Softplus", "Softsign", "Tanh", "ThresholdedRelu")
"""The activations that compute what the operator of that name does, with its defaults."""
_OTHERS: dict[str, tuple[Callable[..., Any], dict[str, float]]] = {
    "affine": (lambda x, alpha, beta: alpha * x + beta, {"alpha": 1.0, "beta": 0.0}),
    "scaledtanh": (lambda x, alpha, beta: alpha * np.tanh(beta * x), {"alpha": 1.0, "beta": 1.0}),
}


class _Cell(NamedTuple):
    """What one direction of a layer has."""

    direction: int
    recurrence: Array
    """R, transposed."""
    bias: Array
    """The half of B that goes with R."""
    activations: Sequence[_Activation]
    clipped: _Activation


def _activations(names: Strings, alphas: Floats | None, betas: Floats | None) -> list[_Activation]:
    """Each function takes the next alpha and the next beta, if it has one."""
    supplies = {"alpha": iter(alphas or ()), "beta": iter(betas or ())}
    functions: list[_Activation] = []
    for name in names:
        function, defaults = _activation(name)
        functions.append(partial(function, **{key: next(supplies[key], defaults[key]) for key in defaults}))
    return functions


def _activation(name: str) -> tuple[Callable[..., Any], Mapping[str, Any]]:
    for operator in _OPERATORS:
        if operator.lower() == name.lower():
            kernel = load_kernel(registry.history(operator, "")[-1])
            return kernel.function, kernel.defaults
    if name.lower() not in _OTHERS:
        raise ValueError(f"there is no activation {name!r}")
    return _OTHERS[name.lower()]


def _layer(
    step: Callable[..., list[Array]],
    usual_activations: Strings,
    inputs: tuple[Array, Array, Array, Array | None, Array | None],
    initial: Sequence[Array | None],
    *,
    activation_alpha: Floats | None,
    activation_beta: Floats | None,
    activations: Strings | None,
    clip: float | None,
    direction: str,
    layout: int,
    call: Call,
    **_: object,
) -> tuple[Array, ...]:
    """Y and each last state. `step` makes new states from a cell, the input's share of the gates and the old ones."""
    x, w, r, bias, lengths = inputs
    if layout:
        x, initial = x.swapaxes(0, 1), [state if state is None else state.swapaxes(0, 1) for state in initial]
    (time, batch, _size), (count, gates, hidden), each = x.shape, r.shape, len(usual_activations)
    if count != 1 + (direction == "bidirectional"):
        raise ValueError(f"R has {count} directions, but the layer is {direction}")
    call.reserve([time, count, batch, hidden], x.itemsize)
    call.reserve_sequence(time)
    functions = _activations(activations or list(usual_activations) * count, activation_alpha, activation_beta)
    biases = np.zeros((count, 2, gates), x.dtype) if bias is None else bias.reshape(count, 2, gates)
    lengths = np.full(batch, time) if lengths is None else lengths.reshape(batch)
    distinct_lengths = set(lengths.tolist())
    backward = partial(reverse_sequence, sequence_lens=lengths, batch_axis=1, time_axis=0)
    y, last = np.zeros((time, count, batch, hidden), x.dtype), np.zeros((len(initial), count, batch, hidden), x.dtype)
    for index in range(count):
        is_reversed = direction == "reverse" or index == 1
        limit = partial(np.clip, a_min=-clip, a_max=clip) if clip is not None else np.asarray
        cell = _Cell(index, r[index].T, biases[index, 1], functions[index * each : (index + 1) * each], limit)
        driven = matrix_product(backward(x) if is_reversed else x, w[index].T, call) + biases[index, 0]
        states = [
            np.zeros((batch, hidden), x.dtype) if state is None else state[index].reshape(batch, hidden)
            for state in initial
        ]
        for moment in range(max(distinct_lengths, default=0)):
            states = step(cell, driven[moment], *states)
            y[moment, index] = states[0]
            if moment + 1 in distinct_lengths:
                ending = lengths == moment + 1
                last[:, index, ending] = [state[ending] for state in states]
        y[:, index][np.arange(time)[:, None] >= lengths] = 0
        if is_reversed:
            y[:, index] = backward(y[:, index])
    return (y.transpose(2, 0, 1, 3), *last.swapaxes(1, 2)) if layout else (y, *last)


@widened
def rnn(
    x: Array,
    w: Array,
    r: Array,
    bias: Array | None,
    sequence_lens: Array | None,
    initial_h: Array | None,
    *,
    call: Call,
    **attributes: Any,
) -> tuple[Array, ...]:
    def step(cell: _Cell, driven: Array, h: Array) -> list[Array]:
        return [cell.activations[0](cell.clipped(driven + h @ cell.recurrence + cell.bias))]

    return _layer(step, ["Tanh"], (x, w, r, bias, sequence_lens), [initial_h], call=call, **attributes)


@widened
def gru(
    x: Array,
    w: Array,
    r: Array,
    bias: Array | None,
    sequence_lens: Array | None,
    initial_h: Array | None,
    *,
    linear_before_reset: int,
    call: Call,
    **attributes: Any,
) -> tuple[Array, ...]:
    def step(cell: _Cell, driven: Array, h: Array) -> list[Array]:
        (f, g), size = cell.activations, h.shape[1]
        gated, rest = slice(2 * size), slice(2 * size, None)
        gates = f(cell.clipped(driven[:, gated] + h @ cell.recurrence[:, gated] + cell.bias[gated]))
        update, reset = gates[:, :size], gates[:, size:]
        recurrent = (h if linear_before_reset else reset * h) @ cell.recurrence[:, rest] + cell.bias[rest]
        candidate = g(cell.clipped(driven[:, rest] + (reset * recurrent if linear_before_reset else recurrent)))
        return [(1 - update) * candidate + update * h]

    return _layer(step, ["Sigmoid", "Tanh"], (x, w, r, bias, sequence_lens), [initial_h], call=call, **attributes)


@widened
def lstm(
    x: Array,
    w: Array,
    r: Array,
    bias: Array | None,
    sequence_lens: Array | None,
    initial_h: Array | None,
    initial_c: Array | None,
    peepholes: Array | None,
    *,
    input_forget: int,
    call: Call,
    **attributes: Any,
) -> tuple[Array, ...]:
    def step(cell: _Cell, driven: Array, h: Array, c: Array) -> list[Array]:
        f, g, squash = cell.activations
        gates = (driven + h @ cell.recurrence + cell.bias).reshape(len(h), 4, h.shape[1]).swapaxes(0, 1)
        if peepholes is None:
            entry, out, forget = f(cell.clipped(gates[:3]))
        else:
            to_entry, to_out, to_forget = peepholes[cell.direction].reshape(3, -1)
            entry, forget = f(cell.clipped(gates[0] + to_entry * c)), f(cell.clipped(gates[2] + to_forget * c))
        c = (1 - entry if input_forget else forget) * c + entry * g(cell.clipped(gates[3]))
        if peepholes is not None:
            out = f(cell.clipped(gates[1] + to_out * c))
        return [out * squash(c), c]

    inputs = x, w, r, bias, sequence_lens
    return _layer(step, ["Sigmoid", "Tanh", "Tanh"], inputs, [initial_h, initial_c], call=call, **attributes)
