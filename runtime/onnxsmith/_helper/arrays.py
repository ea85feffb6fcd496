"""Arrays, and lists, dicts and None of them, to and from messages."""

from __future__ import annotations

import io
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from onnxsmith._core.messages import is_message, require
from onnxsmith._helper.values import content_field, set_keys
from onnxsmith._tensors import codec, layout, sparse
from onnxsmith._tensors.dtypes import Array, element_type_of
from onnxsmith_generated.messages import MapProto, OptionalProto, SequenceProto, SparseTensorProto, TensorProto

Folder = str | os.PathLike[str] | None


def to_array(tensor: TensorProto | SparseTensorProto, base_dir: Folder = None) -> Array:
    """Return a tensor's values as a new, writable array. The tensor is not changed.

    Strings come as `str` objects, and a sparse tensor comes dense. External data is read from the open model
    or the file that the tensor was loaded with, and otherwise from `base_dir`. Raises ValueError if it cannot be had.
    """
    if type(tensor) is not TensorProto:
        if is_message(tensor, SparseTensorProto):
            return _dense(tensor, base_dir)
        tensor = require(tensor, TensorProto)
    if tensor.data_location != TensorProto.EXTERNAL:
        return codec.decode(tensor)
    # Most programs never need these.
    from onnxsmith._files.locator import read_external
    from onnxsmith._files.payloads import has_own_data

    if has_own_data(tensor):
        return codec.decode(tensor)
    return external_array(tensor, io.BytesIO(read_external(tensor, base_dir)))


def external_array(tensor: TensorProto, stream: io.BytesIO) -> Array:
    """Return the values of an external tensor, given the bytes that it refers to."""
    try:
        return codec.decode_owned(stream, tensor.data_type, tensor.dims[:])
    except ValueError as error:
        raise layout.naming(tensor.name, error) from None


def _dense(tensor: SparseTensorProto, base_dir: Folder) -> Array:
    values, indices = to_array(tensor.values, base_dir), to_array(tensor.indices, base_dir)
    try:
        return sparse.densify(values, indices, tensor.dims[:])
    except ValueError as error:
        raise layout.naming(tensor.values.name, error) from None


def from_array(array: npt.ArrayLike, /, name: str | None = None) -> TensorProto:
    """Make a tensor that holds an array: numbers as raw data, strings as UTF-8."""
    tensor = TensorProto()
    _store_tensor(array, tensor, name)
    return tensor


def sparse_from_array(array: npt.ArrayLike, /, name: str | None = None) -> SparseTensorProto:
    """Make a sparse tensor of the elements of an array that are not zero, or not the empty string."""
    made = SparseTensorProto()
    _store_sparse_tensor(array, made, name)
    return made


def _as_array(values: npt.ArrayLike) -> Array:
    # What lies under the mask of a masked array is no value.
    array = np.asarray(values.filled() if hasattr(values, "filled") else values)
    # Python's strings would lose their trailing NULs in numpy's fixed-width dtypes.
    return np.asarray(values, object) if array.dtype.kind in "SU" and not isinstance(values, np.ndarray) else array


def _store_tensor(array: npt.ArrayLike, tensor: TensorProto, name: str | None = None) -> None:
    if name:
        tensor.name = name
    try:
        codec.encode(_as_array(array), tensor)
    except ValueError as error:
        raise layout.naming(name, error) from None


def _store_sparse_tensor(array: npt.ArrayLike, tensor: SparseTensorProto, name: str | None = None) -> None:
    dense = _as_array(array)
    values, positions = sparse.sparsify(dense)
    _store_tensor(values, tensor.values, name)
    _store_tensor(positions, tensor.indices)
    tensor.dims.extend(dense.shape)


def to_list(sequence: SequenceProto, base_dir: Folder = None) -> list[Any]:
    """Return a sequence's elements as arrays, lists, dicts or None."""
    elements = getattr(sequence, content_field(SequenceProto, sequence.elem_type))
    return [_READERS[element.DESCRIPTOR.name](element, base_dir) for element in elements]


def to_dict(map_proto: MapProto, base_dir: Folder = None) -> dict[Any, Any]:
    """Return a map as a dict, whose keys are integers or bytes."""
    keys = map_proto.string_keys if map_proto.key_type == TensorProto.STRING else map_proto.keys
    values = to_list(map_proto.values, base_dir)
    if len(keys) != len(values):
        raise IndexError(f"map {map_proto.name!r} has {len(keys)} keys for {len(values)} values")
    return dict(zip(keys, values, strict=True))


