"""The release of ONNX that the schema follows."""

from onnxsmith_generated.versions import RELEASES

__all__ = ["git_version", "version"]

version = RELEASES[-1].name
git_version = ""
