"""The checker, on whole models and on their parts."""

import os
from functools import partial

import numpy as np
import onnx
from onnx import helper, numpy_helper

import onnxsmith
from caches import forget
from harness import Job
from support import deep_model, real_model, small_model
from workloads import MODELS, with_data_files

TARGETS = {"minilm": 4, "piper": 2, "kokoro": 4, "john": None}
DATA_FILE_TARGETS = {"minilm": 1, "piper": 0.8, "kokoro": 1, "decoder": 1}


def chain(nodes, initializers=(), functions=()):
    """A model whose nodes lead from v0 to the last value."""
    first, last = (helper.make_tensor_value_info(f"v{i}", onnx.TensorProto.FLOAT, [4]) for i in (0, len(nodes)))
    flag = helper.make_tensor_value_info("flag", onnx.TensorProto.BOOL, [])
    graph = helper.make_graph(nodes, "chain", [first, flag], [last], initializers)
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("local", 1)]
    return helper.make_model(graph, opset_imports=opsets, functions=functions, ir_version=10).SerializeToString()


def small_tensors(count):
    tensors = [numpy_helper.from_array(np.full(4, i, np.float32), f"w{i}") for i in range(count)]
    return chain([helper.make_node("Add", [f"v{i}", f"w{i}"], [f"v{i + 1}"]) for i in range(count)], tensors)


def subgraphs(count):
    def branch(op_type, i):
        result = helper.make_tensor_value_info(f"r{i}", onnx.TensorProto.FLOAT, [4])
        return helper.make_graph([helper.make_node(op_type, [f"v{i}"], [f"r{i}"])], op_type, [], [result])

    branches = [{"then_branch": branch("Relu", i), "else_branch": branch("Neg", i)} for i in range(count)]
    return chain([helper.make_node("If", ["flag"], [f"v{i + 1}"], **both) for i, both in enumerate(branches)])


def functions(count):
    body = [helper.make_node("Relu", [f"t{i}"], [f"t{i + 1}"]) for i in range(10)]
    opsets = [helper.make_opsetid("", 21)]
    defined = [helper.make_function("local", f"F{i}", ["t0"], ["t10"], body, opsets) for i in range(count)]
    calls = [helper.make_node(f"F{i}", [f"v{i}"], [f"v{i + 1}"], domain="local") for i in range(count)]
    return chain(calls, functions=defined)


def on_message(name, wire, pick=lambda model: model, **options):
    """The same call on each library's own message."""
    return [
        partial(getattr(library.checker, name), pick(library.ModelProto.FromString(wire)), **options)
        for library in (onnxsmith, onnx)
    ]


def model_jobs(label, wire, target=None):
    ours, theirs = on_message("check_model", wire)
    yield Job("check_model", label, ours, theirs, target, reset=forget)
    # onnx refuses the rank of the signal that kokoro gives to STFT, which onnxruntime runs.
    in_full = None if label == "kokoro" else partial(theirs, full_check=True)
    yield Job("check_model, full_check", label, partial(ours, full_check=True), in_full, reset=forget)


def graph_jobs(label, wire, target=None):
    """onnx checks element types only with `full_check`, so both of our modes are set against that."""
    ours, theirs = on_message("check_model", wire, full_check=True)
    yield Job("check_model (onnx: full_check)", label, partial(ours, full_check=False), theirs, target, reset=forget)
    yield Job("check_model, full_check", label, ours, theirs, reset=forget)


def node_by_node(library, wire):
    model, context = library.ModelProto.FromString(wire), type(library.checker.DEFAULT_CONTEXT)()
    context.ir_version, context.opset_imports = model.ir_version, {"": model.opset_import[0].version}
    return lambda: [library.checker.check_node(node, context) for node in model.graph.node]


def part_jobs():
    small, piper = small_model(), real_model("piper").read_bytes()
    values = numpy_helper.from_array(np.ones(100_000, np.float32), "sparse")
    sparse = helper.make_sparse_tensor(values, numpy_helper.from_array(np.arange(100_000) * 3), [300_000])
    graph = helper.make_graph([], "sparse", [], [], sparse_initializer=[sparse])
    with_sparse = helper.make_model(graph).SerializeToString()
    for name, label, wire, pick in (
        ("check_graph", "small", small, lambda model: model.graph),
        ("check_graph", "5,000 nodes", deep_model(5_000), lambda model: model.graph),
        ("check_node", "one node, again", deep_model(10), lambda model: model.graph.node[3]),
        ("check_attribute", "three integers", deep_model(10), lambda model: model.graph.node[3].attribute[0]),
        ("check_function", "10 nodes", functions(1), lambda model: model.functions[0]),
        ("check_value_info", "one input", small, lambda model: model.graph.input[0]),
        ("check_tensor", "64 floats", small, lambda model: model.graph.initializer[1]),
        (
            "check_tensor",
            "piper's largest",
            piper,
            lambda model: max(model.graph.initializer, key=lambda t: t.ByteSize()),
        ),
        ("check_sparse_tensor", "100,000 values", with_sparse, lambda model: model.graph.sparse_initializer[0]),
    ):
        yield Job(name, label, *on_message(name, wire, pick))
    sides = (node_by_node(library, piper) for library in (onnxsmith, onnx))
    yield Job("check_node", "each node of piper", *sides, reset=forget)


def jobs():
    for name, target in TARGETS.items():
        wire = real_model(name).read_bytes()
        yield from model_jobs(name, wire, target)
        for label, argument in (("path", os.path.realpath(real_model(name))), ("bytes", wire)):
            calls = (partial(library.checker.check_model, argument) for library in (onnxsmith, onnx))
            yield Job(f"check_model({label})", name, *calls, reset=forget)
    for label, path in with_data_files():
        calls = (partial(library.checker.check_model, path) for library in (onnxsmith, onnx))
        yield Job("check_model(path)", label, *calls, DATA_FILE_TARGETS[label.partition(",")[0]], reset=forget)
    for label, target in (("ten nodes", 0.18), ("1,000 functions", 0.21)):
        # Without a reset these run in a loop. One short call would time the pages that the harness gave back.
        yield Job("check_model", label, *on_message("check_model", MODELS[label]()), target)
    yield from graph_jobs("10 nodes", deep_model(10))
    yield from graph_jobs("5,000 nodes", deep_model(5_000))
    yield from graph_jobs("deep", deep_model(), 1)
    yield from graph_jobs("20,000 small tensors", small_tensors(20_000))
    yield from graph_jobs("2,000 Ifs", subgraphs(2_000))
    yield from graph_jobs("1,000 functions", functions(1_000))
    yield from part_jobs()
