"""What users pass where a value is expected, as values that the current block can use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from onnxsmith._builder.draft import ABSENT, Draft, DraftValue
from onnxsmith._builder.tensors import as_tensor, is_plain, natural_dtype, sharing_key, short_tensor
from onnxsmith._core.errors import ValidationError
from onnxsmith._inference.protos import parse_type, read_tensor
from onnxsmith._inference.values import Contradiction, TensorType
from onnxsmith_generated.messages import TensorProto
from onnxsmith_generated.records import Parameter

CONVERSION_ERRORS = (TypeError, ValueError, OverflowError, ValidationError)


def new_constant(draft: Draft, tensor: TensorProto) -> DraftValue:
    """An initializer of the main graph. A function has none, and gets a node."""
    space = draft.space
    if space is draft.main:
        return DraftValue(space.new_name("constant"), read_tensor(tensor), space.root, tensor)
    with draft.inside(space, space.root):
        return draft.add_standard("Constant", [], {"value": tensor})


def as_value(draft: Draft, operand: Any, dtype: int = 0) -> DraftValue:
    """`operand` if it is a value in scope, else a constant that holds it. Raises one of `CONVERSION_ERRORS`."""
    space = draft.space
    if type(operand) is DraftValue:
        if space.block.sees(operand.block):
            return operand
        if operand.tensor is None:
            raise ValueError(
                f"{operand.label!r} belongs to another graph. A value leaves a subgraph or a function only as "
                "its result, and enters a function only as an argument"
            )
        if operand not in space.constants:
            space.constants[operand] = new_constant(draft, operand.tensor)
        return space.constants[operand]
    text = sharing_key(operand)
    if text is None:
        return new_constant(draft, as_tensor(operand, dtype))
    shared = space.constants.get((dtype, text))
    if shared is None:
        shared = space.constants[dtype, text] = new_constant(draft, short_tensor(operand, dtype))
    return shared


def resolve_inputs(
    draft: Draft, parameters: Sequence[Parameter], types: Mapping[str, tuple[str, ...]], operands: Sequence[Any]
) -> list[DraftValue]:
    """The inputs of a node. Python values take the element type that their constraint implies."""
    extra = len(operands) - len(parameters)
    if extra > 0:
        parameters = [*parameters, *[parameters[-1]] * extra]
    inputs = [ABSENT] * len(operands)
    plain: dict[str | int, list[int]] = {}
    bound: dict[str | int, DraftValue] = {}
    index = 0
    try:
        for index, operand in enumerate(operands):
            parameter = parameters[index]
            variable = parameter.type if parameter.homogeneous else index
            if type(operand) is not DraftValue and is_plain(operand):
                plain.setdefault(variable, []).append(index)
            elif operand is not None:
                inputs[index] = as_value(draft, operand)
                bound.setdefault(variable, inputs[index])
            elif parameter.option == "variadic" and parameter.homogeneous:
                raise ValueError("none of these inputs can be None")
        for variable, positions in plain.items():
            index = positions[0]
            allowed = _element_types(types.get(parameters[index].type, (parameters[index].type,)))
            if variable not in bound or len(allowed) == 1:
                dtype = natural_dtype([operands[position] for position in positions], allowed)
            elif not (dtype := bound[variable].elem_type):
                raise ValueError(f"a Python value cannot take its type from {bound[variable]!r}. Pass an array")
            for index in positions:
                inputs[index] = as_value(draft, operands[index], dtype)
    except CONVERSION_ERRORS as error:
        raise Contradiction(f"input {parameters[index].name}: {error}") from None
    return inputs


@lru_cache(512)
def _element_types(texts: tuple[str, ...]) -> frozenset[int]:
    return frozenset(known.dtype for known in map(parse_type, texts) if isinstance(known, TensorType))
