"""Runs a conversion's template for one node: answers its questions, and reads the lines that it yields."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from onnxsmith._bodies.expansion import NodeContext, default_attributes, parsed_lines
from onnxsmith._core.errors import SchemaError
from onnxsmith._core.limits import MAX_RANK
from onnxsmith._core.walk import names_of
from onnxsmith._helper.attributes import get_attribute_value
from onnxsmith._inference.dims import differ
from onnxsmith._inference.values import OptionalType, TensorType, without_quotients
from onnxsmith._rewriting.conversion.errors import Refusal
from onnxsmith._rewriting.conversion.scopes import NodeScope
from onnxsmith._rewriting.no_change import is_zero_only_with
from onnxsmith_generated.dtypes import BY_TYPE_STRING
from onnxsmith_generated.messages import AttributeProto, FunctionProto, NodeProto
from onnxsmith_generated.records import Conversion, Operator, Parameter

_Names = tuple[str, ...]

_LEFT_OUT = '""'


def value_names(operator: Operator, input_count: int, output_count: int) -> tuple[_Names, _Names]:
    """Return what a conversion calls a node's inputs and outputs. An output with an input's name ends in `_out`."""
    inputs = _names(operator.inputs, input_count)
    outputs = _names(operator.outputs, output_count)
    return tuple(inputs), tuple(f"{name}_out" if name in inputs else name for name in outputs)


def _names(parameters: tuple[Parameter, ...], count: int) -> list[str]:
    names = [parameter.name for parameter in parameters if parameter.option != "variadic"]
    last = parameters[-1].name if parameters else "extra"  # more values than parameters are refused later
    return (names + [f"{last}_{index}" for index in range(count - len(names))])[:count]


def expansion(conversion: Conversion, node: NodeProto, operator: Operator, scope: NodeScope) -> FunctionProto | None:
    """Return the nodes that a conversion puts in a node's place, as a function; None if it leaves the node alone."""
    context = Context(operator, node, scope, conversion.opset)
    try:
        if conversion.module:
            lines = tuple(getattr(import_module(conversion.module), conversion.function)(context))
            function = parsed_lines(f"the conversion {conversion.function}", lines) if lines else FunctionProto()
        else:
            module, name = conversion.function.split(".")
            function = FunctionProto(node=getattr(import_module(f"{__package__}.{module}"), name)(context))
    except (ArithmeticError, LookupError, TypeError, ValueError, SchemaError) as error:
        # A template takes its node for valid: that a list has an entry for each axis, say.
        raise Refusal(f"it is not valid, or {conversion.function} does not expect it ({error})") from error
    if not function.node:
        return None
    function.input.extend(context.input_names)
    function.output.extend(context.output_names)
    function.attribute_proto.extend(default_attributes(operator))
    return function


