"""Write ONNX's textual syntax."""

from onnxsmith._text.onnxtxt import to_text

__all__ = ["to_text"]
