"""version_converter. Where onnx refuses a conversion, only ours is timed."""

from functools import partial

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


def jobs():
    yield from conversions("small", small_model(), [23, 13])
    for name, lower in ("minilm", 10), ("piper", 13), ("kokoro", 17):
        yield from conversions(name, real_model(name).read_bytes(), [21, lower], 3)
    for nodes in 5000, 50_000:
        yield from conversions(f"{nodes:,} nodes", deep_model(nodes), [23, 11])
