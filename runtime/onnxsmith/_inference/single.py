"""Inferring one node at a time, with answers kept between calls."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from onnxsmith._defs import registry
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._errors import InferenceError, ValidationError
from onnxsmith._inference.dims import Expr, fresh, named, substitute
from onnxsmith._inference.engine import BULKY_KINDS, Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.merging import instantiate, merge_known
from onnxsmith._inference.node import NOWHERE, Node
from onnxsmith._inference.problems import Problem, summary
from onnxsmith._inference.protos import encode_type, plain_name, read_tensor, read_type, small_attribute
from onnxsmith._inference.signature import remember, signature_of
from onnxsmith._inference.templates import Template, make_template, stand_in
from onnxsmith._inference.values import TensorType, ValueType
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

_KEY_HEAD = 3  # the entries of a key that stand before the inputs
_messages: dict[Hashable, Sequence[bytes]] = {}
_templates: dict[Hashable, Template | None] = {}
_parse = TypeProto.FromString


def infer_node_messages(
    schema: OpSchema,
    node: NodeProto,
    input_types: Mapping[str, TypeProto],
    input_data: Mapping[str, TensorProto] | None,
    sparse_data: Mapping[str, SparseTensorProto] | None,
    opset_imports: Iterable[OperatorSetIdProto] | None,
    ir_version: int,
) -> dict[str, TypeProto]:
    """The type of each output of a node. Raises what is wrong."""
    signature, outputs, given = signature_of(schema), node.output[:], node.attribute
    attributes = _attribute_key(given) if given else ()
    parts: list[Any] = [signature, attributes, len(outputs)]
    for name in node.input[:]:
        operand: _Operand = None
        if name:
            operand = encoded = input_types[name].SerializeToString()
            if input_data and name in input_data:
                operand = encoded, read_tensor(input_data[name])
        parts.append(operand)
    key = tuple(parts)
    known = _messages.get(key)
    if known is None:
        is_plain = attributes is not None and signature.is_pure
        known = _by_template(node, key) if is_plain else None
        if known is None:
            data = {name: read_tensor(tensor) for name, tensor in (input_data or {}).items()}
            types = {name: _input_type(read_type(proto), data.get(name)) for name, proto in input_types.items()}
            inference = Inference(
                opset_versions(opset_imports or ()) or _newest_opsets(schema), ir_version=ir_version, propagate=False
            )
            results = inference.run_node(node, types, schema, {**(input_data or {}), **(sparse_data or {})})
            if inference.problems:
                raise _refusal(inference.problems)
            known = tuple(map(encode_type, results))
        if is_plain:
            remember(_messages, key, known)
    if len(outputs) == 1 and outputs[0]:
        return {outputs[0]: _parse(known[0])}
    return {name: _parse(encoded) for name, encoded in zip(outputs, known, strict=True) if name}


def _by_template(node: NodeProto, key: tuple[Any, ...]) -> Sequence[bytes] | None:
    """Skips setting up an `Inference`. None where that is needed, as it is to report what is wrong."""
    forms: list[Any] = list(key[:_KEY_HEAD])
    distinct: dict[str | int, int] = {}
    for operand in key[_KEY_HEAD:]:
        form, names = _form(operand)
        forms.append(form)
        for name in names:
            forms.append(distinct.setdefault(name or len(forms), len(distinct)))
    pattern = tuple(forms)
    template = _templates.get(pattern) or remember(_templates, pattern, _template(node, key, pattern, len(distinct)))
    if template is None:
        return None
    labels = dict(zip(template.stand_ins, distinct, strict=True))

    def spell(dim: Expr) -> str | None:
        label = labels.get(dim.text)
        if label is not None or "?" not in dim.text:
            return label if isinstance(label, str) else plain_name(dim)
        actual = substitute(dim, {text: named(name) for text, name in labels.items() if isinstance(name, str)})
        return plain_name(actual) if isinstance(actual, Expr) else None

    return tuple([encode_type(output, spell) for output in template.outputs])


def _template(node: NodeProto, key: tuple[Any, ...], pattern: tuple[Any, ...], count: int) -> Template | None:
    signature, _, output_count, *operands = key
    stand_ins = (stand_in(entry) for entry in pattern[_KEY_HEAD:] if isinstance(entry, int))
    inputs = [_form(operand)[0] for operand in operands]
    if any(isinstance(form, bytes) for form in inputs):
        return None
    tensors = [
        form and TensorType(form[0], form[1] and tuple(next(stand_ins) if dim < 0 else dim for dim in form[1]), form[2])
        for form in inputs
    ]
    attributes = {attribute.name: attribute for attribute in node.attribute[:]}
    view = Node(signature, attributes, tensors, [operand is not None for operand in operands], output_count, NOWHERE)
    return None if any(signature.misfits(attributes, view.present, output_count)) else make_template(view, None, count)


@lru_cache(4096)
def _form(operand: _Operand) -> tuple[Any, Sequence[str]]:
    """The fields of a tensor's type with -1 for each dimension that is no number, and their names, if any.

    Of any other type, the bytes.
    """
    if operand is None:
        return None, ()
    encoded, data = (operand, None) if isinstance(operand, bytes) else operand
    proto = _parse(encoded)
    if not proto.HasField("tensor_type") or (data and (data.dims is None or not data.dtype)):
        return encoded, ()
    if data:
        return tuple(data), ()
    tensor = proto.tensor_type
    dims, names = [], []
    for dim in tensor.shape.dim[:]:
        size = dim.dim_value
        if size < 0 or not (size or dim.HasField("dim_value")):
            size, name = -1, dim.dim_param
            names.append(name if isinstance(name, str) else "")
        dims.append(size)
    return (tensor.elem_type, tuple(dims) if dims or tensor.HasField("shape") else None, None), tuple(names)


def _refusal(problems: Sequence[Problem]) -> Exception:
    kinds = {problem.kind for problem in problems}
    if kinds <= {"shape", "declaration", "naming"}:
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


def _input_type(declared: ValueType | None, data: TensorType | None) -> ValueType | None:
    return instantiate(declared if data is None else merge_known(data, declared), fresh)


def _attribute_key(attributes: Sequence[AttributeProto]) -> Hashable:
    """None if the attributes hold too much to be a key."""
    parts: list[Hashable] = []
    for attribute in attributes[:]:
        kind = attribute.type
        if kind not in BULKY_KINDS:
            parts.append(attribute.SerializeToString())
        elif kind == AttributeProto.TENSOR:
            parts.append(small_attribute(attribute) or (attribute.name, read_tensor(attribute.t)))
        else:
            return None
    return tuple(parts)
