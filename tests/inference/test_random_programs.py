"""Random graphs that mix data with computed shapes, against onnxruntime at sizes that include 0 and 1."""

import random

import numpy as np
import pytest

from inference.shapes import assert_true_of
from onnxsmith import TensorProto, helper, numpy_helper, shape_inference
from onnxsmith._inference.engine import Inference
from support.runtime import value_session

FAR = [2**63 - 1, -(2**63), -(2**63) + 1]


class Program:
    """Each step adds a few nodes, and is written to run for most sizes of the inputs."""

    def __init__(self, rng):
        self.rng, self.nodes, self.initializers = rng, [], []
        self.ranks = {"x": 2, "y": 2, "z": 3}

    def emit(self, op_type, *inputs, count=1, **attributes):
        outputs = [f"v{len(self.nodes)}_{index}" for index in range(count)]
        self.nodes.append(helper.make_node(op_type, list(map(self.name, inputs)), outputs, **attributes))
        return outputs[0] if count == 1 else outputs

    def name(self, value):
        if not isinstance(value, str):
            self.initializers.append(numpy_helper.from_array(np.array(value, np.int64), f"c{len(self.initializers)}"))
            return self.initializers[-1].name
        return value

    def number(self, depth=2):
        """A vector of one integer."""
        rng = self.rng
        if depth == 0 or rng.random() < 0.3:
            if rng.random() < 0.3:
                return self.name([rng.randint(-4, 5)])
            data, rank = rng.choice(list(self.ranks.items()))
            return self.emit("Gather", self.emit("Shape", data), [rng.randrange(-rank, rank)])
        op_type = rng.choice(["Add", "Sub", "Mul", "Min", "Max", "Div", "Mod", "Neg", "Abs", "Where", "Cast", "Scale"])
        first = self.number(depth - 1)
        if op_type in ("Neg", "Abs"):
            return self.emit(op_type, first)
        if op_type == "Scale":
            return self.scaled(first)
        if op_type == "Cast":
            narrow = rng.choice([TensorProto.INT32, TensorProto.FLOAT, TensorProto.BOOL, TensorProto.UINT8])
            return self.emit("Cast", self.emit("Cast", first, to=narrow), to=TensorProto.INT64)
        if op_type == "Where":
            test = rng.choice(["Equal", "Less", "Greater", "LessOrEqual", "GreaterOrEqual"])
            return self.emit("Where", self.emit(test, first, self.number(0)), first, self.number(0))
        if op_type in ("Div", "Mod"):
            fmod = {"fmod": rng.randint(0, 1)} if op_type == "Mod" else {}
            return self.emit(op_type, first, [rng.choice([2, 3, -2])], **fmod)
        return self.emit(op_type, first, self.number(depth - 1))

    def scaled(self, number):
        """A number that goes through floats and back."""
        value = self.emit("Cast", number, to=TensorProto.FLOAT)
        for _ in range(self.rng.randint(1, 2)):
            factor = self.emit(
                "Constant", value_float=self.rng.choice([0.5, 1.5, 2.0, 3.0, 4.0, 7.0, 0.1, -2.0, -0.75])
            )
            value = self.emit(self.rng.choice(["Div", "Div", "Mul", "Add", "Sub"]), value, factor)
        value = self.emit(self.rng.choice(["Ceil", "Floor", "Round", "Identity"]), value)
        return self.emit("Cast", value, to=TensorProto.INT64)

    def bound(self):
        return self.rng.choice(
            [lambda: self.number(1), lambda: [self.rng.randint(-5, 5)], lambda: [self.rng.choice(FAR)]]
        )()

    def size(self):
        return self.emit("Min", self.emit("Abs", self.number()), [4])

    def step(self):
        data, rank = self.rng.choice(list(self.ranks.items()))
        kind = self.rng.choice(STEPS)
        result, rank = kind(self, data, rank, self.rng.randrange(-rank, rank))
        if 0 < rank < 5:
            self.ranks[result] = rank

    def slice(self, data, rank, axis):
        step = self.rng.choice([1, 1, 2, 3, -1, -2])
        end = self.bound()
        # Here onnxruntime departs from the specification, and inference leaves the size open.
        end = [-1] if step < 0 and end == FAR[:1] else end
        return self.emit("Slice", data, self.bound(), end, [axis], [step]), rank

    def concat(self, data, rank, axis):
        return self.emit("Concat", data, self.slice(data, rank, axis)[0], axis=axis), rank

    def split(self, data, rank, axis):
        if self.rng.random() < 0.5:
            grown = self.emit("Concat", data, data, data, data, axis=axis)
            return self.rng.choice(self.emit("Split", grown, count=3, axis=axis, num_outputs=3)), rank
        size = self.emit("Gather", self.emit("Shape", data), [axis])
        first = self.emit("Div", size, [3])
        lengths = self.emit("Concat", first, self.emit("Sub", size, first), axis=0)
        return self.rng.choice(self.emit("Split", data, lengths, count=2, axis=axis)), rank

    def reshape(self, data, rank, axis):
        kept = self.emit("Shape", data, end=axis)
        return self.emit("Reshape", data, self.emit("Concat", kept, [-1], axis=0)), axis % rank + 1

    def reverse_shape(self, data, rank, axis):
        shape = self.emit("Slice", self.emit("Shape", data), [-1], FAR[1:2], [0], [-1])
        return self.emit("Reshape", data, shape, allowzero=1), rank

    def flatten(self, data, rank, axis):
        return self.emit("Flatten", data, axis=axis), 2

    def transpose(self, data, rank, axis):
        return self.emit("Transpose", data, perm=self.rng.sample(range(rank), rank)), rank

    def expand(self, data, rank, axis):
        ones = self.emit("Concat", self.size(), [1] * rank, axis=0)
        return self.emit("Expand", self.emit("Unsqueeze", data, [0]), ones), rank + 1

    def tile(self, data, rank, axis):
        return self.emit("Tile", data, self.emit("Concat", [1] * (rank - 1), self.size(), axis=0)), rank

    def reduce(self, data, rank, axis):
        summed = self.emit("ReduceSum", data, [axis])
        return (summed, rank) if self.rng.random() < 0.5 else (self.emit("Squeeze", summed, [axis]), rank - 1)

    def broadcast(self, data, rank, axis):
        other, other_rank = self.rng.choice(list(self.ranks.items()))
        return self.emit("Add", data, other), max(rank, other_rank)

    def convolve(self, data, rank, axis):
        line = self.emit("ConstantOfShape", self.emit("Concat", [1, 1], self.emit("Abs", self.number(1)), axis=0))
        kernel = self.emit("ConstantOfShape", [1, 1, self.rng.randint(1, 3)])
        return self.emit("Conv", line, kernel, strides=[self.rng.randint(1, 2)], pads=[self.rng.randint(0, 1), 0]), 3

    def add_positions(self, data, rank, axis):
        length = self.emit("Gather", self.emit("Shape", data), [-1])
        table = self.emit("ConstantOfShape", [self.rng.choice([1, 2, 3, 6])])
        return self.emit("Add", data, self.emit("Slice", table, [0], length)), rank

    def count(self, data, rank, axis):
        start, limit = (self.emit("Squeeze", self.number(1)) for _ in range(2))
        numbers = self.emit("Range", start, limit, self.rng.choice([1, 2, -1, -3]))
        return self.emit("Cast", numbers, to=TensorProto.FLOAT), 1

    def fill(self, data, rank, axis):
        table = self.emit("Reshape", self.emit("Concat", *(self.size() for _ in range(4)), axis=0), [2, 2])
        table = self.emit("Concat", self.emit("Transpose", table), self.emit("Tile", table, [1, 1]), axis=1)
        row = self.emit("Gather", self.rng.choice(self.emit("Split", table, [1, 3], count=2, axis=1)), -1, axis=1)
        total = self.emit(self.rng.choice(["ReduceSum", "ReduceProd", "ReduceMax"]), row)
        return self.emit("ConstantOfShape", self.emit("Concat", row, total, axis=0)), 3

    def model(self):
        shapes = {"x": ["N", "M"], "y": ["M", 1], "z": [2, "N", "K"]}
        inputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in shapes.items()]
        graph = helper.make_graph(self.nodes, "random", inputs, [], self.initializers)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)


