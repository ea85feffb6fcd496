"""Conversion between opsets."""

from onnxsmith._rewriting.conversion.api import convert_version
from onnxsmith._rewriting.conversion.errors import ConvertError, Obstacle

__all__ = ["ConvertError", "Obstacle", "convert_version"]
