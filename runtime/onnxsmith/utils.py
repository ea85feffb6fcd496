"""Cut a part out of a model."""

from onnxsmith._rewriting.extraction import Extractor, extract_model

__all__ = ["Extractor", "extract_model"]
