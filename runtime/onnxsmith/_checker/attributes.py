"""Checks of attributes, and of what the schema says of a node beyond its signature."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from onnxsmith._checker.fields import about, empty, missing
from onnxsmith._checker.tensors import Setting, check_sparse_tensor, check_tensor
from onnxsmith._checker.types import check_type
from onnxsmith._core.errors import did_you_mean
from onnxsmith._inference.problems import Finding
from onnxsmith._schemas import registry
from onnxsmith_generated import ir_features
from onnxsmith_generated.messages import AttributeProto, GraphProto
from onnxsmith_generated.records import Attribute, Operator
from onnxsmith_generated.structure import VALUE_FIELDS

MISMATCH = "node-schema-mismatch"
BARE_REFERENCE = "reference without a value"
UNKNOWN_CHOICE, EMPTY_CHOICE, CHOICE_OF_ANOTHER_VERSION = "unknown choice", "empty choice", "choice of another version"

_FIELDS = {kind: AttributeProto.DESCRIPTOR.fields_by_name[name] for kind, name in VALUE_FIELDS.items()}
_KINDS = {field.number: kind for kind, field in _FIELDS.items()}
# A missing number, string or list is zero or empty: writers that follow proto3 leave those out.
_NEED_A_VALUE = {kind for kind, field in _FIELDS.items() if field.message_type and field.has_presence}
_HOLD_PARTS = {kind for kind, field in _FIELDS.items() if field.message_type not in (None, GraphProto.DESCRIPTOR)}
_kind_name = AttributeProto.AttributeType.Name


def check_attribute(attribute: AttributeProto, setting: Setting) -> Sequence[Finding]:
    """It needs a name, and one value of the type that it states. Graphs in it are left to the caller."""
    name, stated = attribute.name, attribute.type
    findings: list[Finding] = []
    held = []
    for field, value in attribute.ListFields():
        if kind := _KINDS.get(field.number):
            held.append(kind)
            if kind == AttributeProto.TENSOR:
                findings += check_tensor(value, setting)
            elif kind in _HOLD_PARTS:
                findings += _check_messages(attribute, setting)
    if held != [stated]:
        findings += _check_kind(attribute, held, setting.ir_version)
    if not name:
        return [empty("the name of an attribute"), *findings]
    return findings and list(about(f"attribute {name!r}", findings))


def _check_kind(attribute: AttributeProto, held: Sequence[int], ir_version: int) -> Iterator[Finding]:
    stated = attribute.type
    if not stated and ir_version >= ir_features.ATTRIBUTE_TYPES:
        yield missing("its type")
    elif len(held) > 1 or (held and stated):
        kinds = " and ".join(map(_kind_name, held))
        yield Finding("attribute-invalid", f"its type is {_kind_name(stated)}, but it holds {kinds}")
    elif stated in _NEED_A_VALUE and not attribute.ref_attr_name:
        yield Finding(MISMATCH, f"its type is {_kind_name(stated)}, but it holds nothing")


def _check_messages(attribute: AttributeProto, setting: Setting) -> Iterator[Finding]:
    for index, tensor in enumerate(attribute.tensors):
        yield from about(f"tensor #{index}", check_tensor(tensor, setting))
    if attribute.HasField("sparse_tensor"):
        yield from check_sparse_tensor(attribute.sparse_tensor, setting)
    for index, sparse in enumerate(attribute.sparse_tensors):
        yield from about(f"sparse tensor #{index}", check_sparse_tensor(sparse, setting))
    for proto in (attribute.tp, *attribute.type_protos):
        yield from check_type(proto, setting.ir_version, complete=False)


def check_choices(attributes: Mapping[str, AttributeProto], operator: Operator) -> Iterator[Finding]:
    """Each string or integer must be one that the operator knows."""
    for known in operator.attributes:
        attribute = attributes.get(known.name) if known.choices else None
        if attribute is None or attribute.ref_attr_name:
            continue
        if known.kind in ("int", "ints"):
            numbers = [attribute.i] if attribute.type == AttributeProto.INT else attribute.ints[:]
            if wrong := [number for number in numbers if number not in known.choices]:
                allowed = ", ".join(map(str, known.choices))
                problem = f"attribute {known.name!r} is {wrong[0]}, but must be one of {allowed}."
                yield Finding("attribute-value-not-allowed", problem)
            continue
        texts = [attribute.s] if attribute.type == AttributeProto.STRING else attribute.strings[:]
        for text in dict.fromkeys(texts):
            value = text.decode(errors="replace")
            # Early exporters wrote an empty string for what was later called NOTSET.
            if value not in known.choices and (value or known.default != "NOTSET"):
                yield _wrong_choice(value, known, operator)
                break


def _wrong_choice(value: str, known: Attribute, operator: Operator) -> Finding:
    problem = f"attribute {known.name!r} is {value!r}, but must be one of {', '.join(known.choices)}."
    versions = [
        schema.since_version
        for schema in registry.history(operator.name, operator.domain)
        if any(other.name == known.name and value in other.choices for other in schema.record.attributes)
    ]
    if versions:
        nearest = min(versions, key=lambda version: abs(version - operator.since))
        return Finding(CHOICE_OF_ANOTHER_VERSION, f"{problem} {operator.name}-{nearest} allows it.", known.name)
    return Finding(UNKNOWN_CHOICE if value else EMPTY_CHOICE, problem + did_you_mean(value, known.choices), known.name)


def stray_reference(attribute: AttributeProto) -> Finding:
    """A reference that is outside any function."""
    holds_value = any(field.number in _KINDS for field, _ in attribute.ListFields())
    kind = "attribute-reference-invalid" if holds_value else BARE_REFERENCE
    return Finding(kind, f"attribute {attribute.name!r} refers to {attribute.ref_attr_name!r}, but is in no function")
