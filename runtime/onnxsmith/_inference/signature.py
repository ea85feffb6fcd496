"""Applying one operator version to one node: its arity, attributes, type constraints and rule."""

from __future__ import annotations

import importlib
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from onnxsmith._core.errors import did_you_mean
from onnxsmith._core.type_text import dtype_text
from onnxsmith._inference.encoding import INT64_MAX, type_string
from onnxsmith._inference.keys import remember
from onnxsmith._inference.matching import Matcher
from onnxsmith._inference.merging import container_depth, is_complete, merge_known, without_shape
from onnxsmith._inference.node import Node, Parameters, Rule
from onnxsmith._inference.problems import Finding
from onnxsmith._inference.protos import parse_type
from onnxsmith._inference.values import Contradiction, NotKnown, Shape, TensorType, ValueType, tensor_of
from onnxsmith._schemas.schema import UNBOUNDED, Schema, arity
from onnxsmith_generated import records
from onnxsmith_generated.messages import AttributeProto
from onnxsmith_generated.records import AttrType, Parameter
from onnxsmith_generated.rules import RULE_MODULES

_DEEPEST_TYPE = 16
_KIND_NAMES = {kind.value: kind.name for kind in AttrType}


@dataclass(frozen=True, slots=True)
class _Slot:
    parameter: Parameter
    allowed: frozenset[ValueType | None]
    variable: str | None
    """What ties its type to others'; None if each of its values is free."""
    only: ValueType | None


Typing: TypeAlias = tuple[list[ValueType | None], Collection[str | None]]
"""The type that the constraints give each of a node's outputs, if any, and the variables that its inputs bind."""


@lru_cache(512)
def _allowed(texts: tuple[str, ...]) -> frozenset[ValueType | None]:
    return frozenset(map(parse_type, texts))


