"""The error that `check_shape_annotations` raises."""

from onnxsmith._evaluation.errors import ShapeAnnotationError

__all__ = ["ShapeAnnotationError"]
