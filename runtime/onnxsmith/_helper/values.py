"""Making tensors, and the sequences, maps and optionals that hold them."""

from __future__ import annotations

from collections.abc import Hashable, KeysView, Sequence
from typing import TYPE_CHECKING, Any, cast

from google.protobuf.message import Message

from onnxsmith._core.messages import append_copies, copy_into
from onnxsmith._tensors import layout
from onnxsmith_generated.dtypes import ELEMENT_TYPES, ElementType
from onnxsmith_generated.messages import MapProto, OptionalProto, SequenceProto, SparseTensorProto, TensorProto

if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt

_SHORT_LIST = 32
_FITS_32_BITS = 2**31 - 1


def make_tensor(name: str, data_type: int, dims: Sequence[int], vals: npt.ArrayLike, raw: bool = False) -> TensorProto:
    """Make a tensor that keeps `vals` in its typed field or, if `raw`, as bytes.

    Raw values are little-endian bytes, or an array of the element type. A value that the type cannot hold is a
    ValueError; floats are rounded, and those of 8 bits or fewer saturate.
    """
    tensor = TensorProto(name=name, data_type=data_type, dims=dims)
    try:
        element = layout.element_type(data_type)
        if raw or not _store_short_list(tensor, element, vals):
            from onnxsmith._tensors import filling  # imports numpy

            (filling.fill_raw if raw else filling.fill_field)(tensor, element, vals)
    except (TypeError, ValueError) as error:
        raise layout.naming(name, error) from None
    return tensor


def _store_short_list(tensor: TensorProto, element: ElementType, values: object) -> bool:
    """Store a shape or a few constants without numpy, if they plainly fit a field of their own type."""
    if type(values) is not list or len(values) > _SHORT_LIST or element.code != element.storage:
        return False
    if element.kind == "string" or len(values) != layout.element_count(tensor.dims[:]):
        return False
    plain = (int, float) if element.kind == "float" else (int,)
    least = 0 if element.kind == "uint" else -_FITS_32_BITS
    for value in values:
        if type(value) not in plain or not least <= value <= _FITS_32_BITS:
            return False
    getattr(tensor, element.field).extend(values)
    return True


def make_sparse_tensor(values: TensorProto, indices: TensorProto, dims: Sequence[int]) -> SparseTensorProto:
    """Make a sparse tensor. `indices` holds one flat position, or one row of coordinates, for each value."""
    sparse = SparseTensorProto(dims=dims)
    copy_into(sparse.values, values)
    copy_into(sparse.indices, indices)
    return sparse


def content_field(container: type[SequenceProto | OptionalProto], elem_type: int) -> str:
    """Return the field in which a sequence or an optional keeps contents of this kind."""
    if elem_type == container.UNDEFINED or elem_type not in container.DataType.values():
        raise TypeError(f"{elem_type!r} is not a kind of value that a {container.__name__} holds")
    return container.DataType.Name(elem_type).lower() + ("_values" if container is SequenceProto else "_value")


def make_sequence(name: str, elem_type: int, values: Sequence[Any]) -> SequenceProto:
    """Make a sequence of messages, whose kind `elem_type` is a `SequenceProto.DataType`."""
    sequence = SequenceProto(name=name, elem_type=elem_type)
    if elem_type != SequenceProto.UNDEFINED or values:
        append_copies(getattr(sequence, content_field(SequenceProto, elem_type)), values)
    return sequence


def set_keys(target: MapProto, key_type: int, keys: Sequence[Any]) -> None:
    """Give an empty map its keys, in the field for their element type."""
    element = layout.element_type(key_type)
    target.key_type = key_type
    if element.kind == "string":
        target.string_keys.extend(key.encode() if isinstance(key, str) else key for key in keys)
    elif element.kind in ("int", "uint"):
        target.keys.extend(keys)
    else:
        raise TypeError(f"the keys of a map are integers or strings, not {element.name}")


def make_map(name: str, key_type: int, keys: Sequence[Any], values: SequenceProto) -> MapProto:
    """Make a map from integer or string keys to the elements of `values`, in order."""
    made = MapProto(name=name)
    set_keys(made, key_type, keys)
    copy_into(made.values, values)
    return made


def make_optional(name: str, elem_type: int, value: Message | None) -> OptionalProto:
    """Make an optional that holds a message, whose kind `elem_type` is an `OptionalProto.DataType`, or nothing."""
    optional = OptionalProto(name=name, elem_type=elem_type)
    if elem_type != OptionalProto.UNDEFINED or value is not None:
        field = content_field(OptionalProto, elem_type)
        if value is not None:
            copy_into(getattr(optional, field), value)
    return optional


def tensor_dtype_to_np_dtype(tensor_dtype: int) -> np.dtype[Any]:
    """Return the numpy dtype of an element type."""
    from onnxsmith._tensors import dtypes  # imports numpy

    return dtypes.numpy_dtype(tensor_dtype)


def np_dtype_to_tensor_dtype(np_dtype: np.dtype[Any] | type[np.generic]) -> int:
    """Return the element type of a numpy dtype."""
    from onnxsmith._tensors import dtypes  # imports numpy

    return dtypes.element_type_of(cast(Hashable, np_dtype)).code


def tensor_dtype_to_storage_tensor_dtype(tensor_dtype: int) -> int:
    """Return the element type of the entries in an element type's typed field."""
    return ELEMENT_TYPES[tensor_dtype].storage


def tensor_dtype_to_string(tensor_dtype: int) -> str:
    """Return the name of an element type, such as "TensorProto.FLOAT"."""
    return f"TensorProto.{ELEMENT_TYPES[tensor_dtype].name}"


def tensor_dtype_to_field(tensor_dtype: int) -> str:
    """Return the name of an element type's typed field, such as "float_data"."""
    return ELEMENT_TYPES[tensor_dtype].field


def get_all_tensor_dtypes() -> KeysView[int]:
    """Return the codes of all element types."""
    return ELEMENT_TYPES.keys()
