"""How time and memory grow when a model is ten times its size."""

import tempfile
from functools import partial
from pathlib import Path

import onnxsmith
from harness import measure_briefly
from workloads import MODELS, calls, remove_saved, side_by_side

COLUMNS = ("job", *MODELS)
TEXT_FORMATS = ("json", "textproto", "onnxtxt")


def text_calls(data):
    """On the graph alone: weights in text are timed with the formats."""
    model = onnxsmith.load_model_from_string(data)
    for tensor in model.graph.initializer:
        tensor.raw_data = tensor.raw_data[:64]
        tensor.dims[:] = [len(tensor.raw_data) // onnxsmith.helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize]
    for name in TEXT_FORMATS:
        serializer = onnxsmith.serialization.registry.get(name)
        yield f"write {name}", partial(serializer.serialize_proto, model)
        yield f"read {name}", partial(onnxsmith.load_model_from_string, serializer.serialize_proto(model), name)


def measurements(data):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        jobs = calls(onnxsmith, data, folder) | dict(text_calls(data))
        jobs["open_model"] = lambda: onnxsmith.open_model(folder / "model.onnx").close()
        return {name: measure_briefly(call, partial(remove_saved, folder)) for name, call in jobs.items()}


def growth(small, large):
    """Memory is left out where the smaller run needs too little of it to measure."""
    memory = f" / {large.peak_bytes / small.peak_bytes:.0f}" if (small.peak_bytes or 0) > 2**21 else ""
    return f"{large.seconds / small.seconds:.0f}{memory}"


def rows():
    columns = []
    for build in MODELS.values():
        small, large = (measurements(side_by_side(build(), copies)) for copies in (1, 10))
        columns.append({name: growth(small[name], large[name]) for name in small})
    return ([name, *(column[name] for column in columns)] for name in columns[0])
