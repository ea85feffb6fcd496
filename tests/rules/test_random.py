"""The rules that compute, on seeded random nodes, against onnxruntime."""

import random
import string

import numpy as np
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

from rules.nodes import assert_as_onnxruntime, floats, one_node, typed

ROUNDS = 60
MAKERS = []


def maker(**strictness):
    """Registers a function that makes a random node. By default every dimension must be known."""

    def register(function):
        MAKERS.append(pytest.param(function, strictness, id=function.__name__))
        return function

    return register


def numbers(rng, count, least, most):
    return [rng.randint(least, most) for _ in range(count)]


def window(rng, kernel, *, dilated=True):
    """Attributes that slide `kernel`, each at times left to its default."""
    count = len(kernel)
    attributes = {"strides": numbers(rng, count, 1, 4)}
    if rng.random() < 0.6:
        attributes["pads"] = [rng.randrange(size) for size in kernel * 2]
    else:
        attributes["auto_pad"] = rng.choice(["VALID", "SAME_UPPER", "SAME_LOWER"])
    # With SAME padding onnxruntime refuses dilations or overlooks them; a sample has what the specification says.
    if dilated and not attributes.get("auto_pad", "").startswith("SAME"):
        attributes["dilations"] = numbers(rng, count, 1, 3)
    return {name: value for name, value in attributes.items() if rng.random() < 0.8}


@maker()
def conv(rng):
    count, group = rng.randint(1, 3), rng.randint(1, 3)
    kernel, depth = numbers(rng, count, 1, 3), rng.randint(1, 2)
    image = [rng.randint(1, 2), depth * group, *numbers(rng, count, 2, 14)]
    filters = [group * rng.randint(1, 2), depth, *kernel]
    op_type, dtype = rng.choice([("Conv", "float"), ("ConvInteger", "uint8")])
    return one_node(op_type, [typed(image, dtype), typed(filters, dtype)], {**window(rng, kernel), "group": group})


@maker()
def conv_transpose(rng):
    count, group = rng.randint(1, 3), rng.randint(1, 2)
    kernel = numbers(rng, count, 1, 4)
    attributes = {**window(rng, kernel), "group": group}
    if rng.random() < 0.5:
        attributes["output_padding"] = [rng.randrange(stride) for stride in attributes.get("strides", [1] * count)]
    if rng.random() < 0.2:
        attributes["output_shape"] = numbers(rng, count, 1, 4)
    image = [2, 2 * group, *numbers(rng, count, 1, 6)]
    return one_node("ConvTranspose", [typed(image), typed([2 * group, 3, *kernel])], attributes)


@maker()
def pool(rng, opset=22):
    op_type = rng.choice(["MaxPool", "AveragePool", "LpPool"])
    kernel = numbers(rng, rng.randint(1, 3), 1, 4)
    attributes = {**window(rng, kernel), "kernel_shape": kernel, "ceil_mode": rng.randint(0, 1)}
    image = typed([2, 3, *numbers(rng, len(kernel), 10, 17)])
    return one_node(op_type, [image], attributes, opset=opset, outputs=2 if op_type == "MaxPool" else 1)


@maker(exact=False)
def older_pool(rng):
    return pool(rng, opset=19)


@maker()
def unpool(rng):
    kernel = numbers(rng, 2, 2, 4)
    attributes = {"kernel_shape": kernel, "strides": numbers(rng, 2, 1, 3), "pads": numbers(rng, 4, 0, 1)}
    shape = [1, 2, *numbers(rng, 2, 2, 5)]
    return one_node("MaxUnpool", [typed(shape), typed(shape, "int64")], attributes)


@maker()
def columns_to_image(rng):
    sizes, block, strides = numbers(rng, 2, 5, 9), numbers(rng, 2, 1, 3), numbers(rng, 2, 1, 3)
    blocks = np.prod(
        [len(range(0, size + 2 - k + 1, step)) for size, k, step in zip(sizes, block, strides, strict=True)]
    )
    columns = typed([2, 3 * np.prod(block), blocks])
    return one_node("Col2Im", [columns, sizes, block], {"strides": strides, "pads": [1] * 4})


@maker()
def resize_by_scales(rng, choices=(0.25, 0.5, 1, 1.5, 2, 3, 1 / 3, 1 / 7)):
    scales = floats(*rng.choices(choices, k=2))
    sizes = [rng.choice([10, 21, 30, 75, rng.randint(25, 90)]) for _ in range(2)]
    if rng.random() < 0.5:
        return one_node("Resize", [typed([1, *sizes]), None, scales], {"axes": rng.sample([1, -1], 2)})
    return one_node("Resize", [typed(sizes), scales], opset=10)


@maker(exact=False)
def resize_by_inexact_scales(rng):
    return resize_by_scales(rng, [0.6, 0.7, 1.1, 2 / 3, 1 / 25, rng.uniform(0.2, 3)])


@maker(exact_when_named=False)
def resize_to_sizes(rng):
    attributes = {"keep_aspect_ratio_policy": rng.choice(["stretch", "not_larger", "not_smaller"])}
    attributes["axes"] = rng.sample(range(3), rng.randint(1, 3))
    sizes = numbers(rng, len(attributes["axes"]), 3, 20)
    return one_node("Resize", [typed(numbers(rng, 3, 3, 12)), None, None, sizes], attributes)


