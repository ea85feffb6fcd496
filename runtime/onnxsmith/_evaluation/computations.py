"""From an operator's record and a node's attributes to a function of the node's inputs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from onnxsmith._evaluation.attributes import default_value
from onnxsmith._evaluation.bounds import Bounds, Call, value_bytes
from onnxsmith._evaluation.errors import EvaluationError
from onnxsmith._evaluation.precision import widened
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema, arity
from onnxsmith._tensors.dtypes import numpy_dtype
from onnxsmith_generated.dtypes import BY_TYPE_STRING
from onnxsmith_generated.operators import INDEX
from onnxsmith_generated.records import Operator, Parameter

_KERNELS = "onnxsmith._evaluation.kernels"

Function = Callable[..., Any]


class OutputType(NamedTuple):
    """What the schema says of an output's element type."""

    like: int | None = None
    """The position of an input that has it too."""
    dtype: np.dtype[Any] | None = None
    """The only one that it can have."""


class Computation(NamedTuple):
    """All that a node says but its names, ready to run."""

    function: Function
    padding: list[Any]
    """Names to append to the node's inputs: an empty one for each that it leaves out."""
    output_types: Sequence[OutputType] = (OutputType(),)
    operator: Operator | None = None

    def results(self, result: Any, inputs: Sequence[Any]) -> list[Any]:
        """Return what the function gave as a list of values, each an array of the right type if it is a tensor."""
        results = [*map(_as_value, result if type(result) is tuple else [result])]
        for position, (value, (like, dtype)) in enumerate(zip(results, self.output_types, strict=False)):
            wanted = dtype if like is None else getattr(inputs[like], "dtype", None)
            if wanted is not None and isinstance(value, np.ndarray) and value.dtype != wanted:
                self._require_agreement(inputs)
                results[position] = value.astype(wanted)
        return results

    def _require_agreement(self, inputs: Sequence[Any]) -> None:
        """A cast must not hide that inputs of one type variable differ."""
        found: dict[str, np.dtype[Any]] = {}
        for parameter, value in zip(_expanded(self.operator, "inputs", len(inputs)), inputs, strict=False):
            is_bound = parameter.homogeneous and isinstance(value, np.ndarray) and "(" not in parameter.type
            if is_bound and found.setdefault(parameter.type, value.dtype) != value.dtype:
                raise EvaluationError(f"input {parameter.name} is {value.dtype}, but must be {found[parameter.type]}")

    def missing_input(self, inputs: Sequence[Any]) -> str | None:
        """Return the name of a required input that has no value."""
        given = zip(_expanded(self.operator, "inputs", len(inputs)), inputs, strict=False)
        return next((each.name for each, value in given if value is None and each.option == "single"), None)


def _as_value(value: Any) -> Any:
    if value is None or isinstance(value, np.ndarray | list | dict):
        return value
    return np.array(value, object if isinstance(value, str) else None)


def _expanded(operator: Operator | None, side: str, count: int) -> list[Parameter]:
    """The parameter of each of `count` values."""
    parameters: tuple[Parameter, ...] = getattr(operator, side, ())
    repeats = count - len(parameters) if parameters and parameters[-1].option == "variadic" else 0
    return [*parameters, *parameters[-1:] * repeats][:count]


@lru_cache(maxsize=4096)
def node_form(schema: Schema, input_count: int, output_count: int) -> tuple[list[Any], Sequence[OutputType]]:
    """Return the padding and the output types of a node with so many values. Refuses a wrong number of inputs."""
    operator = schema.record
    fewest, most = arity(operator.inputs)
    if not fewest <= input_count <= most:
        takes = f"at least {fewest}" if input_count < fewest else f"at most {most}"
        raise EvaluationError(f"it has {input_count} inputs, but version {operator.since} takes {takes}")
    inputs = _expanded(operator, "inputs", input_count)
    sources = {each.type: position for position, each in reversed(list(enumerate(inputs))) if each.homogeneous}
    output_types = []
    for output in _expanded(operator, "outputs", output_count):
        allowed = operator.types.get(output.type, (output.type,))
        if len(allowed) == 1 and allowed[0] in BY_TYPE_STRING:
            output_types.append(OutputType(dtype=numpy_dtype(BY_TYPE_STRING[allowed[0]].code)))
        else:
            output_types.append(OutputType(like=sources.get(output.type) if output.homogeneous else None))
    absent = sum(each.option != "variadic" for each in operator.inputs[input_count:])
    return [""] * absent, output_types or [OutputType()]


