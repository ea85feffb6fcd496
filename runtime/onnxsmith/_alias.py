"""Stand in for the onnx package, down to the inner modules that tools import from it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, reduce
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from types import ModuleType
from typing import NoReturn

import onnxsmith

_MESSAGE_MODULES = (
    "onnx_pb",
    "onnx_ml_pb2",
    "onnx_data_pb",
    "onnx_data_pb2",
    "onnx_operators_pb",
    "onnx_operators_ml_pb2",
)
_NATIVE = "onnx_cpp2py_export"
_NATIVE_PARTS = ("checker", "defs", "shape_inference", "version_converter")
_BORROWED = ("backend", "bin", "model_container", "reference", "tools")
_STAND_INS = (
    *_MESSAGE_MODULES,
    "version",
    "version_converter",
    _NATIVE,
    *(f"{_NATIVE}.{part}" for part in _NATIVE_PARTS),
)
# The borrowed modules call private helpers of these, which are then borrowed too.
_WITH_PRIVATE_HELPERS = ("numpy_helper", "external_data_helper", f"{_NATIVE}.checker")

_installed_folders: list[str] = []
_built: dict[str, ModuleType] = {}


class ConvertError(Exception):
    """What onnx's version converter raises."""


def convert_version(model: object, target_version: int) -> NoReturn:
    """Not available: tools import the version converter, but seldom call it."""
    raise NotImplementedError(
        f"onnxsmith has no version converter, so converting to opset {target_version} is not available. "
        "Export at that opset, or convert with the onnx package in another process."
    )


def _exports(module: str) -> dict[str, object]:
    source = import_module(module)
    return {name: getattr(source, name) for name in source.__all__}


def _contents(name: str) -> dict[str, object]:
    if name in _MESSAGE_MODULES:
        return {**_exports("onnxsmith_generated.messages"), "DESCRIPTOR": onnxsmith.ModelProto.DESCRIPTOR.file}
    if name == "version":
        return {"version": onnxsmith.__version__, "git_version": ""}
    if name == _NATIVE:
        return {"__path__": [], "ONNX_ML": True, **{part: _stand_in(f"{name}.{part}") for part in _NATIVE_PARTS}}
    if name.endswith("version_converter"):
        return {"ConvertError": ConvertError, "convert_version": convert_version}
    contents = _exports(name.replace(_NATIVE, "onnxsmith"))
    if name.endswith("defs"):
        from onnxsmith._defs import registry

        contents["has_schema"] = contents["has"]
        contents["schema_version_map"] = registry.version_ranges
        contents["set_domain_to_version"] = registry.set_version_range
    return contents


def _stand_in(name: str) -> ModuleType:
    if name not in _built:
        module = ModuleType(f"onnx.{name}")
        module.__spec__ = ModuleSpec(module.__name__, None)
        vars(module).update(_contents(name), __getattr__=inner_names(module.__name__))
        _built.setdefault(name, module)
    return _built[name]


@cache
def _installed(name: str) -> ModuleType | None:
    """The installed onnx package's own module of this name, loaded aside."""
    spec = PathFinder.find_spec(f"_installed_onnx.{name}", _installed_folders)
    if spec is None or spec.loader is None:
        return None
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def inner_names(module: str) -> Callable[[str], object]:
    """A `__getattr__` that gives one of our modules the inner names that onnx's has."""
    part = module.partition(".")[2]

    def attribute(name: str) -> object:
        if not part and name in _STAND_INS:
            return _stand_in(name)
        if not part and name in _BORROWED and is_standing_in():
            return import_module(f"onnx.{name}")
        if part in _NATIVE_PARTS and name in ("C", "onnx"):
            return _stand_in(f"{_NATIVE}.{part}") if name == "C" else onnxsmith
        if part in _WITH_PRIVATE_HELPERS and name.startswith("_") and not name.startswith("__"):
            outer, *inner = part.split(".")
            with suppress(AttributeError):
                return reduce(getattr, [*inner, name], _installed(outer))
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return attribute


class _Finder:
    """Finds and loads the submodules of `onnx` once that name means onnxsmith."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package != "onnx":
            return None
        if name in _STAND_INS or name in onnxsmith._SUBMODULES:
            return ModuleSpec(fullname, self)  # type: ignore[arg-type]
        spec = None if "." in name else PathFinder.find_spec(fullname, _installed_folders)
        if spec is None and name in _BORROWED:
            problem = f"{fullname} is not part of onnxsmith. Install the onnx package as well to use it."
            raise ModuleNotFoundError(problem, name=fullname)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        name = placeholder.__name__.removeprefix("onnx.")
        sys.modules[placeholder.__name__] = (
            _stand_in(name) if name in _STAND_INS else import_module(f"onnxsmith.{name}")
        )


def is_standing_in() -> bool:
    """Whether `import onnx` gives onnxsmith."""
    return sys.modules.get("onnx") is onnxsmith


def install_as_onnx() -> None:
    """Make `import onnx` give onnxsmith in this process. Call it before anything imports onnx."""
    if is_standing_in():
        return
    if sys.modules.get("onnx") is not None:
        raise RuntimeError(
            "the onnx package is already imported, so onnxsmith cannot take its name. Call install_as_onnx() "
            "before the import that loads it, or start the program with `python -m onnxsmith run`."
        )
    installed = PathFinder.find_spec("onnx")
    _installed_folders[:] = (installed and installed.submodule_search_locations) or ()
    sys.meta_path.insert(0, _Finder())
    sys.modules["onnx"] = onnxsmith
