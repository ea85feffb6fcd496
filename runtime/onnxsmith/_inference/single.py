"""Inferring one node at a time, with answers kept between calls."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from onnxsmith._core.errors import InferenceError, ValidationError
from onnxsmith._inference.context import InferenceContext, run_for_user
from onnxsmith._inference.dims import fresh
from onnxsmith._inference.encoding import encode_type, type_message
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.keys import operation_key, remember, small_tensor_key
from onnxsmith._inference.merging import instantiate, merge_known
from onnxsmith._inference.node import NOWHERE, Node
from onnxsmith._inference.problems import Problem, summary
from onnxsmith._inference.protos import declared_type, read_tensor, read_type
from onnxsmith._inference.signature import Signature, signature_of
from onnxsmith._inference.templates import (
    Form,
    Name,
    ShapeTemplate,
    form_of,
    make_template,
    pattern_of,
    stand_in_inputs,
)
from onnxsmith._inference.values import TensorType, Types, ValueType
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import (
    AttributeProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
    TypeProto,
)

_Operand: TypeAlias = bytes | tuple[bytes, TensorType] | None
"""An input's serialized type, with its value if it is a constant; None if it is left out."""

_messages: dict[Hashable, Sequence[bytes]] = {}
_templates: dict[Hashable, ShapeTemplate | None] = {}
_parse = TypeProto.FromString


def infer_node_messages(
    schema: Schema,
    node: NodeProto,
    input_types: Mapping[str, TypeProto],
    input_data: Mapping[str, TensorProto] | None,
    sparse_data: Mapping[str, SparseTensorProto] | None,
    opset_imports: Iterable[OperatorSetIdProto] | None,
    ir_version: int,
) -> dict[str, TypeProto]:
    """The type of each output of a node. Raises what is wrong."""
    signature, outputs = signature_of(schema), node.output[:]
    operation = operation_of(node, len(outputs))
    operands: list[_Operand] = []
    for name in node.input[:]:
        operand: _Operand = None
        if name:
            proto = input_types[name]
            operand = encoded = type(proto).SerializeToString(proto)
            if input_data and name in input_data:
                operand = encoded, read_tensor(input_data[name])
        operands.append(operand)
    key = signature, operation, *operands
    known = _messages.get(key)
    if known is None:
        is_plain = None not in operation and signature.is_pure
        template, names = template_for(signature, node, operation, operands) if is_plain else (None, ())
        if template is not None:
            known = template.filled(names)
        else:
            data = {name: read_tensor(tensor) for name, tensor in (input_data or {}).items()}
            types = {name: _input_type(read_type(each), data.get(name)) for name, each in input_types.items()}
            inference = Inference(opset_versions(opset_imports or ()) or _newest_opsets(schema), ir_version=ir_version)
            results = inference.run_node(node, types, schema, {**(input_data or {}), **(sparse_data or {})})
            if inference.problems:
                raise _refusal(inference.problems)
            known = tuple(map(encode_type, results))
        if is_plain:
            remember(_messages, key, known)
    if len(outputs) == 1 and outputs[0]:
        return {outputs[0]: _parse(known[0])}
    return {name: _parse(encoded) for name, encoded in zip(outputs, known, strict=True) if name}


def operation_of(node: NodeProto, output_count: int) -> tuple[Hashable, ...]:
    """A node's operation. It has a None if it cannot be a key."""
    return operation_key(node, output_count, node.attribute, _tensor_key)


def _tensor_key(attribute: AttributeProto) -> Hashable:
    """A weight counts by its type alone. None for what cannot be a key."""
    if key := small_tensor_key(attribute):
        return key
    return (attribute.name, read_tensor(attribute.t)) if attribute.type == AttributeProto.TENSOR else None


def template_for(
    signature: Signature, node: NodeProto, operation: Hashable, operands: Sequence[_Operand]
) -> tuple[ShapeTemplate | None, Sequence[Name]]:
    """A node's template, and the names to fill it with. None where it takes an `Inference`, as to report a fault."""
    forms = list(map(_form, operands))
    pattern, names = pattern_of(forms)
    present = tuple([operand is not None for operand in operands])
    key = signature, operation, pattern, present
    template = _templates.get(key)
    if template is None:
        attributes = {attribute.name: attribute for attribute in node.attribute[:]}
        count = len(node.output)
        view = Node(signature, attributes, stand_in_inputs(forms, pattern), present, count, NOWHERE)
        if any(signature.misfits(attributes, present, count)):
            return None, ()
        template = remember(_templates, key, make_template(signature, view, len(names)))
    return template, names


@lru_cache(4096)
def _form(operand: _Operand) -> Form:
    """Every symbolic dimension is open here, since exporters give each node's inputs names of their own."""
    if operand is None:
        return None, ()
    if isinstance(operand, bytes):
        return form_of(_parse(operand))
    encoded, data = operand
    value = merge_known(data, declared_type(encoded), lambda own, _: own)
    return form_of(type_message(value)) if data.dims is None else (value, ())


def _refusal(problems: Sequence[Problem]) -> Exception:
    kinds = {problem.kind for problem in problems}
    if kinds <= {"shape", "declaration", "naming"}:
        return InferenceError(summary(problems))
    error = ValidationError(summary(problems))
    error.code = "node-schema-mismatch"
    return error


def _newest_opsets(schema: Schema) -> dict[str, int]:
    """For subgraphs whose opsets the caller does not give: the newest in which the node's operator is `schema`."""
    opsets = {domain: last for domain, (_, last) in registry.version_ranges(include_unlisted=True).items()}
    later = [other.since_version for other in registry.history(schema.record.name, schema.record.domain)]
    later = [version for version in later if version > schema.since_version]
    return {**opsets, schema.record.domain: later[0] - 1} if later else opsets


def _input_type(declared: ValueType | None, data: TensorType | None) -> ValueType | None:
    return instantiate(declared if data is None else merge_known(data, declared), fresh)


def apply_schema(schema: Schema, context: InferenceContext) -> None:
    """Set the outputs of a context's node as if its operator were `schema`."""
    signature = signature_of(schema)

    def infer(given: Node) -> Types:
        node = Node(signature, given.attributes, given.inputs, given.present, given.output_count, given.surroundings)
        misfits = signature.misfits(node.attributes, node.present, node.output_count)
        findings = [finding for finding in misfits if finding.kind == "signature"]
        outputs = signature.infer(node, findings, shapes=True, use_rule=not findings)
        if refusals := [finding.message for finding in findings if finding.kind != "type"]:
            raise InferenceError(refusals[0])
        return outputs

    run_for_user(infer, context)
