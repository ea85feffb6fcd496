"""Typed, read-only views of nodes: `views.find(model, views.Conv)`.

This module has the default domain's. Those of the others are in `onnxsmith_generated.views`.
"""

from typing import TYPE_CHECKING

from onnxsmith._rewriting.finding import find as find
from onnxsmith_generated.views import ai_onnx as _standard
from onnxsmith_generated.views.base import View as View
from onnxsmith_generated.views.base import Views as Views

if TYPE_CHECKING:
    from onnxsmith_generated.views.ai_onnx import *  # noqa: F403
else:
    __all__ = ["View", "Views", "find", *_standard.__all__]

    def __getattr__(name: str) -> object:
        if name not in _standard.__all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_standard, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
