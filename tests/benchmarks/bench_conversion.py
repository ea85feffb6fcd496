"""version_converter. Where onnx refuses a conversion, only ours is timed."""

import tempfile
from functools import partial
from pathlib import Path

import onnx
import onnx.version_converter

import onnxsmith
from harness import Job
from support import deep_model, real_model, small_model


def conversions(label, data, targets, wanted=None):
    ours, theirs = (package.ModelProto.FromString(data) for package in (onnxsmith, onnx))
    for target in targets:
        peer = partial(onnx.version_converter.convert_version, theirs, target)
        try:
            peer()
        except RuntimeError:
            peer = None
        call = partial(onnxsmith.version_converter.convert_version, ours, target)
        yield Job(f"convert_version to {target}", label, call, peer, wanted)


def without_weights(name):
    """The model as it is when its weights are in a data file and not loaded, which leaves onnx nothing to copy."""
    with tempfile.TemporaryDirectory() as folder, onnxsmith.open_model(real_model(name)) as model:
        model.save(path := Path(folder, "model.onnx"), save_as_external_data=True)
        return path.read_bytes()


def jobs():
    yield from conversions("small", small_model(), [23, 13])
    for name, lower in ("minilm", 10), ("piper", 13), ("kokoro", 17):
        yield from conversions(name, real_model(name).read_bytes(), [21, lower], 3)
        yield from conversions(f"{name}, data file", without_weights(name), [21])
    yield from conversions("2,000 nodes", deep_model(2000), [23, 11])
    deep = onnxsmith.ModelProto.FromString(deep_model())  # onnx takes minutes on this
    yield Job("convert_version to 11", "50,000 nodes", partial(onnxsmith.version_converter.convert_version, deep, 11))
