"""Decides which data files a save keeps, which it writes, and what goes where in them."""

from __future__ import annotations

import os
from collections import defaultdict
from functools import partial
from itertools import pairwise

from onnxsmith._files import origins
from onnxsmith._files.destination import Destination
from onnxsmith._files.encoding import Deferred, Piece
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.folder import clean_location
from onnxsmith._files.loading_data import refuse_inflation
from onnxsmith._files.locator import FORGET, Locator, is_copied_in
from onnxsmith._files.payloads import Payload, SaveOptions, alignment
from onnxsmith._files.readers import InlineRule
from onnxsmith._files.references import tensor_error
from onnxsmith._files.replacing import is_temporary
from onnxsmith._files.source import Source, Span, Spool
from onnxsmith_generated.messages import ModelProto


def _keep_offsets(payloads: list[Payload], *, with_gaps: bool) -> bool:
    """Give copied payloads the offsets that they had, unless they overlap or would leave large gaps."""
    copied = [(payload.data, payload) for payload in payloads if isinstance(payload.data, Span)]
    ranges = sorted({(span.offset, span.offset + span.length) for span, _ in copied})
    if len(copied) < len(payloads) or len({span.source for span, _ in copied}) != 1:
        return False
    needed = sum(stop - start + alignment(stop - start) for start, stop in ranges)
    if (ranges[-1][1] > needed and not with_gaps) or any(stop > start for (_, stop), (start, _) in pairwise(ranges)):
        return False
    for span, payload in copied:
        payload.offset = span.offset
    return True


def _is_read_from(payload: Payload, file: Source | None) -> bool:
    return file is not None and isinstance(payload.data, Span) and payload.data.source.path == file.path