class Signature(Parameters):
    """An operator version, indexed for inference."""

    def __init__(self, schema: Schema) -> None:
        super().__init__(record := schema.record)
        self._rule: Rule | None = None
        self._users_rule = schema.inference_function
        self._required = [attribute.name for attribute in record.attributes if attribute.required]
        self._inputs, self._outputs = (list(map(self._slot, side)) for side in (record.inputs, record.outputs))
        self._input_counts, self._output_counts = _counts(record.inputs), _counts(record.outputs)
        self._runs_graphs = AttrType.GRAPH in self.kinds.values()
        self._minimums = [(each.name, each.minimum) for each in record.attributes if each.minimum is not None]
        is_partial = record.shape and record.shape.is_compiled and not all(output.shape for output in record.outputs)
        self.needs_body = record.body is not None and not self._users_rule and (not record.shape or bool(is_partial))
        """Whether the outputs are inferred through the operator's function body."""
        self.is_pure = not (self._runs_graphs or self.needs_body or self._users_rule)
        """Whether the outputs follow from the attributes and the inputs' types alone."""

    def _slot(self, parameter: Parameter) -> _Slot:
        allowed = _allowed(self.record.types.get(parameter.type, (parameter.type,)))
        only = next(iter(allowed)) if len(allowed) == 1 else None
        return _Slot(parameter, allowed, parameter.type if parameter.homogeneous else None, only)

    def misfits(
        self, attributes: Mapping[str, AttributeProto], present: Sequence[bool], output_count: int
    ) -> list[Finding]:
        """Where a node's inputs, outputs and attributes are not those of the operator."""
        found = []
        if len(present) not in self._input_counts:
            found.append(_wrong_count("input", len(present), self._input_counts))
        if output_count not in self._output_counts:
            found.append(_wrong_count("output", output_count, self._output_counts))
        if False in present:
            for given, parameter in zip(present, self.record.inputs, strict=False):
                if not given and parameter.option == "single":
                    found.append(Finding("signature", f"input {parameter.name} is required, but its name is empty"))
        for name in self._required:
            if name not in attributes:
                found.append(Finding("signature", f"attribute {name!r} is required", name))
        for name in attributes:
            if (kind := attributes[name].type) != self.kinds.get(name):
                found += self._attribute_misfits(name, kind)
        return found

    def _attribute_misfits(self, name: str, given: int) -> Iterator[Finding]:
        kind = self.kinds.get(name)
        if kind is None:
            # Runtimes ignore the notes that tools leave under names that start so.
            if not (self.record.open_attributes or str(name).startswith("__")):
                yield Finding("attribute", f"has no attribute {name!r}.{did_you_mean(str(name), self.kinds)}", name)
        elif given:  # the first IR version had no `type`
            problem = f"attribute {name!r} is {_KIND_NAMES[given]}, but must be {_KIND_NAMES[kind]}"
            yield Finding("signature", problem, name)

    def required_output(self, index: int) -> str | None:
        """The name of the output at `index`, if a node may not leave it empty."""
        outputs = self.record.outputs
        return outputs[index].name if index < len(outputs) and outputs[index].option == "single" else None

    def typing(self, inputs: Sequence[ValueType | None], output_count: int, findings: list[Finding]) -> Typing:
        """What the constraints say of each output. It depends on the inputs' types only, not on their shapes."""
        bound: dict[str | None, ValueType | None] = {}
        slots = _spread(self._inputs, len(inputs))
        for index, slot in enumerate(slots):
            value, allowed, variable = inputs[index], slot.allowed, slot.variable
            bare = tensor_of(value.dtype) if type(value) is TensorType and value.dtype else _bare(value)
            if bare is not None and bare not in allowed:
                findings.append(Finding("type", f"input {self.label(index)} {_refusal(bare, allowed)}"))
            if variable is None or (value is None and slot.parameter.option == "optional"):
                continue
            earlier = bound.get(variable)
            if earlier is None:
                bound[variable] = bare
            elif bare is not None and bare != earlier and bare in allowed and earlier in allowed:
                first = next(i for i, other in enumerate(slots) if other.variable == variable and _bare(inputs[i]))
                made = f"{self.label(first)} made {variable} {_short(earlier)}"
                message = f"input {self.label(index)} is {_short(bare)}, but {made}. Cast one of them."
                findings.append(Finding("type", message))
        fixed: list[ValueType | None] = [None] * output_count
        for index, slot in enumerate(_spread(self._outputs, output_count)):
            fixed[index] = slot.only or bound.get(slot.variable)
        return fixed, bound

    def infer(
        self, node: Node, findings: list[Finding], *, shapes: bool, use_rule: bool, typing: Typing | None = None
    ) -> list[ValueType | None]:
        """The types of a node's outputs. What is wrong is added to `findings`."""
        types, bound = typing or self.typing(node.inputs, node.output_count, findings)
        results: Sequence[ValueType | Shape | None] = ()
        if use_rule and (shapes or self._runs_graphs or None in types):
            results = self._run_rule(node, findings)
        outputs: list[ValueType | None] = []
        for index, fixed in enumerate(types):
            result: Any = results[index] if index < len(results) else None
            if type(result) is tuple:  # the dimensions that a pattern gives
                result = TensorType(fixed.dtype if type(fixed) is TensorType else 0, result)
            if fixed is None:
                outputs.append(self._left_to_rule(node, index, result, bound, findings))
            else:
                outputs.append(_with_type(result, fixed))
        return outputs

    def _output_slot(self, index: int) -> _Slot | None:
        return self._outputs[min(index, len(self._outputs) - 1)] if index < self._output_counts[-1] else None

    def _left_to_rule(
        self, node: Node, index: int, result: ValueType | None, bound: Collection[str | None], findings: list[Finding]
    ) -> ValueType | None:
        """An output whose type the constraints do not give."""
        slot, dtype = self._output_slot(index), node.dtypes.get(index)
        if slot is None:
            return None
        if slot.variable in bound:
            # The input that decides is of unknown type, and the rule may have copied another's.
            return result.with_dtype(dtype or 0) if isinstance(result, TensorType) else result
        if dtype is not None:
            result = _with_type(result, tensor_of(dtype))
        bare = _bare(result)
        if bare is not None and bare not in slot.allowed:
            problem = f"output {slot.parameter.name} {_refusal(bare, slot.allowed)}"
            findings.append(Finding("type", problem, type_string(bare)))
        # A long chain of nodes could otherwise nest containers without end.
        return result if type(result) is TensorType or container_depth(result) < _DEEPEST_TYPE else None

    def _run_rule(self, node: Node, findings: list[Finding]) -> Sequence[ValueType | Shape | None]:
        try:
            if self._users_rule is not None:
                from onnxsmith._inference.context import run_users_rule

                return run_users_rule(self._users_rule, node)
            for name, least in self._minimums:
                if (given := node.attributes.get(name)) is not None and given.i < least:
                    node.fail(f"{name} must be at least {least}, but is {given.i}")
            named = self.record.shape
            if named is None:
                return ()
            if self._rule is None:
                self._rule = _function_of(named)
            try:
                result = self._rule(Matcher(node)) if named.is_compiled else self._rule(node, *named.arguments)
            except (ArithmeticError, IndexError) as error:
                # Such as a stride of 0, which rules need not each guard against.
                raise Contradiction(f"its attributes and inputs give no shape ({error})") from None
            results: Sequence[ValueType | Shape | None] = result if isinstance(result, list) else (result,)
            _refuse_overflow(results)
        except NotKnown:
            return ()
        except Contradiction as error:
            findings.append(Finding("shape", str(error), of_shape=True))
            return ()
        if node.objections:
            findings += [Finding("shape", problem, of_shape=True) for problem in node.objections]
        return results


