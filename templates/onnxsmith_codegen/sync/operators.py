"""Bring one operator's entry in line with its description upstream."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from onnxsmith_codegen.load.deltas import DEFINITION_KEYS, explains_itself, whole_versions
from onnxsmith_codegen.load.document import PLACEHOLDER, Entry, plain
from onnxsmith_codegen.model import Operator
from onnxsmith_codegen.sync.facts import Described, applied, difference, facts_of, losses, without
from onnxsmith_codegen.sync.report import Report
from onnxsmith_codegen.sync.type_names import TypeSpeller
from onnxsmith_codegen.sync.yaml_edit import ORDERED, Tree, same

_KEY_ORDER = ("note", "doc", "since", "convert", "inputs", "input_order", "outputs", "output_order", *DEFINITION_KEYS)
_WORDS = ("note", "convert")


@dataclass(frozen=True)
class _Version:
    facts: Tree
    whole: Tree
    """The definition as the YAML spells it, with all earlier deltas applied."""
    edited: bool = False
    reworded: bool = False


_NOTHING = _Version({}, {"doc": PLACEHOLDER, "shape": PLACEHOLDER})


def is_current(ours: Operator, theirs: Sequence[Described]) -> bool:
    """Whether we already have every one of these versions, with the same facts."""
    facts = {version.since: facts_of(version) for version in ours.versions}
    return all(it.since in facts and same(without(facts[it.since], it.untold), it.facts) for it in theirs)


@dataclass(frozen=True)
class OperatorUpdater:
    speller: TypeSpeller
    report: Report

    def entry(self, ours: tuple[Operator, Entry] | None, theirs: Sequence[Described]) -> Tree | None:
        """The operator's new entry, or `None` if it lacks nothing. `theirs` is oldest first."""
        versions = dict(_versions(*ours)) if ours else {}
        for before, described in zip([None, *theirs], theirs, strict=False):
            if described.since in versions:
                versions[described.since] = self._amended(versions[described.since], described)
            else:
                earlier = [since for since in versions if since < described.since]
                base = versions[max(earlier)] if earlier else _NOTHING
                versions[described.since] = self._added(base, described, before)
        if not any(version.edited for version in versions.values()):
            return None
        return _as_deltas(dict(sorted(versions.items())), plain(ours[1]) if ours else {})

    def _amended(self, ours: _Version, theirs: Described) -> _Version:
        """onnxruntime extends its operators without new versions, and onnx sometimes corrects one."""
        told = without(ours.facts, theirs.untold)
        if same(told, theirs.facts):
            return ours
        # An older release also seems to remove things, and our prose would go with them.
        if lost := list(losses(told, theirs.facts)):
            self.report.to_check.append(f"{_title(theirs)}: left alone, since upstream lacks {', '.join(lost)}.")
            return ours
        self.report.written.append(f"{_title(theirs)}: amended")
        return self._changed(ours, theirs)

    def _added(self, base: _Version, theirs: Described, before: Described | None) -> _Version:
        self.report.written.append(f"{_title(theirs)}: new")
        version = self._changed(base, theirs)
        if theirs.has_body:
            self.report.to_check.append(f"{_title(theirs)}: needs a function body that holds for this version.")
        if before is None:
            return version
        reworded = [
            name for name, words in theirs.attribute_wording.items() if before.attribute_wording.get(name) != words
        ]
        # Upstream states choices only in prose, so new words there may be a new choice.
        doubted = [name for name in reworded if isinstance(version.whole["attributes"][name].get("choices"), list)]
        whole = applied(
            version.whole, difference({}, {"attributes": {name: {"choices": PLACEHOLDER} for name in doubted}})
        )
        return _Version(version.facts, whole, edited=True, reworded=bool(reworded) or before.wording != theirs.wording)

    def _changed(self, base: _Version, theirs: Described) -> _Version:
        delta = difference(without(base.facts, theirs.untold) if base.facts else {}, theirs.facts)
        facts = applied(base.facts, delta)
        if "types" in delta:
            delta["types"] = {name: types and self.speller.spell(types) for name, types in delta["types"].items()}
        whole = applied(base.whole, delta)
        for side in ORDERED:
            facts[side] = {name: facts[side][name] for name in theirs.facts[side]}
            if side in whole:
                whole[side] = {name: _documented(whole[side][name]) for name in theirs.facts[side]}
        if "attributes" in whole:
            whole["attributes"] = {name: _documented(_with_choices(it)) for name, it in whole["attributes"].items()}
        return _Version(facts, whole, edited=True)


def _title(described: Described) -> str:
    return f"{described.domain} {described.name}-{described.since}"


def _versions(operator: Operator, entry: Entry) -> Iterator[tuple[int, _Version]]:
    for version, (since, _, whole) in zip(operator.versions, whole_versions(entry), strict=True):
        yield since, _Version(facts_of(version), plain(whole))


def _documented(record: Tree) -> Tree:
    """The record with its doc last, where people write it."""
    return {key: value for key, value in record.items() if key != "doc"} | {"doc": record.get("doc", PLACEHOLDER)}


def _with_choices(attribute: Tree) -> Tree:
    is_numbered = all(str(choice).lstrip("-").isdecimal() for choice in attribute.get("choices", ()))
    if attribute["type"] in ("int", "ints") and is_numbered:
        return attribute
    if attribute["type"] not in ("string", "strings"):
        return {key: value for key, value in attribute.items() if key != "choices"}
    choices, default = attribute.get("choices", PLACEHOLDER), attribute.get("default", [])
    if isinstance(choices, list) and not set(default if isinstance(default, list) else [default]) <= set(choices):
        choices = PLACEHOLDER
    return attribute | {"choices": choices}


def _as_deltas(versions: dict[int, _Version], old: Tree) -> Tree:
    """The entry for these versions. A delta that is still true stays as it was written in `old`."""
    (since, previous), *later = versions.items()
    entry = previous.whole | {"since": str(since)} | ({"convert": old["convert"]} if "convert" in old else {})
    written = old.get("changes") or {}
    changes = {}
    for since, version in later:
        change = written.get(str(since), {})
        if previous.edited or version.edited:
            delta = _delta(previous.whole, version.whole)
            is_clear = explains_itself(delta) and not version.reworded
            # A change of meaning can look like wording, so whoever writes the note also says how the step converts.
            marks = {} if is_clear else dict.fromkeys(_WORDS, PLACEHOLDER)
            change = _in_order(delta | marks | {key: change[key] for key in _WORDS if key in change})
        changes[str(since)] = change
        previous = version
    return _in_order(entry | ({"changes": changes} if changes else {}))


def _delta(old: Tree, new: Tree) -> Tree:
    delta = difference(old, new)
    for side in ORDERED:
        merged = applied(old.get(side) or {}, delta.get(side) or {})
        if list(merged) != list(new.get(side) or {}):
            delta[f"{side.removesuffix('s')}_order"] = list(new[side])
    return delta


def _in_order(record: Tree) -> Tree:
    return {key: record[key] for key in _KEY_ORDER if key in record} | record
