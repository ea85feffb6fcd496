"""Branches and loops."""

from __future__ import annotations

from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints
from onnxsmith._evaluation.running import Subgraph
from onnxsmith._tensors.dtypes import Array


def if_(cond: Array, *, then_branch: Subgraph, else_branch: Subgraph) -> tuple[Any, ...]:
    return tuple(then_branch() if cond.item() else else_branch())


def loop(trip_count: Array | None, cond: Array | None, *carried: Any, body: Subgraph, call: Call) -> tuple[Any, ...]:
    limit = np.inf if trip_count is None else trip_count.item()
    going = np.array(True) if cond is None else cond
    values, scanned = list(carried), body.collector(1 + len(carried), call)
    # Some exporters declare the two as vectors of one, and onnxruntime then passes them so.
    iteration, counter_shape, cond_shape = 0, (1,) * body.input_rank(0), (1,) * body.input_rank(1)
    while iteration < limit and going.item():
        results = body(np.full(counter_shape, iteration, np.int64), going.reshape(cond_shape), *values)
        going, *values = results[: 1 + len(carried)]
        scanned.add(results)
        iteration += 1
    return *values, *scanned.stacked()


def scan(
    *inputs: Array,
    body: Subgraph,
    num_scan_inputs: int,
    scan_input_axes: Ints | None = None,
    scan_input_directions: Ints | None = None,
    scan_output_axes: Ints | None = None,
    scan_output_directions: Ints | None = None,
    call: Call,
) -> tuple[Array, ...]:
    if not 0 < num_scan_inputs <= len(inputs):
        raise ValueError(f"num_scan_inputs is {num_scan_inputs}, but the node has {len(inputs)} inputs")
    states = list(inputs[:-num_scan_inputs])
    sources = [
        np.moveaxis(array, axis, 0)[::step]
        for array, axis, step in _with_order(inputs[len(states) :], scan_input_axes, scan_input_directions)
    ]
    if len(lengths := {len(source) for source in sources}) > 1:
        raise ValueError(f"the scanned inputs have the lengths {sorted(lengths)}")
    scanned = body.collector(len(states), call)
    for index in range(lengths.pop()):
        results = body(*states, *(source[index, ...] for source in sources))
        states = results[: len(states)]
        scanned.add(results)
    ordered = _with_order(scanned.stacked(), scan_output_axes, scan_output_directions)
    return *states, *(np.moveaxis(array[::step], 0, axis) for array, axis, step in ordered)


def _with_order(arrays: Any, axes: Ints | None, directions: Ints | None) -> list[tuple[Array, int, int]]:
    """Each array with the axis that it is scanned along, and the step along that."""
    steps = [-1 if backward else 1 for backward in directions or [0] * len(arrays)]
    return list(zip(arrays, axes or [0] * len(arrays), steps, strict=True))


def scan_8(
    sequence_lens: Array | None,
    *inputs: Array,
    body: Subgraph,
    num_scan_inputs: int,
    directions: Ints | None,
    call: Call,
) -> tuple[Array, ...]:
    """Each entry of a batch is scanned for its own length, and its outputs are padded with zeros."""
    state_count, (batch, longest) = len(inputs) - num_scan_inputs, inputs[-1].shape[:2]
    rows = body.collector(0, call)
    for entry in range(batch):
        length = longest if sequence_lens is None else int(sequence_lens[entry])
        given = [x[entry, ...] for x in inputs[:state_count]] + [x[entry, :length] for x in inputs[state_count:]]
        results = scan(*given, body=body, num_scan_inputs=num_scan_inputs, scan_input_directions=directions, call=call)
        for y in results[state_count:]:
            call.reserve([longest, *y.shape[1:]], y.itemsize)
        padded = [np.pad(y, [(0, longest - length)] + [(0, 0)] * (y.ndim - 1)) for y in results[state_count:]]
        rows.add([*results[:state_count], *padded])
    return tuple(rows.stacked())
