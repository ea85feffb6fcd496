"""Every public name of the modules that we share with onnx: its presence, signature and defaults."""

import ast
import importlib
import inspect
from pathlib import Path

import onnx
import pytest

import onnxsmith

MODULES = ["", *(f".{name}" for name in onnxsmith._SUBMODULES if name not in ("domains", "edit"))]
NOT_API = {"gen_proto", "C", "IO", "TYPE_CHECKING"}


def public_names(module):
    """What a module exports, and the public functions, classes and constants that it defines besides."""
    defined = {
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and (name.isupper() or getattr(value, "__module__", None) == module.__name__)
    }
    return sorted({*getattr(module, "__all__", ()), *defined} - NOT_API)


def parameters(function):
    listed = [p for p in inspect.signature(function).parameters.values() if not p.name.startswith("_")]
    return [
        (p.name, p.kind, p.default if isinstance(p.default, int | float | str | None) else p.default is p.empty)
        for p in listed
    ]


def assert_serves(ours, theirs, name):
    """Ours may add optional keyword arguments, and nothing else."""
    expected, found = parameters(theirs), parameters(ours)
    added = [p for p in inspect.signature(ours).parameters.values() if p.name not in {name for name, *_ in expected}]
    assert [p for p in found if p[0] not in {a.name for a in added}] == expected, name
    assert all(p.kind is p.KEYWORD_ONLY and p.default is not p.empty for p in added), name


@pytest.mark.parametrize("suffix", MODULES)
def test_names_signatures_and_exceptions_match_those_of_onnx(suffix):
    theirs, ours = (importlib.import_module(package + suffix) for package in ("onnx", "onnxsmith"))
    assert [name for name in public_names(theirs) if not hasattr(ours, name)] == []
    for name in public_names(theirs):
        original, counterpart = getattr(theirs, name), getattr(ours, name)
        if inspect.isfunction(inspect.unwrap(original)):
            assert_serves(counterpart, original, name)
        elif isinstance(original, int | str):
            assert counterpart == original, name
        elif inspect.isclass(original) and issubclass(original, Exception):
            assert {base.__name__ for base in original.__mro__} <= {base.__name__ for base in counterpart.__mro__}
        elif inspect.isclass(original):
            members = [member for member in vars(original) if not member.startswith("_")]
            assert [member for member in members if not hasattr(counterpart, member)] == [], name
            for member in ["__init__", *members]:
                if inspect.isfunction(vars(original).get(member)) and name != "ProtoSerializer":
                    assert_serves(getattr(counterpart, member), getattr(original, member), f"{name}.{member}")


def test_the_version_is_the_oracles():
    assert onnxsmith.__version__ == onnx.__version__


def test_type_checkers_see_every_lazy_name():
    tree = ast.parse(Path(onnxsmith.__file__).read_text(encoding="utf-8"))
    typed = {alias.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names}
    assert {*onnxsmith._HOMES, *onnxsmith._SUBMODULES} - {*onnxsmith.MESSAGE_NAMES} == typed - {None}
