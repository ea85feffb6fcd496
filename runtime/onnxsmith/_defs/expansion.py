"""From an operator's generated body to a `FunctionProto`: answer its questions, join its lines and parse them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

from onnxsmith._defs import registry
from onnxsmith._defs.bodies import NoBodyError
from onnxsmith._errors import ParseError, SchemaError
from onnxsmith._helper.attributes import get_attribute_value
from onnxsmith.parser import parse_function
from onnxsmith_generated.messages import FunctionProto, NodeProto, TypeProto
from onnxsmith_generated.records import AttrType, Operator, Parameter


def build_function(
    operator: Operator, node: NodeProto, input_types: Sequence[TypeProto | None], opsets: Mapping[str, int]
) -> FunctionProto:
    title, body = f"{operator.name}-{operator.since}", operator.body
    if body is None:
        raise NoBodyError(f"{title} is not defined as a function")
    imports = {}
    for domain, lowest in {operator.domain: body.opsets[0], **body.imports}.items():
        wanted = opsets.get(domain, lowest)
        if wanted < lowest:
            raise NoBodyError(f"the body of {title} needs version {lowest} of domain {domain!r}, not {wanted}")
        known = registry.version_range(domain)
        imports[domain] = min(wanted, max(known[1], lowest)) if known else wanted

    context = _Context(operator, node if body.contextual else None, input_types, imports.get("", 0))
    lines = getattr(import_module(body.module), body.function)(context)
    nodes = "\n".join([line if isinstance(line, str) else context.join(*line) for line in lines])
    text = f"body () => () {{\n{nodes}\n}}"
    try:
        function = FunctionProto.FromString(_parsed(text))
    except ParseError as error:
        raise SchemaError(f"the body of {title} is not valid onnxtxt: {error}\n{text}") from None
    function.name, function.domain, function.doc_string = operator.name, operator.domain, operator.doc
    function.input.extend(context.inputs)
    function.output.extend(context.outputs)
    function.attribute.extend(attribute.name for attribute in operator.attributes)
    for domain, version in imports.items():
        function.opset_import.add(domain=domain, version=version)
    return function


@lru_cache(maxsize=256)
def _parsed(text: str) -> bytes:
    return parse_function(text).SerializeToString()


def _value_names(parameters: Sequence[Parameter], count: int) -> dict[str, list[str]]:
    """The names in a body of each parameter's values, for a node that lists `count` of them."""
    return {
        parameter.name: [f"{parameter.name}_{index}" for index in range(count - position)]
        if parameter.option == "variadic"
        else [parameter.name]
        for position, parameter in enumerate(parameters)
    }


class _Context:
    """The `BodyContext` of one node, or of none for a body that serves all."""

    def __init__(
        self, operator: Operator, node: NodeProto | None, input_types: Sequence[TypeProto | None], opset: int
    ) -> None:
        self.opset, self.version = opset, operator.since
        self._operator = operator
        given = node or NodeProto()
        inputs = _value_names(operator.inputs, len(given.input))
        outputs = _value_names(operator.outputs, len(given.output))
        self._names = inputs | outputs
        self.inputs = [name for names in inputs.values() for name in names]
        self.outputs = [name for names in outputs.values() for name in names]
        if node is not None:
            needed = (count for count, output in enumerate(operator.outputs, 1) if output.option == "single")
            del self.outputs[max(len(node.output), *needed, 0) :]
        self._types = dict(zip(self.inputs, input_types, strict=False))
        self._attributes = {attribute.name: attribute for attribute in given.attribute}
        present = (name for name, value in zip(self.inputs, given.input, strict=False) if value)
        self._given = {*present, *self.outputs, *self._attributes}

    def attribute(self, name: str) -> Any:
        declared = next((attribute for attribute in self._operator.attributes if attribute.name == name), None)
        if declared is None:
            return None
        given = self._attributes.get(name)
        if given is None:
            self.require(not declared.required, f"attribute {name!r} is missing")
            return list(declared.default) if isinstance(declared.default, tuple) else declared.default
        self.require(not given.ref_attr_name, f"attribute {name!r} refers to one of an enclosing function")
        self.require(given.type == AttrType[declared.kind.upper()], f"attribute {name!r} must be {declared.kind}")
        value = get_attribute_value(given)
        if not declared.kind.startswith("string"):
            return value
        # Only strings that the schema lists are let through, so a model's own never become syntax.
        choices = {choice.encode(): choice for choice in declared.choices}
        listed = value if isinstance(value, list) else [value]
        self.require(choices.keys() >= set(listed), f"attribute {name!r} must be one of {list(declared.choices)}")
        return [choices[each] for each in value] if isinstance(value, list) else choices[value]

    def has(self, name: str) -> bool:
        return name in self._given or not self._given.isdisjoint(self.names(name))

    def names(self, parameter: str) -> list[str]:
        return self._names.get(parameter, [])

    def _type(self, name: str) -> TypeProto:
        return self._types.get(name) or TypeProto()

    def dtype(self, name: str, assumed: int = 0) -> int:
        code = self._type(name).tensor_type.elem_type or assumed
        self.require(code, f"the element type of input {name} is not known")
        return code

    def rank(self, name: str) -> int:
        tensor = self._type(name).tensor_type
        self.require(tensor.HasField("shape"), f"the rank of input {name} is not known")
        return len(tensor.shape.dim)

    def dim(self, name: str, axis: int) -> int:
        dims = self._type(name).tensor_type.shape.dim
        known = -len(dims) <= axis < len(dims) and dims[axis].HasField("dim_value")
        return max(dims[axis].dim_value, -1) if known else -1

    def is_sequence(self, name: str) -> bool:
        self.require(self._type(name).WhichOneof("value"), f"the type of input {name} is not known")
        return self._type(name).HasField("sequence_type")

    def result_dtype(self, attribute: str, position: int) -> int:
        outputs = self._attributes[attribute].g.output if attribute in self._attributes else ()
        code = outputs[position].type.tensor_type.elem_type if position < len(outputs) else 0
        self.require(code, f"the element type of output {position} of {attribute!r} is not known")
        return code

    def require(self, condition: object, problem: str) -> None:
        if not condition:
            raise NoBodyError(f"{self._operator.name}-{self.version} has no body for this node: {problem}")

    def listed(self, names: Iterable[str], suffix: str = "") -> str:
        return ", ".join(name + suffix for name in names)

    def join(self, *pieces: object) -> str:
        return "".join([piece if isinstance(piece, str) else _text(piece) for piece in pieces])


def _text(value: object) -> str:
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_text, value))}]"
    return str(int(value) if isinstance(value, bool) else value)
