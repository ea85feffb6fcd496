"""What follows from the messages' fields: where each kind of attribute keeps its value, and the ways to tensors."""

from __future__ import annotations

from dataclasses import dataclass

from onnxsmith_codegen.model import Field, Message, Spec


def _shape_inputs(spec: Spec) -> dict[str, tuple[int, ...]]:
    """For the default domain's operators, the positions that decide a shape in any version."""
    found: dict[str, set[int]] = {}
    for operator in (operator for domain in spec.domains if not domain.name_in_models for operator in domain.operators):
        for version in operator.versions:
            if positions := {position for position, given in enumerate(version.inputs) if given.decides_shape}:
                found.setdefault(operator.name, set()).update(positions)
    return {name: tuple(sorted(found[name])) for name in sorted(found)}


@dataclass(frozen=True)
class Structure:
    """Attribute kinds go by their codes."""

    fields: dict[int, Field]
    list_kinds: dict[int, int]
    messages: dict[str, Message]
    shape_inputs: dict[str, tuple[int, ...]]

    @classmethod
    def of(cls, spec: Spec) -> Structure:
        messages = {message.path: message for top in spec.messages for message in top.with_nested()}
        members = sorted(messages["AttributeProto"].fields, key=lambda member: member.number)
        kinds = spec.attribute_kinds
        fields, list_kinds = {}, {}
        # A list's field is named after its kind; the first other field of that type holds a single value.
        for many in members:
            if many.name in kinds and many.repeated:
                single, plural = kinds[many.name.removesuffix("s")], kinds[many.name]
                fields[single] = next(one for one in members if one.type == many.type and not one.repeated)
                fields[plural], list_kinds[single] = many, plural
        return cls(fields, list_kinds, messages, _shape_inputs(spec))

    @property
    def field_names(self) -> dict[int, str]:
        return {kind: member.name for kind, member in self.fields.items()}

    def reachable(self, path: str) -> set[str]:
        """A type, and the messages at any depth in it."""
        found = [path]
        for name in found:
            members = self.messages[name].fields if name in self.messages else ()
            found += {member.type for member in members if member.is_message}.difference(found)
        return set(found)

    def kinds_holding(self, path: str) -> tuple[int, ...]:
        """The attribute kinds in whose values such a message can stand, at any depth."""
        return tuple(sorted(kind for kind, member in self.fields.items() if path in self.reachable(member.type)))

    def routes_to(self, path: str) -> dict[str, dict[int, Field]]:
        """For each message of a model that can hold such a message, the fields that lead there, by number."""
        holders = [name for name in sorted(self.reachable("ModelProto")) if path in self.reachable(name)]
        return {
            name: {member.number: member for member in self.messages[name].fields if member.type in holders}
            for name in holders
        }