STEPS = [Program.slice] * 3 + [
    *(Program.concat, Program.split, Program.reshape, Program.reverse_shape, Program.flatten, Program.transpose),
    *(Program.expand, Program.tile, Program.reduce, Program.broadcast, Program.count, Program.fill),
    *(Program.convolve, Program.add_positions),
]


def check_program(seed):
    """How many runs were compared."""
    rng = random.Random(seed)
    program = Program(rng)
    for _ in range(3):
        program.step()
    model = program.model()
    try:
        run = value_session(model)
    except Exception:  # onnxruntime's errors have no common base
        return 0
    runs = 0
    for _ in range(8):
        sizes = {name: rng.choice([0, 1, 1, 2, 3, 6]) for name in "NMK"}
        n, m, k = sizes.values()
        feeds = {"x": np.ones((n, m), "f"), "y": np.ones((m, 1), "f"), "z": np.ones((2, n, k), "f")}
        try:
            arrays = run(feeds) | feeds
        except Exception:
            continue
        runs += 1
        assert_true_of(shape_inference.infer_shapes(model, True, True).graph, arrays)
        assert_contents_hold(model, arrays, sizes)
        if runs == 1:
            assert_exact_when_static(model, arrays)
    return runs


def assert_contents_hold(model, arrays, sizes):
    inference = Inference({"": 21})
    inference.run_graph(model.graph)
    for name, number in inference.annotations[0].values.items():
        contents = inference.table.types[number].contents if name in arrays else None
        for element, actual in zip(contents, arrays[name].flat, strict=True) if contents else ():
            if element is not None and "?" not in str(element):
                value = eval(str(element), {}, sizes)
                assert (np.float32(value) if actual.dtype == np.float32 else value) == actual, (name, element, sizes)


def assert_exact_when_static(model, arrays):
    static = shape_inference.infer_shapes(model)
    del static.graph.value_info[:]
    for info in static.graph.input:
        info.CopyFrom(helper.make_tensor_value_info(info.name, TensorProto.FLOAT, arrays[info.name].shape))
    graph = shape_inference.infer_shapes(static, True, True, True).graph
    assert_true_of(graph, arrays)
    # Casts that wrap round, and -1 in the shape of an empty tensor, are left open.
    if all(array.size for array in arrays.values()) and not any(array.dtype == np.uint8 for array in arrays.values()):
        assert all(info.type.tensor_type.HasField("shape") for info in graph.value_info)
        assert "unk__" not in str(graph)


@pytest.mark.parametrize("seeds", [range(120), pytest.param(range(120, 3000), marks=pytest.mark.heavy)])
def test_no_dimension_or_element_is_false(seeds):
    assert sum(map(check_program, seeds)) > 5 * len(seeds)
