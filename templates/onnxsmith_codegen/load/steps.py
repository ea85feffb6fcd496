"""Read how each version of an operator converts from and to the one before, and derive what the delta implies."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from onnxsmith_codegen.errors import SpecError, require_known
from onnxsmith_codegen.limits import MAX_VERSION
from onnxsmith_codegen.load.document import SCALAR_READERS, Entry, flag_in, items_in, mapping_in
from onnxsmith_codegen.model import Attribute, Domain, OperatorVersion, Scalar
from onnxsmith_codegen.routines import Conversion, Step

_KEYS = ("moved", "was", "renamed", "negative_axes", "ignored", "widen_integers", "up", "down")


def with_steps(versions: Sequence[OperatorVersion], operator: Entry, *, standard: bool) -> Iterator[OperatorVersion]:
    """Give each version its step. A noted delta without `convert` gets none, and so cannot be crossed."""
    first, *later = versions
    if lowering := operator.mapping().get("convert"):
        record = lowering.record(["down"], ["below"])
        below = record["below"].integer(first.since + 1, MAX_VERSION) if "below" in record else 0
        first = replace(first, step=Step(down=_conversion(record["down"], standard), below=below))
    yield first
    changes = mapping_in(operator.mapping(), "changes").values()
    for old, new, change in zip(versions, later, changes, strict=False):
        stated = change.mapping().get("convert")
        if stated or not new.note:
            yield replace(new, step=_step(old, new, stated or Entry("same", change.place), standard))
        else:
            yield new


def require_steps(domains: Iterable[Domain]) -> None:
    """Refuse a noted delta that does not say how it converts. A change of meaning can look like wording."""
    for operator in (operator for domain in domains for operator in domain.operators):
        for version in operator.versions[1:]:
            if version.step is None:
                problem = (
                    f"version {version.since} has a note, so it must say how it converts, if only `convert: same`."
                )
                raise SpecError(version.place, problem)


def _step(old: OperatorVersion, new: OperatorVersion, entry: Entry, standard: bool) -> Step:
    if isinstance(entry.value, str) and entry.finished() != "same":
        raise entry.error(f"expected `same`, or a mapping with some of the keys {', '.join(_KEYS)}.")
    record = {} if entry.value == "same" else entry.record([], _KEYS)
    before, after = ({attribute.name: attribute for attribute in version.attributes} for version in (old, new))
    new_inputs = [each.name for each in new.inputs if each.name not in {known.name for known in old.inputs}]
    gone = [name for name in before if name not in after]
    moved = {name: name for name in gone if name in new_inputs}
    for name, target in _named(record, "moved", "removed attribute", gone):
        moved[name] = target.choice("new input", new_inputs)
    step = Step(
        moved=tuple(moved.items()),
        was=tuple((name, _value(after[name], value)) for name, value in _named(record, "was", "attribute", after)),
        renamed=tuple(
            (name, tuple(_renamings(before[name], after[name], choices)))
            for name, choices in _named(record, "renamed", "attribute", before.keys() & after.keys())
        ),
        negative_axes=_listed(record, "negative_axes", "attribute", before.keys() & after.keys()),
        ignored=_listed(record, "ignored", "added or removed attribute", before.keys() ^ after.keys()),
        widen_integers=flag_in(record, "widen_integers"),
        up=_conversion(record["up"], standard) if "up" in record else None,
        down=_conversion(record["down"], standard) if "down" in record else None,
    )
    if step.up is None and (problem := next(_beyond_derivation(old, new, step), None)):
        raise entry.error(f"{problem}, so version {new.since} needs a template: `convert: {{up: NAME}}`.")
    return step


def _beyond_derivation(old: OperatorVersion, new: OperatorVersion, step: Step) -> Iterator[str]:
    """What would keep every node of the old version from going up."""
    if new.deprecated and not old.deprecated:
        yield "the operator is deprecated"
    before = {attribute.name: attribute for attribute in old.attributes}
    for attribute in new.attributes:
        known = before.get(attribute.name)
        if known is None and attribute.required and attribute.name not in dict(step.was):
            yield f"the new attribute {attribute.name!r} is required"
        if known and known.kind != attribute.kind and {known.kind, attribute.kind} != {"int", "float"}:
            yield f"the attribute {attribute.name!r} changes its type"
    given = {*(parameter.name for parameter in old.inputs), *dict(step.moved).values()}
    kept = {parameter.name for parameter in new.inputs}
    for position, parameter in enumerate(new.inputs):
        is_renamed = position < len(old.inputs) and old.inputs[position].name not in kept
        if parameter.option == "single" and parameter.name not in given and not is_renamed:
            yield f"the new input {parameter.name!r} is required"


def _named(record: Mapping[str, Entry], key: str, what: str, known: Collection[str]) -> Iterator[tuple[str, Entry]]:
    for name, entry in mapping_in(record, key).items():
        yield require_known(entry.place, what, name, known), entry


def _listed(record: Mapping[str, Entry], key: str, what: str, known: Collection[str]) -> tuple[str, ...]:
    return tuple(entry.choice(what, known) for entry in items_in(record, key))


def _value(attribute: Attribute, entry: Entry) -> Scalar:
    if attribute.kind == "string":
        return _choice(attribute, entry)
    if attribute.kind not in SCALAR_READERS:
        raise entry.error(f"`was` takes a number or a string, and {attribute.name!r} is {attribute.kind}.")
    return SCALAR_READERS[attribute.kind](entry)


def _choice(attribute: Attribute, entry: Entry) -> str:
    return entry.choice("choice", list(map(str, attribute.choices))) if attribute.choices else entry.text()


def _renamings(old: Attribute, new: Attribute, entry: Entry) -> Iterator[tuple[str, str]]:
    if old.kind != "string" or new.kind != "string":
        raise entry.error(f"only the choices of a string can be renamed, and {new.name!r} is {new.kind}.")
    for name, target in entry.mapping().items():
        yield _choice(old, Entry(name, target.place)), _choice(new, target)


def _conversion(entry: Entry, standard: bool) -> Conversion:
    if "." in entry.finished() and not standard:
        raise entry.error("expected the name of a `conversion` in the folder functions.")
    return Conversion(entry.finished(), entry.place)
