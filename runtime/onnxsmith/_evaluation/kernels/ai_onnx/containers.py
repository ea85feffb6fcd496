"""Sequences, which are lists, and optionals, which are a value or None."""

from __future__ import annotations

from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call, SizedList, value_bytes
from onnxsmith._evaluation.kernels._arguments import axis_of, listed
from onnxsmith._evaluation.kernels.ai_onnx.slicing import concat, parts_of
from onnxsmith._evaluation.running import Subgraph
from onnxsmith._tensors.dtypes import Array


def _items(sequence: object) -> list[Array]:
    """An array could be indexed as well, and would pass for a sequence."""
    if not isinstance(sequence, list):
        raise TypeError("its input is no sequence")
    return sequence


def _position(position: Array, sequence: list[Array], *, may_append: bool = False) -> int:
    index, length = int(position.item()), len(_items(sequence))
    if not -length <= index < length + may_append:
        raise ValueError(f"position {index} is out of range for a sequence of {length}")
    return index + length if index < 0 else index


def sequence_empty() -> list[Array]:
    return []


def sequence_construct(*inputs: Array) -> list[Array]:
    return [*inputs]


def sequence_length(sequence: list[Array]) -> int:
    return len(_items(sequence))


def sequence_at(sequence: list[Array], position: Array) -> Array:
    return sequence[_position(position, sequence)]


def sequence_insert(sequence: list[Array], tensor: Array, position: Array | None, *, call: Call) -> list[Array]:
    index = len(_items(sequence)) if position is None else _position(position, sequence, may_append=True)
    result = sequence + [tensor]  # noqa: RUF005 - one allocation, of the right size
    result.insert(index, result.pop())
    if call.bounds.max_bytes is None:
        return result
    return SizedList(result, value_bytes(sequence) + value_bytes([tensor]))


def sequence_erase(sequence: list[Array], position: Array | None, *, call: Call) -> list[Array]:
    result = _items(sequence).copy()
    erased = result.pop(_position(np.array(-1) if position is None else position, sequence))
    return result if call.bounds.max_bytes is None else SizedList(result, value_bytes(sequence) - value_bytes([erased]))


def sequence_map(sequence: list[Array], *others: Any, body: Subgraph, call: Call) -> tuple[list[Array], ...]:
    columns = [each if isinstance(each, list) else [each] * len(sequence) for each in (_items(sequence), *others)]
    if any(len(column) != len(sequence) for column in columns):
        raise ValueError(f"its sequences have the lengths {[len(column) for column in columns]}")
    results = body.collector(0, call)
    for items in zip(*columns, strict=True):
        results.add(body(*items))
    return tuple(results.columns)


def split_to_sequence(x: Array, split: Array | None, *, axis: int, keepdims: int, call: Call) -> list[Array]:
    axis = axis_of(axis, x.ndim)
    if split is not None and split.ndim:
        return parts_of(x, listed(split), axis)
    size = 1 if split is None else split.item()
    if size < 1:
        raise ValueError(f"split is {size}, but must be positive")
    count, rest = divmod(x.shape[axis], size)
    call.reserve_sequence(count)
    parts = parts_of(x, [size] * count + [rest] * (rest > 0), axis)
    return [part.squeeze(axis) for part in parts] if split is None and not keepdims else parts


def concat_from_sequence(sequence: list[Array], *, axis: int, new_axis: int, call: Call) -> Array:
    if not _items(sequence):
        raise ValueError("the sequence is empty")
    return concat(*(np.expand_dims(item, axis) if new_axis else item for item in sequence), axis=axis, call=call)


def optional(value: Any) -> Any:
    return value


def optional_has_element(value: Any) -> bool:
    return value is not None


def optional_get_element(value: Any) -> Any:
    if value is None:
        raise ValueError("the optional is empty")
    return value
