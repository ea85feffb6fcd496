"""Conversion between opsets, which onnxsmith does not do."""

from typing import NoReturn

__all__ = ["ConvertError", "convert_version"]


class ConvertError(Exception):
    """What onnx's version converter raises."""


def convert_version(model: object, target_version: int) -> NoReturn:
    """Not available: tools import the version converter, but seldom call it."""
    raise NotImplementedError(
        f"onnxsmith has no version converter, so converting to opset {target_version} is not available. "
        "Export at that opset, or convert with the onnx package in another process."
    )
