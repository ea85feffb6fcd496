"""Small models from text, and running them in onnxruntime."""

import numpy as np
import onnx

import onnxsmith
from support.runtime import runtime_session

X = np.float32([1, -2, 3])


def parse(text, opset=21, ir_version=10):
    """A model in our class, parsed by onnx so that these tests do not depend on our parser."""
    header = f'<ir_version: {ir_version}, opset_import: ["" : {opset}, "local" : 1]>'
    return onnxsmith.ModelProto.FromString(onnx.parser.parse_model(header + text).SerializeToString())


def function(text, opset=21):
    return f'<domain: "local", opset_import: ["" : {opset}, "local" : 1]> {text}\n'


def theirs(message):
    return getattr(onnx, message.DESCRIPTOR.name).FromString(message.SerializeToString())


def run(model, **inputs):
    """The outputs by name, as lists, of a model that onnx's checker passes."""
    onnx.checker.check_model(theirs(model) if hasattr(model, "graph") else model)
    loaded = runtime_session(model, optimize="none")
    results = loaded.run(None, {name: np.asarray(value) for name, value in inputs.items()})
    return {output.name: result.tolist() for output, result in zip(loaded.get_outputs(), results, strict=True)}


def names(values):
    return [value.name for value in values]


def operators(body):
    return [node.op_type for node in body.node]


def add_sparse(graph, name):
    """Add the sparse initializer [0, 5, 0]."""
    graph.sparse_initializer.append(onnxsmith.numpy_helper.sparse_from_array(np.float32([0, 5, 0]), name))


def nest_ifs(body, depth):
    for _ in range(depth):
        node = body.node.add(op_type="If", output=["y"])
        body = node.attribute.add(name="then_branch", type=onnxsmith.AttributeProto.GRAPH).g
        body.name = "inner"


def nested_ifs(depth):
    model = onnxsmith.ModelProto(ir_version=10)
    model.graph.output.add(name="y")
    nest_ifs(model.graph, depth)
    return model
