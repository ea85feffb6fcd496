"""Fourier transforms. The last axis holds a real number, or a real and an imaginary part."""

from __future__ import annotations

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import axis_of, dtype_of, scalar
from onnxsmith._evaluation.precision import widen, widened
from onnxsmith._tensors.dtypes import Array


def _numbers(x: Array) -> Array:
    if x.shape[-1] not in (1, 2):
        raise ValueError(f"the last axis has {x.shape[-1]} elements, but must have 1 or 2")
    return x[..., 0] if x.shape[-1] == 1 else x[..., 0] + 1j * x[..., 1]


def _spectrum(signal: Array, length: int, axis: int, onesided: int) -> Array:
    if onesided and np.iscomplexobj(signal):
        return _parts(np.fft.fft(signal, length, axis).take(range(length // 2 + 1), axis))
    return _parts((np.fft.rfft if onesided else np.fft.fft)(signal, length, axis))


def _parts(numbers: Array) -> Array:
    return np.stack([numbers.real, numbers.imag], -1)


@widened
def dft(
    x: Array, dft_length: Array | None, axis: Array | int | None, *, inverse: int, onesided: int, call: Call
) -> Array:
    position, signal = axis_of(-2 if axis is None else scalar(axis), x.ndim), _numbers(x)
    size = signal.shape[position]
    length = dft_length.item() if dft_length is not None else 2 * (size - 1) if inverse and onesided else size
    call.reserve([*np.delete(signal.shape, position), length], 16)
    if not inverse:
        return _spectrum(signal, length, position, onesided)
    return (
        np.fft.irfft(signal, length, position)[..., None] if onesided else _parts(np.fft.ifft(signal, length, position))
    )


@widened
def stft(
    x: Array, frame_step: Array, window: Array | None, frame_length: Array | None, *, onesided: int, call: Call
) -> Array:
    signal, step = _numbers(x if x.ndim == 3 else x[..., None]), frame_step.item()
    length = frame_length.item() if frame_length is not None else signal.shape[1] if window is None else len(window)
    if step < 1:
        raise ValueError(f"frame_step is {step}, but must be positive")
    frames = np.lib.stride_tricks.sliding_window_view(signal, length, 1)[:, ::step]
    call.reserve(frames.shape, 16)
    return _spectrum(frames if window is None else frames * window.reshape(length), length, 2, onesided)


def mel_weight_matrix(
    num_mel_bins: Array,
    dft_length: Array,
    sample_rate: Array,
    lower_edge_hertz: Array,
    upper_edge_hertz: Array,
    *,
    output_datatype: int,
    call: Call,
) -> Array:
    bands, length = num_mel_bins.item(), dft_length.item()
    call.reserve([length // 2 + 1, bands + 2], 8)
    low, high = (2595 * np.log10(1 + widen(edge).item() / 700) for edge in (lower_edge_hertz, upper_edge_hertz))
    # As in runtimes, the last corner lies one step below the upper edge, and each is rounded down to a bin.
    hertz = 700 * (10 ** (np.linspace(low, high, bands + 2, endpoint=False) / 2595) - 1)
    corners = (length + 1) * hertz // sample_rate.item()
    left, peak, right, bins = corners[:-2], corners[1:-1], corners[2:], np.arange(length // 2 + 1)[:, None]
    slopes = np.where(bins < peak, (bins - left) / (peak - left), (right - bins) / (right - peak))
    return np.where(bins == peak, 1, np.maximum(slopes, 0)).astype(dtype_of(output_datatype))
