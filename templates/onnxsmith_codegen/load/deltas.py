"""Turn an operator's first version and its changes into one whole entry for each version."""

from collections.abc import Iterator, Mapping
from typing import Any

from onnxsmith_codegen.errors import unknown
from onnxsmith_codegen.limits import MAX_VERSION
from onnxsmith_codegen.load.document import Entry, plain

DEFINITION_KEYS = (
    *("inputs", "outputs", "output_counts", "outputs_counted_by", "control_results"),
    *("types", "attributes", "open_attributes", "bodiless", "shape", "propagates"),
    *("expression", "kernel"),
    *("no_op", "simplify"),
    *("determinism", "deprecated", "experimental"),
)
_ORDERS = {"input_order": "inputs", "output_order": "outputs"}
_SELF_EXPLAINING = {"types", "shape", "propagates", "expression", "kernel", "no_op", "simplify", "convert"}
_PATTERNS = {"shape", "dtype"}


def explains_itself(delta: Mapping[str, Any]) -> bool:
    """Whether a delta needs no note, since it sets only types, or what is inferred and computed."""
    parameters = [entry for side in _ORDERS.values() if side in delta for entry in _entries(delta[side])]
    only_patterns = all(isinstance(entry, dict) and entry.keys() <= _PATTERNS for entry in parameters)
    return bool(delta) and only_patterns and delta.keys() <= {*_SELF_EXPLAINING, *_ORDERS.values()}


def _entries(section: Any) -> list[Any]:
    return list(section.values()) if isinstance(section, dict) else [section]


def whole_versions(operator: Entry) -> Iterator[tuple[int, str, Entry]]:
    """Yield each version's number, note and whole definition."""
    first = dict(operator.record(["doc", "since"], [*DEFINITION_KEYS, "convert", "changes"]))
    first.pop("convert", None)  # it belongs to one step, and is not inherited
    since = first.pop("since").integer(1, MAX_VERSION)
    changes = first.pop("changes").mapping() if "changes" in first else {}
    current = Entry(first, operator.place)
    yield since, "", current
    for key, change in changes.items():
        version = Entry(key, change.place).integer(1, MAX_VERSION)
        if version <= since:
            raise change.error(f"version {version} must be later than version {since} above it.")
        since = version
        delta = dict(change.record([], ["note", "convert", "doc", *DEFINITION_KEYS, *_ORDERS]))
        delta.pop("convert", None)
        if "note" not in delta and not explains_itself(plain(change)):
            raise change.error(f"version {version} needs a note that says what changed.")
        note = delta.pop("note").finished() if "note" in delta else ""
        orders = {section: delta.pop(order) for order, section in _ORDERS.items() if order in delta}
        _refuse_misspelt_names(current.mapping(), delta)
        current = _merged(current, Entry(delta, change.place))
        for section, order in orders.items():
            current = _reordered(current, section, order)
        yield since, note, current


def _refuse_misspelt_names(base: Mapping[str, Entry], delta: Mapping[str, Entry]) -> None:
    """An entry without a type cannot be new, so it must be meant to change one that exists."""
    for section in ("inputs", "outputs", "attributes"):
        if section in base and section in delta:
            for name, entry in delta[section].mapping().items():
                if name not in base[section].mapping() and entry.mapping() and "type" not in entry.mapping():
                    raise unknown(entry.place, section.removesuffix("s"), name, base[section].mapping())


def _merged(base: Entry, delta: Entry) -> Entry:
    result = dict(base.mapping())
    for key, new in delta.mapping().items():
        old = result.get(key)
        if new.value is None:
            if result.pop(key, None) is None:
                raise unknown(new.place, "entry to remove", key, base.mapping())
        elif old is not None and isinstance(old.value, dict) and isinstance(new.value, dict) and new.value:
            result[key] = _merged(old, new)
        elif old == new or new.value == {}:
            raise new.error(f"this changes nothing: {key!r} is the same in the version before.")
        else:
            result[key] = new
    return Entry(result, delta.place)


def _reordered(version: Entry, section: str, order: Entry) -> Entry:
    parameters = version.mapping().get(section, Entry(None, order.place)).mapping()
    names = [name.choice("name", parameters) for name in order.items()]
    if sorted(names) != sorted(parameters):
        raise order.error(f"the order must name each of {', '.join(parameters)} once.")
    if names == list(parameters):
        raise order.error(f"this changes nothing: the {section} are already in that order.")
    reordered = Entry({name: parameters[name] for name in names}, order.place)
    return Entry({**version.mapping(), section: reordered}, version.place)
