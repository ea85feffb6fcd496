"""Whatever a builder accepts, the checker accepts, and the rest is a BuildError."""

import contextlib
import inspect
import random

import numpy as np
import pytest

from onnxsmith import BuildError, GraphBuilder, checker, defs, helper
from onnxsmith_generated import opsets

DTYPES = [*[np.float32] * 6, *[np.int64] * 3, np.int32, np.uint8, np.int8, bool, np.float16, object]
LITERALS = [1, 0.5, [1], [2, -1], [0, 1], True, []]


def random_attribute(attribute, chance, values):
    make = {
        "int": lambda: chance.choice([0, 1, 1, 2, -1, 3, 7]),
        "float": chance.random,
        "string": lambda: chance.choice(attribute.choices or ["a", "ij->j"]),
        "tensor": lambda: np.ones(1, np.float32),
        "sparse_tensor": lambda: None,
        "graph": lambda: lambda *inputs: inputs[chance.randrange(2) :] or chance.choice(values),
        "type_proto": lambda: helper.make_tensor_type_proto(1, [1]),
    }[attribute.kind.removesuffix("s")]
    return [make() for _ in range(chance.choice([0, 1, 2, 2, 4]))] if attribute.kind.endswith("s") else make()


def add_random_node(op, chance, values):
    name = chance.choice([name for name in vars(type(op)) if not name.startswith("_")])
    method, record = getattr(op, name), defs.get_schema(name, op._version, op._domain).record
    inputs = [
        None if each.option == "optional" and chance.random() < 0.6 else chance.choice([*values[-20:] * 3, *LITERALS])
        for each in record.inputs
        for _ in range(chance.randint(1, 3) if each.option == "variadic" else 1)
    ]
    chosen = [each for each in record.attributes if each.required or chance.random() < 0.2]
    keywords = {each.name: random_attribute(each, chance, values) for each in chosen}
    if "outputs" in inspect.signature(method).parameters:
        keywords["outputs"] = chance.choice([None, None, 1, 2, 3])
    made = method(*inputs, **keywords)
    values += made if isinstance(made, tuple) else [made]


@pytest.mark.parametrize("version", [1, 7, 11, 13, 18, 23])
def test_random_graphs_pass_the_full_check(version):
    chance, nodes = random.Random(version), 0
    for _ in range(30):
        g = GraphBuilder()
        domains = [*[getattr(opsets, f"Opset{version}")(g)] * 4, opsets.MlOpset3(g), opsets.MicrosoftOpset1(g)]
        shapes = [chance.choices([1, 2, 2, 4, "N", None], k=chance.randint(0, 4)) for _ in range(5)]
        values = [g.input(f"x{index}", chance.choice(DTYPES), shape) for index, shape in enumerate(shapes)]
        g.output(values[0])
        for _ in range(40):
            with contextlib.suppress(BuildError):
                add_random_node(chance.choice(domains), chance, values)
        model = g.build()
        checker.check_model(model, full_check=True)
        nodes += len(model.graph.node)
    assert nodes > 100
