"""onnxruntime's symbolic inference, and the tools built on it, infer a model through one model for each node.

Setting up a pass would cost far more than the node, so those whose outputs need no naming take its template.
"""

from __future__ import annotations

from onnxsmith._core.messages import copy_of
from onnxsmith._core.opset_imports import imported_versions, short_domain
from onnxsmith._core.walk import names_of
from onnxsmith._inference.signature import signature_of
from onnxsmith._inference.single import operation_of, template_for
from onnxsmith._schemas import registry
from onnxsmith_generated.messages import ModelProto


def annotated_by_template(model: ModelProto) -> ModelProto | None:
    """Return what the pass would give for a model of one node with undeclared outputs, or None to leave it to that."""
    graph = model.graph
    if len(graph.node) != 1 or graph.value_info or graph.initializer or graph.sparse_initializer:
        return None
    node, inputs, outputs = graph.node[0], graph.input[:], graph.output[:]
    if model.functions or model.training_info or any(value.HasField("type") for value in outputs):
        return None
    types = {value.name: value.type for value in inputs if value.type.HasField("tensor_type")}
    read, made = node.input[:], node.output[:]
    if made != names_of(outputs) or len({"", *types, *made}) != 1 + len(inputs) + len(made):
        return None
    domain = short_domain(node.domain)
    schema = registry.find(node.op_type, imported_versions(model.opset_import[:]).get(domain, 0), domain)
    if schema is None or any(attribute.ref_attr_name for attribute in node.attribute[:]):
        return None
    signature, operation = signature_of(schema), operation_of(node, len(made))
    if None in operation or not signature.is_pure or not types.keys() >= set(read) - {""}:
        return None
    operands = [types[name].SerializeToString() if name else None for name in read]
    template, names = template_for(signature, node, operation, operands)
    if template is None or not template.is_verbatim or None in names:
        return None
    result = copy_of(model, ModelProto)
    for value, encoded in zip(result.graph.output[:], template.filled(names), strict=True):
        value.type.MergeFromString(encoded)
    return result
