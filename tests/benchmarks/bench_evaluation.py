"""Constructing an evaluator and running it once, against onnx's."""

import numpy as np
import onnx.reference

import onnxsmith.reference
from harness import Job, new_process
from onnxsmith._evaluation import compiling
from onnxsmith_generated.opsets import Opset21
from support import real_model
from support.architectures import ARCHITECTURES, exported, feeds

TARGET = 2


def resnet():
    """The layers of ResNet-50, with random weights and with batch normalisation folded, as exporters write it."""
    rng, g = np.random.default_rng(0), onnxsmith.GraphBuilder("resnet")
    op = Opset21(g)

    def conv(x, filters, size, stride=1):
        shape = (filters, x.shape[1], size, size)
        weights = rng.standard_normal(shape, np.float32) / np.float32(np.sqrt(np.prod(shape[1:])))
        bias = rng.standard_normal(filters, np.float32)
        window = {"kernel_shape": [size] * 2, "strides": [stride] * 2, "pads": [size // 2] * 4}
        return op.Conv(x, g.constant(weights), g.constant(bias), **window)

    x = op.Relu(conv(g.input("image", np.float32, [1, 3, 224, 224]), 64, 7, 2))
    x = op.MaxPool(x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for width, blocks in (64, 3), (128, 4), (256, 6), (512, 3):
        for block in range(blocks):
            stride = 2 if block == 0 and width > 64 else 1
            inner = op.Relu(conv(op.Relu(conv(x, width, 1)), width, 3, stride))
            x = op.Relu(op.Add(conv(inner, 4 * width, 1), x if block else conv(x, 4 * width, 1, stride)))
    classes = g.constant(rng.standard_normal((1000, 2048), np.float32))
    g.output(op.Gemm(op.Flatten(op.GlobalAveragePool(x)), classes, transB=1), "scores")
    return g.build().SerializeToString(), {"image": rng.standard_normal((1, 3, 224, 224), np.float32)}


def minilm(tokens):
    ids = np.random.default_rng(0).integers(1000, 20000, (1, tokens))
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return real_model("minilm").read_bytes(), inputs


def evaluation(label, data, inputs, target=None):
    def side(library):
        model = library.load_from_string(data)
        return lambda: library.reference.ReferenceEvaluator(model).run(None, inputs)

    # Each timed call meets its model for the first time. What is known of the operators alone stays.
    forget = compiling._shared_computations.clear
    return Job("ReferenceEvaluator, run", label, side(onnxsmith), side(onnx), target, reset=forget)


def jobs():
    script = "import numpy; from {0}.reference.ops import load_op; load_op('', 'Neg').eval(numpy.ones(2))"
    yield Job(
        "new process: import, load_op, eval",
        "Neg",
        *(new_process("-c", script.format(name)) for name in ("onnxsmith", "onnx")),
    )
    for name in ARCHITECTURES:
        data = onnxsmith.load(exported(name)).SerializeToString()
        yield evaluation(f"{name}, narrow", data, feeds(name)[0])
    yield evaluation("minilm, 16 tokens", *minilm(16), TARGET)
    yield evaluation("minilm", *minilm(128), TARGET)
    yield evaluation("ResNet-50", *resnet(), TARGET)
