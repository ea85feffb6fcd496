"""Read and validate the operators of one domain."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from onnxsmith_codegen.errors import unknown
from onnxsmith_codegen.load.deltas import whole_versions
from onnxsmith_codegen.load.document import SCALAR_READERS, Entry, flag_in, items_in, mapping_in
from onnxsmith_codegen.load.kernels import read_kernel
from onnxsmith_codegen.load.migrations import migrated
from onnxsmith_codegen.load.rules import RuleNames
from onnxsmith_codegen.load.shapes import with_patterns
from onnxsmith_codegen.load.simplification import read_no_op, read_treatment
from onnxsmith_codegen.load.steps import with_steps
from onnxsmith_codegen.load.typesets import TypeNames
from onnxsmith_codegen.model import (
    Attribute,
    Migrations,
    Operator,
    OperatorVersion,
    Parameter,
    Rule,
    Scalar,
    TypeSet,
    domain_in_models,
)


@dataclass(frozen=True)
class OperatorReader:
    """Reads operator files against the names that the rest of the schema defines."""

    types: TypeNames
    rules: RuleNames
    attribute_kinds: Collection[str]
    migrations: Migrations = field(default_factory=dict)
    """For users' files alone: the schema itself says what holds today."""
    standard: bool = False
    """Whether the files are the schema's own, whose kernels the runtime has."""
    reads_steps: bool = True

    def read(self, domain: str, documents: Iterable[Entry]) -> tuple[Operator, ...]:
        operators: dict[str, Operator] = {}
        for document in documents:
            for name, entry in document.mapping().items():
                if name in operators:
                    raise entry.error(f"{name} is already defined at {operators[name].versions[0].place}.")
                wholes = list(whole_versions(entry))
                attributes = dict.fromkeys(
                    key for *_, whole in wholes for key in mapping_in(whole.mapping(), "attributes")
                )
                versions = [self._version(name, domain, attributes, *version) for version in wholes]
                stepped = with_steps(versions, entry, standard=self.standard) if self.reads_steps else versions
                operators[name] = Operator(name, document.place.path.stem, tuple(stepped))
        return tuple(operators.values())

    def _version(
        self, name: str, domain: str, all_attributes: Collection[str], since: int, note: str, entry: Entry
    ) -> OperatorVersion:
        record = migrated(entry, self.migrations).mapping()
        if "doc" not in record:
            raise entry.error("an operator's doc cannot be removed.")
        types = {variable: self.types.resolve(allowed) for variable, allowed in mapping_in(record, "types").items()}
        determinism, counts = record.get("determinism"), record.get("output_counts")
        outputs = tuple(self._parameters(mapping_in(record, "outputs"), types, "dtype"))
        version = OperatorVersion(
            name=name,
            domain=domain_in_models(domain),
            since=since,
            doc=record["doc"].finished(),
            note=note,
            inputs=tuple(self._parameters(mapping_in(record, "inputs"), types, "decides_shape")),
            outputs=outputs,
            attributes=tuple(self._attribute(*item) for item in mapping_in(record, "attributes").items()),
            types=tuple(types.items()),
            shape=self._rule(record),
            determinism=determinism.choice("determinism", ["random", "unknown"]) if determinism else "deterministic",
            deprecated=flag_in(record, "deprecated"),
            experimental=flag_in(record, "experimental"),
            open_attributes=flag_in(record, "open_attributes"),
            place=entry.place,
            output_counts=_output_counts(counts, outputs) if counts else (),
            bodiless=flag_in(record, "bodiless"),
            propagates=flag_in(record, "propagates"),
            no_op=tuple(
                read_no_op(case, mapping_in(record, "inputs"), mapping_in(record, "attributes"))
                for case in items_in(record, "no_op")
            ),
            simplify=read_treatment(record["simplify"]) if "simplify" in record else "",
            outputs_counted_by=_counters(record),
            control_results=record["control_results"].integer(minimum=0) if "control_results" in record else 0,
            kernel=read_kernel(record, domain, all_attributes, standard=self.standard),
        )
        return with_patterns(version, mapping_in(record, "inputs"), mapping_in(record, "outputs"), self.types.dtypes)

    def _rule(self, record: Mapping[str, Entry]) -> Rule | None:
        if "shape" not in record:
            return None
        return self.rules.resolve(record["shape"], mapping_in(record, "inputs"), mapping_in(record, "attributes"))

    def _parameters(
        self, entries: Mapping[str, Entry], types: Mapping[str, TypeSet], *keys: str
    ) -> Iterator[Parameter]:
        for position, (name, entry) in enumerate(entries.items(), 1):
            record = entry.record(
                ["type", "doc"], ["optional", "variadic", "min", "mixed", "differentiable", "shape", *keys]
            )
            optional, variadic = flag_in(record, "optional"), flag_in(record, "variadic")
            if variadic and optional:
                raise entry.error(f"{name!r} cannot be both optional and variadic. Write `min: 0`.")
            if variadic and position < len(entries):
                raise entry.error(f"{name!r} is variadic, so it must come last.")
            for key in ("min", "mixed"):
                if key in record and not variadic:
                    raise record[key].error(f"`{key}` is for variadic parameters, and {name!r} is not one.")
            yield Parameter(
                name=name,
                type=self._parameter_type(record["type"], types),
                doc=record["doc"].finished(),
                option="variadic" if variadic else "optional" if optional else "single",
                min_arity=record["min"].integer(minimum=0) if "min" in record else 1,
                homogeneous=not flag_in(record, "mixed"),
                differentiable=record["differentiable"].flag() if "differentiable" in record else None,
                decides_shape=flag_in(record, "decides_shape"),
            )

    def _parameter_type(self, entry: Entry, types: Mapping[str, TypeSet]) -> str:
        text = entry.value
        if isinstance(text, str) and text in types:
            return text
        if isinstance(text, str) and text[:1].isupper() and text.lower() not in self.types.dtypes:
            raise unknown(entry.place, "type variable", text, types)
        members = self.types.resolve(entry).members
        if len(members) > 1:
            raise entry.error("this stands for several types. Give it a name under `types`, and use that name.")
        return members[0]

    def _attribute(self, name: str, entry: Entry) -> Attribute:
        record = entry.record(["type", "doc"], ["required", "default", "choices", "min"])
        kind = record["type"].choice("attribute type", self.attribute_kinds)
        choices = _choices(name, kind, entry)
        if flag_in(record, "required") and "default" in record:
            raise entry.error(f"{name!r} cannot both be required and have a default.")
        if "min" in record and kind != "int":
            raise record["min"].error(f"only an int attribute has a `min`, and {name!r} is {kind}.")
        minimum = record["min"].integer() if "min" in record else None
        if minimum is not None and "default" in record:
            record["default"].integer(minimum)
        return Attribute(
            name=name,
            kind=kind,
            doc=record["doc"].finished(),
            required=flag_in(record, "required"),
            default=_default(kind, record["default"], choices) if "default" in record else None,
            choices=choices,
            minimum=minimum,
        )


