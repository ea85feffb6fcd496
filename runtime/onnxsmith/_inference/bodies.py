"""The function body of an operator that has no shape rule, for one node."""

from __future__ import annotations

from collections.abc import Sequence

from onnxsmith._defs.bodies import NoBodyError
from onnxsmith._defs.op_schema import OpSchema
from onnxsmith._helper.attributes import make_attribute
from onnxsmith._inference.frames import Attributes, Frame
from onnxsmith._inference.protos import write_type
from onnxsmith._inference.values import ValueType
from onnxsmith_generated.messages import FunctionProto, NodeProto, TypeProto
from onnxsmith_generated.records import AttrType


def body_for(
    schema: OpSchema,
    node: NodeProto,
    attributes: Attributes,
    inputs: Sequence[ValueType | None],
    frame: Frame,
) -> FunctionProto | None:
    """The body, with the schema's defaults as its own. `attributes` are the node's, with references resolved."""
    if (schema.domain, schema.name, "") in frame.calls:
        return None
    call = NodeProto(op_type=node.op_type, domain=node.domain, input=node.input[:], output=node.output[:])
    for name, attribute in attributes.items():
        copy = call.attribute.add()
        copy.MergeFromString(attribute.SerializeToString())
        copy.name = name
    types = [None if value is None else write_type(TypeProto(), value) for value in inputs]
    try:
        function = schema.function_for(call, types, frame.opsets)
    except NoBodyError:
        return None
    function.attribute_proto.extend(
        make_attribute(known.name, known.default, attr_type=AttrType[known.kind.upper()])
        for known in schema.record.attributes
        if known.default is not None
    )
    return function
