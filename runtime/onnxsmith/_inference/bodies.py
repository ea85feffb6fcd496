"""The function body of an operator that has no shape rule, for one node."""

from __future__ import annotations

from collections.abc import Sequence

from onnxsmith._bodies.expansion import body_with_defaults
from onnxsmith._inference.encoding import type_message
from onnxsmith._inference.frames import Attributes, Frame
from onnxsmith._inference.values import ValueType
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import FunctionProto, NodeProto


def body_for(
    schema: Schema,
    node: NodeProto,
    attributes: Attributes,
    inputs: Sequence[ValueType | None],
    frame: Frame,
) -> FunctionProto | None:
    """The body, with the schema's defaults as its own. `attributes` are the node's, with references resolved."""
    if (schema.record.domain, schema.record.name, "") in frame.calls:
        return None
    call = NodeProto(op_type=node.op_type, domain=node.domain, input=node.input[:], output=node.output[:])
    for name, attribute in attributes.items():
        copy = call.attribute.add()
        copy.MergeFromString(attribute.SerializeToString())
        copy.name = name
    types = [None if value is None else type_message(value) for value in inputs]
    return body_with_defaults(schema.record, call, types, frame.opsets)
