"""Between real numbers and their quantized forms, and products of those."""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Ints, axis_of, dtype_of, on_axis
from onnxsmith._evaluation.kernels._blocks import decoded_blocks
from onnxsmith._evaluation.kernels._products import convolved, matrix_product
from onnxsmith._evaluation.kernels._windows import windows
from onnxsmith._evaluation.precision import widen
from onnxsmith._tensors.casting import integer_range, saturate_cast
from onnxsmith._tensors.dtypes import Array, element_type_of


def _spread(parameter: Array, x: Array, axis: int, block_size: int) -> Array:
    """A scale or a zero point, made to broadcast to `x`: one in all, one for each slice, or one for each block."""
    wide: Array = widen(parameter)
    if parameter.size == 1:
        return wide.reshape(())
    axis = axis_of(axis, x.ndim) if x.ndim > 1 else 0
    if not block_size:
        return on_axis(wide.reshape(x.shape[axis]), axis, x.ndim)
    blocks = (*x.shape[:axis], -(-x.shape[axis] // block_size), *x.shape[axis + 1 :])
    if wide.shape != blocks:
        raise ValueError(f"a scale or a zero point has the shape {list(wide.shape)}, but must have {list(blocks)}")
    return wide.take(np.arange(x.shape[axis]) // block_size, axis)


def _quantized(values: Array, zero_point: Array | int, dtype: np.dtype[np.generic], saturate: int = 1) -> Array:
    element = element_type_of(dtype)
    if element.kind == "float":
        # Adding a zero would take the sign from a negative one.
        shifted = np.where(zero_point == 0, values, values + zero_point)
        return saturate_cast(shifted, dtype) if saturate or element.bits < 8 else shifted.astype(dtype)
    if element.bits > 16:
        return saturate_cast(np.rint(values).astype(np.float64) + zero_point, dtype)
    least, greatest = integer_range(element)
    codes = np.asarray(np.rint(values) + zero_point)
    codes.clip(least, greatest, out=codes)
    np.copyto(codes, least, where=np.isnan(codes))
    return codes.astype(dtype)


def quantize_linear(
    x: Array,
    y_scale: Array,
    y_zero_point: Array | None,
    *,
    axis: int,
    block_size: int,
    output_dtype: int,
    precision: int,
    saturate: int,
) -> Array:
    dtype = y_zero_point.dtype if y_zero_point is not None else dtype_of(output_dtype) if output_dtype else np.uint8
    working = dtype_of(precision) if precision else y_scale.dtype
    if element_type_of(working).kind != "float" or working.itemsize == 1:
        working = np.dtype(np.float64 if working.kind == "i" else np.float32)
    values = widen(np.asarray(x.astype(working, copy=False) / _spread(y_scale, x, axis, block_size).astype(working)))
    zero = 0 if y_zero_point is None else _spread(y_zero_point, x, axis, block_size)
    return _quantized(values, zero, np.dtype(dtype), saturate)


def dequantize_linear(
    x: Array, x_scale: Array, x_zero_point: Array | None, *, axis: int, block_size: int, output_dtype: int
) -> Array:
    values: Array = x.astype(np.float64 if x.itemsize > 2 else np.float32)
    if x_zero_point is not None:
        values -= _spread(x_zero_point, x, axis, block_size)
    values *= _spread(x_scale, x, axis, block_size)
    return values.astype(dtype_of(output_dtype) if output_dtype else x_scale.dtype, copy=False)


def dynamic_quantize_linear(x: Array) -> tuple[Array, Array, Array]:
    low, high = x.min(initial=0), x.max(initial=0)
    # An input of zeros alone has no range, and any scale will do.
    scale = (high - low) / np.float32(255) if high != low else np.float32(1)
    zero_point = _quantized(-low / scale, 0, np.dtype(np.uint8))
    return _quantized(x / scale, zero_point, zero_point.dtype), np.asarray(scale), zero_point


def dequantize_packed(x: Array, *, format: str, output_dtype: int, shape: Ints, call: Call) -> Array:
    call.reserve(shape, 4)
    values = decoded_blocks(x, format)
    if not shape or min(shape) < 0 or shape[-1] % values.shape[1] or prod(shape) != values.size:
        raise ValueError(f"{len(values)} blocks of {values.shape[1]} elements do not make the shape {list(shape)}")
    if (dtype := dtype_of(output_dtype)).name not in ("float16", "bfloat16", "float32", "float64"):
        raise ValueError(f"output_dtype is {dtype}, but must be a float of at least 16 bits")
    return values.reshape(shape).astype(dtype, copy=False)


def pack(
    x: Array, *, axis: int, bits: int | None, group_size: int | None, output_type: int, radix: int | None, call: Call
) -> Array:
    word = dtype_of(output_type)
    radix, size, width = _coding(bits, radix, group_size, word)
    if x.size and x.max() >= radix:
        raise ValueError(f"the code {x.max()} does not fit: codes must be below {radix}")
    rows = np.moveaxis(x, axis_of(axis, x.ndim), -1)
    call.reserve([*rows.shape[:-1], -(-rows.shape[-1] // size), max(size, width)], 8)
    stream = _to_digits(_from_digits(rows, radix, size), 2, width)
    return np.moveaxis(_from_digits(stream, 2, 8 * word.itemsize).astype(word), -1, axis)


def unpack(
    x: Array, count: Array, *, axis: int, bits: int | None, group_size: int | None, radix: int | None, call: Call
) -> Array:
    radix, size, width = _coding(bits, radix, group_size, x.dtype)
    if count.ndim or count.dtype != np.int64 or count < 0:
        raise ValueError("count must be a scalar of int64, and not negative")
    rows, word_bits = np.moveaxis(x, axis_of(axis, x.ndim), -1), 8 * x.itemsize
    used_bits = -(-int(count) // size) * width
    if rows.shape[-1] != (words := -(-used_bits // word_bits)):
        raise ValueError(f"{count} codes take {words} words, but a row has {rows.shape[-1]}")
    call.reserve([*rows.shape, word_bits], 8)
    groups = _from_digits(_to_digits(rows, 2, word_bits)[..., :used_bits], 2, width)
    if groups.size and groups.max() >= radix**size:
        raise ValueError(f"the number {groups.max()} is no group of {size} codes below {radix}")
    return np.moveaxis(_to_digits(groups, radix, size)[..., : int(count)], -1, axis)


def _coding(bits: int | None, radix: int | None, size: int | None, word: np.dtype[Any]) -> tuple[int, int, int]:
    """The radix, the codes in a group, and the bits of a group."""
    if word not in (np.uint8, np.uint32):
        raise ValueError(f"the words are {word}, but must be uint8 or uint32")
    if bits is not None and radix is None and size is None and 1 <= bits <= 8:
        return 2**bits, 1, bits
    if bits is None and radix and size and 2 <= radix <= 256 and 0 < size < 63 and radix**size < 2**63:
        return radix, size, (radix**size - 1).bit_length()
    raise ValueError("give either bits from 1 to 8, or a radix from 2 to 256 and a group_size whose power fits int64")


def _from_digits(digits: Array, base: int, count: int) -> Array:
    """Each run of `count` digits along the last axis as one number, lowest digit first. Zeros fill the last run."""
    filled = np.pad(digits, [(0, 0)] * (digits.ndim - 1) + [(0, -digits.shape[-1] % count)])
    runs = filled.reshape(*digits.shape[:-1], filled.shape[-1] // count, count)
    numbers: Array = runs @ base ** np.arange(count, dtype=np.int64)
    return numbers


def _to_digits(numbers: Array, base: int, count: int) -> Array:
    digits: Array = numbers[..., None] // base ** np.arange(count, dtype=np.int64) % base
    return digits.reshape(*numbers.shape[:-1], numbers.shape[-1] * count)


def _centred(x: Array, zero_point: Array | None, axis: int, terms: int) -> Array:
    """The values less their zero point, as floats in which a sum of so many products is exact, and quick."""
    values: Array = x.astype(np.float32 if terms * 255 * 255 < 2**24 and x.dtype.kind in "iu" else np.float64)
    if zero_point is not None:
        values -= _along(zero_point, axis, x.ndim)
    return values


def _along(parameter: Array, axis: int, rank: int) -> Array:
    """A vector goes along the axis. Any other shape broadcasts as it is."""
    wide: Array = widen(parameter)
    return wide.reshape(()) if wide.size == 1 else on_axis(wide, axis % rank, rank) if wide.ndim == 1 else wide


def _integer_product(a: Array, b: Array, a_zero: Array | None, b_zero: Array | None, call: Call) -> Array:
    return matrix_product(_centred(a, a_zero, -2, a.shape[-1]), _centred(b, b_zero, -1, a.shape[-1]), call)


def mat_mul_integer(a: Array, b: Array, a_zero_point: Array | None, b_zero_point: Array | None, *, call: Call) -> Array:
    return _integer_product(a, b, a_zero_point, b_zero_point, call).astype(np.int64).astype(np.int32)


def q_linear_mat_mul(
    a: Array,
    a_scale: Array,
    a_zero_point: Array,
    b: Array,
    b_scale: Array,
    b_zero_point: Array,
    y_scale: Array,
    y_zero_point: Array,
    *,
    call: Call,
) -> Array:
    y = _integer_product(a, b, a_zero_point, b_zero_point, call)
    for scale, axis in (a_scale, -2), (b_scale, -1):
        y = y * np.broadcast_to(_along(scale, axis, y.ndim), y.shape).astype(np.float64)
    return _quantized(y / widen(y_scale).item(), widen(y_zero_point).reshape(()), y_zero_point.dtype)


def conv_integer(
    x: Array,
    w: Array,
    x_zero_point: Array | None,
    w_zero_point: Array | None,
    *,
    auto_pad: str,
    dilations: Ints | None,
    group: int,
    pads: Ints | None,
    strides: Ints | None,
    call: Call,
) -> Array:
    slides, terms = windows(x.shape[2:], w.shape[2:], pads, strides, dilations, auto_pad), prod(w.shape[1:])
    y = convolved(_centred(x, x_zero_point, 1, terms), _centred(w, w_zero_point, 0, terms), slides, group, call)
    return y.astype(np.int64).astype(np.int32)


def q_linear_conv(
    x: Array,
    x_scale: Array,
    x_zero_point: Array,
    w: Array,
    w_scale: Array,
    w_zero_point: Array,
    y_scale: Array,
    y_zero_point: Array,
    bias: Array | None,
    *,
    kernel_shape: Ints | None,
    call: Call,
    **geometry: Any,
) -> Array:
    totals = conv_integer(x, w, x_zero_point, w_zero_point, call=call, **geometry)
    if bias is not None:
        totals += on_axis(bias, 1, totals.ndim)
    y = totals.astype(np.float32)
    y *= x_scale.reshape(()) * _along(w_scale, 1, y.ndim) / y_scale.reshape(())
    return _quantized(y, y_zero_point.reshape(()), y_zero_point.dtype)
