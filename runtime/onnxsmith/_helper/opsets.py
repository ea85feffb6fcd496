"""Opset imports, and the versions that go together."""

from __future__ import annotations

from collections.abc import Sequence

from onnxsmith._core.opset_imports import DEFAULT_DOMAIN_ALIAS
from onnxsmith_generated.messages import IR_VERSION, OperatorSetIdProto
from onnxsmith_generated.versions import DOMAINS, PREVIEWS, RELEASES

VersionRowType = tuple[str, int, int, int] | tuple[str, int, int, int, int]
VersionTableType = list[VersionRowType]
VersionMapType = dict[tuple[str, int], int]

VERSION_TABLE: VersionTableType = [
    (release.name, release.ir_version, *release.opsets.values())  # type: ignore[misc]
    for release in RELEASES
]
"""For each release of ONNX: its name, its IR version, and its opset of each domain."""


def _first_ir_versions() -> VersionMapType:
    first: VersionMapType = {}
    for release in RELEASES:
        for released, version in release.opsets.items():
            for name in DOMAINS[released].full_name, *PREVIEWS.get(released, ()):
                first.setdefault((name, version), release.ir_version)
    # An opset that is newer than the last release goes with the newest IR.
    for released, version in RELEASES[-1].opsets.items():
        for later in range(version + 1, DOMAINS[released].latest + 1):
            first[DOMAINS[released].full_name, later] = IR_VERSION
    return first


OP_SET_ID_VERSION_MAP = _first_ir_versions()
"""The IR version of the first release with each (domain, opset)."""


def make_opsetid(domain: str, version: int) -> OperatorSetIdProto:
    """Make an opset import."""
    return OperatorSetIdProto(domain=domain, version=version)


make_operatorsetid = make_opsetid


def find_min_ir_version_for(opsetidlist: Sequence[OperatorSetIdProto], ignore_unknown: bool = False) -> int:
    """Return the lowest IR version that goes with all these opsets."""
    lowest = RELEASES[0].ir_version
    for opset in opsetidlist:
        key = opset.domain or DEFAULT_DOMAIN_ALIAS, opset.version
        if key in OP_SET_ID_VERSION_MAP:
            lowest = max(lowest, OP_SET_ID_VERSION_MAP[key])
        elif not ignore_unknown:
            raise ValueError(f"no release of ONNX has opset {key[1]} of {key[0]!r}; ignore_unknown=True skips it")
    return lowest
