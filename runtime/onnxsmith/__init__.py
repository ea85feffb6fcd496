"""The ONNX library for Python, generated from the specification.

Everything loads on first use, so a program pays only for what it touches.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from onnxsmith_generated.names import MESSAGE_NAMES
from onnxsmith_generated.versions import RELEASES

__version__ = RELEASES[-1].name
"""The release of ONNX that the schema follows, since programs compare this to learn what they may call."""

ONNX_ML = True

_SUBMODULES = (
    "_mapping",
    "backend",
    "checker",
    "compose",
    "defs",
    "domains",
    "edit",
    "external_data_helper",
    "helper",
    "inliner",
    "model_container",
    "numpy_helper",
    "onnx_pb",
    "parser",
    "printer",
    "reference",
    "serialization",
    "shape_inference",
    "tools",
    "utils",
    "version",
    "version_converter",
)

_NAMES_BY_MODULE = {
    "onnxsmith_generated.messages": MESSAGE_NAMES,
    "onnxsmith._alias": ("install_as_onnx",),
    "onnxsmith_generated.opsets.base": ("Value",),
    "onnxsmith._builder.draft": ("BuildError",),
    "onnxsmith._builder.graph": ("GraphBuilder",),
    "onnxsmith._core.errors": ("LimitError",),
    "onnxsmith._files.errors": ("ExternalDataError", "FileChangedError", "FileFormatError"),
    "onnxsmith._files.loading": (
        "load",
        "load_from_string",
        "load_model",
        "load_model_from_string",
        "load_tensor",
        "load_tensor_from_string",
    ),
    "onnxsmith._files.open_model": ("OpenModel", "open_model"),
    "onnxsmith._files.saving": ("save", "save_model", "save_tensor"),
    "onnxsmith._files.stamps": ("forget_origins",),
    "onnxsmith._helper.handover": ("to_onnx",),
    "onnxsmith.external_data_helper": (
        "convert_model_to_external_data",
        "load_external_data_for_model",
        "write_external_data_tensors",
    ),
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if TYPE_CHECKING:
    from onnxsmith import _mapping as _mapping
    from onnxsmith import backend as backend
    from onnxsmith import checker as checker
    from onnxsmith import compose as compose
    from onnxsmith import defs as defs
    from onnxsmith import domains as domains
    from onnxsmith import edit as edit
    from onnxsmith import external_data_helper as external_data_helper
    from onnxsmith import helper as helper
    from onnxsmith import inliner as inliner
    from onnxsmith import model_container as model_container
    from onnxsmith import numpy_helper as numpy_helper
    from onnxsmith import onnx_pb as onnx_pb
    from onnxsmith import parser as parser
    from onnxsmith import printer as printer
    from onnxsmith import reference as reference
    from onnxsmith import serialization as serialization
    from onnxsmith import shape_inference as shape_inference
    from onnxsmith import tools as tools
    from onnxsmith import utils as utils
    from onnxsmith import version as version
    from onnxsmith import version_converter as version_converter
    from onnxsmith._alias import install_as_onnx as install_as_onnx
    from onnxsmith._builder.draft import BuildError as BuildError
    from onnxsmith._builder.graph import GraphBuilder as GraphBuilder
    from onnxsmith._core.errors import LimitError as LimitError
    from onnxsmith._files.errors import ExternalDataError as ExternalDataError
    from onnxsmith._files.errors import FileChangedError as FileChangedError
    from onnxsmith._files.errors import FileFormatError as FileFormatError
    from onnxsmith._files.loading import load as load
    from onnxsmith._files.loading import load_from_string as load_from_string
    from onnxsmith._files.loading import load_model as load_model
    from onnxsmith._files.loading import load_model_from_string as load_model_from_string
    from onnxsmith._files.loading import load_tensor as load_tensor
    from onnxsmith._files.loading import load_tensor_from_string as load_tensor_from_string
    from onnxsmith._files.open_model import OpenModel as OpenModel
    from onnxsmith._files.open_model import open_model as open_model
    from onnxsmith._files.saving import save as save
    from onnxsmith._files.saving import save_model as save_model
    from onnxsmith._files.saving import save_tensor as save_tensor
    from onnxsmith._files.stamps import forget_origins as forget_origins
    from onnxsmith._helper.handover import to_onnx as to_onnx
    from onnxsmith.external_data_helper import convert_model_to_external_data as convert_model_to_external_data
    from onnxsmith.external_data_helper import load_external_data_for_model as load_external_data_for_model
    from onnxsmith.external_data_helper import write_external_data_tensors as write_external_data_tensors
    from onnxsmith_generated.messages import *  # noqa: F403
    from onnxsmith_generated.opsets.base import Value as Value
else:
    __all__ = ["ONNX_ML", *_HOMES, *(name for name in _SUBMODULES if not name.startswith("_"))]

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f"onnxsmith.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
