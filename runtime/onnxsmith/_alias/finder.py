"""Answers Python's import system, and `importlib.metadata`, when they are asked for onnx."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from onnxsmith._alias.modules import PACKAGE, STAND_INS, submodule


class Finder:
    """Finds and loads `onnx` and its submodules, ahead of any that are installed."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, dot, name = fullname.partition(".")
        if package != "onnx":
            return None
        if name == "backend.test":
            problem = "onnx.backend.test is onnx's own test corpus. Install onnx, and run it without the alias."
            raise ModuleNotFoundError(problem, name=fullname)
        if name in STAND_INS or find_spec(f"{PACKAGE}{dot}{name}"):
            return ModuleSpec(fullname, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        name = placeholder.__name__.partition(".")[2]
        sys.modules[placeholder.__name__] = submodule(name) if name else sys.modules[PACKAGE]

    def find_distributions(self, context: Any = None) -> list[Any]:
        if (getattr(context, "name", None) or "onnx").lower() != "onnx":
            return []
        # It imports importlib.metadata, which is slow and which most programs never need.
        from onnxsmith._alias.distribution import OnnxDistribution

        return [OnnxDistribution()]
