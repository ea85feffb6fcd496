"""Stands in for the onnx package, down to the inner modules that tools import from it. Nothing of onnx is loaded.

The public modules know nothing of this. It finds them by name, as `import onnx.helper` asks for them.
"""

from __future__ import annotations

import sys
from types import ModuleType

from onnxsmith._alias.finder import Finder
from onnxsmith._alias.modules import ADAPTED, PACKAGE, submodule


class _Submodule:
    """An attribute of the package that gives what `import onnx.<name>` does."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, package: object, owner: object = None) -> ModuleType:
        return submodule(self._name)

    def __set__(self, package: object, module: object) -> None:
        """Importing one of our own modules assigns it to the package, where it must not replace the alias's form."""


def install_as_onnx() -> None:
    """Make `import onnx` give onnxsmith in this process. Call it before anything imports onnx."""
    package = sys.modules[PACKAGE]
    if sys.modules.get("onnx") is package:
        return
    if sys.modules.get("onnx") is not None:
        raise RuntimeError(
            "the onnx package is already imported, so onnxsmith cannot take its name. Call install_as_onnx() "
            "before the import that loads it, or start the program with `python -m onnxsmith run`."
        )
    sys.meta_path.insert(0, Finder())
    package.__class__ = type("AliasedPackage", (ModuleType,), {name: _Submodule(name) for name in ADAPTED})
    sys.modules["onnx"] = package
