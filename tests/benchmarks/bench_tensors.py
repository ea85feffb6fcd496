"""numpy_helper and helper."""

import warnings
from functools import partial

import ml_dtypes
import numpy as np
import onnx

import onnxsmith
from harness import Job
from support import deep_model, real_model, small_model

T = onnx.TensorProto


def both(name, label, make_call, target=None):
    """`make_call(package)` prepares that package's inputs and returns what is timed."""
    return Job(name, label, make_call(onnxsmith), make_call(onnx), target)


def same_arguments(module, name, label, *arguments, target=None, **options):
    ours, theirs = (getattr(getattr(package, module), name) for package in (onnxsmith, onnx))
    return Job(name, label, partial(ours, *arguments, **options), partial(theirs, *arguments, **options), target)


def on_message(module, name, label, message, target=None):
    def make_call(package):
        own = getattr(package, message.DESCRIPTOR.name).FromString(message.SerializeToString())
        return partial(getattr(getattr(package, module), name), own)

    return both(name, label, make_call, target)


def conversions():
    random = np.random.default_rng(0)
    narrow = [(ml_dtypes.int2, 2), (ml_dtypes.int4, 4), (ml_dtypes.float6_e2m3fn, 6)]
    for count, size in ((16 << 20, "16M"), (50_001, "50k"), (9, "9")):
        arrays = [(random.integers(1 << bits, size=count, dtype=np.uint8).view(kind), 1.5) for kind, bits in narrow]
        for array, target in [*arrays, (random.random(count, np.float32), 1)]:
            label, target = f"{size} {array.dtype}", target if size == "16M" else None
            yield same_arguments("numpy_helper", "from_array", label, array, target=target)
            yield on_message("numpy_helper", "to_array", label, onnx.numpy_helper.from_array(array), target)
    odd = random.integers(16, size=12_000_001, dtype=np.uint8).view(ml_dtypes.int4)
    yield on_message("numpy_helper", "to_array", "12,000,001 int4", onnx.numpy_helper.from_array(odd), 1.5)
    words = np.array([f"word{index}" for index in range(100_000)], object)
    yield same_arguments("numpy_helper", "from_array", "100k strings", words)
    yield on_message("numpy_helper", "to_array", "100k strings", onnx.numpy_helper.from_array(words))
    floats = random.random(1_000_000, np.float32)
    yield same_arguments("numpy_helper", "saturate_cast", "1M to float8", floats, ml_dtypes.float8_e4m3fn)
    yield same_arguments("numpy_helper", "to_float8e8m0", "1M floats", floats)
    rows = list(floats[:4000].reshape(1000, 4))
    for kind, value in (("list", rows), ("dict", dict(enumerate(rows))), ("optional", rows)):
        yield same_arguments("numpy_helper", f"from_{kind}", "1,000 arrays", value)
        yield on_message(
            "numpy_helper", f"to_{kind}", "1,000 arrays", getattr(onnx.numpy_helper, f"from_{kind}")(value)
        )


def typed_fields():
    random = np.random.default_rng(0)
    floats = random.random(1_000_000, np.float32)
    for label, data_type, values, target in (
        ("1M floats", T.FLOAT, floats, 10),
        ("1M float16", T.FLOAT16, floats.astype(np.float16), None),
        ("1M int64", T.INT64, random.integers(-(2**40), 2**40, 1_000_000), None),
        ("list of 1M floats", T.FLOAT, floats.tolist(), None),
        ("list of 4 floats", T.FLOAT, [1.0, 2.0, 3.0, 4.0], None),
        ("list of 4 int64", T.INT64, [1, -1, 3, 4], None),
    ):
        arguments = "t", data_type, [len(values)], values
        yield same_arguments("helper", "make_tensor", label, *arguments, target=target)
        if label != "list of 1M floats":
            yield on_message("numpy_helper", "to_array", f"typed field, {label}", onnx.helper.make_tensor(*arguments))
    yield same_arguments("helper", "make_tensor", "1M floats, raw", "t", T.FLOAT, floats.shape, floats, raw=True)


def makers():
    kinds = [
        ("Softmax", {"axis": -1}),
        ("Gemm", {"alpha": 0.5, "transB": 1}),
        ("Transpose", {"perm": [0, 2, 1]}),
        ("Conv", {"kernel_shape": [3, 3], "pads": [1, 1, 1, 1], "auto_pad": "NOTSET", "group": 1}),
    ]
    calls = [(*kinds[i % len(kinds)], [f"v{i}", "w"], [f"v{i + 1}"], f"n{i}") for i in range(50_000)]

    def make_nodes(package):
        make_node = package.helper.make_node
        return lambda: [make_node(op, ins, outs, name, **attributes) for op, attributes, ins, outs, name in calls]

    yield both("make_node", "50,000 with attributes", make_nodes, 1.5)

    def make_whole(package):
        nodes, helper = make_nodes(package), package.helper
        return lambda: helper.make_model(helper.make_graph(nodes(), "g", [], []), opset_imports=[])

    yield both("make_node, make_graph and make_model", "50,000 nodes", make_whole)
    yield same_arguments("helper", "make_node", "no attributes", "Add", ["a", "b"], ["c"])
    yield same_arguments("helper", "make_attribute", "4 ints", "pads", [1, 1, 1, 1])
    yield same_arguments("helper", "make_attribute", "100k floats", "nodes_values", [0.5] * 100_000)
    yield on_message("helper", "get_attribute_value", "4 ints", onnx.helper.make_attribute("pads", [1, 1, 1, 1]))
    yield same_arguments("helper", "make_tensor_value_info", "rank 4", "x", T.FLOAT, ["N", 3, 224, 224])


def whole_graphs():
    warnings.filterwarnings("ignore", category=DeprecationWarning)
    for label, data in (
        ("small", small_model()),
        ("minilm", real_model("minilm").read_bytes()),
        ("deep", deep_model()),
    ):
        models = {package: package.ModelProto.FromString(data) for package in (onnxsmith, onnx)}
        for name, note, call in (
            (
                "make_graph",
                "",
                lambda make, m: make(m.graph.node, "g", m.graph.input, m.graph.output, m.graph.initializer),
            ),
            ("make_model", "", lambda make, m: make(m.graph, opset_imports=m.opset_import)),
            ("make_model", ", default opset", lambda make, m: make(m.graph)),
            ("printable_graph", "", lambda describe, m: describe(m.graph)),
            ("strip_doc_string", "", lambda strip, m: strip(m)),
        ):
            yield Job(name, label + note, *(partial(call, getattr(p.helper, name), m) for p, m in models.items()))


def jobs():
    for group in conversions, typed_fields, makers, whole_graphs:
        yield from group()
