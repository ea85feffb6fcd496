"""Giving every output of a graph one more dimension, of size 1."""

from __future__ import annotations

from onnxsmith._core.messages import copy_of, require
from onnxsmith._core.opset_imports import imported_versions
from onnxsmith._core.walk import Survey, all_value_names, names_of, training_graphs
from onnxsmith._rewriting.arguments import quoted
from onnxsmith._rewriting.models import copy_of_model
from onnxsmith._rewriting.renaming import FreshNames, Renamer
from onnxsmith._schemas.registry import find
from onnxsmith_generated.messages import AttributeProto, GraphProto, ModelProto, TensorProto, ValueInfoProto
from onnxsmith_generated.versions import DEFAULT_OPSET


def _check_outputs(graph: GraphProto, axis: int) -> None:
    if shared := set(names_of(graph.output)).intersection(names_of(graph.input)):
        raise ValueError(f"the outputs {quoted(shared)} are also inputs, so they cannot get another shape")
    for output in graph.output:
        if output.type.WhichOneof("value") not in ("tensor_type", None):
            raise ValueError(f"the output {output.name!r} is not a tensor")
        rank = len(output.type.tensor_type.shape.dim)
        if output.type.tensor_type.HasField("shape") and not -rank - 1 <= axis <= rank:
            raise ValueError(f"the output {output.name!r} has rank {rank}, so {axis} is no place for a dimension")


def _insert_dimension(output: ValueInfoProto, axis: int) -> None:
    if output.type.tensor_type.HasField("shape"):
        dims = output.type.tensor_type.shape.dim
        position = axis % (len(dims) + 1)
        dims.add(dim_value=1)
        dims.insert(position, dims.pop())


def _unsqueeze_outputs(graph: GraphProto, axis: int, opset: int, survey: Survey) -> dict[str, str]:
    """Return the new names of the values that were the outputs."""
    values, nodes = FreshNames(all_value_names(graph, survey)), FreshNames(survey.node_names)
    outputs = names_of(graph.output)
    inner = {name: values.like(f"{name}_collapsed_dim_{axis}") for name in dict.fromkeys(outputs)}
    Renamer(dict(inner)).graph(graph, survey)
    schema = find("Unsqueeze", opset, "")
    axes_inputs = []
    if schema is None or all(attribute.name != "axes" for attribute in schema.record.attributes):
        axes_inputs = [name := values.like(f"{graph.name}_expand_out_dim_idx")]
        constant = graph.node.add(op_type="Constant", name=nodes.like(f"{name}-constant"), output=[name])
        tensor = constant.attribute.add(name="value", type=AttributeProto.TENSOR).t
        tensor.name, tensor.data_type = f"{name}-value", TensorProto.INT64
        tensor.dims.append(1)
        tensor.int64_data.append(axis)
    for outer, collapsed in inner.items():
        name = nodes.like(f"unsqueeze-{outer}")
        node = graph.node.add(op_type="Unsqueeze", name=name, input=[collapsed, *axes_inputs], output=[outer])
        if not axes_inputs:
            node.attribute.add(name="axes", type=AttributeProto.INTS, ints=[axis])
    for output, name in zip(graph.output, outputs, strict=True):
        output.name = name
        _insert_dimension(output, axis)
    return inner


def expand_out_dim_graph(graph: GraphProto, dim_idx: int, inplace: bool | None = False) -> GraphProto:
    """Return the graph with a dimension of size 1 at `dim_idx` in each output. A negative index counts from the end.

    The new nodes suit the default opset. For an older one use `expand_out_dim`, which knows the model's.
    """
    require(graph, GraphProto)
    _check_outputs(graph, dim_idx)
    survey = Survey(graph)
    result = graph if inplace else copy_of(graph, GraphProto)
    _unsqueeze_outputs(result, dim_idx, DEFAULT_OPSET, survey)
    return result


def expand_out_dim(model: ModelProto, dim_idx: int, inplace: bool | None = False) -> ModelProto:
    """Return the model with a dimension of size 1 at `dim_idx` in each output, such as a batch dimension."""
    require(model, ModelProto)
    _check_outputs(model.graph, dim_idx)
    bound = {binding.value for info in model.training_info[:] for binding in info.update_binding}
    if bound and (updates := bound.intersection(names_of(model.graph.output))):
        raise ValueError(
            f"training assigns the outputs {quoted(updates)} to initializers, so they must keep their shapes"
        )
    survey = Survey(model.graph)
    result = model if inplace else copy_of_model(model)
    opset = imported_versions(result.opset_import).get("")
    if opset is None:
        # The model's version must agree with its functions'.
        versions = (imported_versions(function.opset_import).get("") for function in result.functions)
        opset = result.opset_import.add(version=max(filter(None, versions), default=DEFAULT_OPSET)).version
    inner = _unsqueeze_outputs(result.graph, dim_idx, opset, survey)
    # Training goes on with the values that have the old shapes.
    for graph in training_graphs(result.training_info[:]):
        Renamer(inner).subgraph(graph)
    return result
