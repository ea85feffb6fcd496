"""The block formats of GGUF. Each decoder gets the blocks as rows of bytes, and gives rows of float32."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from onnxsmith._evaluation.errors import MissingKernelError
from onnxsmith._tensors.dtypes import Array
from onnxsmith_generated.dtypes import BLOCK_FORMATS

_NONLINEAR = np.array([-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113], np.float32)
_DOUBLED_E2M1 = np.array([0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12], np.float32)


def _number(blocks: Array, start: int, dtype: str = "<f2") -> Array:
    """The float that each block has at a byte, as a column."""
    return blocks[:, start : start + np.dtype(dtype).itemsize].copy().view(dtype).astype(np.float32)


def _fields(data: Array, bits: int, run: int) -> Array:
    """Unpack bytes in runs of `run`: first the lowest field of each byte of a run, then the next field of each."""
    rows, width = data.shape
    fields = data.reshape(rows, width // run, 1, run) >> np.arange(0, 8, bits, dtype=np.uint8)[:, None]
    return (fields & (1 << bits) - 1).reshape(rows, width * 8 // bits).astype(np.int16)


def _times(scales: Array, values: Array) -> Array:
    """Each scale serves an equal run of the values."""
    return scales.repeat(values.shape[1] // scales.shape[1], 1) * values


def _five_bits(data: Array) -> Array:
    return np.asarray(_fields(data[:, 4:], 4, 16) | _fields(data[:, :4], 1, 1) << 4)


def _with_minima(blocks: Array, values: Array) -> Array:
    """Q4_K and Q5_K: eight scales and eight minima of six bits, in twelve bytes."""
    first, second, shared = blocks[:, 4:8], blocks[:, 8:12], blocks[:, 12:16]
    scales = np.hstack([first & 63, shared & 15 | first >> 6 << 4])
    minima = np.hstack([second & 63, shared >> 4 | second >> 6 << 4])
    return np.asarray(_times(_number(blocks, 0) * scales, values) - (_number(blocks, 2) * minima).repeat(32, 1))


def _q2_k(blocks: Array) -> Array:
    scaled = _times(_number(blocks, 80) * (blocks[:, :16] & 15), _fields(blocks[:, 16:80], 2, 32))
    return np.asarray(scaled - (_number(blocks, 82) * (blocks[:, :16] >> 4)).repeat(16, 1))


def _q3_k(blocks: Array) -> Array:
    scales = (_fields(blocks[:, 96:104], 4, 8) | _fields(blocks[:, 104:108], 2, 4) << 4) - 32
    values = (_fields(blocks[:, 32:96], 2, 32) | _fields(blocks[:, :32], 1, 32) << 2) - 4
    return _times(_number(blocks, 108) * scales, values)


def _q6_k(blocks: Array) -> Array:
    values = (_fields(blocks[:, :128], 4, 64) | _fields(blocks[:, 128:192], 2, 32) << 4) - 32
    return _times(_number(blocks, 208) * blocks[:, 192:208].view(np.int8), values)


def _iq4_xs(blocks: Array) -> Array:
    scales = (_fields(blocks[:, 4:8], 4, 1) | _fields(blocks[:, 2:4], 2, 1) << 4) - 32
    return _times(_number(blocks, 0) * scales, _NONLINEAR[_fields(blocks[:, 8:], 4, 16)])


def _tq1_0(blocks: Array) -> Array:
    """A byte is a fraction of 256, whose digits in base three are the values."""
    runs = [(blocks[:, :32], 5), (blocks[:, 32:48], 5), (blocks[:, 48:52], 4)]
    shifted = np.hstack([run * np.uint8(3**digit) for run, digits in runs for digit in range(digits)])
    return _number(blocks, 52) * ((shifted.astype(np.int16) * 3 >> 8) - 1)


def _mxfp4(blocks: Array) -> Array:
    return np.ldexp(np.float32(1), blocks[:, :1].astype(np.int32) - 128) * _DOUBLED_E2M1[_fields(blocks[:, 1:], 4, 16)]


def _nvfp4(blocks: Array) -> Array:
    exponent, fraction = (blocks[:, :4] >> 3 & 15).astype(np.int32), (blocks[:, :4] & 7).astype(np.float32)
    halves = np.ldexp(np.where(exponent > 0, fraction + 8, fraction), np.maximum(exponent, 1) - 11)
    return _times(np.where(blocks[:, :4] == 0x7F, 0, halves), _DOUBLED_E2M1[_fields(blocks[:, 4:], 4, 8)])


_DECODERS: dict[str, Callable[[Array], Any]] = {
    "q1_0": lambda b: _number(b, 0) * (2 * _fields(b[:, 2:], 1, 1) - 1),
    "q2_0": lambda b: _number(b, 0) * (_fields(b[:, 2:], 2, 1) - 1),
    "q4_0": lambda b: _number(b, 0) * (_fields(b[:, 2:], 4, 16) - 8),
    "q4_1": lambda b: _number(b, 0) * _fields(b[:, 4:], 4, 16) + _number(b, 2),
    "q5_0": lambda b: _number(b, 0) * (_five_bits(b[:, 2:]) - 16),
    "q5_1": lambda b: _number(b, 0) * _five_bits(b[:, 4:]) + _number(b, 2),
    "q8_0": lambda b: _number(b, 0) * b[:, 2:].view(np.int8),
    "q8_1": lambda b: _number(b, 0) * b[:, 4:].view(np.int8),
    "q2_k": _q2_k,
    "q3_k": _q3_k,
    "q4_k": lambda b: _with_minima(b, _fields(b[:, 16:], 4, 32)),
    "q5_k": lambda b: _with_minima(b, _fields(b[:, 48:], 4, 32) | _fields(b[:, 16:48], 1, 32) << 4),
    "q6_k": _q6_k,
    "q8_k": lambda b: _number(b, 0, "<f4") * b[:, 4:260].view(np.int8),
    "iq4_nl": lambda b: _number(b, 0) * _NONLINEAR[_fields(b[:, 2:], 4, 16)],
    "iq4_xs": _iq4_xs,
    "tq1_0": _tq1_0,
    "tq2_0": lambda b: _number(b, 64) * (_fields(b[:, :64], 2, 32) - 1),
    "mxfp4": _mxfp4,
    "nvfp4": _nvfp4,
}


def decoded_blocks(data: Array, format: str) -> Array:
    """Return the values of a vector of bytes, with a row for each block."""
    size, name = BLOCK_FORMATS[format].size, format.removeprefix("gguf:")
    decode = _DECODERS.get(name) or _with_codebook(name)
    if data.ndim != 1 or data.dtype != np.uint8 or data.size % size:
        raise ValueError(f"the input must be a vector of bytes, with {size} for each block")
    values: Array = decode(np.ascontiguousarray(data).reshape(-1, size))
    return values


def _with_codebook(name: str) -> Callable[[Array], Any]:
    """The remaining formats index tables of thousands of numbers, which the format's own package has."""
    try:
        import gguf
    except ImportError:
        raise MissingKernelError(f"the format {name} needs the package gguf: pip install gguf") from None
    kind = gguf.GGMLQuantizationType[name.upper()]
    elements = BLOCK_FORMATS[f"gguf:{name}"].elements
    return lambda blocks: gguf.dequantize(blocks, kind) if len(blocks) else np.zeros((0, elements), np.float32)
