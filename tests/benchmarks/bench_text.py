"""The text formats, the parser and the printer."""

import warnings
from functools import partial

import numpy as np
import onnx

import onnxsmith
from harness import Job
from onnxsmith import parser, printer
from support import deep_model, real_model, small_model

# Write, then read.
GRAPH_TARGETS = {"json": (2, 2), "textproto": (3, 3), "onnxtxt": (0.6, 0.6)}
WEIGHTS_TARGETS = {"json": (1, 1), "textproto": (2, 10), "onnxtxt": (0.5, 0.5)}


def graph_of(name):
    model = onnx.load(real_model(name))
    for tensor in model.graph.initializer:
        tensor.ClearField("raw_data")
    return model.SerializeToString()


def weights_of(name, megabytes):
    """A model of the first initializers of a real one that fit in a size."""
    kept, room = [], megabytes * 2**20
    for tensor in onnx.load(real_model(name)).graph.initializer:
        if (size := len(tensor.raw_data)) <= room:
            kept.append(tensor)
            room -= size
    return model_of(kept)


def model_of(tensors):
    return onnx.helper.make_model(onnx.helper.make_graph([], "weights", [], [], tensors)).SerializeToString()


def random_weights(dtype):
    values = np.random.default_rng(0).normal(0, 30, 500_000).astype(dtype)
    return model_of([onnx.numpy_helper.from_array(values, "w")])


def serializer_jobs(label, wire, targets):
    """Each side reads the text that it wrote."""
    for form in GRAPH_TARGETS:
        sides = [(library.serialization.registry.get(form), library.ModelProto) for library in (onnxsmith, onnx)]
        writes = [partial(serializer.serialize_proto, kind.FromString(wire)) for serializer, kind in sides]
        reads = [partial(read, *side, write()) for side, write in zip(sides, writes, strict=True)]
        write_target, read_target = targets.get(form, (None, None))
        yield Job(f"write {form}", label, *writes, target=write_target)
        yield Job(f"read {form}", label, *reads, target=read_target)


def read(serializer, kind, text):
    return serializer.deserialize_proto(text, kind())


def snippet_jobs():
    node = "y = Conv <pads = [1, 1, 1, 1], group = 2> (x, w)"
    graph = f"g (float[N, 4, 8, 8] x, float[4, 2, 3, 3] w) => (float[N, 4, 8, 8] y) {{ {node} }}"
    header = '<domain: "local", opset_import: ["": 21]>'
    texts = {
        "node": node,
        "graph": graph,
        "function": f"{header} f (x, w) => (y) {{ {node} }}",
        "model": header + graph,
    }
    for kind, text in texts.items():
        name = f"parse_{kind}"
        yield Job(name, "one node", *(partial(getattr(module, name), text) for module in (parser, onnx.parser)))
    models = parser.parse_model(texts["model"]), onnx.parser.parse_model(texts["model"])
    yield Job("to_text", "one node", partial(printer.to_text, models[0]), partial(onnx.printer.to_text, models[1]))


def jobs():
    warnings.filterwarnings("ignore", ".*experimental")
    yield from serializer_jobs("piper's graph", graph_of("piper"), GRAPH_TARGETS)
    yield from serializer_jobs("4 MiB of minilm's weights", weights_of("minilm", 4), WEIGHTS_TARGETS)
    yield from serializer_jobs("kokoro's graph", graph_of("kokoro"), {})
    yield from serializer_jobs("float16 weights", random_weights(np.float16), {})
    yield from serializer_jobs("float64 weights", random_weights(np.float64), {})
    yield from serializer_jobs("deep", deep_model(), {})
    yield from serializer_jobs("small", small_model(), {})
    yield from snippet_jobs()