def _output_counts(entry: Entry, outputs: Sequence[Parameter]) -> tuple[int, ...]:
    options = [output.option for output in outputs]
    most = sys.maxsize if "variadic" in options else len(options)
    return tuple(count.integer(options.count("single"), most) for count in entry.items())


def _counters(record: Mapping[str, Entry]) -> tuple[str, ...]:
    known = [*mapping_in(record, "attributes"), *mapping_in(record, "inputs")]
    return tuple(entry.choice("attribute or input", known) for entry in items_in(record, "outputs_counted_by"))


def _choices(name: str, kind: str, attribute: Entry) -> tuple[str, ...] | tuple[int, ...]:
    entry = attribute.mapping().get("choices")
    if entry and kind.removesuffix("s") == "int":
        if not entry.items():
            raise entry.error(f"{name!r} has no choices. List its allowed values, or leave the key out.")
        return tuple(choice.integer() for choice in entry.items())
    if kind.removesuffix("s") != "string":
        if entry:
            raise entry.error(f"only string and integer attributes have choices, and {name!r} is {kind}.")
        return ()
    if entry is None:
        raise attribute.error(f"{name!r} needs `choices`: its allowed values, or `any` for free text.")
    if isinstance(entry.value, str) and entry.finished() == "any":
        return ()
    if not entry.items():
        raise entry.error(f"{name!r} has no choices. List its allowed values, or write `any`.")
    return tuple(choice.text() for choice in entry.items())


def _default(kind: str, entry: Entry, choices: Sequence[Scalar]) -> Scalar | tuple[Scalar, ...]:
    read = SCALAR_READERS.get(kind.removesuffix("s"))
    if read is None:
        raise entry.error(f"an attribute of type {kind} cannot have a default.")
    items = entry.items() if kind.endswith("s") else [entry]
    values = tuple(map(read, items))
    for item, value in zip(items, values, strict=True):
        if choices and value not in choices:
            raise unknown(item.place, "choice", str(value), map(str, choices))
    return values if kind.endswith("s") else values[0]
