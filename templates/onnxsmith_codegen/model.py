"""The whole specification, validated and frozen. Templates read nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from onnxsmith_codegen.errors import SourceLine
from onnxsmith_codegen.patterns import Term
from onnxsmith_codegen.routines import Body, BodyFile, Step

DEFAULT_DOMAIN = "ai.onnx"

Scalar = int | float | str

Migrations = Mapping[str, Mapping[str, Any]]
"""For each earlier name of a rule, the keys that it stands for, as plain text, lists and mappings."""

RuleNeeds = Mapping[str, Mapping[str, Any]]
"""For each rule, what an operator must have to name it, in the same form."""


def domain_in_models(name: str) -> str:
    """The spelling that nodes and opset imports use for a domain."""
    return "" if name == DEFAULT_DOMAIN else name


def without_tensor(type_string: str) -> str:
    """The schema's short spelling: `seq(float)` for `seq(tensor(float))`."""
    return re.sub(r"\btensor\((\w+)\)", r"\1", type_string)


@dataclass(frozen=True)
class EnumValue:
    name: str
    number: int
    doc: str


@dataclass(frozen=True)
class Enum:
    name: str
    path: str
    doc: str
    values: tuple[EnumValue, ...]


@dataclass(frozen=True)
class Field:
    name: str
    number: int
    doc: str
    type: str
    """A Python scalar type, or the path of a message or enum."""
    is_message: bool
    is_enum: bool
    repeated: bool
    oneof: str | None

    @property
    def is_container(self) -> bool:
        """Whether it is changed in place rather than assigned to."""
        return self.repeated or self.is_message

    @property
    def annotation(self) -> str:
        item = "int" if self.is_enum else self.type
        container = "RepeatedCompositeFieldContainer" if self.is_message else "RepeatedScalarFieldContainer"
        return f"{container}[{item}]" if self.repeated else item

    @property
    def argument_annotation(self) -> str:
        item = "int | str" if self.is_enum else f"{self.type} | Mapping[str, Any]" if self.is_message else self.type
        return f"Iterable[{item}]" if self.repeated else item


