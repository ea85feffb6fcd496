"""Declaring the sizes of a model's inputs and outputs as the caller gives them, without inference."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from onnxsmith._checker.api import check_model
from onnxsmith._core.messages import require
from onnxsmith._core.type_text import declared_dims
from onnxsmith._core.walk import initializer_names
from onnxsmith._rewriting.edits.size_trials import Axis, set_size
from onnxsmith._rewriting.edits.sizes import checked_size, clear_stale
from onnxsmith_generated.messages import ModelProto, ValueInfoProto

Dims = Mapping[str, Sequence[Any]]


def update_inputs_outputs_dims(model: ModelProto, input_dims: Dims, output_dims: Dims) -> ModelProto:
    """Declare the sizes of all inputs and outputs, in place, and return the model. An error leaves it as it was.

    Args:
        model: A model that passes the checker.
        input_dims: For each input's name, the sizes of its first axes. A size is a number or a name. A negative
            number stands for a name of its own, such as `x_0`.
        output_dims: The same for each output.

    Raises:
        KeyError: An input or an output has no entry.
        ValueError: A number contradicts the one that is declared, or a name of an axis's own is in use.
    """
    graph = require(model, ModelProto).graph
    check_model(model)
    declared = (*graph.input, *graph.output, *graph.value_info)
    taken = {entry.dim_param for value in declared for entry in value.type.tensor_type.shape.dim}
    given = (*input_dims.values(), *output_dims.values())
    taken.update(size for sizes in given for size in sizes if isinstance(size, str))
    optional = set(initializer_names(graph)) - input_dims.keys()
    inputs = [axis for value in graph.input if value.name not in optional for axis in _axes(value, input_dims, taken)]
    outputs = [axis for value in graph.output for axis in _axes(value, output_dims, taken)]
    # A runtime believes what is declared further on, and would fold the old size into the graph.
    clear_stale(graph, [axis for axis in inputs if isinstance(axis.new, str) and axis.new != axis.old])
    for axis in (*inputs, *outputs):
        set_size(axis.entry, axis.new)
    return model


def _axes(value: ValueInfoProto, dims: Dims, taken: set[str]) -> Iterator[Axis]:
    name, tensor = value.name, value.type.tensor_type
    if name not in dims:
        raise KeyError(f"no sizes are given for {name!r}. Give [] to leave it as it is.")
    olds = declared_dims(tensor) or []
    if len(dims[name]) > len(olds):
        raise IndexError(f"{len(dims[name])} sizes are given for {name!r}, which declares {len(olds)} axes")
    for number, (size, old) in enumerate(zip(dims[name], olds, strict=False)):
        place = f"axis {number} of {name!r}"
        if isinstance(size, bool) or not (isinstance(size, str) or hasattr(size, "__index__")):
            raise TypeError(f"the size of {place} must be a name or a whole number, not {size!r}")
        if not isinstance(size, str) and size < 0 and (size := f"{name}_{number}") in taken:
            raise ValueError(f"{place} would be named {size!r}, which is in use. Give it a name.")
        new = checked_size(size)
        if isinstance(new, int) and isinstance(old, int) and old >= 0 and old != new:
            raise ValueError(f"{place} is declared as {old}, so it cannot be {new}")
        yield Axis(name, number, tensor.shape.dim[number], old, new)
