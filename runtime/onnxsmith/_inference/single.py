"""Inferring one node at a time, with answers kept between calls."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from onnxsmith._defs import registry
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._errors import InferenceError, ValidationError
from onnxsmith._inference.dims import fresh
from onnxsmith._inference.engine import BULKY_KINDS, Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.merging import instantiate, merge_known, without_shape
from onnxsmith._inference.node import Node
from onnxsmith._inference.problems import Finding, Problem, summary
from onnxsmith._inference.protos import encode_type, read_tensor, read_type
from onnxsmith._inference.signature import Signature, Typing, remember, signature_of
from onnxsmith._inference.values import NotKnown, TensorType, Types, ValueType
from onnxsmith_generated.messages import AttributeProto, NodeProto, OperatorSetIdProto, TensorProto, TypeProto

_messages: dict[Hashable, tuple[bytes, ...]] = {}
_typings: dict[Hashable, Typing] = {}


def infer_node_messages(
    schema: OpSchema,
    node: NodeProto,
    input_types: Mapping[str, TypeProto],
    input_data: Mapping[str, TensorProto],
    sparse_data: Mapping[str, Any],
    opset_imports: Iterable[OperatorSetIdProto],
    ir_version: int,
) -> dict[str, TypeProto]:
    """The type of each output of a node. Raises what is wrong."""
    inputs, outputs = node.input[:], node.output[:]
    attributes = _attribute_key(node) if node.attribute else ()
    head = signature_of(schema), attributes, len(outputs)
    operands = [
        (input_types[name].SerializeToString(), read_tensor(input_data[name]) if name in input_data else None)
        if name
        else None
        for name in inputs
    ]
    key = (*head, *operands)
    known = _messages.get(key)
    if known is None:
        is_plain = attributes is not None and schema.inference_function is None
        results = _infer_plain(node, head, operands) if is_plain else None
        if results is None:
            data = {name: read_tensor(tensor) for name, tensor in input_data.items()}
            types = {name: _input_type(read_type(proto), data.get(name)) for name, proto in input_types.items()}
            inference = Inference(
                opset_versions(opset_imports) or _newest_opsets(schema), ir_version=ir_version, propagate=False
            )
            results = inference.run_node(node, types, schema, {**input_data, **sparse_data})
            if inference.problems:
                raise _refusal(inference.problems)
        known = tuple(map(encode_type, results))
        if is_plain:
            remember(_messages, key, known)
    return {name: TypeProto.FromString(known[index]) for index, name in enumerate(outputs) if name}


class _Nowhere:
    """The surroundings of a node that has neither subgraphs nor a user's rule, and so never asks."""

    def run(self, name: str, inputs: Sequence[ValueType | None], *, trial: bool, dead: bool) -> Types:
        raise NotKnown

    def constant(self, position: int) -> None:
        return None


def _infer_plain(
    node: NodeProto, head: tuple[Signature, Hashable, int], operands: Sequence[tuple[bytes, TensorType | None] | None]
) -> Types | None:
    """Skips setting up an `Inference`. None if something is wrong, which that then reports."""
    signature, _, count = head
    inputs = [operand and _input_type(_declared(operand[0]), operand[1]) for operand in operands]
    present = list(map(bool, operands))
    findings: list[Finding] = []
    key = (
        *head,
        *present,
        *[value.dtype if isinstance(value, TensorType) else without_shape(value) for value in inputs],
    )
    attributes = {attribute.name: attribute for attribute in node.attribute[:]}
    typing = _typings.get(key)
    if typing is None:
        findings += signature.misfits(attributes, present, count)
        typing = signature.typing(inputs, count, findings)
        if findings:
            return None
        remember(_typings, key, typing)
    view = Node(signature, attributes, inputs, present, count, _Nowhere())
    results = signature.infer(view, findings, shapes=True, use_rule=True, typing=typing)
    return None if findings else results


def _refusal(problems: Sequence[Problem]) -> Exception:
    kinds = {problem.kind for problem in problems}
    if kinds <= {"shape", "declaration"}:
        return InferenceError(summary(problems))
    error = ValidationError(summary(problems))
    error.code = "node-schema-mismatch"
    return error


def _newest_opsets(schema: OpSchema) -> dict[str, int]:
    """For subgraphs whose opsets the caller does not give: the newest in which the node's operator is `schema`."""
    opsets = {domain: last for domain, (_, last) in registry.version_ranges(include_unlisted=True).items()}
    later = [other.since_version for other in registry.history(schema.name, schema.domain)]
    later = [version for version in later if version > schema.since_version]
    return {**opsets, schema.domain: later[0] - 1} if later else opsets


@lru_cache(4096)
def _declared(encoded: bytes) -> ValueType | None:
    return read_type(TypeProto.FromString(encoded))


def _input_type(declared: ValueType | None, data: TensorType | None) -> ValueType | None:
    return instantiate(declared if data is None else merge_known(data, declared), fresh)


def _attribute_key(node: NodeProto) -> Hashable:
    """None if the attributes hold too much to be a key."""
    parts: list[Hashable] = []
    for attribute in node.attribute[:]:
        kind = attribute.type
        if kind not in BULKY_KINDS:
            parts.append(attribute.SerializeToString())
        elif kind == AttributeProto.TENSOR:
            parts.append((attribute.name, read_tensor(attribute.t)))
        else:
            return None
    return tuple(parts)
