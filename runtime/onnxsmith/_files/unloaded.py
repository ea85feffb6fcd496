"""Finds the weights behind the references of a model that is saved without having loaded them."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import ExitStack
from functools import cache, cached_property
from operator import eq

from onnxsmith._files import origins
from onnxsmith._files.left_out import Store
from onnxsmith._files.naming import Destination
from onnxsmith._files.origins import Origin
from onnxsmith._files.references import DataFolder, ExternalDataInfo, tensor_error
from onnxsmith._files.source import Identity, identity_at
from onnxsmith_generated.messages import ModelProto, TensorProto

# The time of a file may be this much earlier than the clock said when it was written.
_CLOCK_TICK_NS = 20_000_000


def _lookalike(tensor: TensorProto, path: str) -> Exception:
    advice = "Load the model with its weights, or use `open_model`."
    return tensor_error(tensor, f"{path!r} is not the data file that its model was loaded with. {advice}")


def refuse_stale(origin: Origin, tensor: TensorProto, info: ExternalDataInfo, folder: DataFolder) -> None:
    """Fail if the data file of `tensor`, in the folder of `origin`, has been replaced since the load."""
    source = folder.span(tensor, info, verify=False).source
    if not origin.accepts(info.location, source.identity):
        problem = f"{source.path!r} has changed since the model was loaded without its weights. Load it again."
        raise tensor_error(tensor, problem)


class Unloaded:
    """Answers for one save."""

    def __init__(self, model: ModelProto, destination: Destination | None, cleanup: ExitStack) -> None:
        self._model = model
        self._destination = destination
        self._folder = cache(lambda origin: cleanup.enter_context(origin.folder()))
        self._verdicts: dict[tuple[Origin, str], bool] = {}
        self._used: set[tuple[Origin, str]] = set()
        self.at_home: set[int] = set()
        """The `id` of each tensor whose weights belong to the folder that it is saved in."""

    @cached_property
    def _known(self) -> list[Origin]:
        return origins.known()

    def find(self, tensor: TensorProto, info: ExternalDataInfo) -> tuple[DataFolder | Store | None, bool]:
        """What has the weights of `tensor`, and whether its reference may be saved as it is."""
        own, location, destination = origins.origin_of(self._model, tensor, info), info.location, self._destination
        if own and location in own.retained:
            return own.retained[location], False
        if destination is None:
            return self._folder(own) if own else None, True
        here = destination.folder
        if own is None:
            self._refuse_lookalike(tensor, info, destination)
        else:
            self._used.add((own, location))
            if (own.base, own.home) == (here.base, here.home):
                if own.files[location]:
                    refuse_stale(own, tensor, info, here)
            elif self._is_here(own, location, here):
                return here, True
            elif not destination.was_prepared(location, own.time - _CLOCK_TICK_NS):
                refuse_stale(own, tensor, info, self._folder(own))
                return self._folder(own), False
            elif here.span(tensor, info, verify=False).source.identity.modified <= own.time:
                raise _lookalike(tensor, here.entry(location))
        self.at_home.add(id(tensor))
        return here, True

    def retain(self, replaced: Collection[str]) -> None:
        """Hold on to the data files that this save replaces, so that the caller's model can be saved again."""
        for origin, location in self._used if replaced else ():
            if self._folder(origin).resolve(location) in replaced:
                origin.retain(location)

    def _refuse_lookalike(self, tensor: TensorProto, info: ExternalDataInfo, destination: Destination) -> None:
        """Fail if `tensor` seems to come from a loaded model, and its location means another's weights here."""
        here, location, reference = destination.folder, info.location, origins.reference_of(info)
        here.span(tensor, info, verify=False)
        sources = [origin for origin in self._known if reference in origin.references and origin.files[location]]
        if (
            sources
            and not destination.was_prepared(location, max(origin.time for origin in sources) - _CLOCK_TICK_NS)
            and not any(self._is_here(origin, location, here) for origin in sources)
        ):
            raise _lookalike(tensor, here.entry(location))

    def _is_here(self, origin: Origin, location: str, here: DataFolder) -> bool:
        """Whether the file at `location` is the one that `origin` knew, or a copy of it."""
        if (origin, location) not in self._verdicts:
            then = origin.files[location]
            self._verdicts[origin, location] = then is not None and _same(then, self._folder(origin), here, location)
        return self._verdicts[origin, location]


def _same(then: Identity, there: DataFolder, here: DataFolder, location: str) -> bool:
    now = identity_at(here.entry(location))
    if now is None or now.size != then.size or not here.allows(location):
        return False
    original = identity_at(there.entry(location))
    if now == then or original is None:
        # A file that was moved keeps its time.
        return now.modified == then.modified
    if original != then:
        return False
    ours, theirs = (folder.source(location).whole().blocks() for folder in (there, here))
    return all(map(eq, ours, theirs))
