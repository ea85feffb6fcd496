"""Resizing and sampling images, and the regions of detectors."""

from __future__ import annotations

import io
from functools import reduce
from math import ceil, floor
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.errors import MissingKernelError
from onnxsmith._evaluation.kernels._arguments import Floats, Ints, axis_of, listed, on_axis
from onnxsmith._evaluation.kernels._sampling import RADIUS, taps_around, weight_at, weighted_corners
from onnxsmith._evaluation.precision import widen, widened
from onnxsmith._tensors.casting import saturate_cast
from onnxsmith._tensors.dtypes import Array

_IMAGE_FORMATS = ("BMP", "JPEG", "JPEG2000", "PNG", "PPM", "TIFF", "WEBP")

_HALF = 0.5 + 1e-6
"""A little more, so that a coordinate which float32 puts just beside a tie counts as one."""
_ROUNDINGS: dict[str, Any] = {
    "round_prefer_floor": lambda x: np.ceil(x.astype(np.float64) - _HALF),
    "round_prefer_ceil": lambda x: np.floor(x.astype(np.float64) + _HALF),
    "floor": np.floor,
    "ceil": np.ceil,
}


def image_decoder(encoded_stream: Array, *, pixel_format: str, call: Call) -> Array:
    try:
        from PIL import Image
    except ImportError:
        raise MissingKernelError("decoding an image needs Pillow: pip install pillow") from None
    channels = 1 if pixel_format == "Grayscale" else 3
    try:
        with Image.open(io.BytesIO(encoded_stream.tobytes()), formats=_IMAGE_FORMATS) as image:
            call.reserve(image.size, 4)
            pixels = np.asarray(image.convert("L" if channels == 1 else "RGB")).reshape(image.height, image.width, -1)
    except OSError:
        return np.zeros((0, 0, channels), np.uint8)
    return pixels[..., ::-1] if pixel_format == "BGR" else pixels


def resize(
    x: Array,
    roi: Array | None,
    scales: Array | None,
    sizes: Array | None,
    *,
    antialias: int,
    axes: Ints | None,
    coordinate_transformation_mode: str,
    cubic_coeff_a: float,
    exclude_outside: int,
    extrapolation_value: float,
    keep_aspect_ratio_policy: str,
    mode: str,
    nearest_mode: str,
    call: Call,
) -> Array:
    chosen = [axis_of(axis, x.ndim) for axis in axes or range(x.ndim)]
    if len(set(chosen)) < len(chosen):
        raise ValueError(f"axes names an axis twice: {chosen}")
    factors, lengths = _scales_and_sizes([x.shape[axis] for axis in chosen], scales, sizes, keep_aspect_ratio_policy)
    is_crop = coordinate_transformation_mode == "tf_crop_and_resize"
    regions = (
        widen(roi).reshape(2, len(chosen)).T.tolist()
        if is_crop and roi is not None and roi.size
        else [(0, 1)] * len(chosen)
    )
    y, outside = x if mode == "nearest" else _floats(x), np.array(False)
    # Axes that shrink come first, so that no step is larger than both the input and the result.
    for scale, length, axis, region in sorted(zip(factors, lengths, chosen, regions, strict=True)):
        size = x.shape[axis]
        if length == size and scale == 1 and tuple(region) == (0, 1):
            continue
        call.reserve([*np.delete(y.shape, axis), length], 8)
        places = _source_coordinates(coordinate_transformation_mode, size, length, scale, region)
        if is_crop:
            outside = outside | on_axis((places < 0) | (places > size - 1), axis, x.ndim)
        if mode == "nearest" or not length:
            y = y.take(_ROUNDINGS[nearest_mode](places).astype(np.intp), axis, mode="clip")
        else:
            stretch = 1 / min(scale, 1) if antialias else 1
            y = _interpolated(y, axis, places, mode, stretch, cubic_coeff_a, exclude_outside, call)
    if outside.any():
        y = np.where(outside, extrapolation_value, widen(y))
    return saturate_cast(y, x.dtype) if x.dtype.kind in "iu" and y.dtype != x.dtype else y


def _floats(x: Array) -> Array:
    wide: Array = widen(x)
    return wide if wide.dtype.kind in "fc" else wide.astype(np.float64)


def _scales_and_sizes(
    given: Ints, scales: Array | None, sizes: Array | None, policy: str
) -> tuple[list[float], list[int]]:
    if sizes is not None and sizes.size:
        lengths = listed(sizes)
        factors = [length / size if size else 1 for length, size in zip(lengths, given, strict=True)]
        if policy != "stretch":
            factors = [min(factors) if policy == "not_larger" else max(factors)] * len(given)
            lengths = [floor(factors[0] * size + 0.5) for size in given]
    elif scales is not None and scales.size:
        factors = listed(scales)
        # The product is a float32, as in runtimes, so that 10 * 0.7 is 7.
        lengths = [floor(np.float32(scale) * np.float32(size)) for scale, size in zip(factors, given, strict=True)]
    else:
        raise ValueError("it has neither scales nor sizes")
    if min(lengths) < 0:
        raise ValueError(f"the output would have the sizes {lengths}")
    return factors, lengths


