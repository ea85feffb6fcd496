"""Read the patterns of one operator version, and check them against each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from onnxsmith_codegen.errors import unknown
from onnxsmith_codegen.load.document import Entry
from onnxsmith_codegen.load.patterns import PatternReader
from onnxsmith_codegen.model import OperatorVersion, Parameter
from onnxsmith_codegen.patterns import Term


def with_patterns(
    version: OperatorVersion, inputs: Mapping[str, Entry], outputs: Mapping[str, Entry], dtypes: Collection[str]
) -> OperatorVersion:
    """The version with the `shape` and `dtype` that the entries of its inputs and outputs have."""
    reader = PatternReader(inputs, {attribute.name: attribute for attribute in version.attributes}, dtypes)
    given, made, typed = _entries(inputs, "shape"), _entries(outputs, "shape"), _entries(outputs, "dtype")
    for entry in (*given.values(), *made.values(), *typed.values()) if version.shape else ():
        raise entry.error(f"{version.name}-{version.since} also names a rule. Keep the rule or the patterns.")
    input_shapes = _with_binders({name: reader.shape(entry, of_input=True) for name, entry in given.items()}, reader)
    bound = dict(binder for shape in input_shapes.values() for binder in _binders(shape))
    output_shapes = {name: _named(reader.shape(entry, of_input=False), bound) for name, entry in made.items()}
    patterns = [(given[name], shape) for name, shape in input_shapes.items()]
    patterns += [(made[name], shape) for name, shape in output_shapes.items()]
    _check_names(patterns, bound, reader)
    return replace(
        version,
        inputs=_shaped(version.inputs, input_shapes, {}),
        outputs=_shaped(version.outputs, output_shapes, {name: reader.dtype(entry) for name, entry in typed.items()}),
    )


def _entries(parameters: Mapping[str, Entry], key: str) -> dict[str, Entry]:
    return {name: entry.mapping()[key] for name, entry in parameters.items() if key in entry.mapping()}


def _shaped(
    parameters: Sequence[Parameter], shapes: Mapping[str, Term], dtypes: Mapping[str, Term]
) -> tuple[Parameter, ...]:
    return tuple(replace(each, shape=shapes.get(each.name), dtype=dtypes.get(each.name)) for each in parameters)


def _with_binders(shapes: Mapping[str, Term], reader: PatternReader) -> dict[str, Term]:
    """Mark what binds besides a plain name: an attribute that a node may leave out, and a product with one unknown."""
    alone = [place for shape in shapes.values() for place in shape.places]
    left_out = {it.word for it in alone if it.kind == "attribute" and reader.attributes[it.word].may_be_absent}
    certain = [place for shape in shapes.values() if shape.kind == "axes" for place in shape.places]
    bound = left_out | {place.word for place in certain if place.kind == "size"}
    return {name: _with_multiples(_named(shape, left_out), bound) for name, shape in shapes.items()}


def _named(term: Term, names: Collection[str]) -> Term:
    """The term in which the attributes among `names` are sizes like any other."""
    if term.kind == "attribute" and term.word in names:
        return replace(term, kind="size")
    return replace(term, parts=tuple(_named(part, names) for part in term.parts))


def _with_multiples(shape: Term, bound: Collection[str]) -> Term:
    if shape.kind in ("if", "alternatives"):
        return replace(shape, parts=tuple(_with_multiples(part, bound) for part in shape.parts))
    return (
        replace(shape, parts=tuple(_multiple(item, bound) for item in shape.parts)) if shape.kind == "axes" else shape
    )


def _multiple(item: Term, bound: Collection[str]) -> Term:
    if item.kind == "at":
        return replace(item, parts=(_multiple(item.parts[0], bound), item.parts[1]))
    if item.kind == "arithmetic" and item.word == "*":
        for factor, name in (item.parts, item.parts[::-1]):
            if name.kind == "size" and name.word not in bound and not factor.names:
                return replace(item, kind="multiple", parts=(factor, name))
    return item


def _binders(shape: Term) -> Iterator[tuple[str, str]]:
    """Each name that an input's shape can bind, and whether it is a size or a run."""
    for place in shape.places:
        name = place.parts[1] if place.kind == "multiple" else place
        if name.kind in ("size", "run"):
            yield name.word, name.kind


def _check_names(patterns: Sequence[tuple[Entry, Term]], bound: Mapping[str, str], reader: PatternReader) -> None:
    uses = Counter(name for _, shape in patterns for name in shape.names)
    numbers = [name for name, attribute in reader.attributes.items() if attribute.kind in ("int", "ints")]
    for entry, shape in patterns:
        for term in shape.walk():
            name = term.word
            if term.kind == "open" and (name in bound or name in reader.attributes):
                raise entry.error(f"{name!r} is known, so it takes no question mark.")
            if term.kind not in ("size", "run"):
                continue
            if name not in bound and name in reader.inputs:
                raise entry.error(f"no input's shape binds {name!r}. For the value of that input, write ${name}.")
            if name not in bound:
                raise unknown(entry.place, "size or attribute", name, [*bound, *numbers])
            if bound[name] != term.kind:
                raise entry.error(f"{name!r} stands both for one size and for a run of axes.")
            # A misspelt attribute would be taken for a new name, and nothing would be checked.
            if uses[name] == 1 and name not in numbers and (meant := get_close_matches(name, numbers, 1, 0.8)):
                raise entry.error(f"{name!r} stands only here. Did you mean {meant[0]!r}? For any size, write _.")
