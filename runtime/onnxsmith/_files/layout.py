"""Decides, before anything is written, where each tensor of a model goes."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import pairwise
from math import prod
from typing import NamedTuple

from onnxsmith._core.tensor_search import Trail, in_attribute
from onnxsmith._files.commit import is_temporary
from onnxsmith._files.encoding import Deferred, Encoder, Piece, encode_whole
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.external import locate, refuse_inflation
from onnxsmith._files.left_out import has_token, store_of
from onnxsmith._files.naming import Destination
from onnxsmith._files.payloads import Payload, has_own_data, typed_as_raw
from onnxsmith._files.references import EXTERNAL, ExternalDataInfo, clean_location, implied_length, tensor_error
from onnxsmith._files.serializers import ProtoSerializer
from onnxsmith._files.source import BLOCK, Span, identity_at
from onnxsmith._files.unloaded import Unloaded
from onnxsmith_generated.messages import ModelProto, TensorProto

# Below this, handling a payload apart costs more than copying it with its message.
_WORTH_SPLITTING = 1 << 16


class Options(NamedTuple):
    """The external-data arguments of a save. `external` is None to leave each tensor where it is."""

    external: bool | None = None
    one_file: bool = True
    location: str | None = None
    size_threshold: int = 1024
    convert_attribute: bool = False
    share: bool = False
    """Whether an open model that is saved beside its data files, under another name, goes on using them."""

    def roomy(self) -> Options:
        """The options for a model that does not fit in one file with these."""
        threshold = min(self.size_threshold, Options().size_threshold)
        return self._replace(external=True, size_threshold=threshold, convert_attribute=True)

    def moves_out(self, length: int, trail: Trail, was_external: bool) -> bool:
        """Whether a payload goes to a data file when `external` is set."""
        return length >= self.size_threshold and (self.convert_attribute or was_external or not in_attribute(trail))


def alignment(length: int) -> int:
    """What the offset of a payload is a multiple of: a page, or for a large one the unit that Windows maps in."""
    return 1 << 16 if length >= BLOCK else 1 << 12 if length >= 1024 else 64


def _in_memory(tensor: TensorProto, trail: Trail, raw_length: int) -> Payload:
    if raw_length or tensor.HasField("raw_data"):
        return Payload(tensor, trail, Deferred(raw_length, partial(getattr, tensor, "raw_data")))
    return Payload(tensor, trail, typed_as_raw(tensor), typed=True)


def _keep_offsets(payloads: list[Payload]) -> bool:
    """Give copied payloads the offsets that they had, and that order, unless they overlap or leave large gaps."""
    copied = [(payload.data, payload) for payload in payloads if isinstance(payload.data, Span)]
    ranges = sorted({(span.offset, span.offset + span.length) for span, _ in copied})
    if len(copied) < len(payloads) or len({span.source for span, _ in copied}) > 1:
        return False
    room = sum(stop - start + alignment(stop - start) for start, stop in ranges)
    if ranges[-1][1] > room or any(stop > start for (_, stop), (start, _) in pairwise(ranges)):
        return False
    for span, payload in copied:
        payload.offset = span.offset
    payloads.sort(key=lambda payload: (payload.offset, len(payload.data or b"")))
    return True


class Layout:
    """The content of a model file and of its data files."""

    def __init__(
        self, model: ModelProto, options: Options, path: str | None, serializer: ProtoSerializer, *, trust_dims: bool
    ) -> None:
        self.model = model
        self.payloads: list[Payload] = []
        self.files: dict[str, list[Piece]] = {}
        """The pieces of each data file that is to be written, by location."""
        self.kept_at_home: list[TensorProto] = []
        """The tensors whose references stay as they are, and are not known to belong to another folder."""
        self.destination: Destination | None = None
        """Where data files go, if the model needs any and has a path."""
        self._options = options
        self._path = path
        self._serializer = serializer
        self._small_bytes = 0
        self._trust_dims = trust_dims

    def arrange(self, tensors: Iterable[tuple[TensorProto, Trail]], cleanup: ExitStack) -> None:
        """Place `tensors`, which are all that the model has."""
        external = self._options.external
        smallest = min(self._options.size_threshold, _WORTH_SPLITTING) if external else _WORTH_SPLITTING
        for tensor, trail in tensors:
            if tensor.data_location == EXTERNAL or (tensor.external_data and has_token(tensor)):
                self.payloads.append(self._marked(tensor, trail))
                continue
            length = self._raw_length(tensor)
            if length >= smallest or (external and not length):
                payload = _in_memory(tensor, trail, length)
                if length >= _WORTH_SPLITTING or self._moves_out(payload):
                    self.payloads.append(payload)
                    continue
            self._small_bytes += length
        if self.payloads:
            self._place(cleanup)

    def is_plain(self) -> bool:
        """Whether the model is saved just as it is."""
        return all(payload.info is None and payload.location is None for payload in self.payloads)

    def encode(self, renamed: dict[str, str]) -> list[Piece]:
        """The model file, with some data files under other names."""
        if not self.payloads and self._small_bytes < BLOCK:
            return [encode_whole(self.model)]
        tensors = {id(payload.tensor): payload.encode(renamed) for payload in self.payloads}
        graph = self.model.graph
        trails = [(graph,), *(payload.trail for payload in self.payloads)]
        return Encoder(tensors, trails).encode(self.model)

    def _raw_length(self, tensor: TensorProto) -> int:
        """Measuring `raw_data` copies it, so a large one's length is taken from its dims where a retry is possible."""
        if (
            self._trust_dims
            and (dims := tensor.dims)
            and prod(dims[:8]) >= _WORTH_SPLITTING
            and tensor.HasField("raw_data")
        ):
            return implied_length(tensor) or len(tensor.raw_data)
        return len(tensor.raw_data)

    def _marked(self, tensor: TensorProto, trail: Trail) -> Payload:
        info = ExternalDataInfo(tensor)
        length = len(tensor.raw_data)
        if length or has_own_data(tensor):
            payload = _in_memory(tensor, trail, length)
            # A stand-in that was given data no longer needs its model to be open.
            with suppress(ExternalDataError):
                payload.store = store_of(tensor, info)
        else:
            payload = Payload(tensor, trail, store=store_of(tensor, info))
        payload.info = info
        if tensor.data_location == EXTERNAL and (payload.store or not has_token(tensor)):
            payload.location = payload.store.location if payload.store else info.location
        return payload

    def _moves_out(self, payload: Payload) -> bool:
        return payload.data is not None and self._options.moves_out(
            len(payload.data), payload.trail, payload.location is not None
        )

    def _place(self, cleanup: ExitStack) -> None:
        needs_files = self._options.external or any(payload.location is not None for payload in self.payloads)
        if needs_files and self._path is not None:
            self.destination = Destination(self._path, self._serializer)
            cleanup.enter_context(self.destination.folder)
        destination = self.destination
        unloaded = Unloaded(self.model, destination, cleanup)
        by_file: defaultdict[str | None, list[Payload]] = defaultdict(list)
        for payload in self.payloads:
            by_file[self._file_of(payload)].append(payload)
        moving: dict[str | None, list[Payload]] = {}
        for location, payloads in by_file.items():
            if self._fetch_unless_kept(location, payloads, unloaded):
                moving[location] = payloads
        for location, payloads in moving.items():
            self._choose_files(location, payloads, unloaded)
        if destination:
            unloaded.retain(set(destination.paths.values()))
        self._fill_files([payload for payloads in moving.values() for payload in payloads])

    def _file_of(self, payload: Payload) -> str | None:
        if payload.location is None or self.destination is None:
            return payload.location
        try:
            return clean_location(payload.location)
        except ExternalDataError as error:
            raise tensor_error(payload.tensor, error) from None

    def _fetch_unless_kept(self, location: str | None, payloads: list[Payload], unloaded: Unloaded) -> bool:
        """Find the data of the tensors that share a file. False if the file, and the references to it, stay."""
        absent = [payload for payload in payloads if payload.data is None and not payload.typed]
        found = [
            (payload.store, False) if payload.store or not payload.info else unloaded.find(payload.tensor, payload.info)
            for payload in absent
        ]
        destination = self.destination
        if location and absent and destination and destination.is_target(location):
            if not destination.is_own(location):
                raise ExternalDataError("this path is the model's data file. Save the model under another name.")
        elif location and self._options.external is None and len(absent) == len(payloads):
            in_place = all(in_place for _, in_place in found)
            if destination is None and in_place:
                return False
            if destination and not is_temporary(location) and (in_place or self._is_untouched(payloads)):
                destination.keep(location)
                self.kept_at_home += [payload.tensor for payload in payloads if id(payload.tensor) in unloaded.at_home]
                return False
        for payload, (holder, _) in zip(absent, found, strict=True):
            payload.data = locate(payload.tensor, holder, verify=True)
        return True

    def _is_untouched(self, payloads: list[Payload]) -> bool:
        """Whether an open model can go on using its data file, which has exactly these tensors in it."""
        store, destination = payloads[0].store, self.destination
        if not store or not store.location or not destination:
            return False
        return (
            {(payload.info.offset, payload.info.length) for payload in payloads if payload.info} == store.ranges
            and all(payload.store is store for payload in payloads)
            and store.identity == identity_at(destination.folder.entry(store.location))
            and (self._options.share or destination.is_own(store.location))
        )

    def _choose_files(self, location: str | None, payloads: list[Payload], unloaded: Unloaded) -> None:
        options, destination = self._options, self.destination
        if destination is None or options.external is not None or location is None:
            for payload in payloads:
                moves = options.external and self._moves_out(payload)
                payload.location = self._requested_file(payload, destination) if destination and moves else None
            return
        if all(payload.store is None and not isinstance(payload.data, Span) for payload in payloads):
            chosen = destination.claim(location, callers_choice=False)
        else:
            # The name came with the model. It may be taken here, or be that of another model file.
            suits = not is_temporary(location) and (".onnx" not in location.lower() or destination.is_own(location))
            follows = all(payload.store is None and id(payload.tensor) not in unloaded.at_home for payload in payloads)
            is_foreign = os.path.lexists(destination.folder.entry(location)) and not destination.is_own(location)
            # Programs written for onnx copy the old data file after the save. It must fit, or have another name.
            unfit = location if follows and (is_foreign or not _keep_offsets(payloads)) else None
            chosen = (suits and not unfit and destination.claim_if_free(location)) or destination.claim_default(unfit)
        for payload in payloads:
            payload.location = None if payload.data is None else chosen

    def _requested_file(self, payload: Payload, destination: Destination) -> str:
        if not self._options.one_file:
            return destination.claim_for_tensor(payload.tensor.name)
        if self._options.location:
            return destination.claim(os.fspath(self._options.location), callers_choice=True)
        return destination.claim_default()

    def _fill_files(self, payloads: list[Payload]) -> None:
        ends: defaultdict[str, int] = defaultdict(int)
        shared: dict[object, int] = {}
        copied = []
        for payload in payloads:
            data, location = payload.data, payload.location
            if isinstance(data, Span):
                key = (location, data.source, data.offset, data.length)
                if location is not None and key in shared:
                    payload.offset = shared[key]
                    continue
                copied.append(data)
            if data is None or location is None:
                continue
            end = ends[location]
            if payload.offset is None or payload.offset < end:
                payload.offset = end + -end % alignment(len(data))
            padding = payload.offset - end
            ends[location] = payload.offset + len(data)
            self.files.setdefault(location, []).extend((Deferred(padding, partial(bytes, padding)), data))
            if isinstance(data, Span):
                shared[key] = payload.offset
        refuse_inflation(copied)
