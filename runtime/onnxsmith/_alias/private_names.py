"""The names that tools take from onnx although they are no part of its API."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple


class PrivateName(NamedTuple):
    """A name in one of onnx's modules, and our function for it."""

    module: str
    name: str
    source: str
    """A module of onnxsmith, a colon, and a name in it. Nothing is imported until onnx's module is."""
    needed_by: str

    def find(self) -> object:
        """Return our function."""
        module, _, name = self.source.partition(":")
        return getattr(import_module(f"onnxsmith.{module}"), name)


_TENSORS = "external_data_helper"
_DEFS = "onnx_cpp2py_export.defs"

PRIVATE_NAMES = (
    PrivateName(_TENSORS, "_get_all_tensors", "_alias.tensor_lists:all_tensors", "Olive"),
    PrivateName(_TENSORS, "_get_initializer_tensors", "_alias.tensor_lists:initializer_tensors", "optimum"),
    PrivateName(_DEFS, "schema_version_map", "_schemas.registry:version_ranges", "skl2onnx"),
    PrivateName(_DEFS, "has_schema", "defs:has", "programs that register operators"),
    PrivateName(
        _DEFS, "set_domain_to_version", "_schemas.registry:set_version_range", "programs that register operators"
    ),
)
