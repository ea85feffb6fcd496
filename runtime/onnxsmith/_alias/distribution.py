"""What `importlib.metadata` says of onnx under the alias."""

from __future__ import annotations

import os
from importlib.metadata import Distribution
from pathlib import Path

from onnxsmith_generated.versions import RELEASES

_FILES = {
    "METADATA": f"Metadata-Version: 2.1\nName: onnx\nVersion: {RELEASES[-1].name}\nSummary: onnxsmith, standing in\n",
    "top_level.txt": "onnx\n",
}


class OnnxDistribution(Distribution):
    """The release of ONNX that the schema follows, with no files and no requirements."""

    def read_text(self, filename: str) -> str | None:
        return _FILES.get(filename)

    def locate_file(self, path: str | os.PathLike[str]) -> Path:
        return Path(__file__).parents[2] / path
