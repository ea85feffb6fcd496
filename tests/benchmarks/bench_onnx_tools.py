"""`tools`, `model_container` and `to_onnx`."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import onnx.model_container
import onnx.tools.replace_constants
import onnx.tools.update_model_dims

import onnxsmith.tools.replace_constants
import onnxsmith.tools.update_model_dims
from harness import Job
from support import real_model, small_model

SIDES = onnxsmith, onnx


def update_dims(package, data):
    model = package.load_from_string(data)
    sizes = [{value.name: ["n"] for value in values} for values in (model.graph.input, model.graph.output)]
    return partial(package.tools.update_model_dims.update_inputs_outputs_dims, model, *sizes)


def replace_constants(package, data):
    replace = package.tools.replace_constants.replace_initializer_by_constant_of_shape
    return partial(replace, package.load_from_string(data))


def container(package, count, size):
    arrays = {f"#w{number}": np.ones(size, np.float32) for number in range(count)}
    tensors = [package.model_container.make_large_tensor_proto(key, key[1:], 1, (size,)) for key in arrays]
    return package.model_container.make_large_model(package.helper.make_graph([], "g", [], [], tensors), arrays)


def container_jobs(count, size, folder):
    def empty():
        shutil.rmtree(folder)
        folder.mkdir()

    label, path = f"{count} arrays of {size * 4 >> 10} KiB", str(folder / "model.onnx")
    saves = [partial(container(package, count, size).save, path, True) for package in SIDES]
    yield Job("`ModelContainer.save`", label, *saves, reset=empty)
    empty()
    saves[1]()
    loads = [lambda p=package: p.model_container.ModelContainer().load(path) for package in SIDES]
    yield Job("`ModelContainer.load`", label, *loads)


def jobs():
    for label, data in (("small", small_model()), ("minilm", real_model("minilm").read_bytes())):
        yield Job("`update_inputs_outputs_dims`", label, *(update_dims(package, data) for package in SIDES))
        yield Job("`replace_initializer_by_constant_of_shape`", label, *(replace_constants(p, data) for p in SIDES))
        model = onnxsmith.load_from_string(data)
        through_bytes = partial(lambda ours: onnx.load_from_string(ours.SerializeToString()), model)
        yield Job("`to_onnx`", label, partial(onnxsmith.to_onnx, model), through_bytes, peer="bytes")
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "out")).mkdir()
        yield from container_jobs(500, 1 << 10, folder)
        yield from container_jobs(25, 1 << 20, folder)