class Placement:
    """Sets the `location` and `offset` of each payload. `destination` is None for a stream without a path."""

    def __init__(
        self, model: ModelProto, options: SaveOptions, destination: Destination | None, locator: Locator
    ) -> None:
        self.destination = destination
        self.files: dict[str, list[Piece]] = {}
        """The pieces of each data file that is to be written, by location."""
        self._options = options
        self._rule = InlineRule(model)
        self._locator = locator
        self._moving: list[Payload] = []

    def place(self, payloads: list[Payload]) -> None:
        """Find the data of `payloads`, and give each its place."""
        by_spelling: defaultdict[str | None, list[Payload]] = defaultdict(list)
        for payload in payloads:
            by_spelling[payload.location].append(payload)
        by_file: defaultdict[str | None, list[Payload]] = defaultdict(list)
        for location, group in by_spelling.items():
            try:
                by_file[clean_location(location) if location is not None and self.destination else location] += group
            except ExternalDataError as error:
                raise tensor_error(group[0].tensor, error) from None
        # The files that stay are known before any name is taken.
        moving = {location: group for location, group in by_file.items() if not self._keep(location, group)}
        for location, group in moving.items():
            self._choose_files(location, group)
            self._moving += group
        self._fill_files()

    def _span(self, payload: Payload, *, verify: bool) -> Span:
        assert payload.info is not None
        if payload.store:
            return payload.store.span(payload.tensor, payload.info, verify=verify)
        return self._locator.span(payload.tensor, payload.info, payload.stamp, verify=verify)

    def _keep(self, location: str | None, payloads: list[Payload]) -> bool:
        """Keep the references to one file as they are, if that is right. Otherwise find the data behind them."""
        absent = [payload for payload in payloads if payload.data is None and not payload.typed]
        for payload in absent:
            if payload.info and not payload.store:
                payload.stamp = origins.stamp_of(payload.tensor, payload.info)
        destination = self.destination
        if location is not None and absent:
            if destination and destination.is_target(location):
                if not destination.is_own(location):
                    raise ExternalDataError("this path is the model's data file. Save the model under another name.")
            elif self._options.external is None:
                is_there = self._is_there(location, absent, destination) if destination else self._is_one_file(absent)
                if is_there and len(absent) == len(payloads) and not is_temporary(location):
                    if destination:
                        destination.keep(location, self._locator.local_file(location))
                    return True
        for payload in absent:
            payload.data = self._span(payload, verify=True)
        return False

    def _is_one_file(self, payloads: list[Payload]) -> bool:
        """Whether references that go to a stream all mean one file, as it still is."""
        digests = {payload.stamp and payload.stamp[: origins.DIGEST_SIZE] for payload in payloads}
        if len(digests) > 1 or any(payload.store for payload in payloads):
            return False
        origin = origins.origin_of(digest) if (digest := digests.pop()) else None
        return origin is None or origins.Version.at(origin.path) in (None, origin.version)

    def _is_there(self, location: str, payloads: list[Payload], destination: Destination) -> bool:
        """Whether the destination already has, at `location`, the data that the references mean."""
        if any(payload.store for payload in payloads):
            return self._is_untouched(payloads, destination)
        file = self._locator.local_file(location)
        if file is None:
            # A graph can be edited where its weights were never fetched.
            return destination.is_awaited(location) and not any(payload.stamp for payload in payloads)
        for payload in payloads:
            span = self._span(payload, verify=False)
            if span.source is file or is_copied_in(file, span, (payload.info and payload.info.offset) or 0):
                continue
            version = self._locator.version_of(file)
            if origins.belongs_to_a_model(file.path, version) or destination.user_of(file.path):
                return False
            raise tensor_error(
                payload.tensor,
                f"{file.path!r} holds other values than the file that it was loaded with. To save its own, pass "
                f"`save_as_external_data=True`. If that file is meant for this model, {FORGET}.",
            )
        return destination.is_inside(file.path)

    def _is_untouched(self, payloads: list[Payload], destination: Destination) -> bool:
        """Whether an open model can go on using its data file, which has exactly these tensors in it."""
        store = payloads[0].store
        if not store or not store.location or any(payload.store is not store for payload in payloads):
            return False
        file = self._locator.local_file(clean_location(store.location))
        return (
            {(payload.info.offset, payload.info.length) for payload in payloads if payload.info} == store.ranges
            and store.identity == (file.identity if file else None)
            and (file is None or destination.is_inside(file.path))
            and (self._options.share or destination.is_own(store.location))
        )

    def _choose_files(self, location: str | None, payloads: list[Payload]) -> None:
        options, destination = self._options, self.destination
        old_file = self._locator.local_file(location) if location else None
        # Nothing would tell such a tensor that its file had been repacked, so it keeps its place.
        pinned = [p for p in payloads if not p.stamp and not p.store and _is_read_from(p, old_file)]
        if destination is None or options.external is not None or location is None:
            for payload in payloads:
                moves = options.external and payload.moves_out(options) and not self._stays_inline(payload)
                payload.location = self._requested_file(payload, destination) if destination and moves else None
        else:
            chosen = self._inherited_file(location, payloads, old_file, destination)
            for payload in payloads:
                stays = payload.data is None or self._stays_inline(payload)
                payload.location = None if stays else chosen
        if pinned and destination and location in destination.paths and _keep_offsets(pinned, with_gaps=True):
            for payload in pinned:
                payload.location = location

    def _stays_inline(self, payload: Payload) -> bool:
        return self._options.for_all_readers and self._rule.holds_for(payload.tensor, payload.trail)

    def _requested_file(self, payload: Payload, destination: Destination) -> str:
        if not self._options.one_file:
            return destination.claim_for_tensor(payload.tensor.name)
        if self._options.location:
            return destination.claim(os.fspath(self._options.location), callers_choice=True)
        return destination.claim_default()

    def _inherited_file(
        self, location: str, payloads: list[Payload], old_file: Source | None, destination: Destination
    ) -> str:
        """The file for tensors that came with a location, which may be taken here, or be named after another model."""
        if all(payload.store is None and not isinstance(payload.data, Span) for payload in payloads):
            return destination.claim(location, callers_choice=False)
        is_own = destination.is_own(location)
        from_elsewhere = not any(payload.store or _is_read_from(payload, old_file) for payload in payloads)
        # Programs written for onnx copy the old data file after the save. It must fit, or have another name.
        if from_elsewhere and ((old_file and not is_own) or not _keep_offsets(payloads, with_gaps=False)):
            return destination.claim_default(unless=location)
        suits = not is_temporary(location) and (is_own or ".onnx" not in location.lower())
        return (suits and destination.claim_if_free(location)) or destination.claim_default()

    def _fill_files(self) -> None:
        ends: defaultdict[str, int] = defaultdict(int)
        shared: dict[object, int] = {}
        copied = []
        fixed = [payload for payload in self._moving if payload.offset is not None]
        fixed.sort(key=lambda payload: (payload.offset, len(payload.data or b"")))
        for payload in fixed + [payload for payload in self._moving if payload.offset is None]:
            data, location = payload.data, payload.location
            if isinstance(data, Span):
                key = (location, data.source, data.offset, data.length)
                if location is not None and key in shared:
                    payload.offset = shared[key]
                    continue
                copied.append(data)
            if data is None or location is None:
                continue
            end, length = ends[location], len(data)
            if payload.offset is None or payload.offset < end:
                payload.offset = end + -end % alignment(length)
            padding = payload.offset - end
            ends[location] = payload.offset + length
            gap = bytes(padding) if padding < 64 else Deferred(padding, partial(bytes, padding))
            self.files.setdefault(location, []).extend((gap, data))
            if isinstance(data, Span):
                shared[key] = payload.offset
        refuse_inflation(copied)

    def rescue(self) -> list[tuple[str, Payload]]:
        """The stamped payloads whose data file this save replaces, each with its path. Call it before the commit."""
        replaced = set(self.destination.paths.values()) if self.destination else set()
        found, spool = [], None
        for payload in self._moving:
            if payload.stamp and isinstance(payload.data, Span):
                origin = origins.origin_of(payload.stamp[: origins.DIGEST_SIZE])
                if origin and (origin.path in replaced or payload.data.source.path in replaced):
                    found.append((origin.path, payload))
                    if payload.location is None:
                        spool = spool or Spool()
                        payload.data = spool.add(payload.data.blocks())
        return found

    def note_outcome(self, rescued: list[tuple[str, Payload]]) -> None:
        """Record the files that were written, so that the caller's model can be read and saved again."""
        assert self.destination is not None
        sources: dict[str, Source] = {}
        spans: defaultdict[str, dict[bytes, Span]] = defaultdict(dict)
        for path, payload in rescued:
            span, location = payload.data, payload.location
            assert isinstance(span, Span)
            if location is not None:
                if location not in sources:
                    sources[location] = Source(self.destination.paths[location])
                    sources[location].close()
                span = Span(sources[location], payload.offset or 0, span.length)
            spans[path][payload.stamp or b""] = span
        for location in self.files:
            origins.note_saved(self.destination.paths[location])
        for path, moved in spans.items():
            origins.note_rescued(path, moved)
