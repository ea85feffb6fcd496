"""Hands a message to code that uses the onnx package."""

from __future__ import annotations

from importlib import import_module
from operator import attrgetter
from typing import Any

from google.protobuf.message import Message

from onnxsmith._core.messages import require
from onnxsmith._files.locator import read_external
from onnxsmith._files.payloads import has_own_data
from onnxsmith._files.references import clear_reference
from onnxsmith._files.stamps import remove_stamps, tensors_of
from onnxsmith._files.stand_ins import is_stand_in


def to_onnx(message: Message) -> Any:
    """Return a copy of a model, or of any other message, in the class that `import onnx` has for it.

    It may be larger than 2 GiB. An open model's weights are read into the copy. References to data files stay as
    they are, and no longer know where they were loaded from.

    Raises:
        ModuleNotFoundError: The onnx package is not installed, and the alias is not in use.
    """
    package, _, name = require(message, Message).DESCRIPTOR.full_name.partition(".")
    if package != "onnx":
        raise TypeError(f"expected one of ONNX's messages, got {message.DESCRIPTOR.full_name}")
    kind = attrgetter(name)(import_module("onnx"))
    originals = tensors_of(message)
    converted = kind.FromString(_without_raw_data(message))
    for original, tensor in zip(originals, tensors_of(converted), strict=True):
        if original.HasField("raw_data"):
            tensor.raw_data = original.raw_data
        if is_stand_in(original):
            if not has_own_data(original):
                tensor.raw_data = read_external(original, None)
            clear_reference(tensor)
    return converted


def _without_raw_data(message: Message) -> bytes:
    """Protobuf serializes at most 2 GiB, so the weights go across one by one."""
    skeleton = type(message)()
    skeleton.CopyFrom(message)
    for tensor in tensors_of(skeleton):
        tensor.ClearField("raw_data")
        remove_stamps(tensor)
    return skeleton.SerializeToString()