def _source_coordinates(transformation: str, size: int, length: int, scale: float, region: Floats) -> Array:
    """Where each element of a resized axis lies on the original one. In float32, so that ties fall as in runtimes."""
    index, scale, last = np.arange(length, dtype=np.float32), float(np.float32(scale)), size - 1
    match transformation:
        case "asymmetric":
            return index / scale
        case "tf_half_pixel_for_nn":
            return (index + 0.5) / scale
        case "align_corners":
            return index * last / max(length - 1, 1)
        case "tf_crop_and_resize" if length > 1:
            return region[0] * last + index * (region[1] - region[0]) * last / (length - 1)
        case "tf_crop_and_resize":
            return index + (region[0] + region[1]) * last / 2
        case "pytorch_half_pixel" if length <= 1:
            return index
        case "half_pixel_symmetric":
            # From the middle, so that the middle element falls exactly.
            return last / 2 + (index - (length - 1) / 2) / scale
    return (index + 0.5) / scale - 0.5


def _interpolated(
    x: Array, axis: int, places: Array, mode: str, stretch: float, coefficient: float, exclude_outside: int, call: Call
) -> Array:
    """Resample one axis. With antialiasing, the filter is `stretch` times as wide."""
    reach = ceil(RADIUS[mode] * stretch)
    call.reserve([2 * reach, len(places)], 8)
    call.reserve_sequence(2 * reach)
    pixels = np.floor(places).astype(np.intp) + np.arange(1 - reach, reach + 1)[:, None]
    weights = weight_at((pixels - places) / stretch, mode, coefficient)
    if exclude_outside:
        weights = weights * ((pixels >= 0) & (pixels < x.shape[axis]))
    weights = (weights / weights.sum(0)).astype(x.real.dtype)
    terms = (
        x.take(pixel, axis, mode="clip") * on_axis(weight, axis, x.ndim)
        for pixel, weight in zip(pixels, weights, strict=True)
    )
    return np.asarray(reduce(np.add, terms))


def upsample(x: Array, scales: Array | Floats, *, mode: str, call: Call) -> Array:
    """Also the first Resize. Where that shrinks an axis, the nearest element is the next one, as in onnxruntime."""
    factors, lengths = _scales_and_sizes(x.shape, np.asarray(scales), None, "stretch")
    y = x if mode == "nearest" else _floats(x)
    for axis, (scale, length) in enumerate(zip(factors, lengths, strict=True)):
        if scale != 1:
            call.reserve([*np.delete(y.shape, axis), length], 8)
            places = _source_coordinates("asymmetric", x.shape[axis], length, scale, (0, 1))
            if mode == "nearest":
                y = y.take((np.ceil(places) if scale < 1 else places).astype(np.intp), axis, mode="clip")
            else:
                y = _interpolated(y, axis, places, "linear", 1, 0, 0, call)
    return y


def grid_sample(x: Array, grid: Array, *, align_corners: int, mode: str, padding_mode: str, call: Call) -> Array:
    mode, (batch, channels, *sizes) = mode.removeprefix("bi"), x.shape
    if grid.ndim != x.ndim or (len(grid), grid.shape[-1]) != (batch, len(sizes)):
        raise ValueError(f"a grid of the shape {list(grid.shape)} does not suit an input of {list(x.shape)}")
    points = widen(grid).reshape(batch, np.prod(grid.shape[1:-1]), len(sizes))
    taps = []
    for size, normal in zip(sizes, np.moveaxis(points, -1, 0)[::-1], strict=True):
        places = (normal + 1) / 2 * (size - 1) if align_corners else ((normal + 1) * size - 1) / 2
        if mode != "cubic":
            places = _brought_inside(places, size, padding_mode, align_corners)
        around = taps_around(places, mode)
        taps.append([(_brought_inside(pixel, size, padding_mode, align_corners), weight) for pixel, weight in around])
    y: Array = reduce(np.add, weighted_corners(_floats(x), taps, call))
    return y.reshape(batch, channels, *grid.shape[1:-1])


def _brought_inside(places: Array, size: int, padding_mode: str, align_corners: int) -> Array:
    if padding_mode == "zeros":
        return places
    if padding_mode == "reflection" and size > 1:
        low, width = (0, size - 1) if align_corners else (-0.5, size)
        places = low + width - np.abs((places - low) % (2 * width) - width)
    return np.clip(places, 0, size - 1)


