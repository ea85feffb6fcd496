"""Holding values against the types that a model declares: feeds always, and the rest on request."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from onnxsmith._core.messages import is_message
from onnxsmith._core.type_text import dtype_text
from onnxsmith._evaluation.errors import FeedError, MisshapenFeedError, ShapeAnnotationError
from onnxsmith._evaluation.running import Program, ValueScope, read_only
from onnxsmith._tensors import layout
from onnxsmith._tensors.casting import cast_checked
from onnxsmith._tensors.dtypes import Array, element_type_of
from onnxsmith_generated.messages import FunctionProto, GraphProto, TypeProto


def declared_types(body: GraphProto | FunctionProto) -> dict[str, TypeProto]:
    """Return the type of each value that a graph or a function declares."""
    interface = [*body.output, *body.input] if is_message(body, GraphProto) else []
    return {value.name: value.type for value in (*body.value_info, *interface)}


def accepted_feed(name: str, value: Any, declared: TypeProto) -> Any:
    """Return a feed in the form that kernels take, and read-only. Raises FeedError if it is not of its type."""
    try:
        return _accepted(value, declared)
    except (ValueError, TypeError) as error:
        kind = MisshapenFeedError if isinstance(error, ShapeAnnotationError) else FeedError
        raise kind(f"input {name!r}: {error}") from None


def _accepted(value: Any, declared: TypeProto) -> Any:
    kind = declared.WhichOneof("value")
    if kind == "optional_type":
        return None if value is None else _accepted(value, declared.optional_type.elem_type)
    if kind == "map_type" or (kind is None and isinstance(value, Mapping)):
        return _accepted_map(value, declared.map_type)
    if kind == "sequence_type" or (kind is None and isinstance(value, list)):
        if not isinstance(value, list | tuple):
            raise TypeError(f"it is a sequence, so it takes a list, not {type(value).__name__}")
        return [_accepted(item, declared.sequence_type.elem_type) for item in value]
    if value is None:
        if kind is None:
            return None
        raise TypeError("it takes an array, not None")
    tensor = declared.sparse_tensor_type if kind == "sparse_tensor_type" else declared.tensor_type
    array = _accepted_array(value, tensor.elem_type)
    # Programs write a shape with neither sizes nor names, such as [None], to mean any.
    dims = tensor.shape.dim[:]
    if (problem := _misfit(array, dims, None)) and any(dim.WhichOneof("value") for dim in dims):
        raise ShapeAnnotationError(problem)
    return read_only(array)


def _accepted_array(value: Any, code: int) -> Array:
    """Python's numbers and lists take the declared element type. An array must have it."""
    is_plain = code and not hasattr(value, "dtype")
    array = cast_checked(value, layout.element_type(code)) if is_plain else np.asarray(value)
    if problem := _type_misfit(array, code):
        raise ShapeAnnotationError(problem)
    if array.dtype.kind not in "OSUT":
        return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
    texts = [text.decode() if isinstance(text, bytes) else text for text in array.ravel().tolist()]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("an array of objects must hold strings")
    return np.array(texts, object).reshape(array.shape)


def _accepted_map(value: Any, declared: TypeProto.Map) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"it is a map, so it takes a dict, not {type(value).__name__}")
    keys = _accepted_array(list(value), declared.key_type).tolist()
    return dict(
        zip(keys, (_accepted(item, _without_shape(declared.value_type)) for item in value.values()), strict=True)
    )


def _without_shape(declared: TypeProto) -> TypeProto:
    """Exporters declare a map's numbers as scalars or as vectors of one, and feeds are plain numbers."""
    if not declared.HasField("tensor_type"):
        return declared
    return TypeProto(tensor_type=TypeProto.Tensor(elem_type=declared.tensor_type.elem_type))


def _type_misfit(array: Array, code: int) -> str | None:
    found = element_type_of(array.dtype)
    return None if code in (0, found.code) else f"it has {found.text} elements, but is declared as {dtype_text(code)}"


def _misfit(array: Array, dims: list[Any], named: dict[str, int] | None) -> str | None:
    """Say how an array differs from a declared shape. Named axes count only with `named`, which learns their sizes."""
    fits = len(dims) == array.ndim
    for dim, size in zip(dims, array.shape, strict=False):
        if dim.HasField("dim_value"):
            fits &= dim.dim_value == size or dim.dim_value < 0
        elif named is not None and dim.dim_param and named.setdefault(dim.dim_param, size) != size:
            return f"it has the shape {list(array.shape)}, but {dim.dim_param} is {named[dim.dim_param]} elsewhere"
    if fits:
        return None
    shown = ", ".join(str(dim.dim_value) if dim.HasField("dim_value") else dim.dim_param or "?" for dim in dims)
    return f"it has the shape {list(array.shape)}, but is declared as [{shown}]"


class DeclarationCheck:
    """Holds the tensors of one run against their declared types. An axis's name has one size in all graphs."""

    def __init__(self) -> None:
        self._named: dict[str, int] = {}
        self._declared: dict[Program, dict[str, TypeProto]] = {}

    def __call__(self, program: Program, names: Iterable[str], scope: ValueScope) -> None:
        """Check some values, and when a program is first seen, its inputs and weights."""
        if program not in self._declared:
            self._declared[program] = declared_types(program.source) if program.source else {}
            names = [*program.inputs, *program.stored, *names]
        for name in filter(self._declared[program].__contains__, names):
            tensor, value = self._declared[program][name].tensor_type, scope[name]
            if not isinstance(value, np.ndarray):
                continue
            problem = _type_misfit(value, tensor.elem_type)
            if problem or (tensor.HasField("shape") and (problem := _misfit(value, tensor.shape.dim[:], self._named))):
                raise ShapeAnnotationError(f"value {name!r}: {problem}")
