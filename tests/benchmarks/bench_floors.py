"""Bare loops that do only the unavoidable part of a job, against onnx's whole job. None of them checks anything."""

from functools import partial
from pathlib import Path

import onnx
import onnx.inliner

import onnxsmith
from bench_inference import node_by_node, node_calls
from caches import forget
from harness import Job
from onnxsmith._core.columns import NodeColumns, main_graph_columns
from workloads import MODELS, with_data_files


def look_up_each(columns):
    """Looks each node up by its operation and its inputs' types, and gives its outputs a type."""
    scope, known, end = {}, {}, columns.end
    inputs, outputs = iter(columns.inputs), iter(columns.outputs)
    for operation in columns.operations:
        key = (operation,)
        for name in inputs:
            if name == end:
                break
            key += (scope.get(name),)
        number = known.get(key, 1)
        for name in outputs:
            if name == end:
                break
            scope[name] = number


def read_file(path):
    """Parses a model, looks its nodes up, and reads its initializers' types and references."""
    data = Path(path).read_bytes()
    columns = main_graph_columns(data)
    graph = onnxsmith.ModelProto.FromString(data).graph
    look_up_each(columns.nodes)
    for tensor in graph.initializer[:]:
        _ = tensor.name, tensor.data_type, tensor.dims[:], [(item.key, item.value) for item in tensor.external_data[:]]


def copy_with_types(model, added):
    """Reads a model's types, looks its nodes up, and adds to a copy the declarations that were made beforehand."""
    graph = model.graph
    _ = [(tensor.name, tensor.data_type, tensor.dims[:]) for tensor in graph.initializer[:]]
    _ = [(info.name, info.type.SerializeToString()) for info in graph.value_info[:]]
    look_up_each(NodeColumns(graph.node))
    copy = onnxsmith.ModelProto()
    copy.CopyFrom(model)
    copy.graph.MergeFromString(added)
    return copy


def fields_of(node):
    attributes = [attribute.SerializeToString() for attribute in node.attribute[:]]
    return node.op_type, node.domain, node.overload, node.name, node.input[:], node.output[:], attributes


def read_fields(model):
    """Reads the fields of each node and function."""
    for function in model.functions[:]:
        _ = function.name, function.domain, function.overload, function.input[:], function.output[:]
        _ = function.attribute[:], [(entry.domain, entry.version) for entry in function.opset_import[:]]
    for body in (model.graph, *model.functions[:]):
        _ = list(map(fields_of, body.node[:]))


def copy_bodies(model):
    """Reads those fields, and copies each function's nodes into a graph, with their inputs and outputs set anew."""
    read_fields(model)
    graph = onnxsmith.GraphProto()
    for function in model.functions[:]:
        for node in function.node[:]:
            copy = graph.node.add()
            copy.CopyFrom(node)
            copy.input[:], copy.output[:] = ["x"], ["y"]
    return graph


def pass_types_on(calls):
    """Reads each node and its inputs' types, and makes a type for each output."""
    encoded, results = onnxsmith.helper.make_tensor_type_proto(1, ["N", 8]).SerializeToString(), []
    for _, node, types in calls:
        _ = node.op_type, [attribute.SerializeToString() for attribute in node.attribute[:]]
        _ = [types[name].SerializeToString() for name in node.input[:] if name]
        results.append({name: onnxsmith.TypeProto.FromString(encoded) for name in node.output[:]})
    return results


def jobs():
    floor = partial(Job, reset=forget)
    for label, path in with_data_files():
        yield floor("check_model(path)", label, partial(read_file, path), partial(onnx.checker.check_model, path))
        ours, theirs = (package.load(path, load_external_data=False) for package in (onnxsmith, onnx))
        inferred = onnxsmith.shape_inference.infer_shapes(ours).graph.value_info[len(ours.graph.value_info) :]
        bare = partial(copy_with_types, ours, onnxsmith.GraphProto(value_info=inferred).SerializeToString())
        for name, data_prop in (("infer_shapes", False), ("infer_shapes, data_prop", True)):
            yield floor(name, label, bare, partial(onnx.shape_inference.infer_shapes, theirs, data_prop=data_prop))
    for label in ("ten nodes", "1,000 functions"):
        ours, theirs = (package.load_model_from_string(MODELS[label]()) for package in (onnxsmith, onnx))
        yield floor("check_model", label, partial(read_fields, ours), partial(onnx.checker.check_model, theirs))
    inline = partial(onnx.inliner.inline_local_functions, theirs)
    yield floor("inline_local_functions", label, partial(copy_bodies, ours), inline)
    bare = partial(pass_types_on, node_calls("piper", onnxsmith))
    yield floor("infer_node_outputs", "each node of piper", bare, node_by_node("piper", onnx))