class LoadedKernel(NamedTuple):
    """A kernel, as one version of its operator calls it."""

    function: Function
    defaults: Mapping[str, Any]
    """A value for each parameter that stands for an attribute."""
    renamed: Mapping[str, str]
    takes_call: bool

    def bound(self, attributes: Mapping[str, Any], call: Call) -> Function:
        """Return the function of the inputs alone."""
        keywords = dict(self.defaults)
        for name, value in attributes.items():
            if (parameter := self.renamed.get(name, name)) in keywords:
                keywords[parameter] = value
        if self.takes_call:
            keywords["call"] = call
        return partial(self.function, **keywords) if keywords else self.function


@cache
def load_kernel(schema: Schema) -> LoadedKernel:
    """Import an operator's kernel, and match its parameters with the attributes.

    An attribute that comes in a later version has that version's default. One that has gone is None.
    """
    operator = schema.record
    kernel = operator.kernel
    assert kernel is not None
    module = kernel.module or f"{_KERNELS}.{INDEX[operator.domain][operator.name][0]}"
    function = getattr(import_module(module), kernel.function)
    defaults: dict[str, Any] = {}
    for version in reversed(registry.history(operator.name, operator.domain)):
        for attribute in version.record.attributes:
            name = kernel.renamed.get(attribute.name, attribute.name)
            defaults[name] = default_value(attribute) if version.since_version >= operator.since else defaults.get(name)
    parameters = list(inspect.signature(function).parameters.values())
    rest = {each.name: each for position, each in enumerate(parameters) if position >= len(operator.inputs)}
    if not any(each.kind is each.VAR_KEYWORD for each in parameters):
        defaults = {name: value for name, value in defaults.items() if name in rest}
    # What is an input in later versions only is absent here.
    defaults |= {name: None for name, each in rest.items() if name not in defaults and _is_unfilled(each)}
    if kernel.is_expression and operator.inputs:
        function = widened(function)
    return LoadedKernel(function, defaults, kernel.renamed, "call" in rest and "call" not in defaults)


def _is_unfilled(parameter: inspect.Parameter) -> bool:
    return (
        parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        and parameter.default is parameter.empty
        and parameter.name != "call"
    )


def within_bounds(computation: Computation, bounds: Bounds) -> Computation:
    """Return the computation, made to refuse values that pass `max_bytes`."""
    function, operator, call = computation.function, computation.operator, Call(0, bounds)
    may_broadcast = bool(operator and operator.kernel and operator.kernel.is_expression)

    def bounded(*inputs: Any) -> Any:
        arrays = [value for value in inputs if isinstance(value, np.ndarray)]
        for array in arrays:
            if not array.size:
                call.reserve(array.shape, array.itemsize)
        if may_broadcast and len(arrays) > 1:
            call.reserve(_joint_shape(arrays), max(array.itemsize for array in arrays))
        results = computation.results(function(*inputs), inputs)
        bounds.require_bytes(max(map(value_bytes, results), default=0))
        return tuple(results)

    return computation._replace(function=bounded)


def _joint_shape(arrays: Sequence[Any]) -> tuple[int, ...]:
    """What the arrays broadcast to, or those before the first that does not fit."""
    shape: tuple[int, ...] = ()
    with suppress(ValueError):
        for array in arrays:
            shape = np.broadcast_shapes(shape, array.shape)
    return shape
