"""Between labels, numbers and maps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.kernels._arguments import Floats, Ints, Strings, listed, zero_of
from onnxsmith._evaluation.kernels._scores import feature_rows, labels_of
from onnxsmith._evaluation.kernels.ai_onnx.casts import cast_like
from onnxsmith._tensors.dtypes import Array

_CAST_TARGETS = {"TO_FLOAT": np.float32, "TO_INT64": np.int64, "TO_STRING": object}


def _places(x: Array, keys: Array | Sequence[Any]) -> Array:
    """Where each element is among the keys, or -1. The last of equal keys counts, and NaN finds NaN."""
    table = {key if key == key else None: place for place, key in enumerate(listed(keys))}
    return np.array([table.get(item if item == item else None, -1) for item in listed(x)], np.intp).reshape(x.shape)


def _mapped(x: Array, keys: Array | Sequence[Any], values: Array, default: Any) -> Array:
    if len(keys) != len(values):
        raise ValueError(f"it has {len(keys)} keys for {len(values)} values")
    return np.concatenate([values, np.array([default], values.dtype)])[_places(x, keys), ...]


def category_mapper(
    x: Array, *, cats_int64s: Ints | None, cats_strings: Strings | None, default_int64: int, default_string: str
) -> Array:
    numbers, names = np.array(cats_int64s or (), np.int64), np.array(cats_strings or (), object)
    return (
        _mapped(x, names, numbers, default_int64) if x.dtype.kind == "O" else _mapped(x, numbers, names, default_string)
    )


def label_encoder_1(x: Array, *, classes_strings: Strings | None, default_int64: int, default_string: str) -> Array:
    """Each class has its position for a number."""
    numbers = range(len(classes_strings or ()))
    return category_mapper(
        x, cats_int64s=numbers, cats_strings=classes_strings, default_int64=default_int64, default_string=default_string
    )


def label_encoder(
    x: Array,
    *,
    default_float: float,
    default_int64: int,
    default_string: str,
    default_tensor: Array | None,
    keys_floats: Floats | None,
    keys_int64s: Ints | None,
    keys_strings: Strings | None,
    keys_tensor: Array | None,
    values_floats: Floats | None,
    values_int64s: Ints | None,
    values_strings: Strings | None,
    values_tensor: Array | None,
) -> Array:
    keys = keys_floats or keys_int64s or keys_strings or () if keys_tensor is None else keys_tensor
    values = values_tensor
    if values is None:
        values = np.array(values_floats, np.float32) if values_floats else labels_of(values_int64s, values_strings)
    usual = {"f": default_float, "O": default_string}.get(values.dtype.kind, default_int64)
    return _mapped(x, keys, values, usual if default_tensor is None else default_tensor.item())


def one_hot_encoder(
    x: Array, *, cats_int64s: Ints | None, cats_strings: Strings | None, zeros: int, call: Call
) -> Array:
    categories = labels_of(cats_int64s, cats_strings)
    call.reserve([*x.shape, len(categories)], 4)
    places = _places(x if x.dtype.kind == "O" else x.astype(np.int64), categories)
    if not zeros and (places < 0).any():
        raise ValueError(f"{listed(x[places < 0])[0]!r} is none of the categories")
    return np.asarray(places[..., None] == np.arange(len(categories)))


def _map_values(x: dict[Any, Array], keys: Sequence[Any]) -> Array:
    """The map's value for each key, or zero. An empty map has no type, and counts as one of floats."""
    dtype = next((value.dtype for value in x.values()), np.dtype(np.float32))
    return np.array([x[key].item() if key in x else zero_of(dtype) for key in keys], dtype)


def cast_map(x: dict[int, Array], *, cast_to: str, map_form: str, max_map: int, call: Call) -> Array:
    keys, target = sorted(x), np.zeros((), _CAST_TARGETS[cast_to])
    values = cast_like(_map_values(x, keys), target, saturate=1, round_mode="up")
    if map_form == "DENSE":
        return values[None]
    if keys and not 0 <= keys[0] <= keys[-1] < max_map:
        raise ValueError(f"the keys go from {keys[0]} to {keys[-1]}, but max_map is {max_map}")
    call.reserve([max_map], 8)
    result = np.full((1, max_map), "0" if cast_to == "TO_STRING" else 0, target.dtype)
    result[0, keys] = values
    return result


def dict_vectorizer(x: dict[Any, Array], *, int64_vocabulary: Ints | None, string_vocabulary: Strings | None) -> Array:
    return _map_values(x, string_vocabulary or int64_vocabulary or ())[None]


def zip_map(
    x: Array, *, classlabels_int64s: Ints | None, classlabels_strings: Strings | None, call: Call
) -> list[dict[Any, float]]:
    labels = classlabels_strings or classlabels_int64s or ()
    call.reserve_sequence(x.size)
    return [dict(zip(labels, row, strict=True)) for row in feature_rows(x).tolist()]
