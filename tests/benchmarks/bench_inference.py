"""Type and shape inference."""

import importlib.util
import itertools
import logging
import tempfile
from functools import partial
from pathlib import Path

import onnx

import onnxsmith
from caches import forget
from harness import Job
from support import deep_model, real_model, small_model
from workloads import with_data_files

TARGETS = {"minilm": 4, "piper": 2, "kokoro": 4, "50,000 nodes": 0.5}
TARGETS |= {"minilm, data file": 1, "piper, data file": 1, "kokoro, data file": 0.4, "decoder, data file": 1.5}
HEADER = '<ir_version: 10, opset_import: ["" : 21, "local" : 1]>'
FUNCTION = """<domain: "local", opset_import: ["" : 21]>
    Block%d (x) => (y) { t = Transpose(x) m = MatMul(x, t) s = Softmax(m) y = MatMul(s, x) }"""


def chain(count, node, functions=""):
    nodes = "\n".join(
        node.replace("IN", f"v{n}").replace("OUT", f"v{n + 1}").replace("#", str(n)) for n in range(count)
    )
    text = f"{HEADER} g (bool c, int64 trips, float[N, 8] v0) => (float[] v{count}) {{ {nodes} }} {functions}"
    return onnx.parser.parse_model(text).SerializeToString()


def unlike(count):
    """No two nodes have both the same attributes and the same input shapes."""
    steps = ("v{j} = LeakyRelu<alpha = {i}.5>(v{i})", "v{j} = Concat<axis = 1>(v{i}, v0)")
    nodes = "\n".join(steps[i % 2].format(i=i, j=i + 1) for i in range(count))
    return onnx.parser.parse_model(
        f"{HEADER} g (float[N, 8] v0) => (float[] v{count}) {{ {nodes} }}"
    ).SerializeToString()


def models():
    yield "3 nodes", small_model()
    for name in ("minilm", "piper", "john", "kokoro"):
        yield name, real_model(name).read_bytes()
    piper = onnxsmith.shape_inference.infer_shapes(real_model("piper").read_bytes())
    yield "piper, inferred before", piper.SerializeToString()
    for label, path in with_data_files():
        yield label, Path(path).read_bytes()
    yield "50,000 nodes", deep_model()
    branches = "then_branch = a () => (float[] p) { p = Relu(IN) }, else_branch = b () => (float[] q) { q = Neg(IN) }"
    yield "2,000 Ifs", chain(2000, f"OUT = If(c) <{branches}>")
    body = "body = b (int64 i, bool go, float[] p) => (bool on, float[] q) { on = Identity(go) q = Relu(p) }"
    yield "2,000 Loops", chain(2000, f"OUT = Loop(trips, c, IN) <{body}>")
    yield "5,000 unlike nodes", unlike(5000)
    yield "2,000 functions", chain(2000, "OUT = local.Block#(IN)", "\n".join(FUNCTION % n for n in range(2000)))


def both(name, label, call, target=None):
    """`call(package)` prepares one side."""
    return Job(name, label, call(onnxsmith), call(onnx), target, reset=forget)


def whole_model_jobs(label, data):
    loaded = {package: package.load_model_from_string(data) for package in (onnxsmith, onnx)}
    for name, options in (("`infer_shapes`", {}), ("`infer_shapes`, `data_prop`", {"data_prop": True})):

        def call(package, options=options):
            return partial(package.shape_inference.infer_shapes, loaded[package], **options)

        yield both(name, label, call, TARGETS.get(label))


def peer_job(name):
    import onnx_ir
    import onnx_shape_inference

    model, fresh = onnxsmith.load(real_model(name)), {}
    del model.graph.value_info[:]
    theirs = onnx.load_model_from_string(model.SerializeToString())
    logging.getLogger("onnx_shape_inference").setLevel(logging.ERROR)

    def reset():
        forget()
        del model.graph.value_info[:]
        fresh["model"] = onnx_ir.from_proto(theirs)

    ours = partial(onnxsmith.shape_inference.infer_shapes_in_place, model, data_prop=True)
    peer = lambda: onnx_shape_inference.infer_symbolic_shapes(fresh["model"])  # noqa: E731
    return Job("`infer_shapes_in_place`, `data_prop`", name, ours, peer, 2, "onnx-shape-inference", reset)


def node_calls(name, package):
    """The arguments of a tool that walks a model and asks about each node."""
    model = package.load_model_from_string(
        onnx.shape_inference.infer_shapes(real_model(name).read_bytes()).SerializeToString()
    )
    graph, opset = model.graph, model.opset_import[0].version
    types = {info.name: info.type for info in (*graph.input, *graph.value_info, *graph.output)}
    types |= {item.name: package.helper.make_tensor_type_proto(item.data_type, item.dims) for item in graph.initializer}
    return [
        (package.defs.get_schema(node.op_type, opset), node, {name: types[name] for name in node.input if name})
        for node in graph.node
    ]


def node_by_node(name, package):
    calls = node_calls(name, package)
    return lambda: list(itertools.starmap(package.shape_inference.infer_node_outputs, calls))


def model_by_model(name, package):
    """As onnxruntime's symbolic inference asks."""
    helper, models = package.helper, []
    for schema, node, types in node_calls(name, package):
        inputs = list(itertools.starmap(helper.make_value_info, types.items()))
        graph = helper.make_graph([node], "one", inputs, list(map(helper.make_empty_tensor_value_info, node.output)))
        models.append(helper.make_model(graph, opset_imports=[helper.make_opsetid("", schema.since_version)]))
    return lambda: list(map(package.shape_inference.infer_shapes, models))


def one_node(package):
    types = {name: package.helper.make_tensor_type_proto(1, ["N", 64]) for name in "ab"}
    node = package.helper.make_node("Add", ["a", "b"], ["y"])
    return partial(package.shape_inference.infer_node_outputs, package.defs.get_schema("Add"), node, types)


def one_function(package):
    function, types = package.parser.parse_function(FUNCTION % 0), [package.helper.make_tensor_type_proto(1, ["N", 8])]
    return partial(package.shape_inference.infer_function_output_types, function, types, [])


def jobs():
    for label, data in models():
        yield from whole_model_jobs(label, data)
    if importlib.util.find_spec("onnx_shape_inference"):
        yield from map(peer_job, ("minilm", "piper", "kokoro"))
    yield Job("`infer_node_outputs`", "one node, again", one_node(onnxsmith), one_node(onnx), 1)
    for name in ("minilm", "piper"):
        yield both("`infer_node_outputs`", f"each node of {name}", partial(node_by_node, name), 1)
    yield both("`infer_shapes`", "a model for each node of minilm", partial(model_by_model, "minilm"))
    yield both("`infer_function_output_types`", "4 nodes", one_function)
    with tempfile.TemporaryDirectory() as folder:
        source, output = str(real_model("minilm")), f"{folder}/out.onnx"
        yield both(
            "`infer_shapes_path`", "minilm", lambda p: partial(p.shape_inference.infer_shapes_path, source, output)
        )
