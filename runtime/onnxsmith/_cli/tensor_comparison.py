"""How the values of two tensors differ, however each is stored."""

from __future__ import annotations

from operator import eq
from typing import Any

from onnxsmith._cli.wording import tensor_text
from onnxsmith._files.locator import Locator
from onnxsmith_generated.messages import TensorProto

_CHUNK = 2**20


def tensor_change(first: TensorProto, second: TensorProto) -> str:
    """The difference in words, or nothing. Raises ValueError if the data of one cannot be read."""
    retyped = "" if tensor_text(first) == tensor_text(second) else f"{tensor_text(first)} -> {tensor_text(second)}"
    if first.dims != second.dims or TensorProto.STRING in (first.data_type, second.data_type):
        return retyped or ("" if first.string_data == second.string_data else "the strings differ")
    if not retyped and _same_on_disk(first, second):
        return ""
    changed, size, largest = _compare_values(first, second)
    if retyped:
        return f"{retyped}, largest error {largest:.3g}"
    return f"{changed:,} of {size:,} values differ, largest error {largest:.3g}" if changed else ""


def _same_on_disk(first: TensorProto, second: TensorProto) -> bool:
    """Most weights are equal, and finding that out takes no arrays."""
    if not first.data_location == second.data_location == TensorProto.EXTERNAL:
        return False
    with Locator() as locator:
        old, new = locator.locate(first), locator.locate(second)
        return len(old) == len(new) and all(map(eq, old.blocks(), new.blocks()))


def _compare_values(first: TensorProto, second: TensorProto) -> tuple[int, int, float]:
    """How many values differ, of how many, and the largest error."""
    import numpy as np

    from onnxsmith._helper.arrays import to_array

    old, new = (to_array(tensor).reshape(-1) for tensor in (first, second))
    changed, largest = 0, np.float64(0)
    for start in range(0, old.size, _CHUNK):
        a, b = old[start : start + _CHUNK], new[start : start + _CHUNK]
        if a.dtype == b.dtype:
            bits = f"u{a.itemsize}" if a.itemsize <= 8 else f"V{a.itemsize}"
            differing = a.view(bits) != b.view(bits)
            a, b = a[differing], b[differing]
        changed += a.size
        largest = np.maximum(largest, _errors(a, b).max(initial=0))
    return changed, old.size, float(largest)


def _errors(first: Any, second: Any) -> Any:
    import numpy as np

    if first.dtype == second.dtype and first.dtype.kind in "iu":
        # Large integers that differ can round to one float.
        return np.maximum(first, second).astype(np.uint64) - np.minimum(first, second).astype(np.uint64)
    wide = np.complex128 if "c" in (first.dtype.kind, second.dtype.kind) else np.float64
    with np.errstate(all="ignore"):
        first, second = first.astype(wide), second.astype(wide)
        return np.where((first == second) | (np.isnan(first) & np.isnan(second)), 0, np.abs(first - second))