@maker()
def pad(rng):
    rank = rng.randint(1, 4)
    axes = [axis - rank * rng.randint(0, 1) for axis in rng.sample(range(rank), rng.randint(1, rank))]
    data = typed(numbers(rng, rank, 4, 6))
    if rng.random() < 0.5:
        return one_node("Pad", [data, numbers(rng, 2 * len(axes), -2, 3), None, axes])
    return one_node("Pad", [data], {"pads": numbers(rng, 2 * rank, -2, 3)}, opset=10)


@maker()
def matmul(rng):
    batch, depth = numbers(rng, 3, 0, 3), rng.randint(1, 4)

    def operand(matrix):
        stack = [rng.choice([size, 1]) for size in batch[rng.randint(0, 3) :]]
        return typed([depth] if rng.random() < 0.2 else [*stack, *matrix])

    return one_node("MatMul", [operand([2, depth]), operand([depth, 5])])


@maker()
def einsum(rng):
    sizes = {letter: rng.randint(2, 4) for letter in rng.sample(string.ascii_lowercase, 5)}
    batch = numbers(rng, rng.randint(0, 2), 2, 3)
    terms = [rng.choices(list(sizes), k=rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
    used = sorted({letter for term in terms for letter in term})
    result = rng.sample(used, rng.randint(0, len(used)))
    for term in [*terms, result] if batch else ():
        term.insert(rng.randint(0, len(term)), "...")

    def axes(label):
        return [rng.choice([size, 1]) for size in batch] if label == "..." else [sizes[label]]

    inputs = [typed([size for label in term for size in axes(label)]) for term in terms]
    equation = ",".join(map("".join, terms)) + rng.choice(["", " -> " + "".join(result)])
    return one_node("Einsum", inputs, {"equation": equation})


@maker()
def fourier(rng):
    onesided, inverse, rank = rng.randint(0, 1), rng.randint(0, 1), rng.randint(2, 3)
    signal = typed([*numbers(rng, rank, 2, 9), 1 + inverse if onesided else rng.randint(1, 2)])
    length, axis = rng.choice([None, rng.randint(2, 12)]), rng.choice([1, -2, rank - 1])
    attributes = {"onesided": onesided, "inverse": inverse}
    if rng.random() < 0.5:
        return one_node("DFT", [signal, length], {**attributes, "axis": axis}, opset=17)
    return one_node("DFT", [signal, length, rng.choice([None, axis])], attributes)


@maker()
def short_time_fourier(rng):
    frame = rng.randint(2, 9)
    framing = rng.choice([[typed([frame])], [None, frame], [typed([frame]), frame]])
    signal = typed([2, rng.randint(9, 40), *rng.choice([[], [1]])])
    return one_node("STFT", [signal, rng.randint(1, 6), *framing], {"onesided": rng.randint(0, 1)})


@maker(exact_when_named=False)
def gather_slices(rng):
    data = numbers(rng, rng.randint(1, 4), 1, 4)
    shared = rng.randrange(len(data))
    indices = [*data[:shared], *numbers(rng, rng.randint(0, 2), 1, 3), rng.randint(1, len(data) - shared)]
    return one_node("GatherND", [typed(data), np.zeros(indices, np.int64)], {"batch_dims": shared})


@maker()
def recurrent(rng):
    op_type, gates, outputs = rng.choice([("RNN", 1, 2), ("GRU", 3, 2), ("LSTM", 4, 3)])
    direction, count = rng.choice([("forward", 1), ("reverse", 1), ("bidirectional", 2)])
    steps, batch, features, hidden = numbers(rng, 4, 1, 5)
    inputs = [[steps, batch, features], [count, gates * hidden, features], [count, gates * hidden, hidden]]
    return one_node(op_type, list(map(typed, inputs)), {"direction": direction, "hidden_size": hidden}, outputs=outputs)


@maker()
def attention(rng):
    batch, queries, keys, past, shared, size, value_size = numbers(rng, 7, 1, 4)
    heads = shared * rng.randint(1, 3)
    shapes = [(heads, queries, size), (shared, keys, size), (shared, keys, value_size)]
    merged = rng.random() < 0.5
    inputs = [typed([batch, tokens, n * width] if merged else [batch, n, tokens, width]) for n, tokens, width in shapes]
    caches = [typed([batch, shared, past, width]) for width in (size, value_size)]
    attributes = {"q_num_heads": heads, "kv_num_heads": shared} if merged else {}
    return one_node("Attention", [*inputs, typed([queries, past + keys]), *caches], attributes, outputs=4)


@pytest.mark.parametrize(("make", "strictness"), MAKERS)
def test_shapes_are_those_that_onnxruntime_computes(make, strictness):
    rng = random.Random(make.__name__)
    compared = 0
    for _ in range(ROUNDS):
        model = make(rng)
        try:
            assert_as_onnxruntime(model, **strictness)
            compared += 1
        except (Fail, InvalidArgument, RuntimeException):
            continue
    assert compared > ROUNDS / 2
