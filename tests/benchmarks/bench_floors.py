"""Parts of a job against onnx's whole job: bare loops, and the real call with some of its work taken away."""

from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import onnx
import onnx.inliner

import onnxsmith
from bench_inference import node_by_node, node_calls
from caches import forget
from harness import Job
from onnxsmith._core.columns import NodeColumns, main_graph_columns
from onnxsmith._inference.annotate import annotate
from onnxsmith._inference.engine import Inference
from onnxsmith._inference.frames import opset_versions
from onnxsmith._inference.signature import Signature
from onnxsmith._inference.values import tensor_of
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


class Replay(Inference):
    """Inference in which no rule runs: a node that misses the cache gets the answer of an earlier run."""

    def __init__(self, model, answers):
        super().__init__(opset_versions(model.opset_import))
        self.answers = answers

    def _evaluate(self, node, index, frame, key):
        if index not in self.answers:
            results = super()._evaluate(node, index, frame, key)
            self.answers[index] = [self.table.types[number] for number in results], key in frame.cache.outputs
            return results
        types, is_cached = self.answers[index]
        results = tuple(map(self.table.number, types))
        if is_cached:
            frame.cache.outputs[key] = results
        return results


def infer_without_rules(model):
    """`infer_shapes` of a model without subgraphs, if rules and the checks of nodes took no time."""
    answers = {}

    def infer():
        (inference := Replay(model, answers)).run_graph(model.graph)
        (copy := onnxsmith.ModelProto()).CopyFrom(model)
        annotate(copy.graph, inference)
        return copy

    infer()
    return infer


@contextmanager
def check_without_operators(model):
    """`check_model`, if holding a node against its operator took no time, as generated code might at best."""
    typing = [tensor_of(onnxsmith.TensorProto.FLOAT)], ()
    with (
        mock.patch.multiple(Signature, typing=lambda *_: typing, misfits=lambda *_: ()),
        mock.patch("onnxsmith._checker.graphs._check_operator", lambda *_: []),
    ):
        yield partial(onnxsmith.checker.check_model, model)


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
            whole = partial(onnx.shape_inference.infer_shapes, theirs, data_prop=data_prop)
            yield floor(name, label, bare, whole)
            yield floor(f"{name}, no rules", label, infer_without_rules(ours), whole)
    for label in ("ten nodes", "1,000 functions"):
        ours, theirs = (package.load_model_from_string(MODELS[label]()) for package in (onnxsmith, onnx))
        whole = partial(onnx.checker.check_model, theirs)
        yield Job("check_model", label, partial(read_fields, ours), whole)
        with check_without_operators(ours) as check:
            yield Job("check_model, no operators", label, check, whole)
    inline = partial(onnx.inliner.inline_local_functions, theirs)
    yield floor("inline_local_functions", label, partial(copy_bodies, ours), inline)
    bare = partial(pass_types_on, node_calls("piper", onnxsmith))
    yield floor("infer_node_outputs", "each node of piper", bare, node_by_node("piper", onnx))
