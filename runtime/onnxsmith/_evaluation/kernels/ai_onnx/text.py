"""Operators on strings."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

import numpy as np

from onnxsmith._evaluation.bounds import Call
from onnxsmith._evaluation.errors import BoundError
from onnxsmith._evaluation.kernels._arguments import Floats, Ints, Strings
from onnxsmith._tensors.dtypes import Array


def string_concat(x: Array, y: Array, *, call: Call) -> Array:
    call.reserve_broadcast(x, y, itemsize=sum(max(map(len, side.flat), default=0) for side in (x, y)) + x.itemsize)
    return np.asarray(x + y, object)


def string_split(x: Array, *, delimiter: str | None, maxsplit: int | None, call: Call) -> tuple[Array, Array]:
    rows = [text.split(delimiter or None, -1 if maxsplit is None else maxsplit) for text in x.flat]
    width = max(map(len, rows), default=0)
    call.reserve([x.size, width], x.itemsize)
    pieces = np.array([row + [""] * (width - len(row)) for row in rows], object)
    return pieces.reshape(*x.shape, width), np.array([*map(len, rows)]).reshape(x.shape)


def string_normalizer(x: Array, *, case_change_action: str, is_case_sensitive: int, stopwords: Strings | None) -> Array:
    if x.shape[:-1] not in ((), (1,)):
        raise ValueError(f"the input has the shape {list(x.shape)}, but must be [C] or [1, C]")
    key = str if is_case_sensitive else str.lower
    change: Any = {"LOWER": str.lower, "UPPER": str.upper, "NONE": str}[case_change_action]
    dropped = set(map(key, stopwords or ()))
    kept = [change(text) for text in x.flat if key(text) not in dropped]
    return np.array(kept or [""], object).reshape(*x.shape[:-1], -1)


def regex_full_match(x: Array, *, pattern: str | None, call: Call) -> Array:
    if call.bounds.max_iterations is not None:
        raise BoundError("Python may take exponential time to match a pattern, so it does not run with max_iterations")
    pattern = pattern or ""
    if re.search(r"\[:\^?[a-z]+:\]", pattern):
        raise ValueError(f"Python's regular expressions lack the named classes in {pattern!r}")
    # In RE2, \w, \d, \s and \b know ASCII alone, but case is ignored in all scripts. Python has one flag for both.
    has_classes = re.search(r"(?i)\\[wdsb]", pattern)
    if has_classes and re.search(r"\(\?[a-z]*i", pattern) and not pattern.isascii():
        raise ValueError(f"Python cannot ignore the case of letters outside ASCII beside the classes in {pattern!r}")
    match = re.compile(pattern, re.ASCII if has_classes else 0).fullmatch
    return np.array([match(text) is not None for text in x.flat], bool).reshape(x.shape)


def tf_idf_vectorizer(
    x: Array,
    *,
    max_gram_length: int,
    max_skip_count: int,
    min_gram_length: int,
    mode: str,
    ngram_counts: Ints,
    ngram_indexes: Ints,
    pool_int64s: Ints | None,
    pool_strings: Strings | None,
    weights: Floats | None,
    call: Call,
) -> Array:
    pool = pool_strings or pool_int64s or ()
    grams = [
        tuple(pool[start : start + length])
        for length, (first, end) in enumerate(pairwise([*ngram_counts, len(pool)]), 1)
        for start in range(max(first, 0), min(end, len(pool)), length)
    ]
    columns = dict(zip(grams, ngram_indexes, strict=True))
    rows, width = x.reshape(x.shape[0] if x.ndim == 2 else 1, x.shape[-1]), max(ngram_indexes) + 1
    lengths = range(max(min_gram_length, 1), min(max_gram_length, len(ngram_counts)) + 1)
    steps = range(1, min(max_skip_count + 1, rows.shape[1]) + 1)
    call.reserve([len(rows), width], 4)
    call.reserve([x.size, len(steps), sum(lengths)], 8)
    counts = np.zeros((len(rows), width), np.float32)
    for tokens, row in zip(rows.tolist(), counts, strict=True):
        for length in lengths:
            for step in steps if length > 1 else [1]:
                found = map(columns.get, zip(*(tokens[index * step :] for index in range(length)), strict=False))
                np.add.at(row, [column for column in found if column is not None], 1)
    if mode == "IDF":
        counts = np.minimum(counts, 1)
    if mode != "TF" and weights:
        factors = np.ones(width, np.float32)
        factors[list(ngram_indexes)] = weights
        counts *= factors
    return counts.reshape(*x.shape[:-1], width)
