"""The ONNX library for Python, generated from the specification.

Everything loads on first use, so a program pays only for what it touches.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from onnxsmith_generated.names import MESSAGE_NAMES

__version__ = "0.1.0"

ONNX_ML = True

_SUBMODULES = (
    "_mapping",
    "checker",
    "compose",
    "defs",
    "external_data_helper",
    "helper",
    "inliner",
    "numpy_helper",
    "parser",
    "printer",
    "serialization",
    "shape_inference",
    "utils",
)

_NAMES_BY_MODULE = {
    "onnxsmith_generated.messages": MESSAGE_NAMES,
    "onnxsmith._errors": ("LimitError",),
    "onnxsmith._files.loading": (
        "load",
        "load_model",
        "load_model_from_string",
        "load_tensor",
        "load_tensor_from_string",
    ),
    "onnxsmith._files.open_model": ("open_model",),
    "onnxsmith._files.saving": ("save", "save_model", "save_tensor"),
    "onnxsmith.external_data_helper": (
        "convert_model_to_external_data",
        "load_external_data_for_model",
        "write_external_data_tensors",
    ),
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if TYPE_CHECKING:
    from onnxsmith_generated.messages import *  # noqa: F403
else:
    __all__ = ["ONNX_ML", *_HOMES, *(name for name in _SUBMODULES if not name.startswith("_"))]

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f"onnxsmith.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'onnxsmith' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
