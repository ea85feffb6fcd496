"""Large weights are copied by the kernel where it can, with the same result as where it cannot."""

import errno
import os

import numpy as np
import pytest

import onnxsmith as onnx
from onnxsmith._files import writing

real_copy = getattr(os, "copy_file_range", None)


def refusing(*_):
    raise OSError(errno.EXDEV, "another file system")


def stopping_early(source, target, count, offset):
    return real_copy(source, target, 12_345, offset) if offset % 4096 == 0 else 0


@pytest.mark.skipif(real_copy is None, reason="the system has no such call")
@pytest.mark.parametrize("copy", [real_copy, refusing, stopping_early])
def test_every_byte_arrives(copy, tmp_path, monkeypatch):
    random, calls, reports = np.random.default_rng(0), [], []
    sizes = {"before": 1500, "large": writing._WORTH_KERNEL_COPY + 7, "after": 1500}
    tensors = [onnx.numpy_helper.from_array(random.integers(0, 256, n, np.uint8), name) for name, n in sizes.items()]
    model = onnx.helper.make_model(onnx.helper.make_graph([], "g", [], [], tensors))
    onnx.save(model, tmp_path / "a.onnx", save_as_external_data=True)

    monkeypatch.setattr(os, "copy_file_range", lambda *arguments: calls.append(arguments) or copy(*arguments))
    with onnx.open_model(tmp_path / "a.onnx") as opened:
        opened.save(tmp_path / "b.onnx", progress=lambda *report: reports.append(report))
    assert calls
    assert reports[-1][0] == reports[-1][1]
    assert [t.raw_data for t in onnx.load(tmp_path / "b.onnx").graph.initializer] == [t.raw_data for t in tensors]
