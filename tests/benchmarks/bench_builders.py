"""Building graphs, beside onnx's helpers with inference and the checker, and beside spox."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import spox
import spox.opset.ai.onnx.v21 as spox_op
from onnx import helper

from harness import Job, new_process
from onnxsmith import GraphBuilder
from onnxsmith_generated.opsets import Opset21

FLOAT = onnx.TensorProto.FLOAT
SHAPE = ("N", 8, 8)

# Each step: the operator, how many of the latest values it takes, a constant input, and its attributes.
STEPS = [
    ("MatMul", 2, None, {}),
    ("Relu", 1, None, {}),
    ("Add", 2, None, {}),
    ("Transpose", 1, None, {"perm": [0, 2, 1]}),
    ("LeakyRelu", 1, None, {"alpha": 0.1}),
    ("Mul", 1, 0.5, {}),
    ("Softmax", 1, None, {"axis": -1}),
]
SPOX_NAMES = {"MatMul": "matmul", "LeakyRelu": "leaky_relu"}


def chain(nodes):
    return [STEPS[index % len(STEPS)] for index in range(nodes)]


def unlike(nodes):
    """No two nodes have the same attributes or constants, so no cache helps."""
    pairs = (
        [("Elu", 1, None, {"alpha": 1 + index / nodes}), ("Add", 1, index + 0.5, {})] for index in range(nodes // 2)
    )
    return [step for pair in pairs for step in pair]


def weighted(layers, width):
    weights = np.random.default_rng(0).random((layers, width, width), np.float32)
    return [step for matrix in weights for step in [("MatMul", 1, matrix, {}), ("Relu", 1, None, {})]]


def ours(steps, shape):
    g = GraphBuilder("net")
    op = Opset21(g)
    values = [g.input("x", np.float32, shape)] * 2
    for op_type, arity, constant, attributes in steps:
        inputs = values[-arity:] if constant is None else [values[-1], constant]
        values.append(getattr(op, op_type)(*inputs, **attributes))
    g.output(values[-1], "y")
    return g.build()


def with_onnx(steps, shape):
    names, nodes, constants = ["x", "x"], [], {}
    for index, (op_type, arity, constant, attributes) in enumerate(steps):
        inputs = names[-arity:]
        if constant is not None:
            if id(constant) not in constants:
                constants[id(constant)] = onnx.numpy_helper.from_array(np.asarray(constant, np.float32), f"c{index}")
            inputs.append(constants[id(constant)].name)
        names.append(f"v{index}")
        nodes.append(helper.make_node(op_type, inputs, names[-1:], name=f"n{index}", **attributes))
    first, last = (helper.make_tensor_value_info(name, FLOAT, shape) for name in ("x", names[-1]))
    graph = helper.make_graph(nodes, "net", [first], [last], list(constants.values()))
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)])
    model = onnx.shape_inference.infer_shapes(model, strict_mode=True)
    onnx.checker.check_model(model)
    return model


def with_spox(steps, shape):
    values = [spox.argument(spox.Tensor(np.float32, shape))] * 2
    constants = {}
    for op_type, arity, constant, attributes in steps:
        inputs = values[-arity:]
        if constant is not None:
            if id(constant) not in constants:
                constants[id(constant)] = spox_op.const(constant, np.float32)
            inputs.append(constants[id(constant)])
        values.append(getattr(spox_op, SPOX_NAMES.get(op_type, op_type.lower()))(*inputs, **attributes))
    return spox.build({"x": values[0]}, {"y": values[-1]})


def our_branches(count):
    g = GraphBuilder("net")
    op = Opset21(g)
    flag, x = g.input("flag", np.bool_, []), g.input("x", np.float32, SHAPE)
    for _ in range(count):
        (x,) = op.If(flag, then_branch=lambda x=x: op.Relu(x), else_branch=lambda x=x: op.Neg(x))
    g.output(x, "y")
    return g.build()


def spox_branches(count):
    flag, first = spox.argument(spox.Tensor(np.bool_, ())), spox.argument(spox.Tensor(np.float32, SHAPE))
    x = first
    for _ in range(count):
        (x,) = spox_op.if_(flag, then_branch=lambda x=x: [spox_op.relu(x)], else_branch=lambda x=x: [spox_op.neg(x)])
    return spox.build({"flag": flag, "x": first}, {"y": x})


def our_calls(count):
    g = GraphBuilder("net")
    op = Opset21(g)
    swish = g.function(lambda x: op.Mul(x, op.Sigmoid(x)), "swish")
    x = g.input("x", np.float32, SHAPE)
    for _ in range(count):
        x = swish(x)
    g.output(x, "y")
    return g.build()


OUR_SCRIPT = """
import numpy as np
from onnxsmith import GraphBuilder
from onnxsmith_generated.opsets import Opset21
g = GraphBuilder("net")
op = Opset21(g)
x = g.input("x", np.float32, ["N", 4])
g.output(op.Softmax(op.Mul(op.MatMul(x, np.ones((4, 4), np.float32)), 0.5), axis=1), "y")
g.build()
"""
SPOX_SCRIPT = """
import numpy as np
import spox
import spox.opset.ai.onnx.v21 as op
x = spox.argument(spox.Tensor(np.float32, ("N", 4)))
product = op.matmul(x, op.const(np.ones((4, 4), np.float32)))
spox.build({"x": x}, {"y": op.softmax(op.mul(product, op.const(0.5, np.float32)), axis=1)})
"""
DOMAIN = """
domain: com.example
Scale:
  doc: Multiplies by a constant.
  since: 1
  inputs: {X: {type: float, doc: The input.}}
  outputs: {Y: {type: float, doc: The product.}}
  shape: same_as(X)
"""


def jobs():
    graphs = {
        "10 nodes": (chain(10), SHAPE, None, None),
        "20,000 nodes": (chain(20_000), SHAPE, 1.2, 10),
        "5,000 nodes, all unlike": (unlike(5_000), SHAPE, None, None),
        "64 MiB of weights": (weighted(64, 512), ("N", 512), None, None),
    }
    for label, (steps, shape, over_onnx, over_spox) in graphs.items():
        build, by_onnx, by_spox = (lambda f=f, s=steps, d=shape: f(s, d) for f in (ours, with_onnx, with_spox))
        yield Job("`GraphBuilder`", label, build, by_onnx, over_onnx)
        yield Job("`GraphBuilder`", label, build, by_spox, over_spox, "spox")
    yield Job("`GraphBuilder`", "200 `If`s", lambda: our_branches(200), lambda: spox_branches(200), peer="spox")
    yield Job("`GraphBuilder`", "2,000 function calls", lambda: our_calls(2_000))
    start, spox_start = new_process("-c", OUR_SCRIPT), new_process("-c", SPOX_SCRIPT)
    yield Job("new process: import an opset, build", "3 nodes", start, spox_start, 4, "spox")

    with tempfile.TemporaryDirectory() as folder:
        (spec := Path(folder, "example.yaml")).write_text(DOMAIN)
        generate = new_process("-m", "onnxsmith", "generate", spec, "-o", Path(folder, "example_ops"))
        yield Job("`onnxsmith generate`", "one operator", generate)
