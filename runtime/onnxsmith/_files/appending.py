"""Adds tensors to the end of data files, for programs that write a model's data themselves.

No model file is at hand to say who uses a data file, so nothing in one is ever overwritten.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Sequence
from contextlib import ExitStack

from onnxsmith._files import origins
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.folder import DataFolder
from onnxsmith._files.payloads import alignment, has_own_data
from onnxsmith._files.references import ExternalDataInfo, set_reference, tensor_error
from onnxsmith._files.stand_ins import store_of
from onnxsmith_generated.messages import TensorProto

_LONGEST_GAP = 1 << 16


def _path_for(tensor: TensorProto, info: ExternalDataInfo, folder: DataFolder) -> str:
    if store_of(tensor, info):
        raise tensor_error(tensor, "it belongs to an open model. Give it a location, or use the model's `save`.")
    try:
        path = folder.resolve(info.location)
    except ExternalDataError as error:
        raise tensor_error(tensor, error) from None
    if os.path.exists(path):
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
            raise tensor_error(tensor, f"{path!r} is not a regular file, or also has a name elsewhere (a hard link).")
    return path


def _offset_for(tensor: TensorProto, info: ExternalDataInfo, end: int, length: int) -> int:
    if info.offset is None:
        return end + -end % alignment(length)
    if not end <= info.offset <= end + _LONGEST_GAP:
        problem = f"offset {info.offset:,} must be at, or within 64 KiB after, the end of {info.location!r} ({end:,})."
        raise tensor_error(tensor, problem)
    return info.offset


def append(tensors: Sequence[TensorProto], folder: DataFolder) -> list[TensorProto]:
    """Write each tensor's `raw_data` to its location, and return those that had any. A failure changes nothing."""
    files: dict[str, list[tuple[TensorProto, ExternalDataInfo]]] = {}
    paths: dict[str, str] = {}
    for tensor in tensors:
        info = ExternalDataInfo(tensor)
        if not tensor.HasField("raw_data"):
            raise tensor_error(tensor, "it has no `raw_data` to write.")
        if info.location not in paths:
            paths[info.location] = _path_for(tensor, info, folder)
        files.setdefault(paths[info.location], []).append((tensor, info))
    before = {path: origins.Version.at(path) for path in files}
    written = []
    with ExitStack() as notes, ExitStack() as undo:
        for path, members in files.items():
            with open(path, "ab") as file:
                end = file.tell()
                notes.callback(origins.note_appended, path, before[path])
                if before[path] or end:
                    undo.callback(os.truncate, path, end)
                else:
                    undo.callback(os.unlink, path)
                # Tensors that ask for an offset go first, in its order.
                for tensor, info in sorted(
                    members, key=lambda member: (member[1].offset is None, member[1].offset or 0)
                ):
                    data = tensor.raw_data
                    if not data and not has_own_data(tensor):
                        continue
                    offset = _offset_for(tensor, info, end, len(data))
                    file.writelines((bytes(offset - end), data))
                    end = offset + len(data)
                    written.append((tensor, info.location, offset, len(data)))
        undo.pop_all()
    for tensor, location, offset, length in written:
        set_reference(tensor, location=location, offset=offset, length=length)
    return [tensor for tensor, *_ in written]
