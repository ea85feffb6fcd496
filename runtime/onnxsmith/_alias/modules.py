"""What each submodule of `onnx` is under the alias."""

from __future__ import annotations

import sys
from functools import cache, partial, update_wrapper
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

from onnxsmith._alias.private_names import PRIVATE_NAMES

PACKAGE = "onnxsmith"
_NATIVE = "onnx_cpp2py_export"
_NATIVE_PARTS = ("checker", "defs", "shape_inference", "version_converter")
_OTHER_NAMES = {
    "onnx_data_pb": "onnx_pb",
    "onnx_data_pb2": "onnx_pb",
    "onnx_ml_pb2": "onnx_pb",
    "onnx_operators_ml_pb2": "onnx_pb",
    "onnx_operators_pb": "onnx_pb",
    "reference.reference_evaluator": "reference",
}
# Tools written for onnx hand over every constant as both an input and an initializer.
_WITH_CONSTANT_DEFAULTS = {
    "shape_inference": ("infer_shapes", "infer_shapes_in_place", "infer_shapes_path"),
    "utils": ("extract_model",),
    "version_converter": ("convert_version",),
}

STAND_INS = {*_OTHER_NAMES, _NATIVE, *(f"{_NATIVE}.{part}" for part in _NATIVE_PARTS)}
"""The modules that only the alias has."""

ADAPTED = {*STAND_INS, *_NATIVE_PARTS, *_WITH_CONSTANT_DEFAULTS, *(entry.module for entry in PRIVATE_NAMES)}
"""Those, and the modules that it has another form of or adds names to."""


@cache
def submodule(name: str) -> ModuleType:
    """What `onnx.<name>` is."""
    if name in _OTHER_NAMES:
        return submodule(_OTHER_NAMES[name])
    if name in STAND_INS or name in _WITH_CONSTANT_DEFAULTS:
        module = ModuleType(f"onnx.{name}")
        module.__spec__ = ModuleSpec(module.__name__, None)
        vars(module).update(_contents(name))
    else:
        module = import_module(f"{PACKAGE}.{name}")
    if name in _NATIVE_PARTS:
        vars(module).update(C=submodule(f"{_NATIVE}.{name}"), onnx=sys.modules[PACKAGE])
    vars(module).update({entry.name: entry.find() for entry in PRIVATE_NAMES if entry.module == name})
    return module


def _contents(name: str) -> dict[str, object]:
    if name == _NATIVE:
        return {"__path__": [], "ONNX_ML": True, **{part: submodule(f"{name}.{part}") for part in _NATIVE_PARTS}}
    part = name.removeprefix(f"{_NATIVE}.")
    ours = import_module(f"{PACKAGE}.{part}")
    contents = {key: value for key, value in vars(ours).items() if not key.startswith("_")}
    for function in _WITH_CONSTANT_DEFAULTS.get(part, ()):
        original = getattr(ours, function)
        # `extract_model` has onnx's arguments and no others.
        general = import_module(original.__module__).extract_file if part == "utils" else original
        contents[function] = update_wrapper(partial(general, constant_defaults=True), original)
    return contents
