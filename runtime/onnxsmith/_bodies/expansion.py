"""From an operator's generated body to a `FunctionProto`: answer its questions, join its lines and parse them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import chain, compress
from typing import Any, NamedTuple

from onnxsmith._core.errors import ParseError, SchemaError
from onnxsmith._helper.attributes import get_attribute_value, make_attribute
from onnxsmith._schemas import registry
from onnxsmith._text.onnxtxt.reader import read
from onnxsmith_generated.messages import AttributeProto, FunctionProto, NodeProto, TypeProto
from onnxsmith_generated.records import Operator, Parameter

_Lines = tuple[tuple[str, int, str], ...]


class NoBodyError(ValueError):
    """An operator has no body for this opset, or none for this node."""


def body_with_defaults(
    operator: Operator, node: NodeProto, input_types: Sequence[TypeProto | None], opsets: Mapping[str, int]
) -> FunctionProto | None:
    """The body for a node, with the operator's defaults as its own; None if there is none."""
    try:
        function = FunctionProto.FromString(serialized_body(operator, node, input_types, opsets))
    except NoBodyError:
        return None
    function.attribute_proto.extend(default_attributes(operator))
    return function


def default_attributes(operator: Operator) -> list[AttributeProto]:
    """What the references in a body stand for where the node leaves an attribute out."""
    return [
        make_attribute(attribute.name, attribute.default, attr_type=attribute.code)
        for attribute in operator.attributes
        if attribute.default is not None
    ]


def serialized_body(
    operator: Operator, node: NodeProto, input_types: Sequence[TypeProto | None], opsets: Mapping[str, int]
) -> bytes:
    """The `FunctionProto` that `OpSchema.function_for` describes."""
    title, body = f"{operator.name}-{operator.since}", operator.body
    if body is None:
        raise NoBodyError(f"{title} is not defined as a function")
    imports = body_imports(operator, opsets)
    context = NodeContext(operator, node if body.contextual else None, input_types, imports.get("", 0))
    lines = tuple(getattr(import_module(body.module), body.function)(context))
    attributes = tuple([attribute.name for attribute in operator.attributes])
    signature = _Signature(
        operator.name, operator.domain, operator.doc, context.input_names, context.output_names, attributes
    )
    return _assembled(title, signature, tuple(imports.items()), lines)


def _lowest_opsets(operator: Operator) -> dict[str, int]:
    return {operator.domain: operator.body.opsets[0], **operator.body.imports} if operator.body else {}


def nearest_body_opsets(operator: Operator, opsets: Mapping[str, int]) -> dict[str, int]:
    """The versions of the domains that a body uses: those in `opsets`, or its lowest where they are too early."""
    return {domain: max(lowest, opsets.get(domain, 0)) for domain, lowest in _lowest_opsets(operator).items()}


def body_imports(operator: Operator, opsets: Mapping[str, int]) -> dict[str, int]:
    """What an operator's body imports in a model with these opsets. Raises `NoBodyError` if one is too early."""
    imports = {}
    for domain, lowest in _lowest_opsets(operator).items():
        wanted = opsets.get(domain, lowest)
        if wanted < lowest:
            title = f"{operator.name}-{operator.since}"
            raise NoBodyError(f"the body of {title} needs version {lowest} of domain {domain!r}, not {wanted}")
        known = registry.version_range(domain)
        imports[domain] = min(wanted, max(known[1], lowest)) if known else wanted
    return imports


class _Signature(NamedTuple):
    """Fields of a `FunctionProto`."""

    name: str
    domain: str
    doc_string: str
    input: tuple[str, ...]
    output: tuple[str, ...]
    attribute: tuple[str, ...]


@lru_cache(maxsize=256)
def _assembled(title: str, signature: _Signature, imports: tuple[tuple[str, int], ...], lines: _Lines) -> bytes:
    """Nodes that differ only in names and shapes mostly get the same lines."""
    function = parsed_lines(f"the body of {title}", lines)
    function.MergeFrom(FunctionProto(**signature._asdict()))
    for domain, version in imports:
        function.opset_import.add(domain=domain, version=version)
    return function.SerializeToString()


def parsed_lines(title: str, lines: _Lines) -> FunctionProto:
    """A function that has only the nodes of these lines."""
    nodes = "\n".join([text for _, _, text in lines])
    try:
        return read(f"body () => () {{\n{nodes}\n}}", FunctionProto())
    except ParseError as error:
        raise _located(error, title, lines) from None


def _located(error: ParseError, title: str, lines: _Lines) -> SchemaError:
    """The parser's error, at the line of the template that gave the text."""
    rows = [(source, number, part) for source, number, text in lines for part in text.split("\n")]
    index = min(error.line - 2, len(rows) - 1)
    # A bracket that is left open is noticed only on the next line.
    if error.column == 1 and index > 0 and rows[index - 1][2].count("(") > rows[index - 1][2].count(")"):
        index -= 1
    source, number, text = rows[index]
    return SchemaError(f"{source}:{number}: {title} is not valid onnxtxt: {error.problem}. The line is: {text}")


def _value_names(parameters: Sequence[Parameter], count: int) -> dict[str, list[str]]:
    """The names in a body of each parameter's values, for a node that lists `count` of them."""
    return {
        parameter.name: [f"{parameter.name}_{index}" for index in range(count - position)]
        if parameter.option == "variadic"
        else [parameter.name]
        for position, parameter in enumerate(parameters)
    }


@lru_cache(maxsize=256)
def _parameter_names(
    inputs: tuple[Parameter, ...], outputs: tuple[Parameter, ...], input_count: int, output_count: int | None
) -> tuple[dict[str, list[str]], tuple[str, ...], tuple[str, ...]]:
    """The values of each parameter, all inputs, and the outputs that a node with these counts has a place for."""
    taken, made = _value_names(inputs, input_count), _value_names(outputs, output_count or 0)
    if output_count is not None:
        needed = [count for count, output in enumerate(outputs, 1) if output.option == "single"]
        output_count = max([output_count, *needed])
    return taken | made, tuple(chain(*taken.values())), tuple(chain(*made.values()))[:output_count]


class NodeContext:
    """The `BodyContext` of one node, or of none for a body that serves all."""

    def __init__(
        self, operator: Operator, node: NodeProto | None, input_types: Sequence[TypeProto | None], opset: int
    ) -> None:
        self.opset, self.version = opset, operator.since
        self._operator = operator
        given = node or NodeProto()
        values = given.input[:]
        self._names, self.input_names, self.output_names = _parameter_names(
            operator.inputs, operator.outputs, len(values), len(given.output) if node else None
        )
        self._types = dict(zip(self.input_names, input_types, strict=False))
        self._attributes = {attribute.name: attribute for attribute in given.attribute[:]}
        self._given = {*compress(self.input_names, values), *self.output_names, *self._attributes}

    def attribute(self, name: str) -> Any:
        for declared in self._operator.attributes:
            if declared.name == name:
                break
        else:
            return None
        given = self._attributes.get(name)
        if given is None:
            self.require(not declared.required, f"attribute {name!r} is missing")
            return list(declared.default) if isinstance(declared.default, tuple) else declared.default
        self.require(not given.ref_attr_name, f"attribute {name!r} refers to one of an enclosing function")
        self.require(given.type == declared.code, f"attribute {name!r} must be {declared.kind}")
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

    def is_reference(self, name: str) -> bool:
        return name in self._attributes and bool(self._attributes[name].ref_attr_name)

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
