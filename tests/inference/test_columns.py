"""Columns say of many nodes what their messages say."""

import random

import pytest

from onnxsmith import GraphProto, NodeProto, TensorProto, checker, helper
from onnxsmith._core.columns import END, NodeColumns

NAMES = ["", "x", "\0", "a, b", "ü", "x" * 300]
ATTRIBUTES = [
    {},
    {"axis": 1},
    {"axis": 2},
    {"body": GraphProto(name="g")},
    {"value": TensorProto(raw_data=bytes(10))},
    {"value": TensorProto(raw_data=bytes(100_000))},
]


def random_graph(seed):
    rng = random.Random(seed)
    graph = GraphProto()
    for _ in range(rng.choice([0, 3, 60])):
        inputs, outputs = (rng.choices(NAMES, k=rng.choice([0, 1, 1, 3])) for _ in range(2))
        name, doc = rng.choice(NAMES), rng.choice(["", "text"])
        graph.node.append(helper.make_node(rng.choice("AB"), inputs, outputs, name, doc, **rng.choice(ATTRIBUTES)))
    return graph


def without(node, *fields):
    copy = NodeProto.FromString(node.SerializeToString())
    for field in ("input", "output", "name", *fields):
        copy.ClearField(field)
    return copy.SerializeToString()


@pytest.mark.parametrize("parsed", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_columns_agree_with_the_messages(seed, parsed):
    graph = random_graph(seed)
    columns = NodeColumns(graph.node, graph if parsed else None)
    assert columns.inputs == [name for node in graph.node for name in (*node.input, END)]
    assert columns.outputs == [name for node in graph.node for name in (*node.output, END)]
    assert columns.names == [name for node in graph.node for name in (node.name, END) if name]
    assert columns.output_counts() == [len(node.output) for node in graph.node]
    for node, operation, rest in zip(graph.node, columns.operations(), columns.nameless(), strict=True):
        is_plain = len(graph.node) > 12 and node.ByteSize() < 2000 and all(a.name != "body" for a in node.attribute)
        assert operation == without(node, "doc_string") or not (operation or is_plain)
        assert rest == without(node) or not (rest or is_plain)


def test_a_field_of_a_later_version_is_not_lost():
    nodes = [helper.make_node("Relu", ["x"], ["y"]) for _ in range(20)]
    nodes[7].MergeFromString(b"\xf8\x07\x01")
    assert not any(NodeColumns(nodes).nameless())


def test_each_of_many_equal_faulty_nodes_is_reported():
    short = TensorProto(data_type=TensorProto.FLOAT, dims=[2], raw_data=bytes(4))
    nodes = [helper.make_node("Constant", [], [f"c{index}"], value=short) for index in range(20)]
    problems = checker.find_problems(helper.make_model(helper.make_graph(nodes, "g", [], [])))
    assert [problem.place.node_index for problem in problems] == list(range(20))
