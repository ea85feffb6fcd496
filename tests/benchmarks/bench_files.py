"""Loading, saving and opening models, inline and with data files."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

import onnxsmith
from harness import Job
from support import deep_model, real_model, small_model

TARGETS = {
    "minilm": {"load": 2.5, "save": 2.5, "open": 30, "save external": 2, "load external": 1.2},
    "piper": {"load": 2.5, "save": 2.5, "open": 8, "save external": 2, "load external": 1.2},
    "kokoro": {"load": 2.5, "save": 2.5, "open": 30, "save external": 2, "load external": 1.2},
    "deep": {"load": 3, "save": 2},
}
LIBRARIES = (onnxsmith, onnx)
WITH_EVERY_JOB = ("tiny", "piper")


def weights(count, size):
    random = np.random.default_rng(0)
    return [numpy_helper.from_array(random.random(size // 4, np.float32), f"w{i}") for i in range(count)]


def model_bytes(nodes=(), initializers=()):
    return helper.make_model(helper.make_graph(nodes, "g", [], [], initializers)).SerializeToString()


def branching(inner):
    return helper.make_node("If", ["c"], ["y"], then_branch=inner, else_branch=helper.make_graph([], "else", [], []))


def inputs():
    for name in ("minilm", "piper", "kokoro", "john"):
        yield name, real_model(name).read_bytes()
    yield "deep", deep_model()
    yield "tiny", small_model()
    yield "20,000 tensors of 2 KiB", model_bytes(initializers=weights(20_000, 2048))
    yield "2,000 tensors of 2 KiB", model_bytes(initializers=weights(2_000, 2048))
    yield "64 MiB in a subgraph", model_bytes([branching(helper.make_graph([], "then", [], [], weights(64, 1 << 20)))])
    inner = onnx.load_from_string(small_model()).graph
    del inner.initializer[0]
    yield "5,000 subgraphs", model_bytes([branching(inner)] * 2_500)


def open_and_close(path):
    with onnxsmith.open_model(path) as model:
        return model.proto


def open_and_save(path, target):
    with onnxsmith.open_model(path) as model:
        model.proto.producer_name = "edited"
        model.save(target)


def load_and_save(path, target):
    model = onnx.load(path)
    model.producer_name = "edited"
    onnx.save(model, target)


def empty(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()


def inline_jobs(name, data, folder):
    targets = TARGETS.get(name, {})
    path, target = folder / "model.onnx", folder / "out" / "model.onnx"
    path.write_bytes(data)
    reset = partial(empty, target.parent)
    yield Job("load", name, *(partial(library.load, path) for library in LIBRARIES), targets.get("load"))
    yield Job("open_model", name, partial(open_and_close, path), partial(onnx.load, path), targets.get("open"))
    if name in WITH_EVERY_JOB:
        editors = partial(open_and_save, path, target), partial(load_and_save, path, target)
        yield Job("open_model, edit, save", name, *editors, reset=reset)
        yield Job("load_model_from_string", name, *(partial(lib.load_model_from_string, data) for lib in LIBRARIES))
    savers = [partial(library.save, library.load(path), target) for library in LIBRARIES]
    yield Job("save", name, *savers, targets.get("save"), reset=reset)
    if name in WITH_EVERY_JOB:
        yield Job("save over a file", name, *savers)


def external_jobs(name, data, folder):
    targets = TARGETS.get(name, {})
    path, target = folder / "external" / "model.onnx", folder / "out" / "model.onnx"
    models = {}

    def reset():
        # onnx's functions strip or mark the model that they are given.
        empty(target.parent)
        models.update({library: library.load_model_from_string(data) for library in LIBRARIES if library not in models})

    def both(call):
        return [partial(call, library) for library in LIBRARIES]

    def save(library):
        given = models.pop(library) if library is onnx else models[library]
        library.save(given, target, save_as_external_data=True, location="weights.bin")
        return given

    def convert_and_write(library):
        library.convert_model_to_external_data(given := models.pop(library), location="weights.bin")
        return library.write_external_data_tensors(given, str(target.parent))

    def load_in_two_steps(library):
        library.load_external_data_for_model(library.load(path, load_external_data=False), str(path.parent))

    yield Job("save with external data", name, *both(save), targets.get("save external"), reset=reset)
    if name in WITH_EVERY_JOB:
        yield Job("write_external_data_tensors", name, *both(convert_and_write), reset=reset)
    models.clear()
    empty(path.parent)
    onnx.save(onnx.load_from_string(data), path, save_as_external_data=True, location="weights.bin")
    yield Job("load with external data", name, *both(lambda library: library.load(path)), targets.get("load external"))
    yield Job("load without the data", name, *both(lambda library: library.load(path, load_external_data=False)))
    if name in WITH_EVERY_JOB:
        yield Job("load_external_data_for_model", name, *both(load_in_two_steps))


def tensor_jobs(folder):
    path, target = folder / "tensor.pb", folder / "out" / "tensor.pb"
    for name, size in (("1 KiB", 1 << 10), ("16 MiB", 1 << 24)):
        path.write_bytes(weights(1, size)[0].SerializeToString())
        yield Job("load_tensor", name, *(partial(library.load_tensor, path) for library in LIBRARIES))
        savers = [partial(library.save_tensor, library.load_tensor(path), target) for library in LIBRARIES]
        yield Job("save_tensor", name, *savers, reset=partial(empty, target.parent))


def crowded_jobs(folder):
    """onnx does not look at neighbours, so the same save alone in a folder is the peer."""
    model = onnxsmith.load_from_string(model_bytes(initializers=weights(3, 16_000)))
    alone, crowded = folder / "alone", folder / "crowded"

    def save(place, name="model.onnx"):
        onnxsmith.save(model, place / name, save_as_external_data=True)

    for place in (alone, crowded):
        empty(place)
    (crowded / "set.json").write_bytes(b"[" + b'{"location": "here"},' * 4_600_000 + b"{}]")
    with (crowded / "blob").open("wb") as file:
        file.write(b"\x08")
        file.truncate(1 << 30)
    savers = partial(save, crowded), partial(save, alone)
    yield Job("save again with external data", "beside 1.1 GB of other files", *savers, peer="alone")
    for index in range(200):
        save(crowded, f"{index}.onnx")
    yield Job("save again with external data", "beside 200 models", *savers, peer="alone")


def huge_job(folder):
    path, target = folder / "external" / "model.onnx", folder / "out" / "model.onnx"

    def reset():
        empty(target.parent)
        if not path.exists():
            write_huge_model(path)

    def copy():
        for file in path.parent.iterdir():
            shutil.copyfile(file, target.with_name(file.name))

    empty(path.parent)
    return Job("open_model, edit, save", "3 GiB", partial(open_and_save, path, target), copy, peer="copy", reset=reset)


def write_huge_model(path, count=48, size=64 << 20):
    model = onnx.load_from_string(model_bytes())
    block = np.random.default_rng(0).bytes(size)
    with path.with_name("weights.bin").open("wb") as file:
        for index in range(count):
            tensor = model.graph.initializer.add(name=f"w{index}", data_type=2, dims=[size], data_location=1)
            for key, value in (("location", "weights.bin"), ("offset", file.tell()), ("length", size)):
                tensor.external_data.add(key=key, value=str(value))
            file.write(block)
    path.write_bytes(model.SerializeToString())


def jobs():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for name, data in inputs():
            yield from inline_jobs(name, data, folder)
            if name in ("minilm", "piper", "kokoro", "tiny", "2,000 tensors of 2 KiB"):
                yield from external_jobs(name, data, folder)
        yield from tensor_jobs(folder)
        yield from crowded_jobs(folder)
        yield huge_job(folder)