@widened
def roi_align(
    x: Array,
    rois: Array,
    batch_indices: Array,
    *,
    coordinate_transformation_mode: str,
    mode: str,
    output_height: int,
    output_width: int,
    sampling_ratio: int,
    spatial_scale: float,
    call: Call,
) -> Array:
    bins, is_shifted = (output_height, output_width), coordinate_transformation_mode == "half_pixel"
    call.reserve(shape := [len(rois), x.shape[1], *bins], x.itemsize)
    call.reserve_sequence(len(rois))
    y = np.zeros(shape, x.dtype)
    for region, box, image in zip(y, rois * spatial_scale - 0.5 * is_shifted, batch_indices, strict=True):
        starts, extents = box[1::-1], box[:1:-1] - box[1::-1]
        steps = (extents if is_shifted else np.maximum(extents, 1)) / np.array(bins, x.dtype)
        counts = [sampling_ratio if sampling_ratio > 0 else ceil(step) for step in steps]
        if min(counts) < 1:
            continue
        call.reserve([*shape, *counts], 8)
        lines = [
            start + (np.arange(n * count, dtype=x.dtype) + 0.5) * step / count
            for start, step, n, count in zip(starts, steps, bins, counts, strict=True)
        ]
        taps = []
        for size, places in zip(x.shape[2:], np.meshgrid(*lines, indexing="ij"), strict=True):
            # Up to one pixel outside, the edge counts.
            near = np.where((places < -1) | (places > size), -2, np.clip(places, 0, size - 1))
            taps.append(taps_around(near.reshape(1, -1), "linear"))
        samples = reduce(np.add if mode == "avg" else np.maximum, weighted_corners(x[image][None], taps, call))
        cells = samples.reshape(x.shape[1], bins[0], counts[0], bins[1], counts[1])
        region[...] = cells.mean((2, 4)) if mode == "avg" else cells.max((2, 4))
    return y


def roi_align_10(
    x: Array, rois: Array, batch_indices: Array, *, coordinate_transformation_mode: str, call: Call, **attributes: Any
) -> Array:
    """Its boxes are not shifted, unlike those of later versions by default."""
    return roi_align(
        x, rois, batch_indices, coordinate_transformation_mode="output_half_pixel", call=call, **attributes
    )


@widened
def max_roi_pool(x: Array, rois: Array, *, pooled_shape: Ints, spatial_scale: float, call: Call) -> Array:
    call.reserve([len(rois), x.shape[1], *np.maximum(pooled_shape, x.shape[2:])], x.itemsize)
    call.reserve_sequence(len(rois))
    scaled = rois[:, 1:] * spatial_scale
    y = np.zeros((len(rois), x.shape[1], *pooled_shape), x.dtype)
    for region, image, box in zip(y, rois[:, 0], np.trunc(scaled + np.copysign(0.5, scaled)), strict=True):
        peaks = x[int(image)]
        for axis, (count, first, last) in enumerate(zip(pooled_shape, box[1::-1], box[:1:-1], strict=True), 1):
            edges = np.arange(count + 1, dtype=np.float32) * np.float32(max(last - first + 1, 1) / count)
            limits = np.stack([np.floor(edges[:-1]), np.ceil(edges[1:])], 1) + first
            limits = np.clip(limits, 0, peaks.shape[axis]).astype(np.intp)
            # `reduceat` takes no limit at the very end, so the axis gets one more element.
            longer = np.insert(peaks, peaks.shape[axis], -np.inf, axis)
            found = np.maximum.reduceat(longer, limits.ravel(), axis).take(range(0, 2 * count, 2), axis)
            peaks = np.where(on_axis(limits[:, 0] < limits[:, 1], axis, 3), found, 0)
        region[...] = peaks
    return y


def non_max_suppression(
    boxes: Array,
    scores: Array,
    max_output_boxes_per_class: Array | None,
    iou_threshold: Array | None,
    score_threshold: Array | None,
    *,
    center_point_box: int,
    call: Call,
) -> Array:
    most, overlap = (0 if given is None else given.item() for given in (max_output_boxes_per_class, iou_threshold))
    first, second = boxes[..., :2], boxes[..., 2:]
    corners = (first - second / 2, first + second / 2) if center_point_box else (first, second)
    lows, highs = np.minimum(*corners), np.maximum(*corners)
    areas = (highs - lows).prod(-1)
    call.reserve([scores.size, min(most, scores.shape[2])], 1)
    call.reserve_sequence(scores.shape[0] * scores.shape[1])
    selected = []
    for image, kind in np.ndindex(scores.shape[:2]):
        order = np.argsort(-scores[image, kind], kind="stable")
        if score_threshold is not None:
            order = order[scores[image, kind, order] > score_threshold.item()]
        low, high, area = lows[image], highs[image], areas[image]
        for _ in range(most):
            if not order.size:
                break
            best, order = order[0], order[1:]
            selected.append((image, kind, best))
            shared = np.maximum(np.minimum(high[best], high[order]) - np.maximum(low[best], low[order]), 0).prod(-1)
            order = order[~(shared / (area[best] + area[order] - shared) > overlap)]
    return np.array(selected, np.int64).reshape(-1, 3)
