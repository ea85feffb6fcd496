"""Each command as a new process, beside the shortest script that does its job with onnx."""

import shutil
import tempfile
from pathlib import Path

import onnx

from harness import Job, new_process
from support import real_model, small_model


def command(*words):
    return new_process("-m", "onnxsmith", *words)


def script(text, *arguments):
    return new_process("-c", f"import sys, onnx; _, *paths = sys.argv; {text}", *arguments)


def model_jobs(name, path, folder):
    output = folder / "out" / "model.onnx"

    def reset():
        shutil.rmtree(output.parent, ignore_errors=True)
        output.parent.mkdir()

    graph = onnx.load(path).graph
    inputs, middle = [value.name for value in graph.input], graph.node[len(graph.node) // 2].output[0]
    load = script("onnx.load(*paths)", path)
    yield Job("`info`", name, command("info", path), load, target=5 if name == "kokoro" else None)
    yield Job("`check`", name, command("check", path), script("onnx.checker.check_model(*paths)", path))
    save = "onnx.save(onnx.load(paths[0]), paths[1], save_as_external_data=True)"
    convert = command("convert", path, output, "--external-data")
    yield Job("`convert --external-data`", name, convert, script(save, path, output), reset=reset)
    compare = script("assert onnx.load(paths[0]) == onnx.load(paths[1])", path, path)
    yield Job("`diff`", name, command("diff", path, path), compare)
    cut = script(f"onnx.utils.extract_model(*paths, {inputs}, {[middle]})", path, output)
    extract = command("extract", path, output, "--inputs", *inputs, "--outputs", middle)
    yield Job("`extract`", name, extract, cut, reset=reset)
    yield Job("`draw`", name, command("draw", path, "-o", folder / "graph.svg"))


def jobs():
    yield Job("`op`", "Conv", command("op", "Conv"), script("print(onnx.defs.get_schema('Conv'))"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "small.onnx").write_bytes(small_model())
        (folder / "program.py").write_text("import onnx; onnx.helper.make_node('Relu', ['x'], ['y'])")
        yield Job("`run`", "one node", command("run", folder / "program.py"), new_process(folder / "program.py"))
        yield from model_jobs("three nodes", folder / "small.onnx", folder)
        for name in ("minilm", "kokoro"):
            yield from model_jobs(name, shutil.copyfile(real_model(name), folder / f"{name}.onnx"), folder)
