"""Finds the tensors that a save handles apart from the message around them, and encodes the model file."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from math import prod

from google.protobuf.unknown_fields import UnknownFieldSet

from onnxsmith._core.tensor_search import Trail, visit_tensors
from onnxsmith._files.encoding import Deferred, Encoder, Piece, encode_whole
from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.payloads import Payload, SaveOptions, has_own_data, typed_as_raw
from onnxsmith._files.references import EXTERNAL, ExternalDataInfo, implied_length
from onnxsmith._files.source import BLOCK
from onnxsmith._files.stamps import stamps_of
from onnxsmith._files.stand_ins import has_token, store_of
from onnxsmith_generated.messages import ModelProto, TensorProto

# Below this, handling a payload apart costs more than copying it with its message.
_WORTH_SPLITTING = 1 << 16


def _in_memory(tensor: TensorProto, trail: Trail, raw_length: int) -> Payload:
    if raw_length or tensor.HasField("raw_data"):
        return Payload(tensor, trail, Deferred(raw_length, partial(getattr, tensor, "raw_data")))
    return Payload(tensor, trail, typed_as_raw(tensor), typed=True)


class Contents:
    """The payloads of a model. Its other tensors are not held, as protobuf slows down with each that is."""

    def __init__(self, model: ModelProto, options: SaveOptions, *, can_retry: bool) -> None:
        self.model = model
        self.options = options
        self.payloads: list[Payload] = []
        self._small_bytes = 0
        self.can_retry = can_retry
        self._supplied = options.supplied or {}
        visit_tensors(model, self._add)

    def _add(self, tensors: Iterable[TensorProto], trail: Trail) -> None:
        options = self.options
        external = options.external
        smallest = min(options.size_threshold, _WORTH_SPLITTING) if external else _WORTH_SPLITTING
        for tensor in tensors:
            if tensor.data_location == EXTERNAL or (tensor.external_data and has_token(tensor)):
                self.payloads.append(self._marked(tensor, trail))
                continue
            length = self._raw_length(tensor)
            # A tensor keeps its stamp if a program gives it data and takes its reference off by hand.
            is_stamped = UnknownFieldSet(tensor) and stamps_of(tensor)
            if length >= smallest or (external and not length) or is_stamped:
                payload = _in_memory(tensor, trail, length)
                if length >= _WORTH_SPLITTING or is_stamped or payload.moves_out(options):
                    self.payloads.append(payload)
                    continue
            self._small_bytes += length

    def is_plain(self) -> bool:
        """Whether no tensor has a reference, or is to get one."""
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
            self.can_retry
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
            payload = Payload(tensor, trail, self._supplied.get(id(tensor)))
            payload.store = store_of(tensor, info)
        payload.info = info
        if tensor.data_location == EXTERNAL and (payload.store or not has_token(tensor)):
            payload.location = payload.store.location if payload.store else info.location
        return payload
