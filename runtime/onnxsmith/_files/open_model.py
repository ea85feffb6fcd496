"""`open_model`: a model's graph in memory, its weights on disk."""

from __future__ import annotations

import io
import os
from contextlib import ExitStack
from weakref import finalize

from onnxsmith._files.errors import ExternalDataError
from onnxsmith._files.folder import DataFolder
from onnxsmith._files.formats import File, serializer_for
from onnxsmith._files.loading import naming
from onnxsmith._files.loading_data import while_not_replaced
from onnxsmith._files.payloads import SaveOptions
from onnxsmith._files.progress import Progress
from onnxsmith._files.references import ExternalDataInfo, tensor_error
from onnxsmith._files.saving import write_model
from onnxsmith._files.skeleton import read_skeleton
from onnxsmith._files.source import Source
from onnxsmith._files.stamps import remove_stamps
from onnxsmith._files.stand_ins import Store
from onnxsmith._files.weights import Weights
from onnxsmith_generated.messages import ModelProto, TensorProto


def _close(stores: list[Store]) -> None:
    while stores:
        stores.pop().close()


class OpenModel:
    """A model whose large payloads stay in their files until they are asked for. `open_model` makes one."""

    path: str
    proto: ModelProto
    """The model, to read and edit. Each large or external tensor in it is a stand-in that leads to its data."""
    folder: DataFolder

    def __init__(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        self.path = os.fsdecode(path)
        serializer = serializer_for(self.path, format)
        self._stores: list[Store] = []
        self._weights: Weights | None = None
        with ExitStack() as cleanup, naming(self.path):
            cleanup.callback(_close, self._stores)
            source = Source(os.path.realpath(self.path), io.FileIO(self.path))
            cleanup.callback(source.close)
            self.folder = cleanup.enter_context(DataFolder.of_model(self.path))
            self._stores.append(Store(source.whole()))
            self.proto, external = read_skeleton(source, serializer, self._stores[0].token)
            if external:
                with while_not_replaced(self.path, source):
                    self._make_stand_ins(external)
            self._finalizer = finalize(self, cleanup.pop_all().close)

    def _make_stand_ins(self, tensors: list[TensorProto]) -> None:
        """Tie each reference to its data file as it is now, whatever happens to the path later."""
        stores: dict[str, Store] = {}
        for tensor in tensors:
            info = ExternalDataInfo(tensor)
            if info.location not in stores:
                stores[info.location] = self._store_for(tensor, info.location)
                self._stores.append(stores[info.location])
            store = stores[info.location]
            store.ranges.add((info.offset, info.length))
            # As in `load`, the data file counts for more than bytes that the message also has.
            tensor.ClearField("raw_data")
            remove_stamps(tensor)
            for entry in tensor.external_data[:]:
                if entry.key == "location":
                    entry.value = store.token

    def _store_for(self, tensor: TensorProto, location: str) -> Store:
        try:
            return Store(self.folder.source(location).whole(), location)
        except ExternalDataError as error:
            if not isinstance(error.__cause__, FileNotFoundError):
                raise tensor_error(tensor, error) from error.__cause__
            # The graph is worth reading even where its weights were not fetched.
            return Store(str(error), location)

    def __enter__(self) -> OpenModel:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{'open' if self._finalizer.alive else 'closed'} model {self.path!r}>"

    def close(self) -> None:
        """Close the files. Arrays that were taken from `weights` stay valid."""
        self._finalizer()
        self._weights = None

    def _open_proto(self) -> ModelProto:
        if not self._finalizer.alive:
            raise ValueError(f"{self.path}: the model is closed.")
        return self.proto

    @property
    def weights(self) -> Weights:
        """The initializers by name, as read-only arrays. Assign to one to replace it."""
        if self._weights is None:
            self._weights = Weights(self._open_proto, self.folder, self._stores)
        return self._weights

    def save(
        self,
        f: File,
        format: str | None = None,
        *,
        save_as_external_data: bool | None = None,
        all_tensors_to_one_file: bool = True,
        location: str | None = None,
        size_threshold: int = 1024,
        convert_attribute: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Write `proto` with its weights streamed across, to any path, the open one included.

        The arguments are those of `onnxsmith.save`, but for `save_as_external_data`: None leaves each weight inline
        or external as it is (unless a layout is asked for), True moves large ones out, and False moves all in.
        """
        if save_as_external_data is None and (location or not all_tensors_to_one_file):
            save_as_external_data = True
        options = SaveOptions(
            save_as_external_data, all_tensors_to_one_file, location, size_threshold, convert_attribute
        )
        write_model(self._open_proto(), f, format, options, progress)


def save_sharing_data(model: OpenModel, f: File) -> None:
    """Save `model`. Beside its unchanged data files, it refers to them instead of copying them."""
    write_model(model.proto, f, None, SaveOptions(share=True), None)


def open_model(path: str | os.PathLike[str], format: str | None = None) -> OpenModel:
    """Read a model's graph and leave its weights on disk. Use the result in a `with` block."""
    return OpenModel(path, format)