def to_optional(optional: OptionalProto, base_dir: Folder = None) -> Any | None:
    """Return what an optional holds, or None."""
    if optional.elem_type == OptionalProto.UNDEFINED:
        return None
    field: Any = content_field(OptionalProto, optional.elem_type)
    if not optional.HasField(field):
        return None
    content = getattr(optional, field)
    return _READERS[content.DESCRIPTOR.name](content, base_dir)


def from_list(lst: Sequence[Any], name: str | None = None, dtype: int | None = None) -> SequenceProto:
    """Make a sequence of arrays, lists or dicts. `dtype`, a `SequenceProto.DataType`, says which if given."""
    sequence = SequenceProto(name=name or None)
    _store_list(lst, sequence, dtype)
    return sequence


def from_dict(dict_: Mapping[Any, Any], name: str | None = None) -> MapProto:
    """Make a map whose keys are all strings or all of one integer type, and whose values are of one type."""
    made = MapProto(name=name or None)
    _store_dict(dict_, made)
    return made


def from_optional(opt: Any | None, name: str | None = None, dtype: int | None = None) -> OptionalProto:
    """Make an optional of an array, a list, a dict or None. `dtype`, an `OptionalProto.DataType`, says which."""
    optional = OptionalProto(name=name or None)
    _store_optional(opt, optional, dtype)
    return optional


def _kind(value: object) -> str:
    """The name, in either container's `DataType`, of the kind of message that holds `value`."""
    if value is None:
        return "OPTIONAL"
    return "MAP" if isinstance(value, Mapping) else "SEQUENCE" if isinstance(value, list) else "TENSOR"


def _store_list(values: Sequence[Any], sequence: SequenceProto, elem_type: int | None = None) -> None:
    if elem_type is None:
        kinds = set(map(_kind, values)) or {"TENSOR"}
        if len(kinds) > 1 and "OPTIONAL" not in kinds:
            raise TypeError(f"a sequence holds one kind of value, but the list has {' and '.join(sorted(kinds))}")
        elem_type = SequenceProto.OPTIONAL if "OPTIONAL" in kinds else SequenceProto.DataType.Value(kinds.pop())
    sequence.elem_type = elem_type
    if elem_type != SequenceProto.UNDEFINED or values:
        elements = getattr(sequence, content_field(SequenceProto, elem_type))
        for value in values:
            element = elements.add()
            _WRITERS[element.DESCRIPTOR.name](value, element)


def _store_dict(entries: Mapping[Any, Any], made: MapProto) -> None:
    if not entries:
        raise ValueError("an empty dict has no key type; make its map with helper.make_map")
    key_types = {element_type_of(np.asarray(key).dtype) for key in entries}
    if len(key_types) > 1:
        raise TypeError(f"the keys of a map have one type, not {sorted(element.name for element in key_types)}")
    set_keys(made, key_types.pop().code, list(entries))
    if len(set(made.string_keys)) < len(made.string_keys):
        twice = Counter(made.string_keys).most_common(1)[0][0]
        raise ValueError(f"the keys of a map must differ, but {twice!r} is there both as text and as bytes")
    _store_list(list(entries.values()), made.values)
    value_types = {layout.element_type(tensor.data_type).name for tensor in made.values.tensor_values}
    if len(value_types) > 1:
        raise TypeError(f"the values of a map have one type, not {sorted(value_types)}")


def _store_optional(value: Any | None, optional: OptionalProto, elem_type: int | None = None) -> None:
    if elem_type is None:
        elem_type = OptionalProto.UNDEFINED if value is None else OptionalProto.DataType.Value(_kind(value))
    optional.elem_type = elem_type
    if elem_type != OptionalProto.UNDEFINED or value is not None:
        content = getattr(optional, content_field(OptionalProto, elem_type))
        if value is not None:
            _WRITERS[content.DESCRIPTOR.name](value, content)


_READERS: dict[str, Any] = {
    "TensorProto": to_array,
    "SparseTensorProto": to_array,
    "SequenceProto": to_list,
    "MapProto": to_dict,
    "OptionalProto": to_optional,
}
_WRITERS: dict[str, Any] = {
    "TensorProto": _store_tensor,
    "SparseTensorProto": _store_sparse_tensor,
    "SequenceProto": _store_list,
    "MapProto": _store_dict,
    "OptionalProto": _store_optional,
}
