"""Takes a node from one version of its operator to the next or the one before, as far as their records say how."""

from __future__ import annotations

import struct
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from onnxsmith._helper.attributes import get_attribute_value, make_attribute
from onnxsmith._inference.values import TensorType
from onnxsmith._rewriting.conversion.errors import Refusal
from onnxsmith._rewriting.conversion.scopes import NodeScope
from onnxsmith._rewriting.renaming import FreshNames
from onnxsmith_generated.messages import AttributeProto, NodeProto
from onnxsmith_generated.records import Attribute, Operator, Parameter, Step

_NUMBERS = ("int", "ints", "float", "floats")


@dataclass(frozen=True)
class Crossing:
    """One step, from the version `near` to the version `far`."""

    near: Operator
    far: Operator
    step: Step
    scope: NodeScope

    @property
    def is_upward(self) -> bool:
        return self.far.since > self.near.since

    @cached_property
    def _near_attributes(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.near.attributes}

    @cached_property
    def _far_attributes(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.far.attributes}

    def _lacking(self, what: str) -> Refusal:
        return Refusal(f"{self.far.name}-{self.far.since} has no {what}")

    def crossed(self, node: NodeProto, fresh: FreshNames) -> tuple[list[NodeProto], NodeProto]:
        """Return the constants that the node needs on the far side, and the node: itself, if it needs no change."""
        self._require_unused_attributes(node)
        attributes = self.carried_attributes(node)
        values = self._inputs_by_name(node)
        constants: list[NodeProto] = []
        for name, parameter in self.step.moved.items():
            if self.is_upward and (made := self._as_input(node, name, parameter, fresh)):
                constants += made
                values[parameter] = [made[-1].output[0]]
            elif not self.is_upward and any(given := values.pop(parameter, ())):
                attributes += self._as_attribute(name, given[0], parameter)
        inputs = self._placed(values)
        if len(node.output) > len(self.far.outputs) and not _is_variadic(self.far.outputs):
            raise self._lacking(f"output {self.near.outputs[-1].name}")
        if inputs == node.input[:] and attributes == node.attribute[:]:
            return [], node
        return constants, NodeProto(
            op_type=node.op_type, domain=node.domain, input=inputs, output=node.output, attribute=attributes
        )

    def carried_attributes(self, node: NodeProto, replaced: Collection[str] = ()) -> list[AttributeProto]:
        """Return those of a node's attributes that the far side has, and any that keep its meaning there."""
        carried = []
        for attribute in node.attribute:
            name = attribute.name
            if name not in self._near_attributes:
                carried.append(attribute)
            elif name in self._far_attributes and name not in replaced:
                carried.append(self._translated(attribute, node))
        given = {*replaced, *(attribute.name for attribute in node.attribute)}
        for name, far in self._far_attributes.items():
            near = self._near_attributes.get(name)
            meant = self.step.was.get(name) if self.is_upward else None
            if meant is None and near is not None and near.default is not None:
                meant = self._renamed(name, near.default)
            if name not in given and meant is not None and meant != far.default:
                carried.append(self._translated(make_attribute(name, meant, attr_type=(near or far).code), node))
        return carried

    def _require_unused_attributes(self, node: NodeProto) -> None:
        given = {attribute.name: attribute for attribute in node.attribute}
        for name, near in self._near_attributes.items():
            if (
                name in self._far_attributes
                or name in self.step.ignored
                or (self.is_upward and name in self.step.moved)
            ):
                continue
            value = self._value(given[name], near) if name in given else near.default
            if _comparable(value) != _comparable(self.step.was.get(name, near.default)):
                shown = f" = {value}" if near.kind in ("int", "float") or value in near.choices else ""
                raise self._lacking(f"attribute {name}{shown}")
        for name, far in self._far_attributes.items():
            near_default = self._near_attributes[name].default if name in self._near_attributes else None
            if far.required and name not in (*given, *self.step.moved, *self.step.was) and near_default is None:
                raise Refusal(f"{self.far.name}-{self.far.since} needs the attribute {name}")

    def _value(self, attribute: AttributeProto, declared: Attribute) -> Any:
        resolved = self.scope.resolved(attribute)
        if resolved is None:
            return declared.default
        if resolved.ref_attr_name:
            raise Refusal(f"attribute {attribute.name!r} refers to one of an enclosing function")
        if resolved.type != declared.code:
            raise Refusal(f"attribute {attribute.name!r} must be {declared.kind}")
        if declared.kind == "strings":
            return [text.decode(errors="replace") for text in resolved.strings]
        return resolved.s.decode(errors="replace") if declared.kind == "string" else get_attribute_value(resolved)

    def _renamed(self, name: str, value: Any) -> Any:
        names = self.step.renamed.get(name)
        if names is None:
            return value
        return (names if self.is_upward else {new: old for old, new in names.items()}).get(value, value)

    def _translated(self, attribute: AttributeProto, node: NodeProto) -> AttributeProto:
        name = attribute.name
        far = self._far_attributes[name]
        near = self._near_attributes.get(name, far)
        counts_back = not self.is_upward and name in self.step.negative_axes
        is_narrower = bool(far.choices) and not (near.choices and set(near.choices) <= set(far.choices))
        if near.kind == far.kind and not counts_back and not is_narrower and name not in self.step.renamed:
            return attribute
        given = self._value(attribute, near)
        value = self._from_front(given, far, node) if counts_back else self._renamed(name, given)
        if near.kind != far.kind:
            if {near.kind, far.kind} != {"int", "float"} or value % 1:
                raise self._lacking(f"attribute {name} of type {near.kind}")
            value = int(value)
        for each in value if isinstance(value, list) else [value]:
            if is_narrower and each not in far.choices:
                raise self._lacking(f"{name} {each!r}")
        if value == given and near.kind == far.kind:
            return attribute
        return make_attribute(name, value, attribute.doc_string or None, far.code)

    def _from_front(self, given: Any, far: Attribute, node: NodeProto) -> Any:
        axes = given if isinstance(given, list) else [given]
        if min(axes, default=0) >= 0 or given == far.default:
            return given
        for name in node.input if _is_variadic(self.near.inputs) else node.input[:1]:
            if isinstance(value := self.scope.type(name), TensorType) and value.dims is not None:
                axes = [axis + value.rank if axis < 0 else axis for axis in axes]
                return axes if isinstance(given, list) else axes[0]
        raise Refusal(f"its {far.name} counts from the end, and the rank is known only at run time")

    def _as_input(self, node: NodeProto, name: str, parameter: str, fresh: FreshNames) -> list[NodeProto]:
        declared = self._near_attributes[name]
        given = next((attribute for attribute in node.attribute if attribute.name == name), None)
        if given is None and declared.default is None:
            return []
        constant = NodeProto(op_type="Constant", output=[fresh.like(parameter)])
        constant.attribute.append(given or make_attribute(name, declared.default, attr_type=declared.code))
        constant.attribute[0].name = "value" if declared.kind == "tensor" else f"value_{declared.kind}"
        # Where the input shares a type variable with an earlier one, it takes that one's type.
        variables = [each.type for each in self.far.inputs]
        position = [each.name for each in self.far.inputs].index(parameter)
        first = variables.index(variables[position])
        if first == position or first >= len(node.input) or variables[position] not in self.far.types:
            return [constant]
        cast = NodeProto(op_type="CastLike", input=[constant.output[0], node.input[first]])
        cast.output.append(fresh.like(parameter))
        return [constant, cast]

    def _as_attribute(self, name: str, value_name: str, parameter: str) -> Iterator[AttributeProto]:
        declared = self._far_attributes[name]
        array = self.scope.required(value_name, parameter)
        is_list = declared.kind.endswith("s")
        if declared.kind not in _NUMBERS or array.dtype.kind in "Oc" or not (is_list or array.size == 1):
            raise self._lacking(f"attribute that holds its input {parameter}")
        given = (array if array.dtype.kind in "iu" else array.astype(float)).ravel().tolist()
        numbers = _comparable(list(map(float, given))) if declared.kind.startswith("float") else given
        if any(held != number and number == number for held, number in zip(numbers, given, strict=True)) or (
            declared.kind.startswith("int") and array.dtype.kind != "i" and array.size
        ):
            raise Refusal(f"as an attribute, its input {parameter} would lose precision")
        if numbers or declared.required:
            yield make_attribute(name, list(numbers) if is_list else numbers[0], attr_type=declared.code)

    def _inputs_by_name(self, node: NodeProto) -> dict[str, Sequence[str]]:
        """The values of each parameter, under its name on the far side. One that is only renamed keeps its place."""
        near, far = ([parameter.name for parameter in side.inputs] for side in (self.near, self.far))
        values: dict[str, Sequence[str]] = {}
        for position, parameter in enumerate(self.near.inputs):
            name = parameter.name
            if name not in far and position < len(far) and far[position] not in (*near, *self.step.moved.values()):
                name = name if name in self.step.moved.values() else far[position]
            values[name] = node.input[position : None if parameter.option == "variadic" else position + 1]
        return values

    def _placed(self, values: Mapping[str, Sequence[str]]) -> list[str]:
        for name, given in values.items():
            if any(given) and all(parameter.name != name for parameter in self.far.inputs):
                raise self._lacking(f"input {name}")
        inputs: list[str] = []
        for parameter in self.far.inputs:
            given = values.get(parameter.name, ())
            if parameter.option == "single" and not any(given):
                raise Refusal(f"{self.far.name}-{self.far.since} needs the input {parameter.name}")
            inputs += given if given or parameter.option == "variadic" else [""]
        return without_trailing_blanks(inputs, self.far.inputs)


def _is_variadic(parameters: Sequence[Parameter]) -> bool:
    return bool(parameters) and parameters[-1].option == "variadic"


def without_trailing_blanks(names: Sequence[str], parameters: Sequence[Parameter]) -> list[str]:
    """Return a node's inputs or outputs up to the last that it gives."""
    kept = list(names)
    while kept and not kept[-1] and not _is_variadic(parameters):
        kept.pop()
    return kept


def _comparable(value: Any) -> Any:
    """A value as an attribute holds it."""
    if isinstance(value, list | tuple):
        return tuple(map(_comparable, value))
    try:
        return struct.unpack("f", struct.pack("f", value))[0] if isinstance(value, float) else value
    except OverflowError:
        return None
