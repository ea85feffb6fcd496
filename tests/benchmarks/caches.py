"""Makes each timed call meet its model for the first time."""

import sys

from onnxsmith._checker.api import _sound_nodes
from onnxsmith._files.folder import clean_location
from onnxsmith._inference import single


def forget():
    """Clear all that checking and inference keep between calls. Only the operators' indexed records stay."""
    for cache in (single._messages, single._templates, _sound_nodes):
        cache.clear()
    clean_location.cache_clear()
    for name, module in list(sys.modules.items()):
        if name.startswith(("onnxsmith._inference", "onnxsmith._checker")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
