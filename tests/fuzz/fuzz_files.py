"""Any file loads or is refused with a documented error, and the wire walker agrees with protobuf about it."""

import io
import random
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["onnxsmith._core", "onnxsmith._files"]):
    import onnxsmith
    from onnxsmith import ExternalDataError, FileFormatError, LimitError, ModelProto
    from onnxsmith._files import contents, loading, open_model, saving_data, skeleton, walker  # noqa: F401 - instrumented

from files.samples import all_tensors, referring
from support.fuzzing import run
from support.random_messages import fill

REFUSALS = (FileFormatError, ExternalDataError, LimitError)
WRONG_TYPE = object()
FOLDER = Path(tempfile.mkdtemp())
PATH = FOLDER / "model.onnx"


def read_and_save(proto):
    onnxsmith.save(proto, stream := io.BytesIO())
    return stream.getvalue()


def by_open_model():
    with onnxsmith.open_model(PATH) as model:
        return read_and_save(model.proto)


def outcome(action):
    try:
        return action()
    except REFUSALS as error:
        return WRONG_TYPE if "whose `type` is not" in str(error) else None


def test_one_input(data):
    PATH.write_bytes(data)
    whole = outcome(lambda: onnxsmith.load_model_from_string(data))
    streamed = outcome(lambda: onnxsmith.load(PATH, load_external_data=False))
    assert (whole is None) == (streamed is None)
    saved = [outcome(lambda: read_and_save(onnxsmith.load(PATH))), outcome(by_open_model)]
    if whole is not None:
        for message in (whole, streamed):
            onnxsmith.forget_origins(message)
        expected = whole.SerializeToString()
        assert streamed.SerializeToString() == expected
        if not any(tensor.data_location for tensor in all_tensors(whole)):
            assert saved[0] == expected
            # A tensor in an attribute of another type is refused rather than saved without its data.
            assert saved[1] in (expected, WRONG_TYPE)


if __name__ == "__main__":
    # Sizes are scaled down, so that short inputs take the paths that are meant for large files.
    skeleton.LARGE, walker.LARGE, walker._PEEK, walker._WINDOW = 16, 16, 24, 96
    loading._STREAM_FROM, loading._BATCH, contents._WORTH_SPLITTING = 0, 64, 8
    (FOLDER / "w.bin").write_bytes(bytes(1 << 15))
    rng = random.Random(0)
    seeds = [fill(rng, ModelProto(), 5) for _ in range(80)] + [referring("w.bin", offset=0, length=16, checksum="")]
    for seed in seeds[:40]:
        seed.graph.initializer.add(dims=[5], data_type=1, raw_data=bytes(20))
        seed.graph.initializer.add(dims=[5], data_type=1, float_data=range(5))
    run(test_one_input, [seed.SerializeToString() for seed in seeds])
