"""A pytest plugin that runs onnx's own tests on onnxsmith, and holds them to `expected.toml`.

`nox -s conformance` loads it, under the alias, in the unpacked source distribution.
"""

import re
import runpy
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

import pytest
import tomllib

EXPECTED = tomllib.loads(Path(__file__).with_name("expected.toml").read_text(encoding="utf-8"))
REASONS = ("private name", "wording", "documented difference", "inference knows more", "gap")


def expected_failures():
    """Each entry, with its reason."""
    for reason, groups in EXPECTED["failures"].items():
        if reason not in REASONS:
            raise pytest.UsageError(f"{reason!r} is not among the reasons for a failure: {', '.join(REASONS)}")
        for group in groups:
            for entry in group["tests"]:
                yield entry, f"{reason}: {group['why']}"


def ignoring_wording(expect):
    return lambda *arguments, match=None, **options: expect(*arguments, **options)


def withheld(name):
    """Stands for a private class or function of onnx's: a file may import it, and a test that calls it fails."""
    if name.startswith("__"):
        raise AttributeError(name)

    def refuse(*arguments, **options):
        pytest.fail(f"{name} is private to onnx")

    return type(name, (), {"__new__": refuse})


def withhold_private_modules():
    for name in EXPECTED["withheld"]:
        module = sys.modules[f"onnx.{name}"] = ModuleType(f"onnx.{name}")
        module.__getattr__ = withheld
    # Tests take this public function from the place where onnx defines it.
    sys.modules["onnx.reference.ops._op_list"].load_op = import_module("onnx.reference.ops").load_op


def lend_test_helpers(source):
    """Some test files import helpers that are no part of onnx's API. Those come from its source."""
    for name in EXPECTED["lent"]["modules"]:
        spec = PathFinder.find_spec(name, [str(source.joinpath(*name.split(".")[:-1]))])
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
    for module, names in EXPECTED["lent"]["names"].items():
        theirs = runpy.run_path(str(source / "onnx" / f"{module.replace('.', '/')}.py"))
        for name in names:
            vars(import_module(f"onnx.{module}")).setdefault(name, theirs[name])


def pytest_configure(config):
    if import_module("onnx").__name__ != "onnxsmith":
        raise pytest.UsageError("these tests would run on onnx itself. Start pytest with `onnxsmith run -m pytest`.")
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        config.args = EXPECTED["files"]
    patches = pytest.MonkeyPatch()
    config.add_cleanup(patches.undo)
    for name in ("raises", "warns"):
        patches.setattr(pytest, name, ignoring_wording(getattr(pytest, name)))
    withhold_private_modules()
    lend_test_helpers(config.rootpath.parents[1])


@pytest.hookimpl(tryfirst=True)  # before -k drops any
def pytest_collection_modifyitems(config, items):
    for entry, reason in expected_failures():
        file, name = (".*".join(map(re.escape, part.split("*"))) for part in entry.split(" ", 1))
        pattern = re.compile(rf"{file}(_test)?\.py(::\w+)?::{name}(\[.*)?", re.DOTALL)
        matching = [item for item in items if pattern.fullmatch(item.nodeid)]
        if not matching and config.args == EXPECTED["files"]:
            raise pytest.UsageError(f"expected.toml lists {entry}, but there is no such test")
        for item in matching:
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
