"""Columns say of many nodes what their messages say."""

import random

import pytest

from onnxsmith import GraphProto, NodeProto, TensorProto, ValueInfoProto, checker, helper, parser, printer
from onnxsmith._core.columns import NodeColumns, declaration_columns, parse_declarations
from onnxsmith._core.errors import LimitError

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
    graph, names = GraphProto(), [name for name in NAMES if seed % 2 or name != "\0"]
    for _ in range(rng.choice([0, 3, 60])):
        inputs, outputs = (rng.choices(names, k=rng.choice([0, 1, 1, 3])) for _ in range(2))
        name, doc = rng.choice(names), rng.choice(["", "text"])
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
    nodes = [node.SerializeToString() for node in graph.node] if parsed else graph.node
    columns, noted = (
        NodeColumns(nodes, serialized=parsed, with_names=True),
        NodeColumns(nodes, serialized=parsed, with_notes=True),
    )
    end = columns.end
    assert not any(end in (*node.input, *node.output) for node in graph.node)
    assert columns.inputs == [name for node in graph.node for name in (*node.input, end)]
    assert columns.outputs == [name for node in graph.node for name in (*node.output, end)]
    assert columns.names == [node.name for node in graph.node if node.name]
    for node, operation, rest in zip(graph.node, columns.operations, noted.operations, strict=True):
        is_plain = len(graph.node) > 12 and node.ByteSize() < 2000 and all(a.name != "body" for a in node.attribute)
        assert operation == without(node, "doc_string") or not (operation or is_plain)
        assert rest == without(node) or not (rest or is_plain)


def test_a_field_of_a_later_version_is_not_lost():
    nodes = [helper.make_node("Relu", ["x"], ["y"]) for _ in range(20)]
    nodes[7].MergeFromString(b"\xf8\x07\x01")
    assert NodeColumns(nodes, with_notes=True).operations == list(map(without, nodes))


@pytest.mark.parametrize("odd", [b"", b"\n\1\0", b"\n\1a\n\1b", b"\x12\0\x12\0", b"\n\1a\x12\0"])
def test_declarations_are_read_alike_from_bytes_and_messages(odd):
    usual = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["N"]).SerializeToString()
    for records in ([usual, odd, usual], [odd, b"", usual]):
        infos = list(map(ValueInfoProto.FromString, records))
        expected = [info.name for info in infos], [info.type.SerializeToString() for info in infos]
        assert parse_declarations(records) == declaration_columns(infos) == expected


def test_each_of_many_equal_faulty_nodes_is_reported():
    short = TensorProto(data_type=TensorProto.FLOAT, dims=[2], raw_data=bytes(4))
    nodes = [helper.make_node("Constant", [], [f"c{index}"], value=short) for index in range(20)]
    problems = checker.find_problems(helper.make_model(helper.make_graph(nodes, "g", [], [])))
    assert [problem.place.node_index for problem in problems] == list(range(20))


@pytest.mark.parametrize("seed", range(12))
def test_odd_names_survive_printing(seed):
    graph = random_graph(seed)
    for node in graph.node:
        node.input.append("a\0b")
        del node.attribute[:]
    assert parser.parse_graph(printer.to_text(graph)) == graph


def test_a_declared_type_that_nests_too_deep_is_refused_before_it_is_serialized():
    info = ValueInfoProto()
    inner = info.type
    for _ in range(100):
        inner = inner.sequence_type.elem_type
    inner.tensor_type.elem_type = TensorProto.FLOAT
    with pytest.raises(LimitError):
        declaration_columns([info])
