"""Finds the weights behind the references of a model that is saved without having loaded them."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import ExitStack

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.left_out import Store
from onnxsmith._files.origins import Origin, origins_of
from onnxsmith._files.references import DataFolder, ExternalDataInfo, tensor_error
from onnxsmith._files.source import Identity, Span, identity_at
from onnxsmith_generated.messages import ModelProto, TensorProto

_ADVICE = "Load the model with its weights, or use `open_model`."


def _stale(tensor: TensorProto, path: str) -> ExternalDataError:
    return tensor_error(tensor, f"{path!r} has changed since the model was loaded without its weights. Load it again.")


def refuse_stale(model: ModelProto, tensor: TensorProto, folder: DataFolder) -> None:
    """Fail if `model` was loaded from `folder`, and the data file of `tensor` has been replaced since."""
    info = ExternalDataInfo(tensor)
    own = origins_of(model, tensor, info)[0]
    if own and own.base == folder.base and (then := own.files.get(info.location)):
        source = folder.span(tensor, info, verify=False).source
        if source.identity != then:
            raise _stale(tensor, source.path)


class Unloaded:
    """Answers for one save."""

    def __init__(self, model: ModelProto, here: DataFolder | None, cleanup: ExitStack) -> None:
        self._model = model
        self._here = here
        self._cleanup = cleanup
        self._folders: dict[Origin, DataFolder] = {}
        self._verdicts: dict[tuple[Origin, str], bool] = {}
        self._used: set[tuple[Origin, str]] = set()

    def find(self, tensor: TensorProto, info: ExternalDataInfo) -> tuple[DataFolder | Store | None, bool]:
        """What has the weights of `tensor`, and whether its reference may be saved as it is."""
        own, others = origins_of(self._model, tensor, info)
        here, location = self._here, info.location
        if own and location in own.retained:
            return own.retained[location], False
        if here is None:
            return self._folder(own) if own else None, True
        if own is None:
            known = [origin for origin in others if origin.files.get(location)]
            here.span(tensor, info, verify=False)
            if known and not any(self._is_here(origin, location, here) for origin in known):
                problem = f"{here.entry(location)!r} is not the data file that its model was loaded with. {_ADVICE}"
                raise tensor_error(tensor, problem)
            return here, True
        self._used.add((own, location))
        then = own.files.get(location)
        if (then is None and own.base == here.base) or self._is_here(own, location, here):
            return here, True
        folder = self._folder(own)
        source = folder.span(tensor, info, verify=False).source
        if then and source.identity != then:
            raise _stale(tensor, source.path)
        return folder, False

    def retain(self, replaced: Collection[str]) -> None:
        """Hold on to the data files that this save replaces, so that the caller's model can be saved again."""
        for origin, location in self._used:
            if replaced and self._folder(origin).resolve(location) in replaced:
                origin.retain(location)

    def _folder(self, origin: Origin) -> DataFolder:
        if origin not in self._folders:
            self._folders[origin] = self._cleanup.enter_context(origin.folder())
        return self._folders[origin]

    def _is_here(self, origin: Origin, location: str, here: DataFolder) -> bool:
        """Whether the file at `location` is the one that `origin` knew, or a copy of it."""
        if (origin, location) not in self._verdicts:
            then = origin.files.get(location)
            self._verdicts[origin, location] = then is not None and _same(then, self._folder(origin), here, location)
        return self._verdicts[origin, location]


def _same(then: Identity, there: DataFolder, here: DataFolder, location: str) -> bool:
    now = identity_at(here.entry(location))
    if now is None or now.size != then.size:
        return False
    original = identity_at(there.entry(location))
    if now == then or original is None:
        # A file that was moved keeps its time.
        return now.modified == then.modified
    return original == then and _equal(there.source(location).whole(), here.source(location).whole())


def _equal(first: Span, second: Span) -> bool:
    return all(ours == theirs for ours, theirs in zip(first.blocks(), second.blocks(), strict=True))
