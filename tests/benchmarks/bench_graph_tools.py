"""compose, utils and inliner."""

import tempfile
from functools import partial
from pathlib import Path

import onnx
import onnx.inliner

import onnxsmith
from harness import Job
from support import deep_model, real_model, small_model
from workloads import functions


def on_model(name, label, data, call, target=None):
    """Time `call(package, model)` with each package's own copy of the model."""
    sides = (partial(call, package, package.ModelProto.FromString(data)) for package in (onnxsmith, onnx))
    return Job(name, label, *sides, target)


def calls(count):
    """A chain of calls to a function that makes two calls of its own."""
    header = '<domain: "local", opset_import: ["" : 21, "local" : 1]>'
    chain = "\n".join(f"v{index + 1} = local.Block <slope = 0.1> (v{index})" for index in range(count))
    return onnx.parser.parse_model(f"""<ir_version: 10, opset_import: ["" : 21, "local" : 1]>
        chain (float[N, 8] v0) => (float[N, 8] v{count}) {{ {chain} }}
        {header} Block <slope> (x) => (y) {{
            a = local.Gate(x)
            b = LeakyRelu <alpha: float = @slope> (a)
            y = local.Gate(b) }}
        {header} Gate (x) => (y) {{ s = Sigmoid(x) y = Mul(x, s) }}""").SerializeToString()


def tools(label, data, folder, target):
    graph = onnx.ModelProto.FromString(data).graph
    ends = [value.name for value in graph.input], [value.name for value in graph.output]
    del graph
    source, output = folder / "source.onnx", folder / "part.onnx"
    source.write_bytes(data)
    extract = (partial(package.utils.extract_model, source, output, *ends) for package in (onnxsmith, onnx))
    yield Job("extract_model", label, *extract, target, reset=partial(output.unlink, missing_ok=True))
    for name, call, wanted in (
        ("Extractor", lambda p, model: p.utils.Extractor(model).extract_model(*ends), target),
        ("merge_models", lambda p, model: p.compose.merge_models(model, model, [], prefix2="b/"), target),
        ("merge_graphs", lambda p, model: p.compose.merge_graphs(model.graph, model.graph, [], prefix2="b/"), target),
        ("check_overlapping_names", lambda p, model: p.compose.check_overlapping_names(model.graph, model.graph), None),
        ("add_prefix", lambda p, model: p.compose.add_prefix(model, "p/"), None),
        ("expand_out_dim", lambda p, model: p.compose.expand_out_dim(model, 0), None),
    ):
        yield on_model(name, label, data, call, wanted)


def inline_functions(package, model):
    return package.inliner.inline_local_functions(model)


def inline_operators(package, model):
    return package.inliner.inline_selected_functions(model, [], exclude=True, inline_schema_functions=True)


def jobs():
    with tempfile.TemporaryDirectory() as folder:
        yield from tools("small", small_model(), Path(folder), None)
        for name in "minilm", "piper", "kokoro":
            yield from tools(name, real_model(name).read_bytes(), Path(folder), 2)
        yield from tools("deep", deep_model(), Path(folder), None)
    for count in 10, 1000, 10_000:
        yield on_model("inline_local_functions", f"{count:,} calls", calls(count), inline_functions)
    yield on_model("inline_local_functions", "1,000 functions", functions(), inline_functions, 0.45)
    yield on_model("inline_selected_functions", "operators of 500 nodes", deep_model(500), inline_operators)
    # onnx takes minutes on these.
    for nodes in 5000, 50_000:
        inline = partial(inline_operators, onnxsmith, onnxsmith.ModelProto.FromString(deep_model(nodes)))
        yield Job("inline_selected_functions", f"operators of {nodes:,} nodes", inline)
