"""A model whose large weights are arrays beside the message. Each such tensor's location is `#` and a label."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from onnxsmith._builder.models import make_model
from onnxsmith._checker.api import check_model
from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.messages import copy_of, require
from onnxsmith._core.type_text import shaped_text
from onnxsmith._core.walk import nested_graphs
from onnxsmith._files.destination import FileNames
from onnxsmith._files.encoding import Deferred
from onnxsmith._files.folder import DataFolder
from onnxsmith._files.loading import load_model
from onnxsmith._files.locator import Locator
from onnxsmith._files.payloads import SaveOptions, has_own_data
from onnxsmith._files.references import ExternalDataInfo, external_tensors, implied_length, set_reference, tensor_error
from onnxsmith._files.saving import write_model
from onnxsmith._helper.arrays import external_array
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith._tensors.codec import encode_raw
from onnxsmith._tensors.dtypes import Array, element_type_of
from onnxsmith._tensors.layout import byte_count
from onnxsmith_generated.messages import GraphProto, ModelProto, TensorProto

_Path = str | os.PathLike[str]


def make_large_tensor_proto(location: str, tensor_name: str, tensor_type: int, shape: Sequence[int]) -> TensorProto:
    """Make a tensor without data. Its values are the array that a container has under `location`, such as `#w`."""
    tensor = TensorProto(name=tensor_name, data_type=tensor_type, dims=shape)
    set_reference(tensor, location=location)
    return tensor


class ModelContainer:
    """A model, and the arrays of its large tensors by location. They never pass through protobuf."""

    def __init__(self) -> None:
        self.model_proto_: ModelProto | None = None
        self.large_initializers: dict[str, Array] = {}

    @property
    def model_proto(self) -> ModelProto:
        """The model, without the data of its large tensors."""
        if self.model_proto_ is None:
            raise RuntimeError("the container has no model yet. Call `load`, or set `model_proto`.")
        return self.model_proto_

    @model_proto.setter
    def model_proto(self, model: ModelProto) -> None:
        self.model_proto_ = require(model, ModelProto)

    def __getitem__(self, name: str) -> Array:
        """The array at the location `name`."""
        if name not in self.large_initializers:
            raise ValueError(f"the container has no array {name!r}.{did_you_mean(name, self.large_initializers)}")
        return self.large_initializers[name]

    def enumerate_graph_protos(self) -> Iterable[GraphProto]:
        """Return the main graph and its subgraphs at any depth."""
        graph = self.model_proto.graph
        return iter([graph, *nested_graphs(graph)])

    def is_in_memory_external_initializer(self, name: str) -> bool:
        """Whether the location `name` means an array, and no file."""
        return name.startswith("#")

    def set_large_initializers(self, large_initializers: dict[str, Array]) -> None:
        """Take these arrays, without a copy, in place of the present ones."""
        for location in large_initializers:
            if not self.is_in_memory_external_initializer(location):
                raise ValueError(f"the location of an array must start with '#', and {location!r} does not")
        self.large_initializers = large_initializers

    def check_model(self) -> None:
        """Raise `ValidationError` unless the model passes the checker."""
        check_model(self.model_proto)

    def check_large_initializers(self) -> None:
        """Raise `RuntimeError` unless each tensor whose location starts with `#` has its array."""
        self._held(self.model_proto)

    def _held(self, model: ModelProto) -> list[tuple[TensorProto, str]]:
        """The tensors whose data is an array, each with its location."""
        located = [(tensor, ExternalDataInfo(tensor).location) for tensor in external_tensors(model)]
        held = [(tensor, location) for tensor, location in located if self.is_in_memory_external_initializer(location)]
        for tensor, location in held:
            if location not in self.large_initializers:
                hint = did_you_mean(location, self.large_initializers)
                raise RuntimeError(f"tensor {tensor.name!r} needs the array {location!r}, which is missing.{hint}")
        return held

    def save(self, file_path: _Path, all_tensors_to_one_file: bool = False) -> ModelProto:
        """Write the model, and its arrays to data files beside it, all or nothing. The container is not changed.

        Returns the model as it was saved, without the data.
        """
        model = copy_of(self.model_proto, ModelProto)
        file_name, names = os.path.basename(file_path), FileNames()
        held, supplied = self._held(model), {}
        for tensor, location in held:
            supplied[id(tensor)] = _bytes_for(tensor, self.large_initializers[location])
            stem = file_name if all_tensors_to_one_file else names.next_for(f"{file_name}-{tensor.name}")
            set_reference(tensor, location=f"{stem}.weight")
        write_model(model, file_path, None, SaveOptions(supplied=supplied), None)
        return load_model(file_path, load_external_data=False) if external_tensors(model) else self.model_proto

    def load(self, file_path: _Path, load_large_initializers: bool = True) -> None:
        """Read a model. The data of its external tensors becomes arrays, or else stays in its files."""
        model = load_model(file_path, load_external_data=False)
        arrays = _take_arrays(model, file_path, {}) if load_large_initializers else {}
        self.model_proto, self.large_initializers = model, arrays

    def _load_large_initializers(self, file_path: _Path) -> None:
        """Read the arrays that `load` left out. onnx documents this method under this name."""
        self.large_initializers = _take_arrays(self.model_proto, file_path, self.large_initializers)


def _take_arrays(model: ModelProto, path: _Path, present: Mapping[str, Array]) -> dict[str, Array]:
    """Read the tensors that are in files, point them at their arrays, and return all arrays."""
    absent = [t for t in external_tensors(model) if ExternalDataInfo(t).location not in present and not has_own_data(t)]
    with Locator(DataFolder(os.path.dirname(path))) as locator:
        values = [external_array(tensor, io.BytesIO(locator.locate(tensor).read())) for tensor in absent]
    arrays, locations = dict(present), FreshNames(present)
    for number, (tensor, array) in enumerate(zip(absent, values, strict=True)):
        location = locations.like(f"#t{number}")
        arrays[location] = array
        set_reference(tensor, location=location)
    return arrays


def _bytes_for(tensor: TensorProto, value: Any) -> Deferred:
    """An array's data, if it fits the tensor. It may be flat, and unsigned integers may hold another type's bits."""
    is_foreign = hasattr(value, "__dlpack__") and not hasattr(value, "__array__")
    array = np.from_dlpack(value) if is_foreign else np.asarray(value)
    element = element_type_of(array.dtype)
    is_alike = element.code == tensor.data_type and (array.ndim < 2 or list(array.shape) == tensor.dims[:])
    is_bits = element.code != tensor.data_type and array.dtype.kind == "u"
    length = implied_length(tensor)
    if length is None or not (is_alike or is_bits) or byte_count(element, array.size) != length:
        declared, given = shaped_text(tensor.data_type, tensor.dims), shaped_text(element.code, array.shape)
        raise tensor_error(tensor, f"it is declared as {declared}, which a data file cannot hold as {given}.")
    return Deferred(length, lambda: encode_raw(array).tobytes())


def make_large_model(
    graph: GraphProto, large_initializers: dict[str, Array] | None = None, **kwargs: Any
) -> ModelContainer:
    """Make a container of `make_model(graph, **kwargs)` and the arrays, by location, of its large tensors."""
    container = ModelContainer()
    container.model_proto = make_model(graph, **kwargs)
    if large_initializers:
        container.set_large_initializers(large_initializers)
        container.check_large_initializers()
    return container
