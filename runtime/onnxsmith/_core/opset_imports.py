"""Reading opset imports. The default domain has two spellings."""

from __future__ import annotations

from collections.abc import Iterable

from onnxsmith_generated.messages import OperatorSetIdProto
from onnxsmith_generated.versions import DOMAINS

DEFAULT_DOMAIN_ALIAS = DOMAINS[""].full_name
LARGEST_VERSION = 2**31 - 1  # runtimes keep it in 32 bits


def short_domain(domain: str) -> str:
    """Return a domain as the schemas spell it: the default one as the empty string."""
    return "" if domain == DEFAULT_DOMAIN_ALIAS else domain


def imported_versions(imports: Iterable[OperatorSetIdProto]) -> dict[str, int]:
    """Return the version of each imported domain, by its short spelling."""
    return {short_domain(opset.domain): opset.version for opset in imports}
