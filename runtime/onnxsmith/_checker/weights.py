"""Checks a graph's many external tensors through a few: a model's layers differ only in names and offsets."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from onnxsmith._checker.tensors import Setting, check_tensor, is_judged_by_contents
from onnxsmith._core.columns import tensor_columns
from onnxsmith._files.references import LOCATION_KEY
from onnxsmith_generated.messages import StringStringEntryProto, TensorProto

_OFFSETS = [StringStringEntryProto(key="offset", value="0" * digits).SerializeToString() for digits in range(20)]
_DIGITS_FROM = len(_OFFSETS[0])
_OFFSET_STARTS = {len(entry): entry[:_DIGITS_FROM] for entry in _OFFSETS}
"""What stands before the digits in an offset's entry of some length."""


def are_sound_by_kind(tensors: Sequence[TensorProto], records: Sequence[bytes], setting: Setting) -> bool:
    """Whether the tensors, whose bytes are `records`, are all sound. False may also mean that each must be checked."""
    external: dict[int, bytes] = {}
    for index, record in enumerate(records):
        if LOCATION_KEY in record:
            external[index] = record
        elif check_tensor(tensors[index], setting):
            return False
    chosen = map(tensors.__getitem__, _last_of_each_kind(external))
    return not any(is_judged_by_contents(tensor) or check_tensor(tensor, setting) for tensor in chosen)


def _last_of_each_kind(records: dict[int, bytes]) -> Iterable[int]:
    """If the tensor with the largest offset fits its file, so do those that are like it."""
    columns = tensor_columns(records.values())
    entries, end = iter(columns.entries), columns.end
    last: dict[Hashable, tuple[int, int]] = {}
    for index, fields in zip(records, columns.fields, strict=True):
        kind: tuple[bytes | None, ...] = (fields,)
        offset = 0
        for entry in entries:
            if entry == end:
                break
            if entry[:_DIGITS_FROM] == _OFFSET_STARTS.get(len(entry)) and (digits := entry[_DIGITS_FROM:]).isdigit():
                kind, offset = (*kind, None), int(digits)
            else:
                kind += (entry,)
        if offset >= last.get(kind, (0,))[0]:
            last[kind] = offset, index
    return [index for _, index in last.values()]
