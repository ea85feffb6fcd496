import os
import pickle
import warnings
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".pytest_cache" / "models"

REAL_MODELS = {
    "minilm": ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
    "piper": ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
    "john": ("rhasspy/piper-voices", "en/en_US/john/medium/en_US-john-medium.onnx"),
    "kokoro": ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model.onnx"),
}


@cache
def real_model(name):
    """The path of a public model in the Hugging Face cache, downloaded on first use."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    return Path(try_to_load_from_cache(*REAL_MODELS[name]) or hf_hub_download(*REAL_MODELS[name]))


def cached_file(name, write):
    """A file that `write(path)` makes once, and that later runs reuse."""
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{os.getpid()}-{name}")
        write(partial)
        partial.replace(path)
    return path


@cache
def operator_cases():
    """onnx's operator test cases: `.name`, `.model` (onnx's message), `.data_sets`, `.rtol` and `.atol`."""
    import onnx

    def collect(path):
        from onnx.backend.test.case.node import collect_testcases

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            path.write_bytes(pickle.dumps(collect_testcases(None)))

    return pickle.loads(cached_file(f"operator-cases-{onnx.__version__}.pickle", collect).read_bytes())


@cache
def deep_model(nodes=50_000):
    """The bytes of a valid chain of named nodes with residual edges, some attributes and no weights."""
    import onnx
    from onnx import helper

    steps = [
        ("MatMul", 2, {}),
        ("Relu", 1, {}),
        ("Add", 2, {}),
        ("Transpose", 1, {"perm": [0, 2, 1]}),
        ("LeakyRelu", 1, {"alpha": 0.1}),
        ("Mul", 2, {}),
        ("Softmax", 1, {"axis": -1}),
    ]
    chain = []
    for index in range(nodes):
        op_type, arity, attributes = steps[index % len(steps)]
        inputs = [f"v{index}", f"v{max(index - 2, 0)}"][:arity]
        chain.append(helper.make_node(op_type, inputs, [f"v{index + 1}"], name=f"n{index}", **attributes))
    first, last = (helper.make_tensor_value_info(f"v{i}", onnx.TensorProto.FLOAT, ["N", 8, 8]) for i in (0, nodes))
    graph = helper.make_graph(chain, "deep", [first], [last])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10).SerializeToString()


@cache
def small_model():
    """The bytes of y = Relu(x @ w + b)."""
    import numpy as np
    import onnx

    model = onnx.parser.parse_model(
        """<ir_version: 10, opset_import: ["" : 21]>
        dense (float[N, 64] x) => (float[N, 64] y) {
            [project] product = MatMul(x, w)
            [shift] sum = Add(product, b)
            [activate] y = Relu(sum)
        }"""
    )
    random = np.random.default_rng(0)
    for name, shape in (("w", (64, 64)), ("b", (64,))):
        model.graph.initializer.append(onnx.numpy_helper.from_array(random.random(shape, np.float32), name))
    return model.SerializeToString()
