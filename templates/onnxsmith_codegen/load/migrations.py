"""Read what users' operator YAML from earlier releases says as today's keys."""

from __future__ import annotations

from typing import Any

from onnxsmith_codegen.errors import SourceLine
from onnxsmith_codegen.load.document import Entry
from onnxsmith_codegen.model import Migrations


def read_migrations(document: Entry) -> Migrations:
    """The table in `migrations.yaml`."""
    return {name: _plain(keys) for name, keys in document.record(["rules"])["rules"].mapping().items()}


def migrated(version: Entry, migrations: Migrations) -> Entry:
    """One whole version of an operator, with an earlier name of a rule replaced. Keys that it has itself stay."""
    record = version.mapping()
    if "shape" not in record:
        return version
    rule = record["shape"]
    name, parenthesis, arguments = rule.finished().partition("(")
    keys = migrations.get(name.strip())
    if keys is None:
        return version
    implied = _entry(keys, rule.place).mapping()
    if "outputs_counted_by" in implied:
        own = {*(name for key in ("inputs", "attributes") if key in record for name in record[key].mapping())}
        counters = [entry for entry in implied["outputs_counted_by"].items() if entry.text() in own]
        implied["outputs_counted_by"] = Entry(counters, rule.place)
    renamed = Entry(keys["shape"] + parenthesis + arguments, rule.place)
    return Entry({**implied, **record, "shape": renamed}, version.place)


def _plain(entry: Entry) -> Any:
    if isinstance(entry.value, dict):
        return {key: _plain(inner) for key, inner in entry.value.items()}
    return list(map(_plain, entry.value)) if isinstance(entry.value, list) else entry.value


def _entry(value: Any, place: SourceLine) -> Entry:
    if isinstance(value, dict):
        return Entry({key: _entry(inner, place) for key, inner in value.items()}, place)
    return Entry([_entry(inner, place) for inner in value] if isinstance(value, list) else value, place)
