"""Elements narrower than a byte, laid end to end with the first in the lowest bits.

Both directions treat a group of elements that fills whole bytes as one integer, and move runs
of its elements together or apart with shifts, in blocks that stay in the processor's cache.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from onnxsmith._tensors.dtypes import Array

_BLOCK_ELEMENTS = 1 << 18


class _Step(NamedTuple):
    """Each run under `moving` joins the run under `staying` when shifted down by `gap` bits."""

    staying: Any
    moving: Any
    gap: Any


class _Grouping(NamedTuple):
    elements: int
    packed_bytes: int
    word: np.dtype[Any]
    steps: list[_Step]


@cache
def _grouping(bits: int) -> _Grouping:
    elements = 8 // math.gcd(bits, 8)
    word = np.dtype(f"<u{elements}")
    steps = []
    for level in range(elements.bit_length() - 1):
        run = 1 << level
        staying = sum(((1 << bits * run) - 1) << 8 * at for at in range(0, elements, 2 * run))
        steps.append(_Step(*map(word.type, (staying, staying << 8 * run, (8 - bits) * run))))
    return _Grouping(elements, elements * bits // 8, word, steps)


def _blocks(data: Array, group: _Grouping, group_size: int) -> Iterator[tuple[slice, Array]]:
    """Yield a range of groups and their bytes, the last group filled up with zeros."""
    step = _BLOCK_ELEMENTS // group.elements * group_size
    for start in range(0, data.size, step):
        block = data[start : start + step]
        if missing := -block.size % group_size:
            block = np.concatenate([block, np.zeros(missing, np.uint8)])
        yield slice(start // group_size, (start + block.size) // group_size), block


def pack(codes: Array, bits: int, room: int = 0) -> Array:
    """Pack a flat, contiguous uint8 array that has one element in the low bits of each byte, after `room` bytes."""
    group = _grouping(bits)
    whole = np.empty(room + -(-codes.size // group.elements) * group.packed_bytes, np.uint8)
    packed = whole[room:].reshape(-1, group.packed_bytes)
    for groups, block in _blocks(codes, group, group.elements):
        words = block.view(group.word)
        for staying, moving, gap in group.steps:
            moved = words & moving
            moved >>= gap
            moved |= words & staying
            words = moved
        packed[groups, 0] = words
        for byte in range(1, group.packed_bytes):
            packed[groups, byte] = words >> 8 * byte
    return whole[: room + (codes.size * bits + 7) // 8]


def unpack(packed: Array, bits: int, count: int) -> Array:
    """Spread `count` packed elements over a new uint8 array, one in the low bits of each byte."""
    group = _grouping(bits)
    spread = np.empty(-(-packed.size // group.packed_bytes), group.word)
    for groups, block in _blocks(packed, group, group.packed_bytes):
        words = spread[groups]
        words[:] = block[:: group.packed_bytes]
        for byte in range(1, group.packed_bytes):
            words |= block[byte :: group.packed_bytes].astype(group.word) << 8 * byte
        for staying, moving, gap in reversed(group.steps):
            moved = words << gap
            if 2 * bits > 8:  # a run's old and new places overlap, so one mask cannot do for both
                moved &= moving
                words &= staying
                words |= moved
            else:
                words |= moved
                words &= staying | moving
    return spread.view(np.uint8)[:count]