def _counts(parameters: tuple[Parameter, ...]) -> range:
    least, most = arity(parameters)
    return range(least, most + 1)


def _wrong_count(what: str, count: int, allowed: range) -> Finding:
    least, most = allowed.start, allowed.stop - 1
    wanted = f"at least {least}" if most == UNBOUNDED else least if least == most else f"{least} to {most}"
    return Finding("signature", f"has {count} {what}{'s' * (count != 1)}, but takes {wanted}")


def _refuse_overflow(results: Sequence[ValueType | Shape | None]) -> None:
    for result in results:
        for dim in (result.dims or ()) if type(result) is TensorType else result if type(result) is tuple else ():
            if type(dim) is int and dim > INT64_MAX:
                raise Contradiction(f"a dimension would be {dim}, which overflows int64")


_signatures: dict[Hashable, Signature] = {}


def signature_of(schema: Schema) -> Signature:
    """The signature of a schema as it is now. Copies of a schema share its record, and so this."""
    key = id(schema.record), schema.inference_function  # the signature keeps the record alive
    return _signatures.get(key) or remember(_signatures, key, Signature(schema))


def _function_of(named: records.Rule) -> Rule:
    module = named.module or f"onnxsmith._inference.rules.{RULE_MODULES[named.function]}"
    function: Rule = getattr(importlib.import_module(module), named.function)
    return function


def _spread(slots: list[_Slot], count: int) -> list[_Slot]:
    """The slot of each of `count` values, as far as there are any."""
    if count == len(slots):
        return slots
    if count > len(slots) > 0 and slots[-1].parameter.option == "variadic":
        return slots + slots[-1:] * (count - len(slots))
    return slots[:count]


def _bare(value: ValueType | None) -> ValueType | None:
    """The type without its shape; None unless it is fully known."""
    if isinstance(value, TensorType):
        return tensor_of(value.dtype) if value.dtype else None
    return without_shape(value) if is_complete(value) else None


def _with_type(result: ValueType | None, fixed: ValueType) -> ValueType | None:
    if type(result) is not TensorType or type(fixed) is not TensorType:
        return merge_known(fixed, result)
    dtype, dims, contents = result
    return result if dtype == fixed.dtype else TensorType(fixed.dtype, dims, None if dtype else contents)


def _short(value: ValueType | None) -> str:
    return dtype_text(value.dtype) if isinstance(value, TensorType) else type_string(value)


def _refusal(bare: ValueType, allowed: Collection[ValueType | None]) -> str:
    alike = [value for value in allowed if type(value) is type(bare)] or allowed
    return f"is {_short(bare)}, but must be {'one of ' * (len(alike) > 1)}{', '.join(sorted(map(_short, alike)))}"
