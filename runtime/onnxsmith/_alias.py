"""Stand in for the onnx package, down to the inner modules that tools import from it.

The public modules know nothing of this. It finds them by name, as `import onnx.helper` asks for them.
"""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import cache, partial, reduce, update_wrapper
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType

_PACKAGE = "onnxsmith"
_MESSAGE_MODULES = ("onnx_ml_pb2", "onnx_data_pb", "onnx_data_pb2", "onnx_operators_pb", "onnx_operators_ml_pb2")
_NATIVE = "onnx_cpp2py_export"
_NATIVE_PARTS = ("checker", "defs", "shape_inference", "version_converter")
_BORROWED = ("backend", "bin", "model_container", "tools")
_STAND_INS = (*_MESSAGE_MODULES, _NATIVE, *(f"{_NATIVE}.{part}" for part in _NATIVE_PARTS))
# The borrowed `model_container` calls private helpers of these, which are then borrowed too.
_WITH_PRIVATE_HELPERS = ("external_data_helper", f"{_NATIVE}.checker")
# Tools written for onnx hand over every constant as both an input and an initializer.
_WITH_CONSTANT_DEFAULTS = {
    "shape_inference": ("infer_shapes", "infer_shapes_in_place", "infer_shapes_path"),
    "utils": ("extract_model",),
}

_installed_folders: list[str] = []


def _exports(module: ModuleType) -> dict[str, object]:
    return {name: getattr(module, name) for name in module.__all__}


def _contents(name: str) -> dict[str, object]:
    """The names in a module that only the alias has, or that it has another form of."""
    if name == _NATIVE:
        return {"__path__": [], "ONNX_ML": True, **{part: _submodule(f"{name}.{part}") for part in _NATIVE_PARTS}}
    part = name.removeprefix(f"{_NATIVE}.")
    ours = import_module(f"{_PACKAGE}.{part}")
    contents = _exports(ours)
    for function in _WITH_CONSTANT_DEFAULTS.get(part, ()):
        original = getattr(ours, function)
        # `extract_model` has onnx's arguments and no others.
        general = import_module(original.__module__).extract_file if part == "utils" else original
        contents[function] = update_wrapper(partial(general, constant_defaults=True), original)
    if part == "defs":
        from onnxsmith._schemas import registry

        contents["has_schema"] = contents["has"]
        contents["schema_version_map"] = registry.version_ranges
        contents["set_domain_to_version"] = registry.set_version_range
    return contents


@cache
def _submodule(name: str) -> ModuleType:
    """What `onnx.<name>` is."""
    if name in _MESSAGE_MODULES:
        return import_module(f"{_PACKAGE}.onnx_pb")
    if name in _STAND_INS or name in _WITH_CONSTANT_DEFAULTS:
        module = ModuleType(f"onnx.{name}")
        module.__spec__ = ModuleSpec(module.__name__, None)
        vars(module).update(_contents(name))
    else:
        module = import_module(f"{_PACKAGE}.{name}")
    vars(module)["__getattr__"] = partial(_inner_name, name)
    return module


def _inner_name(module: str, name: str) -> object:
    """A name that onnx's module has, and that is no part of its API."""
    if module in _NATIVE_PARTS and name in ("C", "onnx"):
        return _submodule(f"{_NATIVE}.{module}") if name == "C" else sys.modules[_PACKAGE]
    if module in _WITH_PRIVATE_HELPERS and name.startswith("_") and not name.startswith("__"):
        outer, *inner = module.split(".")
        with suppress(AttributeError):
            return reduce(getattr, [*inner, name], _installed(outer))
    raise AttributeError(f"module 'onnx.{module}' has no attribute {name!r}")


@cache
def _installed(name: str) -> ModuleType | None:
    """The installed onnx package's own module of this name, loaded aside."""
    spec = PathFinder.find_spec(f"_installed_onnx.{name}", _installed_folders)
    if spec is None or spec.loader is None:
        return None
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class _Submodule:
    """An attribute of the package that gives what `import onnx.<name>` does."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, package: object, owner: object = None) -> ModuleType:
        name = self._name
        return import_module(f"onnx.{name}") if name in _BORROWED else _submodule(name)

    def __set__(self, package: object, module: object) -> None:
        """Importing one of our own modules assigns it to the package, where it must not replace the alias's form."""


class _Finder:
    """Finds and loads the submodules of `onnx` once that name means onnxsmith."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package != "onnx":
            return None
        is_ours = name.partition(".")[0] in sys.modules[_PACKAGE]._SUBMODULES and find_spec(f"{_PACKAGE}.{name}")
        if name in _STAND_INS or is_ours:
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
        sys.modules[placeholder.__name__] = _submodule(name)


def install_as_onnx() -> None:
    """Make `import onnx` give onnxsmith in this process. Call it before anything imports onnx."""
    package = sys.modules[_PACKAGE]
    if sys.modules.get("onnx") is package:
        return
    if sys.modules.get("onnx") is not None:
        raise RuntimeError(
            "the onnx package is already imported, so onnxsmith cannot take its name. Call install_as_onnx() "
            "before the import that loads it, or start the program with `python -m onnxsmith run`."
        )
    installed = PathFinder.find_spec("onnx")
    _installed_folders[:] = (installed and installed.submodule_search_locations) or ()
    sys.meta_path.insert(0, _Finder())
    differing = {*_STAND_INS, *_BORROWED, *_NATIVE_PARTS, *_WITH_PRIVATE_HELPERS, *_WITH_CONSTANT_DEFAULTS}
    package.__class__ = type("AliasedPackage", (ModuleType,), {name: _Submodule(name) for name in differing})
    sys.modules["onnx"] = package
