"""Models of many builds, and the calls that apply to any model."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import onnx

from harness import new_process
from support import architectures, deep_model, real_model
from support.models import cached_file

HEADER = '<ir_version: 10, opset_import: ["" : 21, "local" : 1]>'


def _chain(count, step, extra_inputs="", functions=""):
    nodes = "\n".join(step.format(i=i, j=i + 1) for i in range(count))
    graph = f"g (float[N, 16] v0{extra_inputs}) => (float[N, 16] v{count}) {{ {nodes} }}"
    return onnx.parser.parse_model(f"{HEADER} {graph} {functions}")


def small_tensors(count=5000):
    model, random = _chain(count, "v{j} = Add(v{i}, w{i})"), np.random.default_rng(0)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(random.random(16, np.float32), f"w{i}") for i in range(count)
    )
    return model.SerializeToString()


def subgraphs(count=1000):
    branches = (
        f"{side}_branch = {side}{{i}} () => (float[N, 16] {side}{{i}}) {{{{ t = {op}(v{{i}}) {side}{{i}} = Neg(t) }}}}"
        for side, op in (("then", "Relu"), ("else", "Abs"))
    )
    return _chain(count, f"v{{j}} = If<{', '.join(branches)}>(c)", ", bool c").SerializeToString()


def functions(count=1000):
    body = '<domain: "local", opset_import: ["" : 21]> F{i} (x) => (y) {{ t = Elu<alpha = {i}.5>(x)\n y = Mul(t, x) }}'
    definitions = "\n".join(body.format(i=i) for i in range(count))
    return _chain(count, "v{j} = local.F{i}(v{i})", functions=definitions).SerializeToString()


def exported(name):
    script = Path(__file__).with_name("torch_exports.py")
    return cached_file(f"{name}.onnx", lambda path: new_process(script, name, path)()).read_bytes()


MODELS = {
    "ten nodes": lambda: deep_model(10),
    "minilm": lambda: real_model("minilm").read_bytes(),
    "john": lambda: real_model("john").read_bytes(),
    "decoder": lambda: exported("decoder"),
    "cnn": lambda: exported("cnn"),
    "5,000 tensors": small_tensors,
    "2,000 subgraphs": subgraphs,
    "1,000 functions": functions,
}


def with_data_files():
    """The label and path of each real model, saved with its weights in a data file. A path lasts until the next."""
    for name in ("minilm", "piper", "kokoro", "decoder"):
        source = architectures.exported("llama_32_layers") if name == "decoder" else real_model(name)
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/model.onnx"
            onnx.save(onnx.load(source), path, save_as_external_data=True, location="weights.bin")
            yield f"{name}, data file", path


def side_by_side(data, copies):
    """A model that holds `copies` renamed copies of another."""
    model = onnx.load_model_from_string(data)
    result = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
    for index in range(copies):
        copy = onnx.compose.add_prefix(model, f"c{index}_")
        result.graph.MergeFrom(copy.graph)
        result.functions.extend(copy.functions)
    return result.SerializeToString()


def calls(package, data, folder):
    """Each job, by name, as a callable that uses `package`."""
    model = package.load_model_from_string(data)
    path, counter = folder / "model.onnx", itertools.count()
    path.write_bytes(data)
    inputs, outputs = ([value.name for value in values] for values in (model.graph.input, model.graph.output))
    inferred = package.shape_inference.infer_shapes(model)
    return {
        "load": lambda: package.load(path),
        "save": lambda: package.save(model, folder / f"saved{next(counter)}.onnx"),
        "check_model": lambda: package.checker.check_model(model),
        "check_model, full": lambda: package.checker.check_model(model, full_check=True),
        "infer_shapes": lambda: package.shape_inference.infer_shapes(model),
        "infer_shapes, data_prop": lambda: package.shape_inference.infer_shapes(model, data_prop=True),
        "to_array, all weights": lambda: list(map(package.numpy_helper.to_array, model.graph.initializer)),
        "inline_local_functions": lambda: package.inliner.inline_local_functions(model),
        "add_prefix": lambda: package.compose.add_prefix(model, "p_"),
        "Extractor": lambda: package.utils.Extractor(inferred).extract_model(inputs, outputs),
    }


def remove_saved(folder):
    for path in folder.glob("saved*"):
        path.unlink()
