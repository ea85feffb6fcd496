"""The inferences that users call: of a model, a file, a node and a function."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from onnxsmith._core.errors import SchemaError
from onnxsmith._core.messages import copy_of, require
from onnxsmith._core.tensor_search import find_tensors
from onnxsmith._inference.annotate import annotate
from onnxsmith._inference.dims import fresh
from onnxsmith._inference.encoding import type_message
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.merging import instantiate
from onnxsmith._inference.model import Options, infer_model, inference_of, refuse, refuse_opsets_out_of_range
from onnxsmith._inference.one_node_models import annotated_by_template
from onnxsmith._inference.protos import read_type
from onnxsmith._inference.single import infer_node_messages
from onnxsmith._schemas import registry
from onnxsmith._schemas.schema import Schema
from onnxsmith_generated.messages import (
    IR_VERSION,
    AttributeProto,
    FunctionProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
    TypeProto,
)


def infer_shapes(
    model: ModelProto | bytes | bytearray | memoryview,
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
    *,
    constant_defaults: bool = False,
) -> ModelProto:
    """Return a copy of `model` in which each value has the type and shape that can be inferred.

    Args:
        model: The model, or its bytes.
        check_type: Raise `InferenceError` where an element type breaks an operator's constraints.
        strict_mode: Raise `InferenceError` on a contradiction. Otherwise the outputs of such a node stay
            unknown, and a declaration that is wrong is corrected.
        data_prop: Has no effect: the contents of small tensors are always followed.
        constant_defaults: Take an initializer that is also an input for a constant, as onnx does. Otherwise it is a
            default that a caller may replace, and its contents decide no shape.
    """
    options = Options(check_type, strict_mode, constant_defaults)
    if isinstance(model, bytes | bytearray | memoryview):
        from onnxsmith._files.loading import load_model_from_string

        result = load_model_from_string(bytes(model))
        infer_model(result, None, options)
        return result
    if isinstance(model, str | os.PathLike):
        raise TypeError("infer_shapes takes a model or its bytes. For a file, call infer_shapes_path.")
    refuse_opsets_out_of_range([require(model, ModelProto)])
    if (annotated := annotated_by_template(model)) is not None:
        return annotated
    # Both refuse the nesting that would overflow protobuf's stack in the copy.
    inference = inference_of(model, None, options)
    for part in (*model.functions[:], *model.training_info[:]):
        find_tensors(part)
    result = copy_of(model, ModelProto)
    annotate(result.graph, inference)
    return result


def infer_shapes_in_place(
    model: ModelProto,
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
    *,
    constant_defaults: bool = False,
) -> None:
    """Like `infer_shapes`, but changes `model` and copies nothing. After an error it is unchanged."""
    require(model, ModelProto)
    infer_model(model, None, Options(check_type, strict_mode, constant_defaults))


def infer_shapes_path(
    model_path: str | os.PathLike[str],
    output_path: str | os.PathLike[str] = "",
    check_type: bool = False,
    strict_mode: bool = False,
    data_prop: bool = False,
    *,
    constant_defaults: bool = False,
) -> None:
    """Like `infer_shapes`, from file to file, for a model of any size. By default the file is replaced."""
    from onnxsmith._files.open_model import open_model, save_sharing_data

    if not isinstance(model_path, str | os.PathLike):
        raise TypeError("infer_shapes_path takes a path. For a model in memory, call infer_shapes.")
    with open_model(model_path) as model:
        infer_model(model.proto, os.path.dirname(model_path), Options(check_type, strict_mode, constant_defaults))
        save_sharing_data(model, output_path or model_path)


def infer_node_outputs(
    schema: Schema,
    node: NodeProto,
    input_types: Mapping[str, TypeProto],
    input_data: Mapping[str, TensorProto] | None = None,
    input_sparse_data: Mapping[str, SparseTensorProto] | None = None,
    opset_imports: Sequence[OperatorSetIdProto] | None = None,
    ir_version: int = IR_VERSION,
) -> dict[str, TypeProto]:
    """Return the type of each output of one node, by name.

    `input_types` has the node's inputs and all that its subgraphs use from outside; `input_data` and
    `input_sparse_data` have those that are constants. Raises `ValidationError` if the node does not fit
    the schema, and `InferenceError` if its shapes contradict each other.
    """
    if not isinstance(schema, Schema):
        schema = _our_schema(schema)
    return infer_node_messages(schema, node, input_types, input_data, input_sparse_data, opset_imports, ir_version)


def infer_function_output_types(
    function: FunctionProto, input_types: Sequence[TypeProto], attributes: Sequence[AttributeProto]
) -> list[TypeProto]:
    """Return the types of a function's outputs in one call. An empty `TypeProto` is an input left out."""
    refuse_opsets_out_of_range([function])
    inference = Inference({})
    inputs = [instantiate(read_type(proto), fresh) for proto in input_types]
    outputs = inference.run_function(function, inputs, {attribute.name: attribute for attribute in attributes})
    refuse(inference, check_type=True, strict_mode=True)
    return [type_message(output) for output in outputs]


def _our_schema(theirs: Any) -> Schema:
    """The counterpart of one of the onnx package's schemas."""
    schema = registry.find(theirs.name, theirs.since_version, theirs.domain)
    if schema is None:
        raise SchemaError(registry.explain_missing(theirs.name, theirs.since_version, theirs.domain))
    return schema
