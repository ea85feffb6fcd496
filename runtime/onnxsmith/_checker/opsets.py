"""Checks of opset imports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from onnxsmith._core.opset_imports import LARGEST_VERSION, short_domain
from onnxsmith._inference.problems import Finding
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import OperatorSetIdProto
from onnxsmith_generated.versions import DOMAINS


def check_imports(imports: Iterable[OperatorSetIdProto]) -> Iterator[Finding]:
    """No version may be newer than the schema's: its operators could mean anything."""
    for entry in imports:
        domain = short_domain(entry.domain)
        known = registry.version_range(domain) if domain in DOMAINS else None
        if not 0 <= entry.version <= (known[1] if known else LARGEST_VERSION):
            reason = f"the newest known is {known[1]}" if known and entry.version > 0 else "that is out of range"
            problem = f"it imports version {entry.version} of domain {entry.domain!r}, but {reason}"
            yield Finding("opset-version-unsupported", problem)
