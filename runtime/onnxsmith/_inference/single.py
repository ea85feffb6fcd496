"""Inferring one node at a time, with answers kept between calls."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from onnxsmith._defs import registry
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._errors import InferenceError, ValidationError
from onnxsmith._inference.dims import fresh
from onnxsmith._inference.engine import BULKY_KINDS, Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.merging import instantiate, merge_known
from onnxsmith._inference.problems import Problem, summary
from onnxsmith._inference.protos import read_tensor, read_type, write_type
from onnxsmith._inference.signature import remember, signature_of
from onnxsmith._inference.values import ValueType
from onnxsmith_generated.messages import AttributeProto, NodeProto, OperatorSetIdProto, TensorProto, TypeProto

_values: dict[Hashable, tuple[ValueType | None, ...]] = {}
_messages: dict[Hashable, tuple[bytes, ...]] = {}


def infer_node(
    schema: OpSchema, node: NodeProto, types: Mapping[str, ValueType | None], opsets: dict[str, int]
) -> tuple[Sequence[ValueType | None], Sequence[Problem]]:
    """The output types of a node, with contents, and what is wrong with it.

    `types` has its inputs, and all that its subgraphs use from outside. `opsets` is for those subgraphs.
    """
    inputs = node.input[:]
    attributes = _attribute_key(node)
    key = signature_of(schema), attributes, len(node.output), *[types.get(name) if name else "" for name in inputs]
    if (known := _values.get(key)) is not None:
        return known, ()
    inference = Inference(opsets)
    visible = types if attributes is None else {name: types[name] for name in inputs if name in types}
    outputs, reusable = inference.run_node(node, visible, schema)
    if reusable and attributes is not None:
        remember(_values, key, tuple(outputs))
    return outputs, inference.problems


def infer_node_messages(
    schema: OpSchema,
    node: NodeProto,
    input_types: Mapping[str, TypeProto],
    input_data: Mapping[str, TensorProto],
    sparse_data: Mapping[str, Any],
    opset_imports: Iterable[OperatorSetIdProto],
    ir_version: int,
) -> dict[str, TypeProto]:
    """Like `infer_node`, from messages to messages. Raises what is wrong."""
    inputs, outputs = node.input[:], node.output[:]
    attributes = _attribute_key(node) if node.attribute else ()
    parts: list[Hashable] = [signature_of(schema), attributes, len(outputs)]
    for name in inputs:
        # Equal inputs share their unknown dimensions, so which are equal is part of the key.
        parts += (input_types[name].SerializeToString(), inputs.index(name)) if name else (None,)
        if name in input_data:
            parts.append(read_tensor(input_data[name]))
    key = tuple(parts)
    known = _messages.get(key)
    if known is None:
        names = input_types if attributes is None else filter(None, inputs)
        types = {name: _input_type(input_types[name], input_data.get(name)) for name in names}
        opsets = opset_versions(opset_imports) or _newest_opsets(schema)
        inference = Inference(opsets, ir_version=ir_version, propagate=False)
        results, _ = inference.run_node(node, types, schema, {**input_data, **sparse_data})
        if inference.problems:
            raise _refusal(inference.problems)
        known = tuple(write_type(TypeProto(), result).SerializeToString() for result in results)
        if attributes is not None and schema.inference_function is None:
            remember(_messages, key, known)
    return {name: TypeProto.FromString(known[index]) for index, name in enumerate(outputs) if name}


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


def _input_type(proto: TypeProto, data: TensorProto | None) -> ValueType | None:
    declared = read_type(proto)
    return instantiate(declared if data is None else merge_known(read_tensor(data), declared), fresh)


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
