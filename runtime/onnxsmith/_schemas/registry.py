"""Which operator versions exist: the generated ones, built when first asked for, and users' own.

Schemas in here are never changed, so callers may cache on their identity. Writers hold a lock and replace whole
values, so readers need none.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from threading import RLock

from onnxsmith._core.errors import SchemaError, did_you_mean
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated import operators
from onnxsmith_generated.versions import DOMAINS

_lock = RLock()
_edited: dict[tuple[str, str], tuple[Schema, ...]] = {}
"""The whole history of each operator that a user has added to or removed from."""
_ranges = {name: (1, domain.latest) for name, domain in DOMAINS.items()}

revision = 0
"""Grows with each change, so that a cache of look-ups can tell when it is stale."""


@cache
def _generated(domain: str, name: str) -> tuple[Schema, ...]:
    return tuple(map(Schema.from_record, operators.history(domain, name)))


def history(op_type: str, domain: str) -> tuple[Schema, ...]:
    """Every version of an operator, oldest first; none if it is unknown."""
    edited = _edited.get((domain, op_type))
    if edited is not None:
        return edited
    return _generated(domain, op_type) if op_type in operators.INDEX.get(domain, ()) else ()


def find(op_type: str, version: int, domain: str) -> Schema | None:
    """The newest version of an operator that is not later than `version`."""
    for schema in reversed(history(op_type, domain)):
        if schema.record.since <= version:
            return schema
    return None


def find_extension(op_type: str, version: int, domain: str) -> Schema | None:
    """An operator that a runtime adds to the default domain. It is for inference alone, where `find` has none."""
    from onnxsmith_generated.extensions import operators as extensions  # few models need it

    records = extensions.history(domain, op_type) if op_type in extensions.INDEX.get(domain, ()) else ()
    record = next((record for record in reversed(records) if record.since <= version), None)
    return None if record is None or record.deprecated else Schema.from_record(record)


def operator_names(domain: str) -> list[str]:
    """The operators of a domain, in any version."""
    added = [name for edited_domain, name in list(_edited) if edited_domain == domain]
    names = {*operators.INDEX.get(domain, ()), *added}
    return sorted(name for name in names if _edited.get((domain, name)) != ())


def explain_missing(op_type: str, version: int, domain: str) -> str:
    """Why `find` gave nothing, with the near miss."""
    if versions := history(op_type, domain):
        return f"{op_type} exists from version {versions[0].since_version} of domain {domain!r}, not in {version}."
    problem = f"domain {domain!r} has no operator {op_type!r}."
    for other in version_ranges(include_unlisted=True):
        if history(op_type, other):
            return f"{problem} Domain {other!r} has it."
    return problem + did_you_mean(op_type, operator_names(domain))


def version_range(domain: str) -> tuple[int, int] | None:
    """The first and last version of a domain, or None if it is unknown."""
    return _ranges.get(domain)


def version_ranges(*, include_unlisted: bool = False) -> dict[str, tuple[int, int]]:
    return {domain: span for domain, span in dict(_ranges).items() if include_unlisted or is_listed(domain)}


def is_listed(domain: str) -> bool:
    return domain not in DOMAINS or DOMAINS[domain].listed


def histories(*, include_unlisted: bool) -> Iterator[tuple[Schema, ...]]:
    """The history of each operator. Users' own schemas are listed in whatever domain they are."""
    for domain in version_ranges(include_unlisted=True):
        for name in operator_names(domain):
            if include_unlisted or is_listed(domain) or (domain, name) in _edited:
                yield history(name, domain)


def set_version_range(domain: str, min_version: int, max_version: int, last_release_version: int = -1) -> None:
    """Declare a domain's versions. The last argument is onnx's, and has no effect here."""
    global revision
    with _lock:
        _ranges[domain] = min_version, max_version
        revision += 1


def add(schema: Schema) -> None:
    """Register a schema that nobody else holds."""
    name, domain, version = schema.record.name, schema.record.domain, schema.since_version
    with _lock:
        # Programs written for onnx register these operators themselves, since it does not know them.
        replaces_unlisted = not is_listed(domain) and (domain, name) not in _edited
        versions = () if replaces_unlisted else history(name, domain)
        position = bisect_right(versions, version, key=lambda known: known.since_version)
        if position and versions[position - 1].since_version == version:
            raise SchemaError(f"{name}-{version} is already registered in domain {domain!r}")
        _edited[domain, name] = (*versions[:position], schema, *versions[position:])
        first, last = _ranges.get(domain, (version, version))
        set_version_range(domain, min(first, version), max(last, version))


def remove(op_type: str, version: int, domain: str) -> None:
    global revision
    with _lock:
        versions = history(op_type, domain)
        kept = tuple(schema for schema in versions if schema.since_version != version)
        if len(kept) == len(versions):
            raise SchemaError(f"{op_type}-{version} is not registered in domain {domain!r}")
        if kept or is_listed(domain):
            _edited[domain, op_type] = kept
        else:
            _edited.pop((domain, op_type), None)
        revision += 1