class Context(NodeContext):
    """The `ConversionContext` of one node."""

    def __init__(self, operator: Operator, node: NodeProto, scope: NodeScope, opset: int) -> None:
        super().__init__(operator, node, (), opset)
        self._scope = scope
        self._kinds = {attribute.name: attribute.code for attribute in operator.attributes}
        self._attributes = {
            attribute.name: value for attribute in node.attribute if (value := scope.resolved(attribute)) is not None
        }
        self.input_names, self.output_names = value_names(operator, len(node.input), len(node.output))
        pairs = zip([*self.input_names, *self.output_names], [*node.input, *node.output], strict=True)
        self._actual = {formal: actual for formal, actual in pairs if actual}
        self._given = {*self._actual, *self._attributes}

    def require(self, condition: object, problem: str) -> None:
        if not condition:
            raise Refusal(problem)

    def attribute(self, name: str) -> Any:
        value = super().attribute(name)
        if value is not None and name.endswith(("axis", "axes")):
            axes = value if isinstance(value, list) else [value]
            self.require(all(abs(axis) <= MAX_RANK for axis in axes), f"its {name} is out of range")
        return value

    def stored(self, name: str) -> Any:
        """Return any attribute's value as the node has it: strings as bytes, and tensors as arrays. None if absent."""
        attribute = self._attributes.get(name)
        if attribute is None:
            return None
        self.require(not attribute.ref_attr_name, f"attribute {name!r} refers to one of an enclosing function")
        self.require(attribute.type == self._kinds[name], f"attribute {name!r} is of the wrong type")
        if attribute.type != AttributeProto.TENSOR:
            return get_attribute_value(attribute)
        from onnxsmith._helper.arrays import to_array

        return to_array(attribute.t)

    def inputs(self) -> list[str]:
        return [name if name in self._actual else _LEFT_OUT for name in self.input_names]

    def outputs(self) -> list[str]:
        return [name if name in self._actual else _LEFT_OUT for name in self.output_names]

    def _tensor(self, name: str) -> TensorType:
        value = self._scope.type(self._actual[name]) if name in self._actual else None
        return value if isinstance(value, TensorType) else TensorType()

    def _spelled_type(self, name: str) -> str:
        return self._scope.type_string(self._actual[name]) if name in self._actual else ""

    def dtype(self, name: str, assumed: int = 0) -> int:
        element = BY_TYPE_STRING.get(self._spelled_type(name))
        self.require(element or assumed, f"the element type of {name} is not known")
        return element.code if element else assumed

    def has_rank(self, name: str) -> bool:
        return self._tensor(name).dims is not None

    def sizes(self, name: str) -> list[Any]:
        self.require(self.has_rank(name), f"the rank of {name} is known only at run time")
        return list(self._tensor(name).shape)

    def rank(self, name: str) -> int:
        return len(self.sizes(name))

    def dim(self, name: str, axis: int) -> int:
        dims = self._tensor(name).dims or ()
        return size if -len(dims) <= axis < len(dims) and isinstance(size := dims[axis], int) else -1

    def is_sequence(self, name: str) -> bool:
        self.require(self._spelled_type(name), f"the type of {name} is not known")
        return self._spelled_type(name).startswith("seq(")

    def is_optional(self, name: str) -> bool:
        value = self._scope.type(self._actual[name])
        self.require(value is not None, f"the type of {name} is not known")
        return isinstance(value, OptionalType)

    def is_constant(self, name: str) -> bool:
        return name in self._actual and self._scope.constant(self._actual[name]) is not None

    def is_computed(self, name: str) -> bool:
        return name in self._actual and self._scope.is_computed(self._actual[name])

    def values(self, name: str) -> Any:
        array = self._scope.required(self._actual[name], name)
        self.require(array.dtype.kind != "O", f"{name} holds strings")
        return (array if array.dtype.kind in "biuf" else array.astype(float)).ravel().tolist()

    def elements(self, name: str) -> Any:
        length, contents = self.dim(name, 0), self._tensor(name).contents
        if contents is not None:
            return list(without_quotients(contents))
        return [None] * length if 0 <= length <= MAX_RANK else None

    def is_read(self, name: str) -> bool:
        return name in self._actual and self._scope.is_read(self._actual[name])

    def results_differ(self, first: str, second: str, position: int) -> bool:
        self._scope.type(self._actual[self.input_names[0]])  # has the subgraphs inferred
        shapes = []
        for graph in (self._attributes[name].g for name in (first, second)):
            value = self._scope.analysis.of_graph(graph).get(names_of(graph.output)[position]) if graph.output else None
            shapes.append(value.dims if isinstance(value, TensorType) else None)
        one, other = shapes
        return one is not None and other is not None and (len(one) != len(other) or any(map(differ, one, other)))

    def is_number(self, size: Any) -> bool:
        return isinstance(size, int)

    def zero_only_with(self, size: Any, other: Any) -> bool:
        return size is not None and is_zero_only_with(size, 1 if other is None else other)

    def whole_ratio(self, size: Any, other: Any) -> int:
        if size is None or other is None or other == 0 or isinstance(size, int) != isinstance(other, int):
            return 0
        if isinstance(size, int):
            ratio = size // other
        else:
            term, count = next(iter(other.terms.items()))
            ratio = size.terms.get(term, 0) // count
        return int(ratio) if ratio > 0 and other * ratio == size else 0

    def any_negative(self, numbers: Iterable[Any]) -> bool:
        return any(number < 0 for number in numbers)

    def all_equal(self, numbers: Iterable[Any], number: Any) -> bool:
        return all(each == number for each in numbers)

    def occurrences(self, numbers: Iterable[Any], number: Any) -> int:
        return sum(each == number for each in numbers)
