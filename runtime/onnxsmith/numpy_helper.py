"""Convert between numpy arrays and tensors, and between Python containers and sequences, maps and optionals."""

from onnxsmith._helper.arrays import (
    from_array,
    from_dict,
    from_list,
    from_optional,
    sparse_from_array,
    to_array,
    to_dict,
    to_list,
    to_optional,
)
from onnxsmith._tensors.casting import saturate_cast, to_float8e8m0
from onnxsmith._tensors.codec import tobytes_little_endian
from onnxsmith._tensors.random import create_random_int

__all__ = [
    "create_random_int",
    "from_array",
    "from_dict",
    "from_list",
    "from_optional",
    "saturate_cast",
    "sparse_from_array",
    "to_array",
    "to_dict",
    "to_float8e8m0",
    "to_list",
    "to_optional",
    "tobytes_little_endian",
]
