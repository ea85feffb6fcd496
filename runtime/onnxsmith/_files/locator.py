"""Finds the data of an external tensor: in an open model, by its stamp, or in the model's folder."""

from __future__ import annotations

import os
from contextlib import suppress
from operator import eq

from onnxsmith._core.messages import copy_of
from onnxsmith._files import origins
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.folder import MOST_OPEN_FILES, DataFolder
from onnxsmith._files.origins import DIGEST_SIZE, Version
from onnxsmith._files.payloads import has_own_data
from onnxsmith._files.references import ExternalDataInfo, clear_reference, span_in, tensor_error
from onnxsmith._files.source import Source, Span
from onnxsmith._files.stamps import stamps_of
from onnxsmith._files.stand_ins import is_stand_in, store_of
from onnxsmith_generated.messages import TensorProto

FORGET = "call `onnxsmith.forget_origins(model)` first"


def is_copied_in(file: Source, span: Span, offset: int) -> bool:
    """Whether `file` has the bytes of `span` at `offset`."""
    if span.source.identity == file.identity and span.offset == offset:
        return True
    return offset + span.length <= file.size and all(map(eq, span.blocks(), Span(file, offset, span.length).blocks()))


def _is_rescued(stamp: bytes, span: Span) -> bool:
    origin = origins.origin_of(stamp[:DIGEST_SIZE])
    return origin is not None and origins.rescued(origin, stamp) is span


class Locator:
    """The files that one call reads weights from. `folder` is where the references are taken to point."""

    def __init__(self, folder: DataFolder | None = None) -> None:
        self.folder = folder
        self._versions: dict[Source, Version] = {}
        self._stamped: dict[tuple[bytes, str], Source | None] = {}

    def __enter__(self) -> Locator:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the files. Spans in them open them again."""
        for source in self._versions:
            source.close()
        if self.folder:
            self.folder.close()

    def locate(self, tensor: TensorProto) -> Span:
        """Where the data of an external tensor is, its checksum verified."""
        info = ExternalDataInfo(tensor)
        if store := store_of(tensor, info):
            return store.span(tensor, info, verify=True)
        stamp = origins.stamp_of(tensor, info)
        span = self.span(tensor, info, stamp, verify=True)
        local = self.local_file(info.location) if stamp else None
        if stamp and local and not _is_rescued(stamp, span) and not is_copied_in(local, span, info.offset or 0):
            raise tensor_error(
                tensor,
                f"{local.path!r} holds other values than the file that it was loaded with. "
                f"For its own, give the folder that it came from; for those, {FORGET}.",
            )
        return span

    def span(self, tensor: TensorProto, info: ExternalDataInfo, stamp: bytes | None, *, verify: bool) -> Span:
        """The data that a stamped tensor had at its load, or that any other has in the folder."""
        if stamp is None:
            if self.folder is None:
                problem = f"its data is in {info.location!r}, so pass the model's folder as base_dir."
                raise tensor_error(tensor, problem)
            return self.folder.span(tensor, info, verify=verify)
        key = stamp[:DIGEST_SIZE], info.location
        if key not in self._stamped:
            self._stamped[key] = self._stamped_file(*key)
        if source := self._stamped[key]:
            return span_in(source.whole(), tensor, info, verify=verify)
        origin = origins.origin_of(key[0])
        span = origins.rescued(origin, stamp) if origin else None
        if span is not None and span.source.is_readable():
            return span
        problem = (
            f"its data file {origin.path!r} has changed or gone since the model was loaded without its weights."
            if origin
            else f"another process loaded it without its data, and the file {info.location!r} that it had is not here."
        )
        advice = "Load the model again. To mean whichever file is there now, such as one moved from another drive,"
        raise tensor_error(tensor, f"{problem} {advice} {FORGET}.")

    def local_file(self, location: str) -> Source | None:
        """The file at `location` in the folder, if one may be read there."""
        with suppress(ExternalDataError):
            return self.folder.source(location) if self.folder else None
        return None

    def version_of(self, source: Source) -> Version:
        """The version of a file, which is closed with the others."""
        if source not in self._versions:
            self._versions[source] = Version.of(source)
        return self._versions[source]

    def _stamped_file(self, digest: bytes, location: str) -> Source | None:
        local = self.local_file(location)
        if local and origins.is_stamped_file(self.version_of(local), digest):
            return local
        if origin := origins.origin_of(digest):
            with suppress(OSError):
                source = Source(origin.path)
                if source.identity == origin.version.identity and self.version_of(source) == origin.version:
                    if len(self._versions) > MOST_OPEN_FILES:
                        source.close()
                    return source
                source.close()
        return None


def read_external(tensor: TensorProto, base_dir: str | os.PathLike[str] | None) -> bytes:
    """The bytes of an external tensor, which is not changed."""
    with Locator(None if base_dir is None else DataFolder(base_dir)) as locator:
        return locator.locate(tensor).read()


def with_own_data(tensor: TensorProto, path: str | None) -> TensorProto:
    """An external tensor, or a copy with its data inline if the reference would not lead to that from `path`."""
    if is_stand_in(tensor):
        data = None if has_own_data(tensor) else read_external(tensor, None)
    else:
        if path is None or not stamps_of(tensor) or has_own_data(tensor):
            return tensor
        info = ExternalDataInfo(tensor)
        if (stamp := origins.stamp_of(tensor, info)) is None:
            return tensor
        with Locator(DataFolder.of_model(path)) as locator:
            span, local = locator.span(tensor, info, stamp, verify=True), locator.local_file(info.location)
            if local and is_copied_in(local, span, info.offset or 0):
                return tensor
            data = span.read()
    inlined = copy_of(tensor, TensorProto)
    clear_reference(inlined)
    if data is not None:
        inlined.raw_data = data
    return inlined
