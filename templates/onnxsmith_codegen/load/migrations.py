"""Read what users' operator YAML from earlier releases says as today's keys. `migrations.yaml` explains the table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from onnxsmith_codegen.errors import SourceLine, require_known
from onnxsmith_codegen.load.document import Entry, mapping_in, plain
from onnxsmith_codegen.load.patterns import spelled
from onnxsmith_codegen.load.rules import RuleCall, read_call
from onnxsmith_codegen.model import Migrations

_PLACEHOLDER_OR_SIZE = re.compile(r"\{(\$?)(\w+)(?:=(\w+)|(\?))?\}|\b[A-Z]\w*")
_SECTIONS = ("inputs", "outputs", "attributes")


def read_migrations(document: Entry) -> Migrations:
    """The table in `migrations.yaml`."""
    return {name: plain(keys) for name, keys in document.record(["rules"])["rules"].mapping().items()}


def migrated(version: Entry, migrations: Migrations) -> Entry:
    """One whole version of an operator, with an earlier name of a rule replaced. Keys that it has itself stay."""
    record = version.mapping()
    if "shape" not in record:
        return version
    rule = record["shape"]
    call = read_call(rule)
    keys = None if call.module else migrations.get(call.function)
    if keys is None:
        return version
    if "shape" not in keys:
        return Entry(_Patterns(record, call, keys).applied(), version.place)
    implied = _entry(keys, rule.place).mapping()
    if "outputs_counted_by" in implied:
        own = {*mapping_in(record, "inputs"), *mapping_in(record, "attributes")}
        counters = [entry for entry in implied["outputs_counted_by"].items() if entry.text() in own]
        implied["outputs_counted_by"] = Entry(counters, rule.place)
    renamed = Entry(keys["shape"] + rule.finished().removeprefix(call.function), rule.place)
    return Entry({**implied, **record, "shape": renamed}, version.place)


class _Patterns:
    """Writes the patterns that have replaced a rule, in the names of one operator."""

    def __init__(self, record: Mapping[str, Entry], call: RuleCall, keys: Mapping[str, Any]) -> None:
        self._record, self._call, self._keys, self._rule = record, call, keys, record["shape"]
        self._sections = {name: dict(mapping_in(record, name)) for name in _SECTIONS}
        self._inputs, self._attributes = list(self._sections["inputs"]), self._sections["attributes"]
        self._absent: Mapping[str, str] = keys.get("absent", {})
        self._named: dict[str, list[str]] = {"inputs": self._inputs}
        """The inputs or attributes that a placeholder stands for."""
        self._texts: dict[str, str] = {}
        self._read_arguments(keys.get("takes", {}))

    def applied(self) -> dict[str, Entry]:
        for section, selected in (("inputs", self._selected_inputs()), ("outputs", self._selected_outputs())):
            for name, keys in selected:
                keys = keys if isinstance(keys, dict) else {"shape": keys} if keys else {}
                self._add(section, name, {key: self._filled(text) for key, text in keys.items()})
        for name, keys in self._keys.get("attributes", {}).items():
            if name in self._attributes:
                self._add("attributes", name, keys)
        kept = {key: entry for key, entry in self._record.items() if key != "shape"}
        return kept | {name: Entry(entries, self._rule.place) for name, entries in self._sections.items()}

    def _add(self, section: str, name: str, keys: Mapping[str, str]) -> None:
        entry = self._sections[section][name]
        if not isinstance(entry.value, dict):
            return  # the reader says what it should be
        merged = {**_entry(keys, self._rule.place).mapping(), **entry.mapping()}
        self._sections[section][name] = Entry(merged, entry.place)

    def _read_arguments(self, takes: Mapping[str, Any]) -> None:
        given = self._call.arguments
        takes_any = any(kind in ("inputs", "attributes") for kind in takes.values())
        if not takes_any and not len(takes.keys() - self._absent.keys()) <= len(given) <= len(takes):
            raise self._call.miscounted(list(takes))
        for position, (name, kind) in enumerate(takes.items()):
            arguments = given if takes_any else given[position : position + 1]
            if kind in ("input", "inputs"):
                self._named[name] = [self._input(str(argument)) for argument in arguments]
            elif kind == "attributes":
                self._named[name] = [
                    require_known(self._rule.place, "attribute", str(each), list(self._attributes))
                    for each in arguments
                ]
            elif isinstance(kind, dict):
                self._texts[name] = self._filled(
                    kind[require_known(self._rule.place, "argument", str(arguments[0]), list(kind))]
                )
            elif arguments:
                number = Entry(str(arguments[0]), self._rule.place).integer(0, 64)
                self._texts[name] = ", ".join(f"D_{axis}" for axis in range(number)) if kind == "rank" else str(number)

    def _input(self, key: str) -> str:
        is_position = key.isdecimal() and int(key) < len(self._inputs)
        return self._inputs[int(key)] if is_position else require_known(self._rule.place, "input", key, self._inputs)

    def _selected_inputs(self) -> Iterator[tuple[str, Any]]:
        rest = dict.fromkeys(self._inputs)
        for key, keys in self._keys.get("inputs", {}).items():
            if key == "rest":
                names = list(rest)
            elif key in self._named:
                names = self._named[key]
            elif key.endswith("?"):
                names = [key[:-1]] if key[:-1] in rest else []
            else:
                names = [self._needed(key, self._inputs)]
            for name in names:
                rest.pop(name, None)
                yield name, keys

    def _selected_outputs(self) -> Iterator[tuple[str, Any]]:
        """The table's outputs come in order, as far as the operator has any."""
        names = iter(self._sections["outputs"])
        for key, keys in self._keys["outputs"].items():
            if key == "rest":
                yield from ((name, keys) for name in names)
                continue
            for each, name in zip(self._named.get(key, [key]), names, strict=False):
                self._texts["each"] = spelled(each)
                yield name, keys

    def _needed(self, key: str, known: Sequence[str]) -> str:
        if key.isdecimal() and int(key) < len(self._inputs):
            return self._inputs[int(key)]
        if key not in known:
            raise self._call.lacking(key)
        return key

    def _filled(self, pattern: str) -> str:
        return _PLACEHOLDER_OR_SIZE.sub(self._replacement, pattern)

    def _replacement(self, match: re.Match[str]) -> str:
        value, name, choice, is_asked = match.groups()
        if name is None:
            size = match[0]
            while size in self._attributes:
                size += "_"
            return size
        if choice:
            choices = plain(self._attributes[name]).get("choices") if name in self._attributes else None
            return f"{name} == '{choice}'" if choices == "any" or choice in (choices or ()) else "0"
        if name in self._named:
            return ", ".join(map(spelled, self._named[name]))
        known = [*self._inputs, *self._attributes]
        if is_asked:
            return f"has({name})" if name in known else "0"
        if name in self._texts or (name in self._absent and name not in known):
            return {**self._absent, **self._texts}[name]
        name = self._needed(name, known)
        return "$" * (bool(value) and name in self._inputs) + spelled(name)


def _entry(value: Any, place: SourceLine) -> Entry:
    if isinstance(value, dict):
        return Entry({key: _entry(inner, place) for key, inner in value.items()}, place)
    return Entry([_entry(inner, place) for inner in value] if isinstance(value, list) else value, place)