@dataclass(frozen=True)
class Message:
    name: str
    path: str
    """The name, after those of the enclosing messages."""
    doc: str
    fields: tuple[Field, ...]
    enums: tuple[Enum, ...]
    messages: tuple[Message, ...]

    @property
    def oneofs(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for member in self.fields:
            if member.oneof:
                groups.setdefault(member.oneof, []).append(member.name)
        return groups

    @property
    def names_with_presence(self) -> list[str]:
        return [member.name for member in self.fields if not member.repeated] + list(self.oneofs)

    @property
    def clearable_names(self) -> list[str]:
        return [member.name for member in self.fields] + list(self.oneofs)

    def with_nested(self) -> Iterator[Message]:
        yield self
        for nested in self.messages:
            yield from nested.with_nested()


@dataclass(frozen=True)
class ProtoFile:
    name: str
    descriptor: bytes
    enums: tuple[Enum, ...]
    messages: tuple[Message, ...]


@dataclass(frozen=True)
class ElementType:
    code: int
    text: str
    kind: str
    bits: int
    numpy: str
    library: str
    field: str
    storage: int
    """The code of the element type that `field` holds."""
    since_ir: int

    @property
    def name(self) -> str:
        return self.text.upper()


@dataclass(frozen=True)
class TypeSet:
    members: tuple[str, ...]
    name: str | None = None
    """Absent for a set that an operator spells out."""


@dataclass(frozen=True)
class Release:
    name: str
    ir_version: int
    opsets: tuple[tuple[str, int], ...]

    @property
    def opsets_in_models(self) -> dict[str, int]:
        return {domain_in_models(domain): opset for domain, opset in self.opsets}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    doc: str
    option: str
    min_arity: int
    homogeneous: bool
    differentiable: bool | None
    shape: Term | None = None
    dtype: Term | None = None
    decides_shape: bool = False


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    """The lower-case name of an `AttributeProto.AttributeType`."""
    doc: str
    required: bool
    default: Scalar | tuple[Scalar, ...] | None
    choices: tuple[str, ...] | tuple[int, ...]
    minimum: int | None = None

    @property
    def may_be_absent(self) -> bool:
        return not self.required and self.default is None


@dataclass(frozen=True)
class NamedRule:
    name: str
    module: str
    """In the runtime's package of rules."""
    parameters: tuple[str, ...]
    doc: str


@dataclass(frozen=True)
class Rule:
    module: str
    """Empty for one of onnxsmith's own."""
    function: str
    arguments: tuple[int | str, ...]
    place: SourceLine = field(compare=False)


@dataclass(frozen=True)
class Kernel:
    module: str
    """Empty for one of onnxsmith's own."""
    function: str
    renamed: tuple[tuple[str, str], ...]
    """Each attribute whose name Python cannot spell, with its parameter's."""


@dataclass(frozen=True)
class Expression:
    source: str
    inputs: tuple[str, ...]
    """As parameters in Python, so a variadic one has a star."""
    attributes: tuple[str, ...]
    """Those that it uses."""
    imports: tuple[str, ...]
    renamed: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class NoOp:
    input: str
    argument: str
    equals: float | None


@dataclass(frozen=True)
class OperatorVersion:
    name: str
    domain: str
    since: int
    doc: str
    note: str
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: tuple[Attribute, ...]
    types: tuple[tuple[str, TypeSet], ...]
    shape: Rule | None
    determinism: str
    deprecated: bool
    experimental: bool
    place: SourceLine = field(compare=False)
    body: Body | None = None
    output_counts: tuple[int, ...] = ()
    open_attributes: bool = False
    propagates: bool = False
    outputs_counted_by: tuple[str, ...] = ()
    control_results: int = 0
    bodiless: bool = False
    """Whether it is meant to have no function body, though the version before has one."""
    no_op: tuple[NoOp, ...] = ()
    simplify: str = ""
    kernel: Kernel | Expression | None = None
    step: Step | None = None

    @property
    def has_patterns(self) -> bool:
        return any(parameter.shape or parameter.dtype for parameter in (*self.inputs, *self.outputs))


@dataclass(frozen=True)
class Operator:
    name: str
    subject: str
    """The stem of the file that defines it."""
    versions: tuple[OperatorVersion, ...]

    def at(self, opset: int) -> OperatorVersion | None:
        return next((version for version in reversed(self.versions) if version.since <= opset), None)


@dataclass(frozen=True)
class Domain:
    name: str
    """As its folder is named: `ai.onnx` for the default domain."""
    latest: int
    listed: bool
    operators: tuple[Operator, ...]
    templates: tuple[BodyFile, ...] = ()
    common: BodyFile | None = None
    """The macros that `templates` share with those of other domains."""

    @property
    def name_in_models(self) -> str:
        return domain_in_models(self.name)

    @cached_property
    def by_subject(self) -> dict[str, list[Operator]]:
        """In lower case, since a subject names a module and file systems may ignore case."""
        groups: dict[str, list[Operator]] = {}
        for operator in self.operators:
            groups.setdefault(operator.subject.lower(), []).append(operator)
        return groups


@dataclass(frozen=True)
class Departure:
    """A kind of problem that the checker only warns of."""

    codes: tuple[str, ...]
    excluded_codes: tuple[str, ...]
    operators: tuple[str, ...]
    attributes: tuple[str, ...]
    when: str
    passes_full_check: bool


@dataclass(frozen=True)
class BlockFormat:
    name: str
    elements: int
    size: int


@dataclass(frozen=True)
class Spec:
    protos: tuple[ProtoFile, ...]
    dtypes: tuple[ElementType, ...]
    block_formats: tuple[BlockFormat, ...]
    enumerations: Mapping[str, tuple[str, ...]]
    typesets: tuple[TypeSet, ...]
    releases: tuple[Release, ...]
    previews: Mapping[str, list[str]]
    """For a domain as models spell it, those that share its opsets."""
    default_opset: int
    withdrawn: tuple[tuple[str, int], ...]
    """Each operator that has no schema any more, with the first opset that lacks it."""
    ir_features: tuple[tuple[str, int], ...]
    """Each feature of the file format, with the IR version that it came with."""
    domains: tuple[Domain, ...]
    rules: tuple[NamedRule, ...]
    rule_needs: RuleNeeds
    extensions: Domain
    """The operators that runtimes add to the default domain."""
    migrations: Migrations
    departures: tuple[Departure, ...]

    @property
    def rule_modules(self) -> dict[str, str]:
        return {rule.name: rule.module for rule in self.rules}

    @property
    def messages(self) -> list[Message]:
        return [message for proto in self.protos for message in proto.messages]

    @property
    def attribute_kinds(self) -> dict[str, int]:
        """The code of each kind of attribute, by its lower-case name."""
        enums = {enum.path: enum for message in self.messages for enum in message.enums}
        return {kind.name.lower(): kind.number for kind in enums["AttributeProto.AttributeType"].values if kind.number}

    @property
    def enums(self) -> list[Enum]:
        return [enum for proto in self.protos for enum in proto.enums]

    @property
    def exported_names(self) -> list[str]:
        constants = [value.name for enum in self.enums for value in enum.values if not value.name.startswith("_")]
        return sorted([*constants, *(enum.name for enum in self.enums), *(message.name for message in self.messages)])

    @property
    def has_several_oneofs_in_a_message(self) -> bool:
        return any(len(message.oneofs) > 1 for top in self.messages for message in top.with_nested())
