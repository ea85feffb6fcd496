"""Opset imports, and the versions that go together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from onnxsmith._defs.registry import find
from onnxsmith._graph.walk import all_nodes
from onnxsmith_generated.messages import ModelProto, NodeProto, OperatorSetIdProto
from onnxsmith_generated.versions import DEFAULT_OPSET, DOMAINS, RELEASES

VersionRowType = tuple[str, int, int, int] | tuple[str, int, int, int, int]
VersionTableType = list[VersionRowType]
VersionMapType = dict[tuple[str, int], int]

VERSION_TABLE: VersionTableType = [
    (release.name, release.ir_version, *release.opsets.values())  # type: ignore[misc]
    for release in RELEASES
]
"""For each release of ONNX: its name, its IR version, and its opset of each domain."""

_DEFAULT_DOMAIN = DOMAINS[""].full_name


def short_domain(domain: str) -> str:
    """Return a domain as the schemas spell it: the default one, which has two spellings, as the empty string."""
    return "" if domain == _DEFAULT_DOMAIN else domain


def imported_versions(imports: Iterable[OperatorSetIdProto]) -> dict[str, int]:
    """Return the version of each imported domain."""
    return {short_domain(opset.domain): opset.version for opset in imports}


def _first_ir_versions() -> VersionMapType:
    first: VersionMapType = {}
    for release in RELEASES:
        for released, version in release.opsets.items():
            for domain in DOMAINS.values():
                # A preview is released with the domain that it is a preview of.
                if domain.full_name.replace(".preview", "") == DOMAINS[released].full_name:
                    first.setdefault((domain.full_name, version), release.ir_version)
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
        key = opset.domain or _DEFAULT_DOMAIN, opset.version
        if key in OP_SET_ID_VERSION_MAP:
            lowest = max(lowest, OP_SET_ID_VERSION_MAP[key])
        elif not ignore_unknown:
            raise ValueError(f"no release of ONNX has opset {key[1]} of {key[0]!r}; ignore_unknown=True skips it")
    return lowest


def default_opset_for(model: ModelProto) -> int:
    """Return the default opset, or the lowest later one that has the model's operators and their attributes."""
    latest = DOMAINS[""].latest
    of_functions = (imported_versions(function.opset_import).get("", 0) for function in model.functions)
    needed = max([DEFAULT_OPSET, *(version for version in of_functions if version <= latest)])
    settled = set()
    for node in all_nodes(model.graph):
        op_type = node.op_type
        if op_type in settled:
            continue
        newest = find(op_type, latest, "")
        if newest is None or newest.since_version <= needed:
            settled.add(op_type)
        elif not short_domain(node.domain):
            needed = next((version for version in range(needed, latest + 1) if _fits(node, version)), needed)
    return needed


def _fits(node: NodeProto, version: int) -> bool:
    schema = find(node.op_type, version, "")
    if schema is None or len(node.input) > schema.max_input or len(node.output) > schema.max_output:
        return False
    for attribute in node.attribute:
        if (known := schema.attributes.get(attribute.name)) is None:
            return False
        if known.choices and attribute.s and attribute.s not in map(str.encode, known.choices):
            return False
    return True
